//! Passes that make `linalg` ops, spell them out, and lower them to loops.

mod elementwise;
mod generalize;
mod loops;
mod pads;

pub use elementwise::CONVERT_ELEMENTWISE_TO_LINALG;
pub use generalize::{LINALG_GENERALIZE_NAMED_OPS, generalize};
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
    &LINALG_GENERALIZE_NAMED_OPS,
];
