//! Copies and hints.

use tessir_engine::{Folded, Folder, Op, Rewriter, Value};

use super::before_cast;
use crate::memref::{AssumeAlignment, Cast, CopyOp, MemRefType};

/// A copy of a buffer to itself, or of no elements, does nothing.
pub(crate) fn erase_idle_copy(op: CopyOp, rw: &mut Rewriter<'_>) -> Option<()> {
    let is_empty = |it: Value| it.ty(rw).shape(rw).is_some_and(|shape| shape.contains(&0));
    (op.source(rw) == op.target(rw) || op.operands(rw).any(is_empty)).then(|| rw.erase(op))
}

/// `copy(cast(x), cast(y)) = copy(x, y)`
pub(crate) fn copy_cast_sources(op: CopyOp, rw: &mut Rewriter<'_>) -> Option<()> {
    let old = [op.source(rw), op.target(rw)];
    let new = old.map(|it| before_cast(rw, it).unwrap_or(it));
    let agree = new[0].ty(rw).has_compatible_shape(rw, new[1].ty(rw));
    (new != old && agree).then(|| rw.set_operands(op, &new))
}

/// An op that only accesses its buffers can do without their casts from ranked types.
pub(crate) fn bypass_casts(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let (position, source) = op.operands(rw).enumerate().find_map(|(position, memref)| {
        let source = memref.defined_by::<Cast>(rw)?.source(rw);
        MemRefType::of(rw, source.ty(rw))?;
        (source != memref).then_some((position, source))
    })?;
    rw.set_operand(op, position, source);
    Some(())
}

/// An alignment that has been assumed need not be assumed again.
pub(crate) fn fold_alignment(op: AssumeAlignment, ir: &Folder<'_>) -> Option<Folded> {
    let inner = op.memref(ir).defined_by::<AssumeAlignment>(ir)?;
    (inner.alignment(ir) == op.alignment(ir)).then(|| op.memref(ir).into())
}
