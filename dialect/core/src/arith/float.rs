//! The ops on floats.

use tessir_engine::constraints::{EnumAttr, FLOAT_LIKE};
use tessir_engine::define_ops;

use super::FastMath;
use super::rules::floats;

define_ops! {
    pub(super) const OPS;

    /// Flips the sign.
    pub struct NegF = "arith.negf" {
        operands: { operand: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        options: { fastmath: EnumAttr<FastMath> = FastMath::NONE },
        format: "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
        traits: [Pure, Involution, SameOperandsAndResultType, Elementwise],
        fold: floats::fold_neg,
    }

    /// An op on two floats, which rounds to nearest.
    pub struct FloatBinary {
        operands: { lhs: FLOAT_LIKE, rhs: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        options: { fastmath: EnumAttr<FastMath> = FastMath::NONE },
        format: "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType, Elementwise],
    } for {
        /// Addition.
        AddF = "arith.addf" { traits: [Commutative], fold: floats::fold_add },
        /// Subtraction.
        SubF = "arith.subf" { fold: floats::fold_sub },
        /// Multiplication.
        MulF = "arith.mulf" {
            traits: [Commutative],
            fold: floats::fold_mul,
            patterns: [floats::cancel_signs],
        },
        /// Division.
        DivF = "arith.divf" { fold: floats::fold_div, patterns: [floats::cancel_signs] },
        /// The remainder of a division that rounds toward zero.
        RemF = "arith.remf" { fold: floats::fold_rem },
        /// The maximum, or NaN if either operand is.
        MaximumF = "arith.maximumf" {
            traits: [Commutative, Idempotent],
            fold: floats::fold_maximum,
        },
        /// The minimum, or NaN if either operand is.
        MinimumF = "arith.minimumf" {
            traits: [Commutative, Idempotent],
            fold: floats::fold_minimum,
        },
        /// The maximum, where a NaN yields to the other operand.
        MaxNumF = "arith.maxnumf" { traits: [Commutative, Idempotent], fold: floats::fold_maxnum },
        /// The minimum, where a NaN yields to the other operand.
        MinNumF = "arith.minnumf" { traits: [Commutative, Idempotent], fold: floats::fold_minnum },
    }
}
