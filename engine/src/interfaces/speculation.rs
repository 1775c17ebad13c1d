//! Ops that are safe to run early only with some operands.

use crate::ir::{Ir, Op};
use crate::ops::{Flags, Interface};

/// The interface of an op that can have undefined behaviour or fail to end, unless something is
/// known about its operands: that a divisor is a constant other than zero, say.
pub struct Speculation {
    /// Whether this op is safe to run even where the program would not have.
    pub is_safe: fn(Op, &Ir) -> bool,
}

impl Interface for Speculation {
    fn has_checks(&self) -> bool {
        false
    }
}

impl Op {
    /// Whether the op is safe to run even where the program would not have: it is
    /// [`Pure`](crate::Trait::Pure), its [`Speculation`] says so, or it is
    /// [`RecursivelySpeculatable`](crate::Trait::RecursivelySpeculatable) and all in it is safe. A
    /// `Speculation` overrides the traits, and says nothing of [effects](Self::effects).
    pub fn is_speculatable(self, ir: &Ir) -> bool {
        self.all_nested(ir, Flags::RECURSIVELY_SPECULATABLE, |op| {
            match op.interface::<Speculation>(ir) {
                Some(speculation) => (speculation.is_safe)(op, ir),
                None => op.has(ir, Flags::SPECULATABLE | Flags::RECURSIVELY_SPECULATABLE),
            }
        })
    }
}
