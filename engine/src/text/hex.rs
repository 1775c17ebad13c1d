//! Bytes as hexadecimal digits.
//!
//! Both directions are free of branches and tables, so that they compile to vector code.

use wide::u8x16;

/// The two upper-case digits of `byte`.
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
pub(super) fn value(digit: u8) -> u8 {
    (digit & 0xF) + 9 * (digit >> 6)
}

fn are_digits(chunk: [u8; 16]) -> bool {
    let beyond = |bytes: u8x16, first, count: u8| {
        (bytes - u8x16::splat(first)).saturating_sub(u8x16::splat(count - 1))
    };
    let bytes = u8x16::new(chunk);
    beyond(bytes, b'0', 10).min(beyond(bytes | u8x16::splat(0x20), b'a', 6)) == u8x16::splat(0)
}

/// The bytes that `text` spells, if it is `0x` and pairs of digits.
pub(super) fn decode(text: &[u8]) -> Option<Vec<u8>> {
    decode_digits(text.strip_prefix(b"0x")?)
}

/// The same without the `0x`. The bytes are written once, into the collection that keeps them.
pub(super) fn decode_digits<Bytes: FromIterator<u8>>(digits: &[u8]) -> Option<Bytes> {
    let (pairs, []) = digits.as_chunks() else { return None };
    let (chunks, rest) = digits.as_chunks();
    let valid =
        chunks.iter().all(|&chunk| are_digits(chunk)) && rest.iter().all(u8::is_ascii_hexdigit);
    let byte = |&pair| {
        let pair = u16::from_le_bytes(pair);
        let values = (pair & 0x0F0F) + 9 * (pair >> 6 & 0x0101);
        (values << 4 | values >> 8) as u8
    };
    valid.then(|| pairs.iter().map(byte).collect())
}

#[test]
fn only_digits_are_decoded() {
    for (byte, at) in (0..=u8::MAX).flat_map(|byte| [(byte, 2), (byte, 17), (byte, 19)]) {
        let mut text = *b"0x0123456789aBcDeF00";
        text[at] = byte;
        let decoded = decode(&text).inspect(|_| assert!(byte.is_ascii_hexdigit()));
        let mut encoded = b"0X".to_vec();
        encode(&decoded.unwrap_or_default(), &mut encoded);
        assert_eq!(encoded == text.to_ascii_uppercase(), byte.is_ascii_hexdigit());
    }
}
