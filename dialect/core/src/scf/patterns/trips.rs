//! How often a counted loop runs.

use tessir_engine::number::Int;
use tessir_engine::{Ir, Value};

use crate::arith::{AddI, Overflow};
use crate::scf::{Bound, Dimension};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trips {
    None,
    One,
    Several,
}

/// The trips of one loop, if they are known.
pub(super) fn trips(ir: &Ir, [lower, upper, step]: Dimension, is_signed: bool) -> Option<Trips> {
    let is_positive = |it: &Int| !(it.is_zero() || is_signed && it.is_negative());
    let step = number(ir, step);
    // A loop whose step is not positive has undefined behaviour.
    if lower == upper || step.as_ref().is_some_and(|it| !is_positive(it)) {
        return Some(Trips::None);
    }
    // It is unsigned, and so holds the distance between any two bounds.
    let distance = match (number(ir, lower), lower, upper) {
        (Some(lower), ..) => {
            let upper = number(ir, upper)?;
            let order = if is_signed { lower.scmp(&upper) } else { lower.ucmp(&upper) };
            order.is_lt().then(|| upper.wrapping_sub(&lower))
        }
        (None, Bound::Dynamic(lower), Bound::Dynamic(upper)) => {
            Some(offset(ir, lower, upper, is_signed)?).filter(is_positive)
        }
        _ => return None,
    };
    Some(match distance {
        None => Trips::None,
        Some(distance) if distance.ucmp(&step?).is_le() => Trips::One,
        Some(_) => Trips::Several,
    })
}

#[inline(always)]
fn number(ir: &Ir, bound: Bound) -> Option<Int> {
    match bound {
        Bound::Static(number) => Some(Int::signed(64, number)),
        Bound::Dynamic(value) => value.constant(ir)?.as_integer(ir),
    }
}

/// The constant `k` if `upper` is `lower + k`, without overflow.
fn offset(ir: &Ir, lower: Value, upper: Value, is_signed: bool) -> Option<Int> {
    let sum = upper.defined_by::<AddI>(ir).filter(|it| it.lhs(ir) == lower)?;
    let exact = if is_signed { Overflow::NSW } else { Overflow::NUW };
    sum.overflow(ir).contains(exact).then(|| sum.rhs(ir).constant(ir)?.as_integer(ir))?
}
