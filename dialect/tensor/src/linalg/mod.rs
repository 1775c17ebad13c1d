//! The `linalg` dialect: loop nests over whole tensors or buffers.
//!
//! Most of its ops are [structured](StructuredOp). A [`Generic`] spells out its maps, loops and
//! body, and a *named* op, such as [`Matmul`], has a [`Definition`] that implies them.

mod aggregates;
mod attributes;
mod contraction;
mod convolution;
mod definition;
mod generic;
mod maps;
mod pack;
mod payload;
mod pointwise;
mod rearrange;
mod rules;
mod scalars;
mod structured;
mod syntax;
mod verify;

use tessir_engine::interfaces::Inlining;
use tessir_engine::{Dialect, Enum, Ir, NamedAttr, Op, Result};

pub use aggregates::*;
pub use attributes::*;
pub use contraction::*;
pub use convolution::*;
pub use definition::{Definition, build_named, fill_body};
pub use generic::{Generic, Index, Yield};
pub use maps::{
    Maps, compose, identity, inverse, is_projected_permutation, map_of, plain_loops, projection,
};
pub use pack::{Pack, Tiling, Unpack};
pub use payload::{Map, Reduce};
pub use pointwise::*;
pub use rearrange::{Broadcast, Transpose};
pub use scalars::Formula;
pub use structured::{IteratorTypes, Structured, StructuredOp};

/// The `linalg` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[
        aggregates::OPS,
        contraction::OPS,
        convolution::OPS,
        generic::OPS,
        pack::OPS,
        payload::OPS,
        pointwise::OPS,
        rearrange::OPS,
    ],
    enums: &[
        BinaryFn::DEF,
        ElementwiseKind::DEF,
        IteratorType::DEF,
        TernaryFn::DEF,
        TypeFn::DEF,
        UnaryFn::DEF,
    ],
    attachments: rules::ATTACHMENTS,
    constant: tessir_dialect_core::arith::materialize,
    inlining: Some(Inlining::ALWAYS),
    dependencies: &[
        &crate::tensor::DIALECT,
        &tessir_dialect_kernel::memref::DIALECT,
        &tessir_dialect_core::math::DIALECT,
    ],
    is_checked_lazily: true,
    verify_op_attr,
    ..Dialect::named("linalg")
};

/// Where MLIR keeps the maps that it has worked out for a named op. They show in the generic form.
const MEMOIZED_MAPS: &str = "linalg.memoized_indexing_maps";

fn verify_op_attr(op: Op, ir: &Ir, attr: NamedAttr) -> Result {
    let name = String::from_utf8_lossy(attr.name_bytes(ir));
    if name == MEMOIZED_MAPS {
        return Ok(());
    }
    Err(op
        .bare_error(ir, format_args!("attribute '\"{name}\"' not supported by the linalg dialect")))
}
