//! The decimal digits of a float, exactly as LLVM chooses them.
//!
//! LLVM does not round correctly, and printed IR shows it. It writes the value as an integer times
//! a power of ten, cuts off as many digits as the *bit* length of that integer says are spare, and
//! only then rounds half up, if a digit too many remains. So `0.7f32`, which is `0.699999988...`,
//! is `6.99999e-1` to six digits.
//!
//! The integer can have thousands of digits, but only its length and its first digits matter. For
//! all but extreme exponents, a table gives the one and 128-bit arithmetic the other.

use std::hint::select_unpredictable;

use num_bigint::BigUint;

/// `digits * 10^exponent`, where `digits` may end in zeros.
#[derive(Clone, Copy)]
pub(super) struct Decimal {
    pub digits: u128,
    pub exponent: i32,
}

/// The number of decimal digits that are surely covered by `bits` bits.
pub(super) const fn digits_in(bits: u32) -> u32 {
    bits * 59 / 196
}

/// The number of bits that surely cover `digits` decimal digits.
const fn bits_for(digits: u32) -> u32 {
    (digits * 196).div_ceil(59)
}

/// The powers of five that fit 128 bits.
static POWERS_OF_FIVE: [u128; 56] = {
    let mut powers = [1; 56];
    let mut n = 1;
    while n < powers.len() {
        powers[n] = powers[n - 1] * 5;
        n += 1;
    }
    powers
};

/// For each power of five, its first 64 bits, at most one too small, and its length in bits.
static LEADING_BITS_OF_POWERS_OF_FIVE: [(u64, u32); 160] = {
    let mut table = [(0, 0); 160];
    // The running power keeps 125 bits, which leaves room to multiply by five.
    let (mut power, mut length, mut n) = (1u128 << 124, 1, 0);
    while n < table.len() {
        table[n] = ((power >> 61) as u64, length);
        let growth = (power * 5).ilog2() - 124;
        (power, length, n) = ((power * 5) >> growth, length + growth, n + 1);
    }
    table
};

impl Decimal {
    /// `significand * 2^exponent`, which is not zero, to at most `precision` significant digits.
    #[inline(always)]
    pub fn new(significand: u128, exponent: i32, precision: u32) -> Self {
        let zeros = significand.trailing_zeros();
        let (odd, exponent) = (significand >> zeros, exponent + zeros as i32);
        let cut = Self::cut_quickly(odd, exponent, precision);
        cut.unwrap_or_else(|| Self::cut(odd, exponent, precision)).rounded(precision)
    }

    /// Like [`new`](Self::new) for a significand of 24 bits, if 64 bits are enough. To nine digits,
    /// they are for all from about 10^-7 up to those that are nearly whole.
    #[inline(always)]
    pub fn of_fraction(significand: u32, exponent: i32, precision: u32) -> Option<Self> {
        Some(Self::cut_fraction(significand, exponent, precision)?.rounded(precision))
    }

    /// Rounds what a cut has left, which is at most two digits too many.
    #[inline(always)]
    fn rounded(self, precision: u32) -> Self {
        let Self { digits, exponent } = self;
        let limit = POWERS_OF_FIVE[precision as usize] << precision;
        let excess = u32::from(digits >= limit) + u32::from(digits >= limit * 10);
        let digits = match u64::try_from(digits) {
            // Constant divisors and a narrow type keep this free of division instructions.
            Ok(n) if n < u64::MAX - 50 => {
                let rounded = select_unpredictable(excess == 1, (n + 5) / 10, (n + 50) / 100);
                select_unpredictable(excess == 0, n, rounded).into()
            }
            _ => (digits + 10u128.pow(excess) / 2) / 10u128.pow(excess),
        };
        Self { digits, exponent: exponent + excess as i32 }
    }

    /// How many digits to cut from an integer of `length` bits.
    #[inline(always)]
    fn spare_digits(length: u32, precision: u32) -> u32 {
        digits_in(length.saturating_sub(bits_for(precision)))
    }

    /// The digits that survive the cut.
    #[cold]
    fn cut(odd: u128, exponent: i32, precision: u32) -> Self {
        // 2^-n = 5^n * 10^-n
        let fives = BigUint::from(5u8).pow(exponent.min(0).unsigned_abs());
        let integer = (fives * odd) << exponent.max(0);
        let spare = Self::spare_digits(integer.bits() as u32, precision);
        let digits = integer / BigUint::from(10u8).pow(spare);
        Self {
            digits: digits.try_into().expect("the cut leaves a few bits more than the precision"),
            exponent: exponent.min(0) + spare as i32,
        }
    }

    /// [`cut`](Self::cut), for [`of_fraction`](Self::of_fraction).
    #[inline(always)]
    fn cut_fraction(significand: u32, exponent: i32, precision: u32) -> Option<Self> {
        let zeros = significand.trailing_zeros();
        let (odd, fives) = (u64::from(significand >> zeros), -(exponent + zeros as i32));
        let &(leading, fives_length) = LEADING_BITS_OF_POWERS_OF_FIVE.get(fives as usize)?;
        // The estimate is a little too small, which can matter next to a power of two.
        let estimate = odd * (leading >> 25);
        if (estimate ^ (estimate + 2 * odd)) > estimate {
            return None;
        }
        let spare = Self::spare_digits(estimate.checked_ilog2()? + fives_length - 38, precision);
        // The digits are the floor of odd * 5^fives / 10^spare.
        let places = (fives as u32).checked_sub(spare).filter(|&places| places <= 17)?;
        let digits = (odd * POWERS_OF_FIVE[places as usize] as u64).checked_shr(spare)?;
        Some(Self { digits: digits.into(), exponent: -(places as i32) })
    }

    /// [`cut`](Self::cut), if 128 bits are enough.
    #[inline(always)]
    fn cut_quickly(odd: u128, exponent: i32, precision: u32) -> Option<Self> {
        let odd = u128::from(u64::try_from(odd).ok()?);
        let fives = exponent.min(0).unsigned_abs();
        let &(leading, fives_length) = LEADING_BITS_OF_POWERS_OF_FIVE.get(fives as usize)?;
        let estimate = odd * u128::from(leading);
        if (estimate ^ estimate.checked_add(2 * odd)?) > estimate {
            // So close to a power of two that the table's error could change the length.
            return None;
        }
        let length = estimate.checked_ilog2()? + fives_length - 63 + exponent.max(0) as u32;

        // The digits are the floor of odd * 2^exponent / 10^tens = odd * 2^twos / 5^tens.
        let tens = exponent.min(0) + Self::spare_digits(length, precision) as i32;
        let twos = exponent - tens;
        let power = *POWERS_OF_FIVE.get(tens.unsigned_abs() as usize)?;
        let numerator = if tens < 0 { odd.checked_mul(power)? } else { odd };
        let shifted = match u32::try_from(twos) {
            Ok(twos) => (twos <= numerator.leading_zeros()).then(|| numerator << twos)?,
            Err(_) => numerator.checked_shr(twos.unsigned_abs())?,
        };
        Some(Self { digits: if tens > 0 { shifted / power } else { shifted }, exponent: tens })
    }
}

#[cfg(test)]
mod tests {
    use super::Decimal;

    #[test]
    fn the_quick_cut_is_the_exact_one() {
        let mut compared = 0;
        for odd in [1, 3, 0xB3_3333, 0xFF_FFFF, 0x19_21FB_5444_2D19, u64::MAX.into()] {
            for (exponent, precision) in (-170..170).flat_map(|e| [(e, 6), (e, 9), (e, 17)]) {
                if let Some(quick) = Decimal::cut_quickly(odd, exponent, precision) {
                    let exact = Decimal::cut(odd, exponent, precision);
                    assert_eq!((quick.digits, quick.exponent), (exact.digits, exact.exponent));
                    compared += 1;
                }
            }
        }
        assert!(compared > 100, "only {compared} numbers take the quick way");
    }

    #[test]
    fn a_fraction_has_the_digits_of_any_number() {
        let mut compared = 0;
        for significand in (1..1 << 24).step_by(9973).chain([1 << 23, (1 << 24) - 1]) {
            for (exponent, precision) in (-70..5).flat_map(|e| [(e, 6), (e, 9)]) {
                if let Some(quick) = Decimal::of_fraction(significand, exponent, precision) {
                    let any = Decimal::new(significand.into(), exponent, precision);
                    assert_eq!((quick.digits, quick.exponent), (any.digits, any.exponent));
                    compared += 1;
                }
            }
        }
        assert!(compared > 100, "only {compared} numbers take the quick way");
    }
}
