//! Floats to text, byte for byte as MLIR prints them.

use std::fmt;
use std::num::NonZeroU32;

use super::decimal::{Decimal, digits_in};
use super::parse::exact_product;
use super::{Class, Float, FloatKind};
use crate::number::digits::{ZEROS, eight_digits};

/// How a float was written.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FloatStyle {
    /// As a number with a decimal point.
    Decimal,
    /// As its bits, which can only be read back together with the type.
    Hex,
}

/// The significant digits of the short form.
const SHORT_PRECISION: u32 = 6;

/// The most zeros that the long form spends on avoiding an exponent.
const MAX_PADDING: i32 = 3;

impl Float {
    /// Appends the first of these forms that reads back as the same value:
    ///
    /// 1. the short form, `1.500000e+00`;
    /// 2. the long form with all the format's digits, `0.699999988` or `1.17549435E-38`, unless it
    ///    would look like an integer;
    /// 3. the bits, `0x7FC00000`.
    pub fn write(&self, out: &mut Vec<u8>) -> FloatStyle {
        // The same code three times, of which two are specialized to a constant format.
        let is_decimal = match self.kind {
            FloatKind::F32 => Self::from_bits(FloatKind::F32, self.bits()).write_decimal(out),
            FloatKind::F64 => Self::from_bits(FloatKind::F64, self.bits()).write_decimal(out),
            _ => self.write_decimal(out),
        };
        if is_decimal {
            return FloatStyle::Decimal;
        }
        self.write_hex(out);
        FloatStyle::Hex
    }

    /// Appends the short or the long form, or returns false.
    #[inline(always)]
    fn write_decimal(self, out: &mut Vec<u8>) -> bool {
        let negative = self.is_negative();
        let (significand, exponent) = match self.class() {
            Class::Finite { significand, exponent } => (significand, exponent),
            Class::Zero => {
                write_short(negative, Decimal { digits: 0, exponent: 0 }, out);
                return true;
            }
            Class::Infinite | Class::Nan { .. } => return false,
        };
        let precision = 2 + digits_in(self.kind.precision());
        let long = Decimal::new(significand, exponent, precision);
        if self.kind != FloatKind::F32 || may_be_short(significand, long) {
            let short = Decimal::new(significand, exponent, SHORT_PRECISION);
            if self.abs().is_read_from(short) {
                write_short(negative, short, out);
                return true;
            }
        }
        write_long(negative, long, precision, out)
    }

    /// Whether parsing the short form `decimal` gives this value.
    #[inline(always)]
    fn is_read_from(self, decimal: Decimal) -> bool {
        match exact_product(decimal.digits as u64, decimal.exponent.into()) {
            Some(value) if self.kind.width() <= 64 => Self::from_f64(self.kind, value) == self,
            _ => {
                let mut text = Vec::with_capacity(16);
                write_short(false, decimal, &mut text);
                Self::parse(self.kind, &text) == Some(self)
            }
        }
    }

    fn write_hex(self, out: &mut Vec<u8>) {
        let bits = self.bits();
        let nibbles = (0..(bits | 1).ilog2() / 4 + 1).rev().map(|index| bits >> (4 * index) & 15);
        out.extend_from_slice(b"0x");
        out.extend(nibbles.map(|nibble| b"0123456789ABCDEF"[nibble as usize]));
    }
}

/// Appends `f32`s, given as little-endian bytes, each followed by `, `.
///
/// The digits of several are worked out before any is written. Each takes a long chain of steps,
/// and the processor can overlap those only while no branch waits for one.
pub(crate) fn write_f32_list(values: &[[u8; 4]], out: &mut Vec<u8>) {
    const AT_ONCE: usize = 16;
    let mut longs = [None; AT_ONCE];
    for values in values.chunks(AT_ONCE) {
        let values = values.iter().map(|&bytes| f32::from_le_bytes(bytes));
        values.clone().zip(&mut longs).for_each(|(value, long)| *long = long_fraction(value));
        for (value, long) in values.zip(&longs) {
            match *long {
                Some(long) => long.write(value.is_sign_negative(), out),
                None => _ = Float::from(value).write(out),
            }
            out.extend_from_slice(b", ");
        }
    }
}

/// The digits of `value`, if it is quick to see that it is written as a [`Fraction`].
#[inline(always)]
fn long_fraction(value: f32) -> Option<Fraction> {
    let bits = value.abs().to_bits();
    let (significand, exponent) = (bits & 0x7F_FFFF | 0x80_0000, (bits >> 23) as i32 - 150);
    let long = Decimal::of_fraction(significand, exponent, 9)?;
    let fraction = Fraction::of(long)?;
    std::hint::select_unpredictable(may_be_short(significand.into(), long), None, Some(fraction))
}

/// Whether the `f32` with this significand and long form can be near a number of six digits.
///
/// Any number that reads as it is within half a step, and it is `significand` steps from zero.
/// The long form is off by less than 2 in the last of its nine digits.
#[inline(always)]
fn may_be_short(significand: u128, long: Decimal) -> bool {
    let digits = long.digits as u32;
    let distance = (digits % 1000).min(1000 - digits % 1000).saturating_sub(3);
    let has_nine_digits = (100_000_000..1_000_000_000).contains(&digits);
    !has_nine_digits | (2 * significand as u64 * u64::from(distance) <= digits.into())
}

/// A number such as `0.00123456789`, as most weights are written.
#[derive(Clone, Copy)]
struct Fraction {
    nine_digits: NonZeroU32,
    /// The zeros between the point and the digits.
    zeros: u32,
}

impl Fraction {
    #[inline(always)]
    fn of(decimal: Decimal) -> Option<Self> {
        let (digits @ 100_000_000..1_000_000_000, -11..=-9) = (decimal.digits, decimal.exponent)
        else {
            return None;
        };
        Some(Self {
            nine_digits: NonZeroU32::new(digits as u32)?,
            zeros: (-9 - decimal.exponent) as u32,
        })
    }

    /// Has no branch on the digits.
    #[inline(always)]
    fn write(self, negative: bool, out: &mut Vec<u8>) {
        let digits = self.nine_digits.get();
        let (first, rest) = (digits / 100_000_000, eight_digits(digits % 100_000_000));
        let start = out.len() + usize::from(negative) + 2 + self.zeros as usize;
        let prefix = u64::from_le_bytes(*b"-0.00000") >> (8 * u32::from(!negative));
        out.extend_from_slice(&u128::from(prefix).to_le_bytes());
        let text = &mut out[start..start + 9];
        text[0] = b'0' + first as u8;
        text[1..].copy_from_slice(&(rest | ZEROS).to_le_bytes());
        out.truncate(start + 9 - rest.leading_zeros() as usize / 8);
    }
}

/// Appends `byte` if `condition` holds, without a branch: the signs of data are unpredictable.
fn push_if(condition: bool, byte: u8, out: &mut Vec<u8>) {
    out.push(byte);
    out.truncate(out.len() - usize::from(!condition));
}

/// Appends the form `1.234560e+07`.
fn write_short(negative: bool, decimal: Decimal, out: &mut Vec<u8>) {
    let digits = decimal.digits as u32;
    let log = digits.checked_ilog10().unwrap_or(0);
    let seven = digits * [1_000_000, 100_000, 10_000, 1_000, 100, 10, 1][log as usize];
    let exponent = decimal.exponent + log as i32;
    let power = exponent.unsigned_abs();
    let digit = |number: u32, place: u32| b'0' + (number / place % 10) as u8;

    let mut text = *b"0.000000e+00";
    text[..8].copy_from_slice(&(eight_digits(seven) | ZEROS).to_le_bytes());
    (text[0], text[1], text[7]) = (text[1], b'.', b'0');
    text[9..].copy_from_slice(&[sign(exponent), digit(power, 10), digit(power, 1)]);
    push_if(negative, b'-', out);
    out.extend_from_slice(&text);
    if power >= 100 {
        out.truncate(out.len() - 2);
        out.extend_from_slice(itoa::Buffer::new().format(power).as_bytes());
    }
}

/// Appends the form `123.456`, `0.00123` or `1.23E+9`, or returns false for a plain integer.
#[inline(always)]
fn write_long(negative: bool, decimal: Decimal, precision: u32, out: &mut Vec<u8>) -> bool {
    let Some(fraction) = Fraction::of(decimal) else {
        return write_any_long(negative, decimal, precision, out);
    };
    fraction.write(negative, out);
    true
}

fn write_any_long(negative: bool, decimal: Decimal, precision: u32, out: &mut Vec<u8>) -> bool {
    let mut buffer = itoa::Buffer::new();
    let padded = match u64::try_from(decimal.digits) {
        Ok(digits) => buffer.format(digits),
        Err(_) => buffer.format(decimal.digits),
    };
    let mut digits = padded.as_bytes();
    // How many places the point is after the start of the digits.
    let point = digits.len() as i32 + decimal.exponent;
    while let [rest @ .., b'0'] = digits {
        digits = rest;
    }
    let trailing_zeros = point - digits.len() as i32;
    if (0..=MAX_PADDING).contains(&trailing_zeros) && point <= precision as i32 {
        return false;
    }

    push_if(negative, b'-', out);
    if trailing_zeros >= 0 || point <= -MAX_PADDING {
        out.extend_from_slice(&[digits[0], b'.']);
        out.extend_from_slice(if digits.len() > 1 { &digits[1..] } else { b"0" });
        out.extend_from_slice(&[b'E', sign(point - 1)]);
        out.extend_from_slice(buffer.format((point - 1).unsigned_abs()).as_bytes());
    } else if point > 0 {
        let (whole, fraction) = digits.split_at(point as usize);
        out.extend_from_slice(whole);
        out.push(b'.');
        out.extend_from_slice(fraction);
    } else {
        out.extend_from_slice(b"0.00");
        out.truncate(out.len() - (point + 2) as usize);
        out.extend_from_slice(digits);
    }
    true
}

fn sign(exponent: i32) -> u8 {
    if exponent < 0 { b'-' } else { b'+' }
}

impl fmt::Debug for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.write(&mut text);
        write!(f, "{} : {}", text.escape_ascii(), self.kind.name())
    }
}

#[test]
fn no_number_of_six_digits_is_ruled_out() {
    for (digits, exponent) in (100_000..1_000_000).step_by(97).zip((-44..32).cycle()) {
        let value = Float::parse(FloatKind::F32, format!("{digits}e{exponent}").as_bytes());
        if let Some(Class::Finite { significand, exponent }) = value.map(Float::class) {
            assert!(may_be_short(significand, Decimal::new(significand, exponent, 9)));
        }
    }
}
