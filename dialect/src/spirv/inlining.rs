//! Which functions can be inlined.

use tessir_engine::interfaces::Inlining;
use tessir_engine::{Flags, Ir, Op};

use super::{Branch, Kill, Return, ReturnValue, Variable};

pub(super) const INLINING: Inlining = Inlining {
    can_copy,
    is_return,
    branch: Some(|b, block, values| _ = Branch::build(b, values, block)),
    ..Inlining::ALWAYS
};

fn is_return(op: Op, ir: &Ir) -> bool {
    op.is::<Return>(ir) || op.is::<ReturnValue>(ir)
}

fn can_copy(op: Op, ir: &Ir) -> bool {
    // No branch leads out of a selection or a loop.
    if is_return(op, ir) {
        return op.parent(ir).is_some_and(|parent| parent.has(ir, Flags::FUNCTION));
    }
    // A variable is initialized once for each call of its function, wherever it is declared. The
    // continue block of a loop, where the call may be, cannot end the invocation.
    op.cast::<Variable>(ir).is_none_or(|it| it.initializer(ir).is_none()) && !op.is::<Kill>(ir)
}
