//! The order in which a conversion visits ops.

use super::casts::{Casts, Direction};
use crate::builtin::UnrealizedConversionCast as Cast;
use crate::ir::{Components, Ir, Op};
use crate::ops::Flags;

/// The ops that are still to be visited, each with the number of patterns that led to it.
#[derive(Default)]
pub(super) struct Agenda {
    /// The next is last.
    stack: Vec<(Op, u32)>,
    /// Ops that changed after their visit. They wait for the stack to empty, so that an op with
    /// many operands is not visited again for each.
    postponed: Vec<(Op, u32)>,
    /// For every op that has been listed, whether it still is.
    is_waiting: Components<Op, bool>,
    /// The isolated ops that were left out.
    pub skipped: Vec<Op>,
    journal: Vec<Op>,
}

impl Agenda {
    pub fn start(&mut self, ir: &Ir, root: Op, skip_isolated: bool) {
        self.stack.clear();
        self.postponed.clear();
        self.skipped.clear();
        self.is_waiting.clear();
        self.push(root, 0);
        let mut walk = root.walk(ir);
        while let Some(op) = walk.next() {
            if skip_isolated && op.has(ir, Flags::ISOLATED) && op.is_self_contained(ir) {
                walk.skip_regions();
                self.skipped.push(op);
            } else {
                self.push(op, 0);
            }
        }
        self.stack.reverse();
    }

    /// The ops that are listed, in the order of their visits.
    pub fn waiting(&self) -> impl Iterator<Item = Op> {
        self.stack.iter().rev().map(|entry| entry.0)
    }

    /// Whether `op` has ever been listed or settled.
    pub fn knows(&self, op: Op) -> bool {
        self.is_waiting.contains(op)
    }

    /// Notes a new op that is legal, and so needs no visit.
    pub fn settle(&mut self, op: Op) {
        self.is_waiting.insert(op, false);
    }

    fn push(&mut self, op: Op, generation: u32) {
        self.is_waiting.insert(op, true);
        self.stack.push((op, generation));
    }

    pub fn pop(&mut self, ir: &Ir) -> Option<(Op, u32)> {
        let mut listed = std::iter::from_fn(|| self.stack.pop().or_else(|| self.postponed.pop()));
        let (op, generation) = listed.find(|&(op, _)| ir.contains(op))?;
        self.is_waiting.insert(op, false);
        Some((op, generation))
    }

    /// Lists what the pattern for `matched` has `touched`, and what the journal has had since.
    pub fn follow(
        &mut self,
        ir: &mut Ir,
        matched: Op,
        generation: u32,
        touched: &mut Vec<Op>,
        casts: &mut Casts,
    ) {
        let start = self.stack.len();
        ir.take_journal(&mut self.journal);
        touched.append(&mut self.journal);
        if ir.contains(matched) {
            self.push(matched, generation);
        }
        for op in touched.drain(..).filter(|&op| ir.contains(op)) {
            match self.is_waiting.get(op) {
                Some(true) => {}
                Some(false) => {
                    self.is_waiting.insert(op, true);
                    self.postponed.push((op, generation));
                }
                None => self.adopt(ir, op, generation, casts),
            }
        }
        self.stack[start..].reverse();
    }

    /// Lists a new op, and the new ops in it.
    fn adopt(&mut self, ir: &Ir, op: Op, generation: u32, casts: &mut Casts) {
        let mut list = |agenda: &mut Self, op: Op| match op.is::<Cast>(ir) {
            true => casts.add(op, Direction::Source),
            false => agenda.push(op, generation),
        };
        list(self, op);
        let mut walk = op.walk(ir);
        while let Some(nested) = walk.next() {
            match self.is_waiting.contains(nested) {
                true => walk.skip_regions(),
                false => list(self, nested),
            }
        }
    }
}
