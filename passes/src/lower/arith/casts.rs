//! The lowering of casts between numbers.

use tessir_dialect::arith::*;
use tessir_dialect::spirv::{self, FPRoundingMode, gl};
use tessir_engine::convert::Outcome;
use tessir_engine::{Builder, Enum, Op, OpKind, Type, Value};

use super::keep_rounding;
use crate::lower::Sign::{Signed, Unsigned};
use crate::lower::integers::{lower_cast, resize, widened};
use crate::lower::{Emit, Emulate, Lowerer, Patterns, Sign};

pub(super) fn populate(patterns: &mut Patterns) {
    patterns
        .add(|op: ExtSI, rw| lower_cast(*op, rw, Signed))
        .add(|op: ExtUI, rw| lower_cast(*op, rw, Unsigned))
        .add(lower_index_cast)
        .add(|op: IndexCastUI, rw| lower_cast(*op, rw, Unsigned))
        .add(lower_truncation)
        .add(|op: SIToFP, rw| to_float::<spirv::ConvertSToF>(*op, rw, Signed))
        .add(|op: UIToFP, rw| to_float::<spirv::ConvertUToF>(*op, rw, Unsigned))
        .add(|op: FPToSI, rw| to_integer::<spirv::ConvertFToS>(*op, rw))
        .add(|op: FPToUI, rw| to_integer::<spirv::ConvertFToU>(*op, rw))
        .add(|op: ExtF, rw| resize_float(*op, rw, None))
        .add(|op: TruncF, rw| resize_float(*op, rw, op.rounding(rw)))
        .add(lower_bitcast);
}

/// The types on one side of a cast.
#[derive(Clone, Copy)]
struct Side {
    /// The type of the elements in the input.
    own: Type,
    /// What the whole type becomes.
    new: Type,
    is_emulated: bool,
}

/// The op's converted input, and the types of its input and its output.
fn sides(op: Op, rw: &mut Lowerer<'_>) -> Outcome<(Value, Side, Side)> {
    let (input, output) = (op.operand(rw, 0), op.result(rw, 0));
    if input.ty(rw).is_tensor(rw) || input.ty(rw).is_memref(rw) {
        return Err("SPIR-V casts only scalars and vectors".into());
    }
    let side = |value: Value| -> Outcome<Side> {
        let (own, new) = (value.ty(rw).element_or_self(rw), rw.converted_type(value)?);
        Ok(Side { own, new, is_emulated: own != new.element_or_self(rw) })
    };
    let (from, to) = (side(input)?, side(output)?);
    Ok((rw.converted(input)?, from, to))
}

fn check_float(rw: &Lowerer<'_>, side: Side) -> Outcome {
    match side.new.element_or_self(rw).is_float(rw) {
        true => Ok(()),
        false => Err("SPIR-V does not convert 8-bit floats".into()),
    }
}

/// `true` extends to -1, and an index truncates to its lowest bit.
fn lower_index_cast(op: IndexCast, rw: &mut Lowerer<'_>) -> Outcome {
    let (input, from, to) = sides(*op, rw)?;
    let result = if from.own == Type::I1 {
        let magnitude = resize(rw, input, to.new, Unsigned);
        rw.unary::<spirv::SNegate>(magnitude)
    } else if to.own == Type::I1 {
        let (zero, low) = (rw.int_like(input, 0), rw.extend_from(input, 1, Unsigned));
        rw.compare::<spirv::INotEqual>(zero, low)
    } else {
        return lower_cast(*op, rw, Signed);
    };
    rw.replace(op, &[result]);
    Ok(())
}

fn lower_truncation(op: TruncI, rw: &mut Lowerer<'_>) -> Outcome {
    let (input, from, to) = sides(*op, rw)?;
    let result = if to.own == Type::I1 {
        let is_odd = resize(rw, input, to.new, Unsigned);
        let (no, yes) = (rw.int(to.new, 0), rw.int(to.new, 1));
        rw.select(is_odd, yes, no)
    } else if from.new == to.new {
        let width = to.own.width(rw).unwrap_or_default();
        rw.extend_from(input, width, Unsigned)
    } else {
        resize(rw, input, to.new, Signed)
    };
    rw.replace(op, &[result]);
    Ok(())
}

fn to_float<Spirv: OpKind>(op: Op, rw: &mut Lowerer<'_>, sign: Sign) -> Outcome {
    let (input, from, to) = sides(op, rw)?;
    check_float(rw, to)?;
    let is_exact = rw.state.env.options.is_exact;
    // A driver can negate a choice of 1 or 0 to get one of -1 or 0, and so gives -0.
    let result = if from.own == Type::I1 && !(is_exact && sign == Signed) {
        let (zero, one) = (rw.float(to.new, 0.0), if sign == Signed { -1.0 } else { 1.0 });
        let one = rw.float(to.new, one);
        rw.select(input, one, zero)
    } else {
        let mut input = widened(rw, op.operand(rw, 0), sign)?;
        if is_exact && to.is_emulated && to.own == Type::BF16 && from.own.width(rw) > Some(24) {
            input = with_sticky_bit(rw, input, sign);
        }
        let result = rw.emit::<Spirv>(to.new, &[input]);
        keep_rounding(rw, result);
        rw.rounded(result, to.own)
    };
    rw.replace(op, &[result]);
    Ok(())
}

/// An integer that an `f32` holds exactly, and that rounds to the same `bf16` as `value`, so that
/// going through an `f32` does not round twice. Low bits count only as being set or not.
fn with_sticky_bit(b: &mut Builder<'_>, value: Value, sign: Sign) -> Value {
    let width = value.ty(b).element_or_self(b).width(b).unwrap_or_default();
    // Each step takes what has more than `bits`, and leaves 24 of up to `bits + 14`.
    (24..width).step_by(14).fold(value, |value, bits| {
        let offset = if sign == Signed { 1 << bits } else { 0 };
        let [offset, limit] = [offset, offset + (1 << bits)].map(|it| b.int_like(value, it));
        let shifted = b.binary::<spirv::IAdd>(value, offset);
        let is_long = b.compare::<spirv::UGreaterThanEqual>(shifted, limit);

        let low = (1 << (bits - 10)) - 1;
        let [low, high] = [low, !low].map(|it| b.int_like(value, it));
        let dropped = b.binary::<spirv::BitwiseAnd>(value, low);
        let carried = b.binary::<spirv::IAdd>(dropped, low);
        let marked = b.binary::<spirv::BitwiseOr>(value, carried);
        let short = b.binary::<spirv::BitwiseAnd>(marked, high);
        b.select(is_long, short, value)
    })
}

fn to_integer<Spirv: OpKind>(op: Op, rw: &mut Lowerer<'_>) -> Outcome {
    let (input, from, to) = sides(op, rw)?;
    check_float(rw, from)?;
    let wide = if to.own == Type::I1 { to.new.with_element(rw, Type::I32) } else { to.new };
    let result = rw.emit::<Spirv>(wide, &[input]);
    let result = resize(rw, result, to.new, Unsigned);
    rw.replace(op, &[result]);
    Ok(())
}

fn resize_float(op: Op, rw: &mut Lowerer<'_>, rounding: Option<RoundingMode>) -> Outcome {
    let (input, from, to) = sides(op, rw)?;
    check_float(rw, from).and(check_float(rw, to))?;
    let is_exact = rw.state.env.options.is_exact;
    let rounding = match rounding {
        Some(RoundingMode::ToNearestEven) if is_exact || to.is_emulated => None,
        Some(_) if to.is_emulated => return Err("an emulated float rounds only to nearest".into()),
        Some(RoundingMode::ToNearestEven) => Some(FPRoundingMode::RTE),
        Some(RoundingMode::Downward) => Some(FPRoundingMode::RTN),
        Some(RoundingMode::Upward) => Some(FPRoundingMode::RTP),
        Some(RoundingMode::TowardZero) => Some(FPRoundingMode::RTZ),
        Some(RoundingMode::ToNearestAway) => return Err("SPIR-V cannot round ties away".into()),
        None => None,
    };
    let mut result = input;
    if from.new != to.new {
        result = rw.emit::<spirv::FConvert>(to.new, &[input]);
        let (new, mode) = (result.defining_op(rw), rounding.map(|mode| mode.to_attr(rw)));
        rw.set_attr(new.expect("it is a result"), "fp_rounding_mode", mode);
        keep_rounding(rw, result);
        if is_exact && to.is_emulated && from.own == Type::F64 && !rw.state.env.is_opencl() {
            result = rounded_to_odd(rw, input, result);
        }
    }
    let result = rw.rounded(result, to.own);
    rw.replace(op, &[result]);
    Ok(())
}

/// Of the two `f32` around the `f64` `exact`, one of which is `near`, the one whose last bit is set.
/// Rounding that again gives what rounding `exact` would.
fn rounded_to_odd(rw: &mut Lowerer<'_>, exact: Value, near: Value) -> Value {
    let ty = exact.ty(rw);
    let back = rw.emit::<spirv::FConvert>(ty, &[near]);
    keep_rounding(rw, back);
    let b: &mut Builder<'_> = rw;
    let [wanted, got] = [exact, back].map(|it| b.unary::<gl::FAbs>(it));
    let bits = b.emit::<spirv::Bitcast>(near.ty(b).with_element(b, Type::I32), &[near]);
    let one = b.int_like(bits, 1);
    let (is_too_far, nearer) =
        (b.compare::<spirv::FOrdGreaterThan>(got, wanted), b.binary::<spirv::ISub>(bits, one));
    let truncated = b.select(is_too_far, nearer, bits);
    let odd = b.binary::<spirv::BitwiseOr>(truncated, one);
    let is_inexact = b.compare::<spirv::FOrdNotEqual>(got, wanted);
    let bits = b.select(is_inexact, odd, bits);
    b.emit::<spirv::Bitcast>(near.ty(b), &[bits])
}

/// The bits of an emulated `f16` or `bf16` are not those of the `f32` that stands for it.
fn lower_bitcast(op: Bitcast, rw: &mut Lowerer<'_>) -> Outcome {
    let (input, from, to) = sides(*op, rw)?;
    let is_widened = |side: Side| side.is_emulated && matches!(side.own, Type::F16 | Type::BF16);
    let reinterpret = |b: &mut Builder<'_>, value: Value, ty: Type| match value.ty(b) == ty {
        true => value,
        false => b.emit::<spirv::Bitcast>(ty, &[value]),
    };
    let result = if !from.is_emulated && !to.is_emulated {
        reinterpret(rw, input, to.new)
    } else {
        let words = from.new.with_element(rw, Type::I32);
        let bits = match from.new.element_or_self(rw) {
            _ if is_widened(from) => rw.narrow_float_to_bits(input, from.own),
            Type::F16 | Type::BF16 => {
                let floats = words.with_element(rw, Type::F32);
                let wide = rw.emit::<spirv::FConvert>(floats, &[input]);
                rw.narrow_float_to_bits(wide, from.own)
            }
            _ => resize(rw, input, words, Unsigned),
        };
        if matches!(to.own, Type::F16 | Type::BF16) {
            let wide = rw.narrow_float_from_bits(bits, to.own);
            if to.is_emulated { wide } else { rw.emit::<spirv::FConvert>(to.new, &[wide]) }
        } else {
            resize(rw, bits, to.new, Unsigned)
        }
    };
    rw.replace(op, &[result]);
    Ok(())
}
