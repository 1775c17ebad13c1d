//! Extracting and inserting slices.

use tessir_dialect_core::mixed::Mixed;
use tessir_dialect_kernel::vector::TransferWrite;
use tessir_dialect_kernel::views::{List, MixedList, Slice, static_numbers};
use tessir_engine::{DYNAMIC, Folded, Folder, Ir, Op, Rewriter, Shape, Value};

use super::{
    before_cast, cast_to_shape, join, refines, replace_with_cast, reshape_result, splat_like,
    splat_value,
};
use crate::shaped::shape_of;
use crate::tensor::slices::dims_of_part;
use crate::tensor::{Cast, ExtractSlice, InsertSlice};

fn lists(slice: &Slice) -> [&MixedList; 3] {
    [&slice.offsets, &slice.sizes, &slice.strides]
}

/// Whether two ops have one slice, whether its constants are numbers or operands.
fn have_same_slice(ir: &Ir, a: Op, b: Op) -> bool {
    let [a, b] = [a, b].map(|op| {
        let mut slice = Slice::of(op, ir);
        slice.embed_constants(ir);
        slice
    });
    a == b
}

/// Whether `slice` is all of a tensor of this shape.
fn is_whole(ir: &Ir, slice: &Slice, shape: &[i64]) -> bool {
    slice.is_prefix(ir)
        && slice.sizes.iter().map(|it| it.constant(ir)).eq(shape.iter().map(|&it| Some(it)))
}

/// Whether `slice` is not plainly out of the bounds of `whole`.
pub(super) fn fits(ir: &Ir, slice: &Slice, whole: Value) -> bool {
    Slice::check_bounds(shape_of(ir, whole), &lists(slice).map(|it| static_numbers(it))).is_ok()
}

fn set_slice(ir: &mut Ir, op: Op, slice: &Slice) {
    for (list, (numbers, operands)) in List::ALL.into_iter().zip(slice.split(ir)) {
        ir.set_declared_attr(op, list as usize, Some(numbers));
        ir.set_operand_group(op, list.name(), &operands);
    }
}

/// The slice of `op`, with the sizes that `shape` has for `part`, its result or what it inserts.
fn slice_with_sizes(ir: &Ir, op: Op, part: Value, shape: &[i64]) -> Slice {
    let mut slice = Slice::of(op, ir);
    for (dim, &size) in dims_of_part(op.outline(ir), shape_of(ir, part)).into_iter().zip(shape) {
        if size != DYNAMIC {
            slice.sizes[dim] = Mixed::Static(size);
        }
    }
    slice
}

/// The slice of `op` with its constant operands as numbers, and the shape that `part` then has.
fn with_constants(ir: &Ir, op: Op, whole: Value, part: Value) -> Option<(Slice, Shape)> {
    op.operands(ir).find_map(|it| it.constant(ir))?;
    let mut slice = Slice::of(op, ir);
    if !slice.embed_constants(ir) || !fits(ir, &slice, whole) {
        return None;
    }
    let (sizes, kept) =
        (static_numbers(&slice.sizes), dims_of_part(op.outline(ir), shape_of(ir, part)));
    Some((slice, kept.into_iter().map(|dim| sizes[dim]).collect()))
}

/// A slice of a splat is a splat, all of a tensor is that tensor, and `extract(insert(x, t)) = x`.
pub(crate) fn fold_extract(op: ExtractSlice, ir: &Folder<'_>) -> Option<Folded> {
    let (source, result) = (op.source(ir), op.result(ir));
    if let Some(splat) = splat_value(ir, source).and_then(|it| splat_like(ir, result, it)) {
        return Some(splat.into());
    }
    if source.ty(ir) == result.ty(ir) && is_whole(ir, &op.slice(ir), shape_of(ir, source)) {
        return Some(source.into());
    }
    let insert = source.defined_by::<InsertSlice>(ir)?;
    let is_same = insert.source(ir).ty(ir) == result.ty(ir) && have_same_slice(ir, *insert, *op);
    is_same.then(|| insert.source(ir).into())
}

/// An operand that is constant is a number in the op, and in its type.
pub(crate) fn embed_in_extract(op: ExtractSlice, rw: &mut Rewriter<'_>) -> Option<()> {
    let result = op.result(rw);
    let (slice, shape) = with_constants(rw, *op, op.source(rw), result)?;
    set_slice(rw, *op, &slice);
    reshape_result(rw, result, &shape);
    Some(())
}

/// `extract(cast(x)) = extract(x)`
pub(crate) fn extract_uncast(op: ExtractSlice, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = before_cast(rw, op.source(rw))?;
    let has_constants = op.operands(rw).any(|it| it.constant(rw).is_some());
    (!has_constants && fits(rw, &op.slice(rw), source)).then(|| rw.set_operand(op, 0, source))
}

/// `cast(extract(x)) = extract(x)` if the cast says more
pub(crate) fn cast_extracted(op: Cast, rw: &mut Rewriter<'_>) -> Option<()> {
    let (part, ty) = (op.source(rw), op.dest(rw).ty(rw));
    let extract = part.defined_by::<ExtractSlice>(rw).filter(|_| refines(rw, ty, part.ty(rw)))?;
    let (slice, source) = (slice_with_sizes(rw, *extract, part, ty.shape(rw)?), extract.source(rw));
    fits(rw, &slice, source).then(|| {
        let new = ExtractSlice::with_type(rw, ty, source, &slice);
        rw.replace_with(op, new);
    })
}

/// Inserting all of a tensor gives that one. Inserting nothing, or what is there, changes nothing.
pub(crate) fn fold_insert(op: InsertSlice, ir: &Folder<'_>) -> Option<Folded> {
    let (source, dest, slice) = (op.source(ir), op.dest(ir), op.slice(ir));
    if source.ty(ir) == dest.ty(ir) && is_whole(ir, &slice, shape_of(ir, dest)) {
        return Some(source.into());
    }
    let is_there = source
        .defined_by::<ExtractSlice>(ir)
        .is_some_and(|it| it.source(ir) == dest && have_same_slice(ir, *it, *op));
    (is_there || slice.sizes.iter().any(|it| it.constant(ir) == Some(0))).then(|| dest.into())
}

/// `insert(y, insert(x, t)) = insert(y, t)` for one slice
pub(crate) fn overwrite_insert(op: InsertSlice, rw: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.dest(rw).defined_by::<InsertSlice>(rw)?;
    let dest = inner.dest(rw);
    (dest != op.dest(rw) && have_same_slice(rw, *inner, *op)).then(|| rw.set_operand(op, 1, dest))
}

/// For both kinds of insertion: an operand that is constant is a number in the op, and in the type
/// of what it inserts.
pub(crate) fn embed_in_insert(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.operand(rw, 0);
    let (slice, shape) = with_constants(rw, op, op.operand(rw, 1), source)?;
    join(&shape, shape_of(rw, before_cast(rw, source).unwrap_or(source)))?;
    // Nothing else may stand among parallel insertions.
    let place = if op.results(rw).is_empty() { op.parent(rw)? } else { op };
    let source = cast_to_shape(&mut Rewriter::before(rw, place), source, &shape);
    rw.set_operand(op, 0, source);
    set_slice(rw, op, &slice);
    Some(())
}

/// For both kinds: `insert(cast(x), t) = insert(x, t)`
pub(crate) fn insert_uncast(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let (part, dest) = (op.operand(rw, 0), op.operand(rw, 1));
    let source = before_cast(rw, part)?;
    let slice = slice_with_sizes(rw, op, part, shape_of(rw, source));
    fits(rw, &slice, dest).then(|| {
        rw.set_operand(op, 0, source);
        set_slice(rw, op, &slice);
    })
}

/// `insert(x, cast(t)) = cast(insert(x, t))`
pub(crate) fn insert_into_uncast(op: InsertSlice, rw: &mut Rewriter<'_>) -> Option<()> {
    let (dest, source, slice) = (before_cast(rw, op.dest(rw))?, op.source(rw), op.slice(rw));
    fits(rw, &slice, dest).then(|| {
        let new = InsertSlice::of_slice(rw, source, dest, &slice).result(rw);
        replace_with_cast(rw, *op, new);
    })
}

/// `insert(extract(write(v, s)), t) = insert(write(v, extract(t)), t)` if `v` is all of `s`, and the
/// slice is at its start. Then `t` can be written in place.
pub(crate) fn write_into_slice(op: InsertSlice, rw: &mut Rewriter<'_>) -> Option<()> {
    let (part, dest) = (op.source(rw), op.dest(rw));
    let extract = part.defined_by::<ExtractSlice>(rw)?;
    let written = extract.source(rw);
    let write = written.defined_by::<TransferWrite>(rw)?;
    let (mut transfer, from, to) = (write.transfer(rw), extract.slice(rw), op.slice(rw));
    let (shape, vector) = (shape_of(rw, written), transfer.vector(rw));
    let covered = |(dim, &size): (&Option<usize>, &i64)| dim.is_some_and(|it| shape[it] == size);
    let overwrites = transfer.dims.len() == shape.len()
        && transfer.dims.iter().zip(shape_of(rw, write.value(rw))).all(covered)
        && transfer.indices.iter().all(|&it| Mixed::Dynamic(it).constant(rw) == Some(0))
        && transfer.mask.is_none()
        && transfer.keeps_element(rw)
        && !(0..shape.len()).any(|dim| vector.is_scalable(dim));
    let is_plain = from.is_prefix(rw)
        && to.strides.iter().all(|it| it.constant(rw) == Some(1))
        && from.sizes == to.sizes
        && shape_of(rw, part).len() == shape.len();
    if !overwrites || !is_plain || part.single_use(rw).and(written.single_use(rw)).is_none() {
        return None;
    }
    let (ty, value) = (part.ty(rw), write.value(rw));
    transfer.base = ExtractSlice::with_type(rw, ty, dest, &to).result(rw);
    transfer.in_bounds.fill(false);
    let new = transfer.write(rw, value).results(rw).next()?;
    rw.set_operand(op, 0, new);
    Some(())
}
