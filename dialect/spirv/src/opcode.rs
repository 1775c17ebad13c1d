//! The opcodes of instructions, as [`OpDef::opcode`](tessir_engine::OpDef::opcode) holds them.
//!
//! A core instruction has its own number. One of an extended set has [`GL`] or [`CL`] added to its
//! number, so that one `u32` names any instruction.

pub use super::grammar::tables::opcodes::*;

/// What is added to the number of an instruction of `GLSL.std.450`.
pub const GL: u32 = 1 << 16;
/// What is added to the number of an instruction of `OpenCL.std`.
pub const CL: u32 = 2 << 16;

/// The instructions of `GLSL.std.450`.
pub mod gl {
    pub use crate::grammar::tables::gl_opcodes::*;
}

/// The instructions of `OpenCL.std`.
pub mod cl {
    pub use crate::grammar::tables::cl_opcodes::*;
}
