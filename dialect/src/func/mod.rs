//! The `func` dialect.

use tessir_engine::Dialect;

/// The `func` dialect.
pub static DIALECT: Dialect = Dialect::named("func");
