//! A control flow graph with its merge information, and the order in which a binary lists it.

use crate::opcode;

/// Where a selection or a loop ends, and where a loop continues.
#[derive(Clone, Copy)]
pub(crate) struct Construct {
    pub merge: usize,
    pub continue_target: Option<usize>,
}

/// How a block ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    /// With a branch of one way, or with no branch.
    Plain,
    Conditional,
    Switch,
}

impl Exit {
    /// The exit of a block whose terminator has this opcode.
    pub fn of(opcode: u32) -> Self {
        match opcode {
            opcode::BranchConditional => Self::Conditional,
            opcode::Switch => Self::Switch,
            _ => Self::Plain,
        }
    }
}

/// Blocks are numbered as they are added, and 0 is the entry.
#[derive(Default)]
pub(crate) struct Graph {
    nodes: Vec<Node>,
    targets: Vec<usize>,
    order: Vec<usize>,
    /// The blocks that sorting has yet to enter, or with [`LEAVES`] to leave.
    pending: Vec<usize>,
}

struct Node {
    /// Where its successors end in the graph's targets.
    end: usize,
    exit: Exit,
    construct: Option<Construct>,
    position: usize,
}

const DEAD: usize = usize::MAX;
const LEAVES: usize = 1 << (usize::BITS - 1);

impl Graph {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.targets.clear();
        self.order.clear();
    }

    /// Makes room for this many blocks.
    pub fn reserve(&mut self, blocks: usize) {
        self.nodes.reserve(blocks);
        self.targets.reserve(2 * blocks);
        self.order.reserve(blocks);
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Adds a successor to the block that is added next.
    pub fn add_edge(&mut self, target: usize) {
        self.targets.push(target);
    }

    pub fn add_block(&mut self, exit: Exit, construct: Option<Construct>) {
        self.nodes.push(Node { end: self.targets.len(), exit, construct, position: DEAD });
    }

    pub fn successors(&self, block: usize) -> &[usize] {
        let start = block.checked_sub(1).map_or(0, |before| self.nodes[before].end);
        &self.targets[start..self.nodes[block].end]
    }

    pub fn exit(&self, block: usize) -> Exit {
        self.nodes[block].exit
    }

    pub fn construct(&self, header: usize) -> Option<Construct> {
        self.nodes[header].construct
    }

    pub fn heads_loop(&self, block: usize) -> bool {
        self.construct(block).is_some_and(|it| it.continue_target.is_some())
    }

    /// The merge block and the continue target that `block` declares.
    pub fn declared(&self, block: usize) -> impl DoubleEndedIterator<Item = usize> + use<> {
        let construct = self.construct(block);
        let merge = construct.map(|it| it.merge);
        merge.into_iter().chain(construct.and_then(|it| it.continue_target))
    }

    /// Finds the [order](Self::order), once all blocks are added.
    pub fn sort(&mut self) {
        self.order.clear();
        self.nodes.iter_mut().for_each(|node| node.position = DEAD);
        let mut pending = std::mem::take(&mut self.pending);
        pending.push(0);
        while let Some(block) = pending.pop() {
            if block & LEAVES != 0 {
                self.order.push(block ^ LEAVES);
            } else if self.is_dead(block) {
                self.nodes[block].position = 0;
                pending.push(block | LEAVES);
                // What is to come last in reverse postorder is entered first.
                self.successors(block).iter().for_each(|&successor| pending.push(successor));
                if let Some(Construct { merge, continue_target }) = self.construct(block) {
                    pending.extend(continue_target);
                    pending.push(merge);
                }
            }
        }
        self.pending = pending;
        self.order.reverse();
        for (position, &block) in self.order.iter().enumerate() {
            self.nodes[block].position = position;
        }
    }

    /// Takes the blocks to be in order as they are. [`Nesting`](super::Nesting) accepts that only if
    /// each comes after the blocks that lead to it, but for back edges.
    pub fn assume_sorted(&mut self) {
        self.order.extend(0..self.len());
        self.nodes.iter_mut().zip(0..).for_each(|(node, position)| node.position = position);
    }

    /// The blocks that the entry leads to, by branching or by declaring them. Each comes after its
    /// dominators, and a construct's blocks are all between its header and its merge block, with a
    /// loop's continue construct last.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// Where `block` is in the order. A dead block comes after all.
    pub fn position(&self, block: usize) -> usize {
        self.nodes[block].position
    }

    /// Whether `block` is not in the order.
    pub fn is_dead(&self, block: usize) -> bool {
        self.position(block) == DEAD
    }

    pub fn is_back_edge(&self, source: usize, target: usize) -> bool {
        self.position(target) <= self.position(source)
    }
}
