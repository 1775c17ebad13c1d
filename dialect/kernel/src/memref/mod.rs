//! The `memref` dialect: allocating buffers, and reading and writing their elements.

mod access;
mod allocation;
mod atomic;
mod cast;
mod layout;
mod queries;
mod reinterpret;

use tessir_engine::constraints::*;
use tessir_engine::interfaces::Inlining;
use tessir_engine::{Attr, Dialect, Type, attr_constraints};

pub use access::{Dealloc, Load, Store};
pub(crate) use access::{HINTS, bypass_cast};
pub use allocation::{Alloc, Alloca, Allocation};
pub use atomic::{AtomicKind, AtomicRmw};
pub use cast::{Cast, MemorySpaceCast};
pub use layout::{MemRefType, Strides, memory_space};
pub use queries::{Dim, ExtractAlignedPointerAsIndex};
pub use reinterpret::ReinterpretCast;

/// The `memref` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[access::OPS, allocation::OPS, atomic::OPS, cast::OPS, queries::OPS, reinterpret::OPS],
    is_partial: true,
    constant: tessir_dialect_core::arith::materialize,
    inlining: Some(Inlining::ALWAYS),
    is_checked_lazily: true,
    ..Dialect::named("memref")
};

const RANKED: TypeClass =
    TypeClass { name: "builtin.memref", contains: |ty, cx| MemRefType::of(cx, ty).is_some() };

/// A ranked memref.
pub const MEMREF: TypeConstraint =
    TypeConstraint::new("memref of any type values", RANKED.contains).of_class(&RANKED);

/// A memref, ranked or not.
pub const ANY_MEMREF: TypeConstraint =
    TypeConstraint::new("ranked or unranked memref of any type values", Type::is_memref)
        .of_class(&TypeClass { name: "memref", contains: Type::is_memref });

attr_constraints! {
    /// An alignment in bytes.
    pub struct AlignmentAttr(i64) {
        summary: "64-bit signless integer attribute whose value is positive and whose value is a \
                  power of two > 0",
        read: |cx, attr| integer_of_type(cx, attr, Type::I64).filter(|&n| n > 0 && n.count_ones() == 1),
        make: |cx, bytes| Attr::int(cx, Type::I64, bytes),
    }
}
