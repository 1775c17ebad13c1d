//! The cases of a switch: each has its own blocks, and can fall through only to the next.

use crate::control_flow::{Exit, Graph, Violation};

/// What a block has to do with switches.
#[derive(Clone, Copy, Default)]
struct Placement {
    /// The first block of the innermost case that it is in.
    case: Option<usize>,
    /// Whether it is a merge block or a continue target.
    is_declared: bool,
    /// For the first block of a case: the case that it falls through to, and the one that falls to it.
    falls_to: Option<usize>,
    falls_from: Option<usize>,
}

/// Checks a sorted graph whose constructs nest as they should.
pub(super) fn check(graph: &Graph) -> Result<(), Violation> {
    let switches = || graph.order().iter().copied().filter(|&it| graph.exit(it) == Exit::Switch);
    if switches().next().is_none() {
        return Ok(());
    }
    let at = |block| move |message| Violation { block, is_in_header: false, message };
    let mut blocks = vec![Placement::default(); graph.len()];
    for &block in graph.order() {
        place_successors(graph, block, &mut blocks).map_err(at(block))?;
    }
    switches()
        .try_for_each(|header| check_order(graph.successors(header), &blocks).map_err(at(header)))
}

fn place_successors(
    graph: &Graph,
    block: usize,
    blocks: &mut [Placement],
) -> Result<(), &'static str> {
    let own = blocks[block].case;
    for declared in graph.declared(block) {
        (blocks[declared].case, blocks[declared].is_declared) = (own, true);
    }
    let merge = graph.construct(block).map(|it| it.merge);
    for &target in graph.successors(block).iter().filter(|&&it| Some(it) != merge) {
        let Placement { case, is_declared, .. } = blocks[target];
        if graph.exit(block) == Exit::Switch {
            if is_declared || graph.is_back_edge(block, target) {
                return Err("a case must start at a block of its own, or at the merge block");
            }
            blocks[target].case = Some(target);
        } else if is_declared || graph.is_back_edge(block, target) {
            // This is a break, a continue, or the end of a construct.
        } else if let Some(own) = own.filter(|_| case == Some(target)) {
            if *blocks[own].falls_to.get_or_insert(target) != target
                || *blocks[target].falls_from.get_or_insert(own) != own
            {
                return Err("a case can fall through to only one case, and from only one");
            }
        } else if case.is_some() && case != own {
            return Err("a case can be entered only at its first block");
        } else {
            blocks[target].case = own;
        }
    }
    Ok(())
}

/// Requires that a case that falls through is listed just before the one that it gets to.
fn check_order(targets: &[usize], blocks: &[Placement]) -> Result<(), &'static str> {
    let Some((&default, cases)) = targets.split_first() else { return Ok(()) };
    let is_default_listed = cases.contains(&default);
    let mut cases = cases.chunk_by(|a, b| a == b).map(|same| same[0]).peekable();
    while let Some(case) = cases.next() {
        let mut next = blocks[case].falls_to;
        if next == Some(default) && !is_default_listed {
            next = blocks[default].falls_to;
        }
        if next.is_some() && next != cases.peek().copied() {
            return Err("a case that falls through must be listed just before the one it gets to");
        }
    }
    Ok(())
}
