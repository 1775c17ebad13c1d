//! The `GLSL.std.450` extended instructions, whose names start with `spirv.GL`.

use tessir_engine::{Outline, Result, Trait, Type, define_ops};

use super::extended::halves;
use crate::constraints::*;
use crate::instructions::INSTRUCTION;
use crate::opcode::gl as opcode;

/// The result is one element of `operand`.
const fn element_of(operand: &'static str) -> Trait {
    let summary = "result type must match operand element type";
    Trait::TypeFrom { summary, from: operand, to: "result", map: Type::element_or_self }
}

define_ops! {
    pub(super) const OPS;

    /// An elementary function of a 16- or 32-bit float. Angles are in radians.
    pub struct Elementary {
        operands: { operand: FLOAT16_OR_32_LIKE },
        inferred_results: { result: FLOAT16_OR_32_LIKE },
        format: "$operand `:` type($operand) attr-dict",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultType],
    } for {
        /// An angle in degrees, as radians.
        Radians = "spirv.GL.Radians" { opcode: opcode::Radians },
        /// An angle in radians, as degrees.
        Degrees = "spirv.GL.Degrees" { opcode: opcode::Degrees },
        /// The sine.
        Sin = "spirv.GL.Sin" { opcode: opcode::Sin },
        /// The cosine.
        Cos = "spirv.GL.Cos" { opcode: opcode::Cos },
        /// The tangent.
        Tan = "spirv.GL.Tan" { opcode: opcode::Tan },
        /// The inverse sine.
        Asin = "spirv.GL.Asin" { opcode: opcode::Asin },
        /// The inverse cosine.
        Acos = "spirv.GL.Acos" { opcode: opcode::Acos },
        /// The inverse tangent.
        Atan = "spirv.GL.Atan" { opcode: opcode::Atan },
        /// The hyperbolic sine.
        Sinh = "spirv.GL.Sinh" { opcode: opcode::Sinh },
        /// The hyperbolic cosine.
        Cosh = "spirv.GL.Cosh" { opcode: opcode::Cosh },
        /// The hyperbolic tangent.
        Tanh = "spirv.GL.Tanh" { opcode: opcode::Tanh },
        /// The inverse hyperbolic sine.
        Asinh = "spirv.GL.Asinh" { opcode: opcode::Asinh },
        /// The inverse hyperbolic cosine.
        Acosh = "spirv.GL.Acosh" { opcode: opcode::Acosh },
        /// The inverse hyperbolic tangent.
        Atanh = "spirv.GL.Atanh" { opcode: opcode::Atanh },
        /// *e* to the power of the operand.
        Exp = "spirv.GL.Exp" { opcode: opcode::Exp },
        /// 2 to the power of the operand.
        Exp2 = "spirv.GL.Exp2" { opcode: opcode::Exp2 },
        /// The natural logarithm.
        Log = "spirv.GL.Log" { opcode: opcode::Log },
        /// The logarithm to base 2.
        Log2 = "spirv.GL.Log2" { opcode: opcode::Log2 },
    }

    /// `lhs` to the power of `rhs`. The result is undefined if `lhs` is negative.
    pub struct Pow = "spirv.GL.Pow" {
        operands: { lhs: FLOAT16_OR_32_LIKE, rhs: FLOAT16_OR_32_LIKE },
        inferred_results: { result: FLOAT16_OR_32_LIKE },
        format: "operands attr-dict `:` type($result)",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultType],
        opcode: opcode::Pow,
    }

    /// The angle of the point whose y is `lhs` and whose x is `rhs`.
    pub struct Atan2 = "spirv.GL.Atan2" {
        operands: { lhs: FLOAT16_OR_32_LIKE, rhs: FLOAT16_OR_32_LIKE },
        inferred_results: { result: FLOAT16_OR_32_LIKE },
        format: "operands attr-dict `:` type($result)",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultType],
        opcode: opcode::Atan2,
    }

    /// A function of one float or vector of floats.
    pub struct FloatUnary {
        operands: { operand: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        format: "$operand `:` type($operand) attr-dict",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultType],
    } for {
        /// The magnitude.
        FAbs = "spirv.GL.FAbs" { opcode: opcode::FAbs },
        /// -1, 0 or 1, by the sign.
        FSign = "spirv.GL.FSign" { opcode: opcode::FSign },
        /// Rounds up.
        Ceil = "spirv.GL.Ceil" { opcode: opcode::Ceil },
        /// Rounds down.
        Floor = "spirv.GL.Floor" { opcode: opcode::Floor },
        /// Rounds to the nearest whole number, with halves going either way.
        Round = "spirv.GL.Round" { opcode: opcode::Round },
        /// Rounds to the nearest whole number, with halves going to the even one.
        RoundEven = "spirv.GL.RoundEven" { opcode: opcode::RoundEven },
        /// Rounds towards zero.
        Trunc = "spirv.GL.Trunc" { opcode: opcode::Trunc },
        /// `x - floor(x)`
        Fract = "spirv.GL.Fract" { opcode: opcode::Fract },
        /// The square root.
        Sqrt = "spirv.GL.Sqrt" { opcode: opcode::Sqrt },
        /// 1 over the square root.
        InverseSqrt = "spirv.GL.InverseSqrt" { opcode: opcode::InverseSqrt },
        /// The vector of length 1 in the same direction.
        Normalize = "spirv.GL.Normalize" { opcode: opcode::Normalize },
    }

    /// A function of two floats or vectors of floats.
    pub struct FloatBinary {
        operands: { lhs: FLOAT_LIKE, rhs: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        format: "operands attr-dict `:` type($result)",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultType],
    } for {
        /// The greater, or either if one is NaN.
        FMax = "spirv.GL.FMax" { opcode: opcode::FMax },
        /// The lesser, or either if one is NaN.
        FMin = "spirv.GL.FMin" { opcode: opcode::FMin },
        /// The greater, or the one that is not NaN.
        NMax = "spirv.GL.NMax" { opcode: opcode::NMax },
        /// The lesser, or the one that is not NaN.
        NMin = "spirv.GL.NMin" { opcode: opcode::NMin },
        /// 0 if `rhs < lhs`, and otherwise 1.
        Step = "spirv.GL.Step" { opcode: opcode::Step },
        /// The cross product.
        Cross = "spirv.GL.Cross" { opcode: opcode::Cross },
        /// The direction of `lhs` after it bounces off a surface whose normal is `rhs`.
        Reflect = "spirv.GL.Reflect" { opcode: opcode::Reflect },
    }

    /// A function of three floats or vectors of floats.
    pub struct FloatTernary {
        operands: { x: FLOAT_LIKE, y: FLOAT_LIKE, z: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        format: "operands attr-dict `:` type($result)",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultType],
    } for {
        /// `min(max(x, y), z)`, which is undefined if `y > z`.
        FClamp = "spirv.GL.FClamp" { opcode: opcode::FClamp },
        /// The same, where a NaN gives way to the other operand.
        NClamp = "spirv.GL.NClamp" { opcode: opcode::NClamp },
        /// A smooth curve from 0 where `z` is `x` to 1 where it is `y`.
        SmoothStep = "spirv.GL.SmoothStep" { opcode: opcode::SmoothStep },
        /// `x * y + z`
        Fma = "spirv.GL.Fma" { opcode: opcode::Fma },
    }

    /// The blend `x * (1 - a) + y * a`.
    pub struct FMix = "spirv.GL.FMix" {
        operands: { x: FLOAT_LIKE, y: FLOAT_LIKE, a: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        format: "attr-dict $x `:` type($x) `,` $y `:` type($y) `,` $a `:` type($a) `->` type($result)",
        traits: [INSTRUCTION, Pure, SameTypes(&["x", "y", "a", "result"])],
        opcode: opcode::FMix,
    }

    /// A function of one integer.
    pub struct IntegerUnary {
        operands: { operand: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        format: "$operand `:` type($operand) attr-dict",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultType],
    } for {
        /// The magnitude.
        SAbs = "spirv.GL.SAbs" { opcode: opcode::SAbs },
        /// -1, 0 or 1, by the sign.
        SSign = "spirv.GL.SSign" { opcode: opcode::SSign },
        /// The position of the lowest bit that is set, or -1.
        FindILsb = "spirv.GL.FindILsb" { opcode: opcode::FindILsb },
    }

    /// The position of an integer's highest significant bit, or -1 if it has none.
    pub struct FindMsb {
        operands: { operand: INT32_LIKE },
        inferred_results: { result: INT32_LIKE },
        format: "$operand `:` type($operand) attr-dict",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultType],
    } for {
        /// The highest bit that differs from the sign bit.
        FindSMsb = "spirv.GL.FindSMsb" { opcode: opcode::FindSMsb },
        /// The highest bit that is set.
        FindUMsb = "spirv.GL.FindUMsb" { opcode: opcode::FindUMsb },
    }

    /// A function of two integers.
    pub struct IntegerBinary {
        operands: { lhs: INTEGER_LIKE, rhs: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        format: "operands attr-dict `:` type($result)",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultType],
    } for {
        /// The greater, as signed.
        SMax = "spirv.GL.SMax" { opcode: opcode::SMax },
        /// The lesser, as signed.
        SMin = "spirv.GL.SMin" { opcode: opcode::SMin },
        /// The greater, as unsigned.
        UMax = "spirv.GL.UMax" { opcode: opcode::UMax },
        /// The lesser, as unsigned.
        UMin = "spirv.GL.UMin" { opcode: opcode::UMin },
    }

    /// `min(max(x, y), z)`, which is undefined if `y > z`.
    pub struct IntegerClamp {
        operands: { x: INTEGER_LIKE, y: INTEGER_LIKE, z: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        format: "operands attr-dict `:` type($result)",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultType],
    } for {
        /// Compares as signed.
        SClamp = "spirv.GL.SClamp" { opcode: opcode::SClamp },
        /// Compares as unsigned.
        UClamp = "spirv.GL.UClamp" { opcode: opcode::UClamp },
    }

    /// The length of a vector.
    pub struct Length = "spirv.GL.Length" {
        operands: { operand: FLOAT_LIKE },
        inferred_results: { result: FLOAT },
        format: "$operand attr-dict `:` type($operand) `->` type($result)",
        traits: [INSTRUCTION, Pure, element_of("operand")],
        opcode: opcode::Length,
    }

    /// The distance between two points.
    pub struct Distance = "spirv.GL.Distance" {
        operands: { p0: FLOAT_LIKE, p1: FLOAT_LIKE },
        inferred_results: { result: FLOAT },
        format: "operands attr-dict `:` type($p0) `,` type($p1) `->` type($result)",
        traits: [INSTRUCTION, Pure, SameTypes(&["p0", "p1"]), element_of("p0")],
        opcode: opcode::Distance,
    }

    /// Splits a float into a struct of its significand and its exponent.
    pub struct FrexpStruct = "spirv.GL.FrexpStruct" {
        operands: { operand: FLOAT_LIKE },
        results: { result: STRUCT },
        format: "attr-dict $operand `:` type($operand) `->` type($result)",
        traits: [INSTRUCTION, Pure],
        opcode: opcode::FrexpStruct,
        verify_outline: verify_frexp,
    }

    /// `x` times 2 to the power of `exp`.
    pub struct Ldexp = "spirv.GL.Ldexp" {
        operands: { x: FLOAT_LIKE, exp: INTEGER_LIKE },
        inferred_results: { y: FLOAT_LIKE },
        format: "attr-dict $x `:` type($x) `,` $exp `:` type($exp) `->` type($y)",
        traits: [INSTRUCTION, Pure, SameTypes(&["x", "y"])],
        opcode: opcode::Ldexp,
        verify_outline: verify_ldexp,
    }

    /// Packs two floats into an integer as 16-bit floats, the first in the low bits.
    pub struct PackHalf2x16 = "spirv.GL.PackHalf2x16" {
        operands: { operand: FLOAT32_VEC2 },
        inferred_results: { result: INT32 },
        format: "attr-dict $operand `:` type($operand) `->` type($result)",
        traits: [INSTRUCTION, Pure],
        opcode: opcode::PackHalf2x16,
    }

    /// Undoes [`PackHalf2x16`].
    pub struct UnpackHalf2x16 = "spirv.GL.UnpackHalf2x16" {
        operands: { operand: INT32 },
        results: { result: FLOAT32_VEC2 },
        format: "attr-dict $operand `:` type($operand) `->` type($result)",
        traits: [INSTRUCTION, Pure],
        opcode: opcode::UnpackHalf2x16,
    }

    /// Packs four floats from -1 to 1 into an integer as signed bytes, the first in the low bits.
    pub struct PackSnorm4x8 = "spirv.GL.PackSnorm4x8" {
        operands: { operand: FLOAT32_VEC4 },
        inferred_results: { result: INT32 },
        format: "attr-dict $operand `:` type($operand) `->` type($result)",
        traits: [INSTRUCTION, Pure],
        opcode: opcode::PackSnorm4x8,
    }

    /// Undoes [`PackSnorm4x8`].
    pub struct UnpackSnorm4x8 = "spirv.GL.UnpackSnorm4x8" {
        operands: { operand: INT32 },
        results: { result: FLOAT32_VEC4 },
        format: "attr-dict $operand `:` type($operand) `->` type($result)",
        traits: [INSTRUCTION, Pure],
        opcode: opcode::UnpackSnorm4x8,
    }
}

fn verify_frexp(op: Outline<'_>) -> Result {
    let Some([significand, exponent]) = halves(&op, op.ty("result")) else {
        return Err(op.bare_error("result type must be a struct type with two memebers"));
    };
    let (member, problem) = if significand != op.ty("operand") {
        ("zero", "be the same type as the operand")
    } else if !matches!(exponent.element_or_self(&op).as_integer(&op), Some((32, _))) {
        ("one", "be a scalar or vector of 32 bit integer type")
    } else if exponent.element_count(&op) != significand.element_count(&op) {
        ("one", "have the same number of components as the operand type")
    } else {
        return Ok(());
    };
    let message = format_args!("member {member} of the resulting struct type must {problem}");
    Err(op.bare_error(message))
}

/// The rule for a float, and an integer for each of its elements.
pub(super) fn verify_ldexp(op: Outline<'_>) -> Result {
    let [x, exp] = [0, 1].map(|at| op.operand_types().nth(at)?.element_count(&op));
    op.require(x.is_some() == exp.is_some(), "operands must both be scalars or vectors")?;
    op.require(x == exp, "operands must have the same number of elements")
}
