//! Passes on the `memref` dialect.

mod aliases;
mod expand;
mod strided_metadata;

pub use aliases::FOLD_MEMREF_ALIAS_OPS;
pub use expand::MEMREF_EXPAND;
pub use strided_metadata::EXPAND_STRIDED_METADATA;
use tessir_dialect::{affine, memref};
use tessir_engine::rewrite::Patterns;
use tessir_engine::{Op, PassDef};

/// The passes of this module.
pub static PASSES: &[&PassDef] =
    &[&EXPAND_STRIDED_METADATA, &FOLD_MEMREF_ALIAS_OPS, &MEMREF_EXPAND];

/// The patterns that MLIR applies in any greedy pass, since they are folds there.
pub(crate) fn folds_in_place() -> Patterns {
    let mut patterns = Patterns::default();
    patterns.add_general(|op: Op, rw| {
        memref::fold_in_place(op, rw).or_else(|| affine::fold_in_place(op, rw))
    });
    patterns
}
