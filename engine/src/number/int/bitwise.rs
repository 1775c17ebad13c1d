//! Logic, shifts and bit counts.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::{Int, Words, sign_extend};

macro_rules! word_by_word {
    ($($trait:ident::$method:ident),*) => {$(
        impl $trait for &Int {
            type Output = Int;

            fn $method(self, other: Self) -> Int {
                match self.narrow_pair(other) {
                    Some((a, b)) => Int { width: self.width, words: Words::Narrow(a.$method(b)) },
                    None => Int::from_fn(self.width, |i| self.words()[i].$method(other.words()[i])),
                }
            }
        }
    )*};
}

word_by_word!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

impl Not for &Int {
    type Output = Int;

    fn not(self) -> Int {
        Int::from_fn(self.width, |index| !self.words()[index])
    }
}

impl Int {
    /// Whether bit `index` is set. Bits beyond the width are not.
    pub fn bit(&self, index: u32) -> bool {
        self.words().get(index as usize / 64).is_some_and(|word| word >> (index % 64) & 1 != 0)
    }

    /// The number of set bits.
    pub fn count_ones(&self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }

    /// The number of zeros above the highest set bit; the width, for zero.
    pub fn leading_zeros(&self) -> u32 {
        self.width - self.active_bits()
    }

    /// The number of zeros below the lowest set bit; the width, for zero.
    pub fn trailing_zeros(&self) -> u32 {
        let words = self.words();
        let lowest = words.iter().position(|&word| word != 0);
        lowest.map_or(self.width, |index| index as u32 * 64 + words[index].trailing_zeros())
    }

    /// The fewest bits that hold the unsigned value.
    pub fn active_bits(&self) -> u32 {
        let words = self.words();
        let highest = words.iter().rposition(|&word| word != 0);
        highest.map_or(0, |index| (index as u32 + 1) * 64 - words[index].leading_zeros())
    }

    /// The fewest bits that hold the signed value and its sign.
    pub fn significant_bits(&self) -> u32 {
        1 + if self.is_negative() { (!self).active_bits() } else { self.active_bits() }
    }

    /// Whether exactly one bit is set.
    pub fn is_power_of_two(&self) -> bool {
        self.count_ones() == 1
    }

    /// Shifts left. `None` unless the unsigned `amount` is less than the width.
    pub fn shl(&self, amount: &Self) -> Option<Self> {
        self.shift_amount(amount).map(|amount| self.shl_by(amount))
    }

    /// Shifts zeros in from the left. `None` unless the unsigned `amount` is less than the width.
    pub fn lshr(&self, amount: &Self) -> Option<Self> {
        self.shift_amount(amount).map(|amount| self.lshr_by(amount))
    }

    /// Shifts the sign in from the left. `None` unless the unsigned `amount` is less than the width.
    pub fn ashr(&self, amount: &Self) -> Option<Self> {
        self.shift_amount(amount).map(|amount| self.ashr_by(amount))
    }

    /// Shifts left by any amount.
    pub fn shl_by(&self, amount: u32) -> Self {
        match self.words {
            Words::Narrow(word) => Self::new(self.width, word.unbounded_shl(amount)),
            Words::Wide(_) => {
                Self::from_big(self.width, &(self.to_big(false) << amount.min(self.width)))
            }
        }
    }

    /// Shifts zeros in from the left, by any amount.
    pub fn lshr_by(&self, amount: u32) -> Self {
        match self.words {
            Words::Narrow(word) => Self::new(self.width, word.unbounded_shr(amount)),
            Words::Wide(_) => Self::from_big(self.width, &(self.to_big(false) >> amount)),
        }
    }

    /// Shifts the sign in from the left, by any amount.
    pub fn ashr_by(&self, amount: u32) -> Self {
        match self.words {
            Words::Narrow(word) => {
                Self::signed(self.width, sign_extend(word, self.width).unbounded_shr(amount))
            }
            Words::Wide(_) => Self::from_big(self.width, &(self.to_big(true) >> amount)),
        }
    }

    fn shift_amount(&self, amount: &Self) -> Option<u32> {
        amount.to_u64().filter(|&amount| amount < self.width.into()).map(|amount| amount as u32)
    }
}
