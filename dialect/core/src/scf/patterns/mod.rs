//! The canonical forms of the ops.
//!
//! Values that are passed around for nothing are left to
//! [`simplify_forwarding`](tessir_engine::rewrite::simplify_forwarding).

pub(super) mod conditionals;
pub(super) mod loops;
pub(super) mod regions;
mod trips;
pub(super) mod while_loops;

use tessir_engine::{Block, InsertPoint, Ir, Op, Region, Rewriter, Value, Values};

use super::{block_of, terminator_of};

/// Moves the ops of the one block of `region` to `at`, with `arguments` in place of the block's.
/// Erases the terminator, and returns its operands.
fn inline(ir: &mut Ir, region: Region, at: InsertPoint, arguments: &[Value]) -> Values {
    let terminator: Op = terminator_of(region, ir);
    ir.inline_block(block_of(region, ir), at, arguments);
    let values = terminator.operands(ir).to_vec();
    ir.erase_op(terminator);
    values
}

/// Replaces `op` with one run of its `region`.
fn replace_with_region(rw: &mut Rewriter<'_>, op: Op, region: Region, arguments: &[Value]) {
    let values = inline(rw, region, InsertPoint::Before(op), arguments);
    rw.replace(op, &values);
}

/// Adds an argument to `block`, with the type and location of `model`.
fn argument_like(ir: &mut Ir, block: Block, model: Value) -> Value {
    ir.add_argument(block, model.ty(ir), model.location(ir))
}

/// The op in `region`, which has one block, if it has exactly one besides the terminator.
fn only_op(region: Region, ir: &Ir) -> Option<Op> {
    terminator_of::<Op>(region, ir).previous(ir).filter(|op| op.previous(ir).is_none())
}

/// Whether `region`, which has one block or none, has no op but a terminator.
fn does_nothing(region: Region, ir: &Ir) -> bool {
    region.entry(ir).is_none_or(|block| block.first_op(ir) == block.last_op(ir))
}
