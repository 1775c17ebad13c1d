//! `convert-memref-to-spirv`

mod access;
mod allocation;
mod atomic;
mod element;
mod image;
mod views;

use tessir_dialect::memref::memory_space;
use tessir_dialect::spirv::StorageClass;
use tessir_engine::{Enum, Ir, PassDef, Value};

use super::{Lowering, Options, Patterns};

pub(super) use allocation::lower_alloca;
pub(super) use atomic::{has_float_addition, lower_generic_update};
pub(super) use element::whole_element_pointer;
pub(super) use views::{lower_reinterpret_cast, memref_operand};

/// Lowers accesses, allocations and casts of memrefs that have a storage class.
pub static CONVERT_MEMREF_TO_SPIRV: PassDef = PassDef {
    title: "ConvertMemRefToSPIRVPass",
    options: &[Options::BOOL_BITS, Options::WIDE_INDEX],
    ..PassDef::new("convert-memref-to-spirv", "Lower memref to SPIR-V", |it| LOWERING.pass(it))
};

static LOWERING: Lowering = Lowering::partial(|_, patterns| populate(patterns));

/// Adds the patterns for the `memref` dialect.
pub fn populate(patterns: &mut Patterns) {
    patterns
        .add(access::lower_load)
        .add(access::lower_store)
        .add(atomic::lower_update)
        .add(allocation::lower_alloc)
        .add(allocation::lower_alloca)
        .add(allocation::lower_dealloc)
        .add(views::lower_cast)
        .add(views::lower_reinterpret_cast)
        .add(views::lower_memory_space_cast)
        .add(views::lower_address)
        .add(views::lower_dim);
}

/// The storage class of `memref`, if its memory space is one.
pub(super) fn storage_class(ir: &Ir, memref: Value) -> Option<StorageClass> {
    StorageClass::from_attr(ir, memory_space(ir, memref.ty(ir))?)
}
