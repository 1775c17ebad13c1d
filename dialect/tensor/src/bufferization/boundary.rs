//! Going from a tensor to a buffer, and back.

use tessir_dialect_kernel::memref::ANY_MEMREF;
use tessir_engine::constraints::*;
use tessir_engine::{
    Effect, EffectList, Ir, MemoryEffects, Op, OpView, Outline, Result, Type, define_ops,
};

use super::rules;
use crate::Destinations;
use crate::shaped::{ANY_TENSOR, SHAPED, agree};
use crate::tensor::rules::casts::bypass_cast;

define_ops! {
    pub(super) const OPS;

    /// What `buffer` holds now. With `restrict`, no other such op reads an alias of it. With
    /// `writable`, bufferization may write it.
    pub struct ToTensor = "bufferization.to_tensor" {
        operands: { buffer: ANY_MEMREF },
        results: { tensor: ANY_TENSOR },
        options: { restrict: UnitAttr = false, writable: UnitAttr = false },
        format: "$buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict \
            `:` type($buffer) `to` type($tensor)",
        traits: [Reads("buffer")],
        verify_outline: verify_types_match,
        fold: rules::fold_to_tensor,
    }

    /// The buffer that will hold `tensor`. With `read_only`, nothing writes it.
    pub struct ToBuffer = "bufferization.to_buffer" {
        operands: { tensor: ANY_TENSOR },
        results: { buffer: ANY_MEMREF },
        options: { read_only: UnitAttr = false },
        format: "$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($buffer)",
        traits: [Pure],
        verify_outline: verify_types_match,
        fold: rules::fold_to_buffer,
        patterns: [rules::buffer_of_uncast, rules::convert_buffer],
    }

    /// Says that `source` must end up in `dest`, a buffer or the future buffer of a tensor.
    pub struct MaterializeInDestination = "bufferization.materialize_in_destination" {
        operands: { source: ANY_TENSOR, dest: SHAPED },
        results: { result: Optional<ANY_TENSOR> },
        options: { restrict: UnitAttr = false, writable: UnitAttr = false },
        format: "$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest attr-dict \
            `:` functional-type(operands, results)",
        traits: [OutlineHolds("all of {source, dest} have same element type", |op| {
            op.ty("source").element_or_self(&op) == op.ty("dest").element_or_self(&op)
        })],
        interfaces: [Destinations { group: 1 }, MemoryEffects { list: write_buffer }],
        verify_outline: verify_materialize,
        patterns: [bypass_cast],
    }
}

fn write_buffer(op: Op, ir: &Ir) -> EffectList {
    let dest = MaterializeInDestination::wrap(op).dest(ir);
    let mut effects = EffectList::new();
    if dest.ty(ir).is_memref(ir) {
        effects.push(Effect::Write(Some(dest)));
    }
    effects
}

fn verify_types_match(op: Outline<'_>) -> Result {
    let (tensor, buffer) = (op.ty("tensor"), op.ty("buffer"));
    let fault = if tensor.shape(&op) != buffer.shape(&op) {
        "shapes do not match"
    } else if tensor.element_or_self(&op) != buffer.element_or_self(&op) {
        "element types do not match"
    } else {
        return Ok(());
    };
    Err(op
        .bare_error(fault)
        .and(op.error("failed to verify that specified tensor and buffer types match")))
}

fn verify_materialize(op: Outline<'_>) -> Result {
    let (dest, result) = (op.ty("dest"), op.result_types().next());
    let is_buffer = dest.is_memref(&op);
    if is_buffer {
        op.require(result.is_none(), "memref 'dest' implies zero results")?;
    } else {
        op.require(dest.is_tensor(&op), "'dest' must be a tensor or a memref")?;
        op.require(result.is_some(), "tensor 'dest' implies exactly one tensor result")?;
        op.require(result == Some(dest), "result and 'dest' types must match")?;
        op.require(
            op.attr("restrict").is_none(),
            "'restrict' is valid only for memref destinations",
        )?;
    }
    op.require(
        op.attr("writable").is_some() == is_buffer,
        "'writable' must be specified if and only if the destination is of memref type",
    )?;
    let shapes = [op.ty("source"), dest].map(|ty| Type::shape(ty, op.context()));
    let are_compatible = match shapes {
        [Some(from), Some(to)] => {
            op.require(
                from.len() == to.len(),
                "rank mismatch between source and destination shape",
            )?;
            agree(from, to)
        }
        [from, to] => from == to,
    };
    op.require(are_compatible, "source/destination shapes are incompatible")
}
