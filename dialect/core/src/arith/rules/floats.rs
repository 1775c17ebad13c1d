//! Arithmetic on floats. Each identity holds for NaN, the infinities and both zeros.

use tessir_engine::number::Float;
use tessir_engine::{Folded, Folder, Rewriter};

use crate::arith::{FastMath, FloatBinary, NegF};
use tessir_dialect_common::fold::{self, Known};

pub fn fold_neg(op: NegF, ir: &Folder<'_>) -> Option<Folded> {
    fold::float(op, ir, |x| -x)
}

/// `x + -0 = x`
pub fn fold_add(op: FloatBinary, ir: &Folder<'_>) -> Option<Folded> {
    fold_with_identity(op, ir, Float::is_negative_zero, |a, b| a + b)
}

/// `x - +0 = x`
pub fn fold_sub(op: FloatBinary, ir: &Folder<'_>) -> Option<Folded> {
    fold_with_identity(op, ir, Float::is_positive_zero, |a, b| a - b)
}

pub fn fold_mul(op: FloatBinary, ir: &Folder<'_>) -> Option<Folded> {
    // x * 0 = 0, if there are no NaNs and the sign of zero does not matter
    if op.fastmath(ir).contains(FastMath::NNAN | FastMath::NSZ)
        && ir.float(op.rhs(ir)).is_some_and(Float::is_zero)
    {
        return Some(op.rhs(ir).into());
    }
    // x * 1 = x
    fold_with_identity(op, ir, Float::is_one, |a, b| a * b)
}

/// `x / 1 = x`
pub fn fold_div(op: FloatBinary, ir: &Folder<'_>) -> Option<Folded> {
    fold_with_identity(op, ir, Float::is_one, |a, b| a / b)
}

pub fn fold_rem(op: FloatBinary, ir: &Folder<'_>) -> Option<Folded> {
    fold::floats(op, ir, |a, b| a % b)
}

/// `maximum(x, -inf) = x`
pub fn fold_maximum(op: FloatBinary, ir: &Folder<'_>) -> Option<Folded> {
    fold_with_identity(op, ir, |c| c.is_infinite() && c.is_negative(), Float::maximum)
}

/// `minimum(x, +inf) = x`
pub fn fold_minimum(op: FloatBinary, ir: &Folder<'_>) -> Option<Folded> {
    fold_with_identity(op, ir, |c| c.is_infinite() && !c.is_negative(), Float::minimum)
}

/// `maxnum(x, NaN) = x`
pub fn fold_maxnum(op: FloatBinary, ir: &Folder<'_>) -> Option<Folded> {
    fold_with_identity(op, ir, Float::is_nan, Float::maxnum)
}

/// `minnum(x, NaN) = x`
pub fn fold_minnum(op: FloatBinary, ir: &Folder<'_>) -> Option<Folded> {
    fold_with_identity(op, ir, Float::is_nan, Float::minnum)
}

fn fold_with_identity(
    op: FloatBinary,
    ir: &Folder<'_>,
    is_identity: impl Fn(Float) -> bool,
    compute: impl Fn(Float, Float) -> Float,
) -> Option<Folded> {
    if ir.float(op.rhs(ir)).is_some_and(is_identity) {
        return Some(op.lhs(ir).into());
    }
    fold::floats(op, ir, compute)
}

/// `-x * -y = x * y`, and `-x / -y = x / y`.
pub fn cancel_signs(op: FloatBinary, rw: &mut Rewriter<'_>) -> Option<()> {
    let x = op.lhs(rw).defined_by::<NegF>(rw)?.operand(rw);
    let y = op.rhs(rw).defined_by::<NegF>(rw)?.operand(rw);
    rw.set_operands(op, &[x, y]);
    Some(())
}
