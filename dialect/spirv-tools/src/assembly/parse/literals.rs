//! Reading numbers and strings.

use super::lexer::string_end;
use crate::assembly::plain_number;
use crate::operands::{Encoding, FloatFormat, NumberType, Scaled};

/// Appends the words of the literal `text`, or says what is wrong with it.
#[inline(always)]
pub fn encode_number(words: &mut Vec<u32>, ty: NumberType, text: &[u8]) -> Result<(), String> {
    match (ty, plain_number(text)) {
        (NumberType::U32, Some(number)) | (NumberType::I32, Some(number @ ..0x8000_0000)) => {
            words.push(number);
            Ok(())
        }
        _ => encode_any_number(words, ty, text),
    }
}

fn encode_any_number(words: &mut Vec<u32>, ty: NumberType, text: &[u8]) -> Result<(), String> {
    let literal = Literal::split(str::from_utf8(text).unwrap_or_default());
    let bits = match (ty.is_integer(), ty.width, FloatFormat::of(ty)) {
        (true, 1..=64, _) => literal.integer(ty),
        (false, _, Some(format)) => literal.float(format),
        _ => return Err(format!("has no literal for {}; give its words as !0x...", describe(ty))),
    };
    let bits =
        bits.ok_or_else(|| format!("expects {}, not {}", describe(ty), super::quote(text)))?;
    words.extend_from_slice(&[bits as u32, (bits >> 32) as u32][..ty.words()]);
    Ok(())
}

/// The type of a number that stands where the grammar does not say what is expected.
pub fn guess_type(text: &[u8]) -> NumberType {
    match text {
        _ if text.contains(&b'.') => NumberType::F32,
        [b'-', ..] => NumberType::I32,
        _ => NumberType::U32,
    }
}

fn describe(NumberType { width, encoding }: NumberType) -> String {
    let kind = match encoding {
        Encoding::Unsigned => "an unsigned integer",
        Encoding::Signed => "a signed integer",
        _ => "a float",
    };
    format!("{kind} of {width} bits")
}

/// The text of a number.
struct Literal<'a> {
    is_negative: bool,
    is_hex: bool,
    /// What follows the sign and `0x`.
    digits: &'a str,
}

impl<'a> Literal<'a> {
    fn split(text: &'a str) -> Self {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let hex = unsigned.strip_prefix("0x").or(unsigned.strip_prefix("0X"));
        let digits = hex.unwrap_or(unsigned);
        Self { is_negative: text.starts_with('-'), is_hex: hex.is_some(), digits }
    }

    /// The value, extended to 64 bits. Hexadecimal digits can also give the bits of a signed one.
    fn integer(&self, NumberType { width, encoding }: NumberType) -> Option<u64> {
        let radix = match self.digits.as_bytes() {
            [b'+', ..] => return None,
            _ if self.is_hex => 16,
            [b'0', ..] => 8,
            _ => 10,
        };
        let magnitude = u64::from_str_radix(self.digits, radix).ok()?;
        let (unused, sign_bit) = (64 - width, 1 << (width - 1));
        let fits = magnitude.leading_zeros() >= unused;
        match (encoding == Encoding::Signed, self.is_negative) {
            (false, false) if fits => Some(magnitude),
            (true, true) if magnitude <= sign_bit => Some(magnitude.wrapping_neg()),
            (true, false) if magnitude < sign_bit || self.is_hex && fits => {
                Some(((magnitude << unused) as i64 >> unused) as u64)
            }
            _ => None,
        }
    }

    /// The bits. A decimal is rounded to the nearest `f32` or `f64`, and from there toward zero.
    fn float(&self, format: FloatFormat) -> Option<u64> {
        let Self { is_negative, is_hex, digits } = *self;
        if is_hex {
            let value = Scaled::parse_hex(is_negative, digits)?;
            return format.pack(value).or_else(|| format.infinity(is_negative));
        }
        if !digits.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            return None;
        }
        let magnitude = match format {
            FloatFormat::F64 => format.unpack(digits.parse::<f64>().ok()?.to_bits()),
            _ => FloatFormat::F32.unpack(digits.parse::<f32>().ok()?.to_bits().into()),
        };
        format.pack(Scaled { is_negative, ..magnitude }).filter(|&bits| format.is_finite(bits))
    }
}

/// Appends the words of the quoted string `text`. The file's `line_ending` is a line feed in it.
pub fn encode_string(words: &mut Vec<u32>, text: &[u8], line_ending: &[u8]) -> Result<(), String> {
    let contents = match (text, string_end(text, 1)) {
        ([b'"', ..], None) => return Err("has a string with no closing quote".into()),
        ([b'"', contents @ .., _], Some(end)) if end == text.len() => contents,
        _ => return Err(format!("expects a string in quotes, not {}", super::quote(text))),
    };
    let (mut word, mut shift, mut rest) = (0, 0, contents);
    while let [first, after @ ..] = rest {
        let byte;
        (byte, rest) = match (first, after) {
            (b'\\', [escaped, after @ ..]) => (*escaped, after),
            (b'\r', _) if let Some(after) = rest.strip_prefix(line_ending) => (b'\n', after),
            _ => (*first, after),
        };
        if byte == 0 {
            return Err("has a zero byte in a string".into());
        }
        word |= u32::from(byte) << shift;
        shift += 8;
        if shift == u32::BITS {
            words.push(word);
            (word, shift) = (0, 0);
        }
    }
    words.push(word);
    Ok(())
}
