//! The integer operations that `arith` and `index` have in common.

use tessir_dialect::arith::IntPredicate;
use tessir_dialect::spirv::*;
use tessir_engine::convert::Outcome;
use tessir_engine::{Builder, Op, Type, Value};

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

/// `ceil(n / m) = (n - 1) / m + 1`, unless `n` is 0.
pub(super) fn ceil_divide_unsigned(b: &mut Builder<'_>, n: Value, m: Value) -> Value {
    let (zero, one) = (b.int_like(n, 0), b.int_like(n, 1));
    let less = b.binary::<ISub>(n, one);
    let quotient = b.binary::<UDiv>(less, m);
    let rounded = b.binary::<IAdd>(quotient, one);
    let is_zero = b.compare::<IEqual>(n, zero);
    b.select(is_zero, zero, rounded)
}

/// A positive quotient is `(n - sign(m)) / m + 1`. Division rounds a negative one up already.
pub(super) fn ceil_divide_signed(b: &mut Builder<'_>, n: Value, m: Value) -> Value {
    let [zero, one, minus_one] = [0, 1, -1].map(|it| b.int_like(n, it));
    let m_is_positive = b.compare::<SGreaterThan>(m, zero);
    let step = b.select(m_is_positive, minus_one, one);
    let nearer = b.binary::<IAdd>(n, step);
    let quotient = b.binary::<SDiv>(nearer, m);
    let positive = b.binary::<IAdd>(quotient, one);
    let negative = b.binary::<SDiv>(n, m);

    let n_is_positive = b.compare::<SGreaterThan>(n, zero);
    let signs_agree = b.binary::<LogicalEqual>(n_is_positive, m_is_positive);
    let is_not_zero = b.compare::<INotEqual>(n, zero);
    let is_positive = b.binary::<LogicalAnd>(signs_agree, is_not_zero);
    b.select(is_positive, positive, negative)
}

/// A negative quotient is `-1 - (-sign(m) - n) / m`. Division rounds a positive one down already.
pub(super) fn floor_divide_signed(b: &mut Builder<'_>, n: Value, m: Value) -> Value {
    let [zero, one, minus_one] = [0, 1, -1].map(|it| b.int_like(n, it));
    let m_is_negative = b.compare::<SLessThan>(m, zero);
    let step = b.select(m_is_negative, one, minus_one);
    let negated = b.binary::<ISub>(step, n);
    let quotient = b.binary::<SDiv>(negated, m);
    let negative = b.binary::<ISub>(minus_one, quotient);
    let positive = b.binary::<SDiv>(n, m);

    let n_is_negative = b.compare::<SLessThan>(n, zero);
    let signs_differ = b.binary::<LogicalNotEqual>(n_is_negative, m_is_negative);
    let is_not_zero = b.compare::<INotEqual>(n, zero);
    let is_negative = b.binary::<LogicalAnd>(signs_differ, is_not_zero);
    b.select(is_negative, negative, positive)
}

/// `n % m = n - n / m * m`
pub(super) fn remainder_by_division(b: &mut Builder<'_>, n: Value, m: Value) -> Value {
    let quotient = b.binary::<SDiv>(n, m);
    let multiple = b.binary::<IMul>(quotient, m);
    b.binary::<ISub>(n, multiple)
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
    let result = resize(rw, input, ty, sign);
    rw.replace(op, &[result]);
    Ok(())
}
