//! The order in which to inline: callees before their callers.

use crate::symbol_graph::SymbolGraph;

/// Where a member of a [`SymbolGraph`] stands among those that it refers to.
#[derive(Clone, Copy, Default)]
pub struct Rank {
    /// The length of the longest chain of references from here, counting each cycle as one.
    pub level: usize,
    /// Whether a chain of references leads back here.
    pub is_recursive: bool,
}

/// The rank of each member, and all members in an order in which each follows those that it refers
/// to, but for cycles. This is Tarjan's search for strongly connected components.
pub fn rank(graph: &SymbolGraph) -> (Vec<Rank>, Vec<usize>) {
    const UNSEEN: usize = 0;
    const DONE: usize = usize::MAX;
    let count = graph.members.len();
    let (mut ranks, mut order) = (vec![Rank::default(); count], Vec::with_capacity(count));
    // For each member in `open`, the least height in `open` that it is known to lead to.
    let (mut lowest, mut open, mut path) = (vec![UNSEEN; count], Vec::new(), Vec::new());
    for start in 0..count {
        let mut next = Some(start).filter(|&start| lowest[start] == UNSEEN);
        loop {
            if let Some(member) = next.take() {
                open.push(member);
                lowest[member] = open.len();
                path.push((member, open.len(), graph.targets(member).peekable()));
            }
            let Some(&mut (member, height, ref mut targets)) = path.last_mut() else { break };
            match targets.peek() {
                Some(&target) if lowest[target] == UNSEEN => next = Some(target),
                Some(&target) => {
                    let is_open = lowest[target] != DONE;
                    lowest[member] = lowest[member].min(lowest[target]);
                    ranks[member].is_recursive |= is_open;
                    ranks[member].level =
                        ranks[member].level.max(ranks[target].level + usize::from(!is_open));
                    targets.next();
                }
                None if lowest[member] < height => _ = path.pop(),
                None => {
                    // The first member of a cycle has heard of the levels of all the others.
                    let rank = ranks[member];
                    for closed in open.drain(height - 1..).rev() {
                        (lowest[closed], ranks[closed]) = (DONE, rank);
                        order.push(closed);
                    }
                    path.pop();
                }
            }
        }
    }
    (ranks, order)
}
