//! The dominator tree of one region, by the algorithm of Lengauer and Tarjan.
//!
//! It takes O(edges × log blocks) on any graph and never recurses. The simpler iterative algorithm
//! is quadratic on a long chain whose blocks all branch to one exit.

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use crate::ir::{Block, Components, Ir, Region};

const NONE: u32 = u32::MAX;
/// Most regions have no more blocks than this.
const FEW: usize = 8;

/// Which blocks of a region every path to another block goes through.
pub struct DomTree {
    /// Each reachable block's number in a depth-first search of the control flow.
    numbers: Components<Block, u32>,
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
struct Node {
    block: Block,
    dominator: u32,
    last_edge: u32,
    /// The node's position in a preorder of the tree, and the size of its subtree.
    position: u32,
    size: u32,
}

/// An edge that the search did not take, in the list of those to one node.
struct Edge {
    source: u32,
    earlier: u32,
}

impl DomTree {
    /// The tree of `region` as it is now.
    pub fn new(ir: &Ir, region: Region) -> Self {
        let mut tree = Self { numbers: Components::new(), nodes: Vec::with_capacity(FEW) };
        let mut pending = SmallVec::<[_; FEW]>::new();
        region.entry(ir).into_iter().for_each(|entry| pending.push((entry, NONE)));
        let mut edges = SmallVec::<[_; FEW]>::new();
        while let Some((block, source)) = pending.pop() {
            if let Some(&number) = tree.numbers.get(block) {
                let last = &mut tree.nodes[number as usize].last_edge;
                let earlier = std::mem::replace(last, edges.len() as u32);
                edges.push(Edge { source, earlier });
                continue;
            }
            let number = tree.nodes.len() as u32;
            tree.numbers.insert(block, number);
            tree.nodes.push(Node {
                block,
                dominator: source,
                last_edge: NONE,
                position: 0,
                size: 1,
            });
            block.successors(ir).rev().for_each(|successor| pending.push((successor, number)));
        }
        tree.find_dominators(&edges);
        tree.number_subtrees();
        tree
    }

    /// Turns each node's parent in the search into its immediate dominator.
    fn find_dominators(&mut self, edges: &[Edge]) {
        let count = self.nodes.len() as u32;
        let mut forest = Forest::new(count);
        for node in (1..count).rev() {
            let Node { dominator: parent, last_edge: mut edge, .. } = self.nodes[node as usize];
            let mut semi = parent;
            while let Some(&Edge { source, earlier }) = edges.get(edge as usize) {
                let least = forest.least_above(source);
                (semi, edge) = (semi.min(forest[least].semi), earlier);
            }
            forest[node].next_waiting = std::mem::replace(&mut forest[semi].first_waiting, node);
            (forest[node].semi, forest[node].ancestor) = (semi, parent);
            let mut waiting = std::mem::replace(&mut forest[parent].first_waiting, NONE);
            while waiting != NONE {
                let least = forest.least_above(waiting);
                let is_lower = forest[least].semi < forest[waiting].semi;
                self.nodes[waiting as usize].dominator = if is_lower { least } else { parent };
                waiting = forest[waiting].next_waiting;
            }
        }
        for node in 1..count {
            let dominator = self.nodes[node as usize].dominator;
            if dominator != forest[node].semi {
                self.nodes[node as usize].dominator = self.nodes[dominator as usize].dominator;
            }
        }
    }

    /// A dominator has a lower number than what it dominates, so two sweeps do this.
    fn number_subtrees(&mut self) {
        for node in (1..self.nodes.len()).rev() {
            let Node { dominator, size, .. } = self.nodes[node];
            self.nodes[dominator as usize].size += size;
        }
        let mut free = SmallVec::<[_; FEW]>::from_elem(1, self.nodes.len());
        for node in 1..self.nodes.len() {
            let Node { dominator, size, .. } = self.nodes[node];
            let position = free[dominator as usize];
            (self.nodes[node].position, free[node]) = (position, position + 1);
            free[dominator as usize] += size;
        }
    }

    fn node(&self, block: Block) -> Option<Node> {
        self.numbers.get(block).map(|&number| self.nodes[number as usize])
    }

    /// Whether a path from the region's entry leads to `block`.
    pub fn is_reachable(&self, block: Block) -> bool {
        self.numbers.contains(block)
    }

    /// Whether every path from the entry to `block` goes through `dominator`. That is so of the
    /// block itself, and of any block if no path leads there.
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let Some(Node { position, .. }) = self.node(block) else { return true };
        self.node(dominator).is_some_and(|above| position.wrapping_sub(above.position) < above.size)
    }

    /// The closest other block that dominates a reachable `block`.
    pub fn immediate_dominator(&self, block: Block) -> Option<Block> {
        self.nodes.get(self.node(block)?.dominator as usize).map(|node| node.block)
    }

    /// The reachable blocks, each directly followed by all that it dominates, and how many those are.
    pub fn preorder(&self) -> Vec<(Block, usize)> {
        let mut order: Vec<_> = self.nodes.iter().map(|node| (node.block, 0)).collect();
        for node in &self.nodes {
            order[node.position as usize] = (node.block, node.size as usize - 1);
        }
        order
    }
}

/// The part of the search tree that has been processed, with compressed paths.
struct Forest {
    vertices: SmallVec<[Vertex; FEW]>,
    path: SmallVec<[u32; FEW]>,
}

struct Vertex {
    ancestor: u32,
    /// The node with the least semidominator on the path that was compressed away.
    least: u32,
    semi: u32,
    /// A linked list of the nodes that this one is the semidominator of.
    first_waiting: u32,
    next_waiting: u32,
}

impl Forest {
    fn new(count: u32) -> Self {
        let vertex = |node| Vertex {
            ancestor: NONE,
            least: node,
            semi: node,
            first_waiting: NONE,
            next_waiting: NONE,
        };
        Self { vertices: (0..count).map(vertex).collect(), path: SmallVec::new() }
    }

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

impl Index<u32> for Forest {
    type Output = Vertex;

    fn index(&self, node: u32) -> &Vertex {
        &self.vertices[node as usize]
    }
}

impl IndexMut<u32> for Forest {
    fn index_mut(&mut self, node: u32) -> &mut Vertex {
        &mut self.vertices[node as usize]
    }
}
