//! Rules that follow a vector through the tensors that it is written to and read from.

use smallvec::SmallVec;
use tessir_dialect_core::mixed::Mixed;
use tessir_engine::{Folded, Folder, Ir, Rewriter, Shape, Value};

use super::MAX_STEPS;
use crate::vector::{
    Broadcast, Extent, Extents, Mask, Transfer, TransferRead, TransferWrite, Transpose, vector_of,
};

/// How far the transfer goes along each dimension of its base.
fn footprint(ir: &Ir, transfer: &Transfer) -> Extents {
    let mut extents = Extents::from_elem(Extent::UNIT, transfer.indices.len());
    for (dim, extent) in transfer.dims.iter().zip(transfer.vector(ir).extents()) {
        if let Some(dim) = *dim {
            extents[dim] = extent;
        }
    }
    extents
}

/// Whether two transfers of tensors of one type are known to share no element.
fn are_apart(ir: &Ir, a: &Transfer, b: &Transfer) -> bool {
    let ends_before = |first: &Transfer, second: &Transfer| {
        footprint(ir, first).into_iter().enumerate().any(|(dim, extent)| {
            let start =
                |it: &Transfer| Mixed::Dynamic(it.indices[dim]).constant(ir).map(i128::from);
            let gap = start(second).zip(start(first)).map(|(second, first)| second - first);
            !extent.is_scalable && gap.is_some_and(|it| it >= extent.size.into())
        })
    };
    a.keeps_element(ir) && b.keeps_element(ir) && (ends_before(a, b) || ends_before(b, a))
}

/// Whether the two have each lane at the same place, whatever their bases and masks are.
fn coincide(a: &Transfer, b: &Transfer) -> bool {
    a.indices == b.indices && a.ty == b.ty && a.dims == b.dims
}

/// The writes that made the base of `transfer`, last first.
fn earlier_writes(ir: &Ir, transfer: &Transfer) -> impl Iterator<Item = (TransferWrite, Transfer)> {
    let writer =
        |tensor: Value| tensor.defined_by::<TransferWrite>(ir).map(|it| (it, it.transfer(ir)));
    std::iter::successors(writer(transfer.base), move |(_, it)| writer(it.base)).take(MAX_STEPS)
}

/// A read gives the vector that was last written to that place.
pub fn fold_read(op: TransferRead, ir: &Folder<'_>) -> Option<Folded> {
    op.base(ir).defined_by::<TransferWrite>(ir).filter(|_| Mask::of(ir, *op).is_none())?;
    let read = op.transfer(ir);
    let (write, written) = earlier_writes(ir, &read).find(|(_, it)| !are_apart(ir, it, &read))?;
    let value = write.value(ir);
    // A masked read cannot be told from a whole one if all that was written is its padding.
    let is_padding = || {
        let splat = ir.constant(value).and_then(|it| it.as_dense(ir)?.splat_value());
        splat.is_some() && splat == ir.constant(op.padding(ir))
    };
    let masks_agree = match read.mask {
        None => written.mask.is_none(),
        Some(mask) => written.mask.is_none_or(|it| it == mask) && is_padding(),
    };
    let is_inside = !written.in_bounds.contains(&false);
    (coincide(&read, &written) && is_inside && masks_agree).then(|| value.into())
}

/// Writing back what was read changes nothing, and writing all of one tensor over another gives it.
pub fn fold_write(op: TransferWrite, ir: &Folder<'_>) -> Option<Folded> {
    op.result(ir).filter(|_| Mask::of(ir, *op).is_none())?;
    let (read, write) =
        (op.value(ir).defined_by::<TransferRead>(ir)?.transfer(ir), op.transfer(ir));
    if !coincide(&read, &write) || read.mask.is_some() || write.mask.is_some() {
        return None;
    }
    let sizes = footprint(ir, &write).into_iter().zip(write.base_shape(ir));
    let covers_all = read.is_whole()
        && write.is_whole()
        && write.keeps_element(ir)
        && read.base.ty(ir) == write.base.ty(ir)
        && sizes.into_iter().all(|(extent, &size)| extent == Extent::fixed(size))
        && write.indices.iter().all(|&it| Mixed::Dynamic(it).constant(ir) == Some(0));
    (read.base == write.base || covers_all).then(|| read.base.into())
}

/// A read of just the elements that were written is a transposed broadcast of the written vector.
pub fn read_as_broadcast(op: TransferRead, rw: &mut Rewriter<'_>) -> Option<()> {
    let write = op.base(rw).defined_by::<TransferWrite>(rw)?;
    let (read, written) = (op.transfer(rw), write.transfer(rw));
    let is_plain = |it: &Transfer| it.is_whole() && it.keeps_element(rw);
    if !is_plain(&read)
        || !is_plain(&written)
        || read.indices != written.indices
        || footprint(rw, &read) != footprint(rw, &written)
    {
        return None;
    }
    // The read's dimensions in the order of the broadcast: new ones first, and then the write's.
    let is_new = |&at: &usize| read.dims[at].is_none() || !written.dims.contains(&read.dims[at]);
    let mut order: SmallVec<[usize; 4]> = (0..read.dims.len()).filter(is_new).collect();
    for dim in &written.dims {
        order.push(read.dims.iter().position(|it| it == dim)?);
    }
    let mut permutation = Shape::from_elem(0, order.len());
    for (&at, position) in order.iter().zip(0..) {
        permutation[at] = position;
    }

    let vector = read.vector(rw);
    let extents: Extents = order.iter().map(|&at| vector.extent(at)).collect();
    let (ty, value) = (vector_of(rw, &extents, vector.element), write.value(rw));
    let broadcast = Broadcast::build(rw, ty, value).vector(rw);
    let transpose = Transpose::by(rw, broadcast, &permutation);
    rw.replace_with(op, transpose);
    Some(())
}

/// A write is skipped if a later one covers it, and nothing sees the tensors between them.
pub fn skip_overwritten(op: TransferWrite, rw: &mut Rewriter<'_>) -> Option<()> {
    op.base(rw).defined_by::<TransferWrite>(rw)?;
    let (last, mut next) = (op.transfer(rw), op);
    let mut skipped = None;
    for (write, earlier) in earlier_writes(rw, &last) {
        if coincide(&earlier, &last) && earlier.mask == last.mask && write != op {
            skipped = Some(earlier.base);
            break;
        }
        write.result(rw)?.single_use(rw).filter(|_| are_apart(rw, &earlier, &last))?;
        next = write;
    }
    let base = skipped.filter(|&it| it != next.base(rw))?;
    rw.set_operand(next, 1, base);
    Some(())
}
