//! The `arith` dialect.

use tessir_engine::Dialect;

/// The `arith` dialect.
pub static DIALECT: Dialect = Dialect::named("arith");
