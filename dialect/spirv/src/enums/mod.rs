//! The dialect's enums and bit sets.
//!
//! Each has every value of the Khronos grammar, under MLIR's name where MLIR has one. A value's
//! [`bits`](tessir_engine::Enum::bits) are its encoding in a binary.

#![allow(non_camel_case_types)]

#[rustfmt::skip]
mod all;
#[rustfmt::skip]
mod annotations;
#[rustfmt::skip]
mod flags;
#[rustfmt::skip]
mod operands;
#[rustfmt::skip]
mod target;

pub(super) use all::ALL;
pub use annotations::*;
pub use flags::*;
pub use operands::*;
pub use target::*;
