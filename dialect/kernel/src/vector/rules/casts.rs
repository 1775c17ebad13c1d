//! Rules for `shape_cast` and `bitcast`.

use tessir_engine::number::{Float, Int};
use tessir_engine::{Attr, Folded, Folder, Ir, Op, Rewriter, Value};

use super::transposes::keeps_order;
use super::{dense, of_uniform};
use crate::vector::construct::unstretchable_dim;
use crate::vector::{BitCast, Broadcast, Extent, ShapeCast, Transpose, VectorType};
use tessir_dialect_common::fold::Known;

/// The source of the cast, of the same kind, that the cast `op` takes.
fn first_source(op: Op, ir: &Ir) -> Option<Value> {
    let inner = op.operand(ir, 0).defining_op(ir)?;
    (inner != op && inner.def(ir) == op.def(ir)).then(|| inner.operand(ir, 0))
}

/// A cast to the type that `x` has, at once or there and back, is `x`.
fn undo(op: Op, ir: &Ir) -> Option<Folded> {
    let mut sources = [Some(op.operand(ir, 0)), first_source(op, ir)].into_iter().flatten();
    sources.find(|it| it.ty(ir) == op.result(ir, 0).ty(ir)).map(Folded::from)
}

/// `cast(cast(x)) = cast(x)`
pub fn merge(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = first_source(op, rw)?;
    rw.set_operand(op, 0, source);
    Some(())
}

/// A constant keeps its elements in another shape.
pub fn fold_shape_cast(op: ShapeCast, ir: &Folder<'_>) -> Option<Folded> {
    let (source, result) = (op.source(ir), op.result(ir));
    undo(*op, ir)
        .or_else(|| of_uniform(ir, source, result))
        .or_else(|| Some(dense(ir, source)?.reshape(result.ty(ir)).into()))
}

/// `shape_cast(broadcast(x)) = shape_cast(x)`, if that repeats nothing.
pub fn skip_broadcast(op: ShapeCast, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.source(rw).defined_by::<Broadcast>(rw)?.source(rw);
    let several = |ty: VectorType<'_>| ty.extents().into_iter().filter(|&it| it != Extent::UNIT);
    let (from, to) = (VectorType::of(rw, source.ty(rw))?, VectorType::of_value(rw, op.source(rw)));
    (several(from).eq(several(to)) && source != op.source(rw))
        .then(|| rw.set_operand(op, 0, source))
}

/// `shape_cast(transpose(x)) = shape_cast(x)`, if that moves no element.
pub fn skip_transpose(op: ShapeCast, rw: &mut Rewriter<'_>) -> Option<()> {
    let source =
        op.source(rw).defined_by::<Transpose>(rw).filter(|&it| keeps_order(it, rw))?.vector(rw);
    (source != op.source(rw)).then(|| rw.set_operand(op, 0, source))
}

/// `shape_cast(broadcast(x)) = broadcast(x)`, if both only repeat `x` as a whole.
pub fn of_broadcast(op: ShapeCast, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.source(rw).defined_by::<Broadcast>(rw)?.source(rw);
    let from = VectorType::of_value(rw, source);
    let repeats = |whole| {
        let to = VectorType::of_value(rw, whole);
        let leading_ones = from.shape.iter().take_while(|&&size| size == 1).count();
        to.rank() >= from.rank()
            && to.shape.ends_with(&from.shape[leading_ones..])
            && unstretchable_dim(from, to).is_none()
    };
    if !from.is_fixed() || !repeats(op.source(rw)) || !repeats(op.result(rw)) {
        return None;
    }
    let broadcast = Broadcast::build(rw, op.result(rw).ty(rw), source);
    rw.replace_with(op, broadcast);
    Some(())
}

/// A splat whose elements are joined in groups is a splat of one element's bits, repeated.
pub fn fold_bitcast(op: BitCast, ir: &Folder<'_>) -> Option<Folded> {
    undo(*op, ir).or_else(|| {
        let (source, ty) = (op.source(ir), op.result(ir).ty(ir));
        let float_bits = |it: Float| Int::from_u128(it.kind().width(), it.bits());
        let part = ir.int(source).or_else(|| ir.float(source).map(float_bits))?;
        let element = ty.element_or_self(ir);
        let width = element.width(ir).filter(|&it| it > part.width() && it <= 128)?;
        if width.checked_rem(part.width())? != 0 {
            return None;
        }
        let starts = (0..width).step_by(part.width() as usize);
        let part = part.to_u128()?;
        let bits = starts.fold(0, |bits, start| bits | part << start);
        let value = match element.as_float(ir) {
            Some(kind) => Attr::float(ir, Float::from_bits(kind, bits)),
            None => Attr::integer(ir, element, &Int::from_u128(width, bits)),
        };
        Some(Attr::splat(ir, ty, value).into())
    })
}
