//! The loops of `scf` that carry or share tensors.

use tessir_dialect_core::scf::{For, Forall, InParallel, block_of, terminator_of};
use tessir_dialect_kernel::views::Slice;
use tessir_engine::{Block, InsertPoint, Ir, Op, Rewriter, Shape, Value};

use super::slices::fits;
use super::{before_cast, reshape_result};
use crate::Destinations;
use crate::shaped::shape_of;
use crate::tensor::{Cast, InsertSlice, ParallelInsertSlice, cast_to};

/// The initial value of `tensor`, if that is a result of an `scf.forall`.
pub(super) fn shared_init(ir: &Ir, tensor: Value) -> Option<Value> {
    let op = tensor.defined_by::<Forall>(ir)?;
    op.shared(ir).get(op.results(ir).position(|it| it == tensor)?)
}

/// Whether the tensor that `op` carries at `position` plainly has the same sizes in each iteration.
fn keeps_sizes(ir: &Ir, op: For, position: usize) -> bool {
    let mut loops = vec![(op, position)];
    while let Some((op, position)) = loops.pop() {
        let (body, exit) = (op.body(ir), terminator_of::<Op>(op.body(ir), ir));
        let mut tensor = exit.operand(ir, position);
        while Some(tensor) != op.carried(ir).get(position) {
            let Some(maker) = tensor.defining_op(ir).filter(|_| tensor.region(ir) == Some(body))
            else {
                return false;
            };
            let origin = if let Some(inner) = maker.cast::<For>(ir) {
                let position = inner.results(ir).position(|it| it == tensor);
                loops.extend(position.map(|position| (inner, position)));
                position.and_then(|position| inner.inits(ir).get(position))
            } else if let Some(cast) = maker.cast::<Cast>(ir) {
                Some(cast.source(ir))
            } else {
                Destinations::init_of(tensor, ir).or_else(|| shared_init(ir, tensor))
            };
            let Some(origin) = origin else { return false };
            tensor = origin;
        }
    }
    true
}

/// Makes a loop start from `source` for the operand at `operand`, whose `argument` and `result` get
/// its type. Their users get casts.
fn start_from(rw: &mut Rewriter<'_>, op: Op, operand: usize, source: Value, values: [Value; 2]) {
    let ([argument, result], shape) = (values, Shape::from(shape_of(rw, source)));
    let (old, new, body) = (argument.ty(rw), source.ty(rw), body_of(rw, op));
    rw.set_operand(op, operand, source);
    rw.set_type(argument, new);
    let cast = Cast::build(&mut rw.at(InsertPoint::Start(body)), old, argument);
    let dest = cast.dest(rw);
    let is_written = |ir: &Ir, op: Op, position| op.is::<ParallelInsertSlice>(ir) && position == 1;
    rw.replace_uses_if(argument, dest, |ir, it| {
        it.op != *cast && !is_written(ir, it.op, it.position)
    });
    reshape_result(rw, result, &shape);
}

fn body_of(ir: &Ir, op: Op) -> Block {
    block_of(op.region(ir, 0), ir)
}

/// `for(cast(x)) = cast(for(x))`, unless the body may give the tensor other sizes
pub(super) fn carry_uncast(op: For, rw: &mut Rewriter<'_>) -> Option<()> {
    let (position, source) = op.inits(rw).enumerate().find_map(|(position, init)| {
        Some((position, before_cast(rw, init).filter(|_| keeps_sizes(rw, op, position))?))
    })?;
    let (exit, ty) = (terminator_of::<Op>(op.body(rw), rw), source.ty(rw));
    let (operand, argument) =
        (op.inits(rw).positions().start + position, op.carried(rw).get(position)?);
    let result = op.result(rw, position);
    start_from(rw, *op, operand, source, [argument, result]);
    let next = exit.operand(rw, position);
    let next = cast_to(&mut rw.at(InsertPoint::Before(exit)), next, ty);
    rw.set_operand(exit, position, next);
    Some(())
}

/// `forall(cast(x)) = cast(forall(x))`
pub(super) fn share_uncast(op: Forall, rw: &mut Rewriter<'_>) -> Option<()> {
    let arguments = op.body(rw).arguments(rw).skip(op.rank(rw));
    let mut shared = op.shared(rw).zip(arguments).enumerate();
    let (position, source, argument) = shared.find_map(|(position, (init, argument))| {
        let source = before_cast(rw, init)?;
        let mut writes =
            argument.users(rw).filter(|it| it.parent(rw) == body_of(rw, *op).last_op(rw));
        let stays_valid =
            |it: Op| it.is::<ParallelInsertSlice>(rw) && fits(rw, &Slice::of(it, rw), source);
        writes.all(stays_valid).then_some((position, source, argument))
    })?;
    let (operand, result) = (op.shared(rw).positions().start + position, op.result(rw, position));
    start_from(rw, *op, operand, source, [argument, result]);
    Some(())
}

/// An `scf.forall` without loops is its body, with a plain insertion for each parallel one.
pub(super) fn inline_only_thread(op: Forall, rw: &mut Rewriter<'_>) -> Option<()> {
    if op.rank(rw) > 0 || !op.mapping(rw).is_none_or(<[_]>::is_empty) {
        return None;
    }
    let (body, exit) = (body_of(rw, *op), terminator_of::<InParallel>(op.body(rw), rw));
    let write = |it: Op| {
        let write = it.cast::<ParallelInsertSlice>(rw)?;
        Some((write, body.arguments(rw).position(|it| it == write.dest(rw))?))
    };
    let writes = exit.body(rw).ops(rw).map(write).collect::<Option<Vec<_>>>()?;
    let mut tensors = op.shared(rw).to_vec();
    rw.inline_block(body, InsertPoint::Before(*op), &tensors);
    for (write, position) in writes {
        let (source, slice) = (write.source(rw), Slice::of(*write, rw));
        tensors[position] = InsertSlice::of_slice(rw, source, tensors[position], &slice).result(rw);
    }
    rw.erase(exit);
    rw.replace(op, &tensors);
    Some(())
}
