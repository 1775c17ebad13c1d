//! Tessir's dialects. They use only the engine's public API, so a user's dialect can do all that
//! they do.

#![forbid(unsafe_code)]
#![deny(clippy::print_stdout, clippy::print_stderr, clippy::dbg_macro, clippy::exit)]

pub mod arith;
pub mod cf;
mod fold;
pub mod func;
pub mod gpu;
pub mod index;
pub mod math;
pub mod memref;
mod mixed;
mod returns;
pub mod scf;
pub mod spirv;
mod switch;
pub mod ub;
pub mod vector;

use tessir_engine::{Context, Dialect};

pub use mixed::Mixed;

/// Every dialect in this crate.
pub static ALL: &[&Dialect] = &[
    &arith::DIALECT,
    &cf::DIALECT,
    &func::DIALECT,
    &gpu::DIALECT,
    &index::DIALECT,
    &math::DIALECT,
    &memref::DIALECT,
    &scf::DIALECT,
    &spirv::DIALECT,
    &ub::DIALECT,
    &vector::DIALECT,
];

/// Registers every dialect in this crate.
pub fn register_all(cx: &mut Context) {
    ALL.iter().for_each(|dialect| cx.register(dialect));
}
