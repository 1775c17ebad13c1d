//! The `ub` dialect.

use tessir_engine::Dialect;

/// The `ub` dialect.
pub static DIALECT: Dialect = Dialect::named("ub");
