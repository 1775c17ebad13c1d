//! The `arith` dialect: arithmetic on integers and floats, and on vectors and tensors of them.

mod attributes;
mod cast;
mod compare;
mod constant;
mod constraints;
mod float;
mod integer;
mod rules;
mod select;

use tessir_engine::interfaces::Inlining;
use tessir_engine::{Dialect, Enum};

pub use attributes::*;
pub use cast::*;
pub use compare::*;
pub use constant::*;
pub(crate) use constraints::{BOOL_OF_SAME_SHAPE, INTEGER_LIKE, bool_of_same_shape};
pub use float::*;
pub use integer::*;
pub use select::*;
pub use tessir_dialect_common::{FloatPredicate, IntPredicate};

/// The `arith` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[constant::OPS, integer::OPS, float::OPS, compare::OPS, select::OPS, cast::OPS],
    enums: &[FastMath::DEF, Overflow::DEF],
    constant: materialize,
    inlining: Some(Inlining::ALWAYS),
    dependencies: &[&tessir_dialect_common::ub::DIALECT],
    is_checked_lazily: true,
    ..Dialect::named("arith")
};
