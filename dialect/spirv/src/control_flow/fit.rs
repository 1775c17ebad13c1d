//! Deciding which of a function's constructs become regions.
//!
//! In structured order a construct is the run of blocks from its header to its merge block. It
//! fits a region if no edge enters the run but at the header, or leaves it but for the merge
//! block. So one sweep that keeps the least and greatest position of the edges' ends decides.

use super::nesting::MAX_DEPTH;
use super::{Construct, Graph};

const NONE: usize = usize::MAX;

/// What is known of a block.
#[derive(Clone, Copy)]
pub(super) struct Role {
    /// The header of the innermost region that it is in, other than as a header.
    pub region: Option<usize>,
    /// Its place among the blocks of its region.
    pub rank: usize,
    /// Whether a path of branches leads to it from the entry.
    pub is_reachable: bool,
    /// Whether it heads a construct that becomes a region.
    pub heads_region: bool,
    /// Whether it has the back edge of a loop that becomes a region.
    pub is_latch: bool,
    /// The header whose merge block it is.
    pub merge_of: Option<usize>,
    /// The header whose continue target it is.
    continue_of: Option<usize>,
    /// The header of the innermost construct that it is in or heads.
    owner: usize,
    /// The blocks that branch to it or declare it, less the back edges of a loop.
    sources: Extent,
    forward_edges: Edges,
    back_edges: Edges,
}

#[derive(Clone, Copy)]
enum Edges {
    None,
    From(usize),
    Several,
}

/// The least and the greatest of some positions.
#[derive(Clone, Copy)]
struct Extent(usize, usize);

/// A construct whose merge block the sweep has not reached.
struct Open {
    header: usize,
    construct: Construct,
    /// Where the edges of its blocks lead, and where the edges to all but its header come from.
    targets: Extent,
    sources: Extent,
}

/// The regions of a function. Its buffers are reused for the next.
#[derive(Default)]
pub(super) struct Fit {
    /// By block.
    pub roles: Vec<Role>,
    open: Vec<Open>,
    queue: Vec<usize>,
}

impl Extent {
    const EMPTY: Self = Self(NONE, 0);

    fn add(&mut self, other: Self) {
        *self = Self(self.0.min(other.0), self.1.max(other.1));
    }

    fn is_within(self, least: usize, greatest: usize) -> bool {
        self.0 >= least && self.1 <= greatest
    }
}

impl Edges {
    fn add(&mut self, source: usize) {
        *self = match *self {
            Self::None => Self::From(source),
            Self::From(known) if known == source => *self,
            _ => Self::Several,
        };
    }
}

impl Role {
    const BLANK: Self = Self {
        region: None,
        rank: NONE,
        is_reachable: false,
        heads_region: false,
        is_latch: false,
        merge_of: None,
        continue_of: None,
        owner: NONE,
        sources: Extent::EMPTY,
        forward_edges: Edges::None,
        back_edges: Edges::None,
    };
}

impl Fit {
    /// Analyses `graph`, which has no dead block. Only the headers that `may_head_region` accepts
    /// get regions, and none does if two share a merge block or a continue target.
    pub fn analyse(&mut self, graph: &Graph, may_head_region: impl Fn(usize) -> bool) {
        self.roles.clear();
        self.roles.resize(graph.len(), Role::BLANK);
        if self.note_edges(graph) {
            self.find_regions(graph, may_head_region);
            self.assign_regions(graph);
            self.rank_blocks(graph);
        }
    }

    /// Whether `block` is the merge block of a construct that becomes a region.
    pub fn closes_region(&self, block: usize) -> bool {
        self.roles[block].merge_of.is_some_and(|header| self.roles[header].heads_region)
    }

    /// Says whether each merge block and continue target has one header.
    fn note_edges(&mut self, graph: &Graph) -> bool {
        for (position, &block) in graph.order().iter().enumerate() {
            let here = Extent(position, position);
            for &successor in graph.successors(block) {
                let target = &mut self.roles[successor];
                if graph.heads_loop(successor) && graph.is_back_edge(block, successor) {
                    target.back_edges.add(block);
                } else {
                    target.forward_edges.add(block);
                    target.sources.add(here);
                }
            }
            let Some(Construct { merge, continue_target }) = graph.construct(block) else {
                continue;
            };
            graph
                .declared(block)
                .filter(|&it| it != block)
                .for_each(|it| self.roles[it].sources.add(here));
            // A loop that is its own continue target can be an outer loop's too.
            let other_target = continue_target.filter(|&it| it != block);
            if self.roles[merge].merge_of.replace(block).is_some()
                || other_target
                    .is_some_and(|it| self.roles[it].continue_of.replace(block).is_some())
            {
                return false;
            }
        }
        true
    }

    fn find_regions(&mut self, graph: &Graph, may_head_region: impl Fn(usize) -> bool) {
        let mut open = std::mem::take(&mut self.open);
        for (position, &block) in graph.order().iter().enumerate() {
            if let Some(closed) = open.pop_if(|it| it.construct.merge == block) {
                self.roles[closed.header].heads_region = open.len() < MAX_DEPTH
                    && may_head_region(closed.header)
                    && self.fits(graph, &closed);
                if let Some(outer) = open.last_mut() {
                    outer.targets.add(closed.targets);
                    outer.sources.add(closed.sources);
                }
            }
            let role = self.roles[block];
            if let Some(outer) = open.last_mut() {
                outer.sources.add(role.sources);
                if let Edges::From(source) = role.back_edges {
                    outer.sources.add(Extent(position, graph.position(source)));
                }
            }
            let limit = open.last().map_or(NONE, |outer| graph.position(outer.construct.merge));
            let is_nested =
                |it: &Construct| (position + 1..limit).contains(&graph.position(it.merge));
            if let Some(construct) = graph.construct(block).filter(is_nested) {
                open.push(Open {
                    header: block,
                    construct,
                    targets: Extent::EMPTY,
                    sources: Extent::EMPTY,
                });
            }
            if let Some(innermost) = open.last_mut() {
                self.roles[block].owner = innermost.header;
                for target in graph.declared(block).chain(graph.successors(block).iter().copied()) {
                    let position = graph.position(target);
                    innermost.targets.add(Extent(position, position));
                }
            }
        }
        open.clear();
        self.open = open;
    }

    /// Notes each block's region, and the latches of loops.
    fn assign_regions(&mut self, graph: &Graph) {
        let mut region = None;
        for &block in graph.order() {
            if let Some(header) = self.roles[block].merge_of.filter(|_| self.closes_region(block)) {
                region = self.roles[header].region;
            }
            self.roles[block].region = region;
            if self.roles[block].heads_region {
                region = Some(block);
                if let Edges::From(latch) = self.roles[block].back_edges {
                    self.roles[latch].is_latch = true;
                }
            }
        }
    }

    fn fits(&self, graph: &Graph, run: &Open) -> bool {
        let merge = &self.roles[run.construct.merge];
        let (first, end) = (graph.position(run.header), graph.position(run.construct.merge));
        let is_closed = run.sources.is_within(first, end - 1)
            && merge.sources.is_within(first, end - 1)
            && merge.continue_of.is_none();
        is_closed
            && match run.construct.continue_target {
                Some(target) => {
                    run.targets.is_within(first, end) && self.loop_fits(graph, run, target)
                }
                None => run.targets.is_within(first + 1, end),
            }
    }

    /// A `spirv.mlir.loop` continues at the block that has its back edge. That can stand in for
    /// an earlier continue target only if no paths meet there.
    fn loop_fits(&self, graph: &Graph, run: &Open, continue_target: usize) -> bool {
        let Edges::From(latch) = self.roles[run.header].back_edges else { return false };
        let is_own = |block: usize| self.roles[block].owner == run.header;
        let ends_flat = self.roles[latch].merge_of.is_some_and(|it| !self.roles[it].heads_region);
        let leads_on = |source: usize| {
            let is_expected = |&it: &usize| it == continue_target || it == run.construct.merge;
            is_own(source) && graph.successors(source).iter().all(is_expected)
        };
        is_own(latch)
            && (latch == run.header || !ends_flat)
            && (continue_target == latch
                || continue_target == run.header
                || matches!(self.roles[continue_target].forward_edges, Edges::From(it) if leads_on(it)))
    }

    /// MLIR lists a region's blocks breadth first. Where merge information stays in the blocks,
    /// the structured order reads better.
    fn rank_blocks(&mut self, graph: &Graph) {
        let queue = &mut self.queue;
        queue.clear();
        queue.push(0);
        self.roles[0].is_reachable = true;
        let mut next = 0;
        while let Some(&block) = queue.get(next) {
            self.roles[block].rank = next;
            next += 1;
            let is_new = |&&it: &&usize| !std::mem::replace(&mut self.roles[it].is_reachable, true);
            queue.extend(graph.successors(block).iter().filter(is_new));
        }
        let is_flat = |&it: &usize| graph.construct(it).is_some() && !self.roles[it].heads_region;
        let keeps_order = graph.order().iter().any(is_flat);
        for (block, role) in self.roles.iter_mut().enumerate() {
            if keeps_order {
                role.rank = graph.position(block);
            } else if !role.is_reachable {
                role.rank = queue.len() + graph.position(block);
            }
        }
    }
}
