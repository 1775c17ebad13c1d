//! `scf.execute_region` and `scf.index_switch`.

use tessir_engine::{Block, Flags, InsertPoint, Ir, Op, Rewriter};

use super::{argument_like, replace_with_region};
use crate::cf::Br;
use crate::scf::{ExecuteRegion, IndexSwitch, Yield};

/// A switch on a constant is one of its regions.
pub(crate) fn switch_on_constant(op: IndexSwitch, rw: &mut Rewriter<'_>) -> Option<()> {
    let region = op.region_for(rw, op.flag(rw).constant(rw)?.as_i64(rw)?);
    replace_with_region(rw, *op, region, &[]);
    Some(())
}

/// A region of one block that runs once is that block's ops.
pub(crate) fn inline_single_block(op: ExecuteRegion, rw: &mut Rewriter<'_>) -> Option<()> {
    let body = op.body(rw);
    body.single_block(rw)?.last_op(rw)?.cast::<Yield>(rw)?;
    (!op.no_inline(rw)).then(|| replace_with_region(rw, *op, body, &[]))
}

/// Where a region can have several blocks, one that runs once is its blocks.
pub(crate) fn inline_blocks(op: ExecuteRegion, rw: &mut Rewriter<'_>) -> Option<()> {
    let parent = op.parent(rw).filter(|_| !op.no_inline(rw))?;
    if !parent.has(rw, Flags::FUNCTION) && !parent.is::<ExecuteRegion>(rw) {
        return None;
    }
    // Each splits its block. Taking the later ones first moves each op once.
    let later = std::iter::successors(op.next(rw), |it| it.next(rw));
    let has_blocks =
        |it: &ExecuteRegion| !it.no_inline(rw) && it.body(rw).single_block(rw).is_none();
    let later: Vec<_> = later.filter_map(|it| it.cast(rw)).filter(has_blocks).collect();
    later.into_iter().rev().chain([op]).for_each(|it| it.inline_blocks(rw));
    Some(())
}

impl ExecuteRegion {
    /// Replaces the op with the blocks of its body, and branches to and from them.
    ///
    /// # Panics
    ///
    /// If the op is in no region.
    pub fn inline_blocks(self, ir: &mut Ir) {
        let region = self.parent_region(ir).expect("the op is in a region");
        let (body, rest) = (self.body(ir), ir.split_block(InsertPoint::After(*self)));
        let blocks: Vec<Block> = body.blocks(ir).collect();
        for &block in &blocks {
            if let Some(exit) = block.last_op(ir).filter(|it| it.is::<Yield>(ir)) {
                branch_instead(ir, exit, rest);
            }
            ir.move_block(block, region, Some(rest));
        }
        for result in self.outputs(ir).to_vec() {
            let argument = argument_like(ir, rest, result);
            ir.replace_uses(result, argument);
        }
        branch_instead(ir, *self, blocks[0]);
    }
}

/// Replaces `op` with a branch that passes the operands of `op` to `dest`.
fn branch_instead(ir: &mut Ir, op: Op, dest: Block) {
    let values = op.operands(ir).to_vec();
    Br::build(&mut Rewriter::before(ir, op), &values, dest);
    ir.erase_op(op);
}
