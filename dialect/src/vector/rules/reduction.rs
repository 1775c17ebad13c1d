//! Rules for `reduction`.

use tessir_engine::{Builder, Rewriter, Shape, Value};

use crate::arith::*;
use crate::vector::{CombiningKind, Extract, Reduction, VectorType};

/// Reducing one element gives it, combined with the accumulator if there is one.
pub fn of_one_element(op: Reduction, rw: &mut Rewriter<'_>) -> Option<()> {
    let ty = VectorType::of_value(rw, op.vector(rw));
    let (element, position) = (ty.element, Shape::from_elem(0, ty.rank()));
    let has_arithmetic = element.is_signless_integer(rw) || !element.is_integer(rw);
    (ty.is_fixed() && ty.count() == 1 && has_arithmetic).then_some(())?;
    let only = Extract::build(rw, element, op.vector(rw), &[], position).result(rw);
    let result = op.acc(rw).map_or(only, |acc| combine(op, only, acc, rw));
    rw.replace(op, &[result]);
    Some(())
}

/// One step of `op`, in the `arith` dialect.
fn combine(op: Reduction, x: Value, y: Value, b: &mut Builder<'_>) -> Value {
    use CombiningKind as Kind;
    let (is_float, flags) = (x.ty(b).is_float(b), op.fastmath(b));
    let step = match op.kind(b) {
        Kind::Add if is_float => *AddF::build(b, x, y).set_fastmath(b, flags),
        Kind::Mul if is_float => *MulF::build(b, x, y).set_fastmath(b, flags),
        Kind::MinNumF => *MinNumF::build(b, x, y).set_fastmath(b, flags),
        Kind::MaxNumF => *MaxNumF::build(b, x, y).set_fastmath(b, flags),
        Kind::MinimumF => *MinimumF::build(b, x, y).set_fastmath(b, flags),
        Kind::MaximumF => *MaximumF::build(b, x, y).set_fastmath(b, flags),
        Kind::Add => *AddI::build(b, x, y),
        Kind::Mul => *MulI::build(b, x, y),
        Kind::MinUI => *MinUI::build(b, x, y),
        Kind::MinSI => *MinSI::build(b, x, y),
        Kind::MaxUI => *MaxUI::build(b, x, y),
        Kind::MaxSI => *MaxSI::build(b, x, y),
        Kind::And => *AndI::build(b, x, y),
        Kind::Or => *OrI::build(b, x, y),
        Kind::Xor => *XOrI::build(b, x, y),
    };
    step.result(b, 0)
}
