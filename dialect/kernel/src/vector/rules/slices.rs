//! Rules for the strided slices.

use tessir_engine::{Folded, Folder, Ir, Rewriter, Shape, Value};

use super::splats::replace_with_broadcast;
use super::{MAX_INSERTED_INTO, MAX_STEPS, dense, of_uniform, tabulate};
use crate::vector::indexing::{flatten, shifted, unflatten, within};
use crate::vector::{
    Broadcast, Extent, Extract, ExtractStridedSlice, InsertStridedSlice, ShapeCast, VectorType,
};

/// A box is all of the vector, or the one that was just put there, or part of a constant.
pub fn fold_extract(op: ExtractStridedSlice, ir: &Folder<'_>) -> Option<Folded> {
    let (source, result, offsets) = (op.source(ir), op.result(ir), op.offsets(ir));
    if source.ty(ir) == result.ty(ir) {
        return Some(source.into());
    }
    if let Some(insert) = source.defined_by::<InsertStridedSlice>(ir)
        && insert.value(ir).ty(ir) == result.ty(ir)
        && insert.offsets(ir) == offsets
    {
        return Some(insert.value(ir).into());
    }
    of_uniform(ir, source, result).or_else(|| {
        let elements = dense(ir, source)?;
        let [whole, part] = [source, result].map(|it| VectorType::of_value(ir, it).shape);
        let index = |at| flatten(&shifted(unflatten(at, part), &offsets), whole);
        Some(tabulate(ir, result, |at| elements.get(index(at) as usize)))
    })
}

/// Replacing all of a vector gives the new value, putting a box back changes nothing, and a
/// constant in a constant is a constant.
pub fn fold_insert(op: InsertStridedSlice, ir: &Folder<'_>) -> Option<Folded> {
    let (value, dest, offsets) = (op.value(ir), op.dest(ir), op.offsets(ir));
    if value.ty(ir) == dest.ty(ir) {
        return Some(value.into());
    }
    if let Some(extract) = value.defined_by::<ExtractStridedSlice>(ir)
        && extract.source(ir) == dest
        && extract.offsets(ir) == offsets
    {
        return Some(dest.into());
    }
    let (old, new) = (dense(ir, dest)?, dense(ir, value)?);
    let [whole, part] = [dest, value].map(|it| VectorType::of_value(ir, it));
    if !whole.is_fixed() || whole.count() > MAX_INSERTED_INTO {
        return None;
    }
    let element = |at| match within(&unflatten(at, whole.shape), &offsets, part.shape) {
        Some(inner) => new.get(flatten(&inner, part.shape) as usize),
        None => old.get(at as usize),
    };
    Some(tabulate(ir, op.result(ir), element))
}

/// The offsets and the sizes of the box, along all dimensions.
fn bounds(op: ExtractStridedSlice, ir: &Ir) -> (Shape, Shape) {
    let (mut offsets, sizes) = (op.offsets(ir), VectorType::of_value(ir, op.result(ir)).shape);
    offsets.resize(sizes.len(), 0);
    (offsets, sizes.into())
}

fn slice(rw: &mut Rewriter<'_>, source: Value, offsets: Shape, sizes: Shape) -> Value {
    let (ty, strides) =
        (VectorType::of_value(rw, source).resized(rw, &sizes), Shape::from_elem(1, sizes.len()));
    ExtractStridedSlice::build(rw, ty, source, offsets, sizes, strides).result(rw)
}

/// A box is taken from the last inserted one that it meets, if it is all in that.
pub fn of_inserted(op: ExtractStridedSlice, rw: &mut Rewriter<'_>) -> Option<()> {
    let inserter = |vector: Value| vector.defined_by::<InsertStridedSlice>(rw);
    let (last, (offsets, sizes)) = (inserter(op.source(rw))?, bounds(op, rw));
    for insert in std::iter::successors(Some(last), |it| inserter(it.dest(rw))).take(MAX_STEPS) {
        let value = insert.value(rw);
        let part =
            Some(VectorType::of_value(rw, value).shape).filter(|it| it.len() == sizes.len())?;
        let inner: Shape =
            offsets.iter().zip(insert.offsets(rw)).map(|(own, other)| own - other).collect();
        let dims = || inner.iter().zip(&sizes).zip(part);
        if dims().any(|((&start, size), &whole)| start >= whole || start + size <= 0) {
            continue;
        }
        if !dims().all(|((&start, size), &whole)| start >= 0 && start + size <= whole) {
            return None;
        }
        let slice = slice(rw, value, inner, sizes);
        rw.replace(op, &[slice]);
        return Some(());
    }
    None
}

/// A box of `broadcast(x)` is a broadcast of a box of `x`.
pub fn of_broadcast(op: ExtractStridedSlice, rw: &mut Rewriter<'_>) -> Option<()> {
    let mut source = op.source(rw).defined_by::<Broadcast>(rw)?.source(rw);
    let (from, (offsets, sizes)) = (VectorType::of_value(rw, source), bounds(op, rw));
    let added = sizes.len() - from.rank();
    let own = |dim| match from.extent(dim) {
        Extent::UNIT => (0, 1),
        _ => (offsets[added + dim], sizes[added + dim]),
    };
    let (offsets, sizes): (Shape, Shape) = (0..from.rank()).map(own).unzip();
    if sizes[..] != *from.shape {
        source = slice(rw, source, offsets, sizes);
    }
    replace_with_broadcast(*op, source, rw)
}

/// A box that is all of an inner vector is an `extract` of that, with outer dimensions of size 1.
pub fn to_extract(op: ExtractStridedSlice, rw: &mut Rewriter<'_>) -> Option<()> {
    let (source, sizes, ty) = (op.source(rw), op.sizes(rw), op.result(rw).ty(rw));
    let whole = Some(VectorType::of_value(rw, source)).filter(|it| it.is_fixed())?;
    let mut depth = 1 + sizes.iter().zip(whole.shape).rposition(|(own, all)| own != all)?;
    if depth == whole.rank() || sizes[..depth].iter().any(|&it| it != 1) {
        return None;
    }
    while depth + 1 < sizes.len() && sizes[depth] == 1 {
        depth += 1;
    }
    let (inner, position) =
        (whole.inner(depth).vector_or_scalar(rw), op.offsets(rw)[..depth].into());
    let part = Extract::build(rw, inner, source, &[], position).result(rw);
    let cast = ShapeCast::build(rw, ty, part);
    rw.replace_with(op, cast);
    Some(())
}
