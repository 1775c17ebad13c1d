//! Lowering the affine ops that run on a device, and no others.

use tessir_dialect::{affine, gpu};
use tessir_engine::{Ir, Op, Result};

use crate::affine::lower_op;

/// Makes an `scf.parallel` of each `affine.parallel` of the host, so that it can become a kernel.
pub(super) fn lower_parallel_loops(ir: &mut Ir, root: Op) -> Result {
    let (mut loops, mut walk) = (Vec::new(), root.walk(ir));
    while let Some(op) = walk.next() {
        if op.is::<affine::Parallel>(ir) {
            loops.push(op);
        }
        if op.is::<affine::Parallel>(ir) || op.is::<gpu::Module>(ir) {
            walk.skip_regions();
        }
    }
    drop(walk);
    loops.into_iter().try_for_each(|op| lower_all(ir, op).and_then(|()| lower_op(ir, op)))
}

/// Lowers the affine ops in `root`, inner ones first.
pub(super) fn lower_all(ir: &mut Ir, root: Op) -> Result {
    let is_affine = |op: &Op| op.def(ir).name.starts_with("affine.") && !op.is::<affine::Yield>(ir);
    let ops: Vec<Op> = root.walk(ir).filter(is_affine).collect();
    ops.into_iter().rev().try_for_each(|op| lower_op(ir, op))
}
