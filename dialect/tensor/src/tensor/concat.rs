//! Joining tensors end to end.

use tessir_dialect_kernel::views::static_sum;
use tessir_engine::constraints::*;
use tessir_engine::{Context, DYNAMIC, Outline, Result, Shape, Type, define_ops};

use super::rules::casts;
use super::{TENSOR, name};
use crate::shaped::{agree, sizes, spell_tensor};

define_ops! {
    pub(super) const OPS;

    /// The inputs, one after another along the dimension `dim`.
    pub struct Concat = "tensor.concat" {
        operands: { inputs: Variadic<TENSOR> },
        results: { result: TENSOR },
        attributes: { dim: I64Attr },
        format: "`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)",
        traits: [Pure],
        result_names: name,
        verify_outline: verify,
        fold: casts::fold_same_type,
        patterns: [casts::concat_one, casts::refine_concat],
    }
}

/// What the `inputs`, which have this rank, say about the shape of the result. It fails with a
/// dimension on which they disagree.
pub(super) fn joined_shape(
    cx: &Context,
    inputs: impl Iterator<Item = Type>,
    rank: usize,
    along: usize,
) -> Result<Shape, usize> {
    let mut shape = Shape::from_elem(DYNAMIC, rank);
    shape[along] = 0;
    for input in inputs {
        for (dim, (total, &size)) in shape.iter_mut().zip(sizes(cx, input)).enumerate() {
            if dim == along {
                *total = static_sum(*total, size);
            } else if *total == DYNAMIC {
                *total = size;
            } else if size != DYNAMIC && size != *total {
                return Err(dim);
            }
        }
    }
    Ok(shape)
}

fn verify(op: Outline<'_>) -> Result {
    let (cx, inputs, result) = (op.context(), op.operand_types(), op.ty("result"));
    let (shape, element) = (sizes(cx, result), result.element_or_self(cx));
    op.require(inputs.len() > 0, "requires at least one input")?;
    op.require(
        inputs.clone().all(|ty| sizes(cx, ty).len() == shape.len()),
        "rank of concatenated inputs must match result rank",
    )?;
    op.require(
        inputs.clone().all(|ty| ty.element_or_self(cx) == element),
        "inputs and result element type must match",
    )?;
    let along = op.attr("dim").and_then(|it| it.as_i64(cx)).map_or(usize::MAX, |it| it as usize);
    op.require(along < shape.len(), "concatenation dim must be less than the tensor rank")?;
    let joined = joined_shape(cx, inputs, shape.len(), along).map_err(|dim| {
        op.error(format_args!(
            "static concatenation size mismatch along non-concatenated dimension {dim}"
        ))
    })?;
    if agree(&joined, shape) {
        return Ok(());
    }
    Err(op.error(format_args!(
        "result type '{}'does not match inferred shape {} static sizes",
        result.display(cx),
        spell_tensor(cx, &joined, element)
    )))
}
