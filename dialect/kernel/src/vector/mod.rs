//! The `vector` dialect: computing on vectors of any rank, and moving them to and from memory.

mod arithmetic;
mod casts;
mod combining;
mod construct;
mod contraction;
pub mod indexing;
mod maps;
mod masked_memory;
mod masking;
mod masks;
mod memory;
mod permute;
mod position;
mod print;
mod reductions;
mod rules;
mod scalable;
mod slices;
mod transfer;
mod types;

use tessir_engine::interfaces::Inlining;
use tessir_engine::{Dialect, Enum};

pub use arithmetic::{Fma, OuterProduct};
pub use casts::{BitCast, ShapeCast, TypeCast};
pub use combining::CombiningKind;
pub use construct::{Broadcast, FromElements, Step, ToElements};
pub use contraction::{Contract, IteratorType, Loops};
pub use maps::{Projection, minor_identity};
pub use masked_memory::{CompressStore, ExpandLoad, Gather, MaskedLoad, MaskedStore, Scatter};
pub use masking::{Mask, Maskable, Yield};
pub use masks::{ConstantMask, CreateMask};
pub use memory::{Load, Store};
pub use permute::{Deinterleave, Interleave, Shuffle, Transpose};
pub use position::{Extract, Insert, POISON_INDEX, Position};
pub use print::{Print, Punctuation};
pub use reductions::{MultiReduction, Reduction, Scan};
pub use rules::add_folding_patterns;
pub use rules::masks::uniform_mask;
pub use scalable::{ScalableExtract, ScalableInsert, VScale};
pub use slices::{ExtractStridedSlice, InsertStridedSlice};
pub use transfer::{InBounds, Transfer, TransferRead, TransferWrite};
pub use types::{Extent, Extents, VectorType, vector_of};

/// The `vector` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[
        arithmetic::OPS,
        casts::OPS,
        construct::OPS,
        contraction::OPS,
        masked_memory::OPS,
        masking::OPS,
        masks::OPS,
        memory::OPS,
        permute::OPS,
        position::OPS,
        print::OPS,
        reductions::OPS,
        scalable::OPS,
        slices::OPS,
        transfer::OPS,
    ],
    enums: &[CombiningKind::DEF, IteratorType::DEF, Punctuation::DEF],
    constant: tessir_dialect_core::arith::materialize,
    inlining: Some(Inlining::ALWAYS),
    dependencies: &[&tessir_dialect_core::arith::DIALECT],
    is_checked_lazily: true,
    ..Dialect::named("vector")
};
