//! Whether an op can be run where the program would not have run it.

use super::CallLike;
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
    /// `Speculation` overrides the traits, and says nothing of [effects](Self::effects). A
    /// [convergent](Self::is_convergent) op is never safe.
    pub fn is_speculatable(self, ir: &Ir) -> bool {
        self.all_nested(ir, Flags::RECURSIVELY_SPECULATABLE, |op| {
            match op.interface::<Speculation>(ir) {
                Some(speculation) => (speculation.is_safe)(op, ir),
                None => op.has(ir, Flags::SPECULATABLE | Flags::RECURSIVELY_SPECULATABLE),
            }
        }) && !self.is_convergent(ir)
    }

    /// Whether what the op does may depend on which other invocations run it at the same time: it
    /// or an op in its regions is [`Convergent`](crate::Trait::Convergent), a call, or unregistered.
    ///
    /// A pass must keep that set of invocations. So it does not move the op into or out of a branch
    /// or a loop, and does not let one such op stand for another in a different block.
    #[inline]
    pub fn is_convergent(self, ir: &Ir) -> bool {
        self.is_itself_convergent(ir) || self.region_count(ir) > 0 && self.holds_convergent(ir)
    }

    #[inline(always)]
    fn is_itself_convergent(self, ir: &Ir) -> bool {
        self.has(ir, Flags::CONVERGENT | Flags::UNREGISTERED)
            || self.interface::<CallLike>(ir).is_some()
    }

    fn holds_convergent(self, ir: &Ir) -> bool {
        self.walk(ir).any(|op| op.is_itself_convergent(ir))
    }
}
