//! The `scf` dialect.

use tessir_engine::Dialect;

/// The `scf` dialect.
pub static DIALECT: Dialect = Dialect::named("scf");
