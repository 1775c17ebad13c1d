//! The `OpenCL.std` extended instructions, whose names start with `spirv.CL`.

use tessir_engine::define_ops;

use crate::constraints::*;
use crate::opcode::cl as opcode;

define_ops! {
    pub(super) const OPS;

    /// A function of one float. Angles are in radians.
    pub struct FloatUnary {
        operands: { operand: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        format: "$operand `:` type($operand) attr-dict",
        traits: [Pure, SameOperandsAndResultType],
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
        /// The natural logarithm.
        Log = "spirv.CL.log" { opcode: opcode::log },
        /// The error function.
        Erf = "spirv.CL.erf" { opcode: opcode::erf },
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
        traits: [Pure, SameOperandsAndResultType],
    } for {
        /// The angle of the point whose y is `lhs` and whose x is `rhs`.
        Atan2 = "spirv.CL.atan2" { opcode: opcode::atan2 },
        /// The greater, or the one that is not NaN.
        Fmax = "spirv.CL.fmax" { opcode: opcode::fmax },
        /// The lesser, or the one that is not NaN.
        Fmin = "spirv.CL.fmin" { opcode: opcode::fmin },
        /// `lhs` to the power of `rhs`.
        Pow = "spirv.CL.pow" { opcode: opcode::pow },
    }

    /// A function of three floats.
    pub struct FloatTernary {
        operands: { x: FLOAT_LIKE, y: FLOAT_LIKE, z: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        format: "operands attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType],
    } for {
        /// `x * y + z`, rounded once.
        Fma = "spirv.CL.fma" { opcode: opcode::fma },
        /// The blend `x + (y - x) * z`.
        Mix = "spirv.CL.mix" { opcode: opcode::mix },
    }

    /// The magnitude of a signed integer.
    pub struct SAbs = "spirv.CL.s_abs" {
        operands: { operand: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        format: "$operand `:` type($operand) attr-dict",
        traits: [Pure, SameOperandsAndResultType],
        opcode: opcode::s_abs,
    }

    /// A function of two integers.
    pub struct IntegerBinary {
        operands: { lhs: INTEGER_LIKE, rhs: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        format: "operands attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType],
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

    /// Prints `arguments` as the string at `format` says, and gives 0 if it succeeds.
    pub struct Printf = "spirv.CL.printf" {
        operands: { format: POINTER, arguments: Variadic<SPIRV_TYPE> },
        results: { result: INTEGER },
        format: "$format ($arguments^)? attr-dict `:` type($format) (`,` type($arguments)^)? `->` type($result)",
        traits: [],
        opcode: opcode::printf,
    }
}
