//! Finding a function's basic blocks, and the edges between them.

use std::ops::Range;

use tessir_engine::Type;

use super::declarations::unknown;
use super::function::{FunctionReader, Local};
use super::index::Read;
use crate::binary::words::{Fault, Instruction};
use crate::control_flow::{Construct, Exit, Graph};
use crate::instructions::is_terminator;
use crate::opcode;

pub(super) struct BasicBlock<'b> {
    pub label: Instruction<'b>,
    /// Its positions in [`Blocks::phis`].
    pub phis: Range<usize>,
    /// Its `OpSelectionMerge` or `OpLoopMerge`.
    pub merge: Option<Instruction<'b>>,
    pub terminator: Instruction<'b>,
    /// The `OpLine` or `OpNoLine` that holds at its start, and at its end.
    pub first_line: Option<Instruction<'b>>,
    pub last_line: Option<Instruction<'b>>,
}

pub(super) struct Phi<'b> {
    pub id: u32,
    pub ty: Type,
    /// The instruction without its result.
    pub pairs: Instruction<'b>,
}

/// The blocks of the function at hand, in the binary's order.
#[derive(Default)]
pub(super) struct Blocks<'b> {
    pub all: Vec<BasicBlock<'b>>,
    pub phis: Vec<Phi<'b>>,
    pub graph: Graph,
    /// The position of a phi and of a block, and the id that the phi has from there. Sorted.
    incoming: Vec<((usize, usize), u32)>,
}

/// The type of an `OpSwitch`'s selector, and the words of each case: a literal and then a label.
pub(super) fn switch_cases<'b>(
    reader: &FunctionReader<'_, '_>,
    switch: Instruction<'b>,
) -> Read<(Type, impl Iterator<Item = (u64, u32)> + use<'b>)> {
    let (module, ([selector, _], cases)) = (reader.module, switch.split()?);
    let definition =
        module.index.instruction(selector).ok_or_else(|| unknown(switch, "value", selector))?;
    let ty = module.ty(switch, definition.split::<1>()?.0[0])?;
    let (width, _) = ty
        .as_integer(module.cx)
        .ok_or_else(|| switch.fault("OpSwitch must have an integer selector"))?;
    let cases = cases.operands.chunks_exact(width.div_ceil(32) as usize + 1);
    if !cases.remainder().is_empty() {
        return Err(switch.too_short());
    }
    let case = |words: &[u32]| match *words {
        [low, high, label] => (u64::from(high) << 32 | u64::from(low), label),
        _ => (words[0].into(), words[1]),
    };
    Ok((ty, cases.map(case)))
}

fn block_of(reader: &mut FunctionReader<'_, '_>, user: Instruction<'_>, label: u32) -> Read<usize> {
    match reader.local(label) {
        Some(&mut Local::Label(block)) => Ok(block as usize),
        _ => Err(unknown(user, "block", label)),
    }
}

impl<'b> Blocks<'b> {
    /// Finds the blocks in `body`, at whose start `line` holds, and decides their order.
    pub fn scan(
        &mut self,
        reader: &mut FunctionReader<'_, 'b>,
        line: Option<Instruction<'b>>,
        body: impl Iterator<Item = Instruction<'b>>,
    ) -> Read {
        self.split(reader, line, body)?;
        self.graph.clear();
        for position in 0..self.all.len() {
            self.connect(reader, position)?;
        }
        self.incoming.clear();
        for (position, phi) in self.phis.iter().enumerate() {
            for &[value, label] in phi.pairs.operands.as_chunks().0 {
                self.incoming.push(((position, block_of(reader, phi.pairs, label)?), value));
            }
        }
        self.incoming.sort_by_key(|&(edge, _)| edge);
        self.graph.sort();
        Ok(())
    }

    #[inline(never)]
    fn split(
        &mut self,
        reader: &mut FunctionReader<'_, 'b>,
        mut line: Option<Instruction<'b>>,
        body: impl Iterator<Item = Instruction<'b>>,
    ) -> Read {
        self.all.clear();
        self.phis.clear();
        let (mut open, mut last) = (None, None);
        for instruction in body {
            last = Some(instruction.offset);
            // Most of a block is in this range, which has nothing that matters here.
            if open.is_some() && (opcode::ExtInst..opcode::Phi).contains(&instruction.opcode.into())
            {
                continue;
            }
            match (instruction.opcode.into(), &mut open) {
                (opcode::Label, None) => {
                    reader.define(
                        instruction.split::<1>()?.0[0],
                        Local::Label(self.all.len() as u32),
                    );
                    let phis = self.phis.len()..self.phis.len();
                    open = Some(BasicBlock {
                        label: instruction,
                        phis,
                        merge: None,
                        first_line: line,
                        last_line: line.take(),
                        terminator: instruction,
                    });
                }
                (opcode::Label, Some(_)) => {
                    return Err(instruction.fault("the block before this has no terminator"));
                }
                (opcode::Line | opcode::NoLine, Some(block)) => block.last_line = Some(instruction),
                (opcode::Line | opcode::NoLine, None) => line = Some(instruction),
                // Debug information can be anywhere.
                (opcode::ExtInst, _) => {}
                (_, None) => return Err(instruction.fault("a basic block must start with OpLabel")),
                (opcode::Phi, Some(block)) => {
                    let ([ty, id], pairs) = instruction.split()?;
                    self.phis.push(Phi {
                        id,
                        ty: reader.module.value_type(reader.module.ty(instruction, ty)?),
                        pairs,
                    });
                    block.phis.end += 1;
                }
                (opcode::SelectionMerge | opcode::LoopMerge, Some(block)) => {
                    block.merge = Some(instruction)
                }
                (opcode, Some(block)) if is_terminator(opcode) => {
                    block.terminator = instruction;
                    self.all.extend(open.take());
                }
                _ => {}
            }
        }
        match (last, open, self.all.first()) {
            (Some(last), Some(_), _) | (Some(last), _, None) => {
                Err(Fault::new(last, "the function ends inside a block, or has none"))
            }
            (_, _, Some(entry)) if !entry.phis.is_empty() => {
                Err(entry.label.fault("the entry block cannot have an OpPhi"))
            }
            _ => Ok(()),
        }
    }

    fn connect(&mut self, reader: &mut FunctionReader<'_, 'b>, position: usize) -> Read {
        let BasicBlock { merge, terminator, .. } = self.all[position];
        let mut labels = smallvec::SmallVec::<[u32; 2]>::new();
        match terminator.opcode.into() {
            opcode::Branch => labels.extend(terminator.split::<1>()?.0),
            opcode::BranchConditional => labels.extend_from_slice(&terminator.split::<3>()?.0[1..]),
            opcode::Switch => {
                labels.push(terminator.split::<2>()?.0[1]);
                labels.extend(switch_cases(reader, terminator)?.1.map(|(_, label)| label));
            }
            _ => {}
        }
        let mut target = |user: Instruction<'_>, label| match block_of(reader, user, label)? {
            0 => Err(user.fault("the entry block cannot be a target")),
            block => Ok(block),
        };
        for label in labels {
            self.graph.add_edge(target(terminator, label)?);
        }
        let construct = merge.map(|merge| {
            let ([first, second], _) = merge.split()?;
            let continue_target =
                (u32::from(merge.opcode) == opcode::LoopMerge).then(|| target(merge, second));
            Ok(Construct {
                continue_target: continue_target.transpose()?,
                merge: target(merge, first)?,
            })
        });
        self.graph.add_block(Exit::of(terminator.opcode.into()), construct.transpose()?);
        Ok(())
    }

    /// The id that the phi at `position` has when control comes from `source`.
    pub fn incoming(&self, position: usize, source: usize) -> Read<u32> {
        let found = self.incoming.binary_search_by_key(&(position, source), |&(edge, _)| edge);
        found
            .map(|at| self.incoming[at].1)
            .map_err(|_| self.phis[position].pairs.fault("OpPhi has no value for a predecessor"))
    }
}
