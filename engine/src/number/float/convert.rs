//! Conversions between formats, and to and from integers.
//!
//! The flag that a conversion returns is true when nothing was lost.

use super::{Class, Float, FloatKind, Rounding, Specials};
use crate::number::Int;

impl From<f32> for Float {
    fn from(value: f32) -> Self {
        Self::from_bits(FloatKind::F32, value.to_bits().into())
    }
}

impl From<f64> for Float {
    fn from(value: f64) -> Self {
        Self::from_bits(FloatKind::F64, value.to_bits().into())
    }
}

impl Float {
    /// The value of `kind` nearest to `value`, with ties to even.
    #[inline(always)]
    pub fn from_f64(kind: FloatKind, value: f64) -> Self {
        match kind {
            FloatKind::F64 => value.into(),
            // What a cast does to a NaN depends on the machine.
            FloatKind::F32 if !value.is_nan() => (value as f32).into(),
            _ => Self::from(value).convert(kind, Rounding::NearestEven).0,
        }
    }

    /// The nearest `f64`, which is exact for every format but `f80` and `f128`.
    pub fn to_f64(self) -> f64 {
        match self.as_f32() {
            Some(value) if !value.is_nan() => value.into(),
            _ => f64::from_bits(self.convert(FloatKind::F64, Rounding::NearestEven).0.low),
        }
    }

    /// The native value, if this is an `f32`.
    pub fn as_f32(self) -> Option<f32> {
        (self.kind == FloatKind::F32).then(|| f32::from_bits(self.low as u32))
    }

    /// The native value, if this is an `f64`.
    pub fn as_f64(self) -> Option<f64> {
        (self.kind == FloatKind::F64).then(|| f64::from_bits(self.low))
    }

    /// Rounds to another format, and tells whether that was exact.
    ///
    /// A signaling NaN becomes quiet, which counts as a loss.
    pub fn convert(self, kind: FloatKind, rounding: Rounding) -> (Self, bool) {
        if kind == self.kind { (self, true) } else { self.convert_to_other(kind, rounding) }
    }

    fn convert_to_other(self, kind: FloatKind, rounding: Rounding) -> (Self, bool) {
        let class = self.class();
        // A format's only NaN has no payload to lose, and may have no sign of its own.
        let only_nan = self.is_nan() && !self.kind.has_infinity();
        let unsigned = only_nan && self.kind.specials() == Specials::NanNegativeZero;
        let (value, exact) = Self::encode(kind, self.is_negative() && !unsigned, class, rounding);
        (value, if only_nan { kind.has_nan() } else { exact })
    }

    /// Rounds a signed or an unsigned integer to `kind`, and tells whether that was exact.
    pub fn from_int(
        kind: FloatKind,
        value: &Int,
        signed: bool,
        rounding: Rounding,
    ) -> (Self, bool) {
        let negative = signed && value.is_negative();
        let magnitude = if negative { &value.wrapping_neg() } else { value };
        // Below the top 128 bits, rounding only asks whether any bit is set.
        let excess = magnitude.active_bits().saturating_sub(128);
        let top = magnitude.lshr_by(excess).to_u128().expect("the excess was shifted out");
        let class = match top | u128::from(magnitude.trailing_zeros() < excess) {
            0 => Class::Zero,
            significand => Class::Finite { significand, exponent: excess as i32 },
        };
        Self::encode(kind, negative, class, rounding)
    }

    /// Rounds to a signed or an unsigned integer of `width` bits, and tells whether that was
    /// exact. `None` if the value is not finite or the result does not fit.
    pub fn to_int(self, width: u32, signed: bool, rounding: Rounding) -> Option<(Int, bool)> {
        let negative = self.is_negative();
        let (significand, shift, exact) = match self.class() {
            Class::Zero => (0, 0, true),
            Class::Finite { significand, exponent } => {
                let fraction_bits = exponent.min(0).unsigned_abs();
                let (whole, exact) = rounding.shift_right(negative, significand, fraction_bits);
                (whole, exponent.max(0).unsigned_abs(), exact)
            }
            Class::Infinite | Class::Nan { .. } => return None,
        };
        if significand == 0 {
            return Some((Int::zero(width), exact));
        }
        if significand.ilog2() + shift >= width || negative && !signed {
            return None;
        }
        let magnitude = Int::from_u128(width, significand).shl_by(shift);
        let value = if negative { magnitude.wrapping_neg() } else { magnitude };
        (!signed || value.is_negative() == negative).then_some((value, exact))
    }

    /// Rounds to a whole number of the same format. A zero result keeps the sign.
    pub fn round_to_integral(self, rounding: Rounding) -> Self {
        let negative = self.is_negative();
        let class = match self.class() {
            Class::Finite { significand, exponent: exponent @ ..0 } => {
                match rounding.shift_right(negative, significand, exponent.unsigned_abs()).0 {
                    0 => Class::Zero,
                    significand => Class::Finite { significand, exponent: 0 },
                }
            }
            class => class,
        };
        Self::encode(self.kind, negative, class, rounding).0
    }
}
