//! Checks a function, and sums it up for the rules about entry points.

use std::ops::Range;

use super::flow::Flow;
use super::index::Index;
use super::{Check, require};
use crate::binary::words::{Fault, Instruction};
use crate::{Capability, LoopControl, Version, opcode as op};

/// What a function does that matters to the entry points that reach it.
#[derive(Default)]
pub(super) struct Summary {
    /// The functions that it calls.
    pub callees: Vec<u32>,
    /// The global variables that it uses.
    pub variables: Vec<u32>,
    /// The offsets of its instructions that only some execution models have.
    pub restricted: Vec<usize>,
    /// Whether a logical pointer is undefined, or is chosen at run time.
    pub has_unfixed_pointer: bool,
}

impl Index<'_> {
    pub fn check_functions(&self, functions: &[Range<usize>]) -> Vec<Result<Summary, Fault>> {
        let mut flow = Flow::default();
        let check = |words: &Range<_>| self.check_function(words.clone(), &mut flow);
        functions.iter().map(check).collect()
    }

    fn check_function(&self, words: Range<usize>, flow: &mut Flow) -> Result<Summary, Fault> {
        let slice = self.slice(words.start);
        let (header, mut summary) = (slice.at(words.start), Summary::default());
        let (mut previous, mut can_declare) = (header, true);
        flow.clear();
        for inst in slice.instructions(words) {
            self.check(inst, &mut summary).map_err(|message| inst.fault(message))?;
            match inst.code() {
                op::Label => can_declare = flow.start_block(inst),
                op::Variable if !can_declare => {
                    return Err(inst.fault("OpVariable must be at the start of its function"));
                }
                op::SelectionMerge | op::LoopMerge => flow.add_merge(inst),
                op::Branch | op::BranchConditional | op::Switch => flow.add_branch(inst),
                op::Variable | op::UntypedVariableKHR | op::Line | op::NoLine | op::ExtInst => {}
                op::FunctionEnd if previous.code() == op::Label => {
                    return Err(previous.fault("a block must end in a terminator"));
                }
                _ => can_declare = false,
            }
            previous = inst;
        }

        if header.code() == op::Function && flow.is_empty() != self.is_imported(header.word(1)) {
            return Err(header.fault("OpFunction needs either a body or Import linkage"));
        }
        flow.check(self, slice)?;
        for ids in [&mut summary.callees, &mut summary.variables] {
            ids.sort_unstable();
            ids.dedup();
        }
        Ok(summary)
    }

    /// The rules for calls, and for control flow that do not depend on the graph.
    pub fn check_function_part(&self, inst: Instruction<'_>, summary: &mut Summary) -> Check {
        match inst.code() {
            op::FunctionCall => {
                summary.callees.push(inst.word(2));
                for &argument in inst.words_from(3) {
                    if let Some(storage) = self.shape(argument).storage {
                        self.check_pointer_argument(argument, storage)?;
                    }
                }
            }
            op::Phi => {
                let code = self.shape(inst.word(0)).code;
                if matches!(code, op::TypeImage | op::TypeSampler | op::TypeSampledImage) {
                    self.features
                        .need_for("of an image or a sampler", &[Capability::BindlessTextureNV])?;
                }
            }
            op::BranchConditional => {
                require!(
                    inst.word(1) != inst.word(2) || self.features.version < Version::V1_6,
                    "with one block as both targets needs version v1.5 or earlier"
                );
            }
            op::Switch => {
                require!(
                    inst.operands.len() <= 2 + 2 * 16383 || self.shape(inst.word(0)).width > 32,
                    "can have at most 16383 cases"
                );
            }
            op::LoopMerge => {
                let control = inst.case(2).unwrap_or(LoopControl::NONE);
                let unrolling =
                    LoopControl::UNROLL | LoopControl::PEEL_COUNT | LoopControl::PARTIAL_COUNT;
                require!(
                    !control.contains(LoopControl::DONT_UNROLL)
                        || control & unrolling == LoopControl::NONE,
                    "with DontUnroll cannot ask for unrolling"
                );
            }
            _ => {}
        }
        Ok(())
    }
}
