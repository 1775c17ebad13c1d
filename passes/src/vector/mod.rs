//! Passes that rewrite the ops of the `vector` dialect to simpler ones.

mod emit;
mod mask;
mod multi_reduction;
mod to_scf;
mod unroll;

use tessir_engine::PassDef;
use tessir_engine::rewrite::Patterns;

pub use mask::LOWER_VECTOR_MASK;
pub use multi_reduction::LOWER_VECTOR_MULTI_REDUCTION;
pub use to_scf::CONVERT_VECTOR_TO_SCF;
pub use unroll::{UNROLL_VECTORS, VectorUnroller};

pub(crate) static PASSES: &[&PassDef] =
    &[&CONVERT_VECTOR_TO_SCF, &LOWER_VECTOR_MASK, &LOWER_VECTOR_MULTI_REDUCTION, &UNROLL_VECTORS];

/// The most lanes or rows that get ops of their own, so that a short text cannot ask for all memory.
const MAX_UNROLLED: i64 = 1 << 16;

/// The patterns that each of MLIR's passes applies, as folds, beside its own.
fn folding_patterns() -> Patterns {
    let mut patterns = crate::memref::folds_in_place();
    tessir_dialect::vector::add_folding_patterns(&mut patterns);
    patterns
}
