//! IEEE arithmetic and comparison, rounding to nearest with ties to even.
//!
//! NaNs are LLVM's on every machine: the first NaN operand made quiet, or else the positive
//! default NaN.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Rem, Sub};

use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float as _, Round, Status, StatusAnd};

use super::{Float, FloatKind, Rounding};

macro_rules! operators {
    ($($(#[$doc:meta])* $trait:ident::$method:ident = $in_quad:expr;)*) => {$(
        $(#[$doc])*
        impl $trait for Float {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.native(other, f32::$method, f64::$method)
                    .unwrap_or_else(|| self.emulated(other, $in_quad))
            }
        }
    )*};
}

operators! {
    Add::add = Quad::add_r;
    Sub::sub = Quad::sub_r;
    Mul::mul = Quad::mul_r;
    Div::div = Quad::div_r;
    /// C's `fmod`: the remainder with the sign of the dividend.
    Rem::rem = |a, b, _| a.c_fmod(b);
}

impl Float {
    /// IEEE's remainder: what is left after taking the nearest multiple of `divisor`.
    pub fn remainder(self, divisor: Self) -> Self {
        self.emulated(divisor, |a, b, _| a.ieee_rem(b))
    }

    /// `self * factor + addend`, rounded once.
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        debug_assert_eq!(self.kind, addend.kind, "the operands differ in kind");
        let single = |a: f32, b| a.mul_add(b, f32::from_bits(addend.low as u32));
        let double = |a: f64, b| a.mul_add(b, f64::from_bits(addend.low));
        self.native(factor, single, double).unwrap_or_else(|| {
            let (a, b, c) = (self.to_quad(), factor.to_quad(), addend.to_quad());
            Self::compute_in_quad(self.kind, |round| a.mul_add_r(b, c, round))
        })
    }

    /// The numeric order, in which the zeros are equal. `None` if either value is a NaN.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        debug_assert_eq!(self.kind, other.kind, "the operands differ in kind");
        let rank = |value: Self| {
            let magnitude = value.magnitude() as i128;
            (!value.is_nan()).then_some(if value.is_negative() { -magnitude } else { magnitude })
        };
        Some(rank(self)?.cmp(&rank(other)?))
    }

    /// The smaller value, with -0 below +0. NaN if either is.
    pub fn minimum(self, other: Self) -> Self {
        self.extremum(other, Ordering::Less, Self::is_nan)
    }

    /// The larger value, with -0 below +0. NaN if either is.
    pub fn maximum(self, other: Self) -> Self {
        self.extremum(other, Ordering::Greater, Self::is_nan)
    }

    /// As [`minimum`](Self::minimum), but a quiet NaN yields to the other operand.
    pub fn minnum(self, other: Self) -> Self {
        self.extremum(other, Ordering::Less, Self::is_signaling)
    }

    /// As [`maximum`](Self::maximum), but a quiet NaN yields to the other operand.
    pub fn maxnum(self, other: Self) -> Self {
        self.extremum(other, Ordering::Greater, Self::is_signaling)
    }

    fn extremum(self, other: Self, side: Ordering, propagates: fn(Self) -> bool) -> Self {
        if let Some(nan) = [self, other].into_iter().find(|&value| propagates(value)) {
            return Self::encode(nan.kind, nan.is_negative(), nan.class(), Rounding::default()).0;
        }
        let by_sign = self.is_negative().cmp(&other.is_negative());
        let other_wins = other.compare(self).map_or(self.is_nan(), |o| o.then(by_sign) == side);
        if other_wins { other } else { self }
    }

    /// The processor's result, unless it lacks the format or gives a NaN, whose bits vary.
    fn native(
        self,
        other: Self,
        single: impl FnOnce(f32, f32) -> f32,
        double: impl FnOnce(f64, f64) -> f64,
    ) -> Option<Self> {
        debug_assert_eq!(self.kind, other.kind, "the operands differ in kind");
        if let (Some(a), Some(b)) = (self.as_f32(), other.as_f32()) {
            return Some(single(a, b)).filter(|result| !result.is_nan()).map(Self::from);
        }
        let result = double(self.as_f64()?, other.as_f64()?);
        (!result.is_nan()).then(|| result.into())
    }

    fn emulated(self, other: Self, op: fn(Quad, Quad, Round) -> StatusAnd<Quad>) -> Self {
        Self::compute_in_quad(self.kind, |round| op(self.to_quad(), other.to_quad(), round))
    }

    fn to_quad(self) -> Quad {
        Quad::from_bits(self.convert(FloatKind::F128, Rounding::NearestEven).0.bits())
    }

    /// Runs an `f128` operation and gives its result as if rounded just once, to `kind`.
    ///
    /// Rounding to nearest twice can err, by making a tie of a value that was close to one. So the
    /// first rounding is to odd: truncate, and set the last bit if anything was lost.
    pub(super) fn compute_in_quad(
        kind: FloatKind,
        op: impl FnOnce(Round) -> StatusAnd<Quad>,
    ) -> Self {
        if kind == FloatKind::F128 {
            return Self::from_bits(kind, op(Round::NearestTiesToEven).value.to_bits());
        }
        let StatusAnd { status, value } = op(Round::TowardZero);
        let odd = value.to_bits() | u128::from(status.contains(Status::INEXACT));
        let wide = Self::from_bits(FloatKind::F128, odd);
        wide.convert(kind, Rounding::NearestEven).0
    }
}
