//! The order and the nesting that structured control flow gives the blocks of a function.

use std::ops::Range;

use hashbrown::HashMap;
use tessir_dialect_spirv::binary::words::{Instruction, whole_instructions};
use tessir_dialect_spirv::opcode as op;

use crate::operands::{Declarations, Field, Operands, decode};

/// A block of a function.
#[derive(Clone)]
pub struct Block {
    /// Its words in the binary.
    pub words: Range<usize>,
    /// How deeply it is nested. Each construct adds two, and a continue target is one less deep.
    pub level: usize,
}

/// The blocks of a function.
pub struct Body {
    /// In the order of the binary.
    pub blocks: Vec<Block>,
    /// Their positions, with each construct before its merge block and unreachable blocks last.
    pub structured_order: Vec<usize>,
}

/// A block that another leads to, and how much deeper it is.
type Successor = (u32, usize);

impl Body {
    /// The body whose first `OpLabel` is at `start`.
    pub fn read(binary: &[u32], start: usize, known: &Declarations) -> Self {
        let (mut blocks, mut positions) = (Vec::<Block>::new(), HashMap::new());
        for inst in whole_instructions(binary, start) {
            match (inst.code(), blocks.last_mut()) {
                (op::FunctionEnd, _) => break,
                (op::Label, _) | (_, None) => {
                    positions.insert(inst.word(0), blocks.len());
                    blocks.push(Block { words: inst.offset..inst.end(), level: 0 });
                }
                (_, Some(block)) => block.words.end = inst.end(),
            }
        }

        let mut has_level = vec![false; blocks.len()];
        let mut is_visited = has_level.clone();
        has_level[0] = true;
        let (mut order, mut pending) = (Vec::new(), vec![(0, false)]);
        while let Some((position, is_finished)) = pending.pop() {
            if is_finished {
                order.push(position);
                continue;
            }
            if std::mem::replace(&mut is_visited[position], true) {
                continue;
            }
            pending.push((position, true));
            let Block { words, level } = blocks[position].clone();
            let successors = successors(&binary[words], known);
            let successors = successors
                .iter()
                .filter_map(|(label, deeper)| Some((*positions.get(label)?, level + deeper)));
            // A block that is both a branch's target and a merge block counts as the latter.
            for (successor, level) in successors.clone().rev() {
                if !std::mem::replace(&mut has_level[successor], true) {
                    blocks[successor].level = level;
                }
            }
            pending.extend(successors.map(|(successor, _)| (successor, false)));
        }
        order.reverse();
        order.extend((0..blocks.len()).filter(|&position| !is_visited[position]));
        Self { blocks, structured_order: order }
    }
}

/// The targets of the block's branch, then its continue target, and then its merge block.
fn successors(block: &[u32], known: &Declarations) -> Vec<Successor> {
    let (mut merge, mut successors) = (None::<Instruction<'_>>, Vec::new());
    for inst in whole_instructions(block, 0) {
        match inst.code() {
            op::LoopMerge | op::SelectionMerge => merge = Some(inst),
            op::Branch => successors.push((inst.word(0), if merge.is_some() { 2 } else { 0 })),
            op::BranchConditional | op::Switch => {
                // An instruction that does not decode is reported when it is printed.
                _ = decode(inst, known, |position, field| {
                    if let (1.., Field::Id(label)) = (position, field) {
                        successors.push((label, 2));
                    }
                });
            }
            _ => {}
        }
    }
    if let Some(merge) = merge {
        if merge.code() == op::LoopMerge {
            successors.push((merge.word(1), 1));
        }
        successors.push((merge.word(0), 0));
    }
    successors
}
