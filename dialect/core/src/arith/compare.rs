//! The comparisons.

use tessir_engine::constraints::{BOOL_LIKE, EnumAttr, FLOAT_LIKE};
use tessir_engine::{Trait, define_ops};

use super::rules::{comparisons, ranges};
use super::{
    BOOL_OF_SAME_SHAPE, FastMath, FloatPredicate, INTEGER_LIKE, IntPredicate, bool_of_same_shape,
};

const GIVES_BOOLS: Trait = Trait::TypeFrom {
    summary: BOOL_OF_SAME_SHAPE,
    from: "lhs",
    to: "result",
    map: bool_of_same_shape,
};

define_ops! {
    pub(super) const OPS;

    /// Compares two integers.
    pub struct CmpI = "arith.cmpi" {
        operands: { lhs: INTEGER_LIKE, rhs: INTEGER_LIKE },
        inferred_results: { result: BOOL_LIKE },
        attributes: { predicate: EnumAttr<IntPredicate> },
        format: "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)",
        traits: [Pure, SameOperandTypes, GIVES_BOOLS, Elementwise],
        interfaces: [ranges::COMPARE],
        fold: comparisons::fold_ints,
        patterns: [comparisons::constant_to_right, comparisons::narrow_equality],
    }

    /// Compares two floats.
    pub struct CmpF = "arith.cmpf" {
        operands: { lhs: FLOAT_LIKE, rhs: FLOAT_LIKE },
        inferred_results: { result: BOOL_LIKE },
        attributes: { predicate: EnumAttr<FloatPredicate> },
        options: { fastmath: EnumAttr<FastMath> = FastMath::NONE },
        format: "$predicate `,` $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)",
        traits: [Pure, SameOperandTypes, GIVES_BOOLS, Elementwise],
        fold: comparisons::fold_floats,
        patterns: [comparisons::compare_before_conversion],
    }
}
