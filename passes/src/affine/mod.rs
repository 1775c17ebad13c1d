//! Passes on the `affine` dialect.

mod lower;

pub use lower::{LOWER_AFFINE, lower_op};
use tessir_engine::PassDef;

/// The passes of this module.
pub static PASSES: &[&PassDef] = &[&LOWER_AFFINE];
