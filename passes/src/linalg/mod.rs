//! Passes that make `linalg` ops, spell them out, fuse them, and lower them to loops.

mod elementwise;
mod fusion;
mod generalize;
mod loops;
mod pads;

pub use elementwise::CONVERT_ELEMENTWISE_TO_LINALG;
pub use fusion::{Candidate, Fusion, LINALG_FUSE_ELEMENTWISE_OPS};
pub use generalize::{LINALG_GENERALIZE_NAMED_OPS, generalize};
#[cfg(feature = "spirv")]
pub(crate) use loops::indices;
pub use loops::{
    CONVERT_LINALG_TO_AFFINE_LOOPS, CONVERT_LINALG_TO_LOOPS, CONVERT_LINALG_TO_PARALLEL_LOOPS,
    Loops, lower_to_loops,
};
pub use pads::CONVERT_TENSOR_TO_LINALG;
use tessir_engine::PassDef;

/// The passes of this module.
pub static PASSES: &[&PassDef] = &[
    &CONVERT_ELEMENTWISE_TO_LINALG,
    &CONVERT_LINALG_TO_AFFINE_LOOPS,
    &CONVERT_LINALG_TO_LOOPS,
    &CONVERT_LINALG_TO_PARALLEL_LOOPS,
    &CONVERT_TENSOR_TO_LINALG,
    &LINALG_FUSE_ELEMENTWISE_OPS,
    &LINALG_GENERALIZE_NAMED_OPS,
];
