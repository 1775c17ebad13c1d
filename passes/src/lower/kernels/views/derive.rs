//! What each op that makes a view does to the numbers of its source.

use tessir_dialect::memref;
use tessir_engine::{Builder, Ir, Op, Result};

use super::layout::View;
use crate::lower::Environment;

/// Whether the first result of `op` is a view of its first operand.
pub(super) fn is_view(op: Op, ir: &Ir) -> bool {
    op.is::<memref::Cast>(ir)
        || op.is::<memref::MemorySpaceCast>(ir)
        || op.is::<memref::ReinterpretCast>(ir)
}

/// The view that `op` makes of `view`.
pub(super) fn derive(
    b: &mut Builder<'_>,
    op: Op,
    mut view: View,
    _env: &Environment,
) -> Result<View> {
    if let Some(op) = op.cast::<memref::ReinterpretCast>(b) {
        view.offset = op.offset(b);
        (view.sizes, view.strides) = (op.mixed_sizes(b).collect(), op.mixed_strides(b).collect());
    }
    Ok(view.refined(b, op.result(b, 0).ty(b)))
}
