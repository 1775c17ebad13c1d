//! Ops that only copy: identities, transposes and broadcasts.

use tessir_dialect_core::mixed;
use tessir_dialect_kernel::views::MixedList;
use tessir_engine::{Attr, Ir, Op, Rewriter, Shape, Values};

use crate::linalg::maps::map_of;
use crate::linalg::{Broadcast, CopyOp, StructuredOp, Transpose};
use crate::shaped::shape_of;
use crate::tensor::{Empty, can_cast, cast_to, sizes_of};

/// An op that yields elements of its operands, each at its own position, gives those operands.
pub(crate) fn erase_identity(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let body = op.region(rw, 0).entry(rw).filter(|it| it.first_op(rw) == it.last_op(rw))?;
    let op = StructuredOp::of(op, rw)?;
    let maps = op.indexing_maps(rw);
    if maps.iter().any(|&map| map != maps[0]) || !map_of(rw, *maps.first()?).is_permutation() {
        return None;
    }
    let operand = |value| op.operands(rw).get(body.arguments(rw).position(|it| it == value)?);
    let sources = op.yielded(rw).map(operand).collect::<Option<Values>>()?;
    if op.has_buffers(rw) {
        return op.inits(rw).eq(sources).then(|| rw.erase(*op));
    }
    let pairs: Vec<_> = sources.into_iter().zip(op.results(rw).types()).collect();
    if !pairs
        .iter()
        .all(|&(source, ty)| source.ty(rw).is_tensor(rw) && can_cast(rw, source.ty(rw), ty))
    {
        return None;
    }
    let results: Values = pairs.into_iter().map(|(source, ty)| cast_to(rw, source, ty)).collect();
    rw.replace(*op, &results);
    Some(())
}

/// Copying something to itself changes nothing.
pub(crate) fn erase_self_copy(op: CopyOp, rw: &mut Rewriter<'_>) -> Option<()> {
    let kept: Values = op.inputs(rw).take(op.outputs(rw).len()).collect();
    op.inputs(rw).eq(op.inits(rw)).then(|| rw.replace(op, &kept))
}

fn numbers(ir: &Ir, array: Attr) -> Shape {
    mixed::numbers(ir, array).collect()
}

/// `transpose(transpose(x)) = transpose(x)`
pub(crate) fn merge_transposes(op: Transpose, rw: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.input(rw).defined_by::<Transpose>(rw).filter(|&it| it != op)?;
    let (first, source) = (numbers(rw, inner.permutation(rw)), inner.input(rw));
    let both: Shape =
        numbers(rw, op.permutation(rw)).iter().map(|&dim| first[dim as usize]).collect();
    let permutation = Attr::i64_array(rw, &both);
    op.set_permutation(rw, permutation);
    rw.set_operand(op, 0, source);
    Some(())
}

/// The dimensions of the init of `op` that its input has.
fn kept_dims(op: Broadcast, ir: &Ir) -> Shape {
    let added = numbers(ir, op.dimensions(ir));
    (0..shape_of(ir, op.init(ir)).len() as i64).filter(|dim| !added.contains(dim)).collect()
}

/// `broadcast(broadcast(x)) = broadcast(x)`
pub(crate) fn merge_broadcasts(op: Broadcast, rw: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.input(rw).defined_by::<Broadcast>(rw).filter(|&it| it != op)?;
    let (kept, mut added, source) =
        (kept_dims(op, rw), numbers(rw, op.dimensions(rw)), inner.input(rw));
    added.extend(numbers(rw, inner.dimensions(rw)).iter().map(|&dim| kept[dim as usize]));
    added.sort_unstable();
    let dimensions = Attr::i64_array(rw, &added);
    op.set_dimensions(rw, dimensions);
    rw.set_operand(op, 0, source);
    Some(())
}

/// `transpose(broadcast(x)) = broadcast(transpose(x))`, which moves fewer elements
pub(crate) fn transpose_before_broadcast(op: Transpose, rw: &mut Rewriter<'_>) -> Option<()> {
    op.input(rw).single_use(rw)?;
    let inner = op.input(rw).defined_by::<Broadcast>(rw)?;
    let (source, init) = (inner.input(rw), op.init(rw));
    let (permutation, kept) = (numbers(rw, op.permutation(rw)), kept_dims(inner, rw));
    let position = |list: &[i64], dim: i64| Some(list.iter().position(|&it| it == dim)? as i64);
    let order: Shape = permutation.iter().filter_map(|&dim| position(&kept, dim)).collect();
    let added = numbers(rw, inner.dimensions(rw));
    let added: Shape = added.iter().filter_map(|&dim| position(&permutation, dim)).collect();

    let (sizes, element) = (sizes_of(rw, source), source.ty(rw).element_or_self(rw));
    let sizes: MixedList = order.iter().map(|&dim| sizes[dim as usize]).collect();
    let empty = Empty::with_sizes(rw, &sizes, element).result(rw);
    let moved = Transpose::with_body(rw, source, empty, &order).result(rw, 0);
    let new = Broadcast::with_body(rw, moved, init, &added);
    rw.replace_with(op, new);
    Some(())
}
