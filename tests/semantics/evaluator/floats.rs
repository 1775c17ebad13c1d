//! The ops on `f32` and `f64`. Basic arithmetic in `f64`, rounded to `f32`, is correctly rounded.

use super::integers::relates;
use super::{Datum, Instruction};

pub fn unary(op: &Instruction, a: u128) -> Datum {
    let (from, to) = (op.input, op.output);
    let convert = |x: i128| to.round(if to.width == 32 { (x as f32).into() } else { x as f64 });
    let whole = || Some(from.float(a)).filter(|x| x.is_finite()).map(|x| x as i128);
    Some(match op.name {
        "negf" => to.round(-from.float(a)),
        "extf" | "truncf" => to.round(from.float(a)),
        "bitcast" => a,
        "sitofp" => convert(from.signed(a)),
        "uitofp" => convert(a as i128),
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
