//! Short numbers in decimal. Those in names and floats are most of the digits in a large file.

/// Appends `number` in decimal.
#[inline(always)]
pub(crate) fn append_decimal(out: &mut Vec<u8>, number: u32) {
    let Some((digits, count)) = decimal_word(number) else { return append_long(out, number) };
    let end = out.len() + count;
    out.extend_from_slice(&digits.to_le_bytes());
    out.truncate(end);
}

/// The digits of `number`, with the first lowest, and how many there are, if that is at most eight.
#[inline(always)]
pub(crate) fn decimal_word(number: u32) -> Option<(u64, usize)> {
    let digits = (number < 100_000_000).then(|| eight_digits(number))?;
    let zeros = (digits | 1 << 56).trailing_zeros() / 8;
    Some(((digits | ZEROS) >> (8 * zeros), 8 - zeros as usize))
}

/// Turns the values of eight digits into their characters.
pub(crate) const ZEROS: u64 = u64::from_ne_bytes([b'0'; 8]);

/// The values of the eight digits of `number`, worked out in the bytes of one word with no branch.
#[inline(always)]
pub(crate) fn eight_digits(number: u32) -> u64 {
    // Two lanes of four digits, then four of two, then eight of one. The first digit is lowest.
    let fours = u64::from(number / 10_000) | u64::from(number % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007F_0000_007F;
    let twos = hundreds | (fours - hundreds * 100) << 16;
    let tens = ((twos * 103) >> 10) & 0x000F_000F_000F_000F;
    tens | (twos - tens * 10) << 8
}

/// The value and the number of the digits that start `bytes`. The value of none means nothing.
#[inline(always)]
pub(crate) fn leading_digits(bytes: [u8; 8]) -> (u32, usize) {
    const EACH: u64 = u64::from_ne_bytes([1; 8]);
    let values = u64::from_le_bytes(bytes) ^ ZEROS;
    // A carry can only spoil what follows a byte that is no digit.
    let others = (values.wrapping_add(0x76 * EACH) | values) & (0x80 * EACH);
    let count = others.trailing_zeros() / 8;
    let ones = values.wrapping_shl(64 - 8 * count);
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    ((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32, count as usize)
}

#[cold]
fn append_long(out: &mut Vec<u8>, number: u32) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

#[test]
fn every_length_and_lane_is_right() {
    let powers = (0..10).map(|power| 10_u32.pow(power)).flat_map(|it| [it - 1, it, it + 1]);
    for number in (0..10_000).flat_map(|lane| [lane, lane * 10_001]).chain(powers) {
        let mut text = b"%".to_vec();
        append_decimal(&mut text, number);
        assert_eq!(text, format!("%{number}").as_bytes());
    }
}

#[test]
fn digits_end_at_any_other_byte() {
    for (count, other) in (1..8).flat_map(|count| (0..=u8::MAX).map(move |other| (count, other))) {
        let mut bytes = *b"98765432";
        bytes[count] = other;
        let value = 98_765_432 / 10_u32.pow(8 - count as u32);
        assert!(other.is_ascii_digit() || leading_digits(bytes) == (value, count));
    }
    assert_eq!(leading_digits(*b"09876543"), (9_876_543, 8));
}
