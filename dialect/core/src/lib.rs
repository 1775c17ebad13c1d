//! MLIR's core dialects: functions, arithmetic and control flow.

#![forbid(unsafe_code)]
#![deny(clippy::print_stdout, clippy::print_stderr, clippy::dbg_macro, clippy::exit)]

pub mod arith;
pub mod cf;
pub mod func;
pub mod index;
pub mod math;
pub mod mixed;
pub mod scf;
