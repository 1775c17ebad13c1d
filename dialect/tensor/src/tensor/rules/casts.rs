//! Casts, and the ops that can take over what a cast or a constant says about sizes.

use tessir_engine::{DYNAMIC, Folded, Folder, Ir, Op, Rewriter, Shape, Value, Values};

use super::{before_cast, cast_to_shape, join, refines, replace_with_cast, reshape_result};
use crate::Destinations;
use crate::shaped::{agree, shape_of};
use crate::tensor::concat::joined_shape;
use crate::tensor::{Bitcast, Cast, Concat, Empty};

/// `read(cast(t)) = read(t)` and `write(v, cast(t)) = cast(write(v, t))`
pub(super) fn transfer_uncast(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let (position, source) = uncast_operand(op, rw)?;
    let shape = Shape::from(shape_of(rw, source));
    rw.set_operand(op, position, source);
    let result = op.result(rw, 0);
    if result.ty(rw).is_tensor(rw) {
        reshape_result(rw, result, &shape);
    }
    Some(())
}

/// The position of the first operand whose cast can be bypassed, and the source of that cast.
fn uncast_operand(op: Op, ir: &Ir) -> Option<(usize, Value)> {
    op.operands(ir).enumerate().find_map(|(at, it)| Some((at, before_cast(ir, it)?)))
}

/// `cast(x) = x` if both have one type, and likewise for a `concat` of one input
pub(crate) fn fold_same_type(op: Op, ir: &Folder<'_>) -> Option<Folded> {
    let source = op.operand(ir, 0);
    (op.operands(ir).len() == 1 && source.ty(ir) == op.result(ir, 0).ty(ir)).then(|| source.into())
}

/// `cast(cast(x)) = cast(x)` if the type between them says nothing that the other two do not
pub(crate) fn merge_casts(op: Cast, rw: &mut Rewriter<'_>) -> Option<()> {
    let (middle, dest) = (op.source(rw), op.dest(rw));
    let source = middle.defined_by::<Cast>(rw)?.source(rw);
    let known = match [source, dest].map(|it| it.ty(rw).shape(rw)) {
        [Some(from), Some(to)] => Some(join(from, to).filter(|_| from.len() == to.len())?),
        [from, to] => from.or(to).map(Shape::from),
    };
    let is_implied = middle
        .ty(rw)
        .shape(rw)
        .is_none_or(|checked| known.is_some_and(|known| join(&known, checked) == Some(known)));
    (is_implied && source != middle).then(|| rw.set_operands(op, &[source]))
}

/// `bitcast(bitcast(x)) = bitcast(x)`
pub(crate) fn merge_bitcasts(op: Bitcast, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.source(rw).defined_by::<Bitcast>(rw)?.source(rw);
    let fits = source.ty(rw).has_compatible_shape(rw, op.dest(rw).ty(rw));
    (fits && source != op.source(rw)).then(|| rw.set_operands(op, &[source]))
}

/// `cast(empty(..)) = empty(..)` if the cast says more
pub(crate) fn cast_empty(op: Cast, rw: &mut Rewriter<'_>) -> Option<()> {
    let (empty, ty) = (op.source(rw).defined_by::<Empty>(rw)?, op.dest(rw).ty(rw));
    if !refines(rw, ty, op.source(rw).ty(rw)) {
        return None;
    }
    let sizes = shape_of(rw, op.source(rw)).iter().zip(shape_of(rw, op.dest(rw)));
    let dynamic = sizes.filter(|it| *it.0 == DYNAMIC).zip(empty.dynamic_sizes(rw));
    let remaining: Values =
        dynamic.filter(|((_, new), _)| **new == DYNAMIC).map(|it| it.1).collect();
    let new = Empty::build(rw, ty, &remaining);
    rw.replace_with(op, new);
    Some(())
}

/// An op's `dynamic_sizes` that are constant go into the type of its result.
pub(crate) fn embed_sizes(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let known = |size: Value| size.constant(rw)?.as_i64(rw).filter(|&size| size >= 0);
    let (sizes, result) = (op.operand_group(rw, 0), op.result(rw, 0));
    sizes.clone().find_map(known)?;
    let (mut shape, mut remaining) = (Shape::from(shape_of(rw, result)), Values::new());
    for (size, value) in shape.iter_mut().filter(|it| **it == DYNAMIC).zip(sizes) {
        match known(value) {
            Some(constant) => *size = constant,
            None => remaining.push(value),
        }
    }
    rw.set_operand_group(op, "dynamic_sizes", &remaining);
    reshape_result(rw, result, &shape);
    Some(())
}

/// `f(cast(x)) = cast(f(x))` for an op that accepts any compatible shapes. If the operand is the
/// op's init, its result follows.
pub(crate) fn bypass_cast(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let (position, source) = uncast_operand(op, rw)?;
    let shape = Shape::from(shape_of(rw, source));
    let others = op.operands(rw).types().filter(|ty| ty.is_tensor(rw) || ty.is_memref(rw));
    if !others.filter_map(|ty| ty.shape(rw)).all(|other| agree(other, &shape)) {
        return None;
    }
    rw.set_operand(op, position, source);
    if Destinations::inits(op, rw).is_some_and(|inits| inits.positions().contains(&position)) {
        let result = op.result(rw, 0);
        reshape_result(rw, result, &shape);
    }
    Some(())
}

/// `concat(x) = cast(x)`
pub(crate) fn concat_one(op: Concat, rw: &mut Rewriter<'_>) -> Option<()> {
    let input = op.operand(rw, 0);
    (op.inputs(rw).len() == 1).then(|| replace_with_cast(rw, *op, input))
}

/// The inputs and the result of a `concat` get each size that the inputs give.
pub(crate) fn refine_concat(op: Concat, rw: &mut Rewriter<'_>) -> Option<()> {
    let (result, along, before) = (op.result(rw), op.dim(rw) as usize, rw.change_count());
    let joined = joined_shape(rw, op.inputs(rw).types(), shape_of(rw, result).len(), along).ok()?;
    let total = join(&joined, shape_of(rw, result))?;
    for (position, input) in op.inputs(rw).to_vec().into_iter().enumerate() {
        let mut shape = joined.clone();
        shape[along] = shape_of(rw, input)[along];
        if shape[..] != *shape_of(rw, input) {
            let input = cast_to_shape(rw, input, &shape);
            rw.set_operand(op, position, input);
        }
    }
    reshape_result(rw, result, &total);
    if rw.change_count() == before { None } else { Some(()) }
}
