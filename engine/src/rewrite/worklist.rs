//! A stack of ops that holds each at most once.

use crate::ir::{Components, Ir, Op};

#[derive(Default)]
pub(super) struct Worklist {
    stack: Vec<Op>,
    members: Components<Op, ()>,
}

impl Worklist {
    /// Adds `op` on top, and says whether it was new.
    #[inline]
    pub fn push(&mut self, op: Op) -> bool {
        let is_new = self.members.insert(op, ()).is_none();
        if is_new {
            self.stack.push(op);
        }
        is_new
    }

    /// Takes the top op that still exists. Erasing an op therefore needs no search here.
    #[inline]
    pub fn pop(&mut self, ir: &Ir) -> Option<Op> {
        loop {
            let op = self.stack.pop()?;
            self.members.remove(op);
            if ir.contains(op) {
                return Some(op);
            }
        }
    }

    pub fn reverse(&mut self) {
        self.stack.reverse();
    }

    pub fn len(&self) -> usize {
        self.stack.len()
    }

    pub fn clear(&mut self) {
        self.stack.drain(..).for_each(|op| _ = self.members.remove(op));
    }
}
