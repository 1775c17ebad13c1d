//! Passes that decide, before bufferization, where each `tensor.empty` goes.

use tessir_dialect::bufferization::{AllocTensor, MaterializeInDestination, ToTensor};
use tessir_dialect::tensor::{
    self, Empty, ExtractSlice, InsertSlice, ParallelInsertSlice, cast_to,
};
use tessir_dialect::views::Slice;
use tessir_dialect::{Destinations, scf};
use tessir_engine::analysis::Dominance;
use tessir_engine::rewrite::Patterns;
use tessir_engine::{
    Builder, Components, Definition, Ir, Op, PassContext, PassDef, Result, Use, Value,
};

use crate::greedy::GreedyPass;

/// Replaces each `tensor.empty` with a `bufferization.alloc_tensor`.
pub static EMPTY_TENSOR_TO_ALLOC_TENSOR: PassDef = PassDef {
    title: "EmptyTensorToAllocTensorPass",
    is_divisible: true,
    ..PassDef::new("empty-tensor-to-alloc-tensor", "Turn tensor.empty into alloc_tensor", |_| {
        let mut patterns = Patterns::default();
        patterns.add_general(|op: Op, rw| {
            let empty = op.cast::<Empty>(rw)?;
            let (ty, sizes) = (empty.result(rw).ty(rw), empty.dynamic_sizes(rw).to_vec());
            let alloc = AllocTensor::build(rw, ty, &sizes, None, None);
            rw.replace_with(op, alloc);
            Some(())
        });
        Ok(GreedyPass::boxed(patterns))
    })
};

/// Makes what starts from a `tensor.empty`, and is inserted somewhere, start from that place.
pub static ELIMINATE_EMPTY_TENSORS: PassDef = PassDef {
    title: "EmptyTensorEliminationPass",
    is_divisible: true,
    ..PassDef::new("eliminate-empty-tensors", "Compute tensors where they are inserted", |_| {
        Ok(Box::new(eliminate))
    })
};

fn eliminate(_: Op, ir: &mut Ir, cx: &mut PassContext<'_>) -> Result {
    // For each tensor that is a changed copy of an empty one, the use of that which it started from.
    let (mut starts, mut dominance) = (Components::<Value, Use>::new(), Dominance::default());
    for op in cx.walk(ir).collect::<Vec<_>>() {
        let start_of = |starts: &Components<Value, Use>, ir: &Ir, position| {
            let operand = op.operand(ir, position);
            let own = operand.defined_by::<Empty>(ir).map(|_| Use { op, position });
            own.or(starts.get(operand).copied())
        };
        let is_insertion = op.is::<InsertSlice>(ir)
            || op.is::<ParallelInsertSlice>(ir)
            || op.is::<MaterializeInDestination>(ir);
        if is_insertion && let Some(start) = start_of(&starts, ir, 0) {
            start_in_place(ir, &mut dominance, op, start);
        }
        for (position, result) in changed_copies(op, ir) {
            if let Some(start) = start_of(&starts, ir, position) {
                starts.insert(result, start);
            }
        }
    }
    Ok(())
}

/// Each result of `op` that has the sizes of an operand and takes its place, with its position.
fn changed_copies(op: Op, ir: &Ir) -> impl Iterator<Item = (usize, Value)> {
    let is_loop = op.is::<scf::For>(ir);
    let operands = Destinations::inits(op, ir)
        .or_else(|| Some(op.cast::<scf::For>(ir)?.inits(ir)))
        .or_else(|| Some(op.cast::<scf::Forall>(ir)?.shared(ir)))
        .or_else(|| op.is::<tensor::Cast>(ir).then(|| op.operands(ir)))
        .filter(|it| it.len() == op.results(ir).len());
    let pairs = operands.into_iter().flat_map(move |it| it.positions().zip(op.results(ir)));
    // A trip of a loop can change a dynamic size.
    pairs.filter(move |it| !is_loop || it.1.ty(ir).element_count(ir).is_some())
}

/// Gives `start` the part of its destination that `insertion` overwrites, if that is known in time.
fn start_in_place(ir: &mut Ir, dominance: &mut Dominance, insertion: Op, start: Use) -> Option<()> {
    let empty = start.op.operand(ir, start.position).defined_by::<Empty>(ir)?;
    // An insertion that may not run says nothing of whether its slice is in bounds.
    let threads = insertion.parent(ir).filter(|it| it.is::<scf::InParallel>(ir));
    if start.op.block(ir) != threads.unwrap_or(insertion).block(ir) {
        return None;
    }
    let (needed, ty) = (insertion.operands(ir).skip(1), empty.result(ir).ty(ir));
    let after = |value: Value| match value.definition(ir) {
        Definition::Result(op, _) => op.next(ir),
        Definition::Argument(block, _) => block.first_op(ir),
    };
    let mut places = [*empty].into_iter().chain(needed.clone().filter_map(after));
    let place = places.find(|&place| {
        (place.contains(ir, start.op) || dominance.runs_before(ir, place, start.op))
            && needed.clone().all(|it| dominance.is_available(ir, it, place))
    })?;
    let b = &mut Builder::before(ir, place);
    b.location = empty.location(b);
    let (source, dest) = (insertion.operand(b, 0).ty(b), insertion.operand(b, 1));
    let whole = insertion.cast::<MaterializeInDestination>(b);
    if !tensor::can_cast(b, source, ty) || whole.is_some() && dest.ty(b).shape(b) != source.shape(b)
    {
        return None;
    }
    let part = match whole {
        None => {
            let slice = Slice::of(insertion, b);
            ExtractSlice::with_type(b, source, dest, &slice).result(b)
        }
        Some(_) if dest.ty(b).is_tensor(b) => dest,
        Some(whole) if whole.restrict(b) => {
            let tensor = ToTensor::build(b, source, dest);
            tensor.set_restrict(b, true);
            tensor.set_writable(b, true);
            whole.set_restrict(b, false);
            tensor.tensor(b)
        }
        Some(_) => return None,
    };
    let part = cast_to(b, part, ty);
    b.set_operand(start.op, start.position, part);
    Some(())
}
