//! A stack of ops that holds each at most once.

use crate::ir::{Entity, Op};

#[derive(Default)]
pub(super) struct Worklist {
    stack: Vec<Op>,
    /// By index, the tag of the op that is on the stack. Where ops of several arenas share an
    /// index, one can be on it twice, which costs only a second look.
    members: Vec<u32>,
}

impl Worklist {
    /// Adds `op` on top, and says whether it was new.
    #[inline(always)]
    pub fn push(&mut self, op: Op) -> bool {
        let (index, tag) = (op.handle().index() as usize, op.handle().tag());
        if index >= self.members.len() {
            self.make_room(index);
        }
        let is_new = std::mem::replace(&mut self.members[index], tag) != tag;
        if is_new {
            self.stack.push(op);
        }
        is_new
    }

    #[cold]
    fn make_room(&mut self, index: usize) {
        self.members.resize((index + 1).next_multiple_of(1024), 0);
    }

    /// Takes the top op, which may be erased. Erasing an op therefore needs no search here.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Op> {
        let op = self.stack.pop()?;
        let member = &mut self.members[op.handle().index() as usize];
        // The slot of an erased op may have a new owner on the stack.
        *member = if *member == op.handle().tag() { 0 } else { *member };
        Some(op)
    }

    /// Makes room for `count` more ops, in an arena whose indices are below `bound`.
    pub fn reserve(&mut self, count: usize, bound: usize) {
        self.stack.reserve(count);
        self.members.reserve((bound + bound / 8).saturating_sub(self.members.len()));
    }

    pub fn reverse(&mut self) {
        self.stack.reverse();
    }

    pub fn len(&self) -> usize {
        self.stack.len()
    }

    pub fn clear(&mut self) {
        self.stack.drain(..).for_each(|op| self.members[op.handle().index() as usize] = 0);
    }
}
