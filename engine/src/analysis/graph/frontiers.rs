//! Dominance frontiers, in linear space.
//!
//! The frontiers of all nodes together can have a quadratic size, so they are not stored. The edges
//! are sorted by where their sources are in a preorder of the dominator tree, which makes those from
//! one subtree a range. Of these, an edge leads to the frontier if its target's immediate dominator
//! comes before the subtree. A tree of minima finds each such edge in logarithmic time.

use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

use hashbrown::HashSet;
use smallvec::SmallVec;

use super::lists::Lists;
use super::{DomTree, GraphNode, NONE};
use crate::ir::Block;

/// Where each node's dominance ends, and so where SSA construction puts block arguments.
///
/// A query takes time in proportion to its answer, up to a logarithm, and not to the graph.
///
/// ```
/// use tessir_engine::analysis::{Cfg, DomTree, Frontiers};
///
/// // A loop from 1 to 4, in which 2 and 3 are alternatives.
/// let edges: [&[usize]; 6] = [&[1], &[2, 3], &[4], &[4], &[1, 5], &[]];
/// let cfg = Cfg::from_successors(0, |node: usize| edges[node].iter().copied());
/// let frontiers = Frontiers::of(&DomTree::of(&cfg));
/// assert_eq!(frontiers.frontier(2), [4]);
/// assert_eq!(frontiers.iterated([2]), [1, 4]);
/// ```
pub struct Frontiers<N: GraphNode = Block> {
    tree: DomTree<N>,
    /// For each position in the tree, the targets of the edges from there.
    targets: Lists<u32>,
    /// For each edge, the first position whose subtree it leaves, if the subtree has its source. Of
    /// the edges from one subtree to one target, only the first counts.
    thresholds: Minima,
}

impl<N: GraphNode> Frontiers<N> {
    /// The frontiers in the graph of `tree`.
    pub fn of(tree: &DomTree<N>) -> Self {
        let cfg = tree.cfg();
        let edges_to = |target| {
            let joining = cfg.sources(target).filter(move |&it| it != tree.place(target).dominator);
            joining.map(move |source| (tree.place(source).position, target))
        };
        let targets = Lists::new(cfg.len(), cfg.numbers().flat_map(edges_to));
        let mut next: Vec<u32> = cfg.numbers().map(|it| after_dominator(tree, it)).collect();
        let mut thresholds = Vec::with_capacity(targets.items().len());
        for position in cfg.numbers() {
            for &target in targets.get(position) {
                thresholds.push(std::mem::replace(&mut next[target as usize], position + 1));
            }
        }
        Self { tree: tree.clone(), targets, thresholds: Minima::new(&thresholds) }
    }

    /// The nodes that `node` does not strictly dominate, though it dominates a predecessor. They
    /// are in the graph's preorder.
    pub fn frontier(&self, node: N) -> Vec<N> {
        let mut found = Vec::new();
        if let Some(number) = self.tree.cfg().number(node) {
            let subtree = self.tree.place(number).subtree();
            self.for_each_exit(subtree.start, subtree, |target| found.push(target));
        }
        self.nodes(found)
    }

    /// The iterated frontier of `nodes`: their frontiers, the frontiers of those, and so on. It is in
    /// the graph's preorder.
    pub fn iterated(&self, nodes: impl IntoIterator<Item = N>) -> Vec<N> {
        self.iterated_within(nodes, |_| true)
    }

    /// The same, but a node for which `is_wanted` is false is left out, and so is not iterated from.
    /// If it says where a variable is live, that gives pruned SSA form.
    pub fn iterated_within(
        &self,
        nodes: impl IntoIterator<Item = N>,
        mut is_wanted: impl FnMut(N) -> bool,
    ) -> Vec<N> {
        // As in the algorithm of Sreedhar and Gao, a node comes up after those that it dominates,
        // and need not look at their subtrees again.
        let (cfg, ranked) = (self.tree.cfg(), |it| (after_dominator(&self.tree, it), it));
        let mut pending: BinaryHeap<_> =
            nodes.into_iter().filter_map(|node| cfg.number(node)).map(ranked).collect();
        let (mut seen, mut found, mut covered) = (HashSet::new(), Vec::new(), BTreeMap::new());
        while let Some((_, number)) = pending.pop() {
            let Range { start, end } = self.tree.place(number).subtree();
            let mut add = |target| {
                if seen.insert(target) && is_wanted(cfg.node(target)) {
                    found.push(target);
                    pending.push(ranked(target));
                }
            };
            let mut from = start;
            for (skipped, resumed) in covered.extract_if(start..end, |_, _| true) {
                self.for_each_exit(start, from..skipped, &mut add);
                from = resumed;
            }
            self.for_each_exit(start, from..end, add);
            covered.insert(start, end);
        }
        self.nodes(found)
    }

    /// Visits what the edges from `sources` add to the frontier of the node at position `root`.
    fn for_each_exit(&self, root: u32, sources: Range<u32>, mut visit: impl FnMut(u32)) {
        let edges = self.targets.span(sources);
        self.thresholds.for_each_at_most(root, edges, |edge| visit(self.targets.items()[edge]));
    }

    fn nodes(&self, mut numbers: Vec<u32>) -> Vec<N> {
        numbers.sort_unstable();
        numbers.into_iter().map(|number| self.tree.cfg().node(number)).collect()
    }
}

/// The position after that of the node's immediate dominator, or 0 for the entry.
fn after_dominator<N: GraphNode>(tree: &DomTree<N>, number: u32) -> u32 {
    match tree.place(number).dominator {
        NONE => 0,
        dominator => tree.place(dominator).position + 1,
    }
}

/// A segment tree: the values are the second half, and entry `i` is the lesser of `2i` and `2i + 1`.
struct Minima(Vec<u32>);

impl Minima {
    fn new(values: &[u32]) -> Self {
        let mut tree = values.repeat(2);
        for at in (1..values.len()).rev() {
            tree[at] = tree[2 * at].min(tree[2 * at + 1]);
        }
        Self(tree)
    }

    /// Visits the indices in `range` whose values do not exceed `limit`.
    fn for_each_at_most(&self, limit: u32, range: Range<usize>, mut visit: impl FnMut(usize)) {
        let count = self.0.len() / 2;
        let (mut low, mut high) = (range.start + count, range.end + count);
        let mut pending = SmallVec::<[usize; 32]>::new();
        while low < high {
            if low % 2 == 1 {
                pending.push(low);
            }
            if high % 2 == 1 {
                pending.push(high - 1);
            }
            (low, high) = (low.div_ceil(2), high / 2);
        }
        while let Some(at) = pending.pop() {
            if self.0[at] <= limit {
                match at.checked_sub(count) {
                    Some(index) => visit(index),
                    None => pending.extend([2 * at, 2 * at + 1]),
                }
            }
        }
    }
}
