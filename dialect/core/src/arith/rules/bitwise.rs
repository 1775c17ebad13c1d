//! Logic on bits, shifts, and the integer minimum and maximum.

use tessir_engine::number::Int;
use tessir_engine::{Attr, Folded, Folder, Op, Rewriter, Value};

use super::{build, complemented, extended_alike, operands_of, other_than};
use crate::arith::{AndI, CmpI, IntBinary, OrI, XOrI};
use tessir_dialect_common::fold::{self, Known};

pub fn fold_and(op: AndI, ir: &Folder<'_>) -> Option<Folded> {
    let (lhs, rhs) = (op.lhs(ir), op.rhs(ir));
    // x & 0 = 0, and x & -1 = x
    if let Some(operand) = at_extreme(op.family(), ir, Int::is_zero, Int::is_all_ones) {
        return Some(operand.into());
    }
    // x & ~x = 0
    if complement_among(ir, lhs, rhs).is_some() {
        return fold::zero(ir, lhs);
    }
    // x & (x & y) = x & y
    let includes = |inner, x| other_than(x, operands_of::<AndI>(ir, inner)?).map(|_| inner);
    if let Some(inner) = includes(lhs, rhs).or_else(|| includes(rhs, lhs)) {
        return Some(inner.into());
    }
    fold::ints(op, ir, |a, b| a & b)
}

pub fn fold_or(op: OrI, ir: &Folder<'_>) -> Option<Folded> {
    // x | -1 = -1, and x | 0 = x
    if let Some(operand) = at_extreme(op.family(), ir, Int::is_all_ones, Int::is_zero) {
        return Some(operand.into());
    }
    // x | ~x = -1
    if let Some(complement) = complement_among(ir, op.lhs(ir), op.rhs(ir)) {
        return operands_of::<XOrI>(ir, complement).map(|(_, ones)| ones.into());
    }
    fold::ints(op, ir, |a, b| a | b)
}

pub fn fold_xor(op: XOrI, ir: &Folder<'_>) -> Option<Folded> {
    let (lhs, rhs) = (op.lhs(ir), op.rhs(ir));
    // x ^ 0 = x
    if ir.is_zero(rhs) {
        return Some(lhs.into());
    }
    // x ^ x = 0
    if lhs == rhs {
        return fold::zero(ir, lhs);
    }
    // (x ^ y) ^ y = x, in any order
    let undone = |inner, y| other_than(y, operands_of::<XOrI>(ir, inner)?);
    if let Some(x) = undone(lhs, rhs).or_else(|| undone(rhs, lhs)) {
        return Some(x.into());
    }
    fold::ints(op, ir, |a, b| a ^ b)
}

/// `x << 0 = x >> 0 = x`
pub fn fold_shift(
    op: Op,
    ir: &Folder<'_>,
    shift: impl Fn(&Int, &Int) -> Option<Int>,
) -> Option<Folded> {
    if ir.is_zero(op.operand(ir, 1)) {
        return Some(op.operand(ir, 0).into());
    }
    fold::ints(op, ir, shift)
}

pub fn fold_maxsi(op: IntBinary, ir: &Folder<'_>) -> Option<Folded> {
    fold_extremum(op, ir, Int::smax, Int::is_signed_max, Int::is_signed_min)
}

pub fn fold_minsi(op: IntBinary, ir: &Folder<'_>) -> Option<Folded> {
    fold_extremum(op, ir, Int::smin, Int::is_signed_min, Int::is_signed_max)
}

pub fn fold_maxui(op: IntBinary, ir: &Folder<'_>) -> Option<Folded> {
    fold_extremum(op, ir, Int::umax, Int::is_all_ones, Int::is_zero)
}

pub fn fold_minui(op: IntBinary, ir: &Folder<'_>) -> Option<Folded> {
    fold_extremum(op, ir, Int::umin, Int::is_zero, Int::is_all_ones)
}

fn fold_extremum(
    op: IntBinary,
    ir: &Folder<'_>,
    pick: fn(&Int, &Int) -> Int,
    wins: fn(&Int) -> bool,
    loses: fn(&Int) -> bool,
) -> Option<Folded> {
    at_extreme(op, ir, wins, loses).map(Folded::Value).or_else(|| fold::ints(op, ir, pick))
}

/// The operand that `op` gives, if its constant always `wins` or always `loses`.
fn at_extreme(
    op: IntBinary,
    ir: &Folder<'_>,
    wins: fn(&Int) -> bool,
    loses: fn(&Int) -> bool,
) -> Option<Value> {
    let c = ir.int(op.rhs(ir))?;
    if wins(&c) { Some(op.rhs(ir)) } else { loses(&c).then(|| op.lhs(ir)) }
}

/// The one of two values that is computed as the complement of the other.
fn complement_among(ir: &Folder<'_>, a: Value, b: Value) -> Option<Value> {
    [(a, b), (b, a)].into_iter().find(|&(not, x)| complemented(ir, not) == Some(x)).map(|it| it.0)
}

/// `ext(x) & ext(y) = ext(x & y)`, and likewise for `|` and `^`.
pub fn narrow(op: IntBinary, rw: &mut Rewriter<'_>) -> Option<()> {
    let (lhs, rhs) = extended_alike(rw, op.lhs(rw), op.rhs(rw))?;
    let (x, y) = (lhs.input(rw), rhs.input(rw));
    let narrow = build(rw, op.def(rw), &[x, y], x.ty(rw));
    let wide = build(rw, lhs.def(rw), &[narrow], op.result(rw).ty(rw));
    rw.replace(op, &[wide]);
    Some(())
}

/// `(x < y) ^ true = x >= y`, for any predicate.
pub fn invert_comparison(op: XOrI, rw: &mut Rewriter<'_>) -> Option<()> {
    let comparison = op.lhs(rw).defined_by::<CmpI>(rw)?;
    op.rhs(rw).constant(rw).filter(|&mask| mask == Attr::TRUE)?;
    let (x, y, predicate) = (comparison.lhs(rw), comparison.rhs(rw), comparison.predicate(rw));
    let inverse = CmpI::build(rw, x, y, predicate.inverse());
    rw.replace_with(op, inverse);
    Some(())
}
