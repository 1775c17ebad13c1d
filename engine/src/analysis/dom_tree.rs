//! The dominator tree of one region, by the algorithm of Lengauer and Tarjan.
//!
//! It takes O(edges × log blocks) on any graph and never recurses. The simpler iterative algorithm
//! is quadratic on a long chain whose blocks all branch to one exit.

use crate::ir::{Block, Components, Ir, Region};

const NONE: u32 = u32::MAX;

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
    /// The node's position in a preorder of the tree, and the size of its subtree.
    position: u32,
    size: u32,
}

impl DomTree {
    /// The tree of `region` as it is now.
    pub fn new(ir: &Ir, region: Region) -> Self {
        let mut tree = Self { numbers: Components::new(), nodes: Vec::new() };
        let mut pending: Vec<_> = region.entry(ir).map(|entry| (entry, NONE)).into_iter().collect();
        while let Some((block, parent)) = pending.pop() {
            if !tree.numbers.contains(block) {
                let number = tree.nodes.len() as u32;
                tree.numbers.insert(block, number);
                tree.nodes.push(Node { block, dominator: parent, position: 0, size: 1 });
                pending.extend(block.successors(ir).rev().map(|successor| (successor, number)));
            }
        }
        tree.find_dominators(ir);
        tree.number_subtrees();
        tree
    }

    /// Turns each node's parent in the search into its immediate dominator.
    fn find_dominators(&mut self, ir: &Ir) {
        let count = self.nodes.len();
        let mut forest = Forest::new(count as u32);
        // For each node, a linked list of the nodes that it is the semidominator of.
        let (mut first, mut next) = (vec![NONE; count], vec![NONE; count]);
        for node in (1..count).rev() {
            for predecessor in self.nodes[node].block.predecessors(ir) {
                if let Some(&predecessor) = self.numbers.get(predecessor) {
                    let least = forest.least_above(predecessor);
                    forest.semi[node] = forest.semi[node].min(forest.semi[least as usize]);
                }
            }
            next[node] = std::mem::replace(&mut first[forest.semi[node] as usize], node as u32);
            let parent = self.nodes[node].dominator;
            forest.ancestor[node] = parent;
            let mut waiting = std::mem::replace(&mut first[parent as usize], NONE);
            while waiting != NONE {
                let least = forest.least_above(waiting);
                let is_lower = forest.semi[least as usize] < forest.semi[waiting as usize];
                self.nodes[waiting as usize].dominator = if is_lower { least } else { parent };
                waiting = next[waiting as usize];
            }
        }
        for node in 1..count {
            let dominator = self.nodes[node].dominator;
            if dominator != forest.semi[node] {
                self.nodes[node].dominator = self.nodes[dominator as usize].dominator;
            }
        }
    }

    /// A dominator has a lower number than what it dominates, so two sweeps do this.
    fn number_subtrees(&mut self) {
        for node in (1..self.nodes.len()).rev() {
            let Node { dominator, size, .. } = self.nodes[node];
            self.nodes[dominator as usize].size += size;
        }
        let mut free = vec![1; self.nodes.len()];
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
    ancestor: Vec<u32>,
    /// The node with the least semidominator on the path that was compressed away.
    least: Vec<u32>,
    semi: Vec<u32>,
    path: Vec<u32>,
}

impl Forest {
    fn new(count: u32) -> Self {
        let ancestor = vec![NONE; count as usize];
        Self { ancestor, least: (0..count).collect(), semi: (0..count).collect(), path: Vec::new() }
    }

    /// The node with the least semidominator from `node` up to, but not including, its root.
    fn least_above(&mut self, node: u32) -> u32 {
        let mut top = node as usize;
        while self.ancestor.get(self.ancestor[top] as usize).is_some_and(|&above| above != NONE) {
            self.path.push(top as u32);
            top = self.ancestor[top] as usize;
        }
        while let Some(below) = self.path.pop() {
            let below = below as usize;
            if self.semi[self.least[top] as usize] < self.semi[self.least[below] as usize] {
                self.least[below] = self.least[top];
            }
            self.ancestor[below] = self.ancestor[top];
            top = below;
        }
        self.least[node as usize]
    }
}
