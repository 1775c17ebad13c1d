//! The depth-first search that every other algorithm starts from, and the orders that it gives.

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::lists::Lists;
use super::{FEW, GraphNode, NONE};
use crate::ir::{Block, Ir, Region};

/// A control-flow graph: the nodes that an entry leads to, and the edges between them.
///
/// It is a snapshot, so it and all that is computed from it can be read while the IR changes. Clones
/// share it. A node that the entry does not lead to is in no order and has no edges.
///
/// ```
/// use tessir_engine::analysis::{Cfg, DomTree, LoopForest};
///
/// let edges: [&[usize]; 4] = [&[1], &[2], &[1, 3], &[]];
/// let cfg = Cfg::from_successors(0, |node: usize| edges[node].iter().copied());
/// assert!(cfg.reverse_postorder().eq([0, 1, 2, 3]));
/// assert_eq!(DomTree::of(&cfg).immediate_dominator(3), Some(2));
/// assert_eq!(LoopForest::of(&cfg).innermost(2).unwrap().nodes(), [1, 2]);
/// ```
#[derive(Clone)]
pub struct Cfg<N: GraphNode = Block>(Arc<Search<N>>);

struct Search<N: GraphNode> {
    numbers: N::Numbers,
    vertices: SmallVec<[Vertex<N>; FEW]>,
    edges: SmallVec<[Edge; FEW]>,
    // Dominators need nothing more, so the rest is made on demand.
    successors: OnceLock<Box<Lists<u32>>>,
    finishes: OnceLock<Box<Finishes>>,
}

pub(super) struct Vertex<N> {
    pub node: N,
    /// Where the search came from.
    pub parent: u32,
    /// The list of the other edges to here.
    pub last_edge: u32,
}

/// An edge that the search did not take, in the list of those to one node.
pub(super) struct Edge {
    pub source: u32,
    pub earlier: u32,
}

/// When the search left each node.
struct Finishes {
    /// For each node, the first number after those of its subtree.
    subtree_ends: Vec<u32>,
    postorder: Vec<u32>,
}

impl Cfg {
    /// The graph of the blocks of `region`, as it is now.
    pub fn new(ir: &Ir, region: Region) -> Self {
        Self::search(region.entry(ir), |block| block.successors(ir))
    }
}

impl<N: GraphNode> Cfg<N> {
    /// Searches from `entry`, and asks once for the successors of each node.
    ///
    /// The search takes the first successor first, which puts it last in reverse postorder.
    pub fn from_successors<I>(entry: N, successors: impl FnMut(N) -> I) -> Self
    where
        I: DoubleEndedIterator<Item = N>,
    {
        Self::search(Some(entry), successors)
    }

    pub(crate) fn search<I>(entry: Option<N>, mut successors: impl FnMut(N) -> I) -> Self
    where
        I: DoubleEndedIterator<Item = N>,
    {
        let mut search = Search::<N> {
            numbers: Default::default(),
            vertices: SmallVec::new(),
            edges: SmallVec::new(),
            successors: OnceLock::new(),
            finishes: OnceLock::new(),
        };
        let Search { numbers, vertices, edges, .. } = &mut search;
        let mut pending = SmallVec::<[_; FEW]>::new();
        let mut next = entry.map(|entry| (entry, NONE));
        while let Some((node, source)) = next.take().or_else(|| pending.pop()) {
            if let Some(number) = node.number(numbers) {
                let last = &mut vertices[number as usize].last_edge;
                let earlier = std::mem::replace(last, edges.len() as u32);
                edges.push(Edge { source, earlier });
                continue;
            }
            let number = vertices.len() as u32;
            node.set_number(numbers, number);
            vertices.push(Vertex { node, parent: source, last_edge: NONE });
            let mut targets = successors(node).map(|target| (target, number));
            next = targets.next();
            targets.rev().for_each(|edge| pending.push(edge));
        }
        Self(Arc::new(search))
    }

    /// How many nodes the entry leads to, with itself.
    pub fn len(&self) -> usize {
        self.0.vertices.len()
    }

    /// Whether this is the graph of a region without blocks.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether a path from the entry leads to `node`.
    #[inline]
    pub fn is_reachable(&self, node: N) -> bool {
        self.number(node).is_some()
    }

    /// The position of `node` in [`preorder`](Self::preorder), which can index a table of your own.
    pub fn index_of(&self, node: N) -> Option<usize> {
        self.number(node).map(|number| number as usize)
    }

    /// The nodes in the order in which the search came to them.
    pub fn preorder(&self) -> impl DoubleEndedIterator<Item = N> + ExactSizeIterator + Clone {
        self.0.vertices.iter().map(|vertex| vertex.node)
    }

    /// The nodes in the order in which the search left them.
    pub fn postorder(&self) -> impl DoubleEndedIterator<Item = N> + ExactSizeIterator + Clone {
        self.postorder_numbers().iter().map(|&number| self.node(number))
    }

    /// The order in which only [back edges](Self::is_back_edge) do not go forward. Each node comes
    /// after its dominators.
    pub fn reverse_postorder(
        &self,
    ) -> impl DoubleEndedIterator<Item = N> + ExactSizeIterator + Clone {
        self.postorder().rev()
    }

    /// The reachable nodes that branch to `node`, once for each edge.
    pub fn predecessors(&self, node: N) -> impl Iterator<Item = N> + Clone {
        let sources = self.number(node).into_iter().flat_map(|number| self.sources(number));
        sources.map(|source| self.node(source))
    }

    /// The nodes that `node` branches to, once for each edge, in preorder.
    pub fn successors(&self, node: N) -> impl DoubleEndedIterator<Item = N> + Clone {
        let targets = self.number(node).map_or(&[][..], |number| self.targets(number));
        targets.iter().map(|&target| self.node(target))
    }

    /// Whether an edge from `source` to `target` goes back to a node on the search's path. Every
    /// cycle has such an edge. In a reducible graph, its target dominates its source.
    pub fn is_back_edge(&self, source: N, target: N) -> bool {
        let numbers = self.number(source).zip(self.number(target));
        numbers.is_some_and(|(source, target)| (target..self.subtree_end(target)).contains(&source))
    }
}

/// The graph in terms of preorder numbers, for the algorithms.
impl<N: GraphNode> Cfg<N> {
    #[inline(always)]
    pub(super) fn number(&self, node: N) -> Option<u32> {
        node.number(&self.0.numbers)
    }

    pub(super) fn node(&self, number: u32) -> N {
        self.0.vertices[number as usize].node
    }

    pub(super) fn numbers(&self) -> std::ops::Range<u32> {
        0..self.len() as u32
    }

    pub(super) fn vertices(&self) -> &[Vertex<N>] {
        &self.0.vertices
    }

    pub(super) fn edges(&self) -> &[Edge] {
        &self.0.edges
    }

    pub(super) fn sources(&self, number: u32) -> impl Iterator<Item = u32> + Clone {
        let Vertex { parent, last_edge, .. } = self.0.vertices[number as usize];
        let edge = |at: u32| self.0.edges.get(at as usize);
        let others = std::iter::successors(edge(last_edge), move |it| edge(it.earlier));
        (parent != NONE).then_some(parent).into_iter().chain(others.map(|it| it.source))
    }

    pub(super) fn targets(&self, number: u32) -> &[u32] {
        let edges_to = |target| self.sources(target).map(move |source| (source, target));
        let transpose = || Box::new(Lists::new(self.len(), self.numbers().flat_map(edges_to)));
        self.0.successors.get_or_init(transpose).get(number)
    }

    pub(super) fn subtree_end(&self, number: u32) -> u32 {
        self.finishes().subtree_ends[number as usize]
    }

    pub(super) fn postorder_numbers(&self) -> &[u32] {
        &self.finishes().postorder
    }

    fn finishes(&self) -> &Finishes {
        self.0.finishes.get_or_init(|| {
            let mut subtree_ends = vec![0; self.len()];
            let (mut postorder, mut path) = (Vec::with_capacity(self.len()), Vec::new());
            // A last node without a parent makes the search leave all the others.
            let parents = self.vertices().iter().map(|vertex| vertex.parent).chain([NONE]);
            for (number, parent) in (0..).zip(parents) {
                while let Some(left) = path.pop_if(|last| *last != parent) {
                    subtree_ends[left as usize] = number;
                    postorder.push(left);
                }
                path.push(number);
            }
            Box::new(Finishes { subtree_ends, postorder })
        })
    }
}
