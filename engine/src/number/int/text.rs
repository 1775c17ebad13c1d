//! Integers to and from digits.

use std::fmt;

use num_bigint::{BigInt, Sign};

use super::{Int, Words, sign_extend};

impl Int {
    /// Reads decimal digits. `None` if there are none, if there is anything else, or if the
    /// unsigned value needs more than `width` bits.
    pub fn parse_decimal(width: u32, digits: &[u8]) -> Option<Self> {
        Self::parse::<10>(width, digits)
    }

    /// As [`parse_decimal`](Self::parse_decimal), for hexadecimal digits without their `0x`.
    pub fn parse_hex(width: u32, digits: &[u8]) -> Option<Self> {
        Self::parse::<16>(width, digits)
    }

    fn parse<const RADIX: u32>(width: u32, digits: &[u8]) -> Option<Self> {
        if !(1..=u64::MAX.ilog(RADIX.into()) as usize).contains(&digits.len()) {
            return Self::parse_long(width, digits, RADIX);
        }
        let value = digits.iter().try_fold(0, |value, &digit| {
            Some(value * u64::from(RADIX) + u64::from(char::from(digit).to_digit(RADIX)?))
        })?;
        (value.unbounded_shr(width) == 0).then(|| Self::new(width, value))
    }

    #[cold]
    fn parse_long(width: u32, digits: &[u8], radix: u32) -> Option<Self> {
        let zeros = digits.iter().take_while(|&&digit| digit == b'0').count();
        // Conversion is quadratic, so refuse what is plainly too long before starting.
        let too_long = (digits.len() - zeros).saturating_sub(1) > (width / radix.ilog2()) as usize;
        if digits.is_empty() || too_long {
            return None;
        }
        let values = digits[zeros..].iter().map(|&digit| char::from(digit).to_digit(radix));
        let values: Vec<u8> = values.map(|value| Some(value? as u8)).collect::<Option<_>>()?;
        let value = BigInt::from_radix_be(Sign::Plus, &values, radix)?;
        (value.bits() <= width.into()).then(|| Self::from_big(width, &value))
    }

    /// Appends the signed or the unsigned value in decimal.
    pub fn write_decimal(&self, signed: bool, out: &mut Vec<u8>) {
        let mut buffer = itoa::Buffer::new();
        let text = match self.words {
            Words::Narrow(word) if signed => buffer.format(sign_extend(word, self.width)),
            Words::Narrow(word) => buffer.format(word),
            Words::Wide(_) => &self.to_big(signed).to_string(),
        };
        out.extend_from_slice(text.as_bytes());
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} : i{}", self.to_big(self.width > 1), self.width)
    }
}
