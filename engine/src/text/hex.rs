//! Bytes as hexadecimal digits.
//!
//! Both directions are free of branches and tables, so that they compile to vector code.

/// The two upper-case digits of `byte`.
#[inline]
pub(super) fn digits(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 0xF].map(|nibble| nibble + if nibble < 10 { b'0' } else { b'A' - 10 })
}

/// Appends two digits for each of `bytes`.
pub(super) fn encode(bytes: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    out.resize(start + 2 * bytes.len(), 0);
    for (pair, &byte) in out[start..].as_chunks_mut().0.iter_mut().zip(bytes) {
        *pair = digits(byte);
    }
}

/// The value of a digit, which must be a valid one.
#[inline]
pub(super) fn value(digit: u8) -> u8 {
    (digit & 0xF) + 9 * (digit >> 6)
}

/// The bytes that `text` spells, if it is `0x` and pairs of digits.
pub(super) fn decode(text: &[u8]) -> Option<Vec<u8>> {
    let digits = text.strip_prefix(b"0x")?;
    let (pairs, []) = digits.as_chunks() else { return None };
    let valid = digits.iter().fold(true, |valid, digit| valid & digit.is_ascii_hexdigit());
    valid.then(|| pairs.iter().map(|&[high, low]| value(high) << 4 | value(low)).collect())
}
