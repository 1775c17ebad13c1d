//! Writing numbers and strings.

use crate::operands::{Encoding, FloatFormat, NumberType, string_bytes};

/// Appends the first `length` of `bytes`. A copy of a fixed size needs no call and no branch.
#[inline(always)]
pub fn write_prefix<const N: usize>(out: &mut Vec<u8>, bytes: &[u8; N], length: usize) {
    let end = out.len() + length;
    out.extend_from_slice(bytes);
    out.truncate(end);
}

/// Most of a text is ids, so the digits of a number that has at most eight are found side by side.
#[inline]
pub fn write_integer(out: &mut Vec<u8>, value: u32) {
    if value >= 100_000_000 {
        return write_long(out, value.into());
    }
    let quads = u64::from(value / 10_000) | u64::from(value % 10_000) << 32;
    let hundreds = (quads * 10_486) >> 20 & 0x7f_0000_007f;
    let pairs = hundreds | (quads - 100 * hundreds) << 16;
    let tens = (pairs * 103) >> 10 & 0x000f_000f_000f_000f;
    let digits = tens | (pairs - 10 * tens) << 8;
    let zeros = (digits | 1 << 56).trailing_zeros() as usize / 8;
    let text = (digits | u64::from_le_bytes([b'0'; 8])) >> (8 * zeros);
    write_prefix(out, &text.to_le_bytes(), 8 - zeros);
}

fn write_long(out: &mut Vec<u8>, value: u64) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// Appends the literal that `words` encode, and tells whether `ty` has literals.
pub fn write_number(out: &mut Vec<u8>, ty: NumberType, words: &[u32]) -> bool {
    let (bits, signed) = match *words {
        [word] => (u64::from(word), i64::from(word as i32)),
        [low, high] => {
            let bits = u64::from(high) << 32 | u64::from(low);
            (bits, bits as i64)
        }
        _ => return false,
    };
    match ty.encoding {
        Encoding::Signed if signed < 0 => {
            out.push(b'-');
            write_long(out, signed.unsigned_abs());
        }
        Encoding::Signed | Encoding::Unsigned => match u32::try_from(bits) {
            Ok(word) => write_integer(out, word),
            Err(_) => write_long(out, bits),
        },
        _ if let Some(format) = FloatFormat::of(ty) => write_float(out, format, bits),
        _ => return false,
    }
    true
}

fn write_float(out: &mut Vec<u8>, format: FloatFormat, bits: u64) {
    let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
    match format {
        FloatFormat::F32 if single.is_normal() || single == 0.0 => {
            write_decimal(out, single.into(), 9);
        }
        FloatFormat::F64 if double.is_normal() || double == 0.0 => write_decimal(out, double, 17),
        _ => format.unpack(bits).write_hex(out),
    }
}

/// Appends `value` as C's `%g` does with this many significant digits.
fn write_decimal(out: &mut Vec<u8>, value: f64, precision: usize) {
    if value.is_sign_negative() {
        out.push(b'-');
    }
    let magnitude = value.abs();
    if magnitude < 1e9 && magnitude == f64::from(magnitude as u32) {
        return write_integer(out, magnitude as u32);
    }
    let scientific = format!("{magnitude:.*e}", precision - 1);
    let (mantissa, exponent) = scientific.split_once('e').expect("the format has an exponent");
    let exponent: i32 = exponent.parse().expect("the exponent is a number");
    let digits = mantissa.replace('.', "");
    let digits = digits.trim_end_matches('0').as_bytes();

    let is_scientific = exponent < -4 || exponent >= precision as i32;
    let whole_digits = if is_scientific { 1 } else { exponent + 1 };
    if whole_digits <= 0 {
        out.extend_from_slice(&b"0.000"[..(2 - whole_digits) as usize]);
        return out.extend_from_slice(digits);
    }
    let (whole, fraction) = digits.split_at(digits.len().min(whole_digits as usize));
    out.extend_from_slice(whole);
    out.extend(std::iter::repeat_n(b'0', whole_digits as usize - whole.len()));
    if !fraction.is_empty() {
        out.push(b'.');
        out.extend_from_slice(fraction);
    }
    if is_scientific {
        out.extend_from_slice(format!("e{exponent:+03}").as_bytes());
    }
}

/// Appends the string at the start of `words`, without its quotes.
pub fn write_escaped(out: &mut Vec<u8>, words: &[u32]) {
    for byte in string_bytes(words) {
        if matches!(byte, b'"' | b'\\') {
            out.push(b'\\');
        }
        out.push(byte);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_half_of_an_integer_has_its_digits() {
        let halves = (0..10_000).flat_map(|half| [half, half * 10_000, half * 10_001]);
        for value in halves.chain([100_000_000, u32::MAX]) {
            let mut text = Vec::new();
            write_integer(&mut text, value);
            assert_eq!(text, value.to_string().as_bytes());
        }
    }
}
