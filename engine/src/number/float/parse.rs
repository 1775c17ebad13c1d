//! Decimal literals to floats.

use rustc_apfloat::Float as _;
use rustc_apfloat::ieee::Quad;

use super::{Float, FloatKind};
use crate::number::digits::leading_digits;

/// The powers of ten that an `f64` holds exactly.
const EXACT_POWERS_OF_TEN: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
];

/// The `f64` nearest to `digits * 10^exponent`, if both factors are exact so that one operation
/// rounds it correctly.
pub(super) fn exact_product(digits: u64, exponent: i64) -> Option<f64> {
    let power = EXACT_POWERS_OF_TEN.get(usize::try_from(exponent.unsigned_abs()).ok()?)?;
    let digits = (digits < 1 << f64::MANTISSA_DIGITS).then_some(digits as i64 as f64)?;
    Some(if exponent < 0 { digits / power } else { digits * power })
}

/// The powers of ten that a word of digits can shift by.
const POWERS_OF_TEN: [u64; 9] =
    [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// Takes the digits at the start of `text`, appends them to `value`, and returns their number.
/// The value wraps after 19 digits.
#[inline(always)]
fn take_digits(text: &mut &[u8], value: &mut u64) -> usize {
    let before = text.len();
    while let [digit @ b'0'..=b'9', rest @ ..] = *text {
        *value = value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
        *text = rest;
    }
    before - text.len()
}

/// Like [`take_digits`], but quicker for more than a few.
#[inline(always)]
fn take_many_digits(text: &mut &[u8], value: &mut u64) -> usize {
    let Some((first, count @ 1..)) = text.first_chunk().map(|&bytes| leading_digits(bytes)) else {
        return take_digits(text, value);
    };
    *value = value.wrapping_mul(POWERS_OF_TEN[count]).wrapping_add(first.into());
    *text = &text[count..];
    if count < 8 { count } else { count + take_digits(text, value) }
}

/// The length of the literal `1.5e-3` that starts `text`, and the nearest `f64` if that is quick
/// to find. The point is optional, and an `e` without an exponent is not part of it.
#[inline(always)]
pub(crate) fn scan_decimal(text: &[u8]) -> (usize, Option<f64>) {
    let (mut rest, mut digits, mut exponent) = (text, 0, 0);
    let (whole_len, mut fraction_len) = (take_digits(&mut rest, &mut digits), 0);
    if let [b'.', fraction @ ..] = rest {
        rest = fraction;
        fraction_len = take_many_digits(&mut rest, &mut digits);
    }
    let (mut sign, mut exponent_len) = (b'+', 0);
    if let [b'e' | b'E', b'-' | b'+', b'0'..=b'9', ..] | [b'e' | b'E', b'0'..=b'9', ..] = *rest {
        sign = rest[1];
        rest = if sign.is_ascii_digit() { &rest[1..] } else { &rest[2..] };
        exponent_len = take_digits(&mut rest, &mut exponent);
    }
    let value = (whole_len + fraction_len <= 19 && exponent_len < 10).then(|| {
        let exponent = if sign == b'-' { -(exponent as i64) } else { exponent as i64 };
        exact_product(digits, exponent - fraction_len as i64)
    });
    (text.len() - rest.len(), value.flatten())
}

impl Float {
    /// Reads a decimal literal such as `-1.5e-3`. `None` if `text` is anything else.
    ///
    /// As in MLIR, a value for a format narrower than `f64` is rounded to `f64` first. Unlike in
    /// MLIR, a value for a wider format is not, and so keeps its range and precision.
    pub fn parse(kind: FloatKind, text: &[u8]) -> Option<Self> {
        let magnitude = text.strip_prefix(b"-").unwrap_or(text);
        let (length, value) = scan_decimal(magnitude);
        if length < magnitude.len() || !magnitude.first()?.is_ascii_digit() {
            return None;
        }
        match value.filter(|_| kind.width() <= 64) {
            Some(value) if length < text.len() => Some(Self::from_f64(kind, -value)),
            Some(value) => Some(Self::from_f64(kind, value)),
            None => Self::parse_any(kind, text),
        }
    }

    /// Reads a well-formed literal of any length and exponent.
    fn parse_any(kind: FloatKind, text: &[u8]) -> Option<Self> {
        let text = std::str::from_utf8(text).ok()?;
        if kind.width() <= 64 {
            return Some(Self::from_f64(kind, text.parse().ok()?));
        }
        Some(Self::compute_in_quad(kind, |round| {
            Quad::from_str_r(text, round).expect("the literal is well formed")
        }))
    }
}
