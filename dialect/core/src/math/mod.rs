//! The `math` dialect: elementary functions, and counting bits.

mod folds;

use tessir_engine::constraints::{BOOL_LIKE, EnumAttr, FLOAT_LIKE};
use tessir_engine::interfaces::Inlining;
use tessir_engine::number::{Float, Int, Rounding};
use tessir_engine::text::Namer;
use tessir_engine::{Dialect, Op, define_ops};

use self::folds::{count, native, native_from, native_pair, power, round, unsigned};
use crate::arith::{self, BOOL_OF_SAME_SHAPE, FastMath, INTEGER_LIKE, bool_of_same_shape};
use tessir_dialect_common::fold::{float, floats, int, ints};

/// The `math` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[OPS],
    constant: arith::materialize,
    inlining: Some(Inlining::ALWAYS),
    dependencies: &[&crate::arith::DIALECT],
    is_checked_lazily: true,
    ..Dialect::named("math")
};

define_ops! {
    const OPS;

    /// A function of one float.
    pub struct FloatUnary {
        operands: { operand: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        options: { fastmath: EnumAttr<FastMath> = FastMath::NONE },
        format: "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType, Elementwise],
    } for {
        /// The absolute value.
        AbsF = "math.absf" { fold: |op: Op, ir| float(op, ir, Float::abs) },
        /// The inverse cosine.
        Acos = "math.acos" { fold: |op, ir| native(op, ir, f32::acos, f64::acos) },
        /// The inverse hyperbolic cosine.
        Acosh = "math.acosh" { fold: |op, ir| native(op, ir, libm::acoshf, libm::acosh) },
        /// The inverse sine.
        Asin = "math.asin" { fold: |op, ir| native(op, ir, f32::asin, f64::asin) },
        /// The inverse hyperbolic sine.
        Asinh = "math.asinh" { fold: |op, ir| native(op, ir, libm::asinhf, libm::asinh) },
        /// The inverse tangent.
        Atan = "math.atan" { fold: |op, ir| native(op, ir, f32::atan, f64::atan) },
        /// The inverse hyperbolic tangent.
        Atanh = "math.atanh" { fold: |op, ir| native(op, ir, libm::atanhf, libm::atanh) },
        /// The cube root.
        Cbrt = "math.cbrt",
        /// Rounds up.
        Ceil = "math.ceil" { fold: |op, ir| round(op, ir, Rounding::Up) },
        /// The cosine.
        Cos = "math.cos" { fold: |op, ir| native(op, ir, f32::cos, f64::cos) },
        /// The hyperbolic cosine.
        Cosh = "math.cosh" { fold: |op, ir| native(op, ir, f32::cosh, f64::cosh) },
        /// The error function.
        Erf = "math.erf" { fold: |op, ir| native(op, ir, libm::erff, libm::erf) },
        /// One minus the error function.
        Erfc = "math.erfc" { fold: |op, ir| native(op, ir, libm::erfcf, libm::erfc) },
        /// The power of e.
        Exp = "math.exp" { fold: |op, ir| native(op, ir, f32::exp, f64::exp) },
        /// The power of two.
        Exp2 = "math.exp2" { fold: |op, ir| native(op, ir, f32::exp2, f64::exp2) },
        /// The power of e, minus one.
        ExpM1 = "math.expm1" { fold: |op, ir| native(op, ir, f32::exp_m1, f64::exp_m1) },
        /// Rounds down.
        Floor = "math.floor" { fold: |op, ir| round(op, ir, Rounding::Down) },
        /// The natural logarithm.
        Log = "math.log" { fold: |op, ir| unsigned(op, ir, f32::ln, f64::ln) },
        /// The logarithm to base ten.
        Log10 = "math.log10" { fold: |op, ir| unsigned(op, ir, f32::log10, f64::log10) },
        /// The natural logarithm of one more than the operand.
        Log1p = "math.log1p" {
            fold: |op, ir| native_from(op, ir, Some(-1.0), f32::ln_1p, f64::ln_1p),
        },
        /// The logarithm to base two.
        Log2 = "math.log2" { fold: |op, ir| unsigned(op, ir, f32::log2, f64::log2) },
        /// Rounds to the nearest integer, and away from zero on a tie.
        Round = "math.round" { fold: |op, ir| round(op, ir, Rounding::NearestAway) },
        /// Rounds to the nearest integer, and to the even one on a tie.
        RoundEven = "math.roundeven" { fold: |op, ir| round(op, ir, Rounding::NearestEven) },
        /// One over the square root.
        Rsqrt = "math.rsqrt",
        /// The sine.
        Sin = "math.sin" { fold: |op, ir| native(op, ir, f32::sin, f64::sin) },
        /// The hyperbolic sine.
        Sinh = "math.sinh" { fold: |op, ir| native(op, ir, f32::sinh, f64::sinh) },
        /// The square root.
        Sqrt = "math.sqrt" { fold: |op, ir| unsigned(op, ir, f32::sqrt, f64::sqrt) },
        /// The tangent.
        Tan = "math.tan" { fold: |op, ir| native(op, ir, f32::tan, f64::tan) },
        /// The hyperbolic tangent.
        Tanh = "math.tanh" { fold: |op, ir| native(op, ir, f32::tanh, f64::tanh) },
        /// Rounds toward zero.
        Trunc = "math.trunc" { fold: |op, ir| round(op, ir, Rounding::TowardZero) },
    }

    /// A function of two floats.
    pub struct FloatBinary {
        operands: { lhs: FLOAT_LIKE, rhs: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        options: { fastmath: EnumAttr<FastMath> = FastMath::NONE },
        format: "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType, Elementwise],
    } for {
        /// The angle of the point whose `y` is `lhs` and whose `x` is `rhs`.
        Atan2 = "math.atan2" { fold: |op, ir| native_pair(op, ir, f32::atan2, f64::atan2) },
        /// The magnitude of `lhs` with the sign of `rhs`.
        CopySign = "math.copysign" { fold: |op: Op, ir| floats(op, ir, Float::copysign) },
        /// `lhs` to the power `rhs`.
        PowF = "math.powf" { fold: |op, ir| native_pair(op, ir, f32::powf, f64::powf) },
    }

    /// `a * b + c`, rounded once.
    pub struct Fma = "math.fma" {
        operands: { a: FLOAT_LIKE, b: FLOAT_LIKE, c: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        options: { fastmath: EnumAttr<FastMath> = FastMath::NONE },
        format: "$a `,` $b `,` $c (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType, Elementwise],
    }

    /// The float between `min` and `max` that is closest to `value`.
    pub struct ClampF = "math.clampf" {
        operands: { value: FLOAT_LIKE, min: FLOAT_LIKE, max: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        options: { fastmath: EnumAttr<FastMath> = FastMath::NONE },
        format: "$value `to` ` ` `[` $min `,` $max `]` (`fastmath` `` $fastmath^)? attr-dict \
                 `:` type($result)",
        traits: [Pure, SameOperandsAndResultType, Elementwise],
    }

    /// The sine and the cosine.
    pub struct Sincos = "math.sincos" {
        operands: { operand: FLOAT_LIKE },
        inferred_results: { sin: FLOAT_LIKE, cos: FLOAT_LIKE },
        options: { fastmath: EnumAttr<FastMath> = FastMath::NONE },
        format: "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($operand)",
        traits: [Pure, SameOperandsAndResultShape, SameTypes(&["operand", "sin", "cos"]), Elementwise],
        result_names: name_sincos,
    }

    /// A float to the power of a signed integer.
    pub struct FPowI = "math.fpowi" {
        operands: { lhs: FLOAT_LIKE, rhs: INTEGER_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        options: { fastmath: EnumAttr<FastMath> = FastMath::NONE },
        format: "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)",
        traits: [Pure, SameOperandsAndResultShape, SameTypes(&["lhs", "result"]), Elementwise],
    }

    /// A test of what kind of value a float is.
    pub struct Classification {
        operands: { operand: FLOAT_LIKE },
        inferred_results: { result: BOOL_LIKE },
        options: { fastmath: EnumAttr<FastMath> = FastMath::NONE },
        format: "$operand attr-dict `:` type($operand)",
        traits: [
            Pure,
            TypeFrom { summary: BOOL_OF_SAME_SHAPE, from: "operand", to: "result", map: bool_of_same_shape },
            Elementwise,
        ],
    } for {
        /// Whether it is neither infinite nor NaN.
        IsFinite = "math.isfinite" { fold: |op: Op, ir| float(op, ir, Float::is_finite) },
        /// Whether it is infinite.
        IsInf = "math.isinf" { fold: |op: Op, ir| float(op, ir, Float::is_infinite) },
        /// Whether it is NaN.
        IsNaN = "math.isnan" { fold: |op: Op, ir| float(op, ir, Float::is_nan) },
        /// Whether it is finite, and neither zero nor denormal.
        IsNormal = "math.isnormal" { fold: |op: Op, ir| float(op, ir, Float::is_normal) },
    }

    /// A function of one integer.
    pub struct IntUnary {
        operands: { operand: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        format: "$operand attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType, Elementwise],
    } for {
        /// The absolute value. The smallest signed value is its own.
        AbsI = "math.absi" { fold: |op: Op, ir| int(op, ir, Int::abs) },
        /// The number of zeros above the highest set bit.
        CountLeadingZeros = "math.ctlz" { fold: |op, ir| count(op, ir, Int::leading_zeros) },
        /// The number of zeros below the lowest set bit.
        CountTrailingZeros = "math.cttz" { fold: |op, ir| count(op, ir, Int::trailing_zeros) },
        /// The number of set bits.
        CtPop = "math.ctpop" { fold: |op, ir| count(op, ir, Int::count_ones) },
    }

    /// A signed integer to the power of another, rounded toward zero and wrapped.
    pub struct IPowI = "math.ipowi" {
        operands: { lhs: INTEGER_LIKE, rhs: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        format: "$lhs `,` $rhs attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType, Elementwise],
        fold: |op: Op, ir| ints(op, ir, power),
    }
}

fn name_sincos(op: Sincos, namer: &mut Namer<'_>) {
    namer.name(op.sin(namer.ir()), "sin");
    namer.name(op.cos(namer.ir()), "cos");
}
