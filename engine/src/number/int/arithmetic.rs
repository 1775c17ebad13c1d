//! Arithmetic and comparison.
//!
//! Where signedness matters, a method has an `s` or a `u` in its name, as LLVM's instructions do.

use std::cmp::Ordering;

use num_bigint::BigInt;

use super::{Int, Words, sign_extend};

/// An operation on the mathematical integers, for operands too wide for a machine word.
type Exact = fn(BigInt, BigInt) -> BigInt;

impl Int {
    /// The sum, wrapped to the width.
    pub fn wrapping_add(&self, other: &Self) -> Self {
        self.unsigned_op(other, u64::wrapping_add, |a, b| a + b)
    }

    /// The difference, wrapped to the width.
    pub fn wrapping_sub(&self, other: &Self) -> Self {
        self.unsigned_op(other, u64::wrapping_sub, |a, b| a - b)
    }

    /// The product, wrapped to the width.
    pub fn wrapping_mul(&self, other: &Self) -> Self {
        self.unsigned_op(other, u64::wrapping_mul, |a, b| a * b)
    }

    /// The negation. The smallest signed value is its own.
    pub fn wrapping_neg(&self) -> Self {
        Self::zero(self.width).wrapping_sub(self)
    }

    /// The magnitude of the signed value, which is always right when read as unsigned.
    pub fn abs(&self) -> Self {
        if self.is_negative() { self.wrapping_neg() } else { self.clone() }
    }

    /// The wrapped sum, and whether it carried.
    pub fn overflowing_uadd(&self, other: &Self) -> (Self, bool) {
        let sum = self.wrapping_add(other);
        let carried = sum.ucmp(self).is_lt();
        (sum, carried)
    }

    /// The wrapped sum, and whether the signed sum does not fit.
    pub fn overflowing_sadd(&self, other: &Self) -> (Self, bool) {
        let sum = self.wrapping_add(other);
        let overflowed = sum.scmp(self).is_lt() != other.is_negative();
        (sum, overflowed)
    }

    /// The wrapped difference, and whether it borrowed.
    pub fn overflowing_usub(&self, other: &Self) -> (Self, bool) {
        (self.wrapping_sub(other), self.ucmp(other).is_lt())
    }

    /// The wrapped difference, and whether the signed difference does not fit.
    pub fn overflowing_ssub(&self, other: &Self) -> (Self, bool) {
        let difference = self.wrapping_sub(other);
        let overflowed = difference.is_negative() != self.scmp(other).is_lt();
        (difference, overflowed)
    }

    /// The wrapped product, and whether the unsigned product does not fit.
    pub fn overflowing_umul(&self, other: &Self) -> (Self, bool) {
        (self.wrapping_mul(other), !self.umul_high(other).is_zero())
    }

    /// The wrapped product, and whether the signed product does not fit.
    pub fn overflowing_smul(&self, other: &Self) -> (Self, bool) {
        let low = self.wrapping_mul(other);
        let overflowed = self.smul_high(other) != low.ashr_by(self.width);
        (low, overflowed)
    }

    /// The high half of the unsigned product at twice the width.
    pub fn umul_high(&self, other: &Self) -> Self {
        match self.narrow_pair(other) {
            Some((a, b)) => Self::new(self.width, ((a as u128 * b as u128) >> self.width) as u64),
            None => self.wide_mul_high(other, false),
        }
    }

    /// The high half of the signed product at twice the width.
    pub fn smul_high(&self, other: &Self) -> Self {
        match self.signed_pair(other) {
            Some((a, b)) => Self::new(self.width, ((a as i128 * b as i128) >> self.width) as u64),
            None => self.wide_mul_high(other, true),
        }
    }

    /// The unsigned quotient, rounded down. `None` for a zero divisor.
    pub fn udiv(&self, divisor: &Self) -> Option<Self> {
        (!divisor.is_zero()).then(|| self.unsigned_op(divisor, |a, b| a / b, |a, b| a / b))
    }

    /// The unsigned quotient, rounded up. `None` for a zero divisor.
    pub fn ceil_udiv(&self, divisor: &Self) -> Option<Self> {
        (!divisor.is_zero())
            .then(|| self.unsigned_op(divisor, u64::div_ceil, |a, b| (a + &b - 1) / b))
    }

    /// The unsigned remainder. `None` for a zero divisor.
    pub fn urem(&self, divisor: &Self) -> Option<Self> {
        (!divisor.is_zero()).then(|| self.unsigned_op(divisor, |a, b| a % b, |a, b| a % b))
    }

    /// The signed quotient, rounded toward zero. `None` for a zero divisor or on overflow.
    pub fn sdiv(&self, divisor: &Self) -> Option<Self> {
        let undefined = divisor.is_zero() || divisor.is_all_ones() && self.is_signed_min();
        (!undefined).then(|| self.signed_op(divisor, i64::wrapping_div, |a, b| a / b))
    }

    /// The signed quotient, rounded down. `None` for a zero divisor or on overflow.
    pub fn floor_sdiv(&self, divisor: &Self) -> Option<Self> {
        let quotient = self.sdiv(divisor)?;
        let went_up = self.is_negative() != divisor.is_negative() && !self.srem(divisor)?.is_zero();
        Some(quotient.wrapping_sub(&Self::new(self.width, went_up.into())))
    }

    /// The signed quotient, rounded up. `None` for a zero divisor or on overflow.
    pub fn ceil_sdiv(&self, divisor: &Self) -> Option<Self> {
        let quotient = self.sdiv(divisor)?;
        let went_down =
            self.is_negative() == divisor.is_negative() && !self.srem(divisor)?.is_zero();
        Some(quotient.wrapping_add(&Self::new(self.width, went_down.into())))
    }

    /// The signed remainder, with the sign of the dividend. `None` for a zero divisor.
    ///
    /// A remainder always fits: that of the smallest value by minus one is zero.
    pub fn srem(&self, divisor: &Self) -> Option<Self> {
        (!divisor.is_zero()).then(|| self.signed_op(divisor, i64::wrapping_rem, |a, b| a % b))
    }

    /// The signed remainder, with the sign of the divisor. `None` for a zero divisor.
    pub fn smod(&self, divisor: &Self) -> Option<Self> {
        let remainder = self.srem(divisor)?;
        let agrees = remainder.is_zero() || remainder.is_negative() == divisor.is_negative();
        Some(if agrees { remainder } else { remainder.wrapping_add(divisor) })
    }

    /// Compares the unsigned values.
    pub fn ucmp(&self, other: &Self) -> Ordering {
        match self.narrow_pair(other) {
            Some((a, b)) => a.cmp(&b),
            None => self.words().iter().rev().cmp(other.words().iter().rev()),
        }
    }

    /// Compares the signed values.
    pub fn scmp(&self, other: &Self) -> Ordering {
        match self.signed_pair(other) {
            Some((a, b)) => a.cmp(&b),
            None => other.is_negative().cmp(&self.is_negative()).then_with(|| self.ucmp(other)),
        }
    }

    /// The smaller unsigned value.
    pub fn umin(&self, other: &Self) -> Self {
        std::cmp::min_by(self, other, |a, b| a.ucmp(b)).clone()
    }

    /// The larger unsigned value.
    pub fn umax(&self, other: &Self) -> Self {
        std::cmp::max_by(self, other, |a, b| a.ucmp(b)).clone()
    }

    /// The smaller signed value.
    pub fn smin(&self, other: &Self) -> Self {
        std::cmp::min_by(self, other, |a, b| a.scmp(b)).clone()
    }

    /// The larger signed value.
    pub fn smax(&self, other: &Self) -> Self {
        std::cmp::max_by(self, other, |a, b| a.scmp(b)).clone()
    }

    fn signed_pair(&self, other: &Self) -> Option<(i64, i64)> {
        let (a, b) = self.narrow_pair(other)?;
        Some((sign_extend(a, self.width), sign_extend(b, self.width)))
    }

    fn unsigned_op(&self, other: &Self, narrow: impl FnOnce(u64, u64) -> u64, wide: Exact) -> Self {
        match self.narrow_pair(other) {
            Some((a, b)) => self.with_word(narrow(a, b)),
            None => self.wide_op(other, false, wide),
        }
    }

    fn signed_op(&self, other: &Self, narrow: impl FnOnce(i64, i64) -> i64, wide: Exact) -> Self {
        match self.signed_pair(other) {
            Some((a, b)) => self.with_word(narrow(a, b) as u64),
            None => self.wide_op(other, true, wide),
        }
    }

    /// Wraps `word` to this width, which is known to be narrow.
    fn with_word(&self, word: u64) -> Self {
        Self { width: self.width, words: Words::Narrow(word & super::mask(self.width)) }
    }

    #[cold]
    fn wide_op(&self, other: &Self, signed: bool, op: Exact) -> Self {
        Self::from_big(self.width, &op(self.to_big(signed), other.to_big(signed)))
    }

    #[cold]
    fn wide_mul_high(&self, other: &Self, signed: bool) -> Self {
        Self::from_big(self.width, &((self.to_big(signed) * other.to_big(signed)) >> self.width))
    }
}
