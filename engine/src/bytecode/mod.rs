//! MLIR's bytecode: [`Module::from_bytecode`] reads it, and [`Module::write_bytecode`] writes it.
//!
//! A file is a list of sections. Most are tables (of strings, op names, attributes, types,
//! properties and resources), and the one that holds the ops refers to them by index. An op's
//! encoding follows from its declaration, so a dialect needs no code for it.
//!
//! ```
//! use tessir_engine::{Context, Module, bytecode};
//!
//! let cx = Context::new();
//! let mut bytes = Vec::new();
//! Module::parse(&cx, b"module @m {}", &Default::default())?
//!     .write_bytecode(&mut bytes, &Default::default())?;
//! assert!(bytecode::is_bytecode(&bytes));
//! let module = Module::from_bytecode(&cx, &bytes, &Default::default())?;
//! assert_eq!(module.to_string(), "module @m {\n}\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Module::from_bytecode`]: crate::Module::from_bytecode
//! [`Module::write_bytecode`]: crate::Module::write_bytecode

mod format;
mod properties;
mod read;
mod write;

pub use write::WriteOptions;

/// The newest version of the format. Every version from 0 on is read and written.
pub const VERSION: u32 = 6;

/// Whether `bytes` start with bytecode's magic number.
pub fn is_bytecode(bytes: &[u8]) -> bool {
    bytes.starts_with(format::MAGIC)
}
