//! MLIR's text format, in both directions.

mod capped;
mod hex;
mod parse;
mod print;
mod release;

pub use capped::Capped;
pub use parse::*;
pub use print::*;
pub use release::{OlderDictionary, OlderSyntax, Release};
