//! The hyperbolic functions. Vulkan lets a driver use their closed forms, which cancel near zero
//! and overflow long before the result does.

use std::f64::consts::LN_2;

use tessir_dialect::spirv::*;
use tessir_engine::{Type, Value};

use super::elementary::{by_size, odd_series};
use super::{Formula, sign};
use crate::lower::{Emit, Lowerer};

// The series of `f(x) / x`, in `x^2`.
const SINH_SERIES: [f64; 3] = [1.0, 1.0 / 6.0, 1.0 / 120.0];
const TANH_SERIES: [f64; 5] = [1.0, -1.0 / 3.0, 2.0 / 15.0, -17.0 / 315.0, 62.0 / 2835.0];
const ASINH_SERIES: [f64; 5] = [1.0, -1.0 / 6.0, 3.0 / 40.0, -5.0 / 112.0, 35.0 / 1152.0];
const ATANH_SERIES: [f64; 5] = [1.0, 1.0 / 3.0, 1.0 / 5.0, 1.0 / 7.0, 1.0 / 9.0];

/// The series near zero, and `far` elsewhere.
fn with_series(rw: &mut Lowerer<'_>, x: Value, series: &[f64], far: Value) -> Value {
    let near = odd_series(rw, x, series);
    by_size(rw, x, near, far)
}

pub(super) fn sinh(rw: &mut Lowerer<'_>, x: Value) -> Value {
    let far = rw.unary::<gl::Sinh>(x);
    with_series(rw, x, &SINH_SERIES, far)
}

/// `tanh(x) = (1 - e^-2x) / (1 + e^-2x)`, and it is odd.
pub(super) fn tanh(rw: &mut Lowerer<'_>, x: Value) -> Value {
    let (magnitude, one) = (rw.abs(x), rw.float_like(x, 1.0));
    let exponent = rw.with::<FMul>(magnitude, -2.0);
    let power = rw.unary::<gl::Exp>(exponent);
    let (less, more) = (rw.binary::<FSub>(one, power), rw.binary::<FAdd>(one, power));
    let ratio = rw.binary::<FDiv>(less, more);
    let signed = sign::copy(rw, ratio, x);
    // A NaN takes the series, since a driver's `Exp` may lose it.
    let (near, is_nan) = (odd_series(rw, x, &TANH_SERIES), rw.test::<IsNan>(x));
    let far = rw.select(is_nan, near, signed);
    by_size(rw, x, near, far)
}

/// `usual`, or `log(2x)` where `x^2 + 1` is `x^2`.
fn unless_large(rw: &mut Lowerer<'_>, x: Value, usual: Value) -> Value {
    let least = if x.ty(rw).element_or_self(rw) == Type::F16 { 64.0 } else { 4096.0 };
    let (is_large, log) = (rw.holds::<FOrdGreaterThan>(x, least), rw.unary::<gl::Log>(x));
    let large = rw.with::<FAdd>(log, LN_2);
    rw.select(is_large, large, usual)
}

pub(super) fn asinh(rw: &mut Lowerer<'_>, x: Value) -> Value {
    let magnitude = rw.abs(x);
    let usual = rw.unary::<gl::Asinh>(magnitude);
    let far = unless_large(rw, magnitude, usual);
    let far = sign::copy(rw, far, x);
    with_series(rw, x, &ASINH_SERIES, far)
}

pub(super) fn acosh(rw: &mut Lowerer<'_>, x: Value) -> Value {
    let usual = rw.unary::<gl::Acosh>(x);
    unless_large(rw, x, usual)
}

pub(super) fn atanh(rw: &mut Lowerer<'_>, x: Value) -> Value {
    let far = rw.unary::<gl::Atanh>(x);
    with_series(rw, x, &ATANH_SERIES, far)
}
