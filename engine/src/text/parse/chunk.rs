//! Looking at sixteen bytes of text at once.

use wide::{CmpLt, i8x16, u8x16, u16x8};

/// Sixteen bytes of text. Its methods give a bit for each byte, with the first lowest.
#[derive(Clone, Copy)]
pub(super) struct Chunk(u8x16);

impl Chunk {
    pub const LEN: usize = 16;
    pub const ZERO: Self = Self(u8x16::ZERO);

    #[inline(always)]
    pub fn new(bytes: &[u8; Self::LEN]) -> Self {
        Self(u8x16::new(*bytes))
    }

    /// The bytes from `offset` on, unless the text ends sooner.
    #[inline(always)]
    pub fn at(text: &[u8], offset: usize) -> Option<Self> {
        text.get(offset..offset + Self::LEN)?.first_chunk().map(Self::new)
    }

    #[inline(always)]
    pub fn bytes(self) -> [u8; Self::LEN] {
        self.0.to_array()
    }

    /// The first `length` bytes, and zeros after them.
    #[inline(always)]
    pub fn prefix(self, length: usize) -> Self {
        static MASKS: [[u8; Chunk::LEN]; 2] = [[u8::MAX; _], [0; _]];
        let mask = MASKS.as_flattened()[Self::LEN - length.min(Self::LEN)..].first_chunk();
        Self(mask.map_or(self.0, |&mask| self.0 & u8x16::new(mask)))
    }

    /// Whether two lists of one length are equal.
    #[inline(always)]
    pub fn are_equal(a: &[Self], b: &[Self]) -> bool {
        let differences = a.iter().zip(b).fold(u8x16::ZERO, |all, (a, b)| all | (a.0 ^ b.0));
        bits(differences.cmp_eq(u8x16::ZERO)) == u16::MAX.into()
    }

    /// This digest of some chunks, with one more in it.
    #[inline(always)]
    pub fn stirred(self, other: Self) -> Self {
        let [own, other]: [u16x8; 2] = [bytemuck::cast(self.0), bytemuck::cast(other.0)];
        Self(bytemuck::cast(own * u16x8::splat(0x9E37) + other))
    }

    /// A hash of the bytes.
    #[inline(always)]
    pub fn hash(self) -> u64 {
        let [low, high]: [u64; 2] = bytemuck::cast(self.0);
        let product = u128::from(low) * u128::from(high ^ 0x9E37_79B9_7F4A_7C15);
        product as u64 ^ (product >> 64) as u64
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

    /// How many bytes come before white space, a comma or a bracket, as follow most names.
    #[inline(always)]
    pub fn until_separator(self) -> usize {
        // The comparison is signed, so that a byte beyond ASCII counts too.
        let low = bytemuck::cast::<_, i8x16>(self.0).cmp_lt(i8x16::splat(b'-' as i8));
        let low: u8x16 = bytemuck::cast(low);
        let brackets = self.0.cmp_eq(u8x16::splat(b'[')) | self.0.cmp_eq(u8x16::splat(b']'));
        (bits(low | brackets) | 1 << Self::LEN).trailing_zeros() as usize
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
