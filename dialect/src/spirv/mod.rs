//! The `spirv` dialect.

pub mod binary;
pub mod enums;
pub mod grammar;
pub mod opcode;

pub use enums::*;
use tessir_engine::Dialect;

/// The `spirv` dialect.
pub static DIALECT: Dialect = Dialect { enums: enums::ALL, ..Dialect::named("spirv") };
