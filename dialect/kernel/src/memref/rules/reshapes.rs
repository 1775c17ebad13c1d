//! Expanding and collapsing dimensions.

use tessir_engine::{Folded, Folder, Ir, Op, OpView, Rewriter, Type, Value};

use super::{before_cast, replace_with_cast};
use crate::memref::{CollapseShape, ExpandShape, MemRefType, can_cast};
use crate::views::{MixedList, Reassociation, embed_constants, product, static_numbers};

fn shape_of(ir: &Ir, memref: Value) -> &[i64] {
    MemRefType::expect(ir, memref.ty(ir)).shape
}

/// The op of the kind `T` that made the source of `op`, with its own source, if all three buffers
/// are packed.
fn packed_source<T: OpView>(op: Op, ir: &Ir) -> Option<(T, Value)> {
    let (middle, result) = (op.operand(ir, 0), op.result(ir, 0));
    let inner = middle.defined_by::<T>(ir)?;
    let source = inner.into().operand(ir, 0);
    let is_packed = |it: Value| MemRefType::expect(ir, it.ty(ir)).has_identity_layout(ir);
    ([source, middle, result].into_iter().all(is_packed) && source != middle)
        .then_some((inner, source))
}

/// `expand(x) = x` and `expand(collapse(x)) = x`, if the type leaves no choice of sizes
pub(crate) fn fold_expand(op: ExpandShape, ir: &Folder<'_>) -> Option<Folded> {
    let ty = op.result(ir).ty(ir);
    if op.source(ir).ty(ir) == ty {
        return Some(op.source(ir).into());
    }
    let inner =
        op.source(ir).defined_by::<CollapseShape>(ir).filter(|it| it.source(ir).ty(ir) == ty)?;
    let is_same = op.groups(ir).expansion_undoes(&inner.groups(ir), shape_of(ir, op.result(ir)));
    is_same.then(|| inner.source(ir).into())
}

/// `collapse(x) = x` and `collapse(expand(x)) = x`, if the groups or the type leave no choice of sizes
pub(crate) fn fold_collapse(op: CollapseShape, ir: &Folder<'_>) -> Option<Folded> {
    let ty = op.result(ir).ty(ir);
    if op.source(ir).ty(ir) == ty {
        return Some(op.source(ir).into());
    }
    let inner =
        op.source(ir).defined_by::<ExpandShape>(ir).filter(|it| it.source(ir).ty(ir) == ty)?;
    let is_same = op.groups(ir).collapse_undoes(&inner.groups(ir), shape_of(ir, op.result(ir)));
    is_same.then(|| inner.source(ir).into())
}

/// Replaces `op` with `source` collapsed by `groups`, if that can have the type of `op`.
fn collapse(op: Op, rw: &mut Rewriter<'_>, source: Value, groups: &Reassociation) -> Option<()> {
    let ty = CollapseShape::infer_type(rw, source.ty(rw), groups)?;
    fits(op, rw, ty).then(|| {
        let groups = groups.to_attr(rw);
        let view = CollapseShape::build(rw, ty, source, groups).result(rw);
        replace_with_cast(rw, op, view);
    })
}

fn fits(op: Op, ir: &Ir, ty: Type) -> bool {
    can_cast(ir, ty, op.result(ir, 0).ty(ir))
}

/// The type of `source` expanded by `groups` to `shape`, if that is valid and can be the type of `op`.
fn expanded_type(
    op: Op,
    ir: &Ir,
    source: Value,
    groups: &Reassociation,
    shape: &[i64],
) -> Option<Type> {
    let ty = ExpandShape::infer_type(ir, source.ty(ir), groups, shape)?;
    (groups.collapse(shape)[..] == *shape_of(ir, source) && fits(op, ir, ty)).then_some(ty)
}

/// Replaces `op` with an expansion of `source` to its own sizes.
fn expand(
    op: ExpandShape,
    rw: &mut Rewriter<'_>,
    source: Value,
    groups: &Reassociation,
) -> Option<()> {
    let ty = expanded_type(*op, rw, source, groups, shape_of(rw, op.result(rw)))?;
    let sizes = op.mixed_sizes(rw);
    let view = ExpandShape::with_sizes(rw, ty, source, groups, &sizes).result(rw);
    replace_with_cast(rw, *op, view);
    Some(())
}

/// `collapse(collapse(x)) = collapse(x)`
pub(crate) fn merge_collapses(op: CollapseShape, rw: &mut Rewriter<'_>) -> Option<()> {
    let (inner, source) = packed_source::<CollapseShape>(*op, rw)?;
    let groups = inner.groups(rw).then(&op.groups(rw));
    collapse(*op, rw, source, &groups)
}

/// `expand(expand(x)) = expand(x)`
pub(crate) fn merge_expands(op: ExpandShape, rw: &mut Rewriter<'_>) -> Option<()> {
    let (inner, source) = packed_source::<ExpandShape>(*op, rw)?;
    let groups = op.groups(rw).then(&inner.groups(rw));
    expand(op, rw, source, &groups)
}

/// `collapse(expand(x))` is one reshape or a cast, if the groups of one op lie within the other's.
pub(crate) fn collapse_expanded(op: CollapseShape, rw: &mut Rewriter<'_>) -> Option<()> {
    let (inner, source) = packed_source::<ExpandShape>(*op, rw)?;
    let (split, merged) = (inner.groups(rw), op.groups(rw));
    if split == merged {
        return fits(*op, rw, source.ty(rw)).then(|| replace_with_cast(rw, *op, source));
    }
    if let Some(groups) = split.within(&merged) {
        return collapse(*op, rw, source, &groups);
    }
    let groups = merged.within(&split)?;
    let ty = expanded_type(*op, rw, source, &groups, shape_of(rw, op.result(rw)))?;
    let sizes = inner.mixed_sizes(rw);
    let sizes: MixedList = merged.groups().map(|group| product(rw, &sizes[group])).collect();
    let view = ExpandShape::with_sizes(rw, ty, source, &groups, &sizes).result(rw);
    replace_with_cast(rw, *op, view);
    Some(())
}

/// `expand(collapse(x))` is one reshape, if the shapes show that each group only merges or only splits.
pub(crate) fn expand_collapsed(op: ExpandShape, rw: &mut Rewriter<'_>) -> Option<()> {
    let (inner, source) = packed_source::<CollapseShape>(*op, rw)?;
    let from = (shape_of(rw, source), inner.groups(rw));
    let to = (shape_of(rw, op.result(rw)), op.groups(rw));
    let is_collapse = from.0.len() > to.0.len();
    let (fine, coarse) = if is_collapse { (from, to) } else { (to, from) };
    let groups = Reassociation::between(fine, coarse)?;
    if is_collapse { collapse(*op, rw, source, &groups) } else { expand(op, rw, source, &groups) }
}

/// `collapse(cast(x)) = cast(collapse(x))`
pub(crate) fn collapse_cast_source(op: CollapseShape, rw: &mut Rewriter<'_>) -> Option<()> {
    let (source, groups) = (before_cast(rw, op.source(rw))?, op.groups(rw));
    collapse(*op, rw, source, &groups)
}

/// `expand(cast(x)) = cast(expand(x))`, if the sizes of each static dimension of `x` are constant
pub(crate) fn expand_cast_source(op: ExpandShape, rw: &mut Rewriter<'_>) -> Option<()> {
    let (source, groups, mut sizes) =
        (before_cast(rw, op.source(rw))?, op.groups(rw), op.mixed_sizes(rw));
    embed_constants(rw, &mut sizes, 0);
    let shape = static_numbers(&sizes);
    let ty = expanded_type(*op, rw, source, &groups, &shape)?;
    let view = ExpandShape::with_sizes(rw, ty, source, &groups, &sizes).result(rw);
    replace_with_cast(rw, *op, view);
    Some(())
}
