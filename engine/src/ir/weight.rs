//! Guessing how many ops are in an op or a block, to share out work.
//!
//! Counting them would fetch them all. Ops are mostly stored in order, so the distance between two
//! is a good guess while it is small.

use super::records::Links;
use super::{Block, Entry, Ir, Op};

/// Up to this distance, a guess is believed.
const NEAR: usize = 2048;

impl Op {
    /// How many ops this is, with those in it, or some number above `limit`.
    pub(crate) fn weight(self, ir: &Ir, limit: usize) -> usize {
        1 + self.walk(ir).take(limit).count()
    }

    /// The op and those after it, each with a guess at its [weight](Self::weight). That of a small
    /// arena of guests all goes to the first.
    pub(crate) fn weighed_onwards(
        self,
        ir: &Ir,
        limit: usize,
    ) -> impl Iterator<Item = (Op, usize)> {
        let mut counted = 0;
        self.entries_onwards(ir).map(move |entry| {
            let guess = match entry {
                Entry::Op(data) if !data.has_regions() => Some(1),
                Entry::Op(data) => {
                    let Links { previous, next, .. } = data.node.links;
                    distance(previous, next).filter(|_| !data.arena.is_host())
                }
                Entry::Guest { op, .. } => {
                    let arena = ir.arena(ir.arena_number(op));
                    let is_first =
                        std::mem::replace(&mut counted, arena.number()) != arena.number();
                    let is_small = !arena.is_host() && arena.nodes.len() < limit;
                    is_small.then_some(if is_first { arena.nodes.len() } else { 0 })
                }
            };
            (entry.op(), guess.unwrap_or_else(|| entry.op().weight(ir, limit)))
        })
    }
}

impl Block {
    /// The block and those after it, each with a guess at how many ops are in it.
    pub(crate) fn weighed_onwards(
        self,
        ir: &Ir,
        limit: usize,
    ) -> impl Iterator<Item = (Block, usize)> {
        self.onwards(ir).map(move |block| {
            let (arena, index) = ir.locate(block);
            let record = &arena.blocks[index];
            let guess = distance(record.ops.first, arena.blocks[record.links.next].ops.first);
            let count = || block.walk(ir).take(limit).count();
            (block, 1 + guess.filter(|_| !arena.is_host()).unwrap_or_else(count))
        })
    }
}

fn distance(earlier: u32, later: u32) -> Option<usize> {
    Some(later.wrapping_sub(earlier) as usize).filter(|&count| earlier != 0 && count < NEAR)
}
