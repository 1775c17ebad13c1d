//! An MLIR-compatible IR engine in safe Rust.
//!
//! This crate gathers the engine, the [`dialect`]s and the [`passes`]. With the default feature
//! `cli`, it also has the drivers behind `tessir-opt` and `tessir-translate`.
//!
//! ```
//! use tessir::text::ParseOptions;
//! use tessir::{Module, PassManager};
//!
//! let text = b"func.func @answer() -> i32 {
//!   %0 = arith.constant 21 : i32
//!   %1 = arith.addi %0, %0 : i32
//!   return %1 : i32
//! }";
//! let mut module = Module::parse(&tessir::context(), text, &ParseOptions::default())?;
//! let passes = tessir::passes::registry();
//! PassManager::parse(&passes, "builtin.module(canonicalize)")?.run(&mut module)?;
//!
//! let mut printed = Vec::new();
//! module.write(&mut printed, &Default::default())?;
//! assert!(String::from_utf8(printed)?.contains("arith.constant 42 : i32"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

#[cfg(feature = "cli")]
pub mod cli;

pub use tessir_dialect as dialect;
pub use tessir_engine::*;
pub use tessir_passes as passes;

/// A context that knows every dialect in [`dialect`].
pub fn context() -> Context {
    let mut context = Context::new();
    dialect::register_all(&mut context);
    context
}

/// The README's example is a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
