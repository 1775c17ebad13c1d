//! Bitwise logic, shifts and bitcasts. The logic on booleans is the same, with one bit.

use tessir_engine::number::Int;
use tessir_engine::{Folded, Folder, Ir, Op, Rewriter, Value};

use super::operands;
use crate::{Bitcast, Shift, UConvert};
use tessir_dialect_common::fold::{self, Known};

/// `x & 0 = 0`, and `x & c = x` if `c` has every bit that `x` can have.
pub fn fold_and(op: Op, ir: &Folder<'_>) -> Option<Folded> {
    let (x, y) = operands(op, ir);
    match ir.int(y) {
        Some(c) if c.is_zero() => Some(y.into()),
        Some(c) if c.is_all_ones() || covers_extension(ir, &c, x) => Some(x.into()),
        _ => fold::ints(op, ir, |a, b| a & b),
    }
}

/// Whether `value` is extended with zeros from bits that are all set in `mask`.
fn covers_extension(ir: &Ir, mask: &Int, value: Value) -> bool {
    let source = value.defined_by::<UConvert>(ir).map(|it| it.operand(ir).ty(ir));
    let width = source.and_then(|ty| ty.element_or_self(ir).width(ir));
    width.is_some_and(|width| width < mask.width() && mask.trunc(width).is_all_ones())
}

/// `x | 0 = x` and `x | -1 = -1`
pub fn fold_or(op: Op, ir: &Folder<'_>) -> Option<Folded> {
    let (x, y) = operands(op, ir);
    match ir.int(y) {
        Some(c) if c.is_zero() => Some(x.into()),
        Some(c) if c.is_all_ones() => Some(y.into()),
        _ => fold::ints(op, ir, |a, b| a | b),
    }
}

/// `x ^ 0 = x` and `x ^ x = 0`
pub fn fold_xor(op: Op, ir: &Folder<'_>) -> Option<Folded> {
    match operands(op, ir) {
        (x, y) if ir.is_zero(y) => Some(x.into()),
        (x, y) if x == y => fold::zero(ir, x),
        _ => fold::ints(op, ir, |a, b| a ^ b),
    }
}

pub fn fold_not(op: Op, ir: &Folder<'_>) -> Option<Folded> {
    fold::int(op, ir, |a| !a)
}

/// `x << 0 = x`, and likewise to the right. A shift by the width or more is left as it is.
pub fn fold_shift(
    op: Shift,
    ir: &Folder<'_>,
    shift: fn(&Int, &Int) -> Option<Int>,
) -> Option<Folded> {
    if ir.is_zero(op.operand2(ir)) {
        return Some(op.operand1(ir).into());
    }
    fold::ints(op, ir, shift)
}

/// A bitcast that undoes another is the first one's operand.
pub fn fold_bitcast(op: Bitcast, ir: &Folder<'_>) -> Option<Folded> {
    let source = op.operand(ir).defined_by::<Bitcast>(ir)?.operand(ir);
    (source.ty(ir) == op.result(ir).ty(ir)).then_some(source.into())
}

/// `bitcast(bitcast(x)) = bitcast(x)`
pub fn skip_inner_bitcast(op: Bitcast, r: &mut Rewriter<'_>) -> Option<()> {
    let source = op.operand(r).defined_by::<Bitcast>(r)?.operand(r);
    (source.ty(r) != op.result(r).ty(r)).then(|| r.set_operand(op, 0, source))
}
