//! The integer ops that also give what does not fit in their first result.

use tessir_engine::number::Int;
use tessir_engine::{Attr, Folded, Folder, Op, OpKind, Rewriter, Type};

use super::{build, constant, width_of};
use crate::arith::{
    AddI, AddUIExtended, CmpI, ExtSI, IntPredicate, MulExtended, MulI, MulSIExtended, MulUIExtended,
};
use tessir_dialect_common::fold::{self, Known};

pub fn fold_add(op: AddUIExtended, ir: &Folder<'_>) -> Option<Folded> {
    // x + 0 = x, with no carry
    if ir.is_zero(op.rhs(ir)) {
        return Some(Folded::Each(vec![op.lhs(ir).into(), fold::zero(ir, op.overflow(ir))?]));
    }
    fold_both(*op, ir, Int::wrapping_add, |a, b| Int::from_bool(a.overflowing_uadd(b).1))
}

pub fn fold_signed_mul(op: MulSIExtended, ir: &Folder<'_>) -> Option<Folded> {
    fold_mul(op.family(), ir, Int::smul_high)
}

pub fn fold_unsigned_mul(op: MulUIExtended, ir: &Folder<'_>) -> Option<Folded> {
    // x * 1 = x, with a high half of 0
    if ir.is_one(op.rhs(ir)) {
        return Some(Folded::Each(vec![op.lhs(ir).into(), fold::zero(ir, op.high(ir))?]));
    }
    fold_mul(op.family(), ir, Int::umul_high)
}

/// `x * 0 = 0`, in both halves.
fn fold_mul(op: MulExtended, ir: &Folder<'_>, high: fn(&Int, &Int) -> Int) -> Option<Folded> {
    if ir.is_zero(op.rhs(ir)) {
        return Some(Folded::Each(vec![ir.constant(op.rhs(ir))?.into(); 2]));
    }
    fold_both(*op, ir, Int::wrapping_mul, high)
}

fn fold_both(
    op: Op,
    ir: &Folder<'_>,
    low: fn(&Int, &Int) -> Int,
    high: fn(&Int, &Int) -> Int,
) -> Option<Folded> {
    let low = fold::ints(op, ir, low)?;
    let high = match (ir.constant(op.operand(ir, 0)), ir.constant(op.operand(ir, 1))) {
        (Some(lhs), Some(rhs)) => fold::zip(ir, lhs, rhs, op.result(ir, 1).ty(ir), high)?.into(),
        // Only poison folds without the other operand.
        _ => low.clone(),
    };
    Some(Folded::Each(vec![low, high]))
}

/// Without a use of its carry, it is a plain addition.
pub fn drop_carry(op: AddUIExtended, rw: &mut Rewriter<'_>) -> Option<()> {
    keep_first_result::<AddI>(*op, rw)
}

/// Without a use of its high half, it is a plain multiplication.
pub fn drop_high_half(op: MulExtended, rw: &mut Rewriter<'_>) -> Option<()> {
    keep_first_result::<MulI>(*op, rw)
}

fn keep_first_result<Plain: OpKind>(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    if op.result(rw, 1).is_used(rw) {
        return None;
    }
    let (first, operands) = (op.result(rw, 0), op.operands(rw).to_vec());
    let plain = build(rw, Plain::def(), &operands, first.ty(rw));
    rw.replace_uses(first, plain);
    rw.erase(op);
    Some(())
}

/// `x * 1 = x`, with the sign of `x` as the high half. In `i1` that constant is minus one, and
/// nothing extends to `index`.
pub fn signed_mul_by_one(op: MulSIExtended, rw: &mut Rewriter<'_>) -> Option<()> {
    let (x, ty) = (op.lhs(rw), op.high(rw).ty(rw));
    if !rw.is_one(op.rhs(rw)) || width_of(rw, x) < 2 || ty.element_or_self(rw) == Type::INDEX {
        return None;
    }
    let zero = constant(rw, Attr::zero(rw, ty)?);
    let is_negative = CmpI::build(rw, x, zero, IntPredicate::Slt).result(rw);
    let high = ExtSI::build(rw, ty, is_negative).output(rw);
    rw.replace(op, &[x, high]);
    Some(())
}
