//! Dialect conversion: rewriting ops, and the types of their values, until a target accepts them.
//!
//! A [`Conversion`] has a [`Target`] that says which ops may remain, a [`TypeConverter`], and
//! [`ConversionPatterns`]. A pattern is a function of a typed op and a [`Converter`], and gives a
//! [`Reason`] if it does not apply.
//!
//! New ops are taken back if their pattern gives up, or if the target refuses one that no pattern
//! converts. Nothing else is undone, so **a pattern only adds ops until it is sure**.
//!
//! Where a converted value meets an op that is not converted, or the reverse, a
//! `builtin.unrealized_conversion_cast` keeps the types right. Those that cancel go at the end.

mod agenda;
mod casts;
mod converter;
mod driver;
mod folds;
mod patterns;
mod reason;
mod signatures;
mod target;
mod types;

pub use converter::Converter;
pub use driver::Conversion;
pub use patterns::ConversionPatterns;
pub use reason::{Outcome, Reason};
pub use signatures::retype;
pub use target::{Legality, Target};
pub use types::{Converted, TypeConverter};
