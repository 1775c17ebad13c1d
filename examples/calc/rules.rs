//! The folds and patterns that `--canonicalize` applies.

use tessir::{Attr, Folded, Folder, Rewriter, Type, Value};

use crate::dialect::{Add, Clamp, Mul, Pow};

fn known(value: Value, ir: &Folder) -> Option<i64> {
    ir.constant(value)?.as_i64(ir)
}

fn number(value: i64, ir: &Folder) -> Folded {
    Attr::int(ir, Type::I64, value).into()
}

/// `x + 0 = x`, and the sum of two constants.
pub fn fold_add(op: Add, ir: &Folder) -> Option<Folded> {
    match known(op.rhs(ir), ir)? {
        0 => Some(op.lhs(ir).into()),
        rhs => Some(number(known(op.lhs(ir), ir)?.wrapping_add(rhs), ir)),
    }
}

/// `x * 1 = x`, and the product of two constants.
pub fn fold_mul(op: Mul, ir: &Folder) -> Option<Folded> {
    match known(op.rhs(ir), ir)? {
        1 => Some(op.lhs(ir).into()),
        rhs => Some(number(known(op.lhs(ir), ir)?.wrapping_mul(rhs), ir)),
    }
}

/// A clamped constant is a constant.
pub fn fold_clamp(op: Clamp, ir: &Folder) -> Option<Folded> {
    Some(number(op.range(ir).clamp(known(op.input(ir), ir)?), ir))
}

/// `x ^ 2 = x * x`
pub fn expand_square(op: Pow, rw: &mut Rewriter) -> Option<()> {
    op.rhs(rw).constant(rw)?.as_i64(rw).filter(|&exponent| exponent == 2)?;
    let square = Mul::build(rw, op.lhs(rw), op.lhs(rw));
    rw.replace_with(op, square);
    Some(())
}
