//! The ops on floats.

use tessir_engine::constraints::FLOAT_LIKE;
use tessir_engine::define_ops;

use super::FastMath;

define_ops! {
    pub(super) const OPS;

    /// Flips the sign.
    pub struct NegF = "arith.negf" {
        operands: { operand: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        options: { fastmath: FastMath = FastMath::NONE },
        format: "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType, Elementwise],
    }

    /// An op on two floats, which rounds to nearest.
    pub struct FloatBinary {
        operands: { lhs: FLOAT_LIKE, rhs: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        options: { fastmath: FastMath = FastMath::NONE },
        format: "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType, Elementwise],
    } for {
        /// Addition.
        AddF = "arith.addf" { traits: [Commutative] },
        /// Subtraction.
        SubF = "arith.subf",
        /// Multiplication.
        MulF = "arith.mulf" { traits: [Commutative] },
        /// Division.
        DivF = "arith.divf",
        /// The remainder of a division that rounds toward zero.
        RemF = "arith.remf",
        /// The maximum, or NaN if either operand is.
        MaximumF = "arith.maximumf" { traits: [Commutative] },
        /// The minimum, or NaN if either operand is.
        MinimumF = "arith.minimumf" { traits: [Commutative] },
        /// The maximum, where a NaN yields to the other operand.
        MaxNumF = "arith.maxnumf" { traits: [Commutative] },
        /// The minimum, where a NaN yields to the other operand.
        MinNumF = "arith.minnumf" { traits: [Commutative] },
    }
}
