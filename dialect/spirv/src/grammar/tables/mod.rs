//! The grammar's data. `scripts/spirv-grammar.py` writes every file here but `rows.rs`.

#![allow(non_upper_case_globals, clippy::identity_op)]

#[rustfmt::skip]
pub mod cl_opcodes;
#[rustfmt::skip]
pub mod core;
#[rustfmt::skip]
pub mod enumerants;
#[rustfmt::skip]
pub mod extended;
#[rustfmt::skip]
pub mod gl_opcodes;
#[rustfmt::skip]
pub mod kinds;
#[rustfmt::skip]
pub mod opcodes;
mod rows;
