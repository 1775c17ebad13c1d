//! Reading and writing a vector's worth of a buffer.

use tessir_engine::constraints::*;
use tessir_engine::{Ir, Op, Result, Value, ValueRange, define_ops};

use super::VectorType;
use super::rules::memory::bypass_cast;
use super::types::VECTOR;
use crate::memref::{AlignmentAttr, HINTS, MEMREF, MemRefType};

define_ops! {
    pub(super) const OPS;

    /// The elements from `indices` on, along the last dimensions of `base`.
    pub struct Load = "vector.load" {
        operands: { base: MEMREF, indices: Variadic<INDEX> },
        results: { result: VECTOR },
        options: { nontemporal: BoolAttr, alignment: AlignmentAttr -> i64 },
        format: "$base `[` $indices `]` `` custom<Hints>(attr-dict) `:` type($base) `,` type($result)",
        traits: [Reads("base")],
        directives: [HINTS],
        verify: verify_load,
        patterns: [bypass_cast],
    }

    /// Sets the elements from `indices` on, along the last dimensions of `base`.
    pub struct Store = "vector.store" {
        operands: { value: VECTOR, base: MEMREF, indices: Variadic<INDEX> },
        options: { nontemporal: BoolAttr, alignment: AlignmentAttr -> i64 },
        format: "$value `,` $base `[` $indices `]` `` custom<Hints>(attr-dict) `:` type($base) `,` type($value)",
        traits: [Writes("base")],
        directives: [HINTS],
        verify: verify_store,
        patterns: [bypass_cast],
    }
}

/// How a load or a store says that its buffer has the wrong rank, vectors or elements.
struct Complaints {
    rank: &'static str,
    vector: &'static str,
    element: &'static str,
}

fn verify_load(op: Load, ir: &Ir) -> Result {
    let complaints = Complaints {
        rank: "destination memref has lower rank than the result vector",
        vector: "base memref and result vector types should match",
        element: "base and result element types should match",
    };
    verify_access(*op, ir, op.result(ir), op.base(ir), op.indices(ir), complaints)
}

fn verify_store(op: Store, ir: &Ir) -> Result {
    let complaints = Complaints {
        rank: "source memref has lower rank than the vector to store",
        vector: "base memref and valueToStore vector types should match",
        element: "base and valueToStore element type should match",
    };
    verify_access(*op, ir, op.value(ir), op.base(ir), op.indices(ir), complaints)
}

fn verify_access(
    op: Op,
    ir: &Ir,
    value: Value,
    base: Value,
    indices: ValueRange<'_>,
    complaints: Complaints,
) -> Result {
    let vector = VectorType::of_value(ir, value);
    let memref = MemRefType::of(ir, base.ty(ir)).expect("the base is a ranked memref");
    let is_contiguous = vector.is_fixed() && vector.count() == 1
        || memref.strides(ir).is_some_and(|it| matches!(it.strides[..], [] | [.., 1]));
    op.require(ir, is_contiguous, "most minor memref dim must have unit stride")?;

    let rank = memref.shape.len();
    op.require(ir, rank >= vector.rank(), complaints.rank)?;
    if memref.element.is_vector(ir) {
        op.require(ir, memref.element == value.ty(ir), complaints.vector)?;
    } else {
        op.require(ir, memref.element == vector.element, complaints.element)?;
    }
    op.require(ir, indices.len() == rank, format_args!("requires {rank} indices"))
}
