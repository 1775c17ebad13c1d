//! Decimal literals to floats.

use rustc_apfloat::Float as _;
use rustc_apfloat::ieee::Quad;

use super::{Float, FloatKind};

/// The powers of ten that an `f64` holds exactly.
const EXACT_POWERS_OF_TEN: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
];

/// The `f64` nearest to `digits * 10^exponent`, if both factors are exact so that one operation
/// rounds it correctly.
#[inline]
pub(super) fn exact_product(digits: u64, exponent: i64) -> Option<f64> {
    let power = EXACT_POWERS_OF_TEN.get(usize::try_from(exponent.unsigned_abs()).ok()?)?;
    let digits = (digits < 1 << f64::MANTISSA_DIGITS).then_some(digits as i64 as f64)?;
    Some(if exponent < 0 { digits / power } else { digits * power })
}

/// Takes the digits at the start of `text`, appends them to `value`, and returns their number.
/// The value wraps after 19 digits.
#[inline]
fn take_digits(text: &mut &[u8], value: &mut u64) -> usize {
    let before = text.len();
    while let [digit @ b'0'..=b'9', rest @ ..] = *text {
        *value = value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
        *text = rest;
    }
    before - text.len()
}

/// Takes the first byte of `text` if it is `byte`.
#[inline]
fn take(text: &mut &[u8], byte: u8) -> bool {
    let found = text.first() == Some(&byte);
    *text = &text[usize::from(found)..];
    found
}

impl Float {
    /// Reads a decimal literal such as `-1.5e-3`. `None` if `text` is anything else.
    ///
    /// As in MLIR, a value for a format narrower than `f64` is rounded to `f64` first. Unlike in
    /// MLIR, a value for a wider format is not, and so keeps its range and precision.
    #[inline(always)]
    pub fn parse(kind: FloatKind, text: &[u8]) -> Option<Self> {
        let rest = &mut &*text;
        let negative = take(rest, b'-');
        let (mut digits, mut exponent) = (0, 0);
        let whole_len = take_digits(rest, &mut digits);
        let fraction_len = if take(rest, b'.') { take_digits(rest, &mut digits) } else { 0 };
        let (mut exponent_negative, mut exponent_len) = (false, None);
        if let [b'e' | b'E', after @ ..] = *rest {
            *rest = after;
            exponent_negative = take(rest, b'-');
            let _ = exponent_negative || take(rest, b'+');
            exponent_len = Some(take_digits(rest, &mut exponent));
        }
        if whole_len == 0 || exponent_len == Some(0) || !rest.is_empty() {
            return None;
        }

        if kind.width() <= 64 && whole_len + fraction_len <= 19 && exponent_len < Some(10) {
            let exponent = if exponent_negative { -(exponent as i64) } else { exponent as i64 };
            if let Some(value) = exact_product(digits, exponent - fraction_len as i64) {
                return Some(Self::from_f64(kind, if negative { -value } else { value }));
            }
        }
        Self::parse_any(kind, text)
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
