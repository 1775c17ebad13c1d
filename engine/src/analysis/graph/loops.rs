//! The loop nesting forest, by Havlak's algorithm with Ramalingam's correction.
//!
//! Headers are tried in reverse preorder, so inner loops come first. A loop is what leads back to
//! its header within the header's subtree, and is then collapsed into the header. An edge takes part
//! only from the nearest common ancestor of its ends on, which keeps irreducible graphs near-linear.

use super::lists::Lists;
use super::{Cfg, GraphNode, NONE};
use crate::ir::Block;

/// The loops of a graph, and how they nest.
///
/// An outermost loop is a largest set of nodes that all lead to each other. Its *header* is the one
/// that the search came to first, and its inner loops are the loops among the others. So every cycle
/// is in a loop, and cycles that share a header are one loop. In a reducible graph these are the
/// natural loops. A loop that can be entered elsewhere than at its header is
/// [irreducible](CfgLoop::is_reducible), and which node heads it depends on the order of successors.
pub struct LoopForest<N: GraphNode = Block> {
    cfg: Cfg<N>,
    /// Each loop's nodes are a range of this.
    order: Vec<N>,
    /// For each node, its position in `order` and its innermost loop.
    places: Vec<(u32, u32)>,
    loops: Vec<Record>,
}

struct Record {
    parent: u32,
    depth: u32,
    /// Where the loop is in the forest's order.
    start: u32,
    size: u32,
    is_reducible: bool,
}

/// One loop of a [`LoopForest`].
pub struct CfgLoop<'a, N: GraphNode = Block> {
    forest: &'a LoopForest<N>,
    record: &'a Record,
}

impl<N: GraphNode> LoopForest<N> {
    /// The loops of `cfg`.
    pub fn of(cfg: &Cfg<N>) -> Self {
        let nests = find_nests(cfg);
        let mut order: Vec<N> = cfg.preorder().collect();
        let (mut places, mut loops) = (vec![(0, NONE); cfg.len()], Vec::<Record>::new());
        // The next free position outside all loops, and in each loop.
        let (mut outside, mut inside) = (0, Vec::new());
        for &number in cfg.postorder_numbers().iter().rev() {
            let Nest { header, size, is_header, is_reducible, .. } = nests[number as usize];
            let parent = places.get(header as usize).map_or(NONE, |place| place.1);
            let free = inside.get_mut(parent as usize).unwrap_or(&mut outside);
            let start = std::mem::replace(free, *free + size);
            order[start as usize] = cfg.node(number);
            places[number as usize] = (start, if is_header { loops.len() as u32 } else { parent });
            if is_header {
                let depth = loops.get(parent as usize).map_or(0, |outer| outer.depth) + 1;
                loops.push(Record { parent, depth, start, size, is_reducible });
                inside.push(start + 1);
            }
        }
        Self { cfg: cfg.clone(), order, places, loops }
    }

    /// Every loop, each before those inside it.
    pub fn loops(&self) -> impl DoubleEndedIterator<Item = CfgLoop<'_, N>> + ExactSizeIterator {
        self.loops.iter().map(|record| CfgLoop { forest: self, record })
    }

    /// The innermost loop that `node` is in.
    pub fn innermost(&self, node: N) -> Option<CfgLoop<'_, N>> {
        self.get(self.places[self.cfg.index_of(node)?].1)
    }

    /// The loop whose header is `node`.
    pub fn headed_by(&self, node: N) -> Option<CfgLoop<'_, N>> {
        self.innermost(node).filter(|it| it.header() == node)
    }

    /// Whether every loop is entered only at its header.
    pub fn is_reducible(&self) -> bool {
        self.loops().all(CfgLoop::is_reducible)
    }

    /// The reachable nodes in an order in which only the edges from latches to their headers do not
    /// go forward, and each loop is in one piece.
    pub fn order(&self) -> &[N] {
        &self.order
    }

    fn get(&self, index: u32) -> Option<CfgLoop<'_, N>> {
        self.loops.get(index as usize).map(|record| CfgLoop { forest: self, record })
    }
}

impl<'a, N: GraphNode> CfgLoop<'a, N> {
    /// The node that each trip starts at.
    pub fn header(self) -> N {
        self.nodes()[0]
    }

    /// The loop's nodes with those of its inner loops, in the forest's [order](LoopForest::order).
    pub fn nodes(self) -> &'a [N] {
        &self.forest.order[self.record.start as usize..][..self.record.size as usize]
    }

    /// Whether `node` is in the loop, or in an inner one. It takes constant time.
    pub fn contains(self, node: N) -> bool {
        let position = self.forest.cfg.index_of(node).map(|index| self.forest.places[index].0);
        position.is_some_and(|it| it.wrapping_sub(self.record.start) < self.record.size)
    }

    /// The nodes in the loop that branch to its header, once for each edge.
    pub fn latches(self) -> impl Iterator<Item = N> {
        self.forest.cfg.predecessors(self.header()).filter(move |&it| self.contains(it))
    }

    /// The edges into the loop, as sources and targets.
    pub fn entries(self) -> impl Iterator<Item = (N, N)> {
        let targets = if self.is_reducible() { &self.nodes()[..1] } else { self.nodes() };
        let edges_to = move |&to| self.forest.cfg.predecessors(to).map(move |from| (from, to));
        targets.iter().flat_map(edges_to).filter(move |edge| !self.contains(edge.0))
    }

    /// The edges out of the loop, as sources and targets.
    pub fn exits(self) -> impl Iterator<Item = (N, N)> {
        let edges_from = move |&from| self.forest.cfg.successors(from).map(move |to| (from, to));
        self.nodes().iter().flat_map(edges_from).filter(move |edge| !self.contains(edge.1))
    }

    /// The source of the only edge into the loop, if it has no other successor.
    pub fn preheader(self) -> Option<N> {
        let mut entries = self.entries();
        let (source, _) = entries.next()?;
        let is_alone = entries.next().is_none() && self.forest.cfg.successors(source).count() == 1;
        is_alone.then_some(source)
    }

    /// The loop directly around this one.
    pub fn parent(self) -> Option<Self> {
        self.forest.get(self.record.parent)
    }

    /// The loops directly in this one.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let mut rest = &self.nodes()[1..];
        std::iter::from_fn(move || {
            let mut headed = rest.iter().enumerate();
            let (at, child) =
                headed.find_map(|(at, &it)| Some((at, self.forest.headed_by(it)?)))?;
            rest = &rest[at + child.nodes().len()..];
            Some(child)
        })
    }

    /// How many loops the header is in, which is 1 for an outermost loop.
    pub fn depth(self) -> usize {
        self.record.depth as usize
    }

    /// Whether the loop is entered only at its header, which then dominates all of it.
    pub fn is_reducible(self) -> bool {
        self.record.is_reducible
    }
}

impl<N: GraphNode> Clone for CfgLoop<'_, N> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<N: GraphNode> Copy for CfgLoop<'_, N> {}

impl<N: GraphNode> PartialEq for CfgLoop<'_, N> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.record, other.record)
    }
}

impl<N: GraphNode> Eq for CfgLoop<'_, N> {}

/// A node, together with the loop that it heads, if any.
#[derive(Clone, Copy)]
struct Nest {
    /// The header of the loop directly around it.
    header: u32,
    /// The same, or that of a loop further out. These links are a union-find forest.
    collapsed_into: u32,
    size: u32,
    is_header: bool,
    is_reducible: bool,
    /// The highest node in the search tree that an edge to here passes over.
    highest_ancestor: u32,
    /// The list of the edges to here that take part so far.
    last_edge: u32,
}

fn find_nests<N: GraphNode>(cfg: &Cfg<N>) -> Vec<Nest> {
    let edges = edges_by_common_ancestor(cfg);
    let alone = Nest {
        header: NONE,
        collapsed_into: NONE,
        size: 1,
        is_header: false,
        is_reducible: true,
        highest_ancestor: NONE,
        last_edge: NONE,
    };
    let mut nests = vec![alone; cfg.len()];
    for ancestor in cfg.numbers().rev() {
        for &(_, target) in edges.get(ancestor) {
            nests[target as usize].highest_ancestor = ancestor;
        }
    }
    let (mut earlier_edges, mut pending) = (vec![NONE; edges.items().len()], Vec::new());
    for header in cfg.numbers().rev() {
        for edge in edges.span(header..header + 1) {
            let (source, target) = edges.items()[edge];
            if target == header {
                pending.push(source);
            } else {
                let target = outermost(&mut nests, target) as usize;
                earlier_edges[edge] = std::mem::replace(&mut nests[target].last_edge, edge as u32);
            }
        }
        nests[header as usize].is_header = !pending.is_empty();
        while let Some(source) = pending.pop() {
            let member = outermost(&mut nests, source);
            if member == header {
                continue;
            }
            let [outer, inner] = (nests.get_disjoint_mut([header as usize, member as usize]))
                .expect("they are different nodes");
            (inner.header, inner.collapsed_into) = (header, header);
            outer.size += inner.size;
            outer.is_reducible &= inner.highest_ancestor >= header;
            outer.highest_ancestor = outer.highest_ancestor.min(inner.highest_ancestor);
            let mut edge = inner.last_edge;
            while let Some(&(source, _)) = edges.items().get(edge as usize) {
                pending.push(source);
                edge = earlier_edges[edge as usize];
            }
        }
    }
    nests
}

/// The node that stands for `node`, now that the loops found so far are collapsed.
fn outermost(nests: &mut [Nest], mut node: u32) -> u32 {
    loop {
        let above = nests[node as usize].collapsed_into;
        let Some(&Nest { collapsed_into: next, .. }) = nests.get(above as usize) else {
            return node;
        };
        if next == NONE {
            return above;
        }
        (nests[node as usize].collapsed_into, node) = (next, next);
    }
}

/// For each node, the edges whose ends have it as their nearest common ancestor in the search tree.
fn edges_by_common_ancestor<N: GraphNode>(cfg: &Cfg<N>) -> Lists<(u32, u32)> {
    let (mut edges, mut path) = (Vec::new(), Vec::new());
    for target in cfg.numbers() {
        while path.pop_if(|last| cfg.subtree_end(*last) <= target).is_some() {}
        path.push(target);
        for source in cfg.sources(target) {
            let shared = path.partition_point(|&it| (it..cfg.subtree_end(it)).contains(&source));
            edges.push((path[shared - 1], (source, target)));
        }
    }
    Lists::new(cfg.len(), edges.iter().copied())
}
