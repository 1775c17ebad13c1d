//! The ops on floats. Basic arithmetic in `f64`, rounded to a narrower type, is correctly rounded.

use std::cmp::Ordering;

use super::integers::relates;
use super::{Datum, Instruction, Scalar};

impl Scalar {
    fn sign_bit(self) -> u128 {
        1 << (self.width - 1)
    }

    fn infinity(self) -> u128 {
        (self.sign_bit() - 1) >> self.fraction << self.fraction
    }

    /// The exponent of the least normal number.
    fn least_exponent(self) -> i32 {
        2 - (1 << (self.width - self.fraction - 2))
    }

    pub fn is_subnormal(self, bits: u128) -> bool {
        (1..1 << self.fraction).contains(&(bits & !self.sign_bit()))
    }

    pub fn float(self, bits: u128) -> f64 {
        let magnitude = bits & !self.sign_bit();
        let value = match magnitude.cmp(&self.infinity()) {
            _ if self.width == 64 => f64::from_bits(magnitude as u64),
            Ordering::Greater => f64::NAN,
            Ordering::Equal => f64::INFINITY,
            Ordering::Less => {
                let binade = (magnitude >> self.fraction).saturating_sub(1);
                let unit = self.least_exponent() + binade as i32 - self.fraction as i32;
                (magnitude - (binade << self.fraction)) as f64 * 2_f64.powi(unit)
            }
        };
        if bits == magnitude { value } else { -value }
    }

    /// The bits of the nearest float, with ties to even.
    pub fn round(self, value: f64) -> u128 {
        let magnitude = if self.width == 64 {
            value.abs().to_bits().into()
        } else if value.is_nan() {
            self.infinity() | 1 << (self.fraction - 1)
        } else {
            let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023).max(self.least_exponent());
            let units = value.abs() / 2_f64.powi(exponent - self.fraction as i32);
            let binade = ((exponent - self.least_exponent()) as u128) << self.fraction;
            binade.saturating_add(units.round_ties_even() as u128).min(self.infinity())
        };
        if value.is_sign_negative() { magnitude | self.sign_bit() } else { magnitude }
    }

    /// The bits of the float that is nearest to an integer of at most 64 bits.
    fn nearest(self, integer: i128) -> u128 {
        // Bits that an `f64` would round away count only as being set or not.
        let is_long = self.width < 64 && integer.abs() >= 1 << 53;
        let sticky =
            if is_long && integer & 0xfff != 0 { integer & !0xfff | 0x800 } else { integer };
        self.round(sticky as f64)
    }
}

pub fn unary(op: &Instruction, a: u128) -> Datum {
    let (from, to) = (op.input, op.output);
    let x = || from.float(a);
    let whole = || Some(x()).filter(|x| x.is_finite()).map(|x| x as i128);
    Some(match op.name {
        "negf" => to.round(-x()),
        "extf" | "truncf" => to.round(x()),
        "absf" => to.round(x().abs()),
        "floor" => to.round(x().floor()),
        "ceil" => to.round(x().ceil()),
        "trunc" => to.round(x().trunc()),
        "round" => to.round(x().round()),
        "roundeven" => to.round(x().round_ties_even()),
        "isnan" => x().is_nan().into(),
        "isinf" => x().is_infinite().into(),
        "isfinite" => x().is_finite().into(),
        "isnormal" => (x().is_normal() && !from.is_subnormal(a)).into(),
        "bitcast" => a,
        "sitofp" => to.nearest(from.signed(a)),
        "uitofp" => to.nearest(a as i128),
        "fptosi" => to.wrap(whole().filter(|&x| to.fits_signed(x))?),
        "fptoui" => to.wrap(whole().filter(|&x| to.fits_unsigned(x))?),
        _ => op.unknown(),
    })
}

pub fn binary(op: &Instruction, a: u128, b: u128) -> u128 {
    let (x, y) = (op.input.float(a), op.input.float(b));
    let is_unordered = x.is_nan() || y.is_nan();
    let (least, greatest) = if x.total_cmp(&y).is_lt() { (x, y) } else { (y, x) };
    op.output.round(match op.name {
        "addf" => x + y,
        "subf" => x - y,
        "mulf" => x * y,
        "divf" => x / y,
        "remf" => x % y,
        "copysign" => x.copysign(y),
        "maximumf" | "minimumf" if is_unordered => f64::NAN,
        "maxnumf" | "minnumf" if is_unordered => x.max(y),
        "maximumf" | "maxnumf" => greatest,
        "minimumf" | "minnumf" => least,
        "cmpf" => {
            return u128::from(match op.predicate {
                "true" => true,
                "false" => false,
                "ord" => !is_unordered,
                "uno" => is_unordered,
                predicate if is_unordered => predicate.starts_with('u'),
                predicate => relates(&predicate[1..], x, y),
            });
        }
        _ => op.unknown(),
    })
}
