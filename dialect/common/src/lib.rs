//! What Tessir's dialects share, and a user's dialect can too.

#![forbid(unsafe_code)]
#![deny(clippy::print_stdout, clippy::print_stderr, clippy::dbg_macro, clippy::exit)]

pub mod fold;
mod predicates;
pub mod ranges;
pub mod returns;
pub mod switch;
pub mod target;
pub mod ub;

pub use predicates::{FloatPredicate, IntPredicate};
