//! Rules for `transpose`.

use tessir_engine::{Folded, Folder, Ir, Rewriter, Shape, Values};

use super::of_uniform;
use super::splats::replace_with_broadcast;
use crate::vector::construct::unstretchable_dim;
use crate::vector::indexing::unflatten;
use crate::vector::{Broadcast, Extent, FromElements, ShapeCast, Transpose, VectorType};

/// Whether `op` moves only dimensions of one element, and so no element.
pub(super) fn keeps_order(op: Transpose, ir: &Ir) -> bool {
    let source = VectorType::of_value(ir, op.vector(ir));
    op.permutation(ir)
        .into_iter()
        .filter(|&dim| source.extent(dim as usize) != Extent::UNIT)
        .is_sorted()
}

/// A transposition that changes nothing is its source, and one of a uniform constant is a constant.
pub fn fold(op: Transpose, ir: &Folder<'_>) -> Option<Folded> {
    let (source, result) = (op.vector(ir), op.result(ir));
    if source.ty(ir) == result.ty(ir) && keeps_order(op, ir) {
        return Some(source.into());
    }
    of_uniform(ir, source, result)
}

/// `transpose(transpose(x)) = transpose(x)`
pub fn merge(op: Transpose, rw: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.vector(rw).defined_by::<Transpose>(rw).filter(|&it| it != op)?;
    let (source, first) = (inner.vector(rw), inner.permutation(rw));
    let both: Shape = op.permutation(rw).iter().map(|&dim| first[dim as usize]).collect();
    let merged = Transpose::by(rw, source, &both);
    rw.replace_with(op, merged);
    Some(())
}

/// `transpose(shape_cast(x)) = shape_cast(x)`, if it moves no element.
pub fn of_shape_cast(op: Transpose, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.vector(rw).defined_by::<ShapeCast>(rw)?.source(rw);
    let ty = Some(op.result(rw).ty(rw)).filter(|_| keeps_order(op, rw))?;
    let cast = ShapeCast::build(rw, ty, source);
    rw.replace_with(op, cast);
    Some(())
}

/// `transpose(broadcast(x)) = broadcast(x)`, if it only reorders runs of dimensions along which
/// `x` repeats.
pub fn of_broadcast(op: Transpose, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.vector(rw).defined_by::<Broadcast>(rw)?.source(rw);
    let [from, to] = [source, op.result(rw)].map(|it| VectorType::of_value(rw, it));
    let (permutation, added) = (op.permutation(rw), to.rank() - from.rank());
    let stays = |dim: usize| {
        let (before, own) = (&permutation[..added + dim], permutation[added + dim]);
        own as usize == before.len() && before.iter().all(|&it| it < own)
    };
    let only_repeats_move =
        (0..from.rank()).all(|dim| stays(dim) || from.extent(dim) == Extent::UNIT);
    if !only_repeats_move || unstretchable_dim(from, to).is_some() {
        return None;
    }
    replace_with_broadcast(*op, source, rw)
}

/// A transposed `from_elements` has its operands in another order.
pub fn of_elements(op: Transpose, rw: &mut Rewriter<'_>) -> Option<()> {
    let elements = op.vector(rw).defined_by::<FromElements>(rw)?.elements(rw);
    let [from, to] = [op.vector(rw), op.result(rw)].map(|it| VectorType::of_value(rw, it));
    let strides: Shape =
        op.permutation(rw).iter().map(|&dim| from.inner(dim as usize + 1).count()).collect();
    let element = |flat| {
        let origin: i64 =
            unflatten(flat, to.shape).iter().zip(&strides).map(|(at, stride)| at * stride).sum();
        elements.get(origin as usize)
    };
    let (moved, ty) =
        ((0..to.count()).map(element).collect::<Option<Values>>()?, op.result(rw).ty(rw));
    let vector = FromElements::build(rw, ty, &moved);
    rw.replace_with(op, vector);
    Some(())
}
