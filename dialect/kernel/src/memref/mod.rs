//! The `memref` dialect: allocating buffers, viewing them, and reading and writing their elements.

mod access;
mod allocation;
mod atomic;
mod cast;
mod dma;
mod global;
mod hints;
mod kind;
mod layout;
mod queries;
mod reinterpret;
mod reshape;
mod rules;
mod scope;
mod slots;
mod subview;
mod transpose;
mod view;

use tessir_engine::constraints::*;
use tessir_engine::interfaces::Inlining;
use tessir_engine::{Attr, Dialect, Type, attr_constraints};

pub use access::{CopyOp, Dealloc, Load, Store};
pub(crate) use access::{HINTS, bypass_cast, resolve_indices};
pub use allocation::{Alloc, Alloca, Allocation, Realloc};
pub use atomic::{AtomicRmw, AtomicYield, GenericAtomicRmw};
pub use cast::{Cast, MemorySpaceCast, can_cast};
pub(crate) use dma::parse_strides;
pub use dma::{DmaStart, DmaWait};
pub use global::{GetGlobal, Global, MemRefTypeAttr};
pub use hints::{AssumeAlignment, DistinctObjects, LocalityAttr, PositiveAttr, Prefetch};
pub(crate) use hints::{parse_prefetch_hints, print_prefetch_hints};
pub use kind::AtomicKind;
pub use layout::{MemRefType, Strides, memory_space};
pub use queries::{Dim, ExtractAlignedPointerAsIndex, ExtractStridedMetadata, Rank, size_operand};
pub use reinterpret::ReinterpretCast;
pub use reshape::{CollapseShape, ExpandShape, Reshape};
pub use rules::fold_in_place;
pub(crate) use rules::storage::bypass_casts;
pub use scope::{AllocaScope, AllocaScopeReturn};
pub use subview::SubView;
pub use transpose::Transpose;
pub use view::View;

/// The `memref` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[
        access::OPS,
        allocation::OPS,
        atomic::OPS,
        cast::OPS,
        dma::OPS,
        global::OPS,
        hints::OPS,
        queries::OPS,
        reinterpret::OPS,
        reshape::OPS,
        scope::OPS,
        subview::OPS,
        transpose::OPS,
        view::OPS,
    ],
    constant: tessir_dialect_core::arith::materialize,
    inlining: Some(Inlining::ALWAYS),
    dependencies: &[&crate::affine::DIALECT],
    is_checked_lazily: true,
    ..Dialect::named("memref")
};

const RANKED: TypeClass =
    TypeClass { name: "builtin.memref", contains: |ty, cx| MemRefType::of(cx, ty).is_some() };

/// A ranked memref.
pub const MEMREF: TypeConstraint =
    TypeConstraint::new("memref of any type values", RANKED.contains).of_class(&RANKED);

/// A ranked memref whose layout is linear in the indices.
pub const STRIDED: TypeConstraint =
    TypeConstraint::new("strided memref of any type values", |ty, cx| {
        MemRefType::of(cx, ty).is_some_and(|it| it.strides(cx).is_some())
    })
    .of_class(&RANKED);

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
