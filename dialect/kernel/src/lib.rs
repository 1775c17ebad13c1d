//! The dialects that GPU kernels are written in, beside the core ones.

#![forbid(unsafe_code)]
#![deny(clippy::print_stdout, clippy::print_stderr, clippy::dbg_macro, clippy::exit)]

pub mod affine;
pub mod gpu;
pub mod memref;
pub mod vector;
pub mod views;
