//! Noting what changes touch, for the greedy driver.

use super::{Ir, Op};
use crate::ops::Flags;

impl Ir {
    /// Starts or stops recording the ops that are touched, afresh, and says whether it was on.
    #[inline]
    pub(crate) fn set_journaling(&mut self, on: bool) -> bool {
        self.journal.clear();
        std::mem::replace(&mut self.is_journaling, on)
    }

    /// Moves the ops touched since the last call into the empty `touched`. Some may be erased.
    #[inline]
    pub(crate) fn take_journal(&mut self, touched: &mut Vec<Op>) {
        std::mem::swap(&mut self.journal, touched);
    }

    /// Notes what is about to lose `op`, or its edges.
    #[inline(always)]
    pub(super) fn note_bereft(&mut self, op: Op) {
        if self.bereft.is_some() {
            self.list_bereft(op);
        }
    }

    #[inline(never)]
    fn list_bereft(&mut self, op: Op) {
        let mut bereft = self.bereft.take().unwrap_or_default();
        bereft.extend(op.successors(self).filter_map(|block| block.last_op(self)));
        bereft.extend(op.next(self));
        self.bereft = Some(bereft);
    }

    /// Notes a change to the kind or the attributes of an op.
    #[inline]
    pub(super) fn touch_header(&mut self, op: Op) {
        self.header_changes += u64::from(op.has(self, Flags::SYMBOL | Flags::UNREGISTERED));
        self.touch(op);
    }

    #[inline]
    pub(super) fn touch(&mut self, op: Op) {
        if self.is_journaling {
            self.journal.push(op);
        }
    }
}
