//! The graph of a function's blocks, which a shader's must be [structured](Nesting).

use super::index::{Index, WordSlice};
use crate::binary::words::{Fault, Instruction};
use crate::control_flow::{Construct, Exit, Graph, Nesting, Rules};
use crate::{Capability, opcode as op};

/// The control flow of one function. Its buffers are reused for the next.
#[derive(Default)]
pub(super) struct Flow {
    blocks: Vec<Block>,
    graph: Graph,
    nesting: Nesting,
}

/// The offsets of a block's label, its merge instruction and its branch. Zero is none.
#[derive(Clone, Copy, Default)]
struct Block {
    label: usize,
    merge: usize,
    branch: usize,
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
        if let Some(block) = self.blocks.last_mut() {
            block.merge = inst.offset;
        }
    }

    pub fn add_branch(&mut self, inst: Instruction<'_>) {
        if let Some(block) = self.blocks.last_mut() {
            block.branch = inst.offset;
        }
    }

    /// Checks the function, which is in `slice`.
    pub fn check(&mut self, index: &Index<'_>, slice: WordSlice<'_>) -> Result<(), Fault> {
        if self.blocks.iter().all(|block| block.branch == 0) {
            return Ok(());
        }
        self.connect(index, slice)?;
        if !index.features.has(Capability::Shader) {
            return Ok(());
        }
        self.graph.assume_sorted();
        if self.nesting.analyse(&self.graph, Rules::Shader).is_ok() {
            return Ok(());
        }
        self.graph.sort();
        self.nesting.analyse(&self.graph, Rules::Shader).map_err(|violation| {
            let Block { label, merge, branch } = self.blocks[violation.block];
            let offset = if violation.is_in_header { merge } else { branch.max(label) };
            Fault::new(offset, violation.message)
        })
    }

    /// Turns the labels that each block names into the graph.
    fn connect(&mut self, index: &Index<'_>, slice: WordSlice<'_>) -> Result<(), Fault> {
        self.graph.clear();
        for block in &self.blocks {
            let (merge, branch) = (slice.at(block.merge), slice.at(block.branch));
            let find = |label: u32| {
                let offset = index.definition(label).offset();
                match self.blocks.binary_search_by_key(&offset, |block| block.label) {
                    Ok(target @ 1..) => Ok(target),
                    _ => Err(branch
                        .fault("a branch must go to a block of its function, and not the first")),
                }
            };
            let (labels, step) = match branch.code() {
                op::BranchConditional => (branch.operands.get(1..3).unwrap_or_default(), 1),
                op::Switch => (
                    branch.words_from(1),
                    if index.shape(branch.word(0)).width > 32 { 3 } else { 2 },
                ),
                _ => (branch.operands, 1),
            };
            for &label in labels.iter().step_by(step) {
                self.graph.add_edge(find(label)?);
            }
            let construct = match merge.code() {
                op::SelectionMerge => Some((merge.word(0), None)),
                op::LoopMerge => Some((merge.word(0), Some(find(merge.word(1))?))),
                _ => None,
            };
            let construct = construct.map(|(merge, continue_target)| {
                find(merge).map(|merge| Construct { merge, continue_target })
            });
            self.graph.add_block(Exit::of(branch.code()), construct.transpose()?);
        }
        Ok(())
    }
}
