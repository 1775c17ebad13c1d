//! The rules of structured control flow, in one walk over a function's blocks.
//!
//! Blocks are visited in reverse post-order, where a header also leads to its merge block and its
//! continue target. Each block is placed in the innermost construct that holds it. An edge must
//! then stay in its construct, or leave it in one of the ways that SPIR-V has.

use std::ops::Range;

use super::index::{Index, Piece};
use crate::binary::words::{Fault, Instruction};
use crate::{Capability, opcode as op};

/// The deepest that constructs can nest.
const MAX_DEPTH: u32 = 1023;

/// The control flow of one function. Its buffers are reused for the next.
#[derive(Default)]
pub(super) struct Flow {
    blocks: Vec<Block>,
    /// The targets of all blocks, as positions in `blocks`.
    edges: Vec<usize>,
    constructs: Vec<Construct>,
    post_order: Vec<usize>,
    stack: Vec<(usize, usize)>,
}

#[derive(Clone, Default)]
struct Block {
    /// The offsets of its label, its merge instruction and its branch. Zero is none.
    label: usize,
    merge: usize,
    branch: usize,
    /// Its edges: to the merge block and the continue target if it has them, then the branch's.
    edges: Range<usize>,
    /// Its position in the post-order, once the search has reached it.
    rank: Option<usize>,
    construct: Option<usize>,
    is_merge: bool,
    /// Whether a merge instruction or a branch with several targets has named it.
    is_named: bool,
    back_edges: u32,
}

/// The blocks by which control can leave a construct.
#[derive(Clone, Copy, Default)]
struct Construct {
    merge: Option<usize>,
    switch_merge: Option<usize>,
    loop_merge: Option<usize>,
    loop_continue: Option<usize>,
    depth: u32,
}

impl Flow {
    pub fn clear(&mut self) {
        self.blocks.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    /// Starts a block, and tells whether it is the first.
    pub fn start_block(&mut self, label: Instruction<'_>) -> bool {
        self.blocks.push(Block { label: label.offset, ..Block::default() });
        self.blocks.len() == 1
    }

    pub fn add_merge(&mut self, inst: Instruction<'_>) {
        self.blocks.last_mut().into_iter().for_each(|block| block.merge = inst.offset);
    }

    pub fn add_branch(&mut self, inst: Instruction<'_>) {
        self.blocks.last_mut().into_iter().for_each(|block| block.branch = inst.offset);
    }

    /// Checks the function, which is in `piece`.
    pub fn check(&mut self, index: &Index<'_>, piece: Piece<'_>) -> Result<(), Fault> {
        if self.blocks.iter().all(|block| block.branch == 0) {
            return Ok(());
        }
        self.connect(index, piece)?;
        if !index.features.has(Capability::Shader) {
            return Ok(());
        }
        self.search();
        self.constructs.clear();
        self.constructs.push(Construct::default());
        self.blocks[0].construct = Some(0);
        for rank in (0..self.post_order.len()).rev() {
            self.visit(piece, self.post_order[rank])?;
        }
        for block in self.post_order.iter().map(|&block| &self.blocks[block]) {
            if piece.at(block.merge).code() == op::LoopMerge && block.back_edges != 1 {
                return Err(Fault::new(block.merge, "a loop needs exactly one back edge"));
            }
        }
        Ok(())
    }

    /// Turns the labels that each block names into edges.
    fn connect(&mut self, index: &Index<'_>, piece: Piece<'_>) -> Result<(), Fault> {
        self.edges.clear();
        for position in 0..self.blocks.len() {
            let (merge, branch) =
                (piece.at(self.blocks[position].merge), piece.at(self.blocks[position].branch));
            let (labels, step) = match branch.code() {
                op::BranchConditional => (branch.operands.get(1..3).unwrap_or_default(), 1),
                op::Switch => (
                    branch.words_from(1),
                    if index.shape(branch.word(0)).width > 32 { 3 } else { 2 },
                ),
                _ => (branch.operands, 1),
            };
            let start = self.edges.len();
            for &label in
                merge.operands[..declared_edges(merge)].iter().chain(labels.iter().step_by(step))
            {
                let offset = index.definition(label).offset();
                match self.blocks.binary_search_by_key(&offset, |block| block.label) {
                    Ok(target @ 1..) => self.edges.push(target),
                    _ => {
                        return Err(branch.fault(
                            "a branch must go to a block of its function, and not the first",
                        ));
                    }
                }
            }
            self.blocks[position].edges = start..self.edges.len();
        }
        Ok(())
    }

    /// Ranks the blocks that can be reached.
    fn search(&mut self) {
        self.post_order.clear();
        self.stack.push((0, self.blocks[0].edges.start));
        while let Some((block, edge)) = self.stack.pop() {
            if edge == self.blocks[block].edges.end {
                self.blocks[block].rank = Some(self.post_order.len());
                self.post_order.push(block);
                continue;
            }
            self.stack.push((block, edge + 1));
            let target = &mut self.blocks[self.edges[edge]];
            if target.rank.is_none() {
                target.rank = Some(usize::MAX);
                self.stack.push((self.edges[edge], target.edges.start));
            }
        }
    }

    fn visit(&mut self, piece: Piece<'_>, position: usize) -> Result<(), Fault> {
        let block = self.blocks[position].clone();
        let (merge, branch) = (piece.at(block.merge), piece.at(block.branch));
        let mut construct = block.construct.unwrap_or_default();
        if block.merge != 0 {
            construct =
                self.open(position, construct, merge, branch).map_err(|it| merge.fault(it))?;
        }
        let exits = self.constructs[construct];
        let exits = [exits.merge, exits.switch_merge, exits.loop_merge, exits.loop_continue];
        let mut new_targets = 0;
        for edge in block.edges.start + declared_edges(merge)..block.edges.end {
            let target = &mut self.blocks[self.edges[edge]];
            if branch.code() != op::Branch {
                new_targets += u32::from(!std::mem::replace(&mut target.is_named, true));
            }
            if target.rank >= block.rank {
                target.back_edges += 1;
                if piece.at(target.merge).code() != op::LoopMerge {
                    return Err(
                        branch.fault("a cycle in a shader needs a loop: use spirv.mlir.loop")
                    );
                }
            } else if !exits.contains(&Some(self.edges[edge]))
                && *target.construct.get_or_insert(construct) != construct
            {
                return Err(branch.fault("a branch can leave a selection or a loop only by its merge block, a break or a continue"));
            }
        }
        if merge.code() != op::SelectionMerge && (new_targets > 1 || branch.code() == op::Switch) {
            return Err(
                branch.fault("a choice in a shader needs a merge block: use spirv.mlir.selection")
            );
        }
        Ok(())
    }

    /// Makes the construct that the block at `header` starts inside `outer`.
    fn open(
        &mut self,
        header: usize,
        outer: usize,
        merge: Instruction<'_>,
        branch: Instruction<'_>,
    ) -> Result<usize, String> {
        let first = self.blocks[header].edges.start;
        let end = self.edges[first];
        require!(!self.blocks[end].is_merge, "a block can be the merge block of only one header");
        self.blocks[end].is_merge = true;
        self.blocks[end].is_named = true;
        self.blocks[end].construct.get_or_insert(outer);

        let outer = self.constructs[outer];
        let mut inner = Construct { merge: Some(end), depth: outer.depth + 1, ..outer };
        require!(inner.depth <= MAX_DEPTH, "control flow can nest at most {MAX_DEPTH} deep");
        if merge.code() == op::LoopMerge {
            let next = self.edges[first + 1];
            inner = Construct {
                switch_merge: None,
                loop_merge: Some(end),
                loop_continue: Some(next),
                ..inner
            };
            self.blocks[next].is_named = true;
            if next != header {
                self.blocks[next].construct = Some(self.constructs.len());
                self.constructs.push(inner);
            }
        } else if branch.code() == op::Switch {
            inner.switch_merge = Some(end);
        }
        self.constructs.push(inner);
        Ok(self.constructs.len() - 1)
    }
}

/// How many blocks a merge instruction names.
fn declared_edges(merge: Instruction<'_>) -> usize {
    match merge.code() {
        op::SelectionMerge => 1,
        op::LoopMerge => 2,
        _ => 0,
    }
}
