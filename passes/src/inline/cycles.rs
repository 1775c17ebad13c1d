//! The order in which to inline: callees before their callers.

use tessir_engine::analysis::StrongComponents;
use tessir_engine::analysis::symbol_graph::{Reference, SymbolGraph};
use tessir_engine::{Flags, Ir};

/// Where a member of a [`SymbolGraph`] stands among those that it refers to.
#[derive(Clone, Copy, Default)]
pub struct Rank {
    /// The length of the longest chain of references from here, counting each cycle as one.
    pub level: usize,
    /// Whether a chain of references leads back here.
    pub is_recursive: bool,
}

/// The functions that `member` may call. Debug information names functions too: by way of other
/// symbols, or a function itself in an op whose result is unused.
fn callees(ir: &Ir, graph: &SymbolGraph, member: usize) -> impl Iterator<Item = usize> {
    let may_call = move |it: &&Reference| {
        it.symbol.has(ir, Flags::FUNCTION)
            && (it.is_call || it.symbol != graph.members[member].op || it.user.is_used(ir))
    };
    graph.references_of(member).iter().filter(may_call).filter_map(|it| graph.position(it.symbol))
}

/// The rank of each member, and all members in an order in which each follows those that it refers
/// to, but for cycles.
pub fn rank(ir: &Ir, graph: &SymbolGraph) -> (Vec<Rank>, Vec<usize>) {
    let count = graph.members.len();
    let components = StrongComponents::new(count, |member| callees(ir, graph, member));
    let mut ranks = vec![Rank::default(); count];
    for (component, members) in components.iter().enumerate() {
        let mut rank = Rank::default();
        for target in members.iter().flat_map(|&member| callees(ir, graph, member)) {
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
