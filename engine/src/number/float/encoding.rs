//! Decoding, rounding and encoding, for any row of the table of formats.
//!
//! The *magnitude* of a value is its biased exponent followed by its fraction. Magnitudes are in
//! the order of the values, so rounding up is adding one even when that changes the exponent. The
//! magnitude is the encoding without its sign, except in `f80`, which also stores the leading one.

use std::cmp::Ordering;

use super::{Float, FloatKind, Specials};

/// Which neighbour a value that is not representable becomes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum Rounding {
    /// The nearer; on a tie, the even one.
    #[default]
    NearestEven,
    /// The nearer; on a tie, the one further from zero.
    NearestAway,
    /// The one nearer to zero.
    TowardZero,
    /// The larger.
    Up,
    /// The smaller.
    Down,
}

impl Rounding {
    /// Whether a directed mode goes away from zero for this sign. `None` for the nearest modes.
    fn goes_outward(self, negative: bool) -> Option<bool> {
        match self {
            Self::NearestEven | Self::NearestAway => None,
            Self::TowardZero => Some(false),
            Self::Up => Some(!negative),
            Self::Down => Some(negative),
        }
    }

    /// Drops the low `count` bits of a magnitude. Also tells whether they were all zero.
    pub(super) fn shift_right(self, negative: bool, value: u128, count: u32) -> (u128, bool) {
        let kept = value.unbounded_shr(count);
        let lost = value - kept.unbounded_shl(count);
        if lost == 0 {
            return (kept, true);
        }
        let outward = self.goes_outward(negative).unwrap_or_else(|| {
            match 1u128.checked_shl(count - 1).map_or(Ordering::Less, |half| lost.cmp(&half)) {
                Ordering::Equal => self == Self::NearestAway || kept % 2 == 1,
                side => side.is_gt(),
            }
        });
        (kept + u128::from(outward), false)
    }
}

/// A value without its sign, in terms that do not depend on its format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Zero,
    /// `significand * 2^exponent`, which is not zero.
    Finite {
        significand: u128,
        exponent: i32,
    },
    Infinite,
    /// The payload is the fraction, moved up so that its first bit is [`QUIET`].
    Nan {
        payload: u128,
    },
}

/// The bit of a NaN's payload that makes it quiet.
pub(super) const QUIET: u128 = 1 << 127;

/// The leading one that `f80` stores, between its exponent and its fraction.
const F80_LEADING_ONE: u128 = 1 << 63;
const F80_EXPONENT: u128 = 0x7FFF << 64;

/// Repairs an `f80` whose leading bit contradicts its exponent.
pub(super) fn canonical_f80(bits: u128) -> u128 {
    match (bits & F80_EXPONENT != 0, bits & F80_LEADING_ONE != 0) {
        (false, true) => bits | 1 << 64,
        (true, false) => bits | F80_EXPONENT,
        _ => bits,
    }
}

impl Float {
    pub(super) fn magnitude(self) -> u128 {
        let bits = self.bits() & !self.kind.sign_mask();
        match self.kind {
            FloatKind::F80 => (bits & F80_EXPONENT) >> 1 | bits & (F80_LEADING_ONE - 1),
            _ => bits,
        }
    }

    pub(super) fn from_magnitude(kind: FloatKind, negative: bool, magnitude: u128) -> Self {
        let bits = match kind {
            FloatKind::F80 if magnitude >= F80_LEADING_ONE => {
                (magnitude << 1) & F80_EXPONENT | F80_LEADING_ONE | u128::from(magnitude as u64)
            }
            _ => magnitude,
        };
        Self::from_bits(kind, bits).with_sign(negative)
    }

    // Always inlined so that the table lookups fold away where the kind is known.
    #[inline(always)]
    pub(super) fn class(self) -> Class {
        let kind = self.kind;
        let fraction_bits = kind.fraction_bits();
        let magnitude = self.magnitude();
        let fraction = magnitude & ((1 << fraction_bits) - 1);
        if magnitude > kind.largest_magnitude() {
            let payload = fraction.unbounded_shl(128 - fraction_bits);
            let lacks_leading_one = kind == FloatKind::F80 && self.bits() & F80_LEADING_ONE == 0;
            return match kind.specials() {
                Specials::Ieee if fraction == 0 && !lacks_leading_one => Class::Infinite,
                Specials::Ieee => Class::Nan { payload },
                _ => Class::Nan { payload: payload | QUIET },
            };
        }
        if magnitude == 0 && kind.has_zero() {
            let is_nan = kind.specials() == Specials::NanNegativeZero && self.is_negative();
            return if is_nan { Class::Nan { payload: QUIET } } else { Class::Zero };
        }
        let exponent = (magnitude >> fraction_bits) as i32 - kind.bias();
        let leading_one = u128::from(exponent >= kind.min_exponent()) << fraction_bits;
        Class::Finite {
            significand: leading_one | fraction,
            exponent: exponent.max(kind.min_exponent()) - fraction_bits as i32,
        }
    }

    /// The value of `kind` for a sign and a class, and whether it is exactly that.
    pub(super) fn encode(
        kind: FloatKind,
        negative: bool,
        class: Class,
        rounding: Rounding,
    ) -> (Self, bool) {
        let (value, exact) = match class {
            Class::Zero => (Self::from_magnitude(kind, negative, 0), kind.has_zero()),
            Class::Finite { significand, exponent } => {
                Self::encode_finite(kind, negative, significand, exponent, rounding)
            }
            Class::Infinite => (Self::encode_infinity(kind, negative), kind.has_infinity()),
            Class::Nan { payload } => {
                let exact = kind.has_infinity() && payload << kind.fraction_bits() == 0;
                (Self::encode_nan(kind, negative, payload), exact && payload & QUIET != 0)
            }
        };
        (value, exact && value.is_negative() == negative)
    }

    fn encode_finite(
        kind: FloatKind,
        negative: bool,
        significand: u128,
        exponent: i32,
        rounding: Rounding,
    ) -> (Self, bool) {
        let fraction_bits = kind.fraction_bits();
        // The exponents of the first and the last bit that the result has room for.
        let first = (exponent + significand.ilog2() as i32).max(kind.min_exponent());
        let last = first - fraction_bits as i32;
        if first <= kind.max_exponent() {
            let (rounded, exact) = match u32::try_from(last - exponent) {
                Ok(excess) => rounding.shift_right(negative, significand, excess),
                Err(_) => (significand << (exponent - last), true),
            };
            // A denormal has no leading one to take away, so it borrows from the exponent.
            let biased = ((first + kind.bias()) as u128) << fraction_bits;
            let magnitude = (biased + rounded).saturating_sub(1 << fraction_bits);
            if magnitude <= kind.largest_magnitude() {
                return (Self::from_magnitude(kind, negative, magnitude), exact);
            }
        }
        match rounding.goes_outward(negative) {
            Some(false) => (Self::largest(kind).with_sign(negative), false),
            _ => (Self::encode_infinity(kind, negative), false),
        }
    }

    pub(super) fn encode_infinity(kind: FloatKind, negative: bool) -> Self {
        match kind.specials() {
            Specials::Ieee => Self::from_magnitude(kind, negative, kind.largest_magnitude() + 1),
            Specials::None => Self::largest(kind).with_sign(negative),
            _ => Self::encode_nan(kind, negative, QUIET),
        }
    }

    /// A quiet NaN with as much of `payload` as fits.
    pub(super) fn encode_nan(kind: FloatKind, negative: bool, payload: u128) -> Self {
        match kind.specials() {
            Specials::Ieee => {
                let fraction = (payload | QUIET) >> (128 - kind.fraction_bits());
                Self::from_magnitude(kind, negative, kind.largest_magnitude() + 1 + fraction)
            }
            Specials::NanAllOnes => Self::from_magnitude(kind, negative, kind.magnitude_mask()),
            Specials::NanNegativeZero => Self::from_bits(kind, kind.sign_mask()),
            Specials::None => Self::from_bits(kind, 0),
        }
    }
}
