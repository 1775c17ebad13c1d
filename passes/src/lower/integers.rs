//! The integer operations that `arith` and `index` have in common.

use tessir_dialect::arith::IntPredicate;
use tessir_dialect::spirv::*;
use tessir_engine::convert::Outcome;
use tessir_engine::{Builder, Op, OpKind, Type, Value};

use super::one_to_one::check_computable;
use super::{Emit, Emulate, Lowerer, Sign};

/// Compares two integers that are wider than a bit.
pub(super) fn compare(b: &mut Builder<'_>, how: IntPredicate, lhs: Value, rhs: Value) -> Value {
    let emit = match how {
        IntPredicate::Eq => Builder::compare::<IEqual>,
        IntPredicate::Ne => Builder::compare::<INotEqual>,
        IntPredicate::Slt => Builder::compare::<SLessThan>,
        IntPredicate::Sle => Builder::compare::<SLessThanEqual>,
        IntPredicate::Sgt => Builder::compare::<SGreaterThan>,
        IntPredicate::Sge => Builder::compare::<SGreaterThanEqual>,
        IntPredicate::Ult => Builder::compare::<ULessThan>,
        IntPredicate::Ule => Builder::compare::<ULessThanEqual>,
        IntPredicate::Ugt => Builder::compare::<UGreaterThan>,
        IntPredicate::Uge => Builder::compare::<UGreaterThanEqual>,
    };
    emit(b, lhs, rhs)
}

/// Extends or truncates an integer or a boolean to `ty`.
pub(super) fn resize(b: &mut Builder<'_>, value: Value, ty: Type, sign: Sign) -> Value {
    let from = value.ty(b);
    if from == ty {
        value
    } else if from.element_or_self(b) == Type::I1 {
        let (zero, one) = (b.int(ty, 0), b.int(ty, if sign == Sign::Signed { -1 } else { 1 }));
        b.select(value, one, zero)
    } else if ty.element_or_self(b) == Type::I1 {
        let one = b.int(from, 1);
        let low = b.binary::<BitwiseAnd>(value, one);
        b.compare::<IEqual>(low, one)
    } else if from.element_or_self(b).width(b) == ty.element_or_self(b).width(b) {
        b.emit::<Bitcast>(ty, &[value])
    } else if sign == Sign::Signed {
        b.emit::<SConvert>(ty, &[value])
    } else {
        b.emit::<UConvert>(ty, &[value])
    }
}

/// What stands for the unconverted integer `value`, with every bit set as `sign` says. A boolean
/// becomes an `i32`.
pub(super) fn widened(rw: &mut Lowerer<'_>, value: Value, sign: Sign) -> Outcome<Value> {
    let value = rw.extended(value, sign)?;
    if value.ty(rw).element_or_self(rw) != Type::I1 {
        return Ok(value);
    }
    let ty = value.ty(rw).with_element(rw, Type::I32);
    Ok(resize(rw, value, ty, sign))
}

/// `ceil(n / m) = (n - 1) / m + 1`, unless `n` is 0.
pub(super) fn ceil_divide_unsigned(b: &mut Builder<'_>, n: Value, m: Value) -> Value {
    let (zero, one) = (b.int_like(n, 0), b.int_like(n, 1));
    let less = b.binary::<ISub>(n, one);
    let quotient = b.binary::<UDiv>(less, m);
    let rounded = b.binary::<IAdd>(quotient, one);
    let is_zero = b.compare::<IEqual>(n, zero);
    b.select(is_zero, zero, rounded)
}

/// `ceil(n / m)` is one more than the truncated quotient, if that is inexact and not negative.
pub(super) fn ceil_divide_signed(b: &mut Builder<'_>, n: Value, m: Value) -> Value {
    divide_and_adjust::<SGreaterThanEqual, IAdd>(b, n, m)
}

/// `floor(n / m)` is one less than the truncated quotient, if that is inexact and negative.
pub(super) fn floor_divide_signed(b: &mut Builder<'_>, n: Value, m: Value) -> Value {
    divide_and_adjust::<SLessThan, ISub>(b, n, m)
}

fn divide_and_adjust<SignTest: OpKind, Adjust: OpKind>(
    b: &mut Builder<'_>,
    n: Value,
    m: Value,
) -> Value {
    let (zero, one) = (b.int_like(n, 0), b.int_like(n, 1));
    let quotient = b.binary::<SDiv>(n, m);
    let multiple = b.binary::<IMul>(quotient, m);
    let is_inexact = b.compare::<INotEqual>(multiple, n);
    let sign = b.binary::<BitwiseXor>(n, m);
    let has_sign = b.compare::<SignTest>(sign, zero);
    let must_adjust = b.binary::<LogicalAnd>(is_inexact, has_sign);
    let adjusted = b.binary::<Adjust>(quotient, one);
    b.select(must_adjust, adjusted, quotient)
}

/// `n % m = sign(n) * (|n| % |m|)`. Vulkan leaves `SRem` of a negative number undefined.
pub(super) fn signed_remainder<Abs: OpKind>(b: &mut Builder<'_>, n: Value, m: Value) -> Value {
    let (magnitude, divisor) = (b.unary::<Abs>(n), b.unary::<Abs>(m));
    let remainder = b.binary::<UMod>(magnitude, divisor);
    let is_own_magnitude = b.compare::<IEqual>(n, magnitude);
    let negated = b.unary::<SNegate>(remainder);
    let signed = b.select(is_own_magnitude, remainder, negated);
    // The least integer is its own magnitude too, though it is negative.
    let zero = b.int_like(n, 0);
    let is_least = b.compare::<SLessThan>(magnitude, zero);
    b.select(is_least, negated, signed)
}

/// The pattern for an op that extends its one operand as `sign` says, or truncates it.
pub(super) fn lower_cast(op: Op, rw: &mut Lowerer<'_>, sign: Sign) -> Outcome {
    let (input, output) = (op.operand(rw, 0), op.result(rw, 0));
    check_computable(rw, input)?;
    if input.ty(rw).is_memref(rw) {
        return Err("a memref cannot change its type".into());
    }
    let ty = rw.converted_type(output)?;
    let input = rw.extended(input, sign)?;
    let elements = [input.ty(rw), ty].map(|it| it.element_or_self(rw));
    let result = match (sign, elements) {
        // Lavapipe 22.3 compares this `SConvert` wrongly with a constant.
        (Sign::Signed, [Type::I32, Type::I64]) if rw.state.env.is_exact_shader() => {
            let wide = resize(rw, input, ty, Sign::Unsigned);
            rw.extend_from(wide, 32, sign)
        }
        _ => resize(rw, input, ty, sign),
    };
    rw.replace(op, &[result]);
    Ok(())
}
