//! The numbers in names, which are most of the digits in a large file.

/// Appends `number` in decimal. Up to eight digits are worked out in the bytes of one word, with
/// no branch on how many there are.
#[inline(always)]
pub(crate) fn append_decimal(out: &mut Vec<u8>, number: u32) {
    if number >= 100_000_000 {
        return append_long(out, number);
    }
    // Two lanes of four digits, then four of two, then eight of one. The first digit is lowest.
    let fours = u64::from(number / 10_000) | u64::from(number % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007F_0000_007F;
    let twos = hundreds | (fours - hundreds * 100) << 16;
    let tens = ((twos * 103) >> 10) & 0x000F_000F_000F_000F;
    let digits = tens | (twos - tens * 10) << 8;

    let zeros = (digits | 1 << 56).trailing_zeros() / 8;
    let end = out.len() + 8 - zeros as usize;
    out.extend_from_slice(&((digits | u64::from_ne_bytes([b'0'; 8])) >> (8 * zeros)).to_le_bytes());
    out.truncate(end);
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
