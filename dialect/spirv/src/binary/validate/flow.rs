//! The graph of a function's blocks, which a shader's must be [structured](Nesting).

use super::index::{Index, WordSlice};
use super::limits::Limit;
use super::sections::Part;
use super::visit::Visit;
use super::{Producer, cases};
use crate::Extension::SPV_KHR_maximal_reconvergence;
use crate::binary::words::{Fault, Instruction};
use crate::control_flow::{Construct, Exit, Graph, Nesting, Rules};
use crate::{Capability, opcode as op};

/// The control flow of one function. Its buffers are reused for the next.
#[derive(Default)]
pub(super) struct Flow {
    pub blocks: Vec<Block>,
    pub graph: Graph,
    /// The offset of each phi.
    pub phis: Vec<usize>,
    nesting: Nesting,
}

/// The offsets of a block's label, its merge instruction and its terminator. Zero is none.
#[derive(Clone, Copy, Default)]
pub(super) struct Block {
    pub label: usize,
    merge: usize,
    terminator: usize,
}

impl Flow {
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.phis.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub fn start_block(&mut self, label: Instruction<'_>) {
        self.blocks.push(Block { label: label.offset, ..Block::default() });
    }

    /// Adds a phi, a merge instruction or a terminator to the last block.
    pub fn add(&mut self, part: Part, inst: Instruction<'_>) {
        match (part, self.blocks.last_mut()) {
            (Part::Merge, Some(block)) => block.merge = inst.offset,
            (Part::Terminator, Some(block)) => block.terminator = inst.offset,
            _ => self.phis.push(inst.offset),
        }
    }

    /// The block that `label` starts, if it is in this function.
    pub fn block_of(&self, index: &Index<'_>, label: u32) -> Option<usize> {
        let offset = index.definition(label).offset();
        self.blocks.binary_search_by_key(&offset, |block| block.label).ok()
    }

    /// Checks the function, which is in `slice`.
    pub fn check(
        &mut self,
        index: &Index<'_>,
        slice: WordSlice<'_>,
        visit: &mut Visit,
    ) -> Result<(), Fault> {
        self.connect(index, slice)?;
        if self.blocks.len() < 2 {
            return Ok(());
        }
        if index.features.has(Capability::Shader) {
            self.check_structure(index, slice)?;
        }
        if index.checks_dominance() {
            self.check_dominance(index, &visit.far_uses)?;
        }
        if index.features.has_extension(SPV_KHR_maximal_reconvergence)
            && let Some(block) = self.early_reconvergence()
        {
            visit.limit(Limit::NoMaximalReconvergence, slice.at(self.blocks[block].label));
        }
        Ok(())
    }

    /// Turns the labels that each block names into the graph.
    fn connect(&mut self, index: &Index<'_>, slice: WordSlice<'_>) -> Result<(), Fault> {
        self.graph.clear();
        for number in 0..self.blocks.len() {
            let block = self.blocks[number];
            let (merge, branch) = (slice.at(block.merge), slice.at(block.terminator));
            let find = |flow: &Self, inst: Instruction<'_>, label| {
                let target = flow.block_of(index, label).filter(|&target| target != 0);
                inst.blame(target.ok_or_else(|| {
                    format!("needs %{label} to be a block of its function, and not the first")
                }))
            };
            let (labels, step) = match branch.code() {
                op::Branch => (branch.operands, 1),
                op::BranchConditional => (branch.operands.get(1..3).unwrap_or_default(), 1),
                op::Switch => {
                    let width = index.shape(branch.word(0)).width;
                    (branch.words_from(1), 1 + width.div_ceil(32) as usize)
                }
                _ => (&[][..], 1),
            };
            for &label in labels.iter().step_by(step) {
                self.graph.add_edge(find(self, branch, label)?);
            }
            let mut construct = None;
            if block.merge != 0 {
                let continue_target =
                    merge.operands.get(1).filter(|_| merge.code() == op::LoopMerge);
                construct = Some(Construct {
                    merge: find(self, merge, merge.word(0))?,
                    continue_target: continue_target
                        .map(|&it| find(self, merge, it))
                        .transpose()?,
                });
            }
            self.graph.add_block(Exit::of(branch.code()), construct);
        }
        Ok(())
    }

    fn check_structure(&mut self, index: &Index<'_>, slice: WordSlice<'_>) -> Result<(), Fault> {
        self.graph.assume_sorted();
        let mut outcome = self.nesting.analyse(&self.graph, Rules::Shader);
        if outcome.is_err() {
            self.graph.sort();
            outcome = self.nesting.analyse(&self.graph, Rules::Shader);
        }
        outcome.and_then(|()| cases::check(&self.graph)).or_else(|violation| {
            let Block { merge, terminator, .. } = self.blocks[violation.block];
            let inst = slice.at(if violation.is_in_header { merge } else { terminator });
            // What follows a colon is a cure in terms of ops.
            let message = match violation.message.split_once(':') {
                Some((rule, _)) if index.producer != Producer::Writer => rule,
                _ => violation.message,
            };
            inst.blame(Err(format!("breaks the structure: {message}")))
        })
    }

    /// A block where invocations come together, although no construct says that they do.
    fn early_reconvergence(&self) -> Option<usize> {
        let graph = &self.graph;
        let (mut is_declared, mut sources) = (vec![false; graph.len()], vec![None; graph.len()]);
        for block in 0..graph.len() {
            let cases =
                if graph.exit(block) == Exit::Switch { graph.successors(block) } else { &[] };
            graph
                .declared(block)
                .chain(cases.iter().copied())
                .for_each(|it| is_declared[it] = true);
            is_declared[block] |= graph.heads_loop(block);
        }
        (0..graph.len()).find_map(|block| match *graph.successors(block) {
            [yes, no] if yes == no && graph.exit(block) == Exit::Conditional => Some(yes),
            ref targets => targets.iter().copied().find(|&target| {
                !is_declared[target] && *sources[target].get_or_insert(block) != block
            }),
        })
    }
}
