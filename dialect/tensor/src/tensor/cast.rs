//! Changing what a tensor's type says.

use tessir_engine::constraints::*;
use tessir_engine::{Context, Outline, Result, Type, define_ops};

use super::rules::{casts, slices};
use super::{ANY_TENSOR, name};

const OF_NUMBERS: TypeConstraint = TypeConstraint::new(
    "tensor of signless integer or unsigned integer or signed integer or floating-point values",
    |ty, cx| {
        let element = ty.element_or_self(cx);
        ty.is_tensor(cx) && (element.is_integer(cx) || element.is_float(cx))
    },
);

define_ops! {
    pub(super) const OPS;

    /// The same tensor, with more or less of its rank and sizes known statically.
    pub struct Cast = "tensor.cast" {
        operands: { source: ANY_TENSOR },
        results: { dest: ANY_TENSOR },
        format: "$source attr-dict `:` type($source) `to` type($dest)",
        traits: [Pure],
        result_names: name,
        verify_outline: |op| check_types(op, can_cast),
        fold: casts::fold_same_type,
        patterns: [casts::merge_casts, slices::cast_extracted, casts::cast_empty],
    }

    /// The same bits, as elements of another type.
    pub struct Bitcast = "tensor.bitcast" {
        operands: { source: OF_NUMBERS },
        results: { dest: OF_NUMBERS },
        format: "$source attr-dict `:` type($source) `to` type($dest)",
        traits: [Pure],
        verify_outline: |op| check_types(op, can_bitcast),
        fold: casts::fold_same_type,
        patterns: [casts::merge_bitcasts],
    }
}

/// Whether one tensor can have both types.
pub fn can_cast(cx: &Context, from: Type, to: Type) -> bool {
    from.element_or_self(cx) == to.element_or_self(cx) && from.has_compatible_shape(cx, to)
}

fn can_bitcast(cx: &Context, from: Type, to: Type) -> bool {
    let width = |ty: Type| ty.element_or_self(cx).width(cx);
    width(from) == width(to) && from.has_compatible_shape(cx, to)
}

fn check_types(op: Outline<'_>, are_compatible: fn(&Context, Type, Type) -> bool) -> Result {
    let types = [op.ty("source"), op.ty("dest")];
    let [from, to] = types.map(|ty| ty.display(op.context()));
    op.require(
        are_compatible(&op, types[0], types[1]),
        format_args!("operand type '{from}' and result type '{to}' are cast incompatible"),
    )
}
