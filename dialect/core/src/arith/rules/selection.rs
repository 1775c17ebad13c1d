//! The choice between two values.

use tessir_engine::{Attr, Folded, Folder, Rewriter, Type, Value};

use super::{complemented, constant, other_than};
use crate::arith::{CmpI, ExtUI, IntPredicate, Select, XOrI};
use tessir_dialect_common::fold::Known;

pub fn fold(op: Select, ir: &Folder<'_>) -> Option<Folded> {
    let (condition, yes, no) = (op.condition(ir), op.true_value(ir), op.false_value(ir));
    // (c ? x : x) = x
    if yes == no {
        return Some(yes.into());
    }
    // (true ? x : y) = (false ? y : x) = x
    if let Some(known) = ir.int(condition) {
        return Some(if known.is_zero() { no } else { yes }.into());
    }
    // (c ? x : poison) = (c ? poison : x) = x
    if ir.is_poison(yes) || ir.is_poison(no) {
        return Some(if ir.is_poison(yes) { no } else { yes }.into());
    }
    // (c ? true : false) = c
    if ir.constant(yes) == Some(Attr::TRUE) && ir.constant(no) == Some(Attr::FALSE) {
        return Some(condition.into());
    }
    between_compared(op, ir).map(Folded::Value).or_else(|| by_element(op, ir).map(Folded::Constant))
}

/// `(x == y ? x : y) = (x != y ? y : x) = y`
fn between_compared(op: Select, ir: &Folder<'_>) -> Option<Value> {
    let comparison = op.condition(ir).defined_by::<CmpI>(ir)?;
    let (yes, no) = (op.true_value(ir), op.false_value(ir));
    other_than(yes, (comparison.lhs(ir), comparison.rhs(ir))).filter(|&other| other == no)?;
    match comparison.predicate(ir) {
        IntPredicate::Eq => Some(no),
        IntPredicate::Ne => Some(yes),
        _ => None,
    }
}

fn by_element(op: Select, ir: &Folder<'_>) -> Option<Attr> {
    let dense = |value| ir.constant(value)?.as_dense(ir);
    let (conditions, yes, no) =
        (dense(op.condition(ir))?, dense(op.true_value(ir))?, dense(op.false_value(ir))?);
    let pick = |(at, condition)| if condition == Attr::TRUE { yes.get(at) } else { no.get(at) };
    Some(Attr::dense(ir, yes.ty(), &conditions.iter().enumerate().map(pick).collect::<Vec<_>>()))
}

/// `(c ? (c ? x : y) : z) = (c ? x : (c ? y : z)) = (c ? x : z)`
pub fn skip_repeated_test(op: Select, rw: &mut Rewriter<'_>) -> Option<()> {
    let (condition, yes, no) = (op.condition(rw), op.true_value(rw), op.false_value(rw));
    let inner =
        |arm: Value| arm.defined_by::<Select>(rw).filter(|it| it.condition(rw) == condition);
    let arms = (inner(no).map(|it| (yes, it.false_value(rw))))
        .or_else(|| inner(yes).map(|it| (it.true_value(rw), no)))?;
    rw.set_operands(op, &[condition, arms.0, arms.1]);
    Some(())
}

/// `(!c ? x : y) = (c ? y : x)`
pub fn swap_arms(op: Select, rw: &mut Rewriter<'_>) -> Option<()> {
    let operands = [complemented(rw, op.condition(rw))?, op.false_value(rw), op.true_value(rw)];
    rw.set_operands(op, &operands);
    Some(())
}

/// `(c ? 1 : 0) = extui(c)`, and `(c ? 0 : 1) = extui(!c)`.
pub fn to_extension(op: Select, rw: &mut Rewriter<'_>) -> Option<()> {
    let (yes, no) = (rw.scalar_int(op.true_value(rw))?, rw.scalar_int(op.false_value(rw))?);
    let (mut result, ty) = (op.condition(rw), op.result(rw).ty(rw));
    let is_inverted = yes.is_zero() && no.is_one();
    if !ty.is_signless_integer(rw) || !(is_inverted || yes.is_one() && no.is_zero()) {
        return None;
    }
    if is_inverted {
        let ones = constant(rw, Attr::TRUE);
        result = XOrI::build(rw, result, ones).result(rw);
    }
    if ty != Type::I1 {
        result = ExtUI::build(rw, ty, result).output(rw);
    }
    rw.replace(op, &[result]);
    Some(())
}
