//! The folds and patterns of the affine ops.

pub(super) mod control;
pub(super) mod extrema;
pub(super) mod indexing;
pub(super) mod maps;

use tessir_engine::{Op, Rewriter};

/// Simplifies the bounds of a loop, the set of a conditional, a basis or the constant operands of
/// an extremum, and leaves `op` where it is. MLIR counts these rewrites as folds.
pub fn fold_in_place(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    if let Some(op) = op.cast(rw) {
        control::simplify_bounds(op, rw)
    } else if let Some(op) = op.cast(rw) {
        control::simplify_parallel_bounds(op, rw)
    } else if let Some(op) = op.cast(rw) {
        control::simplify_set(op, rw)
    } else if let Some(op) = op.cast(rw) {
        extrema::embed_constant_results(op, rw)
    } else if op.is::<super::LinearizeIndex>(rw) || op.is::<super::DelinearizeIndex>(rw) {
        indexing::embed_constant_basis(op, rw)
    } else {
        None
    }
}
