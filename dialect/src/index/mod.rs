//! The `index` dialect.

use tessir_engine::Dialect;

/// The `index` dialect.
pub static DIALECT: Dialect = Dialect::named("index");
