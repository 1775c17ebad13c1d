//! Integer multiplication, division and remainders.

use tessir_engine::number::Int;
use tessir_engine::{Folded, Folder, Op};

use super::other_than;
use crate::arith::{DivSI, DivUI, IntBinary, MulI, Overflow, Truncating};
use tessir_dialect_common::fold::{self, Known};

/// A division or remainder, which gives `None` where it is undefined.
type Division = fn(&Int, &Int) -> Option<Int>;

pub fn fold_mul(op: MulI, ir: &Folder<'_>) -> Option<Folded> {
    match ir.int(op.rhs(ir)) {
        // x * 0 = 0
        Some(c) if c.is_zero() => Some(op.rhs(ir).into()),
        // x * 1 = x
        Some(c) if c.is_one() => Some(op.lhs(ir).into()),
        _ => fold::ints(op, ir, Int::wrapping_mul),
    }
}

pub fn fold_divui(op: DivUI, ir: &Folder<'_>) -> Option<Folded> {
    cancel_factor(op.family(), ir, Overflow::NUW).or_else(|| fold_quotient(*op, ir, Int::udiv))
}

pub fn fold_divsi(op: DivSI, ir: &Folder<'_>) -> Option<Folded> {
    cancel_factor(op.family(), ir, Overflow::NSW).or_else(|| fold_quotient(*op, ir, Int::sdiv))
}

/// `(x * y) / y = x`, if the product does not wrap.
fn cancel_factor(op: Truncating, ir: &Folder<'_>, no_wrap: Overflow) -> Option<Folded> {
    let product =
        op.lhs(ir).defined_by::<MulI>(ir).filter(|it| it.overflow(ir).contains(no_wrap))?;
    other_than(op.rhs(ir), (product.lhs(ir), product.rhs(ir))).map(Folded::Value)
}

/// `x / 1 = x`
pub fn fold_quotient(op: Op, ir: &Folder<'_>, divide: Division) -> Option<Folded> {
    if ir.is_one(op.operand(ir, 1)) {
        return Some(op.operand(ir, 0).into());
    }
    fold::ints(op, ir, divide)
}

/// `x % 1 = 0`
pub fn fold_remainder(op: IntBinary, ir: &Folder<'_>, remainder: Division) -> Option<Folded> {
    if ir.is_one(op.rhs(ir)) {
        return fold::zero(ir, op.result(ir));
    }
    fold::ints(op, ir, remainder)
}
