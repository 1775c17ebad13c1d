//! The order in which to inline: callees before their callers.

use tessir_engine::analysis::StrongComponents;
use tessir_engine::analysis::symbol_graph::SymbolGraph;

/// Where a member of a [`SymbolGraph`] stands among those that it refers to.
#[derive(Clone, Copy, Default)]
pub struct Rank {
    /// The length of the longest chain of references from here, counting each cycle as one.
    pub level: usize,
    /// Whether a chain of references leads back here.
    pub is_recursive: bool,
}

/// The rank of each member, and all members in an order in which each follows those that it refers
/// to, but for cycles.
pub fn rank(graph: &SymbolGraph) -> (Vec<Rank>, Vec<usize>) {
    let count = graph.members.len();
    let components = StrongComponents::new(count, |member| graph.targets(member));
    let mut ranks = vec![Rank::default(); count];
    for (component, members) in components.iter().enumerate() {
        let mut rank = Rank::default();
        for target in members.iter().flat_map(|&member| graph.targets(member)) {
            if components.component_of(target) == component {
                rank.is_recursive = true;
            } else {
                rank.level = rank.level.max(ranks[target].level + 1);
            }
        }
        members.iter().for_each(|&member| ranks[member] = rank);
    }
    (ranks, components.iter().flatten().copied().collect())
}
