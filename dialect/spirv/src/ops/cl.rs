//! The `OpenCL.std` extended instructions, whose names start with `spirv.CL`.

use tessir_engine::{Outline, Result, define_ops};

use super::fields::pointer_named;
use super::gl::verify_ldexp;
use crate::StorageClass::{CrossWorkgroup, Function, Generic, Workgroup};
use crate::constraints::*;
use crate::instructions::INSTRUCTION;
use crate::opcode::cl as opcode;

define_ops! {
    pub(super) const OPS;

    /// A function of one float. Angles are in radians.
    pub struct FloatUnary {
        operands: { operand: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        format: "$operand `:` type($operand) attr-dict",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultType],
    } for {
        /// The sine.
        Sin = "spirv.CL.sin" { opcode: opcode::sin },
        /// The cosine.
        Cos = "spirv.CL.cos" { opcode: opcode::cos },
        /// The tangent.
        Tan = "spirv.CL.tan" { opcode: opcode::tan },
        /// The inverse sine.
        Asin = "spirv.CL.asin" { opcode: opcode::asin },
        /// The inverse cosine.
        Acos = "spirv.CL.acos" { opcode: opcode::acos },
        /// The inverse tangent.
        Atan = "spirv.CL.atan" { opcode: opcode::atan },
        /// The hyperbolic sine.
        Sinh = "spirv.CL.sinh" { opcode: opcode::sinh },
        /// The hyperbolic cosine.
        Cosh = "spirv.CL.cosh" { opcode: opcode::cosh },
        /// The hyperbolic tangent.
        Tanh = "spirv.CL.tanh" { opcode: opcode::tanh },
        /// The inverse hyperbolic sine.
        Asinh = "spirv.CL.asinh" { opcode: opcode::asinh },
        /// The inverse hyperbolic cosine.
        Acosh = "spirv.CL.acosh" { opcode: opcode::acosh },
        /// The inverse hyperbolic tangent.
        Atanh = "spirv.CL.atanh" { opcode: opcode::atanh },
        /// *e* to the power of the operand.
        Exp = "spirv.CL.exp" { opcode: opcode::exp },
        /// 2 to the power of the operand.
        Exp2 = "spirv.CL.exp2" { opcode: opcode::exp2 },
        /// 10 to the power of the operand.
        Exp10 = "spirv.CL.exp10" { opcode: opcode::exp10 },
        /// `exp(x) - 1`
        Expm1 = "spirv.CL.expm1" { opcode: opcode::expm1 },
        /// The natural logarithm.
        Log = "spirv.CL.log" { opcode: opcode::log },
        /// The logarithm to base 2.
        Log2 = "spirv.CL.log2" { opcode: opcode::log2 },
        /// The logarithm to base 10.
        Log10 = "spirv.CL.log10" { opcode: opcode::log10 },
        /// `log(1 + x)`
        Log1p = "spirv.CL.log1p" { opcode: opcode::log1p },
        /// The error function.
        Erf = "spirv.CL.erf" { opcode: opcode::erf },
        /// `1 - erf(x)`
        Erfc = "spirv.CL.erfc" { opcode: opcode::erfc },
        /// The magnitude.
        Fabs = "spirv.CL.fabs" { opcode: opcode::fabs },
        /// Rounds up.
        Ceil = "spirv.CL.ceil" { opcode: opcode::ceil },
        /// Rounds down.
        Floor = "spirv.CL.floor" { opcode: opcode::floor },
        /// Rounds to the nearest whole number, with halves going away from zero.
        Round = "spirv.CL.round" { opcode: opcode::round },
        /// Rounds to the nearest whole number, with halves going to the even one.
        Rint = "spirv.CL.rint" { opcode: opcode::rint },
        /// Rounds towards zero.
        Trunc = "spirv.CL.trunc" { opcode: opcode::trunc },
        /// The cube root.
        Cbrt = "spirv.CL.cbrt" { opcode: opcode::cbrt },
        /// The square root.
        Sqrt = "spirv.CL.sqrt" { opcode: opcode::sqrt },
        /// 1 over the square root.
        Rsqrt = "spirv.CL.rsqrt" { opcode: opcode::rsqrt },
    }

    /// A function of two floats.
    pub struct FloatBinary {
        operands: { lhs: FLOAT_LIKE, rhs: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        format: "operands attr-dict `:` type($result)",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultType],
    } for {
        /// The angle of the point whose y is `lhs` and whose x is `rhs`.
        Atan2 = "spirv.CL.atan2" { opcode: opcode::atan2 },
        /// The greater, or the one that is not NaN.
        Fmax = "spirv.CL.fmax" { opcode: opcode::fmax },
        /// The lesser, or the one that is not NaN.
        Fmin = "spirv.CL.fmin" { opcode: opcode::fmin },
        /// The magnitude of `lhs` with the sign of `rhs`.
        Copysign = "spirv.CL.copysign" { opcode: opcode::copysign },
        /// `max(lhs - rhs, 0)`
        Fdim = "spirv.CL.fdim" { opcode: opcode::fdim },
        /// The remainder, with the sign of the dividend.
        Fmod = "spirv.CL.fmod" { opcode: opcode::fmod },
        /// `sqrt(lhs * lhs + rhs * rhs)`
        Hypot = "spirv.CL.hypot" { opcode: opcode::hypot },
        /// `lhs` to the power of `rhs`.
        Pow = "spirv.CL.pow" { opcode: opcode::pow },
    }

    /// A function of three floats.
    pub struct FloatTernary {
        operands: { x: FLOAT_LIKE, y: FLOAT_LIKE, z: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        format: "operands attr-dict `:` type($result)",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultType],
    } for {
        /// `x * y + z`, rounded once.
        Fma = "spirv.CL.fma" { opcode: opcode::fma },
        /// `min(max(x, y), z)`, which is undefined if `y > z`.
        Fclamp = "spirv.CL.fclamp" { opcode: opcode::fclamp },
        /// The blend `x + (y - x) * z`.
        Mix = "spirv.CL.mix" { opcode: opcode::mix },
    }

    /// A function of a float and an integer.
    pub struct FloatByInteger {
        operands: { x: FLOAT_LIKE, y: INTEGER_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        format: "attr-dict $x `,` $y `:` type($x) `,` type($y) `->` type($result)",
        traits: [INSTRUCTION, Pure, SameTypes(&["x", "result"])],
        verify_outline: verify_ldexp,
    } for {
        /// `x` times 2 to the power of `y`.
        Ldexp = "spirv.CL.ldexp" { opcode: opcode::ldexp },
        /// `x` to the power of `y`.
        Pown = "spirv.CL.pown" { opcode: opcode::pown },
        /// `x` to the power of `1 / y`.
        Rootn = "spirv.CL.rootn" { opcode: opcode::rootn },
    }

    /// The exponent of a float.
    pub struct Ilogb = "spirv.CL.ilogb" {
        operands: { x: FLOAT_LIKE },
        results: { result: ANY_INT32_LIKE },
        format: "attr-dict $x `:` type($x) `->` type($result)",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultShape],
        opcode: opcode::ilogb,
    }

    /// Gives the sine, and stores the cosine in `cosval`.
    pub struct Sincos = "spirv.CL.sincos" {
        operands: { x: FLOAT_LIKE, cosval: POINTER },
        inferred_results: { result: FLOAT_LIKE },
        format: "attr-dict $x `,` $cosval `:` type($x) `,` type($cosval) `->` type($result)",
        traits: [INSTRUCTION, Writes("cosval"), SameTypes(&["x", "result"])],
        opcode: opcode::sincos,
        verify_outline: verify_sincos,
    }

    /// A function of one integer.
    pub struct IntegerUnary {
        operands: { operand: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        format: "$operand `:` type($operand) attr-dict",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultType],
    } for {
        /// The magnitude, as signed.
        SAbs = "spirv.CL.s_abs" { opcode: opcode::s_abs },
        /// The number of zeros above the highest bit that is set.
        Clz = "spirv.CL.clz" { opcode: opcode::clz },
        /// The number of zeros below the lowest bit that is set.
        Ctz = "spirv.CL.ctz" { opcode: opcode::ctz },
    }

    /// A function of two integers.
    pub struct IntegerBinary {
        operands: { lhs: INTEGER_LIKE, rhs: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        format: "operands attr-dict `:` type($result)",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultType],
    } for {
        /// The greater, as signed.
        SMax = "spirv.CL.s_max" { opcode: opcode::s_max },
        /// The lesser, as signed.
        SMin = "spirv.CL.s_min" { opcode: opcode::s_min },
        /// The greater, as unsigned.
        UMax = "spirv.CL.u_max" { opcode: opcode::u_max },
        /// The lesser, as unsigned.
        UMin = "spirv.CL.u_min" { opcode: opcode::u_min },
    }

    /// `min(max(x, y), z)`, which is undefined if `y > z`.
    pub struct IntegerClamp {
        operands: { x: INTEGER_LIKE, y: INTEGER_LIKE, z: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        format: "operands attr-dict `:` type($result)",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultType],
    } for {
        /// Compares as signed.
        SClamp = "spirv.CL.s_clamp" { opcode: opcode::s_clamp },
        /// Compares as unsigned.
        UClamp = "spirv.CL.u_clamp" { opcode: opcode::u_clamp },
    }

    /// Prints `arguments` as the string at `format` says, and gives 0 if it succeeds.
    pub struct Printf = "spirv.CL.printf" {
        operands: { format: POINTER, arguments: Variadic<SPIRV_TYPE> },
        results: { result: INTEGER },
        format: "$format ($arguments^)? attr-dict `:` type($format) (`,` type($arguments)^)? `->` type($result)",
        traits: [INSTRUCTION],
        opcode: opcode::printf,
    }
}

fn verify_sincos(op: Outline<'_>) -> Result {
    let pointer = pointer_named(op, "cosval");
    let message = "failed to verify that `x` type matches pointee type of `cosval`";
    op.require(pointer.pointee() == op.ty("x"), message)?;
    let is_writable =
        [CrossWorkgroup, Workgroup, Function, Generic].contains(&pointer.storage_class());
    op.require(
        is_writable,
        "cosval must point to CrossWorkgroup, Workgroup, Function, or Generic storage",
    )
}
