//! Casts to and from narrow floats, as ops on their bits.

use tessir_dialect::arith::{
    self, AddI, AndI, Bitcast, ExtUI, FloatPredicate, IntPredicate, ShLI, ShRUI, TruncI,
};
use tessir_engine::number::{Float, FloatKind};
use tessir_engine::{Op, OpKind, Type, Value};

use super::formula::Formula;
use super::kind_of;

/// The bits after the point of an `f32`.
const FRACTION_BITS: i64 = 23;

/// The values of `f4E2M1FN` without a sign, in the order of their bits.
const F4_MAGNITUDES: [f64; 8] = [0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0];

/// Expands an `arith.extf` of a narrow float, or an `arith.truncf` to one in the default rounding.
pub fn expand_cast(f: &mut Formula<'_>, op: Op) -> Option<Value> {
    let (input, output) = (op.operand(&f.b, 0), op.result(&f.b, 0));
    let (from, to) = (kind_of(&f.b, input), kind_of(&f.b, output));
    let Some(truncation) = op.cast::<arith::TruncF>(&f.b) else {
        let bits = match from {
            FloatKind::BF16 => from_bf16(f, input)?,
            FloatKind::F8E8M0FNU => from_exponent(f, input)?,
            _ => from_f4(f, input)?,
        };
        let single = f.cast(Bitcast::def(), bits, Type::F32);
        return f.resize(single, Type::float(to), op);
    };
    if truncation.rounding(&f.b).is_some() {
        return None;
    }
    let bits = match to {
        // Going through `f32` would round twice.
        FloatKind::BF16 if from != FloatKind::F32 => return None,
        FloatKind::BF16 => to_bf16(f, input)?,
        FloatKind::F8E8M0FNU => to_exponent(f, input, op)?,
        _ => to_f4(f, input, op)?,
    };
    Some(f.cast(Bitcast::def(), bits, Type::float(to)))
}

fn from_bf16(f: &mut Formula<'_>, input: Value) -> Option<Value> {
    let bits = f.cast(Bitcast::def(), input, Type::I16);
    let wide = f.cast(ExtUI::def(), bits, Type::I32);
    f.with_constant(ShLI::def(), wide, 16)
}

/// Adding just under half a unit, and the last bit that stays, rounds to the nearest even.
fn to_bf16(f: &mut Formula<'_>, input: Value) -> Option<Value> {
    let is_nan = f.compare_floats(FloatPredicate::Une, input, input);
    let (half, nan) = (f.constant(Type::I32, 0x7fff)?, f.constant(Type::I16, 0x7fc0)?);
    let [shift, one] = f.constants(Type::I32, [16, 1])?;
    let bits = f.cast(Bitcast::def(), input, Type::I32);
    let upper = f.binary(ShRUI::def(), bits, shift);
    let last = f.binary(AndI::def(), upper, one);
    let bias = f.binary(AddI::def(), last, half);
    let biased = f.binary(AddI::def(), bits, bias);
    let rounded = f.binary(ShRUI::def(), biased, shift);
    let narrow = f.cast(TruncI::def(), rounded, Type::I16);
    Some(f.select(is_nan, nan, narrow))
}

/// The least exponent would be a subnormal, and becomes zero.
fn from_exponent(f: &mut Formula<'_>, input: Value) -> Option<Value> {
    let bits = f.cast(Bitcast::def(), input, Type::I8);
    let (nan, wide_nan) = (f.constant(Type::I8, -1)?, f.constant(Type::I32, -1)?);
    let shift = f.constant(Type::I32, FRACTION_BITS)?;
    let wide = f.cast(ExtUI::def(), bits, Type::I32);
    let number = f.binary(ShLI::def(), wide, shift);
    let is_nan = f.compare(IntPredicate::Eq, bits, nan);
    Some(f.select(is_nan, wide_nan, number))
}

/// A scale is the exponent of a number, whatever its sign and its fraction are.
fn to_exponent(f: &mut Formula<'_>, input: Value, op: Op) -> Option<Value> {
    let single = f.resize(input, Type::F32, op)?;
    let bits = f.cast(Bitcast::def(), single, Type::I32);
    let upper = f.with_constant(ShRUI::def(), bits, FRACTION_BITS)?;
    Some(f.cast(TruncI::def(), upper, Type::I8))
}

/// The bits of the `f32` are the sum of three parts: the last bit of the exponent with the fraction,
/// a base of 0, 0.5 or 2, and the sign.
fn from_f4(f: &mut Formula<'_>, input: Value) -> Option<Value> {
    let nibble = Type::integer(&f.b, 4);
    let bits = f.cast(Bitcast::def(), input, nibble);
    let [zero, one, two, four] = f.constants(nibble, [0, 1, 2, 4])?;
    let magnitude = f.with_constant(AndI::def(), bits, 7)?;
    let shift = f.constant(Type::I32, FRACTION_BITS - 3)?;
    let last_bits = f.binary(ShLI::def(), magnitude, two);
    let is_subnormal = f.compare(IntPredicate::Eq, magnitude, one);
    let last_bits = f.select(is_subnormal, zero, last_bits);
    let wide = f.cast(ExtUI::def(), last_bits, Type::I32);
    let middle = f.binary(ShLI::def(), wide, shift);

    let [none, large, small] =
        f.constants(Type::I32, [0.0, 2.0, 0.5_f32].map(|it| it.to_bits().into()))?;
    let is_large = f.compare(IntPredicate::Uge, magnitude, four);
    let base = f.select(is_large, large, small);
    let is_zero = f.compare(IntPredicate::Eq, magnitude, zero);
    let base = f.select(is_zero, none, base);

    let (minus, least) = (f.constant(Type::I32, i32::MIN.into())?, f.constant(nibble, -8)?);
    let is_negative = f.compare(IntPredicate::Uge, bits, least);
    let sign = f.select(is_negative, minus, none);
    let unsigned = f.binary(AddI::def(), middle, base);
    Some(f.binary(AddI::def(), unsigned, sign))
}

/// The bits without the sign count the midpoints that the magnitude has passed. A tie goes to the
/// even count.
fn to_f4(f: &mut Formula<'_>, input: Value, op: Op) -> Option<Value> {
    let is_double = kind_of(&f.b, input) == FloatKind::F64;
    let (kind, integer) =
        if is_double { (FloatKind::F64, Type::I64) } else { (FloatKind::F32, Type::I32) };
    let wide = f.resize(input, Type::float(kind), op)?;
    let bits = f.cast(Bitcast::def(), wide, integer);
    let magnitude = f.with_constant(AndI::def(), bits, i64::MAX >> (64 - kind.width()))?;
    let sign = f.with_constant(ShRUI::def(), bits, i64::from(kind.width()) - 4)?;
    let mut result = f.with_constant(AndI::def(), sign, 8)?;
    for (lower, pair) in F4_MAGNITUDES.windows(2).enumerate() {
        let midpoint = Float::from_f64(kind, f64::midpoint(pair[0], pair[1]));
        let midpoint = f.constant(integer, midpoint.bits() as i64)?;
        let passes = if lower % 2 == 0 { IntPredicate::Ugt } else { IntPredicate::Uge };
        let has_passed = f.compare(passes, magnitude, midpoint);
        let step = f.cast(ExtUI::def(), has_passed, integer);
        result = f.binary(AddI::def(), result, step);
    }
    Some(f.cast(TruncI::def(), result, Type::integer(&f.b, 4)))
}
