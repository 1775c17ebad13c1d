//! Fixed-width integers: the representation, constructors, queries and changes of width.

mod arithmetic;
mod bitwise;
#[cfg(test)]
mod tests;
mod text;

use num_bigint::{BigInt, BigUint, Sign};

/// A two's-complement integer of 0 to [`Int::MAX_WIDTH`] bits.
///
/// An `Int` is only bits: the operation decides whether they are signed. Up to 64 bits it does not
/// allocate.
///
/// The two operands of an operation must have the same width, which debug builds check. The
/// amount of a shift is the exception.
///
/// ```
/// use tessir_engine::number::Int;
///
/// let sum = Int::new(8, 200).wrapping_add(&Int::new(8, 1));
/// assert_eq!(sum.to_u64(), Some(201));
/// assert_eq!(sum.to_i64(), Some(-55));
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int {
    width: u32,
    words: Words,
}

/// Bits above the width are zero and the width decides the variant, so equal values are stored
/// alike.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Words {
    Narrow(u64),
    Wide(Box<[u64]>),
}

/// The low `width` bits, for a width of at most 64.
const fn mask(width: u32) -> u64 {
    !u64::MAX.unbounded_shl(width)
}

/// Reads the low `width` bits of `word` as a signed number.
const fn sign_extend(word: u64, width: u32) -> i64 {
    // At width zero the shift wraps to nothing, and the word is zero anyway.
    (word as i64).wrapping_shl(64 - width).wrapping_shr(64 - width)
}

impl Int {
    /// The width of the widest integer type.
    pub const MAX_WIDTH: u32 = (1 << 24) - 1;

    /// Truncates or zero-extends `value` to `width` bits.
    #[inline]
    pub fn new(width: u32, value: u64) -> Self {
        Self::extend(width, value, 0)
    }

    /// Truncates or sign-extends `value` to `width` bits.
    #[inline]
    pub fn signed(width: u32, value: i64) -> Self {
        Self::extend(width, value as u64, (value >> 63) as u64)
    }

    /// The one-bit integer for `value`.
    pub fn from_bool(value: bool) -> Self {
        Self::new(1, value.into())
    }

    /// Truncates or zero-extends `value` to `width` bits.
    pub fn from_u128(width: u32, value: u128) -> Self {
        Self::from_words(width, &[value as u64, (value >> 64) as u64])
    }

    /// Truncates or zero-extends little-endian `words` to `width` bits.
    pub fn from_words(width: u32, words: &[u64]) -> Self {
        Self::from_fn(width, |index| words.get(index).copied().unwrap_or(0))
    }

    /// Truncates or zero-extends little-endian `bytes` to `width` bits.
    pub fn from_le_bytes(width: u32, bytes: &[u8]) -> Self {
        Self::from_fn(width, |index| {
            let rest = bytes.get(index * 8..).unwrap_or_default();
            rest.iter().take(8).rfold(0, |word, &byte| word << 8 | u64::from(byte))
        })
    }

    /// Zero.
    pub fn zero(width: u32) -> Self {
        Self::new(width, 0)
    }

    /// One, or zero if there are no bits.
    pub fn one(width: u32) -> Self {
        Self::new(width, 1)
    }

    /// Every bit set: minus one, and the largest unsigned value.
    pub fn all_ones(width: u32) -> Self {
        Self::signed(width, -1)
    }

    /// Only bit `index` set, or zero if there is no such bit.
    pub fn power_of_two(width: u32, index: u32) -> Self {
        Self::from_fn(width, |word| u64::from(word == index as usize / 64) << (index % 64))
    }

    /// The smallest signed value.
    pub fn signed_min(width: u32) -> Self {
        Self::power_of_two(width, width.saturating_sub(1))
    }

    /// The largest signed value.
    pub fn signed_max(width: u32) -> Self {
        !&Self::signed_min(width)
    }

    /// The number of bits.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The bits as little-endian words. There is at least one, and unused high bits are zero.
    pub fn words(&self) -> &[u64] {
        match &self.words {
            Words::Narrow(word) => std::slice::from_ref(word),
            Words::Wide(words) => words,
        }
    }

    /// Appends the bits as little-endian bytes, as few as hold the width.
    pub fn write_le_bytes(&self, out: &mut Vec<u8>) {
        let bytes = self.words().iter().flat_map(|word| word.to_le_bytes());
        out.extend(bytes.take(self.width.div_ceil(8) as usize));
    }

    /// The unsigned value, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        let words = self.words();
        words[1..].iter().all(|&word| word == 0).then_some(words[0])
    }

    /// The unsigned value, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        let low_words = self.words().iter().take(2);
        (self.active_bits() <= 128).then(|| low_words.rfold(0, |n, &word| n << 64 | word as u128))
    }

    /// The signed value, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        match &self.words {
            Words::Narrow(word) => Some(sign_extend(*word, self.width)),
            Words::Wide(words) => (self.significant_bits() <= 64).then_some(words[0] as i64),
        }
    }

    /// Whether no bit is set.
    pub fn is_zero(&self) -> bool {
        self.to_u64() == Some(0)
    }

    /// Whether the unsigned value is one.
    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    /// Whether every bit is set, as is so when there are none.
    pub fn is_all_ones(&self) -> bool {
        match self.words {
            Words::Narrow(word) => word == mask(self.width),
            Words::Wide(_) => self.count_ones() == self.width,
        }
    }

    /// Whether the sign bit is set.
    pub fn is_negative(&self) -> bool {
        self.bit(self.width.saturating_sub(1))
    }

    /// Whether this is the smallest signed value.
    pub fn is_signed_min(&self) -> bool {
        *self == Self::signed_min(self.width)
    }

    /// Whether this is the largest signed value.
    pub fn is_signed_max(&self) -> bool {
        *self == Self::signed_max(self.width)
    }

    /// Widens with zeros, or truncates.
    pub fn zext(&self, width: u32) -> Self {
        Self::from_words(width, self.words())
    }

    /// Widens with copies of the sign bit, or truncates.
    pub fn sext(&self, width: u32) -> Self {
        match self.words {
            Words::Narrow(word) => Self::signed(width, sign_extend(word, self.width)),
            Words::Wide(_) if self.is_negative() => !&(!self).zext(width),
            Words::Wide(_) => self.zext(width),
        }
    }

    /// Keeps the low `width` bits.
    pub fn trunc(&self, width: u32) -> Self {
        self.zext(width)
    }

    /// [`sext`](Self::sext) if `signed`, otherwise [`zext`](Self::zext).
    pub fn resize(&self, width: u32, signed: bool) -> Self {
        if signed { self.sext(width) } else { self.zext(width) }
    }

    /// Whether the value survives being resized to `width` bits.
    pub fn fits(&self, width: u32, signed: bool) -> bool {
        self.is_zero() || width >= if signed { self.significant_bits() } else { self.active_bits() }
    }

    #[inline]
    fn extend(width: u32, low: u64, fill: u64) -> Self {
        Self::from_fn(width, move |index| if index == 0 { low } else { fill })
    }

    /// Asks for each word in turn, from the lowest, and clears the bits above the width.
    #[inline]
    fn from_fn(width: u32, mut word: impl FnMut(usize) -> u64) -> Self {
        #[cold]
        fn wide(width: u32, word: &mut dyn FnMut(usize) -> u64) -> Words {
            let last = (width - 1) / 64;
            let mut words: Box<[u64]> = (0..=last as usize).map(word).collect();
            words[last as usize] &= mask(width - last * 64);
            Words::Wide(words)
        }
        let words =
            if width <= 64 { Words::Narrow(word(0) & mask(width)) } else { wide(width, &mut word) };
        Self { width, words }
    }

    /// Both operands as single words, if they are narrow.
    fn narrow_pair(&self, other: &Self) -> Option<(u64, u64)> {
        debug_assert_eq!(self.width, other.width, "the operands differ in width");
        match (&self.words, &other.words) {
            (Words::Narrow(a), Words::Narrow(b)) => Some((*a, *b)),
            _ => None,
        }
    }

    /// The value as an unbounded integer.
    #[cold]
    fn to_big(&self, signed: bool) -> BigInt {
        if signed && self.is_negative() {
            return !(!self).to_big(false);
        }
        let halves = self.words().iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
        BigUint::new(halves.collect()).into()
    }

    /// Wraps an unbounded integer to `width` bits.
    #[cold]
    fn from_big(width: u32, value: &BigInt) -> Self {
        if value.sign() == Sign::Minus {
            return !&Self::from_big(width, &!value);
        }
        let mut words = value.iter_u64_digits();
        Self::from_fn(width, |_| words.next().unwrap_or(0))
    }
}
