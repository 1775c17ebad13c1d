//! The dominator tree, by the algorithm of Lengauer and Tarjan.
//!
//! It takes O(edges × log nodes) on any graph. The simpler iterative algorithm is quadratic on a
//! long chain whose blocks all branch to one exit.

use std::ops::{Index, IndexMut, Range};

use smallvec::SmallVec;

use super::cfg::{Edge, Vertex};
use super::{Cfg, FEW, GraphNode, NONE};
use crate::ir::{Block, Ir, Region};

/// Which nodes every path from the entry to another node goes through.
#[derive(Clone)]
pub struct DomTree<N: GraphNode = Block> {
    cfg: Cfg<N>,
    places: Vec<Place>,
}

/// Where a node is in the tree.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub dominator: u32,
    /// The node's position in a preorder of the tree, and the size of its subtree.
    pub position: u32,
    size: u32,
}

impl Place {
    /// The positions of the nodes that this one dominates.
    pub fn subtree(self) -> Range<u32> {
        self.position..self.position + self.size
    }

    #[inline(always)]
    fn dominates(self, other: Self) -> bool {
        other.position.wrapping_sub(self.position) < self.size
    }
}

impl DomTree {
    /// The tree of `region` as it is now.
    pub fn new(ir: &Ir, region: Region) -> Self {
        Self::from(Cfg::new(ir, region))
    }
}

impl<N: GraphNode> From<Cfg<N>> for DomTree<N> {
    fn from(cfg: Cfg<N>) -> Self {
        let below_parent = |it: &Vertex<N>| Place { dominator: it.parent, position: 0, size: 1 };
        let mut places: Vec<Place> = cfg.vertices().iter().map(below_parent).collect();
        find_dominators(&cfg, &mut places);
        number_subtrees(&mut places);
        Self { cfg, places }
    }
}

impl<N: GraphNode> DomTree<N> {
    /// The tree of `cfg`.
    pub fn of(cfg: &Cfg<N>) -> Self {
        Self::from(cfg.clone())
    }

    /// The graph that this is the tree of.
    pub fn cfg(&self) -> &Cfg<N> {
        &self.cfg
    }

    #[inline(always)]
    pub(super) fn place(&self, number: u32) -> Place {
        self.places[number as usize]
    }

    #[inline(always)]
    fn place_of(&self, node: N) -> Option<Place> {
        self.cfg.number(node).map(|number| self.place(number))
    }

    /// Whether a path from the entry leads to `node`.
    #[inline]
    pub fn is_reachable(&self, node: N) -> bool {
        self.cfg.is_reachable(node)
    }

    /// Whether every path from the entry to `node` goes through `dominator`. That is so of the node
    /// itself, and of any node if no path leads there. It takes constant time.
    #[inline]
    pub fn dominates(&self, dominator: N, node: N) -> bool {
        let Some(below) = self.place_of(node) else { return true };
        self.place_of(dominator).is_some_and(|above| above.dominates(below))
    }

    /// The closest other node that dominates a reachable `node`.
    pub fn immediate_dominator(&self, node: N) -> Option<N> {
        let dominator = self.place_of(node)?.dominator;
        (dominator != NONE).then(|| self.cfg.node(dominator))
    }

    /// The closest node that dominates both, if both are reachable. It walks there from `a`.
    pub fn common_dominator(&self, a: N, b: N) -> Option<N> {
        let (mut above, below) = (self.cfg.number(a)?, self.place_of(b)?);
        while !self.place(above).dominates(below) {
            above = self.place(above).dominator;
        }
        Some(self.cfg.node(above))
    }

    /// The reachable nodes, each directly followed by all that it dominates, and how many those are.
    pub fn preorder(&self) -> Vec<(N, usize)> {
        let mut order: Vec<_> = self.cfg.preorder().map(|node| (node, 0)).collect();
        for (node, place) in self.cfg.preorder().zip(&self.places) {
            order[place.position as usize] = (node, place.size as usize - 1);
        }
        order
    }
}

/// Turns each node's `dominator` from its parent in the search into its immediate dominator.
fn find_dominators<N: GraphNode>(cfg: &Cfg<N>, places: &mut [Place]) {
    let (count, vertices, edges) = (places.len() as u32, cfg.vertices(), cfg.edges());
    let mut links: SmallVec<[Link; FEW]> = (0..count).map(Link::alone).collect();
    let mut forest = Forest { links: &mut links, path: SmallVec::new() };
    for node in (1..count).rev() {
        let Vertex { parent, last_edge: mut edge, .. } = vertices[node as usize];
        let mut semi = parent;
        while let Some(&Edge { source, earlier }) = edges.get(edge as usize) {
            let least = forest.least_above(source);
            (semi, edge) = (semi.min(forest[least].semi), earlier);
        }
        (forest[node].semi, forest[node].ancestor) = (semi, parent);
        // A parent that is the semidominator is the dominator too.
        if semi != parent {
            forest[node].next_waiting = std::mem::replace(&mut forest[semi].first_waiting, node);
        }
        let mut waiting = std::mem::replace(&mut forest[parent].first_waiting, NONE);
        while waiting != NONE {
            let least = forest.least_above(waiting);
            let is_lower = forest[least].semi < forest[waiting].semi;
            places[waiting as usize].dominator = if is_lower { least } else { parent };
            waiting = forest[waiting].next_waiting;
        }
    }
    for node in 1..count {
        let dominator = places[node as usize].dominator;
        if dominator != forest[node].semi {
            places[node as usize].dominator = places[dominator as usize].dominator;
        }
    }
}

/// A dominator has a lower number than what it dominates, so two sweeps do this: one finds each
/// node's position relative to its dominator's, and the other adds them up.
fn number_subtrees(places: &mut [Place]) {
    for node in (1..places.len()).rev() {
        let Place { dominator, size, .. } = places[node];
        let above = &mut places[dominator as usize];
        above.size += size;
        // How far before the end of the dominator's subtree this one starts.
        places[node].position = above.size - 1;
    }
    for node in 1..places.len() {
        let end = places[places[node].dominator as usize].subtree().end;
        places[node].position = end - places[node].position;
    }
}

/// The part of the search tree that has been processed, with compressed paths.
struct Forest<'a> {
    links: &'a mut [Link],
    path: SmallVec<[u32; FEW]>,
}

struct Link {
    ancestor: u32,
    /// The node with the least semidominator on the path that was compressed away.
    least: u32,
    semi: u32,
    /// A linked list of the nodes that this one is the semidominator of.
    first_waiting: u32,
    next_waiting: u32,
}

impl Link {
    fn alone(node: u32) -> Self {
        Self { ancestor: NONE, least: node, semi: node, first_waiting: NONE, next_waiting: NONE }
    }
}

impl Forest<'_> {
    /// The node with the least semidominator from `node` up to, but not including, its root.
    fn least_above(&mut self, node: u32) -> u32 {
        let mut top = node;
        while self[top].ancestor != NONE && self[self[top].ancestor].ancestor != NONE {
            self.path.push(top);
            top = self[top].ancestor;
        }
        while let Some(below) = self.path.pop() {
            if self[self[top].least].semi < self[self[below].least].semi {
                self[below].least = self[top].least;
            }
            self[below].ancestor = self[top].ancestor;
            top = below;
        }
        self[node].least
    }
}

impl Index<u32> for Forest<'_> {
    type Output = Link;

    fn index(&self, node: u32) -> &Link {
        &self.links[node as usize]
    }
}

impl IndexMut<u32> for Forest<'_> {
    fn index_mut(&mut self, node: u32) -> &mut Link {
        &mut self.links[node as usize]
    }
}
