//! The folds and patterns of the tensor ops.

pub(crate) mod casts;
pub(super) mod elements;
mod loops;
pub(crate) mod pads;
pub(super) mod reshapes;
pub(super) mod slices;

use tessir_engine::{
    Attachment, Attr, Context, DYNAMIC, Folder, InsertPoint, Ir, Op, Rewriter, Shape, Type, Value,
};

use super::{Cast, cast_to};
use crate::shaped::{encoding, with_shape};

pub(super) const ATTACHMENTS: &[Attachment] = &[
    pattern!("scf.for", loops::carry_uncast),
    pattern!("scf.forall", loops::inline_only_thread),
    pattern!("scf.forall", loops::share_uncast),
    pattern!("vector.transfer_read", casts::transfer_uncast),
    pattern!("vector.transfer_write", casts::transfer_uncast),
];

/// Whether both types are ranked, and `precise` says all that `vague` does.
pub(crate) fn refines(cx: &Context, precise: Type, vague: Type) -> bool {
    let keeps = |(a, b): (&[i64], &[i64])| a.iter().zip(b).all(|(&a, &b)| a == b || b == DYNAMIC);
    precise.shape(cx).zip(vague.shape(cx)).is_some_and(keeps)
        && encoding(cx, precise) == encoding(cx, vague)
}

/// The source of the cast that made `tensor`, if its type says more than the cast's.
pub(crate) fn before_cast(ir: &Ir, tensor: Value) -> Option<Value> {
    let source = tensor.defined_by::<Cast>(ir)?.source(ir);
    let (from, to) = (source.ty(ir), tensor.ty(ir));
    (from != to && refines(ir, from, to)).then_some(source)
}

/// All that two shapes of one rank say, unless they disagree.
pub(crate) fn join(a: &[i64], b: &[i64]) -> Option<Shape> {
    let size =
        |(&a, &b): (&i64, &i64)| (a == b || a == DYNAMIC || b == DYNAMIC).then_some(a.max(b));
    a.iter().zip(b).map(size).collect()
}

/// `tensor` as one of this shape, which must fit it.
pub(crate) fn cast_to_shape(rw: &mut Rewriter<'_>, tensor: Value, shape: &[i64]) -> Value {
    let ty = with_shape(rw, tensor.ty(rw), shape).expect("the sizes are those of tensors");
    cast_to(rw, before_cast(rw, tensor).unwrap_or(tensor), ty)
}

/// Replaces the one result of `op` with `value`, through a cast if that has another type.
pub(crate) fn replace_with_cast(rw: &mut Rewriter<'_>, op: Op, value: Value) {
    let ty = op.result(rw, 0).ty(rw);
    let value = cast_to(rw, value, ty);
    rw.replace(op, &[value]);
}

/// Gives an op's `result` another shape that fits it. Its users get a cast to the old type.
pub(crate) fn reshape_result(rw: &mut Rewriter<'_>, result: Value, shape: &[i64]) {
    let (old, op) = (result.ty(rw), result.defining_op(rw).expect("the value is a result"));
    let new = with_shape(rw, old, shape).expect("the sizes are those of tensors");
    if new != old {
        rw.set_type(result, new);
        let cast = Cast::build(&mut rw.at(InsertPoint::After(op)), old, result);
        let dest = cast.dest(rw);
        rw.replace_uses_if(result, dest, |_, it| it.op != *cast);
    }
}

/// The one value of all elements of `tensor`, if it is such a constant.
pub(crate) fn splat_value(ir: &Folder<'_>, tensor: Value) -> Option<Attr> {
    ir.constant(tensor)?.as_dense(ir)?.splat_value()
}

/// The constant of the type of `result` that has `value` throughout, if that type is static.
pub(crate) fn splat_like(ir: &Ir, result: Value, value: Attr) -> Option<Attr> {
    let ty = result.ty(ir);
    let is_number = value.as_integer(ir).is_some() || value.as_float(ir).is_some();
    let fits = is_number && value.ty(ir) == Some(ty.element_or_self(ir));
    (fits && ty.element_count(ir).is_some()).then(|| Attr::splat(ir, ty, value))
}
