//! Rules for the bounds and the masks of transfers.

use tessir_dialect_core::arith;
use tessir_dialect_core::mixed::Mixed;
use tessir_engine::constraints::AttrConstraint;
use tessir_engine::{Attr, DYNAMIC, Ir, Op, Rewriter, Shape, Type};

use super::masks::uniform_mask;
use crate::vector::indexing::unflatten;
use crate::vector::transfer::BoolArray;
use crate::vector::{Transfer, VectorType};

/// The most lanes of a mask that is written out as a constant.
const MAX_MASK_LANES: i64 = 4096;

/// The constant index at which the vector's dimension `at` starts in the base.
fn start(ir: &Ir, transfer: &Transfer, at: usize) -> Option<i64> {
    Mixed::Dynamic(transfer.indices[transfer.dims[at]?]).constant(ir)
}

/// A dimension is in bounds if its start and both sizes are constants that say so. If all are, so
/// are the broadcasts.
pub fn prove_bounds(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let transfer = Transfer::of(rw, op).filter(|it| it.in_bounds.contains(&false))?;
    let (vector, shape) = (transfer.vector(rw), transfer.base_shape(rw));
    // With elements of another width, a lane is not an element.
    if transfer.base.ty(rw).element_or_self(rw).element_or_self(rw) != vector.element {
        return None;
    }
    let fits = |at: usize| {
        let (start, size) = (start(rw, &transfer, at)?, shape[transfer.dims[at]?]);
        let end = start.checked_add(vector.shape[at])?;
        Some(size != DYNAMIC && !vector.is_scalable(at) && start >= 0 && end <= size)
    };
    let mut in_bounds = transfer.in_bounds.clone();
    for (at, is_inside) in in_bounds.iter_mut().enumerate() {
        *is_inside |= fits(at) == Some(true);
    }
    if in_bounds.iter().zip(&transfer.dims).all(|(&is_inside, dim)| is_inside || dim.is_none()) {
        in_bounds.fill(true);
    }
    if in_bounds == transfer.in_bounds {
        return None;
    }
    let in_bounds = BoolArray::make(rw, in_bounds);
    rw.set_attr(op, "in_bounds", in_bounds);
    Some(())
}

/// A mask that is all set is none.
pub fn drop_full_mask(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let mask = Transfer::of(rw, op)?.mask?;
    uniform_mask(rw, mask)?.then(|| rw.set_operand_group(op, "mask", &[]))
}

/// The lanes before the start of the base are masked off, if constants say that there are any.
/// MLIR's lowerings test only for the end.
pub fn mask_negative_start(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let transfer = Transfer::of(rw, op).filter(|it| it.mask.is_none() && it.keeps_element(rw))?;
    let dims = transfer.mask_dims();
    let start =
        |&at: &usize| start(rw, &transfer, at).filter(|_| !transfer.in_bounds[at]).unwrap_or(0);
    let starts: Shape = dims.iter().map(start).collect();
    if starts.iter().all(|&it| it >= 0) || !transfer.vector(rw).is_fixed() {
        return None;
    }
    let shape: Shape = dims.iter().map(|&at| transfer.vector(rw).shape[at]).collect();
    let ty = Type::vector(rw, &shape, Type::I1).ok()?;
    let count = Some(VectorType::of(rw, ty)?.count()).filter(|&it| it <= MAX_MASK_LANES)?;
    let is_on = |flat| {
        let mut lane = unflatten(flat, &shape).into_iter().zip(&starts);
        Attr::bool(lane.all(|(at, start)| start.saturating_add(at) >= 0))
    };
    let mask = Attr::dense(rw, ty, &(0..count).map(is_on).collect::<Vec<_>>());
    let mask = arith::Constant::build(rw, mask).result(rw);
    rw.set_operand_group(op, "mask", &[mask]);
    Some(())
}
