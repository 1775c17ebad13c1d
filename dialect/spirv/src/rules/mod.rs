//! The folds and canonical rewrites of the ops that compute with integers and booleans.
//!
//! A constant operand of a commutative op is on the right by the time these see it.

pub mod arithmetic;
pub mod bits;
pub mod extended;
pub mod logic;
pub mod selections;
#[cfg(test)]
mod tests;

use tessir_engine::{Ir, Op, Value};

/// The operands of any op that has two.
fn operands(op: Op, ir: &Ir) -> (Value, Value) {
    (op.operand(ir, 0), op.operand(ir, 1))
}
