//! `convert-math-to-spirv`
//!
//! The pass lowers the ops that MLIR's does, in the same way. With
//! [`is_exact`](Options::is_exact) the patterns lower every op, and mind the edges of its domain.

mod bits;
mod elementary;
mod formula;
mod hyperbolic;
mod power;
mod sign;

use tessir_dialect::math::*;
use tessir_dialect::spirv::{self, cl, gl};
use tessir_engine::convert::Outcome;
use tessir_engine::{Op, OpKind, OpView, PassDef, Type, Value};

use self::formula::Formula;
use super::one_to_one::{library, replace_elementwise};
use super::*;

/// Lowers the ops of the `math` dialect that the target can compute.
pub static CONVERT_MATH_TO_SPIRV: PassDef = PassDef {
    title: "ConvertMathToSPIRVPass",
    ..PassDef::new("convert-math-to-spirv", "Lower math to SPIR-V", |it| LOWERING.pass(it))
};

static LOWERING: Lowering = Lowering::partial(|_, patterns| populate(patterns));

/// Adds the patterns for the `math` dialect.
pub fn populate(patterns: &mut Patterns) {
    patterns
        .add(extended_set::<AbsF, gl::FAbs, cl::Fabs>)
        .add(extended_set::<Ceil, gl::Ceil, cl::Ceil>)
        .add(extended_set::<Floor, gl::Floor, cl::Floor>)
        .add(|op: Fma, rw| lower_fma(*op, rw))
        .add(extended_set::<RoundEven, gl::RoundEven, cl::Rint>)
        .add(extended_set::<Rsqrt, gl::InverseSqrt, cl::Rsqrt>)
        .add(extended_set::<Sqrt, gl::Sqrt, cl::Sqrt>)
        .add(transcendental::<Acos, gl::Acos, cl::Acos>)
        .add(|op: Acosh, rw| refined::<gl::Acosh, cl::Acosh>(*op, rw, hyperbolic::acosh))
        .add(transcendental::<Asin, gl::Asin, cl::Asin>)
        .add(|op: Asinh, rw| refined::<gl::Asinh, cl::Asinh>(*op, rw, hyperbolic::asinh))
        .add(transcendental::<Atan, gl::Atan, cl::Atan>)
        .add(|op: Atanh, rw| refined::<gl::Atanh, cl::Atanh>(*op, rw, hyperbolic::atanh))
        .add(transcendental::<Cos, gl::Cos, cl::Cos>)
        .add(transcendental::<Cosh, gl::Cosh, cl::Cosh>)
        .add(transcendental::<Exp, gl::Exp, cl::Exp>)
        .add(transcendental::<Log, gl::Log, cl::Log>)
        .add(transcendental::<Sin, gl::Sin, cl::Sin>)
        .add(|op: Sinh, rw| refined::<gl::Sinh, cl::Sinh>(*op, rw, hyperbolic::sinh))
        .add(transcendental::<Tan, gl::Tan, cl::Tan>)
        .add(|op: Tanh, rw| refined::<gl::Tanh, cl::Tanh>(*op, rw, hyperbolic::tanh))
        .add(elementwise::<IsInf, spirv::IsInf>)
        .add(elementwise::<IsNaN, spirv::IsNan>)
        .add(|op: IsFinite, rw| expand(*op, rw, |rw, [x]| Ok(rw.is_finite(x))))
        .add(|op: IsNormal, rw| expand(*op, rw, |rw, [x]| sign::is_normal(op, rw, x)))
        .add(|op: CopySign, rw| expand(*op, rw, |rw, [x, y]| Ok(sign::copy(rw, x, y))))
        .add(|op: Round, rw| expand(*op, rw, sign::round))
        .add(|op: Trunc, rw| expand(*op, rw, sign::truncate))
        .add(|op: ClampF, rw| expand(*op, rw, sign::clamp))
        .add(|op: Atan2, rw| expand(*op, rw, elementary::atan2))
        .add(|op: Erf, rw| expand(*op, rw, elementary::erf))
        .add(|op: Erfc, rw| expand(*op, rw, elementary::erfc))
        .add(|op: Exp2, rw| expand(*op, rw, elementary::exp2))
        .add(|op: ExpM1, rw| expand(*op, rw, elementary::exp_minus_one))
        .add(|op: Log1p, rw| expand(*op, rw, elementary::log_of_one_plus))
        .add(|op: Log2, rw| expand(*op, rw, elementary::log2))
        .add(|op: Log10, rw| expand(*op, rw, elementary::log10))
        .add(elementary::lower_sincos)
        .add(|op: Cbrt, rw| expand(*op, rw, power::cube_root))
        .add(|op: PowF, rw| expand(*op, rw, power::of_floats))
        .add(|op: FPowI, rw| expand(*op, rw, |rw, [x, _]| power::by_integer(rw, x, op.rhs(rw))))
        .add(power::lower_integers)
        .add(|op: AbsI, rw| bits::lower(*op, rw, Sign::Signed, bits::magnitude))
        .add(|op: CountLeadingZeros, rw| bits::lower(*op, rw, Sign::Unsigned, bits::leading_zeros))
        .add(|op: CountTrailingZeros, rw| {
            bits::lower(*op, rw, Sign::Unsigned, bits::trailing_zeros)
        })
        .add(|op: CtPop, rw| bits::lower(*op, rw, Sign::Unsigned, bits::ones));
}

/// Only `FmaKHR` and OpenCL's `fma` must round once. A driver may split GLSL's.
pub(super) fn lower_fma(op: Op, rw: &mut Lowerer<'_>) -> Outcome {
    expand(op, rw, |rw, operands: [Value; 3]| {
        let env = &rw.state.env;
        Ok(match env.is_exact_shader() && env.target.allows_instruction(spirv::opcode::FmaKHR) {
            true => rw.instruction(spirv::opcode::FmaKHR, &operands),
            false => library::<gl::Fma, cl::Fma>(rw, &operands),
        })
    })
}

/// Replaces `op` with what `compute` makes of its `N` converted operands, rounded to its type.
fn expand<const N: usize>(
    op: Op,
    rw: &mut Lowerer<'_>,
    compute: impl FnOnce(&mut Lowerer<'_>, [Value; N]) -> Outcome<Value>,
) -> Outcome {
    replace_elementwise(op, rw, |rw, _, operands| {
        compute(rw, operands.try_into().expect("the op has this many operands"))
    })
}

fn transcendental<Source: OpView, Gl: OpKind, Cl: OpKind>(
    op: Source,
    rw: &mut Lowerer<'_>,
) -> Outcome {
    expand(op.into(), rw, |rw, [x]| {
        check_transcendental(rw, x)?;
        Ok(library::<Gl, Cl>(rw, &[x]))
    })
}

/// Like [`transcendental`], but an exact shader computes with `formula`.
fn refined<Gl: OpKind, Cl: OpKind>(
    op: Op,
    rw: &mut Lowerer<'_>,
    formula: fn(&mut Lowerer<'_>, Value) -> Value,
) -> Outcome {
    expand(op, rw, |rw, [x]| {
        check_transcendental(rw, x)?;
        Ok(if rw.state.env.is_exact_shader() {
            formula(rw, x)
        } else {
            library::<Gl, Cl>(rw, &[x])
        })
    })
}

/// Fails unless the target has exponential and trigonometric functions of `x`.
fn check_transcendental(rw: &Lowerer<'_>, x: Value) -> Outcome {
    match x.ty(rw).element_or_self(rw) == Type::F64 && !rw.state.env.is_opencl() {
        true => Err("a shader has no exponential or trigonometric functions of an 'f64'".into()),
        false => Ok(()),
    }
}
