//! Comparisons and selection.

use std::cmp::Ordering;

use tessir_engine::{Attr, Folded, Folder, Op, OpKind, Rewriter};

use super::{forward, operands};
use crate::{
    All, IEqual, INotEqual, LogicalEqual, LogicalNot, LogicalNotEqual, LogicalReduction, Select,
};
use tessir_dialect_common::IntPredicate;
use tessir_dialect_common::fold::{self, Known};

/// `x <= x` is true, `x < x` is false, and so on.
pub fn fold_comparison(op: Op, ir: &Folder<'_>, predicate: IntPredicate) -> Option<Folded> {
    let (x, y) = operands(op, ir);
    if x == y {
        let answer = Attr::bool(predicate.accepts(Ordering::Equal));
        return fold::uniform(ir, op.result(ir, 0).ty(ir), answer).map(Folded::Constant);
    }
    fold::ints(op, ir, |a, b| predicate.holds(a, b))
}

/// `all` and `any` of a constant.
pub fn fold_reduction(op: LogicalReduction, ir: &Folder<'_>) -> Option<Folded> {
    let mut each =
        ir.constant(op.vector(ir))?.as_dense(ir)?.iter().map(|it| it == Attr::bool(true));
    Some(Attr::bool(if op.is::<All>(ir) { each.all(|it| it) } else { each.any(|it| it) }).into())
}

/// `!(x == y) = x != y`, and the other way round.
pub fn invert_equality(op: LogicalNot, r: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.operand(r).defining_op(r)?;
    let pairs = [(IEqual::def(), INotEqual::def()), (LogicalEqual::def(), LogicalNotEqual::def())];
    let mut inverses =
        pairs.into_iter().flat_map(|(equal, unequal)| [(equal, unequal), (unequal, equal)]);
    let mut state = r.state(inverses.find(|&(def, _)| def == inner.def(r))?.1);
    state.operands.extend(inner.operands(r));
    state.infer_result_types(r);
    let inverse = r.create(&state);
    r.replace_with(op, inverse);
    Some(())
}

/// `c ? x : x = x`, `true ? x : y = x` and `false ? x : y = y`
pub fn fold_select(op: Select, ir: &Folder<'_>) -> Option<Folded> {
    let (condition, x, y) = (op.condition(ir), op.true_value(ir), op.false_value(ir));
    if x == y {
        return forward(*op, ir, x);
    }
    if let Some(condition) = ir.int(condition) {
        return forward(*op, ir, if condition.is_zero() { y } else { x });
    }
    let dense = |value| ir.constant(value)?.as_dense(ir);
    let choices = dense(condition)?.iter().zip(dense(x)?.iter().zip(dense(y)?.iter()));
    let chosen: Vec<_> =
        choices.map(|(c, (x, y))| if c == Attr::bool(true) { x } else { y }).collect();
    Some(Attr::dense(ir, x.ty(ir), &chosen).into())
}
