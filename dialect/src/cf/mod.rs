//! The `cf` dialect.

use tessir_engine::Dialect;

/// The `cf` dialect.
pub static DIALECT: Dialect = Dialect::named("cf");
