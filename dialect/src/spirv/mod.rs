//! The `spirv` dialect.

pub mod binary;

use tessir_engine::Dialect;

/// The `spirv` dialect.
pub static DIALECT: Dialect = Dialect::named("spirv");
