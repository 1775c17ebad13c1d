//! The ops that take a float apart into its sign and its magnitude.

use tessir_dialect::math::IsNormal;
use tessir_dialect::spirv::*;
use tessir_engine::convert::Outcome;
use tessir_engine::{Type, Value};

use super::Formula;
use crate::lower::emulation::is_negative;
use crate::lower::{Emit, Lowerer};

/// The magnitude of `x`, with the sign of `sign`.
pub(super) fn copy(rw: &mut Lowerer<'_>, x: Value, sign: Value) -> Value {
    let floats = x.ty(rw);
    let width = floats.element_or_self(rw).width(rw).expect("it is made of floats");
    let integer = Type::integer(rw, width);
    if !rw.state.env.target.allows_type(rw, integer, None) {
        let (is_negative, magnitude) = (is_negative(rw, sign), rw.abs(x));
        let negated = rw.unary::<FNegate>(magnitude);
        return rw.select(is_negative, negated, magnitude);
    }
    let (integers, top) = (floats.with_element(rw, integer), -1 << (width - 1));
    let masks = [top, !top].map(|mask| rw.int(integer, mask));
    let [sign_mask, magnitude_mask] = masks.map(|mask| match types::as_vector(floats, rw) {
        Some((count, _)) => rw.emit::<CompositeConstruct>(integers, &vec![mask; count as usize]),
        None => mask,
    });
    let [x, sign] = [x, sign].map(|it| rw.emit::<Bitcast>(integers, &[it]));
    let magnitude = rw.binary::<BitwiseAnd>(x, magnitude_mask);
    let sign = rw.binary::<BitwiseAnd>(sign, sign_mask);
    let bits = rw.binary::<BitwiseOr>(magnitude, sign);
    rw.emit::<Bitcast>(floats, &[bits])
}

/// Rounds ties away from zero. GLSL's `Round` may send them either way.
pub(super) fn round(rw: &mut Lowerer<'_>, [x]: [Value; 1]) -> Outcome<Value> {
    if rw.state.env.is_opencl() {
        return Ok(rw.unary::<cl::Round>(x));
    }
    let [zero, one, half] = [0.0, 1.0, 0.5].map(|it| rw.float_like(x, it));
    let magnitude = rw.abs(x);
    let whole = rw.unary::<gl::Floor>(magnitude);
    let fraction = rw.binary::<FSub>(magnitude, whole);
    let goes_up = rw.compare::<FOrdGreaterThanEqual>(fraction, half);
    let step = rw.select(goes_up, one, zero);
    let rounded = rw.binary::<FAdd>(whole, step);
    Ok(copy(rw, rounded, x))
}

pub(super) fn truncate(rw: &mut Lowerer<'_>, [x]: [Value; 1]) -> Outcome<Value> {
    rw.beyond_mlir()?;
    let opcode = if rw.state.env.is_opencl() { opcode::cl::trunc } else { opcode::gl::Trunc };
    Ok(rw.instruction(opcode, &[x]))
}

/// Comparisons let a NaN through, which the libraries' clamps do not.
pub(super) fn clamp(rw: &mut Lowerer<'_>, [x, least, greatest]: [Value; 3]) -> Outcome<Value> {
    rw.beyond_mlir()?;
    let is_high = rw.compare::<FOrdGreaterThan>(x, greatest);
    let x = rw.select(is_high, greatest, x);
    let is_low = rw.compare::<FOrdLessThan>(x, least);
    Ok(rw.select(is_low, least, x))
}

/// What is normal depends on the op's own type, and not on the one that stands in for it.
pub(super) fn is_normal(op: IsNormal, rw: &mut Lowerer<'_>, x: Value) -> Outcome<Value> {
    rw.beyond_mlir()?;
    let kind = op.operand(rw).ty(rw).element_or_self(rw).as_float(rw).expect("it takes floats");
    let magnitude = rw.abs(x);
    let is_large = rw.holds::<FOrdGreaterThanEqual>(magnitude, 2_f64.powi(kind.min_exponent()));
    let is_finite = rw.is_finite(x);
    Ok(rw.binary::<LogicalAnd>(is_large, is_finite))
}
