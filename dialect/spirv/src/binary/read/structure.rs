//! Deciding which of a function's constructs become regions.
//!
//! In structured order a construct is the run of blocks from its header to its merge block. It
//! fits a region if no edge enters the run but at the header, or leaves it but for the merge
//! block. So one sweep that keeps the least and greatest position of the edges' ends decides.

use crate::binary::graph::{Construct, Graph};

const NONE: usize = usize::MAX;

/// What is known of a block.
#[derive(Clone, Copy)]
pub(super) struct Role {
    /// Its place in the structured order.
    pub position: usize,
    /// Its place among the blocks of its region.
    pub rank: usize,
    /// Whether a path of branches leads to it from the entry.
    pub is_reachable: bool,
    /// Whether it heads a construct that becomes a region.
    pub heads_region: bool,
    /// The header whose merge block it is.
    pub merge_of: Option<usize>,
    /// The header whose continue target it is.
    pub continue_of: Option<usize>,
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

/// The shape of a function.
#[derive(Default)]
pub(super) struct Structure {
    /// The blocks that are read, in order. The others are dead.
    pub order: Vec<usize>,
    /// By block.
    pub roles: Vec<Role>,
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
    const DEAD: Self = Self {
        position: NONE,
        rank: NONE,
        is_reachable: false,
        heads_region: false,
        merge_of: None,
        continue_of: None,
        owner: NONE,
        sources: Extent::EMPTY,
        forward_edges: Edges::None,
        back_edges: Edges::None,
    };

    pub fn is_dead(&self) -> bool {
        self.position == NONE
    }
}

impl Structure {
    /// Analyses `graph`. Only the headers that `may_head_region` accepts get regions. The error is
    /// a header whose merge block or continue target is also another's.
    pub fn analyse(
        &mut self,
        graph: &mut Graph,
        may_head_region: impl Fn(usize) -> bool,
    ) -> Result<(), usize> {
        graph.structured_order(&mut self.order);
        self.roles.clear();
        self.roles.resize(graph.len(), Role::DEAD);
        for (position, &block) in self.order.iter().enumerate() {
            self.roles[block].position = position;
        }
        self.note_edges(graph)?;
        self.find_regions(graph, may_head_region);
        self.rank_blocks(graph);
        Ok(())
    }

    fn note_edges(&mut self, graph: &Graph) -> Result<(), usize> {
        for (position, &block) in self.order.iter().enumerate() {
            let here = Extent(position, position);
            for &successor in graph.successors(block) {
                let is_loop =
                    graph.construct(successor).is_some_and(|it| it.continue_target.is_some());
                let target = &mut self.roles[successor];
                if is_loop && target.position <= position {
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
                return Err(block);
            }
        }
        Ok(())
    }

    fn find_regions(&mut self, graph: &Graph, may_head_region: impl Fn(usize) -> bool) {
        let mut open: Vec<Open> = Vec::new();
        for position in 0..self.order.len() {
            let block = self.order[position];
            if let Some(closed) = open.pop_if(|it| it.construct.merge == block) {
                self.roles[closed.header].heads_region =
                    may_head_region(closed.header) && self.fits(graph, &closed);
                if let Some(outer) = open.last_mut() {
                    outer.targets.add(closed.targets);
                    outer.sources.add(closed.sources);
                }
            }
            let role = self.roles[block];
            if let Some(outer) = open.last_mut() {
                outer.sources.add(role.sources);
                if let Edges::From(source) = role.back_edges {
                    outer.sources.add(Extent(position, self.roles[source].position));
                }
            }
            let limit =
                open.last().map_or(NONE, |outer| self.roles[outer.construct.merge].position);
            let is_nested =
                |it: &Construct| (position + 1..limit).contains(&self.roles[it.merge].position);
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
                    let position = self.roles[target].position;
                    innermost.targets.add(Extent(position, position));
                }
            }
        }
    }

    fn fits(&self, graph: &Graph, run: &Open) -> bool {
        let (header, merge) = (&self.roles[run.header], &self.roles[run.construct.merge]);
        let (first, end) = (header.position, merge.position);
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
        let mut queue = Vec::with_capacity(self.order.len());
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
        let keeps_order = self.order.iter().any(is_flat);
        for role in self.roles.iter_mut().filter(|role| !role.is_dead()) {
            if keeps_order {
                role.rank = role.position;
            } else if !role.is_reachable {
                role.rank = queue.len() + role.position;
            }
        }
    }
}
