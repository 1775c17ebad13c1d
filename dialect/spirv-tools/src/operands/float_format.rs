//! The fields of a float, and its hexadecimal spelling.
//!
//! Assembly has no word for an infinity or a NaN. The top exponent is written like any other, so
//! `0x1p+128` is an infinite `f32` and `0x1.8p+128` is a NaN.

use super::{Encoding, NumberType};

/// A binary float with a sign bit and a hidden leading one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FloatFormat {
    exponent_bits: u32,
    fraction_bits: u32,
}

/// The magnitude `significand * 2^exponent`, with a sign.
#[derive(Clone, Copy)]
pub struct Scaled {
    pub is_negative: bool,
    pub significand: u64,
    pub exponent: i64,
}

impl FloatFormat {
    pub const F32: Self = Self { exponent_bits: 8, fraction_bits: 23 };
    pub const F64: Self = Self { exponent_bits: 11, fraction_bits: 52 };
    const E4M3: Self = Self { exponent_bits: 4, fraction_bits: 3 };

    /// The format of `ty`, if assembly has literals for it.
    pub fn of(ty: NumberType) -> Option<Self> {
        Some(match (ty.encoding, ty.width) {
            (Encoding::Ieee, 16) => Self { exponent_bits: 5, fraction_bits: 10 },
            (Encoding::Ieee, 32) => Self::F32,
            (Encoding::Ieee, 64) => Self::F64,
            (Encoding::BFloat16, 16) => Self { exponent_bits: 8, fraction_bits: 7 },
            (Encoding::E4M3, 8) => Self::E4M3,
            (Encoding::E5M2, 8) => Self { exponent_bits: 5, fraction_bits: 2 },
            _ => return None,
        })
    }

    fn bias(self) -> i64 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    fn top_exponent(self) -> u64 {
        (1 << self.exponent_bits) - 1
    }

    fn fraction_mask(self) -> u64 {
        (1 << self.fraction_bits) - 1
    }

    fn sign_bit(self) -> u64 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    /// Whether `bits` are neither an infinity nor a NaN.
    pub fn is_finite(self, bits: u64) -> bool {
        let top = self.top_exponent() << self.fraction_bits;
        // This format has no infinity, and one NaN.
        let special = if self == Self::E4M3 { top | self.fraction_mask() } else { top };
        bits & special != special
    }

    /// The value that `bits` are written as.
    pub fn unpack(self, bits: u64) -> Scaled {
        let biased = (bits >> self.fraction_bits) & self.top_exponent();
        Scaled {
            is_negative: bits & self.sign_bit() != 0,
            significand: (bits & self.fraction_mask())
                | u64::from(biased != 0) << self.fraction_bits,
            exponent: biased.max(1) as i64 - self.bias() - i64::from(self.fraction_bits),
        }
    }

    /// The bits of `value`, rounded toward zero, unless it is past the top exponent.
    pub fn pack(self, value: Scaled) -> Option<u64> {
        let sign = if value.is_negative { self.sign_bit() } else { 0 };
        if value.significand == 0 {
            return Some(sign);
        }
        let zeros = value.significand.leading_zeros();
        let biased = value.exponent + i64::from(63 - zeros) + self.bias();
        if biased > self.top_exponent() as i64 {
            return None;
        }
        let dropped = i64::from(63 - self.fraction_bits) + (1 - biased).max(0);
        let significand = (value.significand << zeros).unbounded_shr(dropped.min(64) as u32);
        let exponent = (biased.max(0) as u64) << self.fraction_bits;
        Some(sign | exponent | (significand & self.fraction_mask()))
    }

    /// The value of `bits`.
    pub fn to_f64(self, bits: u64) -> f64 {
        if self == Self::F64 {
            return f64::from_bits(bits);
        }
        let value = self.unpack(bits);
        let magnitude = match (self.is_finite(bits), bits & self.fraction_mask()) {
            (true, _) => value.significand as f64 * 2f64.powi(value.exponent as i32),
            (false, 0) => f64::INFINITY,
            (false, _) => f64::NAN,
        };
        if value.is_negative { -magnitude } else { magnitude }
    }

    /// The bits of an infinity, if there is one.
    pub fn infinity(self, is_negative: bool) -> Option<u64> {
        let bits = self.pack(Scaled { is_negative, significand: 1, exponent: self.bias() + 1 })?;
        if self.is_finite(bits) { None } else { Some(bits) }
    }
}

impl Scaled {
    /// Reads what follows the sign and `0x` in a literal such as `-0x1.8p+3`.
    pub fn parse_hex(is_negative: bool, text: &str) -> Option<Self> {
        let (digits, exponent) = text.split_once(['p', 'P'])?;
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        if whole.is_empty() && fraction.is_empty() {
            return None;
        }
        let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
        let mut significand = 0u64;
        for digit in whole.chars().chain(fraction.chars()) {
            let digit = u64::from(digit.to_digit(16)?);
            if significand >> 60 == 0 {
                significand = significand << 4 | digit;
            } else {
                exponent += 4;
            }
        }
        Some(Self { is_negative, significand, exponent })
    }

    /// Appends the literal, with one digit before the point.
    pub fn write_hex(self, out: &mut Vec<u8>) {
        out.extend_from_slice(if self.is_negative { b"-0x" } else { b"0x" });
        if self.significand == 0 {
            return out.extend_from_slice(b"0p+0");
        }
        let zeros = self.significand.leading_zeros();
        let mut fraction = self.significand << zeros << 1;
        out.extend_from_slice(if fraction == 0 { b"1" } else { b"1." });
        while fraction != 0 {
            out.push(b"0123456789abcdef"[(fraction >> 60) as usize]);
            fraction <<= 4;
        }
        let exponent = self.exponent + i64::from(63 - zeros);
        out.extend_from_slice(if exponent < 0 { b"p" } else { b"p+" });
        out.extend_from_slice(itoa::Buffer::new().format(exponent).as_bytes());
    }
}
