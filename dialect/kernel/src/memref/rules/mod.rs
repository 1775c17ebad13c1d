//! The folds and patterns of the memref ops that look at other ops.

pub(super) mod metadata;
pub(super) mod reshapes;
pub(super) mod scopes;
pub(super) mod storage;
pub(super) mod views;

use tessir_engine::{DYNAMIC, Ir, Op, Rewriter, Value};

use super::reinterpret::bypass_view;
use super::{Cast, ExtractStridedMetadata, Load, MemRefType, Store, bypass_cast};

/// Lets an access, a reinterpretation or a question about a layout look through the op that made its
/// buffer, and leaves `op` where it is. MLIR counts these rewrites as folds.
pub fn fold_in_place(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    if op.is::<Load>(rw) || op.is::<Store>(rw) {
        bypass_cast(op, rw)
    } else if let Some(op) = op.cast::<ExtractStridedMetadata>(rw) {
        metadata::use_static_metadata(op, rw).or_else(|| metadata::describe_cast_source(op, rw))
    } else {
        bypass_view(op.cast(rw)?, rw)
    }
}

/// The source of the cast that made `memref`, if its type says all that the cast's does.
fn before_cast(ir: &Ir, memref: Value) -> Option<Value> {
    let source = memref.defined_by::<Cast>(ir)?.source(ir);
    let (from, to) = (MemRefType::of(ir, source.ty(ir))?, MemRefType::of(ir, memref.ty(ir))?);
    let (own, cast) = (from.strides(ir)?, to.strides(ir)?);
    let keeps =
        |from: &[i64], to: &[i64]| from.iter().zip(to).all(|(&a, &b)| a == b || b == DYNAMIC);
    let is_lossy = keeps(from.shape, to.shape)
        && keeps(&own.strides, &cast.strides)
        && keeps(&[own.offset], &[cast.offset]);
    (is_lossy && source != memref).then_some(source)
}

/// Replaces the one result of `op` with `value`, through a cast if that has another type.
fn replace_with_cast(rw: &mut Rewriter<'_>, op: Op, mut value: Value) {
    let ty = op.result(rw, 0).ty(rw);
    if value.ty(rw) != ty {
        value = Cast::build(rw, ty, value).dest(rw);
    }
    rw.replace(op, &[value]);
}
