//! Affine expressions, maps and integer sets.
//!
//! A map or a set is one flat slice of [`AffineNode`]s, so that the context can hash, compare and
//! store it without following pointers. The slice is canonical: each distinct subexpression
//! appears once, where a left-to-right post-order walk of the results first finishes it, and a
//! marker for each result or constraint follows at the end. Equal maps have equal slices.
//!
//! [`AffineBuilder`] makes such slices, and [`AffineExpr`] reads them as trees. A sum of many
//! terms is a tree as deep as it is long, so nothing here recurses into a left operand.

mod builder;
mod expr;
mod flatten;
mod map;
mod print;
mod rewrite;
mod simplify;
#[cfg(test)]
mod tests;

pub use builder::{AffineBuilder, AffineId, gcd};
pub use expr::{AffineExpr, AffineKind, AffineNode, AffineOp};
pub use map::{AffineMap, IntegerSet};
pub(crate) use print::Word;
pub use rewrite::AffineIds;
