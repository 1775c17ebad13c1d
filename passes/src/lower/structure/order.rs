//! An order of a region's blocks in which only loops go backwards, and each loop is in one piece.

use hashbrown::{HashMap, HashSet};
use tessir_engine::{Block, Ir};

/// Each block that `entry` leads to, with how many blocks are in the loop that it starts, or 0.
pub(super) fn order(ir: &Ir, entry: Block) -> Vec<(Block, usize)> {
    let blocks = reverse_post_order(ir, entry);
    let mut order: Vec<_> = blocks.into_iter().map(|block| (block, 0)).collect();
    let mut pending = Vec::from([(1, order.len())]);
    while let Some((start, end)) = pending.pop() {
        let leaders = leaders(ir, &order[start..end]);
        order[start..end].sort_by_key(|(block, _)| leaders[block]);
        let mut at = start;
        for group in order[start..end].chunk_by_mut(|a, b| leaders[&a.0] == leaders[&b.0]) {
            let (first, length) = (group[0].0, group.len());
            if length > 1 || first.successors(ir).any(|it| it == first) {
                // Without the edges to its first block, the rest of a loop falls apart again.
                group[0].1 = length;
                pending.push((at + 1, at + length));
            }
            at += length;
        }
    }
    order
}

fn reverse_post_order(ir: &Ir, entry: Block) -> Vec<Block> {
    let (mut seen, mut finished) = (HashSet::<Block>::from([entry]), Vec::new());
    let mut path = vec![(entry, entry.successors(ir))];
    while let Some((block, successors)) = path.last_mut() {
        match successors.rfind(|&it| seen.insert(it)) {
            Some(next) => path.push((next, next.successors(ir))),
            None => {
                finished.push(*block);
                path.pop();
            }
        }
    }
    finished.reverse();
    finished
}

/// For each of `blocks`, which are in reverse post-order, the position of the first that shares a
/// cycle among them with it. This is the second half of Kosaraju's search.
fn leaders(ir: &Ir, blocks: &[(Block, usize)]) -> HashMap<Block, usize> {
    let mut unclaimed: HashSet<Block> = blocks.iter().map(|it| it.0).collect();
    let (mut leaders, mut pending) = (HashMap::new(), Vec::new());
    for (position, &(leader, _)) in blocks.iter().enumerate() {
        pending.push(leader);
        while let Some(block) = pending.pop() {
            if unclaimed.remove(&block) {
                leaders.insert(block, position);
                pending.extend(block.predecessors(ir));
            }
        }
    }
    leaders
}
