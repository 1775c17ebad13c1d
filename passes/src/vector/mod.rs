//! Passes that rewrite the ops of the `vector` dialect to simpler ones.

mod emit;
mod unroll;

use tessir_engine::PassDef;

pub use unroll::{UNROLL_VECTORS, VectorUnroller};

pub(crate) static PASSES: &[&PassDef] = &[&UNROLL_VECTORS];
