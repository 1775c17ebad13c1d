//! What a dialect says about inlining.

use super::Flags;
use super::function::FunctionLike;
use crate::ir::{Block, Builder, Ir, Op, Region, Value};

/// How the ops of a [`Dialect`](crate::Dialect) take part in
/// [inlining](crate::rewrite::Inlinable). Each function is asked only about the dialect's own ops.
///
/// A call is inlined only if the call, the op that it is in, and every op in the callee are of
/// dialects that have this.
pub struct Inlining {
    /// Whether the op can be copied from its function into another.
    pub can_copy: fn(Op, &Ir) -> bool,
    /// For ops that are valid only in some places: whether a copy of the first op is valid where the
    /// second, a call of its function, is.
    pub can_place: Option<fn(Op, Op, &Ir) -> bool>,
    /// Whether the call can be replaced with the body of this function.
    pub can_inline: fn(Op, FunctionLike, &Ir) -> bool,
    /// Whether a terminator directly in a function returns its operands to the caller.
    pub is_return: fn(Op, &Ir) -> bool,
    /// Makes the branch that takes the place of a return. Without it, a function is inlined only
    /// if it has one block.
    pub branch: Option<fn(&mut Builder<'_>, Block, &[Value])>,
    /// Changes the copy of a body before it replaces the call, and may split the call's block. The
    /// copy is a region of the call, and uses its arguments. It must end up with no return in a
    /// nested region, and with one block if the call's region can have only one.
    pub adapt: fn(Op, Region, &mut Ir),
}

impl Inlining {
    /// Allows everything, and takes each [`ReturnLike`](crate::Trait::ReturnLike) op for a return.
    pub const ALWAYS: Self = Self {
        can_copy: |_, _| true,
        can_place: None,
        can_inline: |_, _, _| true,
        is_return: |op, ir| op.has(ir, Flags::RETURN_LIKE),
        branch: None,
        adapt: |_, _, _| {},
    };

    /// What the dialect of `op` says.
    pub fn of(op: Op, ir: &Ir) -> Option<&'static Self> {
        let def = Some(op.def(ir)).filter(|def| !def.has(Flags::UNREGISTERED))?;
        ir.dialect(def.dialect())?.inlining.as_ref()
    }
}
