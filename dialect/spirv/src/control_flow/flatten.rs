//! Turning selections and loops with regions into blocks with markers.

use tessir_engine::{Block, Builder, InsertPoint, Ir, Op, Region, Value, Values};

use super::blocks::{copy_arguments, leading_markers};
use crate::instructions::{ContinueBlock, LoopHeader, MergeBlock, SelectionHeader};
use crate::{Branch, Loop, Selection, Undef};

/// Gives the selections and loops in `body`, at any depth, the [flat form](super).
pub fn flatten(ir: &mut Ir, body: Region) {
    // Going from last to first, no op is moved to a new block twice.
    let mut pending: Vec<Op> = constructs(ir, body).collect();
    while let Some(op) = pending.pop() {
        let region = op.region(ir, 0);
        pending.extend(constructs(ir, region));
        if region.is_empty(ir) {
            undefine(ir, &op.results(ir).to_vec(), op);
            ir.erase_op(op);
        } else {
            dissolve(ir, op, body);
        }
    }
}

/// Replaces `values`, which nothing gives a value, with ops before `op`.
fn undefine(ir: &mut Ir, values: &[Value], op: Op) {
    let b = &mut Builder::before(ir, op);
    for &value in values {
        let ty = value.ty(b);
        let undefined = Undef::build(b, ty).value(b);
        b.replace_uses(value, undefined);
    }
}

fn constructs(ir: &Ir, region: Region) -> impl Iterator<Item = Op> {
    region.ops(ir).filter(|op| op.is::<Selection>(ir) || op.is::<Loop>(ir))
}

/// Puts the blocks of `op`, which is directly in `body`, in its place.
fn dissolve(ir: &mut Ir, op: Op, body: Region) {
    let blocks: Vec<Block> = op.region(ir, 0).blocks(ir).collect();
    let (head, last) = (op.block(ir).expect("the op is in a block"), blocks[blocks.len() - 1]);
    let merge = last.last_op(ir).expect("the last block has a merge");
    // Unreachable code can yield the op's own result.
    let circular = merge.operands(ir).filter(|it| it.defining_op(ir) == Some(op));
    undefine(ir, &blocks[0].arguments(ir).chain(circular).collect::<Values>(), op);
    ir.erase_arguments(blocks[0], |_| true);
    let rest = ir.split_block(InsertPoint::After(op));
    blocks.iter().for_each(|&block| ir.move_block(block, body, Some(rest)));

    let location = op.location(ir);
    let b = &mut Builder::new(ir, InsertPoint::End(head));
    b.location = location;
    let token = begin(b, op, &blocks);
    // A block heads at most one construct.
    if leading_markers(b, head).any(|it| it.is::<LoopHeader>(b)) && op.is::<Selection>(b) {
        Branch::build(b, &[], blocks[0]);
    } else {
        b.inline_block(blocks[0], InsertPoint::End(head), &[]);
    }

    let yielded = merge.operands(b).to_vec();
    b.replace_op(op, &yielded);
    for (position, moved) in copy_arguments(b, last, rest).into_iter().enumerate() {
        let argument = last.argument(b, position);
        b.replace_uses(argument, moved);
    }
    b.replace_block_uses(last, rest);
    b.erase_block(last);
    if let Some(token) = token {
        b.point = InsertPoint::Start(rest);
        MergeBlock::build(b, token);
    }
}

/// Marks the header and the continue target of `op`, and returns the construct's token. A selection
/// that makes no choice needs none.
fn begin(b: &mut Builder<'_>, op: Op, blocks: &[Block]) -> Option<Value> {
    if let Some(op) = op.cast::<Loop>(b) {
        let control = op.loop_control(b);
        let token =
            LoopHeader::build(&mut b.at(InsertPoint::Start(blocks[1])), control).construct(b);
        ContinueBlock::build(&mut b.at(InsertPoint::Start(blocks[blocks.len() - 2])), token);
        return Some(token);
    }
    let is_choice = |it: &Op| it.successor_count(b) > 0 && !it.is::<Branch>(b);
    let (choice, control) =
        (blocks[0].last_op(b).filter(is_choice)?, op.cast::<Selection>(b)?.selection_control(b));
    Some(SelectionHeader::build(&mut b.at(InsertPoint::Before(choice)), control).construct(b))
}
