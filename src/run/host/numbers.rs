//! The ops on scalars: `arith`, `index`, `math` and `ub`. Each names a function of the engine's
//! numbers, as its fold does. Poison is zero, and undefined behaviour is an error.

use std::cmp::Ordering;

use super::{Datum, Host, Step, fault, unsupported};
use crate::dialect::arith::{self, IntPredicate, RoundingMode};
use crate::dialect::index;
use crate::number::{Float, FloatKind, Int, Rounding};
use crate::run::datum::{Element, Scalar};
use crate::{Attr, Folded, Folder, Op, OpView, Result, Type};

/// The step for an op whose name has no dialect. Those of `arith` and `index` differ in an `i`.
pub fn step_for(name: &str) -> Option<Step> {
    let step = integer_step(name).or_else(|| cast_step(name)).or_else(|| float_step(name));
    Some(step.or_else(|| function_step(name)).unwrap_or(by_fold))
}

fn integer_step(name: &str) -> Option<Step> {
    Some(match name {
        "addi" | "add" => |host, op| ints(host, op, Int::wrapping_add),
        "subi" | "sub" => |host, op| ints(host, op, Int::wrapping_sub),
        "muli" | "mul" => |host, op| ints(host, op, Int::wrapping_mul),
        "andi" | "and" => |host, op| ints(host, op, |a, b| a & b),
        "ori" | "or" => |host, op| ints(host, op, |a, b| a | b),
        "xori" | "xor" => |host, op| ints(host, op, |a, b| a ^ b),
        "maxsi" | "maxs" => |host, op| ints(host, op, Int::smax),
        "maxui" | "maxu" => |host, op| ints(host, op, Int::umax),
        "minsi" | "mins" => |host, op| ints(host, op, Int::smin),
        "minui" | "minu" => |host, op| ints(host, op, Int::umin),
        "shli" | "shl" => |host, op| shift(host, op, Int::shl),
        "shrsi" | "shrs" => |host, op| shift(host, op, Int::ashr),
        "shrui" | "shru" => |host, op| shift(host, op, Int::lshr),
        "divsi" | "divs" => |host, op| divide(host, op, Int::sdiv),
        "divui" | "divu" => |host, op| divide(host, op, Int::udiv),
        "remsi" | "rems" => |host, op| divide(host, op, Int::srem),
        "remui" | "remu" => |host, op| divide(host, op, Int::urem),
        "ceildivsi" | "ceildivs" => |host, op| divide(host, op, Int::ceil_sdiv),
        "ceildivui" | "ceildivu" => |host, op| divide(host, op, Int::ceil_udiv),
        "floordivsi" | "floordivs" => |host, op| divide(host, op, Int::floor_sdiv),
        "cmpi" => |host, op| compare(host, op, arith::CmpI::wrap(op).predicate(host.ir)),
        "cmp" => |host, op| compare(host, op, index::Cmp::wrap(op).predicate(host.ir).into()),
        "select" => |host, op| {
            let is_false = host.int(op.operand(host.ir, 0))?.is_zero();
            host.give(op, host.operand(op, 1 + usize::from(is_false)).clone())
        },
        "sizeof" => |host, op| host.give(op, Datum::index(Type::INDEX_WIDTH.into())),
        "poison" => |host, op| {
            let element = Element::of(host.ir, op.result(host.ir, 0).ty(host.ir))?;
            host.give(op, element.read(&vec![0; element.bits.div_ceil(8)], 0))
        },
        "unreachable" => |_, _| Err(fault("has been reached")),
        _ => return None,
    })
}

fn cast_step(name: &str) -> Option<Step> {
    Some(match name {
        "extsi" | "index_cast" | "casts" => |host, op| convert(host, op, true),
        "extui" | "index_castui" | "castu" | "trunci" => |host, op| convert(host, op, false),
        "sitofp" | "fptosi" | "extf" | "truncf" => |host, op| convert(host, op, true),
        "uitofp" | "fptoui" => |host, op| convert(host, op, false),
        "bitcast" => |host, op| {
            let scalar = result_scalar(host, op)?;
            host.give(op, scalar.with_bits(host.operand(op, 0).bits()))
        },
        _ => return None,
    })
}

fn float_step(name: &str) -> Option<Step> {
    Some(match name {
        "addf" => |host, op| floats(host, op, |[a, b]| a + b),
        "subf" => |host, op| floats(host, op, |[a, b]| a - b),
        "mulf" => |host, op| floats(host, op, |[a, b]| a * b),
        "divf" => |host, op| floats(host, op, |[a, b]| a / b),
        "remf" => |host, op| floats(host, op, |[a, b]| a % b),
        "negf" => |host, op| floats(host, op, |[a]| -a),
        "absf" => |host, op| floats(host, op, |[a]| a.abs()),
        "copysign" => |host, op| floats(host, op, |[a, b]| a.copysign(b)),
        "maximumf" => |host, op| floats(host, op, |[a, b]| a.maximum(b)),
        "minimumf" => |host, op| floats(host, op, |[a, b]| a.minimum(b)),
        "maxnumf" => |host, op| floats(host, op, |[a, b]| a.maxnum(b)),
        "minnumf" => |host, op| floats(host, op, |[a, b]| a.minnum(b)),
        "clampf" => |host, op| floats(host, op, |[a, least, most]| a.maximum(least).minimum(most)),
        "fma" => |host, op| floats(host, op, |[a, b, c]| a.mul_add(b, c)),
        "ceil" => |host, op| floats(host, op, |[a]| a.round_to_integral(Rounding::Up)),
        "floor" => |host, op| floats(host, op, |[a]| a.round_to_integral(Rounding::Down)),
        "round" => |host, op| floats(host, op, |[a]| a.round_to_integral(Rounding::NearestAway)),
        "roundeven" => {
            |host, op| floats(host, op, |[a]| a.round_to_integral(Rounding::NearestEven))
        }
        "trunc" => |host, op| floats(host, op, |[a]| a.round_to_integral(Rounding::TowardZero)),
        "cmpf" => |host, op| {
            let (ir, op) = (host.ir, arith::CmpF::wrap(op));
            let order: Option<Ordering> = host.float(op.lhs(ir))?.compare(host.float(op.rhs(ir))?);
            host.give(*op, op.predicate(ir).accepts(order))
        },
        _ => return None,
    })
}

/// Functions that are not exact are computed in `f64`, and rounded.
fn function_step(name: &str) -> Option<Step> {
    Some(match name {
        "acos" => |host, op| function(host, op, f64::acos),
        "acosh" => |host, op| function(host, op, libm::acosh),
        "asin" => |host, op| function(host, op, f64::asin),
        "asinh" => |host, op| function(host, op, libm::asinh),
        "atan" => |host, op| function(host, op, f64::atan),
        "atanh" => |host, op| function(host, op, libm::atanh),
        "cbrt" => |host, op| function(host, op, f64::cbrt),
        "cos" => |host, op| function(host, op, f64::cos),
        "cosh" => |host, op| function(host, op, f64::cosh),
        "erf" => |host, op| function(host, op, libm::erf),
        "erfc" => |host, op| function(host, op, libm::erfc),
        "exp" => |host, op| function(host, op, f64::exp),
        "exp2" => |host, op| function(host, op, f64::exp2),
        "expm1" => |host, op| function(host, op, f64::exp_m1),
        "log" => |host, op| function(host, op, f64::ln),
        "log10" => |host, op| function(host, op, f64::log10),
        "log1p" => |host, op| function(host, op, f64::ln_1p),
        "log2" => |host, op| function(host, op, f64::log2),
        "rsqrt" => |host, op| function(host, op, |x| x.sqrt().recip()),
        "sin" => |host, op| function(host, op, f64::sin),
        "sinh" => |host, op| function(host, op, f64::sinh),
        "sqrt" => |host, op| function(host, op, f64::sqrt),
        "tan" => |host, op| function(host, op, f64::tan),
        "tanh" => |host, op| function(host, op, f64::tanh),
        "atan2" => |host, op| floats(host, op, |[a, b]| like(a, a.to_f64().atan2(b.to_f64()))),
        "powf" => |host, op| floats(host, op, |[a, b]| like(a, a.to_f64().powf(b.to_f64()))),
        "fpowi" => |host, op| {
            let (base, exponent) =
                (host.float(op.operand(host.ir, 0))?, host.index(op.operand(host.ir, 1))?);
            // An `f64` does not have the last bit of a large exponent.
            let power = base.to_f64().abs().powf(exponent as f64);
            host.give(
                op,
                like(base, if base.is_negative() && exponent % 2 != 0 { -power } else { power }),
            )
        },
        "sincos" => |host, op| {
            let angle = host.float(op.operand(host.ir, 0))?;
            let both = <[f64; 2]>::from(angle.to_f64().sin_cos());
            host.set_all(op.results(host.ir), both.map(|it| like(angle, it).into()));
            Ok(())
        },
        _ => return None,
    })
}

/// Constants, and the rarer ops that always fold. This makes an attribute of each number.
fn by_fold(host: &mut Host<'_>, op: Op) -> Result {
    let ir = host.ir;
    let constants = |value| match host.values.get(value)? {
        Datum::Int(number) => Some(Attr::integer(ir, value.ty(ir), number)),
        Datum::Float(number) => Some(Attr::float(ir, *number)),
        _ => None,
    };
    let folded = Folder::assuming(ir, &constants).fold(op).ok_or_else(unsupported)?;
    let datum = |folded: &Folded| match *folded {
        Folded::Value(value) => host.values.get(value).cloned(),
        Folded::Constant(attr) => Datum::of_attr(ir, attr),
        Folded::Each(_) => None,
    };
    let results: Option<Vec<Datum>> = folded.each().iter().map(datum).collect();
    host.set_all(op.results(ir), results.ok_or_else(unsupported)?);
    Ok(())
}

fn pair<'a>(host: &'a Host<'_>, op: Op) -> Result<(&'a Int, &'a Int)> {
    Ok((host.int(op.operand(host.ir, 0))?, host.int(op.operand(host.ir, 1))?))
}

fn ints(host: &mut Host<'_>, op: Op, compute: fn(&Int, &Int) -> Int) -> Result {
    let (a, b) = pair(host, op)?;
    host.give(op, compute(a, b))
}

fn shift(host: &mut Host<'_>, op: Op, compute: fn(&Int, &Int) -> Option<Int>) -> Result {
    let (a, b) = pair(host, op)?;
    host.give(op, compute(a, b).unwrap_or(Int::zero(a.width())))
}

fn divide(host: &mut Host<'_>, op: Op, compute: fn(&Int, &Int) -> Option<Int>) -> Result {
    let (a, b) = pair(host, op)?;
    let problem = if b.is_zero() { "divides by zero" } else { "overflows" };
    host.give(op, compute(a, b).ok_or_else(|| fault(problem))?)
}

fn compare(host: &mut Host<'_>, op: Op, predicate: IntPredicate) -> Result {
    let (a, b) = pair(host, op)?;
    host.give(op, predicate.holds(a, b))
}

fn floats<const N: usize>(host: &mut Host<'_>, op: Op, compute: fn([Float; N]) -> Float) -> Result {
    let mut operands = [Float::one(FloatKind::F32); N];
    for (number, operand) in operands.iter_mut().zip(op.operands(host.ir)) {
        *number = host.float(operand)?;
    }
    host.give(op, compute(operands))
}

fn function(host: &mut Host<'_>, op: Op, compute: fn(f64) -> f64) -> Result {
    let x = host.float(op.operand(host.ir, 0))?;
    host.give(op, like(x, compute(x.to_f64())))
}

/// `value`, rounded to the type of `model`.
fn like(model: Float, value: f64) -> Float {
    Float::from_f64(model.kind(), value)
}

fn result_scalar(host: &Host<'_>, op: Op) -> Result<Scalar> {
    Scalar::of(host.ir, op.result(host.ir, 0).ty(host.ir)).ok_or_else(unsupported)
}

fn convert(host: &mut Host<'_>, op: Op, is_signed: bool) -> Result {
    let rounding = match op.cast::<arith::TruncF>(host.ir).and_then(|it| it.rounding(host.ir)) {
        None | Some(RoundingMode::ToNearestEven) => Rounding::NearestEven,
        Some(RoundingMode::ToNearestAway) => Rounding::NearestAway,
        Some(RoundingMode::TowardZero) => Rounding::TowardZero,
        Some(RoundingMode::Upward) => Rounding::Up,
        Some(RoundingMode::Downward) => Rounding::Down,
    };
    let result: Datum = match (host.operand(op, 0), result_scalar(host, op)?) {
        (Datum::Int(number), Scalar::Int(width)) => number.resize(width, is_signed).into(),
        (Datum::Int(number), Scalar::Float(kind)) => {
            Float::from_int(kind, number, is_signed, rounding).0.into()
        }
        (Datum::Float(number), Scalar::Float(kind)) => number.convert(kind, rounding).0.into(),
        (Datum::Float(number), Scalar::Int(width)) => number
            .to_int(width, is_signed, Rounding::TowardZero)
            .map_or(Int::zero(width), |it| it.0)
            .into(),
        _ => return Err(unsupported()),
    };
    host.give(op, result)
}
