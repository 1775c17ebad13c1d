//! Simplifying control flow, with its structure kept valid.
//!
//! One sweep goes from the last block to the first, so a construct is looked at when all in it is final.
//!
//! An *exit* is a block with a marker of a construct around the branch to it: the target of a break or a
//! continue, or the end of a selection. A branch with at most one target that is no exit needs no merge
//! instruction, which is what lets selections go.

mod branches;
mod constructs;
mod if_conversion;
mod merging;

use tessir_dialect::spirv::control_flow::{Structure, has_markers, leading_markers};
use tessir_dialect::spirv::instructions::{LoopHeader, Marker, SelectionHeader};
use tessir_dialect::spirv::{Branch, debug_info};
use tessir_engine::rewrite::erase_unreachable_blocks;
use tessir_engine::{Block, Builder, Components, Ir, Op, Region, Value, ValueRange, interfaces};

use super::target::Target;
pub(super) use branches::{erase_dead_blocks, fold_branch};
pub(super) use constructs::dissolve_selections;

/// What a sweep does, besides removing dead branches.
#[derive(Clone, Copy, Default)]
pub(super) struct Steps {
    /// Whether it merges blocks, and removes constructs and blocks that are not needed.
    pub merges: bool,
    /// If it turns selections into selects: the most instructions that an arm can have.
    pub speculation: Option<usize>,
}

/// The sweep's memory, which it reuses for the next function.
#[derive(Default)]
pub(super) struct Flow {
    structure: Structure,
    live: Components<Block, ()>,
}

impl Flow {
    /// Simplifies the flat `body` of a function. Says whether that has replaced a phi.
    pub fn run(&mut self, ir: &mut Ir, body: Region, target: &Target, steps: Steps) -> bool {
        if body.entry(ir) == body.last_block(ir) {
            return false;
        }
        self.structure.read(ir, body);
        // In a kernel, markers are hints that follow no rules.
        if !self.structure.is_sound() && has_markers(ir, body) {
            return false;
        }
        let mut has_replaced = self.remove_dead_branches(ir, body);
        let (structure, mut has_dissolved) = (&self.structure, false);
        for block in structure.order().rev() {
            if !ir.contains(block) {
                continue;
            }
            if steps.merges && constructs::collapse_loop(ir, structure, block) {
                (has_replaced, has_dissolved) = (true, true);
            }
            if let Some(limit) = steps.speculation {
                has_replaced |= if_conversion::convert(ir, block, target, limit);
            }
            has_dissolved |= constructs::simplify_selection(ir, block, steps.merges);
            if steps.merges {
                has_replaced |= merging::settle(ir, block);
            }
        }
        // The blocks that have lost their markers had their turn before that.
        if has_dissolved && steps.merges {
            for block in structure.order().rev() {
                has_replaced |= ir.contains(block) && merging::settle(ir, block);
            }
        }
        has_replaced
    }

    /// Folds the branches on constants, and erases what cannot run. Says whether there was such a branch.
    fn remove_dead_branches(&mut self, ir: &mut Ir, body: Region) -> bool {
        let Self { structure, live } = self;
        live.clear();
        live.insert(body.entry(ir).expect("the body has blocks"), ());
        let mut has_folded = false;
        for block in structure.order() {
            if live.contains(block) || !structure.is_sound() {
                has_folded |= fold_branch(ir, terminator(ir, block));
                block.successors(ir).for_each(|successor| _ = live.insert(successor, ()));
            }
        }
        if structure.is_sound() {
            erase_dead_blocks(ir, body, structure, |block| live.contains(block));
        } else {
            erase_unreachable_blocks(ir, body);
        }
        has_folded
    }
}

/// The values that the branch `op` passes to its successor at `position`.
pub(super) fn passed(ir: &Ir, op: Op, position: usize) -> ValueRange<'_> {
    op.interface::<interfaces::Branch>(ir).expect("the op is a branch").operands(op, ir, position)
}

fn terminator(ir: &Ir, block: Block) -> Op {
    block.last_op(ir).expect("a block has a terminator")
}

/// Whether `block` is a merge block or a continue target.
fn is_marked(ir: &Ir, block: Block) -> bool {
    leading_markers(ir, block).any(|op| op.is::<Marker>(ir))
}

/// The merge block of the construct that `block` begins.
fn merge_of(ir: &Ir, block: Block) -> Option<Block> {
    let marker = match LoopHeader::of(ir, block) {
        Some(header) => header.merge_marker(ir),
        None => SelectionHeader::of(ir, block)?.merge_marker(ir),
    };
    marker?.block(ir)
}

/// Whether `op` only says where the code around it is from, or what a variable holds there.
fn is_annotation(op: Op, ir: &Ir) -> bool {
    use debug_info::{LINE, NO_LINE, NO_SCOPE, SCOPE, VALUE};
    matches!(debug_info::number(op, ir), Some(SCOPE | NO_SCOPE | LINE | NO_LINE | VALUE))
        && !op.is_used(ir)
}

/// Replaces the terminator `op` with a branch to `target`.
fn replace_with_branch(ir: &mut Ir, op: Op, target: Block, values: &[Value]) {
    Branch::build(&mut Builder::before(ir, op), values, target);
    ir.erase_op(op);
}
