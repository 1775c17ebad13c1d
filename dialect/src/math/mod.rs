//! The `math` dialect.

use tessir_engine::Dialect;

/// The `math` dialect.
pub static DIALECT: Dialect = Dialect::named("math");
