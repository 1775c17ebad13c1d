//! Noting what changes touch, for the greedy driver and the verifier.

use hashbrown::HashSet;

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

    /// Runs `change`, and gives the ops that it has touched or taken an op out of, once each.
    pub(crate) fn touched_by<R>(&mut self, change: impl FnOnce(&mut Self) -> R) -> (R, Vec<Op>) {
        let (was_journaling, outer) = (self.set_journaling(true), self.bereft.replace(Vec::new()));
        let (result, mut touched) = (change(self), std::mem::take(&mut self.journal));
        let bereft = std::mem::replace(&mut self.bereft, outer).unwrap_or_default();
        self.set_journaling(was_journaling);
        let around = bereft.into_iter().filter(|&op| self.contains(op));
        touched.extend(around.filter_map(|op| op.parent(self)));
        let mut seen = HashSet::with_capacity(touched.len());
        touched.retain(|&op| self.contains(op) && seen.insert(op));
        (result, touched)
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
    pub(super) fn touch_header(&mut self, op: Op) {
        self.header_changes += u64::from(op.has(self, Flags::SYMBOL | Flags::UNREGISTERED));
        self.touch(op);
    }

    pub(super) fn touch(&mut self, op: Op) {
        if self.is_journaling {
            self.journal.push(op);
        }
    }
}
