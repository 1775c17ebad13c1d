//! Merging a block with the next, and going past one that is empty.

use tessir_dialect::spirv::control_flow::{after_markers, leading_markers};
use tessir_dialect::spirv::instructions::{ContinueBlock, LoopHeader, MergeBlock, SelectionHeader};
use tessir_dialect::spirv::{Branch, BranchConditional, Switch};
use tessir_engine::{Block, Ir, Op, interfaces};

use super::{is_annotation, is_marked, merge_of, passed, terminator};

/// Merges `block` with all that it can be, and goes past it if that leaves it empty. Says whether that has
/// replaced a phi.
pub(super) fn settle(ir: &mut Ir, mut block: Block) -> bool {
    let mut has_replaced = false;
    while let Some(next) = mergeable_successor(ir, block) {
        has_replaced |= !next.arguments(ir).is_empty();
        block = merge(ir, block, next);
    }
    bypass(ir, block);
    has_replaced
}

/// The block that `block` is the only way to, if the two can be one.
fn mergeable_successor(ir: &Ir, block: Block) -> Option<Block> {
    let next = terminator(ir, block).cast::<Branch>(ir)?.target(ir);
    let is_header = LoopHeader::of(ir, block).is_some();
    let end = terminator(ir, next);
    if next == block
        || next.single_predecessor(ir).is_none()
        || SelectionHeader::of(ir, block).is_some()
        // A block heads one construct, and a loop's header ends with a branch of one or two ways.
        || is_header && (SelectionHeader::of(ir, next).is_some() || !end.is::<Branch>(ir) && !end.is::<BranchConditional>(ir))
    {
        return None;
    }
    let mut markers = leading_markers(ir, next);
    let can_merge = match (markers.next(), markers.next()) {
        (None, _) => true,
        (Some(marker), None) if !is_marked(ir, block) => can_take(ir, block, marker, end),
        _ => false,
    };
    can_merge.then_some(next)
}

/// Whether `block` can have the role that `marker` gives its successor, whose terminator is `end`.
fn can_take(ir: &Ir, block: Block, marker: Op, end: Op) -> bool {
    let is_header = LoopHeader::of(ir, block).is_some();
    if marker.is::<ContinueBlock>(ir) {
        return if is_header {
            end.successors(ir).any(|it| it == block)
        } else {
            !block.uses(ir).any(|edge| edge.op.is::<Switch>(ir))
        };
    }
    // Invocations that leave a loop or a switch at different times meet at its merge block.
    let header = marker
        .cast::<MergeBlock>(ir)
        .and_then(|it| it.construct(ir).defined_by::<SelectionHeader>(ir));
    let is_if = header.and_then(|it| it.next(ir)).is_some_and(|it| it.is::<BranchConditional>(ir));
    is_if && !is_header && block.single_predecessor(ir).is_some()
}

/// Makes one block of `block` and its [mergeable successor](mergeable_successor), and returns that.
fn merge(ir: &mut Ir, block: Block, next: Block) -> Block {
    let marker = leading_markers(ir, next).next();
    if let Some(marker) = marker {
        ir.move_op(marker, after_markers(ir, block));
    }
    let branch = terminator(ir, block);
    let values = branch.operands(ir).to_vec();
    ir.erase_op(branch);
    ir.merge_blocks(block, next, &values)
}

/// If `block` only branches to an exit, makes the one choice that leads to it go there itself.
fn bypass(ir: &mut Ir, block: Block) {
    let Some(branch) = terminator(ir, block).cast::<Branch>(ir) else { return };
    let Some((source, edge)) = block.single_predecessor(ir).zip(block.uses(ir).next()) else {
        return;
    };
    let target = branch.target(ir);
    let is_empty = block.ops(ir).all(|op| op == *branch || is_annotation(op, ir));
    if !is_empty
        || !block.arguments(ir).is_empty()
        || !is_marked(ir, target)
        || LoopHeader::of(ir, target).is_some()
    {
        return;
    }
    // A phi has one value for each predecessor.
    let values = branch.arguments(ir).to_vec();
    let twin = edge.op.successors(ir).position(|it| it == target);
    let agrees = twin.is_none_or(|it| passed(ir, edge.op, it).eq(values.iter().copied()));
    let may_leave = edge.op.is::<BranchConditional>(ir)
        || edge.op.is::<Switch>(ir) && merge_of(ir, source) == Some(target);
    let Some(interface) =
        edge.op.interface::<interfaces::Branch>(ir).filter(|_| agrees && may_leave)
    else {
        return;
    };
    ir.set_successor(edge.op, edge.position, target);
    if !values.is_empty() {
        interface.set_operands(edge.op, ir, edge.position, &values);
    }
    ir.erase_block(block);
}
