//! The `vector` dialect.

mod print;

use tessir_engine::interfaces::Inlining;
use tessir_engine::{Dialect, Enum};

pub use print::{Print, Punctuation};

/// The `vector` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[print::OPS],
    enums: &[Punctuation::DEF],
    inlining: Some(Inlining::ALWAYS),
    ..Dialect::named("vector")
};
