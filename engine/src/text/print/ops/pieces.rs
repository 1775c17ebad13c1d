//! Cutting the text of a large module into pieces that can be printed in parallel.
//!
//! One printer goes through the ops that are large, such as the module or a huge function, and
//! leaves each stretch of small ops or blocks in them as a task. It names the values of those large
//! ops, so a task needs only the names and its indentation.

use std::sync::Arc;

use super::{Names, OpPrinter, Place};
use crate::attributes::Attr;
use crate::ir::{Block, Op};
use crate::text::print::Survey;

/// About how many ops one task prints.
const TASK_OPS: usize = 1024;
/// An op or a block with this many ops in it is split.
pub(super) const LARGE_OPS: usize = 8 * TASK_OPS;

pub(super) enum Piece {
    Printed(Box<Printed>),
    Task(Place, Arc<Names>, Stretch),
}

/// Consecutive ops or blocks: the first, and how many.
#[derive(Clone, Copy)]
pub(super) enum Stretch {
    Ops(Op, usize),
    Blocks(Block, usize),
}

pub(super) struct Printed {
    pub text: Vec<u8>,
    pub survey: Survey,
    pub resources: Vec<Attr>,
}

impl OpPrinter<'_> {
    /// Writes ops of `block`, a line each.
    #[inline]
    pub(super) fn lines(&mut self, block: Block, ops: impl Iterator<Item = Op>) {
        if self.pieces.is_none() {
            return ops.for_each(|op| self.line_in(block, op));
        }
        let (ir, mut counted) = (self.ir, block.arena_number());
        let weigh = |op: Op| {
            // A small arena of guests is weighed whole, without a look at any of them.
            let (number, arena) = (op.arena_number(), ir.arena(op.arena_number()));
            if number == block.arena_number() || arena.is_host() || arena.nodes.len() >= LARGE_OPS {
                return weight(ir, op);
            }
            let is_new = std::mem::replace(&mut counted, number) != number;
            if is_new { arena.nodes.len() } else { 0 }
        };
        self.split(ops, weigh, Stretch::Ops, |p, op| p.line_in(block, op));
    }

    /// Writes blocks with their labels.
    pub(super) fn blocks(&mut self, blocks: impl Iterator<Item = Block>) {
        let (ir, print) = (self.ir, |p: &mut Self, block| p.block(block, true, true));
        if self.pieces.is_none() {
            return blocks.for_each(|block| print(self, block));
        }
        self.split(
            blocks,
            |block| 1 + block.walk(ir).take(LARGE_OPS).count(),
            Stretch::Blocks,
            print,
        );
    }

    /// Prints the heavy ones of `items`, and leaves the rest as tasks.
    fn split<T: Copy>(
        &mut self,
        items: impl Iterator<Item = T>,
        mut weigh: impl FnMut(T) -> usize,
        stretch: fn(T, usize) -> Stretch,
        print: impl Fn(&mut Self, T),
    ) {
        let (mut open, mut total) = (None, 0);
        for item in items {
            let weight = weigh(item);
            if total + weight >= TASK_OPS && weight > 0 {
                self.leave(open.take().map(|(first, count)| stretch(first, count)));
                total = 0;
            }
            if weight >= LARGE_OPS {
                print(self, item);
            } else {
                open.get_or_insert((item, 0)).1 += 1;
                total += weight;
            }
        }
        self.leave(open.map(|(first, count)| stretch(first, count)));
    }

    fn leave(&mut self, stretch: Option<Stretch>) {
        if let Some(stretch) = stretch {
            let printed =
                (!self.out.is_empty()).then(|| Piece::Printed(Box::new(self.take_printed())));
            let pieces = self.pieces.as_mut().expect("only the splitting printer leaves tasks");
            pieces.extend(printed);
            pieces.push(Piece::Task(self.place, self.names.clone(), stretch));
        }
    }

    pub(super) fn run(&mut self, place: Place, names: Arc<Names>, stretch: Stretch) {
        let ir = self.ir;
        (self.place, self.names) = (place, names);
        match stretch {
            Stretch::Ops(first, count) => {
                let block = first.block(ir).expect("a stretch is in a block");
                self.lines(block, first.onwards(ir).take(count))
            }
            Stretch::Blocks(first, count) => {
                self.blocks(std::iter::successors(Some(first), |block| block.next(ir)).take(count))
            }
        }
    }

    pub(super) fn take_printed(&mut self) -> Printed {
        let text = std::mem::take(&mut self.printer.out);
        Printed { text, survey: self.take_survey(), resources: self.take_used_resources() }
    }
}

/// How many ops `op` is, counting no further than [`LARGE_OPS`].
#[inline]
pub(super) fn weight(ir: &crate::Ir, op: Op) -> usize {
    if op.region_count(ir) == 0 { 1 } else { 1 + op.walk(ir).take(LARGE_OPS).count() }
}
