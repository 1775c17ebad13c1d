//! Looking at sixteen bytes of text at once.

use wide::u8x16;

/// Sixteen bytes of text. Its methods give a bit for each byte, with the first lowest.
#[derive(Clone, Copy)]
pub(super) struct Chunk(u8x16);

impl Chunk {
    pub const LEN: usize = 16;

    /// The bytes from `offset` on, unless the text ends sooner.
    #[inline(always)]
    pub fn at(text: &[u8], offset: usize) -> Option<Self> {
        text.get(offset..offset + Self::LEN)?.first_chunk().map(|&bytes| Self(u8x16::new(bytes)))
    }

    /// The first `length` bytes, and zeros after them.
    #[inline(always)]
    pub fn prefix(self, length: usize) -> u128 {
        static MASKS: [[u8; Chunk::LEN]; 2] = [[u8::MAX; _], [0; _]];
        let mask = MASKS.as_flattened()[Self::LEN - length.min(Self::LEN)..].first_chunk();
        u128::from_le_bytes(mask.map_or(self.0, |&mask| self.0 & u8x16::new(mask)).to_array())
    }

    /// The first eight bytes, with the first highest.
    #[inline(always)]
    pub fn big_endian_word(self) -> u64 {
        (u128::from_le_bytes(self.0.to_array()) as u64).swap_bytes()
    }

    /// The bytes that are one of `wanted`.
    #[inline(always)]
    pub fn any_of<const N: usize>(self, wanted: &[u8; N]) -> u32 {
        let each = wanted.iter().map(|&byte| self.0.cmp_eq(u8x16::splat(byte)));
        bits(each.fold(u8x16::splat(0), |all, one| all | one))
    }

    /// How many bytes at the start can be the name after a `%` or a `^`: digits, or else anything
    /// that a keyword can have, and dashes.
    #[inline(always)]
    pub fn name_length(self) -> usize {
        let others = within(self.0 | u8x16::splat(0x20), b'a', b'z')
            | within(self.0, b'-', b'.')
            | self.0.cmp_eq(u8x16::splat(b'_'))
            | self.0.cmp_eq(u8x16::splat(b'$'));
        let digits = bits(within(self.0, b'0', b'9'));
        let unless_number = (digits & 1).wrapping_sub(1);
        (digits | bits(others) & unless_number).trailing_ones() as usize
    }
}

#[inline(always)]
fn within(bytes: u8x16, first: u8, last: u8) -> u8x16 {
    let offsets = bytes - u8x16::splat(first);
    offsets.min(u8x16::splat(last - first)).cmp_eq(offsets)
}

#[inline(always)]
fn bits(chosen: u8x16) -> u32 {
    chosen.move_mask() as u32
}
