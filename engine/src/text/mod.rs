//! MLIR's text format, in both directions.

mod hex;
mod parse;
mod print;

pub use parse::*;
pub use print::*;
