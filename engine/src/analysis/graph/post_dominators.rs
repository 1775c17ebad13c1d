//! Post-dominators and control dependence: the dominators and frontiers of the reversed graph.

use super::lists::Lists;
use super::{Cfg, DomTree, Frontiers, GraphNode, StrongComponents};
use crate::ir::Block;

/// Which nodes every path from another node to an [exit](Self::exits) goes through.
///
/// Only the nodes that the entry leads to take part.
#[derive(Clone)]
pub struct PostDomTree<N: GraphNode = Block> {
    cfg: Cfg<N>,
    /// Its nodes are the numbers of `cfg`. Its root is one more, which all exits lead to.
    reversed: DomTree<u32>,
}

impl<N: GraphNode> PostDomTree<N> {
    /// The tree of `cfg`.
    pub fn of(cfg: &Cfg<N>) -> Self {
        let root = cfg.numbers().end;
        let exits = find_exits(cfg);
        let edges = cfg.numbers().flat_map(|to| cfg.sources(to).map(move |from| (to, from)));
        let sources = Lists::new(cfg.len() + 1, edges.chain(exits.iter().map(|&it| (root, it))));
        let reversed = Cfg::from_successors(root, |number| sources.get(number).iter().copied());
        Self { cfg: cfg.clone(), reversed: reversed.into() }
    }

    /// Where paths end: the nodes without successors, and one latch of each loop that has no way out.
    pub fn exits(&self) -> impl Iterator<Item = N> {
        let exits = self.reversed.cfg().successors(self.cfg.numbers().end);
        exits.map(|number| self.cfg.node(number))
    }

    /// Whether every path from `node` to an exit goes through `post_dominator`. That is so of the
    /// node itself, and false if either is unreachable. It takes constant time.
    pub fn post_dominates(&self, post_dominator: N, node: N) -> bool {
        let numbers = self.cfg.number(post_dominator).zip(self.cfg.number(node));
        numbers.is_some_and(|(above, below)| self.reversed.dominates(above, below))
    }

    /// The closest other node that post-dominates `node`. There is none for an exit, nor where the
    /// paths to different exits part for good.
    pub fn immediate_post_dominator(&self, node: N) -> Option<N> {
        self.node(self.reversed.immediate_dominator(self.cfg.number(node)?)?)
    }

    /// The closest node that post-dominates both. It walks there from `a`.
    pub fn common_post_dominator(&self, a: N, b: N) -> Option<N> {
        self.node(self.reversed.common_dominator(self.cfg.number(a)?, self.cfg.number(b)?)?)
    }

    fn node(&self, number: u32) -> Option<N> {
        self.cfg.numbers().contains(&number).then(|| self.cfg.node(number))
    }
}

/// From each strongly connected component that leads to no other, the node that the search left
/// first. All edges from that one are back edges.
fn find_exits<N: GraphNode>(cfg: &Cfg<N>) -> Vec<u32> {
    let targets = |number: usize| cfg.targets(number as u32).iter().map(|&it| it as usize);
    let components = StrongComponents::new(cfg.len(), targets);
    let is_final = |(component, members): (usize, &[usize])| {
        let mut targets = members.iter().flat_map(|&member| targets(member));
        targets.all(|target| components.component_of(target) == component)
    };
    let mut lacks_exit: Vec<bool> = components.iter().enumerate().map(is_final).collect();
    let postorder = cfg.postorder_numbers().iter().copied();
    postorder
        .filter(|&it| std::mem::take(&mut lacks_exit[components.component_of(it as usize)]))
        .collect()
}

/// Which branches decide whether each node runs.
///
/// A node depends on a branch if it post-dominates one of the branch's successors, and does not
/// strictly post-dominate the branch. The [exit](PostDomTree::exits) of an endless loop counts as a
/// branch that can leave it. A loop that has a way out is taken to end: what follows it does not
/// depend on its branches.
///
/// ```
/// use tessir_engine::analysis::{Cfg, ControlDependence, PostDomTree};
///
/// // 0 guards 1, which guards 2.
/// let edges: [&[usize]; 4] = [&[1, 3], &[2, 3], &[3], &[]];
/// let cfg = Cfg::from_successors(0, |node: usize| edges[node].iter().copied());
/// let dependence = ControlDependence::of(&PostDomTree::of(&cfg));
/// assert_eq!(dependence.controllers(2), [1]);
/// assert_eq!(dependence.all_controllers([2]).len(), 2);
/// assert_eq!(dependence.controllers(3), []);
/// ```
pub struct ControlDependence<N: GraphNode = Block> {
    tree: PostDomTree<N>,
    frontiers: Frontiers<u32>,
}

impl<N: GraphNode> ControlDependence<N> {
    /// The dependences in the graph of `tree`.
    pub fn of(tree: &PostDomTree<N>) -> Self {
        Self { tree: tree.clone(), frontiers: Frontiers::of(&tree.reversed) }
    }

    /// The nodes whose branches `node` directly depends on.
    pub fn controllers(&self, node: N) -> Vec<N> {
        let Some(number) = self.tree.cfg.number(node) else { return Vec::new() };
        self.nodes(self.frontiers.frontier(number))
    }

    /// The nodes whose branches any of `nodes` depends on, directly or through each other.
    pub fn all_controllers(&self, nodes: impl IntoIterator<Item = N>) -> Vec<N> {
        let numbers = nodes.into_iter().filter_map(|node| self.tree.cfg.number(node));
        self.nodes(self.frontiers.iterated(numbers))
    }

    /// The nodes that directly depend on the edge from `branch` to `successor`, in the order in
    /// which they run.
    pub fn dependents(&self, branch: N, successor: N) -> impl Iterator<Item = N> {
        let first = self.tree.cfg.is_reachable(branch).then_some(successor);
        let end = self.tree.immediate_post_dominator(branch);
        std::iter::successors(first, |&node| self.tree.immediate_post_dominator(node))
            .take_while(move |&node| Some(node) != end)
    }

    fn nodes(&self, numbers: Vec<u32>) -> Vec<N> {
        numbers.into_iter().map(|number| self.tree.cfg.node(number)).collect()
    }
}
