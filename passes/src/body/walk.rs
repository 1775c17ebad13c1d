//! Going through a body in an order in which each op comes after all that dominate it.

use hashbrown::HashMap;
use tessir_engine::analysis::DomTree;
use tessir_engine::{Block, Ir, Op, Region};

use super::runs_in_place;

/// What a [`DominanceWalk`] has come to.
#[derive(Clone, Copy)]
pub enum Step {
    /// The start of a block.
    Enter(Block),
    /// An op whose regions, if it has any, are no part of the body.
    Op(Op),
    /// An op whose regions come next.
    Open(Op),
    /// The end of those.
    Close(Op),
    /// The end of a block's ops. The blocks that it dominates come next.
    End,
    /// The end of those.
    Leave(Block),
}

/// A walk down the dominator trees of a body, which leaves out unreachable blocks. A block comes
/// after its predecessors, but for those that branch back to it.
///
/// Between steps, the op just visited can be erased, and ops can be made before it.
pub struct DominanceWalk {
    next: Option<Op>,
    /// What comes after the ops from `next` on, last first.
    later: Vec<Step>,
    trees: HashMap<Region, DomTree>,
}

impl DominanceWalk {
    pub fn new(ir: &Ir, body: Region) -> Self {
        let mut walk = Self { next: None, later: Vec::new(), trees: HashMap::new() };
        walk.schedule(ir, body);
        walk
    }

    /// The tree of a region with several blocks, once the walk has come to it.
    pub fn tree(&self, region: Region) -> Option<&DomTree> {
        self.trees.get(&region)
    }

    #[inline]
    pub fn step(&mut self, ir: &Ir) -> Option<Step> {
        if let Some(op) = self.next.take() {
            if !runs_in_place(op, ir) {
                self.next = op.next(ir);
                return Some(Step::Op(op));
            }
            self.later.push(Step::Close(op));
            for region in op.regions(ir).rev() {
                self.schedule(ir, region);
            }
            return Some(Step::Open(op));
        }
        let step = self.later.pop()?;
        self.next = match step {
            Step::Enter(block) => block.first_op(ir),
            Step::Close(op) => op.next(ir),
            _ => None,
        };
        Some(step)
    }

    fn schedule(&mut self, ir: &Ir, region: Region) {
        let Some(entry) = region.entry(ir) else { return };
        if region.single_block(ir).is_some() {
            return self.later.extend([Step::Leave(entry), Step::End, Step::Enter(entry)]);
        }
        // A block has three steps, around those of its subtree. Children are in reverse postorder.
        let tree = DomTree::new(ir, region);
        let cfg = tree.cfg();
        let index = |block| cfg.index_of(block).expect("the block is reachable");
        let parent = |block| tree.immediate_dominator(block).map(index);
        let mut sizes = vec![3; cfg.len()];
        for block in cfg.postorder() {
            if let Some(parent) = parent(block) {
                sizes[parent] += sizes[index(block)];
            }
        }
        let top = self.later.len() + sizes[0];
        self.later.resize(top, Step::Leave(entry));
        // For each block, the end of the room that is left for its children.
        let mut ends = vec![top; cfg.len()];
        for block in cfg.reverse_postorder() {
            let (own, parent) = (index(block), parent(block).unwrap_or(0));
            let (start, end) = (ends[parent] - sizes[own], ends[parent]);
            ends[parent] = start;
            ends[own] = end - 2;
            self.later[start] = Step::Leave(block);
            self.later[end - 2..end].copy_from_slice(&[Step::End, Step::Enter(block)]);
        }
        self.trees.insert(region, tree);
    }
}
