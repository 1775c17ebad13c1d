//! Floating-point values: the representation, constructors and classification.
//!
//! `f32` and `f64` use the processor. Every other format is a row in [`kind`]'s table, which
//! [`encoding`] interprets; arithmetic on them is done in `f128`, which holds them all.

mod arithmetic;
mod convert;
mod decimal;
mod encoding;
mod kind;
mod parse;
mod print;
#[cfg(test)]
mod tests;

pub use encoding::Rounding;
use encoding::{Class, QUIET};
pub use kind::FloatKind;
use kind::Specials;
pub(crate) use parse::scan_decimal;
pub use print::FloatStyle;
pub(crate) use print::write_f32_list;

/// A value of any [`FloatKind`].
///
/// Equality is that of the bits, as uniquing needs: a NaN equals itself and the zeros differ. Use
/// [`compare`](Self::compare) for the numeric order. The operands of an operation must be of one
/// kind, which debug builds check.
///
/// A result that its format cannot express becomes the nearest thing that it can:
///
/// | Result | Becomes |
/// |---|---|
/// | an infinity | NaN, or failing that the largest value |
/// | NaN | zero |
/// | zero | the other zero, or failing that the smallest value |
/// | a negative number | its magnitude |
///
/// ```
/// use tessir_engine::number::{Float, FloatKind};
///
/// let tenth = Float::parse(FloatKind::F16, b"0.1").unwrap();
/// let mut text = Vec::new();
/// (tenth + tenth).write(&mut text);
/// assert_eq!(text, b"1.999510e-01");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Float {
    // Two words rather than a `u128`, whose alignment would grow whatever holds a `Float`.
    low: u64,
    high: u64,
    kind: FloatKind,
}

impl Float {
    /// The value that the low bits of `bits` encode.
    ///
    /// `f80` has redundant and invalid encodings. They become the usual encoding and a NaN.
    pub fn from_bits(kind: FloatKind, bits: u128) -> Self {
        let bits = match kind {
            FloatKind::F80 => encoding::canonical_f80(bits),
            _ => bits,
        };
        let bits = bits & (u128::MAX >> (128 - kind.width()));
        Self { low: bits as u64, high: (bits >> 64) as u64, kind }
    }

    /// The encoding.
    pub fn bits(self) -> u128 {
        u128::from(self.high) << 64 | u128::from(self.low)
    }

    /// The format.
    pub fn kind(self) -> FloatKind {
        self.kind
    }

    /// Positive zero, if the format has it.
    pub fn zero(kind: FloatKind) -> Option<Self> {
        kind.has_zero().then(|| Self::from_bits(kind, 0))
    }

    /// One.
    pub fn one(kind: FloatKind) -> Self {
        Self::from_magnitude(kind, false, (kind.bias() as u128) << kind.fraction_bits())
    }

    /// The largest finite value.
    pub fn largest(kind: FloatKind) -> Self {
        Self::from_magnitude(kind, false, kind.largest_magnitude())
    }

    /// Positive infinity, if the format has it.
    pub fn infinity(kind: FloatKind) -> Option<Self> {
        kind.has_infinity().then(|| Self::encode_infinity(kind, false))
    }

    /// The default quiet NaN, if the format has one.
    pub fn nan(kind: FloatKind) -> Option<Self> {
        kind.has_nan().then(|| Self::encode_nan(kind, false, QUIET))
    }

    /// Whether the sign bit is set, even on a zero or a NaN.
    pub fn is_negative(self) -> bool {
        self.bits() & self.kind.sign_mask() != 0
    }

    /// Whether this is a zero of either sign.
    pub fn is_zero(self) -> bool {
        self.class() == Class::Zero
    }

    /// Whether this is positive zero.
    pub fn is_positive_zero(self) -> bool {
        self.is_zero() && !self.is_negative()
    }

    /// Whether this is negative zero.
    pub fn is_negative_zero(self) -> bool {
        self.is_zero() && self.is_negative()
    }

    /// Whether this is one.
    pub fn is_one(self) -> bool {
        match self.kind {
            FloatKind::F32 => self.low == 1f32.to_bits().into(),
            _ => self == Self::one(self.kind),
        }
    }

    /// Whether this is a NaN.
    pub fn is_nan(self) -> bool {
        matches!(self.class(), Class::Nan { .. })
    }

    /// Whether this is a signaling NaN.
    pub fn is_signaling(self) -> bool {
        matches!(self.class(), Class::Nan { payload } if payload & QUIET == 0)
    }

    /// Whether this is an infinity of either sign.
    pub fn is_infinite(self) -> bool {
        self.class() == Class::Infinite
    }

    /// Whether this is neither an infinity nor a NaN.
    pub fn is_finite(self) -> bool {
        matches!(self.class(), Class::Zero | Class::Finite { .. })
    }

    /// Whether this is finite, not zero, and has its full precision.
    pub fn is_normal(self) -> bool {
        let leading_one = 1 << self.kind.fraction_bits();
        matches!(self.class(), Class::Finite { significand, .. } if significand >= leading_one)
    }

    /// Whether this lies between zero and the smallest normal magnitude.
    pub fn is_denormal(self) -> bool {
        matches!(self.class(), Class::Finite { .. }) && !self.is_normal()
    }

    /// The magnitude, with the sign bit cleared.
    #[inline(always)]
    pub fn abs(self) -> Self {
        self.with_sign(false)
    }

    /// This magnitude with the sign of `other`.
    pub fn copysign(self, other: Self) -> Self {
        self.with_sign(other.is_negative())
    }

    #[inline(always)]
    fn with_sign(self, negative: bool) -> Self {
        // In these formats the sign bit is all that tells zero from NaN.
        if self.kind.specials() == Specials::NanNegativeZero && self.magnitude() == 0 {
            return self;
        }
        let sign = self.kind.sign_mask();
        Self::from_bits(self.kind, if negative { self.bits() | sign } else { self.bits() & !sign })
    }
}

impl std::ops::Neg for Float {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self.with_sign(!self.is_negative())
    }
}
