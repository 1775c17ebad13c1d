//! The tensors that the threads of an `scf.forall` share.

use hashbrown::HashSet;
use tessir_dialect::scf::{self, Forall, InParallel};
use tessir_dialect::tensor::{Dim, ExtractSlice, ParallelInsertSlice};
use tessir_dialect::views::Slice;
use tessir_engine::{InsertPoint, Ir, Op, Use};

use super::remove_results;
use crate::bufferize::BufferBuilder;

/// Makes each thread read from the loop's operand whatever it does not insert itself.
///
/// The threads see a shared tensor as it was before the loop, but write it while others run.
pub(in crate::bufferize) fn read_originals(ir: &mut Ir, op: Forall) {
    let slice_of = |op: Op, ir: &Ir| {
        let mut slice = Slice::of(op, ir);
        slice.embed_constants(ir);
        slice
    };
    let is_insertion = |ir: &Ir, at: Use| at.op.is::<ParallelInsertSlice>(ir) && at.position == 1;
    let shared = op.body(ir).arguments(ir).skip(op.rank(ir)).zip(op.shared(ir));
    for (argument, original) in shared.collect::<Vec<_>>() {
        let insertions = argument.uses(ir).filter(|&at| is_insertion(ir, at));
        let own: HashSet<Slice> = insertions.map(|at| slice_of(at.op, ir)).collect();
        ir.replace_uses_if(argument, original, |ir, at| {
            let is_own = at.op.is::<ExtractSlice>(ir) && own.contains(&slice_of(at.op, ir));
            !(is_own || is_insertion(ir, at) || at.op.is::<Dim>(ir))
        });
    }
}

/// Makes the threads write the buffers that `op` has for operands, so that it needs no results.
pub(super) fn remove_shared(b: &mut BufferBuilder<'_>, op: Forall) {
    let (body, rank, buffers) = (scf::block_of(op.body(b), b), op.rank(b), op.shared(b).to_vec());
    let exit: InParallel = scf::terminator_of(op.body(b), b);
    for copy in exit.body(b).ops(b).collect::<Vec<_>>() {
        b.move_op(copy, InsertPoint::Before(*exit));
    }
    for (position, &buffer) in (rank..).zip(&buffers) {
        let argument = body.argument(b, position);
        b.replace_uses(argument, buffer);
    }
    b.erase_arguments(body, |position| position >= rank);
    b.set_operand_group(op, "shared", &[]);
    remove_results(b, *op, &buffers);
}
