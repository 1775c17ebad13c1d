//! The builtin dialect.
use crate::ops::Dialect;
/// The builtin dialect.
pub static DIALECT: Dialect = Dialect::named("builtin");
