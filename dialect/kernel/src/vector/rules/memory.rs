//! Rules for loads and stores, masked or not.

use tessir_engine::{Ir, Op, Rewriter, Type, Value, Values};

use super::masks::uniform_mask;
use crate::memref::{Cast, MemRefType};
use crate::vector::{
    CompressStore, ExpandLoad, Gather, Load, MaskedLoad, MaskedStore, Scatter, Step, Store,
    TransferRead, TransferWrite, VectorType,
};

/// The operands that the ops with a mask have in common. The vector is stored, or passed through.
struct Masked {
    base: Value,
    mask: Value,
    vector: Value,
    indices: Values,
    alignment: Option<i64>,
}

impl Masked {
    fn of(op: Op, ir: &Ir) -> Self {
        let count = op.operands(ir).len();
        let [base, mask, vector] = [0, count - 2, count - 1].map(|at| op.operand(ir, at));
        let alignment = op.stored_attr(ir, 0).and_then(|it| it.as_i64(ir));
        Self { base, mask, vector, indices: op.operand_group(ir, 1).to_vec(), alignment }
    }

    /// Whether the lanes of the vector would be next to each other in the base.
    fn is_contiguous(&self, ir: &Ir) -> bool {
        has_unit_stride(ir, self.base.ty(ir))
            && VectorType::of_value(ir, self.vector).rank() <= self.indices.len()
    }
}

fn has_unit_stride(ir: &Ir, ty: Type) -> bool {
    let strides = MemRefType::of(ir, ty).and_then(|it| it.strides(ir));
    strides.is_some_and(|it| matches!(it.strides[..], [] | [.., 1]))
}

/// An access to `memref.cast(x)` is an access to `x`, if that is ranked and keeps a unit stride that
/// the op needs.
pub fn bypass_cast(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let at = op.operand_group(rw, op.def(rw).operand_group("base")?).positions().start;
    let base = op.operand(rw, at);
    let source = base.defined_by::<Cast>(rw)?.source(rw);
    MemRefType::of(rw, source.ty(rw))?;
    let takes_any_stride = op.is::<TransferRead>(rw) || op.is::<TransferWrite>(rw);
    let keeps_stride = has_unit_stride(rw, source.ty(rw)) || !has_unit_stride(rw, base.ty(rw));
    (source != base && (takes_any_stride || keeps_stride)).then(|| rw.set_operand(op, at, source))
}

/// With a clear mask, a load gives what it passes through and a store does nothing.
pub fn with_clear_mask(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let access = Masked::of(op, rw);
    if uniform_mask(rw, access.mask)? {
        return None;
    }
    match op.results(rw).get(0) {
        None => rw.erase(op),
        Some(_) if op.is::<Scatter>(rw) => rw.replace(op, &[access.base]),
        Some(_) => rw.replace(op, &[access.vector]),
    }
    Some(())
}

/// With a mask that is all set, a load or a store is a plain one.
pub fn with_full_mask(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let access = Masked::of(op, rw);
    let is_packed = op.is::<ExpandLoad>(rw) || op.is::<CompressStore>(rw);
    let is_row = VectorType::of_value(rw, access.vector).rank() == 1;
    if !uniform_mask(rw, access.mask)? || !access.is_contiguous(rw) || is_packed && !is_row {
        return None;
    }
    let Masked { base, vector, ref indices, alignment, .. } = access;
    let plain = if op.results(rw).is_empty() {
        *Store::build(rw, vector, base, indices).set_alignment(rw, alignment)
    } else {
        let ty = vector.ty(rw);
        *Load::build(rw, ty, base, indices).set_alignment(rw, alignment)
    };
    rw.replace_with(op, plain);
    Some(())
}

/// Whether `offsets` is the row 0, 1, 2 and so on.
fn counts_up(ir: &Ir, offsets: Value) -> bool {
    let constant = offsets.constant(ir).and_then(|it| it.as_dense(ir)?.ints());
    let ty = VectorType::of_value(ir, offsets);
    let is_sequence =
        constant.is_some_and(|it| it.zip(0..).all(|(it, at)| it.to_i64() == Some(at)));
    ty.rank() == 1 && ty.is_fixed() && (is_sequence || offsets.defined_by::<Step>(ir).is_some())
}

/// A gather at the offsets 0, 1, 2 and so on is a masked load.
pub fn contiguous_gather(op: Gather, rw: &mut Rewriter<'_>) -> Option<()> {
    let access = Masked::of(*op, rw);
    if !counts_up(rw, op.offsets(rw)) || !access.is_contiguous(rw) {
        return None;
    }
    let ty = access.vector.ty(rw);
    let load = MaskedLoad::build(rw, ty, access.base, &access.indices, access.mask, access.vector);
    load.set_alignment(rw, access.alignment);
    rw.replace_with(op, load);
    Some(())
}

/// A scatter at the offsets 0, 1, 2 and so on is a masked store.
pub fn contiguous_scatter(op: Scatter, rw: &mut Rewriter<'_>) -> Option<()> {
    let access = Masked::of(*op, rw);
    if !counts_up(rw, op.offsets(rw)) || !access.is_contiguous(rw) {
        return None;
    }
    let store = MaskedStore::build(rw, access.base, &access.indices, access.mask, access.vector);
    store.set_alignment(rw, access.alignment);
    rw.erase(op);
    Some(())
}
