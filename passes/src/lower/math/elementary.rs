//! The exponential, logarithmic and error functions that GLSL lacks, and `atan2`.

use std::f64::consts::{FRAC_2_SQRT_PI, LOG2_E, LOG10_E, PI};

use tessir_dialect::math;
use tessir_dialect::spirv::*;
use tessir_engine::Value;
use tessir_engine::convert::Outcome;

use super::{Formula, check_transcendental, sign};
use crate::lower::emulation::is_negative;
use crate::lower::one_to_one::library;
use crate::lower::{Emit, Lowerer};

/// Below this magnitude a series is used, since the closed forms cancel.
const NEAR_ZERO: f64 = 0.25;

/// The series of `(e^x - 1) / x`.
const EXP_SERIES: [f64; 6] = [1.0, 1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0];

/// The series of `2 atanh(x) / x`, in `x^2`.
const ATANH_SERIES: [f64; 4] = [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0];

/// The series of `erf(x) / x`, in `x^2` and without its factor `2 / sqrt(pi)`.
const ERF_SERIES: [f64; 4] = [1.0, -1.0 / 3.0, 1.0 / 10.0, -1.0 / 42.0];

/// A least-squares fit of `log(erfc(x) / t) + x^2` in `t = 2 / (2 + x)`. It is within 6e-8 for `x`
/// from 0 to 10.5, where `erfc` leaves the range of `f32`.
const ERFC_FIT: [f64; 10] = [
    -1.265459523,
    0.998868407,
    0.384606368,
    0.044362344,
    -0.027512093,
    -0.025994681,
    -0.761984195,
    1.206169537,
    -0.701847269,
    0.148791155,
];

/// `near` where `x` is near zero, and `far` elsewhere.
pub(super) fn by_size(rw: &mut Lowerer<'_>, x: Value, near: Value, far: Value) -> Value {
    let magnitude = rw.abs(x);
    let is_near = rw.holds::<FOrdLessThan>(magnitude, NEAR_ZERO);
    rw.select(is_near, near, far)
}

/// `x` times the polynomial in `x^2` with these coefficients.
pub(super) fn odd_series(rw: &mut Lowerer<'_>, x: Value, coefficients: &[f64]) -> Value {
    let square = rw.binary::<FMul>(x, x);
    let sum = rw.polynomial(square, coefficients);
    rw.binary::<FMul>(x, sum)
}

pub(super) fn exp2(rw: &mut Lowerer<'_>, [x]: [Value; 1]) -> Outcome<Value> {
    rw.beyond_mlir().and(check_transcendental(rw, x))?;
    Ok(match rw.has_all_of_opencl() {
        true => rw.instruction(opcode::cl::exp2, &[x]),
        false => rw.unary::<gl::Exp2>(x),
    })
}

pub(super) fn exp_minus_one(rw: &mut Lowerer<'_>, [x]: [Value; 1]) -> Outcome<Value> {
    check_transcendental(rw, x)?;
    if rw.has_all_of_opencl() {
        return Ok(rw.instruction(opcode::cl::expm1, &[x]));
    }
    let power = library::<gl::Exp, cl::Exp>(rw, &[x]);
    let far = rw.with::<FSub>(power, 1.0);
    if !rw.is_exact() {
        return Ok(far);
    }
    let sum = rw.polynomial(x, &EXP_SERIES);
    let near = rw.binary::<FMul>(x, sum);
    Ok(by_size(rw, x, near, far))
}

/// Near zero, `log(1 + x) = 2 atanh(x / (2 + x))`.
pub(super) fn log_of_one_plus(rw: &mut Lowerer<'_>, [x]: [Value; 1]) -> Outcome<Value> {
    check_transcendental(rw, x)?;
    if rw.has_all_of_opencl() {
        return Ok(rw.instruction(opcode::cl::log1p, &[x]));
    }
    let one = rw.float_like(x, 1.0);
    let sum = rw.binary::<FAdd>(one, x);
    let far = library::<gl::Log, cl::Log>(rw, &[sum]);
    if !rw.is_exact() {
        return Ok(far);
    }
    let divisor = rw.with::<FAdd>(x, 2.0);
    let ratio = rw.binary::<FDiv>(x, divisor);
    let near = odd_series(rw, ratio, &ATANH_SERIES);
    Ok(by_size(rw, x, near, far))
}

fn scaled_log(rw: &mut Lowerer<'_>, x: Value, factor: f64) -> Value {
    let factor = rw.float_like(x, factor);
    let log = library::<gl::Log, cl::Log>(rw, &[x]);
    rw.binary::<FMul>(log, factor)
}

pub(super) fn log2(rw: &mut Lowerer<'_>, [x]: [Value; 1]) -> Outcome<Value> {
    check_transcendental(rw, x)?;
    Ok(match rw.is_exact() {
        true if rw.has_all_of_opencl() => rw.instruction(opcode::cl::log2, &[x]),
        true => rw.unary::<gl::Log2>(x),
        false => scaled_log(rw, x, LOG2_E),
    })
}

pub(super) fn log10(rw: &mut Lowerer<'_>, [x]: [Value; 1]) -> Outcome<Value> {
    check_transcendental(rw, x)?;
    Ok(match rw.has_all_of_opencl() {
        true => rw.instruction(opcode::cl::log10, &[x]),
        false => scaled_log(rw, x, LOG10_E),
    })
}

/// `erfc(|x|)`
fn upper_tail(rw: &mut Lowerer<'_>, x: Value) -> Value {
    let (magnitude, two) = (rw.abs(x), rw.float_like(x, 2.0));
    let divisor = rw.binary::<FAdd>(two, magnitude);
    let t = rw.binary::<FDiv>(two, divisor);
    let (fit, square) = (rw.polynomial(t, &ERFC_FIT), rw.binary::<FMul>(x, x));
    let exponent = rw.binary::<FSub>(fit, square);
    let power = rw.unary::<gl::Exp>(exponent);
    rw.binary::<FMul>(t, power)
}

/// `erf(x) = 1 - erfc(x)`, and it is odd.
pub(super) fn erf(rw: &mut Lowerer<'_>, [x]: [Value; 1]) -> Outcome<Value> {
    if rw.state.env.is_opencl() {
        return Ok(rw.unary::<cl::Erf>(x));
    }
    rw.beyond_mlir().and(check_transcendental(rw, x))?;
    let (one, tail) = (rw.float_like(x, 1.0), upper_tail(rw, x));
    let magnitude = rw.binary::<FSub>(one, tail);
    let far = sign::copy(rw, magnitude, x);
    let near = odd_series(rw, x, &ERF_SERIES.map(|it| it * FRAC_2_SQRT_PI));
    Ok(by_size(rw, x, near, far))
}

/// `erfc(-x) = 2 - erfc(x)`
pub(super) fn erfc(rw: &mut Lowerer<'_>, [x]: [Value; 1]) -> Outcome<Value> {
    rw.beyond_mlir().and(check_transcendental(rw, x))?;
    if rw.has_all_of_opencl() {
        return Ok(rw.instruction(opcode::cl::erfc, &[x]));
    }
    let (two, tail) = (rw.float_like(x, 2.0), upper_tail(rw, x));
    let (rest, is_negative) = (rw.binary::<FSub>(two, tail), rw.holds::<FOrdLessThan>(x, 0.0));
    Ok(rw.select(is_negative, rest, tail))
}

/// GLSL leaves the angle of the origin undefined, and ignores the sign of a zero `y`.
pub(super) fn atan2(rw: &mut Lowerer<'_>, [y, x]: [Value; 2]) -> Outcome<Value> {
    if rw.state.env.is_opencl() {
        return Ok(rw.binary::<cl::Atan2>(y, x));
    }
    rw.beyond_mlir().and(check_transcendental(rw, x))?;
    let height = rw.abs(y);
    let angle = rw.instruction(opcode::gl::Atan2, &[height, x]);
    let (zero, is_left) = (rw.float_like(x, 0.0), is_negative(rw, x));
    let flat_angle = rw.except(zero, is_left, PI);
    let is_flat = rw.compare::<FOrdEqual>(y, zero);
    let angle = rw.select(is_flat, flat_angle, angle);
    let angle = rw.unless_nan(angle, [x, y]);
    Ok(sign::copy(rw, angle, y))
}

pub(super) fn lower_sincos(op: math::Sincos, rw: &mut Lowerer<'_>) -> Outcome {
    let (x, flags) = (op.operand(rw), op.fastmath(rw));
    rw.beyond_mlir()?;
    let sin = math::Sin::build(rw, x).set_fastmath(rw, flags).result(rw);
    let cos = math::Cos::build(rw, x).set_fastmath(rw, flags).result(rw);
    rw.replace(op, &[sin, cos]);
    Ok(())
}
