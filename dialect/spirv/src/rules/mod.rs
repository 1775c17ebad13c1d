//! The folds and canonical rewrites of the ops that compute with integers and booleans.
//!
//! A constant operand of a commutative op is on the right by the time these see it. Integers
//! in one op can differ in signedness, so a fold to an operand can take a [bitcast](reinterpret).

pub mod arithmetic;
pub mod bits;
pub mod extended;
pub mod logic;
pub mod selections;
#[cfg(test)]
mod tests;

use tessir_engine::number::Int;
use tessir_engine::{Attr, Builder, Folded, Folder, Ir, Op, Value};

use crate::Bitcast;
use tessir_dialect_common::fold;

/// The operands of any op that has two.
fn operands(op: Op, ir: &Ir) -> (Value, Value) {
    (op.operand(ir, 0), op.operand(ir, 1))
}

/// The decoration of a value that can differ between invocations where that must be said.
pub(crate) const NON_UNIFORM: &str = "non_uniform";

pub(crate) fn is_non_uniform(op: Op, ir: &Ir) -> bool {
    op.dictionary(ir).is_some_and(|it| it.entry(ir, NON_UNIFORM).is_some())
}

/// Folds `op` to `value`, which has the same bits, unless that would lose [`NON_UNIFORM`].
pub(crate) fn forward(op: Op, ir: &Folder<'_>, value: Value) -> Option<Folded> {
    let ty = op.result(ir, 0).ty(ir);
    if value.ty(ir) != ty
        && let Some(constant) = ir.constant(value)
    {
        return fold::zip(ir, constant, constant, ty, |a: &Int, _| a.clone()).map(Folded::Constant);
    }
    let is_kept = !is_non_uniform(op, ir)
        || value.defining_op(ir).is_some_and(|source| is_non_uniform(source, ir));
    is_kept.then_some(Folded::Value(value))
}

/// The bits of `value` as the result of `op`, whose integers have the other signedness.
pub(crate) fn reinterpret(op: Op, value: Value, b: &mut Builder<'_>) -> Value {
    let ty = op.result(b, 0).ty(b);
    let cast = Bitcast::build(b, ty, value);
    if is_non_uniform(op, b) {
        b.set_attr(cast, NON_UNIFORM, Attr::UNIT);
    }
    cast.result(b)
}
