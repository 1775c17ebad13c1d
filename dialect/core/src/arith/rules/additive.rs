//! Integer addition and subtraction.

use tessir_engine::number::Int;
use tessir_engine::{Attr, Folded, Folder, Rewriter};

use super::{constant, operands_of, other_than};
use crate::arith::{AddI, MulI, SubI};
use tessir_dialect_common::fold::{self, Known};

pub fn fold_add(op: AddI, ir: &Folder<'_>) -> Option<Folded> {
    let (lhs, rhs) = (op.lhs(ir), op.rhs(ir));
    // x + 0 = x
    if ir.is_zero(rhs) {
        return Some(lhs.into());
    }
    // (x - y) + y = y + (x - y) = x
    let undone = |difference, y| operands_of::<SubI>(ir, difference).filter(|it| it.1 == y);
    if let Some((x, _)) = undone(lhs, rhs).or_else(|| undone(rhs, lhs)) {
        return Some(x.into());
    }
    fold::ints(op, ir, Int::wrapping_add)
}

pub fn fold_sub(op: SubI, ir: &Folder<'_>) -> Option<Folded> {
    let (lhs, rhs) = (op.lhs(ir), op.rhs(ir));
    // x - x = 0
    if lhs == rhs {
        return fold::zero(ir, lhs);
    }
    // x - 0 = x
    if ir.is_zero(rhs) {
        return Some(lhs.into());
    }
    // (x + y) - y = (y + x) - y = x
    if let Some(x) = operands_of::<AddI>(ir, lhs).and_then(|terms| other_than(rhs, terms)) {
        return Some(x.into());
    }
    fold::ints(op, ir, Int::wrapping_sub)
}

/// `x + y * -1 = y * -1 + x = x - y`
pub fn add_negated(op: AddI, rw: &mut Rewriter<'_>) -> Option<()> {
    let (lhs, rhs) = (op.lhs(rw), op.rhs(rw));
    let negated = |term| Some(operands_of::<MulI>(rw, term).filter(|it| rw.is_all_ones(it.1))?.0);
    let (x, y) = negated(rhs).map(|y| (lhs, y)).or_else(|| Some((rhs, negated(lhs)?)))?;
    let difference = SubI::build(rw, x, y);
    rw.replace_with(op, difference);
    Some(())
}

/// `(x - y) - x = 0 - y`
pub fn subtract_minuend(op: SubI, rw: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.lhs(rw).defined_by::<SubI>(rw).filter(|inner| inner.lhs(rw) == op.rhs(rw))?;
    let (y, flags) = (inner.rhs(rw), op.overflow(rw) & inner.overflow(rw));
    let zero = constant(rw, Attr::zero(rw, y.ty(rw))?);
    let negation = SubI::build(rw, zero, y).set_overflow(rw, flags);
    rw.replace_with(op, negation);
    Some(())
}
