//! Bitwise logic, shifts and bitcasts. The logic on booleans is the same, with one bit.

use tessir_engine::number::Int;
use tessir_engine::{Folded, Folder, Ir, Op, Rewriter, Value};

use super::{forward, operands};
use crate::typing::Types;
use crate::{Bitcast, Shift, UConvert};
use tessir_dialect_common::fold::{self, Known};

/// `x & 0 = 0`, `x & x = x`, and `x & c = x` if `c` has every bit that `x` can have.
pub fn fold_and(op: Op, ir: &Folder<'_>) -> Option<Folded> {
    let (x, y) = operands(op, ir);
    match ir.int(y) {
        Some(c) if c.is_zero() => forward(op, ir, y),
        Some(c) if c.is_all_ones() || covers_extension(ir, &c, x) => forward(op, ir, x),
        None if x == y => forward(op, ir, x),
        _ => fold::ints(op, ir, |a, b| a & b),
    }
}

/// Whether `value` is extended with zeros from bits that are all set in `mask`.
fn covers_extension(ir: &Ir, mask: &Int, value: Value) -> bool {
    let source = value.defined_by::<UConvert>(ir).map(|it| it.operand(ir).ty(ir));
    let width = source.and_then(|ty| ty.element_or_self(ir).width(ir));
    width.is_some_and(|width| width < mask.width() && mask.trunc(width).is_all_ones())
}

/// `x | 0 = x`, `x | x = x` and `x | -1 = -1`
pub fn fold_or(op: Op, ir: &Folder<'_>) -> Option<Folded> {
    let (x, y) = operands(op, ir);
    match ir.int(y) {
        Some(c) if c.is_zero() => forward(op, ir, x),
        Some(c) if c.is_all_ones() => forward(op, ir, y),
        None if x == y => forward(op, ir, x),
        _ => fold::ints(op, ir, |a, b| a | b),
    }
}

/// `x ^ 0 = x` and `x ^ x = 0`
pub fn fold_xor(op: Op, ir: &Folder<'_>) -> Option<Folded> {
    match operands(op, ir) {
        (x, y) if ir.is_zero(y) => forward(op, ir, x),
        (x, y) if x == y => fold::zero(ir, op.result(ir, 0)),
        _ => fold::ints(op, ir, |a, b| a ^ b),
    }
}

/// `!!x = x`
pub fn fold_not(op: Op, ir: &Folder<'_>) -> Option<Folded> {
    if let Some(inner) = op.operand(ir, 0).defining_op(ir).filter(|it| it.def(ir) == op.def(ir)) {
        return forward(op, ir, inner.operand(ir, 0));
    }
    fold::int(op, ir, |a| !a)
}

/// `x << 0 = x`, and likewise to the right. A shift by the width or more is left as it is.
pub fn fold_shift(
    op: Shift,
    ir: &Folder<'_>,
    shift: fn(&Int, &Int) -> Option<Int>,
) -> Option<Folded> {
    if ir.is_zero(op.operand2(ir)) {
        return forward(*op, ir, op.operand1(ir));
    }
    fold::ints(op, ir, shift)
}

/// A bitcast to the same type is its operand, and one that undoes another is that one's.
pub fn fold_bitcast(op: Bitcast, ir: &Folder<'_>) -> Option<Folded> {
    let (operand, ty) = (op.operand(ir), op.result(ir).ty(ir));
    let source =
        if operand.ty(ir) == ty { operand } else { operand.defined_by::<Bitcast>(ir)?.operand(ir) };
    if source.ty(ir) == ty { forward(*op, ir, source) } else { None }
}

/// `bitcast(bitcast(x)) = bitcast(x)`, unless just one end is a pointer: few types can be cast to one.
pub fn skip_inner_bitcast(op: Bitcast, r: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.operand(r).defined_by::<Bitcast>(r)?;
    let (source, middle) = (inner.operand(r), inner.result(r));
    let [from, via, to] = [source, middle, op.result(r)].map(|it| r.shape(it.ty(r)));
    if from.id == to.id
        || from.storage != to.storage
        || from.storage != via.storage && from.is_pointer()
    {
        return None;
    }
    r.set_operand(op, 0, source);
    Some(())
}
