//! MLIR's text format, in both directions.

mod capped;
mod hex;
mod parse;
mod print;

pub use capped::Capped;
pub use parse::*;
pub use print::*;

pub use crate::ops::release::{OlderDictionary, OlderSyntax, Release};
