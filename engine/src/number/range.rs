//! Bounds on an integer, and what arithmetic does to them.
//!
//! Each operation works out exact bounds in `i128`, reading its operands as signed, as unsigned or
//! both ways, and then wraps them to the width.

use std::ops::RangeInclusive;

use super::Int;

/// The least and the greatest of some numbers.
type Bounds = (i128, i128);

/// The values that an integer of 1 to 64 bits can have, as signed and as unsigned bounds. Both hold.
///
/// The result of an operation covers every result that is neither poison nor undefined behaviour.
///
/// ```
/// use tessir_engine::number::{IntRange, NoWrap};
///
/// let sum = IntRange::new(8, 100..=120).add(IntRange::new(8, 0..=10), NoWrap::NONE);
/// assert_eq!(sum.unsigned(), 100..=130);
/// assert_eq!(sum.signed(), -128..=127);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct IntRange {
    width: u32,
    signed: (i64, i64),
    unsigned: (u64, u64),
}

/// Which kinds of overflow give poison, and so need not be covered.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct NoWrap {
    /// Signed overflow does.
    pub signed: bool,
    /// Unsigned overflow does.
    pub unsigned: bool,
}

impl NoWrap {
    /// Both kinds wrap.
    pub const NONE: Self = Self { signed: false, unsigned: false };
}

impl IntRange {
    /// The widest integer that has a range.
    pub const MAX_WIDTH: u32 = 64;

    /// Covers each of `numbers`, wrapped to `width` bits. If there are none, it covers the start.
    ///
    /// # Panics
    ///
    /// Unless the width is from 1 to 64.
    pub fn new(width: u32, numbers: RangeInclusive<i128>) -> Self {
        assert!((1..=Self::MAX_WIDTH).contains(&width), "a range has 1 to 64 bits, not {width}");
        let (low, high) = (*numbers.start(), *numbers.end().max(numbers.start()));
        let wrap = |is_signed| {
            let (min, max) = limits(width, is_signed);
            let start = min + (low.wrapping_sub(min) & (max - min));
            match start.checked_add_unsigned(high.abs_diff(low)) {
                Some(end) if end <= max => (start, end),
                _ => (min, max),
            }
        };
        Self::from_bounds(width, wrap(true), wrap(false))
    }

    /// Every value of the width.
    pub fn full(width: u32) -> Self {
        Self::new(width, i128::MIN..=i128::MAX)
    }

    /// Only `value`, if its width is from 1 to 64.
    pub fn only(value: &Int) -> Option<Self> {
        let (width, number) = (value.width(), value.to_u64()?.into());
        (1..=Self::MAX_WIDTH).contains(&width).then(|| Self::new(width, number..=number))
    }

    /// The range of an `i1` that is known to be true or false, or is not.
    pub fn of_bool(truth: Option<bool>) -> Self {
        truth.map_or(Self::full(1), |truth| Self::new(1, truth.into()..=truth.into()))
    }

    /// The number of bits.
    pub fn width(self) -> u32 {
        self.width
    }

    /// The bounds on the signed value.
    pub fn signed(self) -> RangeInclusive<i64> {
        self.signed.0..=self.signed.1
    }

    /// The bounds on the unsigned value.
    pub fn unsigned(self) -> RangeInclusive<u64> {
        self.unsigned.0..=self.unsigned.1
    }

    /// The least and the greatest value, read as signed or not.
    pub fn bounds(self, is_signed: bool) -> (i128, i128) {
        if is_signed {
            (self.signed.0.into(), self.signed.1.into())
        } else {
            (self.unsigned.0.into(), self.unsigned.1.into())
        }
    }

    /// Its value, if it has only one.
    pub fn as_constant(self) -> Option<Int> {
        (self.unsigned.0 == self.unsigned.1).then(|| Int::new(self.width, self.unsigned.0))
    }

    /// Whether `value` has the width, and is within both bounds.
    pub fn contains(self, value: &Int) -> bool {
        value.width() == self.width
            && value.to_i64().is_some_and(|it| self.signed().contains(&it))
            && value.to_u64().is_some_and(|it| self.unsigned().contains(&it))
    }

    /// Covers the values of both.
    pub fn union(self, other: Self) -> Self {
        let hull = |is_signed| hull(self.bounds(is_signed), other.bounds(is_signed));
        Self::from_bounds(self.width, hull(true), hull(false))
    }

    /// Covers the values that are in both, or is `None` if their bounds do not meet.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let overlap = |is_signed| overlap(self.bounds(is_signed), other.bounds(is_signed));
        Some(Self::from_bounds(self.width, overlap(true)?, overlap(false)?))
    }

    /// `next`, with each bound that is beyond this range's moved to the limit of the width.
    pub fn widen(self, next: Self) -> Self {
        let widen = |is_signed| {
            let ((low, high), next) = (self.bounds(is_signed), next.bounds(is_signed));
            let (min, max) = limits(self.width, is_signed);
            (if next.0 < low { min } else { low }, if next.1 > high { max } else { high })
        };
        Self::from_bounds(self.width, widen(true), widen(false))
    }

    fn from_bounds(width: u32, signed: Bounds, unsigned: Bounds) -> Self {
        let signed = (signed.0 as i64, signed.1 as i64);
        Self { width, signed, unsigned: (unsigned.0 as u64, unsigned.1 as u64) }
    }

    /// Wraps `bounds` to the width. Where there are none, anything will do.
    fn wrapping(width: u32, bounds: Option<Bounds>) -> Self {
        bounds.map_or(Self::full(width), |(low, high)| Self::new(width, low..=high))
    }

    /// Combines the exact bounds that `compute` gives for signed and for unsigned operands.
    fn either_way(width: u32, no_wrap: NoWrap, compute: impl Fn(bool) -> Option<Bounds>) -> Self {
        let range = |is_signed, must_fit: bool| {
            let exact = compute(is_signed);
            let fitting = || overlap(exact?, limits(width, is_signed));
            Self::wrapping(width, if must_fit { fitting() } else { exact })
        };
        let signed = range(true, no_wrap.signed);
        signed.intersection(range(false, no_wrap.unsigned)).unwrap_or(signed)
    }
}

/// Arithmetic. Where there is a parameter `is_signed`, it says how the operands are read.
impl IntRange {
    /// The sum.
    pub fn add(self, other: Self, no_wrap: NoWrap) -> Self {
        self.ring_op(other, no_wrap, i128::checked_add)
    }

    /// The difference.
    pub fn sub(self, other: Self, no_wrap: NoWrap) -> Self {
        self.ring_op(other, no_wrap, i128::checked_sub)
    }

    /// The product.
    pub fn mul(self, other: Self, no_wrap: NoWrap) -> Self {
        self.ring_op(other, no_wrap, i128::checked_mul)
    }

    /// The high half of the product at twice the width.
    pub fn mul_high(self, other: Self, is_signed: bool) -> Self {
        let high = |a: i128, b| Some(a.checked_mul(b)? >> self.width);
        Self::wrapping(self.width, corners(self.bounds(is_signed), other.bounds(is_signed), high))
    }

    /// The quotient, rounded toward zero.
    pub fn div(self, divisor: Self, is_signed: bool) -> Self {
        self.quotient(divisor, is_signed, |a, b| a / b)
    }

    /// The quotient, rounded down.
    pub fn floor_div(self, divisor: Self, is_signed: bool) -> Self {
        self.quotient(divisor, is_signed, floor_div)
    }

    /// The quotient, rounded up.
    pub fn ceil_div(self, divisor: Self, is_signed: bool) -> Self {
        self.quotient(divisor, is_signed, |a, b| -floor_div(-a, b))
    }

    /// The remainder, which has the sign of the dividend.
    pub fn rem(self, divisor: Self, is_signed: bool) -> Self {
        let ((low, high), (first, last)) = (self.bounds(is_signed), divisor.bounds(is_signed));
        if first == last && first != 0 && low / first == high / first {
            return Self::new(self.width, low % first..=high % first);
        }
        let largest = first.abs().max(last.abs()).max(1) - 1;
        Self::new(self.width, low.clamp(-largest, 0)..=high.clamp(0, largest))
    }

    /// The shift to the left.
    pub fn shl(self, amount: Self, no_wrap: NoWrap) -> Self {
        Self::either_way(self.width, no_wrap, |is_signed| {
            corners(self.bounds(is_signed), self.shifts(amount)?, |a, n| a.checked_mul(1 << n))
        })
    }

    /// The shift to the right.
    pub fn shr(self, amount: Self, is_signed: bool) -> Self {
        let shift = |amounts| corners(self.bounds(is_signed), amounts, |a, n| Some(a >> n));
        Self::wrapping(self.width, self.shifts(amount).and_then(shift))
    }

    /// The bitwise and.
    pub fn and(self, other: Self) -> Self {
        let [(a_must, a_may), (b_must, b_may)] = [self, other].map(Self::bits);
        let limit = self.unsigned.1.min(other.unsigned.1);
        Self::new(self.width, a_must & b_must..=(a_may & b_may).min(limit.into()))
    }

    /// The bitwise or.
    pub fn or(self, other: Self) -> Self {
        let [(a_must, a_may), (b_must, b_may)] = [self, other].map(Self::bits);
        let limit = self.unsigned.0.max(other.unsigned.0);
        Self::new(self.width, (a_must | b_must).max(limit.into())..=a_may | b_may)
    }

    /// The bitwise exclusive or.
    pub fn xor(self, other: Self) -> Self {
        let [(a_must, a_may), (b_must, b_may)] = [self, other].map(Self::bits);
        let (known, open) = (a_must ^ b_must, (a_must ^ a_may) | (b_must ^ b_may));
        Self::new(self.width, known & !open..=known | open)
    }

    /// The lesser of the two.
    pub fn min(self, other: Self, is_signed: bool) -> Self {
        self.choice(other, is_signed, i128::min)
    }

    /// The greater of the two.
    pub fn max(self, other: Self, is_signed: bool) -> Self {
        self.choice(other, is_signed, i128::max)
    }

    /// The value extended or truncated to `width` bits.
    pub fn resize(self, width: u32, is_signed: bool) -> Self {
        if width <= self.width {
            Self::either_way(width, NoWrap::NONE, |is_signed| Some(self.bounds(is_signed)))
        } else {
            Self::wrapping(width, Some(self.bounds(is_signed)))
        }
    }

    /// An operation that gives the same bits whether its operands are signed or not.
    fn ring_op(self, other: Self, no_wrap: NoWrap, f: fn(i128, i128) -> Option<i128>) -> Self {
        Self::either_way(self.width, no_wrap, |it| corners(self.bounds(it), other.bounds(it), f))
    }

    fn quotient(self, divisor: Self, is_signed: bool, f: fn(i128, i128) -> i128) -> Self {
        let by = |sign| {
            let divisors = overlap(divisor.bounds(is_signed), sign)?;
            corners(self.bounds(is_signed), divisors, |a, b| Some(f(a, b)))
        };
        let parts = [(i128::MIN, -1), (1, i128::MAX)].into_iter().filter_map(by);
        Self::wrapping(self.width, parts.reduce(hull))
    }

    /// An operation that gives one of its operands.
    fn choice(self, other: Self, is_signed: bool, f: fn(i128, i128) -> i128) -> Self {
        let (a, b) = (self.bounds(is_signed), other.bounds(is_signed));
        let range = Self::new(self.width, f(a.0, b.0)..=f(a.1, b.1));
        range.intersection(self.union(other)).unwrap_or(range)
    }

    /// Those of `amounts` that are less than the width.
    fn shifts(self, amounts: Self) -> Option<Bounds> {
        overlap(amounts.bounds(false), (0, i128::from(self.width) - 1))
    }

    /// The bits that must be set, and those that may be.
    fn bits(self) -> (i128, i128) {
        let (low, high) = self.unsigned;
        let open = u64::MAX.unbounded_shr((low ^ high).leading_zeros());
        ((low & !open).into(), (low | open).into())
    }
}

fn limits(width: u32, is_signed: bool) -> Bounds {
    let min = if is_signed { -1 << (width - 1) } else { 0 };
    (min, min + (1 << width) - 1)
}

fn hull(a: Bounds, b: Bounds) -> Bounds {
    (a.0.min(b.0), a.1.max(b.1))
}

fn overlap(a: Bounds, b: Bounds) -> Option<Bounds> {
    Some((a.0.max(b.0), a.1.min(b.1))).filter(|(low, high)| low <= high)
}

/// The bounds of a function that is monotonic in each operand, unless it overflows.
fn corners(a: Bounds, b: Bounds, f: impl Fn(i128, i128) -> Option<i128>) -> Option<Bounds> {
    let values = [f(a.0, b.0)?, f(a.0, b.1)?, f(a.1, b.0)?, f(a.1, b.1)?];
    values.into_iter().map(|value| (value, value)).reduce(hull)
}

fn floor_div(a: i128, b: i128) -> i128 {
    (a * b.signum()).div_euclid(b.abs())
}
