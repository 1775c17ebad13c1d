//! The name of a value or a block, spelled out once and copied at each use.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::text::print::decimal_word;

/// A name as a use spells it: `%7`, `%arg0`, `%sum_2` or `%7#1`, and then zeros. The last byte is its
/// length, or 0 if there is no name, or [`LONG`] if the first bytes are a range of some text.
///
/// It is a number, which is built in registers, and so is not read back before it has been stored.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Name(u128);

const LONGEST_SHORT: usize = size_of::<Name>() - 1;
const LONG: usize = u8::MAX as usize;

impl Name {
    pub const NONE: Self = Self(0);
    pub const VALUE: Self = Self::of_bytes(*b"%\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x01");
    pub const ARGUMENT: Self = Self::of_bytes(*b"%arg\0\0\0\0\0\0\0\0\0\0\0\x04");
    pub const BLOCK: Self = Self::of_bytes(*b"^bb\0\0\0\0\0\0\0\0\0\0\0\0\x03");

    const fn of_bytes(bytes: [u8; 16]) -> Self {
        Self(u128::from_ne_bytes(bytes))
    }

    /// The name whose bytes are those of `number`, from the lowest on.
    #[inline(always)]
    fn of_number(number: u128) -> Self {
        Self(number.to_le())
    }

    #[inline(always)]
    fn number(self) -> u128 {
        u128::from_le(self.0)
    }

    #[inline(always)]
    fn length(self) -> usize {
        (self.number() >> (8 * LONGEST_SHORT)) as usize
    }

    /// Whether this is not [`NONE`](Self::NONE). It reads one byte, which a store need not finish for.
    #[inline(always)]
    pub fn exists(&self) -> bool {
        bytemuck::bytes_of(&self.0)[LONGEST_SHORT] != 0
    }

    /// The name's bytes and how many of them count, unless it is long or missing.
    #[inline(always)]
    pub fn short(&self) -> Option<(&[u8; 16], usize)> {
        let length = self.length();
        (1..=LONGEST_SHORT).contains(&length).then_some((bytemuck::cast_ref(&self.0), length))
    }

    /// The name followed by the `count` low bytes of `word`, if that is short.
    #[inline(always)]
    fn joined(self, word: u128, count: usize) -> Option<Self> {
        let added = || word << (8 * self.length()) | (count as u128) << (8 * LONGEST_SHORT);
        (self.length() + count <= LONGEST_SHORT).then(|| Self::of_number(self.number() + added()))
    }

    /// The name followed by `separator`, which is at most a byte, and `number`, if that is short.
    #[inline(always)]
    pub fn numbered(self, separator: &str, number: u32) -> Option<Self> {
        let (digits, count) = decimal_word(number)?;
        let first = separator.bytes().next().map_or(0, u128::from);
        self.joined(first | u128::from(digits) << (8 * separator.len()), separator.len() + count)
    }

    /// The name's bytes, given the `text` that has the long names.
    pub fn spelling<'s>(&'s self, text: &'s [u8]) -> &'s [u8] {
        match (self.length(), self.number()) {
            (LONG, range) => &text[range as u64 as usize..][..(range >> 64) as u32 as usize],
            (length, _) => &bytemuck::bytes_of(&self.0)[..length],
        }
    }

    /// The name that `text` ends with. A short one is taken out of it.
    pub fn ending(text: &mut Vec<u8>, start: usize) -> Self {
        let (mut bytes, length) = ([0; _], text.len() - start);
        if length > LONGEST_SHORT {
            let range = (length as u128) << 64 | start as u128;
            return Self::of_number((LONG as u128) << (8 * LONGEST_SHORT) | range);
        }
        bytes[..length].copy_from_slice(&text[start..]);
        bytes[LONGEST_SHORT] = length as u8;
        text.truncate(start);
        Self::of_bytes(bytes)
    }

    /// The same name, for another text.
    pub fn copied(self, from: &[u8], to: &mut Vec<u8>) -> Self {
        if self.length() != LONG {
            return self;
        }
        let start = to.len();
        to.extend_from_slice(self.spelling(from));
        Self::ending(to, start)
    }

    /// Whether two names, each with its text, are spelled alike.
    #[inline(always)]
    pub fn are_equal((a, a_text): (&Self, &[u8]), (b, b_text): (&Self, &[u8])) -> bool {
        match a.length() {
            LONG => a.spelling(a_text) == b.spelling(b_text),
            _ => a == b,
        }
    }

    #[inline(always)]
    pub fn hash(&self, text: &[u8]) -> u32 {
        let hasher = FixedState::default();
        match self.length() {
            LONG => hasher.hash_one(self.spelling(text)) as u32,
            _ => hasher.hash_one(self.0) as u32,
        }
    }
}
