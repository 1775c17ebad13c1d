//! `convert-vector-to-scf`: transfers of lower rank, and prints of scalars, in loops.

mod guard;
mod looped;
mod permutation;
mod print;
mod scalable;
mod strided;
mod unrolled;

use tessir_dialect::vector::{Transfer, TransferRead, TransferWrite};
use tessir_engine::rewrite::Patterns;
use tessir_engine::{
    Ir, Op, Pass, PassContext, PassDef, PassOption, PassOptions, Result, Rewriter, Value,
};

use super::folding_patterns;
use crate::greedy::GreedyPass;

/// Lowers the rank of transfers, and turns those that are not contiguous into loops of scalars.
pub static CONVERT_VECTOR_TO_SCF: PassDef = PassDef {
    title: "ConvertVectorToSCF",
    options: &[
        PassOption {
            name: "full-unroll",
            default: "false",
            summary: "Make a transfer for each row, in place of a loop and a buffer",
        },
        PassOption {
            name: "lower-scalable",
            default: "false",
            summary: "Write a transposed scalable vector in a loop",
        },
        PassOption {
            name: "lower-tensors",
            default: "false",
            summary: "Lower transfers on tensors too",
        },
        PassOption {
            name: "target-rank",
            default: "1",
            summary: "The highest rank of a transfer that stays",
        },
    ],
    is_divisible: true,
    ..PassDef::new("convert-vector-to-scf", "Lower vector transfers and prints to loops", create)
};

/// The most dimensions of a vector that is lowered, since each nests the ops one level deeper.
const MAX_RANK: usize = 64;

#[derive(Clone, Copy)]
struct Options {
    unrolls: bool,
    lowers_tensors: bool,
    target_rank: usize,
}

fn create(options: &PassOptions) -> Result<Box<dyn Pass>> {
    let lowers_scalable = options.flag("lower-scalable")?;
    let options = Options {
        unrolls: options.flag("full-unroll")?,
        lowers_tensors: options.flag("lower-tensors")?,
        target_rank: options.get("target-rank")?,
    };
    let (mut first, mut second) = (folding_patterns(), folding_patterns());
    add_for_transfers(&mut first, permutation::straighten);
    add_for_transfers(&mut second, move |op, rw| lower(op, rw, options));
    if lowers_scalable {
        second.add(move |op, rw| scalable::write_transposed(op, rw, options));
    }
    second.add(print::by_elements);
    let mut steps = [first, second].map(GreedyPass::boxed);
    Ok(Box::new(move |op: Op, ir: &mut Ir, cx: &mut PassContext<'_>| {
        steps.iter_mut().try_for_each(|step| step.run(op, ir, cx))
    }))
}

fn add_for_transfers(
    patterns: &mut Patterns,
    pattern: impl Fn(Op, &mut Rewriter<'_>) -> Option<()> + Copy + Send + Sync + 'static,
) {
    patterns.add(move |op: TransferRead, rw| pattern(*op, rw));
    patterns.add(move |op: TransferWrite, rw| pattern(*op, rw));
}

/// What a transfer has besides its place.
#[derive(Clone, Copy)]
enum Payload {
    /// It reads, with this padding.
    Padding(Value),
    /// It writes this vector.
    Stored(Value),
}

impl Payload {
    fn of(ir: &Ir, op: Op) -> Self {
        match op.cast::<TransferRead>(ir) {
            Some(read) => Self::Padding(read.padding(ir)),
            None => Self::Stored(op.operand(ir, 0)),
        }
    }
}

impl Options {
    /// Whether the transfer may be lowered. Testing the bounds of a tensor can take `tensor.dim`.
    fn admits(self, ir: &Ir, transfer: &Transfer) -> bool {
        let is_measurable = || {
            let mut tested = transfer
                .dims
                .iter()
                .zip(&transfer.in_bounds)
                .filter_map(|(dim, &is_inside)| dim.filter(|_| !is_inside));
            tested.all(|dim| transfer.base_shape(ir)[dim] >= 0) || ir.op_def("tensor.dim").is_some()
        };
        transfer.keeps_element(ir)
            && transfer.dims.len() <= MAX_RANK
            && (transfer.base.ty(ir).is_memref(ir) || self.lowers_tensors && is_measurable())
    }

    /// Whether the first dimension of the transfer is to be taken off.
    fn peels(self, ir: &Ir, transfer: &Transfer) -> bool {
        transfer.dims.len() > self.target_rank && !transfer.vector(ir).is_scalable(0)
    }
}

fn lower(op: Op, rw: &mut Rewriter<'_>, options: Options) -> Option<()> {
    let transfer = Transfer::of(rw, op).filter(|it| options.admits(rw, it))?;
    let payload = Payload::of(rw, op);
    let results = if !options.peels(rw, &transfer) {
        strided::lower(rw, &transfer, payload, options)?
    } else if transfer.mask.is_some() && !transfer.mask_dims().is_sorted() {
        return permutation::sort_by_mask(op, rw);
    } else if options.unrolls {
        unrolled::lower(rw, &transfer, payload, options)?
    } else {
        looped::lower(op, rw, transfer, payload, options)?
    };
    rw.replace(op, &results);
    Some(())
}
