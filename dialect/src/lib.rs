//! Tessir's dialects. They use only the engine's public API, so a user's dialect can do all that
//! they do.
//!
//! Each group is a crate behind a feature, and all are on by default.
//!
//! | Feature | Dialects |
//! |---|---|
//! | `core-dialects` | `arith`, `cf`, `func`, `index`, `math`, `scf` |
//! | `kernel-dialects` | Those, and `affine`, `gpu`, `memref`, `vector` |
//! | `tensor-dialects` | Those, and `bufferization`, `linalg`, `tensor` |
//! | `spirv` | `spirv`, with its binary format |
//!
//! Any of them can fold to `ub`, which is always there.

#![forbid(unsafe_code)]
#![deny(clippy::print_stdout, clippy::print_stderr, clippy::dbg_macro, clippy::exit)]

pub use tessir_dialect_common::{fold, target::GpuTarget, ub};
#[cfg(feature = "core-dialects")]
pub use tessir_dialect_core::{arith, cf, func, index, math, mixed, mixed::Mixed, scf};
#[cfg(feature = "kernel-dialects")]
pub use tessir_dialect_kernel::{affine, gpu, memref, vector, views};
#[cfg(feature = "spirv")]
pub use tessir_dialect_spirv as spirv;
#[cfg(feature = "tensor-dialects")]
pub use tessir_dialect_tensor::{Destinations, bufferization, linalg, tensor};
use tessir_engine::{Context, Dialect};

/// Every dialect that the features select.
pub static ALL: &[&Dialect] = &[
    #[cfg(feature = "core-dialects")]
    &arith::DIALECT,
    #[cfg(feature = "core-dialects")]
    &cf::DIALECT,
    #[cfg(feature = "core-dialects")]
    &func::DIALECT,
    #[cfg(feature = "core-dialects")]
    &index::DIALECT,
    #[cfg(feature = "core-dialects")]
    &math::DIALECT,
    #[cfg(feature = "core-dialects")]
    &scf::DIALECT,
    #[cfg(feature = "kernel-dialects")]
    &affine::DIALECT,
    #[cfg(feature = "kernel-dialects")]
    &gpu::DIALECT,
    #[cfg(feature = "kernel-dialects")]
    &memref::DIALECT,
    #[cfg(feature = "kernel-dialects")]
    &vector::DIALECT,
    #[cfg(feature = "tensor-dialects")]
    &bufferization::DIALECT,
    #[cfg(feature = "tensor-dialects")]
    &linalg::DIALECT,
    #[cfg(feature = "tensor-dialects")]
    &tensor::DIALECT,
    #[cfg(feature = "spirv")]
    &spirv::DIALECT,
    &ub::DIALECT,
];

/// Registers [`ALL`].
pub fn register_all(cx: &mut Context) {
    ALL.iter().for_each(|dialect| cx.register(dialect));
}
