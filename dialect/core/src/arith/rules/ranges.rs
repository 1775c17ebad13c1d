//! The ranges of the integers that ops compute.

use tessir_engine::interfaces::{InferIntRange, Ranges};
use tessir_engine::number::{IntRange, NoWrap};
use tessir_engine::{Op, OpView, Value};

use crate::arith::{AddUIExtended, CmpI, MulExtended, MulSIExtended, Overflow, Select, Wrapping};

pub use tessir_dialect_common::ranges::*;

pub const FLAGGED_ADD: InferIntRange =
    InferIntRange::Custom(|op, _, ir| wrapping(op, ir, IntRange::add));
pub const FLAGGED_SUB: InferIntRange =
    InferIntRange::Custom(|op, _, ir| wrapping(op, ir, IntRange::sub));
pub const FLAGGED_MUL: InferIntRange =
    InferIntRange::Custom(|op, _, ir| wrapping(op, ir, IntRange::mul));
pub const FLAGGED_SHL: InferIntRange =
    InferIntRange::Custom(|op, _, ir| wrapping(op, ir, IntRange::shl));
pub const EXTENDED_ADD: InferIntRange = InferIntRange::Custom(extended_add);
pub const EXTENDED_MUL: InferIntRange = InferIntRange::Custom(extended_mul);
pub const COMPARE: InferIntRange = InferIntRange::Custom(compare);
pub const SELECT: InferIntRange = InferIntRange::Custom(select);

type Operation = fn(IntRange, IntRange, NoWrap) -> IntRange;

fn wrapping(op: Op, ir: &Ranges<'_>, operation: Operation) -> Option<IntRange> {
    let op = <Wrapping>::wrap(op);
    let has = |flag| op.overflow(ir).contains(flag);
    let no_wrap = NoWrap { signed: has(Overflow::NSW), unsigned: has(Overflow::NUW) };
    Some(operation(ir.range(op.lhs(ir))?, ir.range(op.rhs(ir))?, no_wrap))
}

fn extended_add(op: Op, result: Value, ir: &Ranges<'_>) -> Option<IntRange> {
    let op = AddUIExtended::wrap(op);
    let (lhs, rhs) = (ir.range(op.lhs(ir))?, ir.range(op.rhs(ir))?);
    if result == op.sum(ir) {
        return Some(lhs.add(rhs, NoWrap::NONE));
    }
    let (a, b) = (lhs.bounds(false), rhs.bounds(false));
    Some(IntRange::new(1, (a.0 + b.0) >> lhs.width()..=(a.1 + b.1) >> lhs.width()))
}

fn extended_mul(op: Op, result: Value, ir: &Ranges<'_>) -> Option<IntRange> {
    let op = <MulExtended>::wrap(op);
    let (lhs, rhs) = (ir.range(op.lhs(ir))?, ir.range(op.rhs(ir))?);
    Some(if result == op.low(ir) {
        lhs.mul(rhs, NoWrap::NONE)
    } else {
        lhs.mul_high(rhs, op.is::<MulSIExtended>(ir))
    })
}

fn compare(op: Op, _: Value, ir: &Ranges<'_>) -> Option<IntRange> {
    let op = CmpI::wrap(op);
    Some(IntRange::of_bool(op.predicate(ir).decide(ir.range(op.lhs(ir))?, ir.range(op.rhs(ir))?)))
}

fn select(op: Op, _: Value, ir: &Ranges<'_>) -> Option<IntRange> {
    let op = Select::wrap(op);
    let (yes, no) = (ir.range(op.true_value(ir))?, ir.range(op.false_value(ir))?);
    Some(match ir.range(op.condition(ir))?.as_constant() {
        Some(condition) if condition.is_zero() => no,
        Some(_) => yes,
        None => yes.union(no),
    })
}
