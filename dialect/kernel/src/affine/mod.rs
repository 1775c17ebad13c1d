//! The `affine` dialect: loops, conditions and accesses whose indices are affine maps of values.
//!
//! The inputs of a map are *symbols*, which are fixed within the closest
//! [affine scope](tessir_engine::Trait::AffineScope), and *dimensions*, which can also be the
//! variables of affine loops. [`ValueMap`] builds index arithmetic that is composed and folded.

mod access;
mod apply;
mod bounds;
mod compose;
mod conditional;
mod dma;
mod expansion;
mod indexing;
mod inputs;
mod loops;
mod parallel;
mod ranges;
mod rules;
mod syntax;
mod value_map;

pub use access::{Load, Prefetch, Read, Store, VectorLoad, VectorStore, Write};
pub use apply::{Apply, Extremum, Max, Min};
pub use conditional::{If, Yield};
pub use dma::{DmaStart, DmaWait, Element};
pub use expansion::expand;
pub use indexing::{DelinearizeIndex, LinearizeIndex};
pub use inputs::Scope;
pub use loops::For;
pub use parallel::{GroupsAttr, Parallel, ReductionsAttr, StepsAttr};
pub use rules::fold_in_place;
use tessir_engine::affine::{AffineMap, AffineNode};
use tessir_engine::interfaces::Inlining;
use tessir_engine::{Attr, Context, Dialect, Outline};
pub use value_map::ValueMap;

/// The `affine` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[
        access::OPS,
        apply::OPS,
        conditional::OPS,
        dma::OPS,
        indexing::OPS,
        loops::OPS,
        parallel::OPS,
    ],
    constant: tessir_dialect_core::arith::materialize,
    inlining: Some(Inlining { can_place: Some(inputs::stays_valid_at), ..Inlining::ALWAYS }),
    dependencies: &[&tessir_dialect_core::arith::DIALECT],
    is_checked_lazily: true,
    ..Dialect::named("affine")
};

/// The map in an attribute that has been checked.
fn map_of(cx: &Context, attr: Attr) -> AffineMap<'_> {
    attr.as_affine_map(cx).expect("the attribute is an affine map")
}

/// The map that `op` has under this name.
fn named_map<'a>(op: Outline<'a>, name: &str) -> AffineMap<'a> {
    map_of(op.context(), op.attr(name).expect("the op has its map"))
}

/// `() -> (value)`
pub fn constant_map(cx: &Context, value: i64) -> Attr {
    let nodes = &[AffineNode::Constant(value), AffineNode::Result(0)];
    Attr::affine_map(cx, AffineMap { dims: 0, symbols: 0, nodes })
}
