//! Tools that work on the words of a SPIR-V binary, and build no IR.
//!
//! | To | Call |
//! |---|---|
//! | Turn assembly into a binary, or back | [`assemble`], [`disassemble`] |
//! | Find the bindings, layouts, inputs and outputs | [`reflect()`] |
//! | Merge modules, and resolve their imports | [`link()`] |
//!
//! ```
//! use tessir_spirv_tools::{assemble, disassemble};
//!
//! let text = "OpCapability Shader  %f32 = OpTypeFloat 32  %half = OpConstant %f32 0.5";
//! let words = assemble(text.as_bytes(), &Default::default())?;
//! let text = disassemble(&words, &Default::default())?;
//! assert!(text.ends_with("%float_0_5 = OpConstant %float 0.5\n"));
//! # Ok::<(), tessir_engine::Error>(())
//! ```

#![forbid(unsafe_code)]
#![deny(clippy::print_stdout, clippy::print_stderr, clippy::dbg_macro, clippy::exit)]
// Opcodes keep the grammar's names, and the tools match on them.
#![allow(non_upper_case_globals)]

mod assembly;
mod id_map;
mod link;
mod operands;
pub mod reflect;
mod uses;

pub use assembly::{
    AssembleOptions, DisassembleOptions, SourceMap, assemble, disassemble, disassemble_each,
    disassemble_to, is_assembly,
};
pub use link::{LinkInput, LinkOptions, link, link_with};
pub use reflect::{Reflection, reflect};
use tessir_dialect_spirv::binary::Fault;
use tessir_engine::Error;

/// The error for a fault in a binary that has no name.
fn error_of(fault: Fault) -> Error {
    Error::unlocated(fault.to_string())
}
