//! The `tensor` dialect: making tensors, taking them apart, and changing their shapes.

mod cast;
mod concat;
mod construct;
mod elements;
mod gather;
mod pad;
mod reshape;
pub(crate) mod rules;
mod sizes;
mod slices;

use tessir_engine::interfaces::Inlining;
use tessir_engine::text::Namer;
use tessir_engine::{Dialect, Op};

pub use crate::shaped::{ANY_TENSOR, TENSOR};
pub use cast::{Bitcast, Cast, can_cast};
pub use concat::Concat;
pub use construct::{Empty, FromElements, Generate, Splat, Yield};
pub use elements::{Dim, Extract, Insert, Rank};
pub use gather::{Gather, Scatter};
pub use pad::Pad;
pub use reshape::{CollapseShape, ExpandShape, Reshape};
pub use sizes::{cast_to, size_of, sizes_of};
pub use slices::{ExtractSlice, InsertSlice, ParallelInsertSlice};

/// The `tensor` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[
        cast::OPS,
        concat::OPS,
        construct::OPS,
        elements::OPS,
        gather::OPS,
        pad::OPS,
        reshape::OPS,
        slices::OPS,
    ],
    attachments: rules::ATTACHMENTS,
    constant: tessir_dialect_core::arith::materialize,
    inlining: Some(Inlining::ALWAYS),
    dependencies: &[&tessir_dialect_kernel::affine::DIALECT],
    is_checked_lazily: true,
    ..Dialect::named("tensor")
};

/// Names a result after its op.
fn name(op: Op, namer: &mut Namer<'_>) {
    let ir = namer.ir();
    let name = match op.def(ir).name.trim_start_matches("tensor.") {
        "collapse_shape" => "collapsed",
        "expand_shape" => "expanded",
        "extract" => "extracted",
        "extract_slice" => "extracted_slice",
        "generate" => "generated",
        "insert" => "inserted",
        "insert_slice" => "inserted_slice",
        "pad" => "padded",
        name => name,
    };
    namer.name(op.result(ir, 0), name);
}
