//! The folds and patterns of the `vector` dialect.

pub(super) mod casts;
pub(super) mod elements;
pub(super) mod extracts;
pub(super) mod forwarding;
pub(super) mod inserts;
pub(super) mod masking;
pub(super) mod masks;
pub(super) mod memory;
mod positions;
pub(super) mod reduction;
pub(super) mod shuffles;
pub(super) mod slices;
pub(super) mod splats;
pub(super) mod steps;
pub(super) mod transfers;
pub(super) mod transposes;

use tessir_engine::rewrite::Patterns;
use tessir_engine::{Attr, Dense, Folded, Folder, Ir, Op, Rewriter, Value};

use super::{ShapeCast, TransferRead, TransferWrite, VectorType};
use tessir_dialect_common::fold::Known;
use tessir_dialect_common::ub;

/// The most elements that an insertion writes out, since each makes a copy of the whole constant.
const MAX_INSERTED_INTO: i64 = 256;

/// The most ops that one search looks through. In a graph region it could go in circles.
const MAX_STEPS: usize = 1024;

/// Adds the canonicalizations that MLIR has as folds, for a pass that must leave what MLIR's does.
/// Each changes an op in place or only removes one, which a fold cannot do here.
pub fn add_folding_patterns(patterns: &mut Patterns) {
    fn refine(op: impl Into<Op>, rw: &mut Rewriter<'_>) -> Option<()> {
        let op = op.into();
        (transfers::prove_bounds(op, rw))
            .or_else(|| transfers::drop_full_mask(op, rw))
            .or_else(|| memory::bypass_cast(op, rw))
            .or_else(|| transfers::mask_negative_start(op, rw))
    }
    patterns
        .add(|op: TransferRead, rw| refine(op, rw))
        .add(|op: TransferWrite, rw| refine(op, rw))
        .add(|op: ShapeCast, rw| casts::merge(*op, rw))
        .add(casts::skip_transpose)
        .add(extracts::with_constant_indices)
        .add(extracts::from_origin)
        .add(inserts::with_constant_indices)
        .add(masking::unwrap)
        .add(masking::refine_masked);
}

fn poison(ir: &Ir) -> Folded {
    ub::poison(ir).into()
}

/// The elements of `value`, if it is a constant vector.
fn dense<'a>(ir: &'a Folder<'_>, value: Value) -> Option<Dense<'a>> {
    ir.constant(value)?.as_dense(ir)
}

/// The constant for `result` whose element at each row-major index is `element` of it.
fn tabulate(ir: &Ir, result: Value, element: impl Fn(i64) -> Attr) -> Folded {
    let ty = result.ty(ir);
    if !ty.is_vector(ir) {
        return element(0).into();
    }
    let elements: Vec<_> = (0..VectorType::of_value(ir, result).count()).map(element).collect();
    Attr::dense(ir, ty, &elements).into()
}

/// What `result` is if it only has elements of `source`, and that is poison or a constant splat.
fn of_uniform(ir: &Folder<'_>, source: Value, result: Value) -> Option<Folded> {
    if ir.is_poison(source) {
        return Some(poison(ir));
    }
    let constant = ir.constant(source)?;
    let element = match constant.as_dense(ir) {
        Some(dense) => dense.splat_value()?,
        None => Some(constant).filter(|_| source.ty(ir).width(ir).is_some())?,
    };
    tessir_dialect_common::fold::uniform(ir, result.ty(ir), element).map(Folded::from)
}
