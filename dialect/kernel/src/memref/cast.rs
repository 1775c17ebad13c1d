//! Changing what a memref's type says about the same buffer.

use tessir_engine::text::Namer;
use tessir_engine::{Context, DYNAMIC, Folded, Folder, Ir, Op, Result, Rewriter, Type, define_ops};

use super::{ANY_MEMREF, MemRefType, memory_space};

define_ops! {
    pub(super) const OPS;

    /// The same buffer, with more or less of its rank, sizes, strides and offset known statically.
    pub struct Cast = "memref.cast" {
        operands: { source: ANY_MEMREF },
        results: { dest: ANY_MEMREF },
        format: "$source attr-dict `:` type($source) `to` type($dest)",
        traits: [Pure],
        result_names: name,
        verify: verify,
        fold: fold,
        patterns: [merge_casts],
    }

    /// The same buffer, as seen from another memory space.
    pub struct MemorySpaceCast = "memref.memory_space_cast" {
        operands: { source: ANY_MEMREF },
        results: { dest: ANY_MEMREF },
        format: "$source attr-dict `:` type($source) `to` type($dest)",
        traits: [Pure],
        result_names: name_space_cast,
        verify: verify_space_cast,
        fold: fold,
        patterns: [merge_space_casts],
    }
}

fn name(op: Cast, namer: &mut Namer<'_>) {
    namer.name(op.dest(namer.ir()), "cast");
}

fn name_space_cast(op: MemorySpaceCast, namer: &mut Namer<'_>) {
    namer.name(op.dest(namer.ir()), "memspacecast");
}

fn verify(op: Op, ir: &Ir) -> Result {
    check_types(op, ir, can_cast)
}

fn verify_space_cast(op: Op, ir: &Ir) -> Result {
    check_types(op, ir, |cx, from, to| {
        let arrangement = |ty| MemRefType::of(cx, ty).map(|it| (it.shape, it.layout));
        from.element_or_self(cx) == to.element_or_self(cx) && arrangement(from) == arrangement(to)
    })
}

fn check_types(op: Op, ir: &Ir, are_compatible: fn(&Context, Type, Type) -> bool) -> Result {
    let (from, to) = (op.operand(ir, 0).ty(ir), op.result(ir, 0).ty(ir));
    if are_compatible(ir, from, to) {
        return Ok(());
    }
    let (from, to) = (from.display(ir), to.display(ir));
    Err(op.error(ir, format!("operand type '{from}' and result type '{to}' are cast incompatible")))
}

/// Whether one buffer can have both types, of which at least one is ranked.
pub fn can_cast(cx: &Context, from: Type, to: Type) -> bool {
    let has_same_elements = from.element_or_self(cx) == to.element_or_self(cx)
        && memory_space(cx, from) == memory_space(cx, to);
    has_same_elements
        && match (MemRefType::of(cx, from), MemRefType::of(cx, to)) {
            (Some(from), Some(to)) => agree(from.shape, to.shape) && layouts_agree(cx, from, to),
            (from, to) => from.is_some() || to.is_some(),
        }
}

fn layouts_agree(cx: &Context, a: MemRefType<'_>, b: MemRefType<'_>) -> bool {
    a.layout == b.layout
        || a.strides(cx)
            .zip(b.strides(cx))
            .is_some_and(|(a, b)| agree(&[a.offset], &[b.offset]) && agree(&a.strides, &b.strides))
}

/// Whether the lists are equal wherever both are static.
fn agree(a: &[i64], b: &[i64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| a == b || a == DYNAMIC || b == DYNAMIC)
}

/// `cast(x) = x` if both have one type
fn fold(op: Op, ir: &Folder<'_>) -> Option<Folded> {
    let source = op.operand(ir, 0);
    (source.ty(ir) == op.result(ir, 0).ty(ir)).then(|| source.into())
}

/// `cast(cast(x)) = cast(x)` if `x` is ranked and that is a valid cast
fn merge_casts(op: Cast, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.source(rw).defined_by::<Cast>(rw)?.source(rw);
    MemRefType::of(rw, source.ty(rw))?;
    let is_simpler = source != op.source(rw) && can_cast(rw, source.ty(rw), op.dest(rw).ty(rw));
    is_simpler.then(|| rw.set_operand_group(op, "source", &[source]))
}

/// `memory_space_cast(memory_space_cast(x)) = memory_space_cast(x)`
fn merge_space_casts(op: MemorySpaceCast, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.source(rw).defined_by::<MemorySpaceCast>(rw)?.source(rw);
    (source != op.source(rw)).then(|| rw.set_operand_group(op, "source", &[source]))
}
