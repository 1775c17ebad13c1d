//! Padding.

use tessir_dialect_core::mixed::Mixed;
use tessir_dialect_kernel::affine::ValueMap;
use tessir_dialect_kernel::views::{MixedList, Slice, embed_constants, static_numbers};
use tessir_engine::{DYNAMIC, Folded, Folder, Ir, Rewriter, Shape, Value};

use super::{before_cast, join, refines, replace_with_cast, reshape_result};
use crate::shaped::{agree, shape_of, with_shape};
use crate::tensor::pad::padded_shape;
use crate::tensor::{Cast, ExtractSlice, Pad};

fn is_zero(ir: &Ir, amounts: &[Mixed]) -> bool {
    amounts.iter().all(|it| it.constant(ir) == Some(0))
}

/// Whether two scalars are plainly equal.
pub(crate) fn are_equal(ir: &Ir, a: Value, b: Value) -> bool {
    a == b || a.constant(ir).is_some_and(|it| b.constant(ir) == Some(it))
}

/// `pad(x) = x` if both have one static type
pub(crate) fn fold_pad(op: Pad, ir: &Folder<'_>) -> Option<Folded> {
    let (source, ty) = (op.source(ir), op.result(ir).ty(ir));
    (source.ty(ir) == ty && ty.element_count(ir).is_some() && !op.nofold(ir)).then(|| source.into())
}

/// `pad(x) = cast(x)` if it adds nothing
pub(crate) fn drop_empty_pad(op: Pad, rw: &mut Rewriter<'_>) -> Option<()> {
    let (source, adds_nothing) = (op.source(rw), op.amounts(rw).iter().all(|it| is_zero(rw, it)));
    let fits = agree(shape_of(rw, source), shape_of(rw, op.result(rw)));
    (adds_nothing && fits && !op.nofold(rw)).then(|| replace_with_cast(rw, *op, source))
}

/// The shape of the result of `op` if it had this source and these amounts, unless that cannot be.
fn result_shape(op: Pad, ir: &Ir, source: Value, amounts: &[MixedList; 2]) -> Option<Shape> {
    let [low, high] = amounts.each_ref().map(|it| static_numbers(it));
    let shape = padded_shape(shape_of(ir, source), &low, &high);
    join(&shape, shape_of(ir, op.result(ir)))
        .filter(|it| it.iter().all(|&size| size >= 0 || size == DYNAMIC))
}

/// A `pad` and its type take over what a cast of its source and its constant amounts say.
pub(crate) fn refine_pad(op: Pad, rw: &mut Rewriter<'_>) -> Option<()> {
    let (uncast, mut amounts) = (before_cast(rw, op.source(rw)), op.amounts(rw));
    let has_constants =
        embed_constants(rw, &mut amounts[0], 0) | embed_constants(rw, &mut amounts[1], 0);
    let (source, result) = (uncast.unwrap_or(op.source(rw)), op.result(rw));
    let shape = result_shape(op, rw, source, &amounts)?;
    // As in MLIR, amounts that say nothing new about the result stay operands.
    let is_sharper = shape[..] != *shape_of(rw, result);
    if !is_sharper && uncast.is_none() {
        return None;
    }
    rw.set_operand(op, 0, source);
    if has_constants && is_sharper {
        op.set_amounts(rw, [&amounts[0], &amounts[1]]);
    }
    reshape_result(rw, result, &shape);
    Some(())
}

/// `cast(pad(x)) = pad(x)` if the cast says more, and is its only user
pub(crate) fn absorb_cast(op: Pad, rw: &mut Rewriter<'_>) -> Option<()> {
    let result = op.result(rw);
    let cast = result.single_use(rw)?.op.cast::<Cast>(rw)?;
    let ty = cast.dest(rw).ty(rw);
    refines(rw, ty, result.ty(rw)).then(|| {
        rw.set_type(result, ty);
        rw.replace(cast, &[result]);
    })
}

/// `a + b`
pub(crate) fn sum(rw: &mut Rewriter<'_>, a: Mixed, b: Mixed) -> Mixed {
    ValueMap::sum_of_products(rw, a, &[(b, Mixed::Static(1))])
}

/// The pad that made `tensor`, if it may be folded and adds the same value as `op`.
fn alike(op: Pad, ir: &Ir, tensor: Value) -> Option<Pad> {
    let inner = tensor.defined_by::<Pad>(ir).filter(|&it| it != op && !it.nofold(ir))?;
    are_equal(ir, inner.uniform_value(ir)?, op.uniform_value(ir)?).then_some(inner)
}

/// `pad(pad(x)) = pad(x)` if both add the same value
pub(crate) fn merge_pads(op: Pad, rw: &mut Rewriter<'_>) -> Option<()> {
    let inner = alike(op, rw, op.source(rw)).filter(|_| !op.nofold(rw))?;
    let (mut amounts, more, source) = (op.amounts(rw), inner.amounts(rw), inner.source(rw));
    let is_negative = |it: &Mixed| it.constant(rw).is_some_and(|amount| amount < 0);
    if amounts.iter().chain(&more).flatten().any(is_negative) {
        return None;
    }
    for (own, more) in amounts.iter_mut().zip(more).flat_map(|(own, more)| own.iter_mut().zip(more))
    {
        let total = sum(rw, *own, more);
        // An amount that became a number could contradict the type.
        let is_static = matches!((*own, more), (Mixed::Static(_), Mixed::Static(_)));
        *own = if is_static { total } else { Mixed::Dynamic(total.to_value(rw)) };
    }
    rw.set_operand(op, 0, source);
    op.set_amounts(rw, [&amounts[0], &amounts[1]]);
    Some(())
}

/// `pad(extract(pad(extract(x)))) = pad(extract(x))` if the two pairs work on different dimensions
pub(crate) fn merge_orthogonal(op: Pad, rw: &mut Rewriter<'_>) -> Option<()> {
    let second = op.source(rw).defined_by::<ExtractSlice>(rw)?;
    let earlier = alike(op, rw, second.source(rw))?;
    let first = earlier.source(rw).defined_by::<ExtractSlice>(rw)?;
    let ([low, mut high], [earlier_low, earlier_high]) = (op.amounts(rw), earlier.amounts(rw));
    let (outer, mut slice) = (first.slice(rw), second.slice(rw));
    let has_unit_strides = |it: &Slice| it.strides.iter().all(|it| it.constant(rw) == Some(1));
    let is_plain = outer.sizes.len() == low.len()
        && slice.sizes.len() == low.len()
        && has_unit_strides(&outer)
        && has_unit_strides(&slice)
        && is_zero(rw, &low)
        && is_zero(rw, &earlier_low);
    if !is_plain {
        return None;
    }
    for dim in 0..low.len() {
        let is_zero_at = |list: &[Mixed]| is_zero(rw, &list[dim..=dim]);
        if is_zero_at(&earlier_high) && is_zero_at(&outer.offsets) {
            continue;
        }
        if !is_zero_at(&slice.offsets) || !is_zero_at(&high) && !is_zero_at(&earlier_high) {
            return None;
        }
        slice.offsets[dim] = outer.offsets[dim];
        if !is_zero_at(&earlier_high) {
            // The second slice must take all of what the first pair made.
            if slice.sizes[dim] != Mixed::Static(shape_of(rw, earlier.result(rw))[dim]) {
                return None;
            }
            (slice.sizes[dim], high[dim]) = (outer.sizes[dim], earlier_high[dim]);
        }
    }
    let (source, lists) = (
        first.source(rw),
        [&slice.offsets, &slice.sizes, &slice.strides].map(|it| static_numbers(it)),
    );
    Slice::check_bounds(shape_of(rw, source), &lists).ok()?;
    let ty = with_shape(rw, op.source(rw).ty(rw), &lists[1]).ok()?;
    let part = ExtractSlice::with_type(rw, ty, source, &slice).result(rw);
    rw.set_operand(op, 0, part);
    op.set_amounts(rw, [&low, &high]);
    Some(())
}
