//! Lowering to the `spirv` dialect.
//!
//! Each source dialect has a module with a `populate` function, which adds its patterns to a table,
//! and a pass, which is a [`Lowering`] of such patterns:
//!
//! ```
//! use tessir_dialect::{arith, math, spirv};
//! use tessir_engine::PassDef;
//! use tessir_engine::convert::Outcome;
//! use tessir_passes::lower::{Emit, Lowerer, Lowering, Patterns, elementwise};
//!
//! static PASS: PassDef = PassDef::new("my-lowering", "Lower two ops", |it| LOWERING.pass(it));
//! static LOWERING: Lowering = Lowering::partial(|_target, patterns| populate(patterns));
//!
//! fn populate(patterns: &mut Patterns) {
//!     patterns.add(elementwise::<math::Sin, spirv::gl::Sin>).add(lower_negation);
//! }
//!
//! /// `-x = 0 - x`
//! fn lower_negation(op: arith::NegF, rw: &mut Lowerer) -> Outcome {
//!     let x = rw.converted(op.operand(rw))?;
//!     let zero = rw.float_like(x, -0.0);
//!     let negated = rw.binary::<spirv::FSub>(zero, x);
//!     rw.replace(op, &[negated]);
//!     Ok(())
//! }
//! ```
//!
//! - A pattern need not ask whether the target has the ops that it makes. If one is not available,
//!   they are taken back, the next pattern is tried, and a note names the missing capability.
//! - Functions are lowered in parallel, so a pattern changes only its own. The pattern for a
//!   function or a module changes it in place, with `set_kind`. [`Globals`] adds to the module.
//! - A value of a narrow type that the target lacks is held in 32 bits. An integer's upper bits are
//!   then **arbitrary**: see [`Emulate`] before an op reads them.

mod addressing;
pub mod arith;
mod availability;
pub mod cf;
mod driver;
mod emit;
mod emulation;
mod environment;
pub mod func;
mod globals;
pub mod gpu;
pub mod index;
mod integers;
mod kernels;
pub mod math;
mod memory_spaces;
pub mod memref;
mod one_to_one;
pub mod scf;
mod structure;
mod types;
pub mod ub;
pub mod vector;

pub use addressing::{element_pointer, linear_index};
pub use driver::{Lowerer, Lowering, Patterns, State, Target};
pub use emit::Emit;
pub use emulation::{Emulate, Sign};
pub use environment::{Environment, Options};
pub use globals::{Globals, Symbols};
pub use kernels::{
    Compiled, KernelOptions, LOWER_TO_SPIRV, Launch, Limits, Manifest, compile, compile_kernel,
    lower_to_spirv, manifest,
};
pub use memory_spaces::{MAP_MEMREF_SPIRV_STORAGE_CLASS, MemorySpaces};
pub use one_to_one::{elementwise, extended_set};
use tessir_engine::PassDef;

/// The passes that lower to SPIR-V.
pub(crate) static PASSES: &[&PassDef] = &[
    &arith::CONVERT_ARITH_TO_SPIRV,
    &cf::CONVERT_CF_TO_SPIRV,
    &func::CONVERT_FUNC_TO_SPIRV,
    &gpu::CONVERT_GPU_TO_SPIRV,
    &index::CONVERT_INDEX_TO_SPIRV,
    &LOWER_TO_SPIRV,
    &math::CONVERT_MATH_TO_SPIRV,
    &memref::CONVERT_MEMREF_TO_SPIRV,
    &MAP_MEMREF_SPIRV_STORAGE_CLASS,
    &scf::CONVERT_SCF_TO_SPIRV,
    &ub::CONVERT_UB_TO_SPIRV,
    &vector::CONVERT_VECTOR_TO_SPIRV,
];
