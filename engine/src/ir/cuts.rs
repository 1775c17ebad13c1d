//! Cutting a long list of ops or blocks into tasks that take about as long.
//!
//! Counting the ops in each would fetch them all. Ops are mostly stored in order, so the distance
//! between two is a good guess while it is small.

use super::records::Links;
use super::{Block, Entry, Ir, Op, ReadAhead};

/// About how many ops one task has.
pub(crate) const TASK_OPS: usize = 2048;
/// An op or a block with this many ops in it is cut itself.
const LARGE_OPS: usize = 4 * TASK_OPS;

/// A part of a list.
#[derive(Clone, Copy)]
pub(crate) enum Cut<T> {
    /// The first and the last of some small items.
    Range(T, T),
    Large(T),
}

impl Op {
    /// Whether the op has enough in it for several tasks.
    pub(crate) fn is_large(self, ir: &Ir) -> bool {
        self.weight(ir) > LARGE_OPS
    }

    fn weight(self, ir: &Ir) -> usize {
        1 + self.walk(ir).take(LARGE_OPS).count()
    }

    /// The parts of the list from this op on. `visit` is shown each op, at the latest with its part.
    #[inline(always)]
    pub(crate) fn cuts_onwards<'a>(
        self,
        ir: &'a Ir,
        mut visit: impl FnMut(Entry<'a>),
    ) -> impl Iterator<Item = Cut<Op>> {
        // The weight of a small arena of guests all goes to the first.
        let (mut counted, mut ahead) = (0, ReadAhead::default());
        cut(self.entries_onwards(ir).map(move |entry| {
            if let Entry::Op(data) = entry {
                ahead.visit(data);
            }
            visit(entry);
            let guess = match entry {
                Entry::Op(data) if !data.has_regions() => Some(1),
                Entry::Op(data) => {
                    let Links { previous, next, .. } = data.node.links;
                    distance(previous, next).map(|it| it / 2).filter(|_| !data.arena.is_host())
                }
                Entry::Guest { op, .. } => {
                    let arena = ir.arena(ir.arena_number(op));
                    let is_first =
                        std::mem::replace(&mut counted, arena.number()) != arena.number();
                    let is_small = !arena.is_host() && arena.nodes.len() < LARGE_OPS;
                    is_small.then_some(if is_first { arena.nodes.len() } else { 0 })
                }
            };
            (entry.op(), guess.unwrap_or_else(|| entry.op().weight(ir)))
        }))
    }
}

impl Block {
    /// Whether the block's arena is too large to be one task among others.
    pub(crate) fn is_in_large_arena(self, ir: &Ir) -> bool {
        ir.locate(self).0.slot_count() > 4 * LARGE_OPS
    }

    /// The parts of the list from this block on.
    pub(crate) fn cuts_onwards(self, ir: &Ir) -> impl Iterator<Item = Cut<Block>> {
        cut(self.onwards(ir).map(move |block| {
            let (arena, index) = ir.locate(block);
            let record = &arena.blocks[index];
            let guess = distance(record.ops.first, arena.blocks[record.links.next].ops.first);
            let count = || block.walk(ir).take(LARGE_OPS).count();
            (block, 1 + guess.filter(|_| !arena.is_host()).unwrap_or_else(count))
        }))
    }
}

/// How far one slot is behind another, if that can be believed as a number of ops.
fn distance(earlier: u32, later: u32) -> Option<usize> {
    Some(later.wrapping_sub(earlier) as usize).filter(|&count| earlier != 0 && count < TASK_OPS)
}

#[inline(always)]
fn cut<T: Copy>(mut items: impl Iterator<Item = (T, usize)>) -> impl Iterator<Item = Cut<T>> {
    let mut left_over = None;
    std::iter::from_fn(move || {
        let (first, mut total) = left_over.take().or_else(|| items.next())?;
        if total >= LARGE_OPS {
            return Some(Cut::Large(first));
        }
        let mut last = first;
        for (item, weight) in &mut items {
            total += weight;
            if total >= TASK_OPS && weight > 0 {
                left_over = Some((item, weight));
                break;
            }
            last = item;
        }
        Some(Cut::Range(first, last))
    })
}
