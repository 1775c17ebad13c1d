//! Noting what changes touch, for the drivers of rewrites.

use super::{Ir, Op};
use crate::ops::Flags;

impl Ir {
    /// Starts or stops recording the ops that are touched, afresh, and says whether it was on.
    pub(crate) fn set_journaling(&mut self, on: bool) -> bool {
        self.journal.clear();
        std::mem::replace(&mut self.is_journaling, on)
    }

    /// Moves the ops touched since the last call into the empty `touched`. Some may be erased.
    pub(crate) fn take_journal(&mut self, touched: &mut Vec<Op>) {
        std::mem::swap(&mut self.journal, touched);
    }

    /// The ops that were touched since recording started. Some may be erased.
    pub(crate) fn journal(&self) -> &[Op] {
        &self.journal
    }

    /// Notes a change to the kind or the attributes of an op.
    #[track_caller]
    pub(super) fn touch_header(&mut self, op: Op) {
        // An op around a fence can only be read.
        for entry in op.regions(self).filter_map(|region| region.entry(self)) {
            entry.first_op(self);
        }
        self.header_changes += u64::from(op.has(self, Flags::SYMBOL | Flags::UNREGISTERED));
        self.touch(op);
    }

    pub(super) fn touch(&mut self, op: Op) {
        if self.is_journaling {
            self.journal.push(op);
        }
    }
}
