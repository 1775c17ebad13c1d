//! Tools that work on the words of a SPIR-V binary, and build no IR.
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
mod operands;

pub use assembly::{
    AssembleOptions, DisassembleOptions, SourceMap, assemble, disassemble, disassemble_to,
    is_assembly,
};
use tessir_dialect_spirv::binary::Fault;
use tessir_engine::Error;

/// The error for a fault in a binary that has no name.
fn error_of(fault: Fault) -> Error {
    Error::unlocated(format!("at word {}: {}", fault.word_offset, fault.message))
}
