//! Subviews, transposes and views of bytes.

use tessir_dialect_core::mixed::Mixed;
use tessir_engine::affine::{AffineBuilder, AffineIds};
use tessir_engine::{Attr, DYNAMIC, Folded, Folder, Ir, Rewriter, Shape, Value, Values};

use super::{before_cast, replace_with_cast};
use crate::memref::{Cast, MemRefType, SubView, Transpose, View, can_cast};
use crate::views::{Slice, static_numbers};

fn type_of(ir: &Ir, memref: Value) -> MemRefType<'_> {
    MemRefType::expect(ir, memref.ty(ir))
}

/// `subview(x) = x` if both have one type, and that or the subview that made `x` gives the same sizes
pub(crate) fn fold_subview(op: SubView, ir: &Folder<'_>) -> Option<Folded> {
    let source = op.source(ir);
    if source.ty(ir) != op.result(ir).ty(ir) {
        return None;
    }
    let (slice, inner) = (op.slice(ir), source.defined_by::<SubView>(ir));
    let has_same_sizes = inner.is_some_and(|it| it.slice(ir).sizes == slice.sizes);
    (type_of(ir, source).is_static(ir) || has_same_sizes && slice.is_prefix(ir))
        .then(|| source.into())
}

/// Replaces `op` with a view of `slice` in `source`, unless that is plainly out of bounds.
fn retake(op: SubView, rw: &mut Rewriter<'_>, source: Value, slice: &Slice) -> Option<()> {
    let lists = [&slice.offsets, &slice.sizes, &slice.strides].map(|it| static_numbers(it));
    Slice::check_bounds(type_of(rw, source).shape, &lists).ok()?;
    let ty = SubView::infer_type(rw, source.ty(rw), slice, &op.kept_dims(rw))?;
    can_cast(rw, ty, op.result(rw).ty(rw)).then(|| {
        let view = SubView::with_type(rw, ty, source, slice).result(rw);
        replace_with_cast(rw, *op, view);
    })
}

/// An operand that is constant is a number in the op, and in its type. A stride of 0 is not.
pub(crate) fn embed_constants(op: SubView, rw: &mut Rewriter<'_>) -> Option<()> {
    op.operands(rw).find_map(|it| it.constant(rw))?;
    let (old, source) = (op.slice(rw), op.source(rw));
    let mut slice = old.clone();
    slice.embed_constants(rw);
    for (stride, &old) in slice.strides.iter_mut().zip(&old.strides) {
        if *stride == Mixed::Static(0) {
            *stride = old;
        }
    }
    if slice == old { None } else { retake(op, rw, source, &slice) }
}

/// `subview(cast(x)) = cast(subview(x))`
pub(crate) fn view_cast_source(op: SubView, rw: &mut Rewriter<'_>) -> Option<()> {
    let (source, slice) = (before_cast(rw, op.source(rw))?, op.slice(rw));
    retake(op, rw, source, &slice)
}

/// `subview(x) = cast(x)` if it takes all of `x`
pub(crate) fn drop_whole_subview(op: SubView, rw: &mut Rewriter<'_>) -> Option<()> {
    let (source, shape) = (op.source(rw), type_of(rw, op.source(rw)).shape);
    if shape != type_of(rw, op.result(rw)).shape || shape.contains(&DYNAMIC) {
        return None;
    }
    let is_whole = op.slice(rw).is_prefix(rw) && can_cast(rw, source.ty(rw), op.result(rw).ty(rw));
    is_whole.then(|| replace_with_cast(rw, *op, source))
}

/// `transpose(x) = x` for the identity
pub(crate) fn fold_transpose(op: Transpose, ir: &Folder<'_>) -> Option<Folded> {
    let is_identity = op.order(ir).is_sorted() && op.source(ir).ty(ir) == op.result(ir).ty(ir);
    is_identity.then(|| op.source(ir).into())
}

/// `transpose(transpose(x)) = transpose(x)`
pub(crate) fn merge_transposes(op: Transpose, rw: &mut Rewriter<'_>) -> Option<()> {
    let inner =
        op.source(rw).defined_by::<Transpose>(rw).filter(|it| it.source(rw) != it.result(rw))?;
    let (first, source, mut exprs) = (inner.order(rw), inner.source(rw), AffineBuilder::new());
    let order: AffineIds = op.order(rw).iter().map(|&dim| exprs.dim(first[dim] as u32)).collect();
    let permutation = Attr::affine_map(rw, exprs.map(order.len() as u32, 0, &order));
    op.set_permutation(rw, permutation);
    rw.set_operands(op, &[source]);
    Some(())
}

/// `view(x) = x` if both have one static type, and start at the same byte
pub(crate) fn fold_view(op: View, ir: &Folder<'_>) -> Option<Folded> {
    let (source, shift) = (op.source(ir), ir.constant(op.byte_shift(ir))?.as_i64(ir)?);
    let is_same = source.ty(ir) == op.result(ir).ty(ir) && op.dynamic_sizes(ir).is_empty();
    (is_same && shift == 0).then(|| source.into())
}

/// `shape` with the constants among its dynamic `sizes`, and the other sizes, if there are constants.
pub(crate) fn with_constant_sizes(
    ir: &Ir,
    shape: &[i64],
    sizes: impl Iterator<Item = Value> + Clone,
) -> Option<(Shape, Values)> {
    let known = |size: Value| size.constant(ir)?.as_i64(ir).filter(|&size| size >= 0);
    sizes.clone().find_map(known)?;
    let (mut shape, mut remaining) = (Shape::from(shape), Values::new());
    for (size, value) in shape.iter_mut().filter(|it| **it == DYNAMIC).zip(sizes) {
        match known(value) {
            Some(constant) => *size = constant,
            None => remaining.push(value),
        }
    }
    Some((shape, remaining))
}

/// `view(x)[4] : memref<?xT> = cast(view(x)[] : memref<4xT>)`
pub(crate) fn make_view_static(op: View, rw: &mut Rewriter<'_>) -> Option<()> {
    let old = type_of(rw, op.result(rw));
    let (shape, sizes) = with_constant_sizes(rw, old.shape, op.dynamic_sizes(rw))?;
    let (ty, source, shift) = (old.with(rw, &shape, None), op.source(rw), op.byte_shift(rw));
    let view = View::build(rw, ty, source, shift, &sizes).result(rw);
    replace_with_cast(rw, *op, view);
    Some(())
}

/// `view(cast(x)) = view(x)`
pub(crate) fn view_uncast_bytes(op: View, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.source(rw).defined_by::<Cast>(rw)?.source(rw);
    let is_packed = MemRefType::of(rw, source.ty(rw))?.has_identity_layout(rw);
    (is_packed && source != op.source(rw)).then(|| rw.set_operand_group(op, "source", &[source]))
}
