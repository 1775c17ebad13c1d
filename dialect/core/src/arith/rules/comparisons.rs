//! Comparisons of integers and of floats.

use std::cmp::Ordering;

use tessir_engine::number::{Float, Rounding};
use tessir_engine::{Attr, Folded, Folder, Rewriter, Value};

use super::{constant, extended_alike, int_constant, width_of};
use crate::arith::{CmpF, CmpI, Extension, IntPredicate, IntToFloat, SIToFP};
use tessir_dialect_common::fold::{self, Known};

const ORDERS: [Ordering; 3] = [Ordering::Less, Ordering::Equal, Ordering::Greater];

pub fn fold_ints(op: CmpI, ir: &Folder<'_>) -> Option<Folded> {
    let (lhs, rhs) = (op.lhs(ir), op.rhs(ir));
    // x == x, x <= x, and so on
    if lhs == rhs {
        let holds = Attr::bool(op.predicate(ir).accepts(Ordering::Equal));
        return fold::uniform(ir, op.result(ir).ty(ir), holds).map(Folded::Constant);
    }
    tested_bit(op, ir)
        .map(Folded::Value)
        .or_else(|| fold::ints(op, ir, |a, b| op.predicate(ir).holds(a, b)))
}

/// `(b != 0) = (ext(b) != 0) = (b == 1) = b`, for an `i1`.
fn tested_bit(op: CmpI, ir: &Folder<'_>) -> Option<Value> {
    let (lhs, c) = (op.lhs(ir), ir.int(op.rhs(ir))?);
    let bit = match op.predicate(ir) {
        IntPredicate::Eq if c.is_one() => lhs,
        IntPredicate::Ne if c.is_zero() && c.width() == 1 => lhs,
        IntPredicate::Ne if c.is_zero() => lhs.defined_by::<Extension>(ir)?.input(ir),
        _ => return None,
    };
    (width_of(ir, bit) == 1).then_some(bit)
}

/// `c < x = x > c`, for any predicate.
pub fn constant_to_right(op: CmpI, rw: &mut Rewriter<'_>) -> Option<()> {
    let (lhs, rhs) = (op.lhs(rw), op.rhs(rw));
    if lhs.constant(rw).is_none() || rhs.constant(rw).is_some() {
        return None;
    }
    let swapped = op.predicate(rw).swapped();
    op.set_predicate(rw, swapped);
    rw.set_operands(op, &[rhs, lhs]);
    Some(())
}

/// `(ext(x) == ext(y)) = (x == y)`, and likewise for `!=`.
pub fn narrow_equality(op: CmpI, rw: &mut Rewriter<'_>) -> Option<()> {
    let (lhs, rhs) = extended_alike(rw, op.lhs(rw), op.rhs(rw))?;
    let inputs = [lhs.input(rw), rhs.input(rw)];
    op.predicate(rw).is_equality().then(|| rw.set_operands(op, &inputs))
}

pub fn fold_floats(op: CmpF, ir: &Folder<'_>) -> Option<Folded> {
    // Nothing is ordered with NaN.
    if [op.lhs(ir), op.rhs(ir)].into_iter().any(|it| ir.float(it).is_some_and(Float::is_nan)) {
        let holds = Attr::bool(op.predicate(ir).accepts(None));
        return fold::uniform(ir, op.result(ir).ty(ir), holds).map(Folded::Constant);
    }
    fold::floats(op, ir, |a, b| op.predicate(ir).accepts(a.compare(b)))
}

/// `(float(x) < 4.5) = (x <= 4)`, for any predicate and constant, unless rounding `x` can matter.
pub fn compare_before_conversion(op: CmpF, rw: &mut Rewriter<'_>) -> Option<()> {
    let conversion = op.lhs(rw).defined_by::<IntToFloat>(rw)?;
    let c = op.rhs(rw).constant(rw)?.as_float(rw)?;
    let (x, signed) = (conversion.input(rw), conversion.is::<SIToFP>(rw));
    let width = width_of(rw, x);
    if !keeps_order(c, width, signed) {
        return None;
    }
    let predicate = op.predicate(rw);
    let [below, at, above] = ORDERS.map(|order| predicate.accepts(Some(order)));
    let rounded = |rounding| c.to_int(width, signed, rounding).map(|(int, _)| int);
    // For a fraction, the next integer toward zero stands in, and answers as its side does.
    let (bound, at) = match (rounded(Rounding::Down), rounded(Rounding::Up)) {
        (Some(floor), Some(ceiling)) if floor == ceiling => (Some(floor), at),
        (Some(_), Some(ceiling)) if c.is_negative() => (Some(ceiling), above),
        (Some(floor), Some(_)) => (Some(floor), below),
        _ => (None, if c.is_negative() { above } else { below }),
    };
    let result = match bound.zip(int_predicate([below, at, above], signed)) {
        Some((bound, predicate)) => {
            let bound = int_constant(rw, x, &bound);
            CmpI::build(rw, x, bound, predicate).result(rw)
        }
        None => constant(rw, Attr::bool(at)),
    };
    rw.replace(op, &[result]);
    Some(())
}

/// Whether every integer of this width is on the same side of `c` once it is converted.
fn keeps_order(c: Float, width: u32, signed: bool) -> bool {
    let kind = c.kind();
    if c.is_nan() || !kind.has_infinity() {
        return false;
    }
    // No converted integer is beyond this power of two, and none up to `precision` bits is rounded.
    let magnitude_bits = width.saturating_sub(signed.into());
    if c.is_infinite() {
        return i64::from(magnitude_bits) <= kind.max_exponent().into();
    }
    let is_below = |bits| c.abs().to_int(bits, false, Rounding::TowardZero).is_some();
    width <= kind.precision() || is_below(kind.precision()) || !is_below(magnitude_bits + 1)
}

/// The predicate with these answers for less, equal and greater, unless they are all the same.
fn int_predicate(answers: [bool; 3], signed: bool) -> Option<IntPredicate> {
    use IntPredicate::*;
    let candidates =
        if signed { [Eq, Ne, Slt, Sle, Sgt, Sge] } else { [Eq, Ne, Ult, Ule, Ugt, Uge] };
    candidates.into_iter().find(|it| ORDERS.map(|order| it.accepts(order)) == answers)
}
