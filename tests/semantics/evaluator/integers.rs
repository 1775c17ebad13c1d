//! The ops on integers, under their names in arith, index and math.

use super::{Datum, Instruction, Undefined};

pub fn unary(op: &Instruction, a: u128) -> Datum {
    let (signed, width) = (op.input.signed(a), op.input.width);
    Some(match op.name {
        "extsi" | "index_cast" | "casts" => op.output.wrap(signed),
        "extui" | "index_castui" | "castu" | "bitcast" => op.output.wrap(a as i128),
        "trunci" => wrapping(op, signed, a as i128)?,
        "absi" => op.output.wrap(signed.abs()),
        "ctlz" => (a.leading_zeros() - (128 - width)).into(),
        "cttz" => a.trailing_zeros().min(width).into(),
        "ctpop" => a.count_ones().into(),
        _ => op.unknown(),
    })
}

pub fn binary(op: &Instruction, a: u128, b: u128) -> Datum {
    let (ty, width) = (op.input, op.input.width);
    let (x, y) = (ty.signed(a), ty.signed(b));
    let amount = || (b < width.into()).then_some(b as u32);
    let right_amount = || amount().filter(|&amount| !op.exact || a >> amount << amount == a);
    let half = width * op.position as u32;
    Some(match op.name {
        "addi" | "add" => wrapping(op, x + y, (a + b) as i128)?,
        "subi" | "sub" => wrapping(op, x - y, a as i128 - b as i128)?,
        "muli" | "mul" => wrapping(op, x * y, (a * b) as i128)?,
        "shli" | "shl" => wrapping(op, x << amount()?, (a << amount()?) as i128)?,
        "shrui" | "shru" => a >> right_amount()?,
        "shrsi" | "shrs" => ty.wrap(x >> right_amount()?),
        "andi" | "and" => a & b,
        "ori" | "or" => a | b,
        "xori" | "xor" => a ^ b,
        "maxsi" | "maxs" => ty.wrap(x.max(y)),
        "minsi" | "mins" => ty.wrap(x.min(y)),
        "maxui" | "maxu" => a.max(b),
        "minui" | "minu" => a.min(b),
        "addui_extended" => ty.wrap(((a + b) >> half) as i128),
        "mului_extended" => ty.wrap(((a * b) >> half) as i128),
        "mulsi_extended" => ty.wrap((x * y) >> half),
        "cmpi" | "cmp" => match op.predicate.split_at(op.predicate.len() - 2) {
            ("s", relation) => relates(relation, x, y).into(),
            (_, relation) => relates(relation, a, b).into(),
        },
        "ipowi" if y < 0 => ty.wrap(1_i128.checked_div(x)?.pow(2 - (y & 1) as u32)),
        "ipowi" => {
            let upper =
                x.wrapping_pow((y >> 32) as u32).wrapping_pow(1 << 16).wrapping_pow(1 << 16);
            ty.wrap(upper.wrapping_mul(x.wrapping_pow(y as u32)))
        }
        _ => op.unknown(),
    })
}

pub fn relates<T: PartialOrd>(relation: &str, a: T, b: T) -> bool {
    match relation {
        "eq" => a == b,
        "ne" => a != b,
        "lt" => a < b,
        "le" => a <= b,
        "gt" => a > b,
        "ge" => a >= b,
        _ => panic!("{relation} is no relation"),
    }
}

/// The result, given its exact value for signed and for unsigned operands.
fn wrapping(op: &Instruction, signed: i128, unsigned: i128) -> Datum {
    let ty = op.output;
    let is_poison = op.nsw && !ty.fits_signed(signed) || op.nuw && !ty.fits_unsigned(unsigned);
    (!is_poison).then(|| ty.wrap(signed))
}

pub fn divide(op: &Instruction, a: Datum, b: Datum) -> Result<Datum, Undefined> {
    let (ty, name) = (op.input, op.name.trim_end_matches('i'));
    let (name, signedness) = name.split_at(name.len() - 1);
    let read = |bits| if signedness == "s" { ty.signed(bits) } else { bits as i128 };
    let y = b.map(read).filter(|&y| y != 0).ok_or(Undefined)?;
    // Poison can be any value, and so can be the one that overflows.
    if y == -1 && a.is_none_or(|a| !ty.fits_signed(-read(a))) {
        return Err(Undefined);
    }
    let Some(x) = a.map(read) else { return Ok(None) };
    let floor = |x: i128| (x * y.signum()).div_euclid(y.abs());
    let result = match name {
        "div" => x / y,
        "rem" => x % y,
        "floordiv" => floor(x),
        "ceildiv" => -floor(-x),
        _ => op.unknown(),
    };
    Ok((!op.exact || x % y == 0).then(|| ty.wrap(result)))
}
