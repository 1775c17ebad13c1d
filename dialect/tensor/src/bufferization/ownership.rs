//! Making and freeing buffers.

use tessir_dialect_kernel::memref::ANY_MEMREF;
use tessir_engine::constraints::*;
use tessir_engine::text::{OpParser, OpPrinter, OperandNames};
use tessir_engine::{Ir, OpState, Outline, Result, Type, define_ops};

use super::rules;
use crate::shaped::{ANY_TENSOR, verify_dynamic_sizes};
use crate::syntax::{parse_typed_operands, print_typed_operands};
use crate::tensor::rules::casts::embed_sizes;

define_ops! {
    pub(super) const OPS;

    /// A tensor that will get a new buffer. It holds `copy`, or without that anything.
    pub struct AllocTensor = "bufferization.alloc_tensor" {
        operands: { dynamic_sizes: Variadic<INDEX>, copy: Optional<ANY_TENSOR>, size_hint: Optional<INDEX> },
        results: { result: ANY_TENSOR },
        options: { memory_space: AnyAttr },
        traits: [],
        parse: parse_alloc,
        print: print_alloc,
        verify_outline: verify_alloc,
        patterns: [embed_sizes],
    }

    /// Frees the buffer that `tensor` will get.
    pub struct DeallocTensor = "bufferization.dealloc_tensor" {
        operands: { tensor: ANY_TENSOR },
        format: "$tensor attr-dict `:` type($tensor)",
        traits: [],
    }

    /// A buffer that holds what `input` does. It may be the same one, so neither may be written.
    pub struct CloneOp = "bufferization.clone" {
        operands: { input: ANY_MEMREF },
        results: { output: ANY_MEMREF },
        format: "$input attr-dict `:` type($input) `to` type($output)",
        traits: [Reads("input"), Allocates("output"), Writes("output")],
        patterns: [rules::clone_uncast, rules::erase_clone],
    }

    /// Frees, once, each of `memrefs` whose condition holds and that has no alias in `retained`. Each
    /// result says whether the duty to free one of those has passed to the caller.
    pub struct Dealloc = "bufferization.dealloc" {
        operands: { memrefs: Variadic<ANY_MEMREF>, conditions: Variadic<I1>, retained: Variadic<ANY_MEMREF> },
        results: { updated_conditions: Variadic<I1> },
        traits: [],
        parse: parse_dealloc,
        print: print_dealloc,
        verify: verify_dealloc,
        patterns: [rules::prune_dealloc, rules::dealloc_allocations],
    }
}

fn parse_alloc(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (mut sizes, mut copy, mut hint) = (OperandNames::new(), None, None);
    p.operands_in("()", &mut sizes)?;
    if p.eat_keyword("copy") {
        p.expect("(")?;
        copy = Some(p.operand()?);
        p.expect(")")?;
    }
    if p.eat_keyword("size_hint") {
        p.expect("=")?;
        hint = Some(p.operand()?);
    }
    p.optional_attr_dict(state)?;
    let ty = p.colon_type()?;
    state.result_types.push(ty);
    let groups = [(&sizes[..], Type::INDEX), (copy.as_slice(), ty), (hint.as_slice(), Type::INDEX)];
    for (names, ty) in groups {
        for &name in names {
            state.operands.push(p.resolve(name, ty)?);
        }
    }
    state.set_operand_group_sizes(p.context(), &groups.map(|group| group.0.len() as i32));
    Ok(())
}

fn print_alloc(op: AllocTensor, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    p.write("(");
    p.operands(op.dynamic_sizes(ir));
    p.write(")");
    if let Some(copy) = op.copy(ir) {
        p.write(" copy(");
        p.operand(copy);
        p.write(")");
    }
    if let Some(hint) = op.size_hint(ir) {
        p.write(" size_hint=");
        p.operand(hint);
    }
    p.attr_dict(*op, &[]);
    p.write(" : ");
    p.ty(op.result(ir).ty(ir));
}

fn verify_alloc(op: Outline<'_>) -> Result {
    match op.types("copy").next() {
        None => verify_dynamic_sizes(op, "dynamic_sizes"),
        Some(_) if op.types("dynamic_sizes").len() > 0 => {
            Err(op.bare_error("dynamic sizes not needed when copying a tensor"))
        }
        Some(copy) if copy != op.ty("result") => {
            Err(op.bare_error("expected that `copy` and return type match"))
        }
        Some(_) => Ok(()),
    }
}

fn parse_dealloc(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let mut sizes = [0; 3];
    if p.at("(") {
        sizes[0] = parse_typed_operands(p, state)?;
        let mut conditions = OperandNames::new();
        p.expect_keyword("if")?;
        p.operands_in("()", &mut conditions)?;
        sizes[1] = conditions.len();
        for name in conditions {
            state.operands.push(p.resolve(name, Type::I1)?);
        }
    }
    if p.eat_keyword("retain") {
        sizes[2] = parse_typed_operands(p, state)?;
    }
    state.result_types.resize(sizes[2], Type::I1);
    state.set_operand_group_sizes(p.context(), &sizes.map(|size| size as i32));
    p.optional_attr_dict(state)
}

fn print_dealloc(op: Dealloc, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    if !op.memrefs(ir).is_empty() {
        print_typed_operands(p, " (", op.outline(ir), 0);
        p.write(" if (");
        p.operands(op.conditions(ir));
        p.write(")");
    }
    print_typed_operands(p, " retain (", op.outline(ir), 2);
    p.attr_dict(*op, &[]);
}

fn verify_dealloc(op: Dealloc, ir: &Ir) -> Result {
    op.require(
        ir,
        op.memrefs(ir).len() == op.conditions(ir).len(),
        "must have the same number of conditions as memrefs to deallocate",
    )?;
    op.require(
        ir,
        op.retained(ir).len() == op.updated_conditions(ir).len(),
        "must have the same number of updated conditions (results) as retained operands",
    )
}
