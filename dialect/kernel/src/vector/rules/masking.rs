//! Rules for `mask`. No pattern sees the op in one, so these stand in for that op's own.

use tessir_dialect_core::arith::Select;
use tessir_engine::{InsertPoint, Rewriter};

use super::masks::uniform_mask;
use super::{memory, reduction, transfers};
use crate::vector::{Mask, VectorType};

/// A mask that is all set does nothing, nor does one around no op that has no `passthru`.
pub fn unwrap(op: Mask, rw: &mut Rewriter<'_>) -> Option<()> {
    let (masked, yielded) = (op.masked(rw), op.terminator(rw).values(rw).to_vec());
    let is_idle = masked.is_none() && op.passthru(rw).is_none();
    if !is_idle && uniform_mask(rw, op.mask(rw)) != Some(true) {
        return None;
    }
    if let Some(masked) = masked {
        rw.move_op(masked, InsertPoint::Before(*op));
    }
    rw.replace(op, &yielded);
    Some(())
}

/// A mask around no op chooses between what it yields and its `passthru`.
pub fn to_select(op: Mask, rw: &mut Rewriter<'_>) -> Option<()> {
    let (mask, passthru) = (op.mask(rw), op.passthru(rw)?);
    let [value] = op.terminator(rw).values(rw).to_vec()[..] else { return None };
    let fits = VectorType::of(rw, value.ty(rw))?.mask(rw) == mask.ty(rw);
    if op.masked(rw).is_some() || !fits || passthru.ty(rw) != value.ty(rw) {
        return None;
    }
    let choice = Select::build(rw, mask, value, passthru);
    rw.replace_with(op, choice);
    Some(())
}

/// The rules of the masked op that change it in place.
pub fn refine_masked(op: Mask, rw: &mut Rewriter<'_>) -> Option<()> {
    let masked = op.masked(rw)?;
    transfers::prove_bounds(masked, rw).or_else(|| memory::bypass_cast(masked, rw))
}

/// The rules for reductions of one element.
pub fn of_reduction(op: Mask, rw: &mut Rewriter<'_>) -> Option<()> {
    let masked = op.masked(rw)?;
    match masked.cast(rw) {
        Some(masked) => reduction::of_one_element(masked, rw),
        None => reduction::along_unit_dims(masked.cast(rw)?, rw),
    }
}
