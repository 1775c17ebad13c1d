//! Integers of any width and floats of every builtin format.
//!
//! These are plain values that need no context. The parser makes them, the printer writes them and
//! folds compute with them, so each has an inline path for the sizes a machine has and an exact,
//! slower one for the rest.

pub(crate) mod digits;
mod float;
mod int;
mod range;

pub use float::{Float, FloatKind, FloatStyle, Rounding};
pub(crate) use float::{scan_decimal, write_f32_list};
pub use int::Int;
pub use range::{IntRange, NoWrap};
