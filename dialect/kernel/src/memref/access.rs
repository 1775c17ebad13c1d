//! Reading, writing, copying and freeing buffers.

use std::ops::Range;

use tessir_engine::constraints::*;
use tessir_engine::text::{OpParser, OpPrinter, OperandName};
use tessir_engine::{
    Attr, Directive, Ir, Op, OpState, Outline, Result, Rewriter, Type, Value, define_ops,
};

use super::rules::storage::{copy_cast_sources, erase_idle_copy};
use super::{ANY_MEMREF, AlignmentAttr, Cast, MEMREF, MemRefType};

define_ops! {
    pub(super) const OPS;

    /// The element at `indices`, which must be in bounds.
    pub struct Load = "memref.load" {
        operands: { memref: MEMREF, indices: Variadic<INDEX> },
        inferred_results: { result: ANY },
        options: { nontemporal: BoolAttr, alignment: AlignmentAttr -> i64 },
        format: "$memref `[` $indices `]` attr-dict `:` type($memref)",
        traits: [
            Reads("memref"),
            TypeFrom {
                summary: "result type matches element type of 'memref'",
                from: "memref",
                to: "result",
                map: Type::element_or_self,
            },
        ],
        interfaces: [super::slots::LOAD],
        print_outline: print,
        verify_outline: verify_load,
        patterns: [bypass_cast],
    }

    /// Sets the element at `indices`, which must be in bounds.
    pub struct Store = "memref.store" {
        operands: { value: ANY, memref: MEMREF, indices: Variadic<INDEX> },
        options: { nontemporal: BoolAttr, alignment: AlignmentAttr -> i64 },
        format: "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)",
        traits: [
            Writes("memref"),
            TypeFrom {
                summary: "type of 'value' matches element type of 'memref'",
                from: "memref",
                to: "value",
                map: Type::element_or_self,
            },
        ],
        interfaces: [super::slots::STORE],
        print_outline: print,
        verify_outline: verify_store,
        patterns: [bypass_cast],
    }

    /// Sets each element of `target` to that of `source`. Their layouts can differ.
    pub struct CopyOp = "memref.copy" {
        operands: { source: ANY_MEMREF, target: ANY_MEMREF },
        format: "$source `,` $target attr-dict `:` type($source) `to` type($target)",
        traits: [Reads("source"), Writes("target")],
        verify_outline: verify_copy,
        patterns: [erase_idle_copy, copy_cast_sources],
    }

    /// Frees what an [`Alloc`](super::Alloc) allocated.
    pub struct Dealloc = "memref.dealloc" {
        operands: { memref: ANY_MEMREF },
        format: "$memref attr-dict `:` type($memref)",
        traits: [Frees("memref")],
        patterns: [bypass_cast],
    }
}

/// The attribute dictionary, without `nontemporal = false`. That is not declared as a default,
/// because the generic form shows it only if it was given.
pub(crate) const HINTS: Directive = Directive {
    name: "Hints",
    parse: |p, fields| p.optional_attr_dict(&mut fields.state),
    print: |op, p| {
        let is_false = op.stored_attr(p.ir(), 0) == Some(Attr::bool(false));
        p.attr_dict(op, if is_false { &["nontemporal"] } else { &[] });
    },
};

pub(super) fn rank(ir: &Ir, memref: Value) -> usize {
    memref.ty(ir).shape(ir).map_or(0, <[i64]>::len)
}

/// Appends the indices with these names to the operands in `state`.
pub(crate) fn resolve_indices(
    p: &mut OpParser<'_>,
    names: &[OperandName],
    state: &mut OpState,
) -> Result {
    names.iter().try_for_each(|&it| p.resolve(it, Type::INDEX).map(|it| state.operands.push(it)))
}

/// Writes `%buffer[%i, %j]`, which are the operands at `positions`.
pub(super) fn print_subscripts(op: Outline<'_>, p: &mut OpPrinter<'_>, positions: Range<usize>) {
    p.operands_of(op, positions.start..positions.start + 1);
    p.write("[");
    p.operands_of(op, positions.start + 1..positions.end);
    p.write("]");
}

/// Writes a load or a store as its format does, but without `nontemporal = false`.
fn print(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    let memref = usize::from(op.result_types().len() == 0);
    p.write(" ");
    if memref > 0 {
        p.operands_of(op, 0..memref);
        p.write(", ");
    }
    print_subscripts(op, p, memref..op.operand_types().len());
    let is_false = op.declared_attr(0) == Some(Attr::FALSE);
    p.attr_dict_of(op, if is_false { &["nontemporal"] } else { &[] });
    p.write(" : ");
    p.ty(op.operand_types().nth(memref).expect("the op has a buffer"));
}

/// The number of indices after the buffer that is the operand at `position`, and the buffer's rank.
fn subscript_counts(op: Outline<'_>, position: usize) -> (usize, usize) {
    let mut types = op.operand_types();
    let ty = types.nth(position).expect("the op has a buffer");
    (types.len(), MemRefType::expect(&op, ty).shape.len())
}

fn verify_load(op: Outline<'_>) -> Result {
    let (found, rank) = subscript_counts(op, 0);
    op.require(
        found == rank,
        format_args!("incorrect number of indices for load, expected {rank} but got {found}"),
    )
}

fn verify_store(op: Outline<'_>) -> Result {
    let (found, rank) = subscript_counts(op, 1);
    op.require(found == rank, "store index operand count not equal to memref rank")
}

fn verify_copy(op: Outline<'_>) -> Result {
    let (source, target) = (op.ty("source"), op.ty("target"));
    let has_same_elements = source.element_or_self(&op) == target.element_or_self(&op);
    op.require(has_same_elements, "requires the same element type for all operands")?;
    op.require(source.has_compatible_shape(&op, target), "requires the same shape for all operands")
}

/// An access to `cast(x)` is an access to `x`, if that is ranked.
pub(crate) fn bypass_cast(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    // The buffer comes first, unless there is a value to store.
    let position = usize::from(op.def(rw).operand_group("value").is_some());
    let memref = op.operand(rw, position);
    let source = memref.defined_by::<Cast>(rw)?.source(rw);
    MemRefType::of(rw, source.ty(rw))?;
    (source != memref).then(|| rw.set_operand(op, position, source))
}
