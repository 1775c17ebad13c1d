//! Passes on the `affine` dialect.

mod lower;

pub use lower::{AFFINE_EXPAND_INDEX_OPS, LOWER_AFFINE, lower_op};
use tessir_engine::PassDef;

/// The passes of this module.
pub static PASSES: &[&PassDef] = &[&AFFINE_EXPAND_INDEX_OPS, &LOWER_AFFINE];
