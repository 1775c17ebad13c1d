//! Deciding where a long list of ops or blocks is cut, so that the pieces take about as long to print.

use crate::ir::{Block, Entity, Ir, Links, Op, Walk};

/// About how many ops one task prints.
const TASK_OPS: usize = 2048;
/// An op or a block with this many ops in it is cut itself.
pub(super) const LARGE_OPS: usize = 4 * TASK_OPS;

/// A piece of a list.
#[derive(Clone, Copy)]
pub(super) enum Cut<T> {
    /// The first and the last of some small items.
    Stretch(T, T),
    Large(T),
}

/// The pieces of the ops of `block` from `first` to `last`.
pub(super) fn cut_ops(ir: &Ir, block: Block, [first, last]: [Op; 2]) -> Vec<Cut<Op>> {
    let (end, mut counted) = (last.next(ir), block.arena_number());
    cut(first.onwards(ir).take_while(|&op| Some(op) != end), |op| {
        let (number, arena) = (op.arena_number(), ir.arena(op.arena_number()));
        if number == block.arena_number() {
            let index = op.handle().index();
            let Links { previous, next, .. } = arena.nodes[index].links;
            return match arena.extras_of(index).regions.len {
                0 => 1,
                // The guests in it are elsewhere.
                _ if arena.is_host() => weight(ir, op),
                _ => few_between(previous, next).unwrap_or_else(|| weight(ir, op)),
            };
        }
        if arena.is_host() || arena.nodes.len() >= LARGE_OPS {
            return weight(ir, op);
        }
        // A small arena of guests is weighed whole, without a look at any of them.
        let is_new = std::mem::replace(&mut counted, number) != number;
        if is_new { arena.nodes.len() } else { 0 }
    })
}

/// The pieces of the blocks from `first` on.
pub(super) fn cut_blocks(ir: &Ir, first: Block) -> Vec<Cut<Block>> {
    let arena = ir.locate(first).0;
    cut(first.onwards(ir), |block| {
        let record = &arena.blocks[block.handle().index()];
        let guess = few_between(record.ops.first, arena.blocks[record.links.next].ops.first);
        1 + guess.filter(|_| !arena.is_host()).unwrap_or_else(|| weight_of(block.walk(ir)))
    })
}

fn cut<T: Copy>(items: impl Iterator<Item = T>, mut weigh: impl FnMut(T) -> usize) -> Vec<Cut<T>> {
    let (mut cuts, mut open, mut total) = (Vec::new(), None, 0);
    let stretch = |(first, last)| Cut::Stretch(first, last);
    for item in items {
        let weight = weigh(item);
        if total + weight >= TASK_OPS && weight > 0 {
            cuts.extend(open.take().map(stretch));
            total = 0;
        }
        if weight >= LARGE_OPS {
            cuts.push(Cut::Large(item));
        } else {
            open.get_or_insert((item, item)).1 = item;
            total += weight;
        }
    }
    cuts.extend(open.map(stretch));
    cuts
}

/// A guess at how many ops lie between two nodes, if that is few. Ops are mostly stored in order, and
/// counting them would fetch them all.
fn few_between(earlier: u32, later: u32) -> Option<usize> {
    Some(later.wrapping_sub(earlier) as usize).filter(|&count| earlier != 0 && count < TASK_OPS)
}

/// How many ops `op` is, counting no further than [`LARGE_OPS`].
pub(super) fn weight(ir: &Ir, op: Op) -> usize {
    match op.region_count(ir) {
        0 => 1,
        _ => 1 + weight_of(op.walk(ir)),
    }
}

fn weight_of(ops: Walk<'_>) -> usize {
    ops.take(LARGE_OPS + 1).count()
}
