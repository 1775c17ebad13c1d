//! What each op that makes a view does to the numbers of its source.

use tessir_dialect::{Mixed, memref, vector};
use tessir_engine::{Builder, Ir, Op};

use super::buffers::has_no_layout;
use super::layout::{Extents, View, if_equal, row_major};
use super::origins::Origins;
use crate::gpu::index;

/// Whether the first result of `op` is a view of its first operand.
pub(super) fn is_view(op: Op, ir: &Ir) -> bool {
    op.is::<memref::SubView>(ir)
        || op.is::<memref::Cast>(ir)
        || op.is::<memref::ReinterpretCast>(ir)
        || op.is::<memref::ExpandShape>(ir)
        || op.is::<memref::CollapseShape>(ir)
        || op.is::<memref::Transpose>(ir)
        || op.is::<memref::View>(ir)
        || op.is::<memref::ExtractStridedMetadata>(ir)
        || op.is::<memref::MemorySpaceCast>(ir)
        || op.is::<memref::AssumeAlignment>(ir)
        || op.is::<vector::TypeCast>(ir)
}

/// The view that `op` makes of `view`.
pub(super) fn derive(b: &mut Builder<'_>, op: Op, mut view: View, origins: &Origins) -> View {
    let ty = op.result(b, 0).ty(b);
    if let Some(op) = op.cast::<memref::SubView>(b) {
        slice(b, op, &mut view);
        view.keep(&origins.kept_dims[&*op]);
    } else if let Some(op) = op.cast::<memref::ReinterpretCast>(b) {
        view.offset = op.offset(b);
        (view.sizes, view.strides) = (op.mixed_sizes(b).collect(), op.mixed_strides(b).collect());
    } else if let Some(op) = op.cast(b) {
        expand(b, op, &mut view);
    } else if let Some(op) = op.cast(b) {
        collapse(b, op, &mut view);
    } else if let Some(op) = op.cast::<memref::Transpose>(b) {
        view.keep(&op.order(b));
    } else if let Some(op) = op.cast::<memref::View>(b) {
        let start = index::add(b, view.start, view.offset);
        view.start = index::add(b, start, Mixed::Dynamic(op.byte_shift(b)));
        view.set_sizes(b, ty, &op.dynamic_sizes(b).to_vec());
    } else if op.is::<memref::ExtractStridedMetadata>(b) {
        let numbers =
            [view.offset].into_iter().chain(view.sizes.drain(..)).chain(view.strides.drain(..));
        for (result, number) in op.results(b).to_vec().into_iter().skip(1).zip(numbers) {
            let number = number.to_value(b);
            b.replace_uses(result, number);
        }
    }
    view.element = ty.element_or_self(b);
    view.refined(b, ty)
}

fn slice(b: &mut Builder<'_>, op: memref::SubView, view: &mut View) {
    let slice = op.slice(b);
    view.offset = view.position(b, &slice.offsets);
    view.sizes = slice.sizes[..].into();
    for (stride, &step) in view.strides.iter_mut().zip(&slice.strides) {
        *stride = index::mul(b, *stride, step);
    }
}

fn expand(b: &mut Builder<'_>, op: memref::ExpandShape, view: &mut View) {
    let (sizes, mut strides) = (Extents::from(&op.mixed_sizes(b)[..]), Extents::new());
    for (group, &stride) in op.groups(b).groups().zip(&view.strides) {
        strides.extend(row_major(b, &sizes[group], stride));
    }
    (view.sizes, view.strides) = (sizes, strides);
}

/// A group has the stride of its last dimension that has more than one element.
fn collapse(b: &mut Builder<'_>, op: memref::CollapseShape, view: &mut View) {
    let (mut sizes, mut strides) = (Extents::new(), Extents::new());
    for group in op.groups(b).groups() {
        let (mut size, mut stride) = (view.sizes[group.start], view.strides[group.start]);
        for dim in group.skip(1) {
            size = index::mul(b, size, view.sizes[dim]);
            stride = if_equal(b, view.sizes[dim], 1, stride, view.strides[dim]);
        }
        sizes.push(size);
        strides.push(stride);
    }
    (view.sizes, view.strides) = (sizes, strides);
    if has_no_layout(b, op.result(b).ty(b)) {
        view.pack(b);
    }
}
