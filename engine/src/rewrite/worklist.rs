//! A stack of ops that holds each at most once.

use crate::ir::{Op, OpSet};

#[derive(Default)]
pub(super) struct Worklist {
    stack: Vec<Op>,
    members: OpSet,
}

impl Worklist {
    /// Empties the list, and makes room for `count` of the ops in `root`.
    pub fn reset(&mut self, root: Op, count: usize) {
        for op in self.stack.drain(..) {
            self.members.remove(op);
        }
        self.members.expect(root);
        self.stack.reserve(count);
    }

    /// Adds `op` on top, and says whether it was new.
    #[inline(always)]
    pub fn push(&mut self, op: Op) -> bool {
        let is_new = self.members.insert(op);
        if is_new {
            self.stack.push(op);
        }
        is_new
    }

    /// Takes the top op, which may be erased. Erasing an op therefore needs no search here.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Op> {
        let op = self.stack.pop()?;
        self.members.remove(op);
        Some(op)
    }

    pub fn reverse(&mut self) {
        self.stack.reverse();
    }
}
