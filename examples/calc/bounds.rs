//! An interface that bounds an op's result, and a pass that relies on it.

use tessir::{Components, Interface, Ir, Op, OpView, PassContext, PassDef, Result, Value};

use crate::dialect::{Clamp, Constant};
use crate::types::Range;

/// The interface of an op that knows something about its one result.
pub struct Bounded {
    /// The range of the result, given those of the operands.
    pub range: fn(Op, &Ir, &[Range]) -> Option<Range>,
}

impl Interface for Bounded {}

/// A constant is its own bound.
pub fn of_constant(op: Op, ir: &Ir, _: &[Range]) -> Option<Range> {
    let value = Constant::wrap(op).value(ir);
    Some(Range { min: value, max: value })
}

/// Clamping keeps the order of numbers, so it takes bounds to bounds.
pub fn of_clamp(op: Op, ir: &Ir, operands: &[Range]) -> Option<Range> {
    let (limits, input) = (Clamp::wrap(op).range(ir), operands[0]);
    Some(Range { min: limits.clamp(input.min), max: limits.clamp(input.max) })
}

/// Nothing is known of a sum that can wrap.
pub fn of_sum(_: Op, _: &Ir, operands: &[Range]) -> Option<Range> {
    let (lhs, rhs) = (operands[0], operands[1]);
    Some(Range { min: lhs.min.checked_add(rhs.min)?, max: lhs.max.checked_add(rhs.max)? })
}

/// `--calc-drop-clamps`
pub static DROP_CLAMPS: PassDef = PassDef {
    is_divisible: true,
    ..PassDef::new("calc-drop-clamps", "Erase clamps that do nothing", |_| Ok(Box::new(run)))
};

fn run(_: Op, ir: &mut Ir, cx: &mut PassContext) -> Result {
    let mut ranges = Components::<Value, Range>::new();
    for op in cx.walk(ir).collect::<Vec<_>>() {
        let Some(bounded) = op.interface::<Bounded>(ir) else { continue };
        let range_of = |value| ranges.get(value).copied().unwrap_or(Range::ALL);
        let operands: Vec<Range> = op.operands(ir).map(range_of).collect();
        if let Some(clamp) = op.cast::<Clamp>(ir)
            && clamp.range(ir).min <= operands[0].min
            && clamp.range(ir).max >= operands[0].max
            // Outside a function, an op can use its own result.
            && clamp.input(ir) != clamp.result(ir)
        {
            ir.replace_op(clamp, &[clamp.input(ir)]);
        } else if let Some(range) = (bounded.range)(op, ir, &operands) {
            ranges.insert(op.result(ir, 0), range);
        }
    }
    Ok(())
}
