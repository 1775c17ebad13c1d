//! Computing functions of constants.

use tessir_engine::number::{Float, Int, Rounding};
use tessir_engine::{Folded, Folder, Op};

use tessir_dialect_common::fold;

/// Folds a function that is not exact, in the two types that the host's library computes it in.
pub fn native(
    op: Op,
    ir: &Folder<'_>,
    single: fn(f32) -> f32,
    double: fn(f64) -> f64,
) -> Option<Folded> {
    native_from(op, ir, None, single, double)
}

/// As [`native`], but leaves alone an operand with a minus sign.
pub fn unsigned(
    op: Op,
    ir: &Folder<'_>,
    single: fn(f32) -> f32,
    double: fn(f64) -> f64,
) -> Option<Folded> {
    native_from(op, ir, Some(0.0), single, double)
}

/// As [`native`], but leaves alone an operand below `least`, where the function has no value.
pub fn native_from(
    op: Op,
    ir: &Folder<'_>,
    least: Option<f64>,
    single: fn(f32) -> f32,
    double: fn(f64) -> f64,
) -> Option<Folded> {
    fold::float(op, ir, |x| {
        if least.is_some_and(|least| x.to_f64().total_cmp(&least).is_lt()) {
            return None;
        }
        x.as_f32().map(|x| Float::from(single(x))).or_else(|| Some(double(x.as_f64()?).into()))
    })
}

/// As [`native`], for a function of two floats.
pub fn native_pair(
    op: Op,
    ir: &Folder<'_>,
    single: fn(f32, f32) -> f32,
    double: fn(f64, f64) -> f64,
) -> Option<Folded> {
    fold::floats(op, ir, |a, b| match (a.as_f32(), b.as_f32()) {
        (Some(a), Some(b)) => Some(Float::from(single(a, b))),
        _ => Some(double(a.as_f64()?, b.as_f64()?).into()),
    })
}

pub fn round(op: Op, ir: &Folder<'_>, rounding: Rounding) -> Option<Folded> {
    fold::float(op, ir, |x| x.round_to_integral(rounding))
}

pub fn count(op: Op, ir: &Folder<'_>, bits: fn(&Int) -> u32) -> Option<Folded> {
    fold::int(op, ir, |x| Int::new(x.width(), bits(x).into()))
}

/// `base` to a signed power, rounded toward zero. `None` where that divides by zero.
pub fn power(base: &Int, exponent: &Int) -> Option<Int> {
    let (zero, one) = (Int::zero(base.width()), Int::one(base.width()));
    // One and minus one are their own reciprocals, and their powers depend on the last bit alone.
    if exponent.is_negative() && !base.is_one() && !base.is_all_ones() {
        return (!base.is_zero()).then_some(zero);
    }
    Some((0..exponent.active_bits()).rev().fold(one, |power, bit| {
        let square = power.wrapping_mul(&power);
        if exponent.bit(bit) { square.wrapping_mul(base) } else { square }
    }))
}
