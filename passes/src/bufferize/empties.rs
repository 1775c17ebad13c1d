//! Passes that decide, before bufferization, where each `tensor.empty` goes.

use tessir_dialect::bufferization::{AllocTensor, MaterializeInDestination, ToTensor};
use tessir_dialect::tensor::{
    self, Empty, ExtractSlice, InsertSlice, ParallelInsertSlice, cast_to,
};
use tessir_dialect::views::Slice;
use tessir_dialect::{Destinations, scf};
use tessir_engine::rewrite::Patterns;
use tessir_engine::{
    Builder, Components, Effects, InsertPoint, Ir, Op, PassContext, PassDef, Result, Use, Value,
    Values,
};

use crate::greedy::GreedyPass;

/// The most ops that are moved up so that the place of one insertion is known in time.
const MOST_MOVED: usize = 16;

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
    let (mut starts, mut order) = (Components::<Value, Use>::new(), Order::default());
    let ops: Vec<Op> = cx.walk(ir).collect();
    for (number, &op) in ops.iter().enumerate() {
        order.numbers.insert(op, number);
    }
    for op in ops {
        let start_of = |starts: &Components<Value, Use>, ir: &Ir, position| {
            let operand = op.operand(ir, position);
            let own = operand.defined_by::<Empty>(ir).map(|_| Use { op, position });
            own.or(starts.get(operand).copied())
        };
        let is_insertion = op.is::<InsertSlice>(ir)
            || op.is::<ParallelInsertSlice>(ir)
            || op.is::<MaterializeInDestination>(ir);
        if is_insertion && let Some(start) = start_of(&starts, ir, 0) {
            start_in_place(ir, &mut order, op, start);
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
fn start_in_place(ir: &mut Ir, order: &mut Order, insertion: Op, start: Use) -> Option<()> {
    let empty = start.op.operand(ir, start.position).defined_by::<Empty>(ir)?;
    // An insertion that may not run says nothing of whether its slice is in bounds.
    let threads = insertion.parent(ir).filter(|it| it.is::<scf::InParallel>(ir));
    if start.op.block(ir) != threads.unwrap_or(insertion).block(ir) {
        return None;
    }
    let (ty, whole) = (empty.result(ir).ty(ir), insertion.cast::<MaterializeInDestination>(ir));
    let (source, dest) = (insertion.operand(ir, 0).ty(ir), insertion.operand(ir, 1));
    let is_fit = |it: MaterializeInDestination| {
        dest.ty(ir).shape(ir) == source.shape(ir) && (dest.ty(ir).is_tensor(ir) || it.restrict(ir))
    };
    if !tensor::can_cast(ir, source, ty) || !whole.is_none_or(is_fit) {
        return None;
    }
    let needed = insertion.operands(ir).skip(1).collect();
    order.bring_before(ir, needed, start.op)?;
    let b = &mut Builder::before(ir, start.op);
    b.location = empty.location(b);
    let part = match whole {
        None => {
            let slice = Slice::of(insertion, b);
            ExtractSlice::with_type(b, source, dest, &slice).result(b)
        }
        Some(_) if dest.ty(b).is_tensor(b) => dest,
        Some(whole) => {
            let tensor = ToTensor::build(b, source, dest);
            tensor.set_restrict(b, true);
            tensor.set_writable(b, true);
            whole.set_restrict(b, false);
            tensor.tensor(b)
        }
    };
    let part = cast_to(b, part, ty);
    b.set_operand(start.op, start.position, part);
    Some(())
}

/// Where the ops were when the pass began, and where those that it has moved are.
#[derive(Default)]
struct Order {
    numbers: Components<Op, usize>,
    /// The number of the op that each has been moved up to.
    moved_before: Components<Op, usize>,
}

impl Order {
    /// Makes `needed`, which a later op in its block uses, available at `place`, if that can be done.
    fn bring_before(&mut self, ir: &mut Ir, mut needed: Values, place: Op) -> Option<()> {
        let number = *self.numbers.get(place).filter(|_| !self.moved_before.contains(place))?;
        let mut late = Vec::new();
        while let Some(value) = needed.pop() {
            let Some(op) = value.defining_op(ir).filter(|it| it.block(ir) == place.block(ir))
            else {
                continue;
            };
            let own = *self.numbers.get(op)?;
            let is_early =
                own < number || self.moved_before.get(op).is_some_and(|&it| it <= number);
            if is_early || late.contains(&(own, op)) {
                continue;
            }
            let can_move = op != place
                && op.region_count(ir) == 0
                && op.is_speculatable(ir)
                && op.effects(ir) == Effects::NONE;
            if !can_move || late.len() == MOST_MOVED {
                return None;
            }
            late.push((own, op));
            needed.extend(op.operands(ir));
        }
        late.sort_by_key(|it| it.0);
        for (_, op) in late {
            ir.move_op(op, InsertPoint::Before(place));
            self.moved_before.insert(op, number);
        }
        Some(())
    }
}
