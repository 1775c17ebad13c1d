//! Powers. GLSL's `Pow` is defined only for a positive base.

use tessir_dialect::math::IPowI;
use tessir_dialect::spirv::*;
use tessir_engine::convert::Outcome;
use tessir_engine::{Type, Value};

use super::{Formula, bits, check_transcendental, sign};
use crate::lower::emulation::is_negative;
use crate::lower::integers::{resize, widened};
use crate::lower::one_to_one::{check_computable, library};
use crate::lower::{Emit, Lowerer, Sign};

/// `|x|^y`, with C's results where either is zero, infinite or NaN.
fn of_magnitude(rw: &mut Lowerer<'_>, x: Value, y: Value) -> Value {
    let base = rw.abs(x);
    let power = library::<gl::Pow, cl::Pow>(rw, &[base, y]);
    if rw.state.env.is_opencl() {
        return power;
    }
    let (is_large, is_rising) =
        (rw.holds::<FOrdGreaterThan>(base, 1.0), rw.holds::<FOrdGreaterThan>(y, 0.0));
    let (grows, zero) = (rw.binary::<LogicalEqual>(is_large, is_rising), rw.float_like(x, 0.0));
    let limit = rw.except(zero, grows, f64::INFINITY);
    let edges = [rw.compare::<FOrdEqual>(x, zero), rw.test::<IsInf>(x), rw.test::<IsInf>(y)];
    let is_edge = edges[1..].iter().fold(edges[0], |any, &it| rw.binary::<LogicalOr>(any, it));
    let power = rw.select(is_edge, limit, power);
    let power = rw.unless_nan(power, [x, y]);

    let (is_one, is_empty) = (rw.holds::<FOrdEqual>(base, 1.0), rw.compare::<FOrdEqual>(y, zero));
    let gives_one = rw.binary::<LogicalOr>(is_one, is_empty);
    rw.except(power, gives_one, 1.0)
}

/// `x^y` for a whole `y`.
fn by_whole(rw: &mut Lowerer<'_>, x: Value, y: Value, is_odd: Value) -> Value {
    let (magnitude, has_sign) = (of_magnitude(rw, x, y), is_negative(rw, x));
    let (negated, flips) =
        (rw.unary::<FNegate>(magnitude), rw.binary::<LogicalAnd>(is_odd, has_sign));
    rw.select(flips, negated, magnitude)
}

/// Whether `y` is whole, and whether it is odd. It asks an integer, since drivers differ in how they
/// round floats.
fn parity(rw: &mut Lowerer<'_>, y: Value) -> (Value, Value) {
    let floats = y.ty(rw);
    let [integers, booleans] = [Type::I32, Type::I1].map(|it| floats.with_element(rw, it));
    // From here on, each float is even.
    let magnitude = rw.abs(y);
    let is_large = rw.holds::<FOrdGreaterThanEqual>(magnitude, 16_777_216.0);
    let small = rw.except(y, is_large, 0.0);
    let whole = rw.emit::<ConvertFToS>(integers, &[small]);
    let back = rw.emit::<ConvertSToF>(floats, &[whole]);
    let (is_whole, has_low_bit) =
        (rw.compare::<FOrdEqual>(back, small), resize(rw, whole, booleans, Sign::Signed));
    (is_whole, rw.binary::<LogicalAnd>(is_whole, has_low_bit))
}

pub(super) fn of_floats(rw: &mut Lowerer<'_>, [x, y]: [Value; 2]) -> Outcome<Value> {
    check_transcendental(rw, x)?;
    if rw.state.env.is_opencl() {
        return Ok(rw.binary::<cl::Pow>(x, y));
    }
    if !rw.is_exact() {
        return Ok(of_ordinary_floats(rw, x, y));
    }
    let (is_integer, is_odd) = parity(rw, y);
    let power = by_whole(rw, x, y, is_odd);

    let (is_negative, is_finite) = (rw.holds::<FOrdLessThan>(x, 0.0), rw.is_finite(x));
    let needs_integer = rw.binary::<LogicalAnd>(is_negative, is_finite);
    let is_fraction = rw.unary::<LogicalNot>(is_integer);
    let is_complex = rw.binary::<LogicalAnd>(needs_integer, is_fraction);
    Ok(rw.except(power, is_complex, f64::NAN))
}

/// `x^y` as MLIR has it, for an `x` that is not zero and a `y` that fits 32 bits.
fn of_ordinary_floats(rw: &mut Lowerer<'_>, x: Value, y: Value) -> Value {
    let zero = rw.float_like(x, 0.0);
    let is_negative = rw.compare::<FOrdLessThan>(x, zero);
    let fraction = rw.with::<FRem>(y, 1.0);
    let is_fraction = rw.compare::<FOrdNotEqual>(fraction, zero);
    let is_complex = rw.binary::<LogicalAnd>(is_fraction, is_negative);
    let base = rw.except(x, is_complex, f64::NAN);
    let base = rw.abs(base);

    let [integers, booleans] = [Type::I32, Type::I1].map(|it| y.ty(rw).with_element(rw, it));
    let whole = rw.emit::<ConvertFToS>(integers, &[y]);
    let is_odd = resize(rw, whole, booleans, Sign::Signed);
    let magnitude = rw.binary::<gl::Pow>(base, y);
    let negated = rw.unary::<FNegate>(magnitude);
    let flips = rw.binary::<LogicalAnd>(is_negative, is_odd);
    rw.select(flips, negated, magnitude)
}

/// `x^n`, for an unconverted `n`. It is asked whether it is odd before it is rounded to a float.
pub(super) fn by_integer(rw: &mut Lowerer<'_>, x: Value, n: Value) -> Outcome<Value> {
    rw.beyond_mlir().and(check_transcendental(rw, x))?;
    let (floats, n) = (x.ty(rw), widened(rw, n, Sign::Signed)?);
    let booleans = floats.with_element(rw, Type::I1);
    let (y, is_odd) = (rw.emit::<ConvertSToF>(floats, &[n]), resize(rw, n, booleans, Sign::Signed));
    Ok(by_whole(rw, x, y, is_odd))
}

pub(super) fn cube_root(rw: &mut Lowerer<'_>, [x]: [Value; 1]) -> Outcome<Value> {
    rw.beyond_mlir().and(check_transcendental(rw, x))?;
    if rw.has_all_of_opencl() {
        return Ok(rw.instruction(opcode::cl::cbrt, &[x]));
    }
    let third = rw.float_like(x, 1.0 / 3.0);
    let magnitude = of_magnitude(rw, x, third);
    Ok(sign::copy(rw, magnitude, x))
}

/// Squares and multiplies, once for each bit of `n`. A negative power is 0 unless `x` is 1 or -1.
pub(super) fn lower_integers(op: IPowI, rw: &mut Lowerer<'_>) -> Outcome {
    let (lhs, rhs) = (op.lhs(rw), op.rhs(rw));
    rw.beyond_mlir().and(check_computable(rw, lhs))?;
    let (ty, width) = (rw.converted_type(lhs)?, bits::width(rw, lhs));
    let x = widened(rw, lhs, Sign::Signed)?;
    let n = widened(rw, rhs, Sign::Signed)?;
    let [zero, one, two] = [0, 1, 2].map(|it| rw.int_like(x, it));

    let (mut square, mut power) = (x, one);
    for bit in 0..width {
        let mask = rw.int_like(n, 1 << bit);
        let digit = rw.binary::<BitwiseAnd>(n, mask);
        let is_set = rw.compare::<INotEqual>(digit, zero);
        let product = rw.binary::<IMul>(power, square);
        (power, square) = (rw.select(is_set, product, power), rw.binary::<IMul>(square, square));
    }
    let successor = rw.binary::<IAdd>(x, one);
    let is_large = rw.compare::<UGreaterThan>(successor, two);
    let is_reciprocal = rw.compare::<SLessThan>(n, zero);
    let vanishes = rw.binary::<LogicalAnd>(is_large, is_reciprocal);
    let power = rw.select(vanishes, zero, power);
    let result = resize(rw, power, ty, Sign::Signed);
    rw.replace(op, &[result]);
    Ok(())
}
