//! Which functions can be inlined.

use tessir_engine::interfaces::{FunctionLike, Inlining};
use tessir_engine::{Flags, Ir, Op};

use super::instructions::{GrammarOp, LoopHeader, SelectionHeader, is_extended};
use super::{Branch, Func, FunctionControl, Kill, Return, ReturnValue, Variable, opcode};

pub(super) const INLINING: Inlining = Inlining {
    can_copy,
    can_inline,
    is_return,
    branch: Some(|b, block, values| _ = Branch::build(b, values, block)),
};

fn is_return(op: Op, ir: &Ir) -> bool {
    op.is::<Return>(ir) || op.is::<ReturnValue>(ir)
}

fn can_copy(op: Op, ir: &Ir) -> bool {
    // No branch leads out of a selection or a loop.
    if is_return(op, ir) {
        return op.parent(ir).is_some_and(|parent| parent.has(ir, Flags::FUNCTION));
    }
    // Without regions, nothing shows whether a return is inside a construct.
    if op.is::<SelectionHeader>(ir) || op.is::<LoopHeader>(ir) {
        return false;
    }
    // Debug information belongs to its function.
    if let Some(it) = GrammarOp::of(ir, op) {
        let is_variable =
            matches!(it.instruction(ir).opcode, opcode::Variable | opcode::UntypedVariableKHR);
        return !is_variable
            && !is_extended(it.instruction(ir).opcode)
            && !op.has(ir, Flags::TERMINATOR);
    }
    // A variable is initialized once for each call of its function, wherever it is declared. The
    // continue block of a loop, where the call may be, cannot end the invocation.
    op.cast::<Variable>(ir).is_none_or(|it| it.initializer(ir).is_none()) && !op.is::<Kill>(ir)
}

fn can_inline(call: Op, callee: FunctionLike, ir: &Ir) -> bool {
    let is_wanted = |it: Func| !it.function_control(ir).contains(FunctionControl::DONT_INLINE);
    let only_terminator = callee.body(ir).single_block(ir).and_then(|block| block.last_op(ir));
    // The blocks of a selection or a loop have fixed roles, so none of them can be split.
    let can_split = call.parent(ir).is_some_and(|parent| parent.has(ir, Flags::FUNCTION));
    callee.cast(ir).is_some_and(is_wanted)
        && (can_split || only_terminator.is_some_and(|it| is_return(it, ir)))
}
