//! The types that arithmetic works on.

use tessir_engine::constraints::{TypeConstraint, scalar_of};
use tessir_engine::{Context, Type};

/// A signless integer or `index`, or a vector or tensor of one.
pub(crate) const INTEGER_LIKE: TypeConstraint =
    TypeConstraint::new("signless-integer-like", |ty, cx| is_integer(scalar_of(ty, cx), cx));

pub(super) const FIXED_WIDTH_LIKE: TypeConstraint =
    TypeConstraint::new("signless-fixed-width-integer-like", |ty, cx| {
        scalar_of(ty, cx).is_signless_integer(cx)
    });

pub(super) const INDEX_CASTABLE: TypeConstraint =
    TypeConstraint::new("signless-integer-like or memref of signless-integer", |ty, cx| {
        is_integer(element_of(ty, cx), cx)
    });

pub(super) const BITCASTABLE: TypeConstraint = TypeConstraint::new(
    "signless-integer-or-float-like or memref of signless-integer or float",
    |ty, cx| element_of(ty, cx).is_signless_integer(cx) || element_of(ty, cx).is_float(cx),
);

/// What a message calls the rule that [`bool_of_same_shape`] gives a result's type by.
pub(crate) const BOOL_OF_SAME_SHAPE: &str =
    "result type has i1 element type and same shape as operands";

/// `i1`, in the shape of `ty`.
pub(crate) fn bool_of_same_shape(ty: Type, cx: &Context) -> Type {
    ty.with_element(cx, Type::I1)
}

fn is_integer(ty: Type, cx: &Context) -> bool {
    ty == Type::INDEX || ty.is_signless_integer(cx)
}

/// As [`scalar_of`], but also looks into a ranked memref.
fn element_of(ty: Type, cx: &Context) -> Type {
    if ty.shape(cx).is_some() { ty.element_or_self(cx) } else { scalar_of(ty, cx) }
}
