//! Deciding where a long list of ops or blocks is cut, so that the tasks take about as long.

use crate::ir::{Block, Ir, Op};

/// About how many ops one task prints.
const TASK_OPS: usize = 2048;
/// An op or a block with this many ops in it is cut itself.
pub(super) const LARGE_OPS: usize = 4 * TASK_OPS;

/// A part of a list.
#[derive(Clone, Copy)]
pub(super) enum Cut<T> {
    /// The first and the last of some small items.
    Range(T, T),
    Large(T),
}

/// The parts of the ops from `first` to `last`.
pub(super) fn cut_ops(ir: &Ir, first: Op, last: Op) -> Vec<Cut<Op>> {
    let end = last.next(ir);
    cut(first.weighed_onwards(ir, LARGE_OPS).take_while(|&(op, _)| Some(op) != end))
}

/// The parts of the blocks from `first` on.
pub(super) fn cut_blocks(ir: &Ir, first: Block) -> Vec<Cut<Block>> {
    cut(first.weighed_onwards(ir, LARGE_OPS))
}

fn cut<T: Copy>(items: impl Iterator<Item = (T, usize)>) -> Vec<Cut<T>> {
    let (mut cuts, mut open, mut total) = (Vec::new(), None, 0);
    let range = |(first, last)| Cut::Range(first, last);
    for (item, weight) in items {
        if total + weight >= TASK_OPS && weight > 0 {
            cuts.extend(open.take().map(range));
            total = 0;
        }
        if weight >= LARGE_OPS {
            cuts.push(Cut::Large(item));
        } else {
            open.get_or_insert((item, item)).1 = item;
            total += weight;
        }
    }
    cuts.extend(open.map(range));
    cuts
}
