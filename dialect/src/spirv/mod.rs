//! The `spirv` dialect.

use tessir_engine::Dialect;

/// The `spirv` dialect.
pub static DIALECT: Dialect = Dialect::named("spirv");
