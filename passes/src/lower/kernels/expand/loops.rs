//! Parallel loops in a kernel.

use tessir_dialect::gpu::{self, Dimension};
use tessir_dialect::{Mixed, scf};
use tessir_engine::{Builder, Enum, Ir, Op, OpKind, Result, Type};

use crate::gpu::index;
use crate::gpu::iterations::{Iterations, mappings};
use crate::scf::nests::{forall_to_for, forall_to_parallel, is_bufferized, parallel_to_for};

/// A loop runs in order in each thread, unless it is an `scf.forall` that is mapped to blocks or
/// threads.
pub(super) fn expand(b: &mut Builder<'_>, op: Op) -> Result {
    if let Some(op) = op.cast::<scf::Parallel>(b) {
        parallel_to_for(b, op);
    } else if let Some(op) = op.cast::<scf::Forall>(b) {
        op.require(b, is_bufferized(op, b), "has shared tensors: bufferize it first")?;
        let is_for_blocks = is_for_blocks(*op, b);
        let is_dealt_out = |outer: Op| {
            outer.is::<scf::Forall>(b) && is_for_blocks == self::is_for_blocks(outer, b)
        };
        match is_for_blocks {
            Some(is_for_blocks) if !op.ancestors(b).any(is_dealt_out) => {
                deal_out(b, op, is_for_blocks)
            }
            _ => _ = forall_to_for(b, op),
        }
    }
    Ok(())
}

/// Whether a loop is mapped to blocks and not to parts of one, if it is mapped.
fn is_for_blocks(op: Op, ir: &Ir) -> Option<bool> {
    mappings(op, ir).next().map(|it| it.is_block)
}

/// Each block or thread takes the iteration with its own number, and those a whole count further.
/// Threads then wait for each other.
fn deal_out(b: &mut Builder<'_>, op: scf::Forall, is_for_blocks: bool) {
    let (own, count) = match is_for_blocks {
        true => numbering::<gpu::BlockId, gpu::GridDim>(b),
        false => numbering::<gpu::ThreadId, gpu::BlockDim>(b),
    };
    let op = forall_to_parallel(b, op).expect("a loop with a mapping has a dimension");
    let b = &mut Builder::before(b, *op);
    Iterations::new(b, op).run(b, own, count);
    if !is_for_blocks {
        gpu::Barrier::build(b);
    }
    b.erase(op);
}

/// The number of this block or thread among all, and how many there are.
fn numbering<Id: OpKind, Size: OpKind>(b: &mut Builder<'_>) -> (Mixed, Mixed) {
    let (mut own, mut count) = (Mixed::Static(0), Mixed::Static(1));
    for axis in [Dimension::X, Dimension::Y, Dimension::Z] {
        let [id, size] = [Id::def(), Size::def()].map(|def| {
            let mut state = b.state(def);
            state.result_types.push(Type::INDEX);
            state.set_attr(b, "dimension", axis.to_attr(b));
            Mixed::Dynamic(b.create(&state).result(b, 0))
        });
        let before = index::mul(b, id, count);
        (own, count) = (index::add(b, own, before), index::mul(b, count, size));
    }
    (own, count)
}
