//! Changing what a memref's type says about the same buffer.

use tessir_engine::text::Namer;
use tessir_engine::{
    Attr, Context, DYNAMIC, Folded, Folder, Ir, Result, Rewriter, Type, TypeKind, define_ops,
};

use super::{ANY_MEMREF, MemRefType};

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
}

fn name(op: Cast, namer: &mut Namer<'_>) {
    namer.name(op.dest(namer.ir()), "cast");
}

fn verify(op: Cast, ir: &Ir) -> Result {
    let (from, to) = (op.source(ir).ty(ir), op.dest(ir).ty(ir));
    if can_cast(ir, from, to) {
        return Ok(());
    }
    let (from, to) = (from.display(ir), to.display(ir));
    Err(op.error(ir, format!("operand type '{from}' and result type '{to}' are cast incompatible")))
}

/// Whether one buffer can have both types, of which at least one is ranked.
pub(super) fn can_cast(cx: &Context, from: Type, to: Type) -> bool {
    let has_same_elements = from.element_or_self(cx) == to.element_or_self(cx)
        && memory_space(cx, from) == memory_space(cx, to);
    has_same_elements
        && match (MemRefType::of(cx, from), MemRefType::of(cx, to)) {
            (Some(from), Some(to)) => agree(from.shape, to.shape) && layouts_agree(cx, from, to),
            (from, to) => from.is_some() || to.is_some(),
        }
}

fn memory_space(cx: &Context, ty: Type) -> Option<Attr> {
    match *ty.kind(cx) {
        TypeKind::MemRef { memory_space, .. } | TypeKind::UnrankedMemRef { memory_space, .. } => {
            memory_space
        }
        _ => None,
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
fn fold(op: Cast, ir: &Folder<'_>) -> Option<Folded> {
    (op.source(ir).ty(ir) == op.dest(ir).ty(ir)).then(|| op.source(ir).into())
}

/// `cast(cast(x)) = cast(x)` if `x` is ranked and that is a valid cast
fn merge_casts(op: Cast, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.source(rw).defined_by::<Cast>(rw)?.source(rw);
    MemRefType::of(rw, source.ty(rw))?;
    let is_simpler = source != op.source(rw) && can_cast(rw, source.ty(rw), op.dest(rw).ty(rw));
    is_simpler.then(|| rw.set_operand_group(op, "source", &[source]))
}
