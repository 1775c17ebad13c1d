//! MLIR's text format, in both directions.

mod parse;
mod print;

pub use parse::*;
pub use print::*;
