//! Reading and writing memory for only the lanes that a mask sets.

use tessir_engine::constraints::*;
use tessir_engine::text::{Fields, OpParser};
use tessir_engine::{Directive, Ir, Op, Result, Type, Value, ValueRange, define_ops};

use super::rules::memory::*;
use super::types::{MASK, RANKED_TENSOR, RANKED_VECTOR};
use super::{Maskable, VectorType};
use crate::memref::{AlignmentAttr, MEMREF};

const FIXED_MASK: TypeConstraint =
    TypeConstraint::new("fixed-length vector of 1-bit signless integer values", |ty, cx| {
        MASK.contains(cx, ty) && VectorType::of(cx, ty).is_some_and(VectorType::is_fixed)
    })
    .of_class(TypeClass::VECTOR);

const OFFSETS: TypeConstraint =
    TypeConstraint::new("vector of integer or index values", |ty, cx| {
        let is_integer = |element: Type| element == Type::INDEX || element.is_integer(cx);
        VectorType::of(cx, ty).is_some_and(|it| it.rank() > 0 && is_integer(it.element))
    })
    .of_class(TypeClass::VECTOR);

const TENSOR_OR_MEMREF: TypeConstraint =
    TypeConstraint::new("Tensor or MemRef of any type values", |ty, cx| {
        ty.is_tensor(cx) || MEMREF.contains(cx, ty)
    });

define_ops! {
    pub(super) const OPS;

    /// Like [`Load`](super::Load) in the lanes that `mask` sets, and `pass_thru` in the others.
    pub struct MaskedLoad = "vector.maskedload" {
        operands: { base: MEMREF, indices: Variadic<INDEX>, mask: MASK, pass_thru: RANKED_VECTOR },
        results: { result: RANKED_VECTOR },
        options: { alignment: AlignmentAttr -> i64 },
        format: "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict `:` type($base) `,` \
                 type($mask) `,` type($pass_thru) `into` type($result)",
        traits: [Reads("base")],
        verify: verify_masked_load,
        patterns: [with_clear_mask, with_full_mask, bypass_cast],
    }

    /// Like [`Store`](super::Store), for the lanes that `mask` sets.
    pub struct MaskedStore = "vector.maskedstore" {
        operands: { base: MEMREF, indices: Variadic<INDEX>, mask: MASK, value: RANKED_VECTOR },
        options: { alignment: AlignmentAttr -> i64 },
        format: "$base `[` $indices `]` `,` $mask `,` $value `` custom<Aligned>(attr-dict) `:` \
                 type($base) `,` type($mask) `,` type($value)",
        traits: [Writes("base")],
        directives: [Directive { name: "Aligned", parse: parse_aligned, print: |op, p| p.attr_dict(op, &[]) }],
        verify: verify_masked_store,
        patterns: [with_clear_mask, with_full_mask, bypass_cast],
    }

    /// Each lane that `mask` sets has the element that is its offset after the one at `indices`.
    /// The others have those of `pass_thru`.
    pub struct Gather = "vector.gather" {
        operands: {
            base: TENSOR_OR_MEMREF,
            indices: Variadic<INDEX>,
            offsets: OFFSETS,
            mask: MASK,
            pass_thru: RANKED_VECTOR,
        },
        results: { result: RANKED_VECTOR },
        options: { alignment: AlignmentAttr -> i64 },
        format: "$base `[` $indices `]` `[` $offsets `]` `,` $mask `,` $pass_thru attr-dict `:` \
                 type($base) `,` type($offsets) `,` type($mask) `,` type($pass_thru) `into` type($result)",
        traits: [Reads("base")],
        interfaces: [Maskable::LIKE_RESULT],
        verify: verify_gather,
        patterns: [with_clear_mask, contiguous_gather],
    }

    /// Writes each lane that `mask` sets where a [`Gather`] reads it. A tensor gives a new one.
    pub struct Scatter = "vector.scatter" {
        operands: {
            base: TENSOR_OR_MEMREF,
            indices: Variadic<INDEX>,
            offsets: OFFSETS,
            mask: MASK,
            value: RANKED_VECTOR,
        },
        results: { result: Optional<RANKED_TENSOR> },
        options: { alignment: AlignmentAttr -> i64 },
        format: "$base `[` $indices `]` `[` $offsets `]` `,` $mask `,` $value attr-dict `:` \
                 type($base) `,` type($offsets) `,` type($mask) `,` type($value) (`->` type($result)^)?",
        traits: [Writes("base")],
        verify: verify_scatter,
        patterns: [with_clear_mask, contiguous_scatter],
    }

    /// The lanes that `mask` sets have the elements from `indices` on, one after the other. The
    /// others have those of `pass_thru`.
    pub struct ExpandLoad = "vector.expandload" {
        operands: { base: MEMREF, indices: Variadic<INDEX>, mask: FIXED_MASK, pass_thru: RANKED_VECTOR },
        results: { result: RANKED_VECTOR },
        options: { alignment: AlignmentAttr -> i64 },
        format: "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict `:` type($base) `,` \
                 type($mask) `,` type($pass_thru) `into` type($result)",
        traits: [Reads("base")],
        verify: verify_expand_load,
        patterns: [with_clear_mask, with_full_mask, bypass_cast],
    }

    /// Writes the lanes that `mask` sets from `indices` on, one after the other.
    pub struct CompressStore = "vector.compressstore" {
        operands: { base: MEMREF, indices: Variadic<INDEX>, mask: FIXED_MASK, value: RANKED_VECTOR },
        options: { alignment: AlignmentAttr -> i64 },
        format: "$base `[` $indices `]` `,` $mask `,` $value attr-dict `:` type($base) `,` \
                 type($mask) `,` type($value)",
        traits: [Writes("base")],
        verify: verify_compress_store,
        patterns: [with_clear_mask, with_full_mask, bypass_cast],
    }
}

/// Reads the attributes, and refuses a wrong alignment before any fault later in the text.
fn parse_aligned(p: &mut OpParser<'_>, fields: &mut Fields) -> Result {
    let (cx, at) = (p.context(), p.position());
    p.optional_attr_dict(&mut fields.state)?;
    if fields.state.attr(cx, "alignment").is_none_or(|it| AlignmentAttr::read(cx, it).is_some()) {
        return Ok(());
    }
    let (name, summary) = (fields.state.def.name, AlignmentAttr::SUMMARY);
    let message =
        format!("'{name}' op attribute 'alignment' failed to satisfy constraint: {summary}");
    Err(p.op_error(at, message))
}

/// The checks that these ops share, on the vector that is loaded or stored.
struct Access<'a> {
    op: Op,
    ir: &'a Ir,
    vector: Value,
    /// What messages call the vector.
    name: &'static str,
}

impl<'a> Access<'a> {
    /// Checks the op's base, which is its first operand.
    fn new(op: Op, ir: &'a Ir, vector: Value, indices: ValueRange<'_>) -> Result<Self> {
        let name = if vector.defining_op(ir) == Some(op) { "result" } else { "valueToStore" };
        let Some((Some(shape), element)) = op.operand(ir, 0).ty(ir).as_shaped(ir) else {
            return Err(op.error(ir, "requires base to be a memref or ranked tensor type"));
        };
        let fits = VectorType::of_value(ir, vector).element == element;
        op.require(ir, fits, format_args!("base and {name} element type should match"))?;
        let rank = shape.len();
        op.require(ir, indices.len() == rank, format_args!("requires {rank} indices"))?;
        Ok(Self { op, ir, vector, name })
    }

    /// `other` has the vector's shape. Messages call it `role`, and its shape `what`.
    fn matches(&self, other: Value, role: &str, what: &str) -> Result {
        let [own, other] = [self.vector, other].map(|it| it.ty(self.ir).shape(self.ir));
        let message = format_args!("expected {} {what} to match {role} {what}", self.name);
        self.op.require(self.ir, own == other, message)
    }

    fn passes(&self, pass_thru: Value) -> Result {
        let fits = pass_thru.ty(self.ir) == self.vector.ty(self.ir);
        self.op.require(self.ir, fits, "expected pass_thru of same type as result type")
    }
}

fn verify_masked_load(op: MaskedLoad, ir: &Ir) -> Result {
    let access = Access::new(*op, ir, op.result(ir), op.indices(ir))?;
    access.matches(op.mask(ir), "mask", "shape")?;
    access.passes(op.pass_thru(ir))
}

fn verify_masked_store(op: MaskedStore, ir: &Ir) -> Result {
    Access::new(*op, ir, op.value(ir), op.indices(ir))?.matches(op.mask(ir), "mask", "shape")
}

fn verify_gather(op: Gather, ir: &Ir) -> Result {
    let access = Access::new(*op, ir, op.result(ir), op.indices(ir))?;
    access.matches(op.offsets(ir), "indices", "dim")?;
    access.matches(op.mask(ir), "mask", "dim")?;
    access.passes(op.pass_thru(ir))
}

fn verify_scatter(op: Scatter, ir: &Ir) -> Result {
    let access = Access::new(*op, ir, op.value(ir), op.indices(ir))?;
    access.matches(op.offsets(ir), "indices", "dim")?;
    access.matches(op.mask(ir), "mask", "dim")?;
    let fits = op.result(ir).is_none_or(|it| it.ty(ir) == op.base(ir).ty(ir));
    op.require(ir, fits, "expected result of same type as base")
}

fn verify_expand_load(op: ExpandLoad, ir: &Ir) -> Result {
    let access = Access::new(*op, ir, op.result(ir), op.indices(ir))?;
    access.matches(op.mask(ir), "mask", "dim")?;
    access.passes(op.pass_thru(ir))
}

fn verify_compress_store(op: CompressStore, ir: &Ir) -> Result {
    Access::new(*op, ir, op.value(ir), op.indices(ir))?.matches(op.mask(ir), "mask", "dim")
}
