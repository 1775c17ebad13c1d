//! Computing with constants, where the dialect's folds do not: floats, conversions and `GLSL.std.450`.
//!
//! Floats are computed as `f64` and rounded once. Nothing is computed from or into a NaN, an infinity
//! or a subnormal, since devices differ on those.

use smallvec::SmallVec;
use tessir_dialect::spirv::i32s;
use tessir_dialect::spirv::opcode::*;
use tessir_dialect::spirv::types::{as_vector, is_scalar};
use tessir_engine::number::{Float, Int, Rounding};
use tessir_engine::{Attr, Context, Folder, Ir, Op, Type};

use crate::spirv::optimizer::target::Target;

/// One for each element of a vector, or one for a scalar.
pub(in crate::spirv::optimizer) type Elements<T> = SmallVec<[T; 4]>;

/// The scalars of the constant `value`.
pub(in crate::spirv::optimizer) fn elements(cx: &Context, value: Attr) -> Elements<Attr> {
    value.as_dense(cx).map_or_else(|| Elements::from_elem(value, 1), |it| it.iter().collect())
}

/// The constant of type `ty` that has these scalars.
fn assemble(cx: &Context, ty: Type, scalars: &[Attr]) -> Attr {
    if ty.is_vector(cx) { Attr::dense(cx, ty, scalars) } else { scalars[0] }
}

fn is_ordinary(value: Float) -> bool {
    value.is_normal() || value.is_zero()
}

/// The numbers in the constant `value`, if they are ordinary floats.
pub(super) fn floats(cx: &Context, value: Attr) -> Option<Elements<f64>> {
    let mut numbers = Elements::new();
    for element in &elements(cx, value) {
        numbers.push(element.as_float(cx).filter(|&it| is_ordinary(it))?.to_f64());
    }
    Some(numbers)
}

/// The constant of type `ty` that is nearest to `numbers`, if those stay ordinary.
pub(super) fn float_constant(cx: &Context, ty: Type, numbers: &[f64]) -> Option<Attr> {
    let kind = ty.element_or_self(cx).as_float(cx).filter(|it| it.width() >= 16)?;
    let scalar = |&number: &f64| {
        let rounded = Float::from_f64(kind, number);
        let is_kept = is_ordinary(rounded) && rounded.is_zero() == (number == 0.0);
        is_kept.then(|| Attr::float(cx, rounded))
    };
    Some(assemble(cx, ty, &numbers.iter().map(scalar).collect::<Option<Elements<_>>>()?))
}

/// The scalar or vector that `op` gives, if all its operands are constants.
pub(in crate::spirv::optimizer) fn of_constants(
    ir: &Folder<'_>,
    op: Op,
    target: &Target,
) -> Option<Attr> {
    let mut operands = SmallVec::<[Attr; 3]>::new();
    for operand in op.operands(ir) {
        operands.push(ir.constant(operand)?);
    }
    let (opcode, ty) = (op.def(ir).opcode?, op.results(ir).types().next()?);
    let is_numeric = |ty: Type| is_scalar(as_vector(ty, ir).map_or(ty, |it| it.1), ir);
    if operands.is_empty()
        || !op.operands(ir).types().chain([ty]).all(is_numeric)
        || !target.has_constants_of(ir, ty)
    {
        return None;
    }
    let has_floats = op.operand(ir, 0).ty(ir).element_or_self(ir).is_float(ir);
    match opcode {
        Bitcast => bitcast(ir, ty, operands[0]),
        VectorShuffle | CompositeInsert => rearrange(ir, op, &operands),
        ConvertSToF | ConvertUToF if target.has_exact_floats => None,
        _ if !has_floats => of_integers(ir, opcode, ty, &operands),
        _ if target.has_exact_floats => None,
        _ => of_floats(ir, opcode, ty, &operands),
    }
}

fn rearrange(ir: &Ir, op: Op, operands: &[Attr]) -> Option<Attr> {
    let [first, mut second] = [operands[0], *operands.get(1)?].map(|it| elements(ir, it));
    let mut indices = i32s(ir, op.declared_attr(ir, 0)?).map(|it| it as usize);
    let scalars = if op.def(ir).opcode == Some(VectorShuffle) {
        indices.map(|it| first.iter().chain(&second).nth(it).copied()).collect::<Option<_>>()?
    } else {
        *second.get_mut(indices.next()?)? = first[0];
        second
    };
    Some(assemble(ir, op.result(ir, 0).ty(ir), &scalars))
}

fn bitcast(cx: &Context, ty: Type, value: Attr) -> Option<Attr> {
    let element = ty.element_or_self(cx);
    let cast = |scalar: &Attr| {
        let (width, bits) = match scalar.as_float(cx) {
            Some(float) => (float.kind().width(), float.bits()),
            None => scalar.as_integer(cx).and_then(|it| Some((it.width(), it.to_u128()?)))?,
        };
        match element.as_float(cx) {
            _ if element.width(cx) != Some(width) => None,
            Some(kind) => Some(Attr::float(cx, Float::from_bits(kind, bits))),
            None => Some(Attr::integer(cx, element, &Int::from_u128(width, bits))),
        }
    };
    Some(assemble(cx, ty, &elements(cx, value).iter().map(cast).collect::<Option<Elements<_>>>()?))
}

/// The element at `index` of each operand, of which a scalar stands for all.
fn across<T: Clone>(operands: &[Elements<T>], index: usize) -> Elements<T> {
    operands.iter().map(|it| it.get(index).unwrap_or(&it[0]).clone()).collect()
}

fn length(cx: &Context, ty: Type) -> usize {
    as_vector(ty, cx).map_or(1, |it| it.0 as usize)
}

fn of_integers(cx: &Context, opcode: u32, ty: Type, operands: &[Attr]) -> Option<Attr> {
    let integers = |&it: &Attr| elements(cx, it).iter().map(|it| it.as_integer(cx)).collect();
    let operands: SmallVec<[Elements<Int>; 3]> =
        operands.iter().map(integers).collect::<Option<_>>()?;
    let element = ty.element_or_self(cx);
    let scalar = |index| {
        let operands = across(&operands, index);
        if let (ConvertSToF | ConvertUToF, Some(kind)) = (opcode, element.as_float(cx)) {
            let (value, _) =
                Float::from_int(kind, &operands[0], opcode == ConvertSToF, Rounding::NearestEven);
            return is_ordinary(value).then(|| Attr::float(cx, value));
        }
        let (width, _) = element.as_integer(cx)?;
        Some(Attr::integer(cx, element, &integer(opcode, width, &operands)?))
    };
    Some(assemble(cx, ty, &(0..length(cx, ty)).map(scalar).collect::<Option<Elements<_>>>()?))
}

/// The result of `width` bits, unless it is undefined.
fn integer(opcode: u32, width: u32, operands: &[Int]) -> Option<Int> {
    let highest_bit = |x: &Int| Int::signed(width, i64::from(x.active_bits()) - 1);
    Some(match (opcode, operands) {
        (UConvert | SConvert, [x]) => x.resize(width, opcode == SConvert),
        (BitCount, [x]) => Int::new(width, x.count_ones().into()),
        (BitFieldUExtract | BitFieldSExtract, [x, offset, count]) => {
            let (offset, count) = (offset.to_u64()?, count.to_u64()?);
            if count == 0 || offset.saturating_add(count) > width.into() {
                return None;
            }
            x.lshr_by(offset as u32)
                .resize(count as u32, false)
                .resize(width, opcode == BitFieldSExtract)
        }
        (gl::SAbs, [x]) => x.abs(),
        (gl::SSign, [x]) => Int::signed(width, x.to_i64()?.signum()),
        (gl::FindUMsb, [x]) => highest_bit(x),
        (gl::FindSMsb, [x]) => highest_bit(&if x.is_negative() { !x } else { x.clone() }),
        (gl::FindILsb, [x]) if x.is_zero() => Int::all_ones(width),
        (gl::FindILsb, [x]) => Int::new(width, x.trailing_zeros().into()),
        (gl::UMin, [x, y]) => x.umin(y),
        (gl::UMax, [x, y]) => x.umax(y),
        (gl::SMin, [x, y]) => x.smin(y),
        (gl::SMax, [x, y]) => x.smax(y),
        (gl::UClamp, [x, low, high]) if low.ucmp(high).is_le() => x.umax(low).umin(high),
        (gl::SClamp, [x, low, high]) if low.scmp(high).is_le() => x.smax(low).smin(high),
        _ => return None,
    })
}

fn of_floats(cx: &Context, opcode: u32, ty: Type, operands: &[Attr]) -> Option<Attr> {
    let operands: SmallVec<[Elements<f64>; 3]> =
        operands.iter().map(|&it| floats(cx, it)).collect::<Option<_>>()?;
    let (element, each) = (ty.element_or_self(cx), 0..length(cx, ty));
    if element.is_float(cx) {
        let numbers = geometric(opcode, &operands)
            .or_else(|| each.map(|index| arithmetic(opcode, &across(&operands, index))).collect());
        return float_constant(cx, ty, &numbers?);
    }
    let scalar = |index| match (opcode, &across(&operands, index)[..]) {
        (ConvertFToS | ConvertFToU, &[x]) => {
            let (width, is_signed) = (element.width(cx)?, opcode == ConvertFToS);
            let (value, _) = Float::from(x).to_int(width, is_signed, Rounding::TowardZero)?;
            Some(Attr::integer(cx, element, &value))
        }
        (_, operands) => comparison(opcode, operands).map(Attr::bool),
    };
    Some(assemble(cx, ty, &each.map(scalar).collect::<Option<Elements<_>>>()?))
}

fn comparison(opcode: u32, operands: &[f64]) -> Option<bool> {
    Some(match (opcode, operands) {
        (IsNan | IsInf, _) => false,
        (FOrdEqual | FUnordEqual, [x, y]) => x == y,
        (FOrdNotEqual | FUnordNotEqual, [x, y]) => x != y,
        (FOrdLessThan | FUnordLessThan, [x, y]) => x < y,
        (FOrdGreaterThan | FUnordGreaterThan, [x, y]) => x > y,
        (FOrdLessThanEqual | FUnordLessThanEqual, [x, y]) => x <= y,
        (FOrdGreaterThanEqual | FUnordGreaterThanEqual, [x, y]) => x >= y,
        _ => return None,
    })
}

/// The instructions that work on each element by itself, where they are defined.
fn arithmetic(opcode: u32, operands: &[f64]) -> Option<f64> {
    Some(match (opcode, operands) {
        (FConvert, &[x]) => x,
        (FNegate, &[x]) => -x,
        (FAdd, &[x, y]) => x + y,
        (FSub, &[x, y]) => x - y,
        (FMul | VectorTimesScalar, &[x, y]) => x * y,
        (FDiv, &[x, y]) => x / y,
        // A device divides in its own precision, which matters where a quotient is nearly whole.
        (FMod, &[x, y]) if is_clear_of_whole(x / y) => x - y * (x / y).floor(),
        (FRem, &[x, y]) if is_clear_of_whole(x / y) => x % y,
        (gl::RoundEven, &[x]) => x.round_ties_even(),
        (gl::Round, &[x]) if x.fract().abs() != 0.5 => x.round(),
        (gl::Trunc, &[x]) => x.trunc(),
        (gl::FAbs, &[x]) => x.abs(),
        (gl::FSign, &[x]) => {
            if x == 0.0 {
                0.0
            } else {
                x.signum()
            }
        }
        (gl::Floor, &[x]) => x.floor(),
        (gl::Ceil, &[x]) => x.ceil(),
        (gl::Fract, &[x]) => x - x.floor(),
        (gl::Radians, &[x]) => x.to_radians(),
        (gl::Degrees, &[x]) => x.to_degrees(),
        (gl::Sin, &[x]) => x.sin(),
        (gl::Cos, &[x]) => x.cos(),
        (gl::Tan, &[x]) => x.tan(),
        (gl::Asin, &[x]) => x.asin(),
        (gl::Acos, &[x]) => x.acos(),
        (gl::Atan, &[x]) => x.atan(),
        (gl::Sinh, &[x]) => x.sinh(),
        (gl::Cosh, &[x]) => x.cosh(),
        (gl::Tanh, &[x]) => x.tanh(),
        (gl::Atan2, &[y, x]) if x > 0.0 || y != 0.0 => y.atan2(x),
        (gl::Pow, &[x, y]) if x > 0.0 || x == 0.0 && y > 0.0 => x.powf(y),
        (gl::Exp, &[x]) => x.exp(),
        (gl::Log, &[x]) => x.ln(),
        (gl::Exp2, &[x]) => x.exp2(),
        (gl::Log2, &[x]) => x.log2(),
        (gl::Sqrt, &[x]) => x.sqrt(),
        (gl::InverseSqrt, &[x]) => x.sqrt().recip(),
        (gl::FMin | gl::NMin, &[x, y]) => {
            if y < x {
                y
            } else {
                x
            }
        }
        (gl::FMax | gl::NMax, &[x, y]) => {
            if x < y {
                y
            } else {
                x
            }
        }
        (gl::FClamp | gl::NClamp, &[x, low, high]) if low <= high => x.clamp(low, high),
        (gl::FMix, &[x, y, a]) => x * (1.0 - a) + y * a,
        (gl::Step, &[edge, x]) => {
            if x < edge {
                0.0
            } else {
                1.0
            }
        }
        (gl::SmoothStep, &[low, high, x]) if low < high => {
            let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        (gl::Fma, &[x, y, z]) => x.mul_add(y, z),
        _ => return None,
    })
}

/// Whether `quotient` is a small whole number, or too far from one for an error of rounding to cross it.
fn is_clear_of_whole(quotient: f64) -> bool {
    let distance = (quotient - quotient.round()).abs();
    quotient.abs() < 1024.0 && (distance == 0.0 || distance > 1e-3)
}

/// The instructions that combine the elements of vectors.
fn geometric(opcode: u32, operands: &[Elements<f64>]) -> Option<Elements<f64>> {
    let dot = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(x, y)| x * y).sum::<f64>();
    let scalar = |number| Some(Elements::from_elem(number, 1));
    match (opcode, operands) {
        (Dot, [x, y]) => scalar(dot(x, y)),
        (gl::Length, [x]) => scalar(dot(x, x).sqrt()),
        (gl::Distance, [x, y]) => {
            let difference: Elements<f64> = x.iter().zip(y).map(|(x, y)| x - y).collect();
            scalar(dot(&difference, &difference).sqrt())
        }
        (gl::Normalize, [x]) => Some(x.iter().map(|it| it / dot(x, x).sqrt()).collect()),
        (gl::Cross, [x, y]) if x.len() == 3 => {
            Some([(1, 2), (2, 0), (0, 1)].iter().map(|&(i, j)| x[i] * y[j] - x[j] * y[i]).collect())
        }
        _ => None,
    }
}
