//! Rules for `broadcast`, and for vectors whose elements are all one value.

use tessir_engine::{Folded, Folder, Ir, Op, Rewriter, Value};

use super::of_uniform;
use crate::vector::construct::unstretchable_dim;
use crate::vector::{Broadcast, ShapeCast, VectorType};

/// The scalar that `value` is, or that it is a broadcast of.
pub(super) fn scalar(ir: &Ir, value: Value) -> Option<Value> {
    let source = value.defined_by::<Broadcast>(ir).map_or(value, |op| op.source(ir));
    (!source.ty(ir).is_vector(ir)).then_some(source)
}

/// What `vector` is a broadcast of. A cast that only adds outer dimensions is one too.
pub(super) fn repeated(ir: &Ir, vector: Value) -> Option<Value> {
    if let Some(op) = vector.defined_by::<Broadcast>(ir) {
        return Some(op.source(ir));
    }
    let source = vector.defined_by::<ShapeCast>(ir)?.source(ir);
    let [from, to] = [source, vector].map(|it| VectorType::of_value(ir, it).extents());
    to.ends_with(&from).then_some(source)
}

/// Replaces `op` with a broadcast of `source`.
pub(super) fn replace_with_broadcast(op: Op, source: Value, rw: &mut Rewriter<'_>) -> Option<()> {
    let broadcast = Broadcast::build(rw, op.result(rw, 0).ty(rw), source);
    rw.replace_with(op, broadcast);
    Some(())
}

/// Replaces `op` with a broadcast, if its first `count` operands are all one scalar's.
fn if_operands_are_one_scalar(op: Op, count: usize, rw: &mut Rewriter<'_>) -> Option<()> {
    let mut scalars = op.operands(rw).take(count).map(|it| scalar(rw, it));
    let first = scalars.next()??;
    if !scalars.all(|it| it == Some(first)) {
        return None;
    }
    drop(scalars);
    replace_with_broadcast(op, first, rw)
}

/// Any selection of the elements of `broadcast(x)`, for a scalar `x`, is `broadcast(x)`.
pub fn rearranged(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    if_operands_are_one_scalar(op, usize::MAX, rw)
}

/// `insert(broadcast(x), broadcast(x)) = broadcast(x)`, for a scalar `x`
pub fn inserted(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    if_operands_are_one_scalar(op, 2, rw)
}

/// A broadcast to the same type is its source, and one of a uniform constant is a constant.
pub fn fold_broadcast(op: Broadcast, ir: &Folder<'_>) -> Option<Folded> {
    let (source, result) = (op.source(ir), op.vector(ir));
    if source.ty(ir) == result.ty(ir) {
        Some(source.into())
    } else {
        of_uniform(ir, source, result)
    }
}

/// `broadcast(broadcast(x)) = broadcast(x)`
pub fn merge_broadcasts(op: Broadcast, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.source(rw).defined_by::<Broadcast>(rw)?.source(rw);
    (source != op.source(rw)).then(|| rw.set_operand(op, 0, source))
}

/// `broadcast(shape_cast(x)) = broadcast(x)`, if the cast only adds or drops leading sizes of 1.
pub fn skip_shape_cast(op: Broadcast, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.source(rw).defined_by::<ShapeCast>(rw)?.source(rw);
    let [from, cast, to] =
        [source, op.source(rw), op.vector(rw)].map(|it| VectorType::of_value(rw, it));
    let only_pads = from.shape.ends_with(cast.shape) || cast.shape.ends_with(from.shape);
    let fits = from.rank() <= to.rank() && unstretchable_dim(from, to).is_none();
    (from.is_fixed() && only_pads && fits).then(|| rw.set_operand(op, 0, source))
}
