//! Expanding, collapsing and reshaping.

use tessir_dialect_core::mixed::Mixed;
use tessir_dialect_kernel::views::{MixedList, Reassociation, product, static_numbers};
use tessir_engine::{DYNAMIC, Folded, Folder, Op, Rewriter, Shape, Value};

use super::elements::is_size_of;
use super::{
    before_cast, cast_to_shape, join, replace_with_cast, reshape_result, splat_like, splat_value,
};
use crate::shaped::{agree, shape_of, with_shape};
use crate::tensor::{CollapseShape, ExpandShape, FromElements, Reshape, Splat};

/// A reshape to the same type changes nothing, and one of a constant is a constant.
fn fold_reshaped(op: Op, ir: &Folder<'_>) -> Option<Folded> {
    let (source, ty) = (op.operand(ir, 0), op.result(ir, 0).ty(ir));
    if source.ty(ir) == ty {
        return Some(source.into());
    }
    let dense = ir.constant(source)?.as_dense(ir)?;
    (ty.element_count(ir) == Some(dense.len() as u64)).then(|| dense.reshape(ty).into())
}

/// Also `expand(collapse(x)) = x`, if the type leaves no choice of sizes
pub(crate) fn fold_expand(op: ExpandShape, ir: &Folder<'_>) -> Option<Folded> {
    fold_reshaped(*op, ir).or_else(|| {
        let inner = op.source(ir).defined_by::<CollapseShape>(ir)?;
        let (source, result) = (inner.source(ir), op.result(ir));
        let is_same = source.ty(ir) == result.ty(ir)
            && op.groups(ir).expansion_undoes(&inner.groups(ir), shape_of(ir, result));
        is_same.then(|| source.into())
    })
}

/// Also `collapse(expand(x)) = x`, if the groups or the type leave no choice of sizes
pub(crate) fn fold_collapse(op: CollapseShape, ir: &Folder<'_>) -> Option<Folded> {
    fold_reshaped(*op, ir).or_else(|| {
        let inner = op.source(ir).defined_by::<ExpandShape>(ir)?;
        let (source, result) = (inner.source(ir), op.result(ir));
        let is_same = source.ty(ir) == result.ty(ir)
            && op.groups(ir).collapse_undoes(&inner.groups(ir), shape_of(ir, result));
        is_same.then(|| source.into())
    })
}

/// Replaces `op` with `source` collapsed by `groups`, if that can have the type of `op`.
fn collapse(op: Op, rw: &mut Rewriter<'_>, source: Value, groups: &Reassociation) -> Option<()> {
    let (shape, result) = (groups.collapse(shape_of(rw, source)), op.result(rw, 0));
    let ty = with_shape(rw, result.ty(rw), &shape).ok()?;
    (agree(&shape, shape_of(rw, result)) && source != op.operand(rw, 0)).then(|| {
        let groups = groups.to_attr(rw);
        let new = CollapseShape::build(rw, ty, source, groups).result(rw);
        replace_with_cast(rw, op, new);
    })
}

/// Whether `groups` expand `source` to the type of `op`, which is an expansion of something else.
fn can_expand(op: Op, rw: &Rewriter<'_>, source: Value, groups: &Reassociation) -> bool {
    groups.collapse(shape_of(rw, op.result(rw, 0)))[..] == *shape_of(rw, source)
        && source != op.operand(rw, 0)
}

fn expand(op: Op, rw: &mut Rewriter<'_>, source: Value, groups: &Reassociation, sizes: &[Mixed]) {
    let ty = op.result(rw, 0).ty(rw);
    let new = ExpandShape::with_sizes(rw, ty, source, groups, sizes);
    rw.replace_with(op, new);
}

/// `collapse(collapse(x)) = collapse(x)`
pub(crate) fn merge_collapses(op: CollapseShape, rw: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.source(rw).defined_by::<CollapseShape>(rw)?;
    let (source, groups) = (inner.source(rw), inner.groups(rw).then(&op.groups(rw)));
    collapse(*op, rw, source, &groups)
}

/// `expand(expand(x)) = expand(x)`
pub(crate) fn merge_expands(op: ExpandShape, rw: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.source(rw).defined_by::<ExpandShape>(rw)?;
    let (source, groups, sizes) =
        (inner.source(rw), op.groups(rw).then(&inner.groups(rw)), op.mixed_sizes(rw));
    can_expand(*op, rw, source, &groups).then(|| expand(*op, rw, source, &groups, &sizes))
}

/// `collapse(expand(x))` is one reshape or a cast, if the groups of one op lie within the other's.
pub(crate) fn collapse_expanded(op: CollapseShape, rw: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.source(rw).defined_by::<ExpandShape>(rw)?;
    let (source, split, merged) = (inner.source(rw), inner.groups(rw), op.groups(rw));
    if split == merged {
        replace_with_cast(rw, *op, source);
        return Some(());
    }
    if let Some(groups) = split.within(&merged) {
        return collapse(*op, rw, source, &groups);
    }
    let groups = merged.within(&split).filter(|it| can_expand(*op, rw, source, it))?;
    let sizes = inner.mixed_sizes(rw);
    let sizes: MixedList = merged.groups().map(|group| product(rw, &sizes[group])).collect();
    expand(*op, rw, source, &groups, &sizes);
    Some(())
}

/// `expand(collapse(x))` is one reshape, if the shapes show that each group only merges or only splits.
pub(crate) fn expand_collapsed(op: ExpandShape, rw: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.source(rw).defined_by::<CollapseShape>(rw)?;
    let (source, sizes) = (inner.source(rw), op.mixed_sizes(rw));
    let from = (shape_of(rw, source), inner.groups(rw));
    let to = (shape_of(rw, op.result(rw)), op.groups(rw));
    if from.0.len() > to.0.len() {
        let groups = Reassociation::between(from, to)?;
        return collapse(*op, rw, source, &groups);
    }
    let groups = Reassociation::between(to, from)?;
    can_expand(*op, rw, source, &groups).then(|| expand(*op, rw, source, &groups, &sizes))
}

/// `collapse(cast(x)) = cast(collapse(x))`
pub(crate) fn collapse_uncast(op: CollapseShape, rw: &mut Rewriter<'_>) -> Option<()> {
    let (source, groups) = (before_cast(rw, op.source(rw))?, op.groups(rw));
    collapse(*op, rw, source, &groups)
}

/// `expand(cast(x)) = cast(expand(cast(x)))`, for each static size of `x` whose group is constant
pub(crate) fn expand_uncast(op: ExpandShape, rw: &mut Rewriter<'_>) -> Option<()> {
    let (source, result, groups) = (op.source(rw), op.result(rw), op.groups(rw));
    let known = Shape::from(shape_of(rw, before_cast(rw, source)?));
    let (mut sizes, mut shape) = (op.mixed_sizes(rw), Shape::from(shape_of(rw, result)));
    for (group, _) in groups.groups().zip(&known).filter(|it| *it.1 != DYNAMIC) {
        let constant = |size: &Mixed| size.constant(rw).filter(|&it| it >= 0).map(Mixed::Static);
        if let Some(constants) =
            sizes[group.clone()].iter().map(constant).collect::<Option<MixedList>>()
        {
            let numbers = join(&shape[group.clone()], &static_numbers(&constants))?;
            shape[group.clone()].copy_from_slice(&numbers);
            sizes[group].copy_from_slice(&constants);
        }
    }
    let collapsed = groups.collapse(&shape);
    if shape[..] == *shape_of(rw, result) || !agree(&collapsed, &known) {
        return None;
    }
    let (source, ty) = (cast_to_shape(rw, source, &collapsed), result.ty(rw));
    let new = ExpandShape::with_sizes(rw, ty, source, &groups, &sizes);
    rw.replace_with(op, new);
    let result = new.result(rw);
    reshape_result(rw, result, &shape);
    Some(())
}

/// A static reshape of a `splat` or a `from_elements` is that op with another type.
pub(crate) fn reshape_constructed(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let (inner, ty) = (op.operand(rw, 0).defining_op(rw)?, op.result(rw, 0).ty(rw));
    if !inner.is::<Splat>(rw) && !inner.is::<FromElements>(rw) || ty.element_count(rw).is_none() {
        return None;
    }
    op.operand(rw, 0).ty(rw).element_count(rw)?;
    let new = rw.rebuild(inner, &[ty]);
    rw.replace_with(op, new);
    Some(())
}

/// A splat stays one, and a tensor that is given its own sizes stays as it is.
pub(crate) fn fold_reshape(op: Reshape, ir: &Folder<'_>) -> Option<Folded> {
    let (source, result) = (op.source(ir), op.result(ir));
    if let Some(splat) = splat_value(ir, source).and_then(|it| splat_like(ir, result, it)) {
        return Some(splat.into());
    }
    let rank = source.ty(ir).shape(ir).filter(|_| source.ty(ir) == result.ty(ir))?.len();
    let has_own_sizes = |sizes: FromElements| {
        sizes
            .elements(ir)
            .enumerate()
            .all(|(dim, it)| is_size_of(ir, Mixed::Dynamic(it), source, dim))
    };
    (rank <= 1 || op.shape(ir).defined_by(ir).is_some_and(has_own_sizes)).then(|| source.into())
}

/// `reshape(reshape(x)) = reshape(x)`
pub(crate) fn merge_reshapes(op: Reshape, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.source(rw).defined_by::<Reshape>(rw)?.source(rw);
    let counts = source.ty(rw).element_count(rw).zip(op.result(rw).ty(rw).element_count(rw));
    (source != op.source(rw) && counts.is_none_or(|(a, b)| a == b))
        .then(|| rw.set_operand(op, 0, source))
}
