//! Strongly connected components, by Tarjan's algorithm.

const UNSEEN: usize = 0;
const DONE: usize = usize::MAX;

/// The largest sets of nodes that all lead to each other, in a graph that need not have an entry,
/// such as a call graph.
///
/// ```
/// use tessir_engine::analysis::StrongComponents;
///
/// let edges: [&[usize]; 3] = [&[1], &[0, 2], &[]];
/// let components = StrongComponents::new(3, |node| edges[node].iter().copied());
/// assert!(components.iter().eq([&[2][..], &[1, 0]]));
/// ```
pub struct StrongComponents {
    /// The nodes of each component, one component after another.
    nodes: Vec<usize>,
    /// Where each component starts in `nodes`, and then where the last one ends.
    starts: Vec<usize>,
    component_of: Vec<usize>,
}

impl StrongComponents {
    /// The components of the graph whose nodes are the numbers below `count`.
    pub fn new<I>(count: usize, mut successors: impl FnMut(usize) -> I) -> Self
    where
        I: Iterator<Item = usize>,
    {
        let (mut nodes, mut starts) = (Vec::with_capacity(count), vec![0]);
        let mut component_of = vec![0; count];
        // For each node in `open`, the least height in `open` that it is known to lead to.
        let (mut lowest, mut open, mut path) = (vec![UNSEEN; count], Vec::new(), Vec::new());
        for root in 0..count {
            let mut next = Some(root).filter(|&root| lowest[root] == UNSEEN);
            loop {
                if let Some(node) = next.take() {
                    open.push(node);
                    lowest[node] = open.len();
                    path.push((node, open.len(), successors(node).peekable()));
                }
                let Some(&mut (node, height, ref mut targets)) = path.last_mut() else { break };
                match targets.peek() {
                    Some(&target) if lowest[target] == UNSEEN => next = Some(target),
                    Some(&target) => {
                        lowest[node] = lowest[node].min(lowest[target]);
                        targets.next();
                    }
                    None if lowest[node] < height => _ = path.pop(),
                    None => {
                        for closed in open.drain(height - 1..).rev() {
                            (lowest[closed], component_of[closed]) = (DONE, starts.len() - 1);
                            nodes.push(closed);
                        }
                        starts.push(nodes.len());
                        path.pop();
                    }
                }
            }
        }
        Self { nodes, starts, component_of }
    }

    /// The nodes of each component. A component comes after all others that it leads to.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[usize]> + ExactSizeIterator {
        self.starts.windows(2).map(|bounds| &self.nodes[bounds[0]..bounds[1]])
    }

    /// The position of the component that has `node`.
    pub fn component_of(&self, node: usize) -> usize {
        self.component_of[node]
    }
}
