//! Narrow types that are held in 32 bits.

use tessir_dialect::spirv::{self, CompositeConstruct, CompositeExtract, cl, gl};
use tessir_engine::convert::Outcome;
use tessir_engine::{Builder, Type, Value};

use super::one_to_one::library;
use super::{Emit, Lowerer};

/// How an op reads the top bit of an integer.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Sign {
    /// As the sign.
    Signed,
    /// As a digit.
    Unsigned,
}

/// Ways for a pattern to work with a type that the target may lack. With a type that it has, each
/// makes no more ops than it must, which is usually none. All take vectors too.
///
/// An emulated integer has arbitrary bits above its own, so that addition, multiplication and the
/// bitwise ops cost nothing extra. An emulated `f16` or `bf16` is the `f32` of the same value.
pub trait Emulate {
    /// What stands for the unconverted integer `value`, with its upper bits set as `sign` says.
    fn extended(&mut self, value: Value, sign: Sign) -> Outcome<Value>;

    /// `value`, with all but its low `width` bits set as `sign` says.
    fn extend_from(&mut self, value: Value, width: u32, sign: Sign) -> Value;

    /// The float `value`, rounded to the unconverted type `ty` if emulation is to be exact.
    fn rounded(&mut self, value: Value, ty: Type) -> Value;

    /// The bits of the `f32` that stands for an `f16` or `bf16` of type `ty`, in the low half of an
    /// `i32`. The upper half is zero.
    fn narrow_float_to_bits(&mut self, value: Value, ty: Type) -> Value;

    /// The `f32` that stands for the `f16` or `bf16` of type `ty` in the low half of `bits`.
    fn narrow_float_from_bits(&mut self, bits: Value, ty: Type) -> Value;
}

impl Emulate for Lowerer<'_> {
    fn extended(&mut self, value: Value, sign: Sign) -> Outcome<Value> {
        let (own, new) = (value.ty(self).element_or_self(self), self.converted(value)?);
        Ok(own.as_integer(self).map_or(new, |(width, _)| self.extend_from(new, width, sign)))
    }

    fn extend_from(&mut self, value: Value, width: u32, sign: Sign) -> Value {
        let ty = value.ty(self);
        let spare = ty.element_or_self(self).width(self).unwrap_or(0).saturating_sub(width);
        match sign {
            _ if spare == 0 => value,
            Sign::Signed => {
                let spare = self.int(ty, spare.into());
                let raised = self.binary::<spirv::ShiftLeftLogical>(value, spare);
                self.binary::<spirv::ShiftRightArithmetic>(raised, spare)
            }
            Sign::Unsigned => {
                let mask = self.int(ty, !(-1 << width));
                self.binary::<spirv::BitwiseAnd>(value, mask)
            }
        }
    }

    fn rounded(&mut self, value: Value, ty: Type) -> Value {
        let own = ty.element_or_self(self);
        let is_emulated =
            matches!(own, Type::F16 | Type::BF16) && value.ty(self).element_or_self(self) != own;
        if !is_emulated || !self.state.env.options.is_exact {
            return value;
        }
        let bits = self.narrow_float_to_bits(value, ty);
        self.narrow_float_from_bits(bits, ty)
    }

    fn narrow_float_to_bits(&mut self, value: Value, ty: Type) -> Value {
        match ty.element_or_self(self) {
            Type::F16 => half_bits(self, value),
            _ => brain_float_bits(self, value),
        }
    }

    fn narrow_float_from_bits(&mut self, bits: Value, ty: Type) -> Value {
        if ty.element_or_self(self) == Type::F16 && self.state.env.is_opencl() {
            return half_from_bits(self, bits);
        }
        if ty.element_or_self(self) == Type::F16 {
            return each_element(self, bits, Type::F32, |b, bits| {
                let pair = Type::vector(b, &[2], Type::F32).expect("it is a valid vector");
                let pair = b.emit::<gl::UnpackHalf2x16>(pair, &[bits]);
                element(b, pair, 0)
            });
        }
        let (half, ty) = (self.int_like(bits, 16), bits.ty(self).with_element(self, Type::F32));
        let raised = self.binary::<spirv::ShiftLeftLogical>(bits, half);
        self.emit::<spirv::Bitcast>(ty, &[raised])
    }
}

/// Whether the sign bit of `x` is set. It asks an `f32`, since every target has integers for that.
pub(super) fn is_negative(b: &mut Builder<'_>, x: Value) -> Value {
    let [floats, integers] = [Type::F32, Type::I32].map(|it| x.ty(b).with_element(b, it));
    let single = if x.ty(b) == floats { x } else { b.emit::<spirv::FConvert>(floats, &[x]) };
    let (bits, zero) = (b.emit::<spirv::Bitcast>(integers, &[single]), b.int(integers, 0));
    b.compare::<spirv::SLessThan>(bits, zero)
}

/// Rounds an `f32` to the nearest `f16`, with ties to even. `PackHalf2x16` may round either way.
fn half_bits(b: &mut Lowerer<'_>, value: Value) -> Value {
    let (floats, ints) = (value.ty(b), value.ty(b).with_element(b, Type::I32));
    let bits = b.emit::<spirv::Bitcast>(ints, &[value]);
    let magnitude = with_constant::<spirv::BitwiseAnd>(b, bits, 0x7fff_ffff);

    let rebiased = with_constant::<spirv::ISub>(b, magnitude, (127 - 15) << 23);
    let normal = shift_to_nearest_even(b, rebiased, 13);
    let infinity = b.int(ints, 0x7c00);
    let normal = library::<gl::UMin, cl::UMin>(b, &[normal, infinity]);

    // A subnormal is a count of the least one, 2^-24.
    let (absolute, scale) =
        (b.emit::<spirv::Bitcast>(floats, &[magnitude]), b.float(floats, 16_777_216.0));
    let scaled = b.binary::<spirv::FMul>(absolute, scale);
    let count = library::<gl::RoundEven, cl::Rint>(b, &[scaled]);
    let subnormal = b.emit::<spirv::ConvertFToU>(ints, &[count]);
    let least_normal = b.int(ints, (127 - 14) << 23);
    let is_subnormal = b.compare::<spirv::ULessThan>(magnitude, least_normal);
    let number = b.select(is_subnormal, subnormal, normal);

    let (is_nan, nan) = (b.test::<spirv::IsNan>(value), b.int(ints, 0x7e00));
    let unsigned = b.select(is_nan, nan, number);
    let upper = with_constant::<spirv::ShiftRightLogical>(b, bits, 16);
    let sign = with_constant::<spirv::BitwiseAnd>(b, upper, 0x8000);
    b.binary::<spirv::BitwiseOr>(sign, unsigned)
}

/// The `f32` for the `f16` in the low half of `bits`. Only shaders have `UnpackHalf2x16`.
fn half_from_bits(b: &mut Builder<'_>, bits: Value) -> Value {
    let (ints, floats) = (bits.ty(b), bits.ty(b).with_element(b, Type::F32));
    let magnitude = with_constant::<spirv::BitwiseAnd>(b, bits, 0x7fff);
    let raised = with_constant::<spirv::ShiftLeftLogical>(b, magnitude, 13);
    let normal = with_constant::<spirv::IAdd>(b, raised, (127 - 15) << 23);
    let special = with_constant::<spirv::BitwiseOr>(b, raised, 0x7f80_0000);
    let (count, least) =
        (b.emit::<spirv::ConvertUToF>(floats, &[magnitude]), b.float(floats, 1.0 / 16_777_216.0));
    let subnormal = b.binary::<spirv::FMul>(count, least);
    let subnormal = b.emit::<spirv::Bitcast>(ints, &[subnormal]);

    let [is_subnormal, is_finite] = [0x400, 0x7c00].map(|end| {
        let end = b.int(ints, end);
        b.compare::<spirv::ULessThan>(magnitude, end)
    });
    let finite = b.select(is_subnormal, subnormal, normal);
    let unsigned = b.select(is_finite, finite, special);
    let sign = with_constant::<spirv::BitwiseAnd>(b, bits, 0x8000);
    let sign = with_constant::<spirv::ShiftLeftLogical>(b, sign, 16);
    let all = b.binary::<spirv::BitwiseOr>(sign, unsigned);
    b.emit::<spirv::Bitcast>(floats, &[all])
}

/// Rounds an `f32` to the nearest `bf16`, with ties to even.
fn brain_float_bits(b: &mut Builder<'_>, value: Value) -> Value {
    let bits = b.emit::<spirv::Bitcast>(value.ty(b).with_element(b, Type::I32), &[value]);
    let number = shift_to_nearest_even(b, bits, 16);
    let upper = with_constant::<spirv::ShiftRightLogical>(b, bits, 16);
    let nan = with_constant::<spirv::BitwiseOr>(b, upper, 0x40);
    let is_nan = b.test::<spirv::IsNan>(value);
    b.select(is_nan, nan, number)
}

fn shift_to_nearest_even(b: &mut Builder<'_>, bits: Value, amount: i64) -> Value {
    let truncated = with_constant::<spirv::ShiftRightLogical>(b, bits, amount);
    let parity = with_constant::<spirv::BitwiseAnd>(b, truncated, 1);
    let almost_half = with_constant::<spirv::IAdd>(b, bits, (1 << (amount - 1)) - 1);
    let biased = b.binary::<spirv::IAdd>(almost_half, parity);
    with_constant::<spirv::ShiftRightLogical>(b, biased, amount)
}

fn with_constant<T: tessir_engine::OpKind>(b: &mut Builder<'_>, lhs: Value, rhs: i64) -> Value {
    let rhs = b.int_like(lhs, rhs);
    b.binary::<T>(lhs, rhs)
}

/// Applies `map`, which gives scalars of type `ty`, to a scalar or to each element of a vector.
fn each_element(
    b: &mut Builder<'_>,
    value: Value,
    ty: Type,
    map: impl Fn(&mut Builder<'_>, Value) -> Value,
) -> Value {
    let Some((count, _)) = spirv::types::as_vector(value.ty(b), b) else { return map(b, value) };
    let mut mapped = Vec::new();
    for position in 0..count as i32 {
        let part = element(b, value, position);
        mapped.push(map(b, part));
    }
    b.emit::<CompositeConstruct>(value.ty(b).with_element(b, ty), &mapped)
}

fn element(b: &mut Builder<'_>, vector: Value, position: i32) -> Value {
    CompositeExtract::try_build(b, vector, &[position]).expect("it is in bounds").component(b)
}
