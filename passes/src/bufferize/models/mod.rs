//! How Tessir's own ops are bufferized.
//!
//! They are found by a table and not attached to a context, so that the pass works in any, and
//! start-up pays nothing. An interface that an op has, declared or attached, comes first.

mod boundary;
mod construct;
mod destinations;
pub(super) mod parallel;
mod scalars;
mod views;

use tessir_dialect::linalg::{self, Structured};
use tessir_dialect::{arith, bufferization, scf, tensor, vector};
use tessir_engine::{Ir, Op, OpDef, OpKind, Result, Value, Values};

use super::{BufferBuilder, Bufferizable, Role};

type Declaration = fn() -> &'static OpDef;

static MODELS: &[(Declaration, &Bufferizable)] = &[
    (arith::Constant::def, &scalars::CONSTANT),
    (arith::IndexCast::def, &construct::CONVERT),
    (arith::IndexCastUI::def, &construct::CONVERT),
    (arith::Select::def, &scalars::SELECT),
    (bufferization::AllocTensor::def, &boundary::ALLOC_TENSOR),
    (bufferization::DeallocTensor::def, &boundary::DEALLOC_TENSOR),
    (bufferization::MaterializeInDestination::def, &boundary::MATERIALIZE),
    (bufferization::ToBuffer::def, &boundary::TO_BUFFER),
    (bufferization::ToTensor::def, &boundary::TO_TENSOR),
    (linalg::Softmax::def, &Bufferizable::DESTINATIONS),
    (tensor::Cast::def, &views::CAST),
    (tensor::CollapseShape::def, &views::COLLAPSE_SHAPE),
    (tensor::Concat::def, &construct::CONCAT),
    (tensor::Dim::def, &scalars::DIM),
    (tensor::Empty::def, &construct::EMPTY),
    (tensor::ExpandShape::def, &views::EXPAND_SHAPE),
    (tensor::Extract::def, &scalars::EXTRACT),
    (tensor::ExtractSlice::def, &views::EXTRACT_SLICE),
    (tensor::FromElements::def, &construct::FROM_ELEMENTS),
    (tensor::Generate::def, &construct::GENERATE),
    (tensor::Insert::def, &scalars::INSERT),
    (tensor::InsertSlice::def, &views::INSERT_SLICE),
    (tensor::Pad::def, &construct::PAD),
    (tensor::ParallelInsertSlice::def, &views::INSERT_SLICE),
    (tensor::Rank::def, &scalars::RANK),
    (tensor::Reshape::def, &views::RESHAPE),
    (tensor::Splat::def, &construct::SPLAT),
    (vector::Gather::def, &READER),
    (vector::Scatter::def, &destinations::SCATTER),
    (vector::TransferRead::def, &READER),
    (vector::TransferWrite::def, &destinations::TRANSFER_WRITE),
];

/// For an op that reads a buffer as it does a tensor.
const READER: Bufferizable = Bufferizable::new(|_, _| Ok(()));

/// The model for ops of the kind of `op`.
pub(super) fn of(op: Op, ir: &Ir) -> Option<&'static Bufferizable> {
    let listed = || MODELS.iter().find(|it| it.0() == op.def(ir)).map(|it| it.1);
    let structured = || op.interface::<Structured>(ir).map(|_| &destinations::STRUCTURED);
    op.interface(ir).or_else(listed).or_else(structured)
}

/// Ends the work on `op`, whose results have become buffers. Some ops cannot have such results.
pub(super) fn finish(op: Op, b: &mut BufferBuilder<'_>) {
    if let Some(forall) = op.cast::<scf::Forall>(b) {
        parallel::remove_shared(b, forall);
    } else if op.is::<vector::Mask>(b) {
        let exit: vector::Yield = scf::terminator_of(op.region(b, 0), b);
        let buffers = exit.operands(b).to_vec();
        b.set_operands(exit, &[]);
        remove_results(b, op, &buffers);
    }
}

/// Replaces the results of `op` with `buffers`, and leaves it without any.
fn remove_results(b: &mut BufferBuilder<'_>, op: Op, buffers: &[Value]) {
    for (position, &buffer) in buffers.iter().enumerate() {
        let result = op.result(b, position);
        b.replace_uses(result, buffer);
    }
    b.erase_results(op);
}

fn replace(b: &mut BufferBuilder<'_>, op: Op, buffer: Value) -> Result {
    b.replace(op, &[buffer]);
    Ok(())
}

fn operands(op: Op, b: &BufferBuilder<'_>) -> Values {
    op.operands(b).to_vec()
}

fn unread(_: Op, _: usize, _: &Ir) -> Role {
    Role::Unread
}
