//! When a division or a remainder cannot have undefined behaviour.

use tessir_engine::interfaces::Speculation;
use tessir_engine::number::Int;
use tessir_engine::{Ir, Op, Type};

use super::{Known, NARROW_INDEX};

/// An unsigned division is safe unless it is by zero.
pub const UNSIGNED_DIVISION: Speculation =
    Speculation { is_safe: |op, ir| divisor_is(op, ir, |it| !it.is_zero()) };

/// A signed division is safe unless it is by zero or by minus one, which can overflow.
pub const SIGNED_DIVISION: Speculation =
    Speculation { is_safe: |op, ir| divisor_is(op, ir, |it| !it.is_zero() && !it.is_all_ones()) };

/// Whether the second operand is a constant whose elements are all `safe`, on any target.
fn divisor_is(op: Op, ir: &Ir, safe: fn(&Int) -> bool) -> bool {
    let divisor = op.operand(ir, 1);
    let is_index = divisor.ty(ir).element_or_self(ir) == Type::INDEX;
    let is_safe = |it: Int| safe(&if is_index { it.trunc(NARROW_INDEX) } else { it });
    let each = || Some(divisor.constant(ir)?.as_dense(ir)?.ints()?.all(is_safe));
    ir.int(divisor).map(is_safe).or_else(each).unwrap_or(false)
}
