//! The `math` dialect: elementary functions, and counting bits.

use tessir_engine::constraints::{BOOL_LIKE, FLOAT_LIKE};
use tessir_engine::interfaces::Inlining;
use tessir_engine::text::Namer;
use tessir_engine::{Dialect, define_ops};

use crate::arith::{self, BOOL_OF_SAME_SHAPE, FastMath, INTEGER_LIKE, bool_of_same_shape};

/// The `math` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[OPS],
    constant: arith::materialize,
    inlining: Some(Inlining::ALWAYS),
    ..Dialect::named("math")
};

define_ops! {
    const OPS;

    /// A function of one float.
    pub struct FloatUnary {
        operands: { operand: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        options: { fastmath: FastMath = FastMath::NONE },
        format: "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType, Elementwise],
    } for {
        /// The absolute value.
        AbsF = "math.absf",
        /// The inverse cosine.
        Acos = "math.acos",
        /// The inverse hyperbolic cosine.
        Acosh = "math.acosh",
        /// The inverse sine.
        Asin = "math.asin",
        /// The inverse hyperbolic sine.
        Asinh = "math.asinh",
        /// The inverse tangent.
        Atan = "math.atan",
        /// The inverse hyperbolic tangent.
        Atanh = "math.atanh",
        /// The cube root.
        Cbrt = "math.cbrt",
        /// Rounds up.
        Ceil = "math.ceil",
        /// The cosine.
        Cos = "math.cos",
        /// The hyperbolic cosine.
        Cosh = "math.cosh",
        /// The error function.
        Erf = "math.erf",
        /// One minus the error function.
        Erfc = "math.erfc",
        /// The power of e.
        Exp = "math.exp",
        /// The power of two.
        Exp2 = "math.exp2",
        /// The power of e, minus one.
        ExpM1 = "math.expm1",
        /// Rounds down.
        Floor = "math.floor",
        /// The natural logarithm.
        Log = "math.log",
        /// The logarithm to base ten.
        Log10 = "math.log10",
        /// The natural logarithm of one more than the operand.
        Log1p = "math.log1p",
        /// The logarithm to base two.
        Log2 = "math.log2",
        /// Rounds to the nearest integer, and away from zero on a tie.
        Round = "math.round",
        /// Rounds to the nearest integer, and to the even one on a tie.
        RoundEven = "math.roundeven",
        /// One over the square root.
        Rsqrt = "math.rsqrt",
        /// The sine.
        Sin = "math.sin",
        /// The hyperbolic sine.
        Sinh = "math.sinh",
        /// The square root.
        Sqrt = "math.sqrt",
        /// The tangent.
        Tan = "math.tan",
        /// The hyperbolic tangent.
        Tanh = "math.tanh",
        /// Rounds toward zero.
        Trunc = "math.trunc",
    }

    /// A function of two floats.
    pub struct FloatBinary {
        operands: { lhs: FLOAT_LIKE, rhs: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        options: { fastmath: FastMath = FastMath::NONE },
        format: "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType, Elementwise],
    } for {
        /// The angle of the point whose `y` is `lhs` and whose `x` is `rhs`.
        Atan2 = "math.atan2",
        /// The magnitude of `lhs` with the sign of `rhs`.
        CopySign = "math.copysign",
        /// `lhs` to the power `rhs`.
        PowF = "math.powf",
    }

    /// `a * b + c`, rounded once.
    pub struct Fma = "math.fma" {
        operands: { a: FLOAT_LIKE, b: FLOAT_LIKE, c: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        options: { fastmath: FastMath = FastMath::NONE },
        format: "$a `,` $b `,` $c (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType, Elementwise],
    }

    /// The float between `min` and `max` that is closest to `value`.
    pub struct ClampF = "math.clampf" {
        operands: { value: FLOAT_LIKE, min: FLOAT_LIKE, max: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        options: { fastmath: FastMath = FastMath::NONE },
        format: "$value `to` ` ` `[` $min `,` $max `]` (`fastmath` `` $fastmath^)? attr-dict \
                 `:` type($result)",
        traits: [Pure, SameOperandsAndResultType, Elementwise],
    }

    /// The sine and the cosine.
    pub struct Sincos = "math.sincos" {
        operands: { operand: FLOAT_LIKE },
        inferred_results: { sin: FLOAT_LIKE, cos: FLOAT_LIKE },
        options: { fastmath: FastMath = FastMath::NONE },
        format: "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($operand)",
        traits: [Pure, SameOperandsAndResultShape, SameTypes(&["operand", "sin", "cos"]), Elementwise],
        result_names: name_sincos,
    }

    /// A float to the power of a signed integer.
    pub struct FPowI = "math.fpowi" {
        operands: { lhs: FLOAT_LIKE, rhs: INTEGER_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        options: { fastmath: FastMath = FastMath::NONE },
        format: "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)",
        traits: [Pure, SameOperandsAndResultShape, SameTypes(&["lhs", "result"]), Elementwise],
    }

    /// A test of what kind of value a float is.
    pub struct Classification {
        operands: { operand: FLOAT_LIKE },
        inferred_results: { result: BOOL_LIKE },
        options: { fastmath: FastMath = FastMath::NONE },
        format: "$operand attr-dict `:` type($operand)",
        traits: [
            Pure,
            TypeFrom { summary: BOOL_OF_SAME_SHAPE, from: "operand", to: "result", map: bool_of_same_shape },
            Elementwise,
        ],
    } for {
        /// Whether it is neither infinite nor NaN.
        IsFinite = "math.isfinite",
        /// Whether it is infinite.
        IsInf = "math.isinf",
        /// Whether it is NaN.
        IsNaN = "math.isnan",
        /// Whether it is finite, and neither zero nor denormal.
        IsNormal = "math.isnormal",
    }

    /// A function of one integer.
    pub struct IntUnary {
        operands: { operand: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        format: "$operand attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType, Elementwise],
    } for {
        /// The absolute value. The smallest signed value is its own.
        AbsI = "math.absi",
        /// The number of zeros above the highest set bit.
        CountLeadingZeros = "math.ctlz",
        /// The number of zeros below the lowest set bit.
        CountTrailingZeros = "math.cttz",
        /// The number of set bits.
        CtPop = "math.ctpop",
    }

    /// A signed integer to the power of another, rounded toward zero and wrapped.
    pub struct IPowI = "math.ipowi" {
        operands: { lhs: INTEGER_LIKE, rhs: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        format: "$lhs `,` $rhs attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType, Elementwise],
    }
}

fn name_sincos(op: Sincos, namer: &mut Namer<'_>) {
    namer.name(op.sin(namer.ir()), "sin");
    namer.name(op.cos(namer.ir()), "cos");
}
