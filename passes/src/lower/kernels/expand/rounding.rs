//! Rounding a float in one direction. Vulkan takes `FPRoundingMode` only right before a store.

use tessir_dialect::arith::FloatPredicate::{Ogt, Olt};
use tessir_dialect::arith::{self, RoundingMode};
use tessir_dialect::math;
use tessir_engine::{Builder, Type};

use super::{compare, constant, select};
use crate::lower::{Emit, Environment};

/// Rounds to either neighbour, and goes on to the other if that is on the wrong side.
pub(super) fn expand(b: &mut Builder<'_>, op: arith::TruncF, env: &Environment) {
    let (exact, ty) = (op.operand(b, 0), op.result(b, 0).ty(b));
    let (scalar, mode) = (ty.element_or_self(b), op.rounding(b));
    let is_native = env.is_opencl() && env.target.allows_type(b, scalar, None);
    let is_directed = matches!(
        mode,
        Some(RoundingMode::Downward | RoundingMode::Upward | RoundingMode::TowardZero)
    );
    if is_native || !is_directed {
        return;
    }
    let near = b.emit::<arith::TruncF>(ty, &[exact]);
    let (back, zero) = (b.emit::<arith::ExtF>(exact.ty(b), &[near]), constant(b, exact.ty(b), 0.0));
    let integers = ty.with_element(b, Type::integer(b, scalar.width(b).expect("it is a float")));
    // One more in the bits of a float is its neighbour away from zero.
    let [outward, inward] = [1.0, -1.0].map(|it| constant(b, integers, it));
    let (is_wrong, step) = if mode == Some(RoundingMode::TowardZero) {
        let [back, exact] = [back, exact].map(|it| b.unary::<math::AbsF>(it));
        (compare(b, back, Ogt, exact), inward)
    } else {
        let wrong_side = if mode == Some(RoundingMode::Downward) { Ogt } else { Olt };
        let goes_inward = compare(b, exact, wrong_side, zero);
        (compare(b, back, wrong_side, exact), select(b, goes_inward, inward, outward))
    };
    let bits = b.emit::<arith::Bitcast>(integers, &[near]);
    let bits = b.binary::<arith::AddI>(bits, step);
    let other = b.emit::<arith::Bitcast>(ty, &[bits]);
    let result = select(b, is_wrong, other, near);
    b.replace(op, &[result]);
}
