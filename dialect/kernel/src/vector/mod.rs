//! The `vector` dialect: building vectors, taking them apart, and moving them to and from memory.

mod arithmetic;
mod casts;
mod construct;
mod memory;
mod permute;
mod position;
mod print;
mod rules;
mod slices;
mod types;

use tessir_engine::interfaces::Inlining;
use tessir_engine::{Dialect, Enum};

pub use arithmetic::{CombiningKind, Fma, Reduction};
pub use casts::{BitCast, ShapeCast};
pub use construct::{Broadcast, FromElements, Step, ToElements};
pub use memory::{Load, Store};
pub use permute::{Deinterleave, Interleave, Shuffle};
pub use position::{Extract, Insert, POISON_INDEX, Position};
pub use print::{Print, Punctuation};
pub use slices::{ExtractStridedSlice, InsertStridedSlice};
pub use types::VectorType;

/// The `vector` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[
        arithmetic::OPS,
        casts::OPS,
        construct::OPS,
        memory::OPS,
        permute::OPS,
        position::OPS,
        print::OPS,
        slices::OPS,
    ],
    is_partial: true,
    enums: &[CombiningKind::DEF, Punctuation::DEF],
    constant: tessir_dialect_core::arith::materialize,
    inlining: Some(Inlining::ALWAYS),
    is_checked_lazily: true,
    ..Dialect::named("vector")
};
