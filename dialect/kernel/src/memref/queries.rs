//! Asking about a buffer, without reading it.

use tessir_dialect_core::mixed::Mixed;
use tessir_engine::constraints::*;
use tessir_engine::interfaces::Speculation;
use tessir_engine::text::Namer;
use tessir_engine::{
    Attr, DYNAMIC, Folded, Folder, Ir, Op, OpState, OpView, Result, Rewriter, Type, Types, Value,
    define_ops,
};

use super::access::{bypass_cast, rank};
use super::rules::metadata::{describe_cast_source, read_reshaped_size, use_static_metadata};
use super::{
    ANY_MEMREF, Allocation, Cast, MemRefType, RANKED, ReinterpretCast, STRIDED, SubView, View,
};
use crate::views::List;

const BASE: TypeConstraint =
    TypeConstraint::new("strided memref of any type values of rank 0", |ty, cx| {
        STRIDED.contains(cx, ty) && ty.shape(cx) == Some(&[])
    })
    .of_class(&RANKED);

const WITH_DIMENSIONS: TypeConstraint = TypeConstraint::new(
    "unranked.memref of any type values or non-0-ranked.memref of any type values",
    |ty, cx| ty.is_memref(cx) && ty.shape(cx).is_none_or(|shape| !shape.is_empty()),
);

define_ops! {
    pub(super) const OPS;

    /// The size of the dimension `index`, which must exist.
    pub struct Dim = "memref.dim" {
        operands: { source: WITH_DIMENSIONS, index: INDEX },
        inferred_results: { result: INDEX },
        format: "attr-dict $source `,` $index `:` type($source)",
        traits: [NoEffects],
        interfaces: [Speculation { is_safe: dimension_exists }],
        result_names: name_dim,
        fold: fold_dim,
        patterns: [measure_cast_source, read_reshaped_size],
    }

    /// The address where the buffer's memory starts, before the offset of its layout.
    pub struct ExtractAlignedPointerAsIndex = "memref.extract_aligned_pointer_as_index" {
        operands: { source: ANY_MEMREF },
        inferred_results: { address: INDEX },
        format: "$source `:` type($source) `->` type($address) attr-dict",
        traits: [Pure],
        result_names: name_address,
    }

    /// The number of dimensions.
    pub struct Rank = "memref.rank" {
        operands: { memref: ANY_MEMREF },
        inferred_results: { result: INDEX },
        format: "$memref attr-dict `:` type($memref)",
        traits: [Pure],
        fold: fold_rank,
    }

    /// The buffer's memory and layout, from which a [`ReinterpretCast`](super::ReinterpretCast) can
    /// make it again.
    pub struct ExtractStridedMetadata = "memref.extract_strided_metadata" {
        operands: { source: STRIDED },
        inferred_results: { base: BASE, offset: INDEX, sizes: Variadic<INDEX>, strides: Variadic<INDEX> },
        format: "$source `:` type($source) `->` type(results) attr-dict",
        traits: [Pure, SameVariadicResultSize],
        infer: infer_metadata,
        result_names: name_metadata,
        patterns: [use_static_metadata, describe_cast_source],
    }
}

fn infer_metadata(state: &OpState, ir: &Ir) -> Result<Types> {
    let source = state.operands.first().and_then(|it| MemRefType::of(ir, it.ty(ir)));
    let source = source.ok_or_else(|| String::from("expected a ranked memref"))?;
    let mut types = Types::from_elem(Type::INDEX, 2 + 2 * source.shape.len());
    types[0] = source.with(ir, &[], None);
    Ok(types)
}

fn name_metadata(op: ExtractStridedMetadata, namer: &mut Namer<'_>) {
    let ir = namer.ir();
    namer.name(op.base(ir), "base_buffer");
    namer.name(op.offset(ir), "offset");
    if let Some((size, stride)) = op.sizes(ir).zip(op.strides(ir)).next() {
        namer.name(size, "sizes");
        namer.name(stride, "strides");
    }
}

fn fold_rank(op: Rank, ir: &Folder<'_>) -> Option<Folded> {
    Some(Attr::int(ir, Type::INDEX, op.memref(ir).ty(ir).shape(ir)?.len() as i64).into())
}

fn name_dim(op: Dim, namer: &mut Namer<'_>) {
    namer.name(op.result(namer.ir()), "dim");
}

fn name_address(op: ExtractAlignedPointerAsIndex, namer: &mut Namer<'_>) {
    namer.name(op.address(namer.ir()), "intptr");
}

fn position(ir: &Ir, index: Option<Attr>) -> Option<usize> {
    index?.as_i64(ir)?.try_into().ok()
}

fn dimension_exists(op: Op, ir: &Ir) -> bool {
    let op = Dim::wrap(op);
    position(ir, op.index(ir).constant(ir)).is_some_and(|it| it < rank(ir, op.source(ir)))
}

/// A size is what the type says, or what the buffer was allocated with.
fn fold_dim(op: Dim, ir: &Folder<'_>) -> Option<Folded> {
    let (source, dim) = (op.source(ir), position(ir, ir.constant(op.index(ir)))?);
    let size = match *source.ty(ir).shape(ir)?.get(dim)? {
        DYNAMIC => size_operand(ir, source, dim)?,
        size => Mixed::Static(size),
    };
    Some(match size {
        Mixed::Static(size) => Attr::int(ir, Type::INDEX, size).into(),
        Mixed::Dynamic(size) => size.into(),
    })
}

/// What the op that made `memref` was given for the dimension `dim`, whose size is dynamic.
pub fn size_operand(ir: &Ir, memref: Value, dim: usize) -> Option<Mixed> {
    let (op, shape) = (memref.defining_op(ir)?, memref.ty(ir).shape(ir)?);
    let earlier = shape.get(..dim)?.iter().filter(|&&size| size == DYNAMIC).count();
    if let Some(op) = op.cast::<Allocation>(ir) {
        op.dynamic_sizes(ir).get(earlier).map(Mixed::Dynamic)
    } else if let Some(op) = op.cast::<View>(ir) {
        op.dynamic_sizes(ir).get(earlier).map(Mixed::Dynamic)
    } else if let Some(op) = op.cast::<SubView>(ir) {
        // Only static sizes are dropped.
        op.sizes(ir).get(earlier).map(Mixed::Dynamic)
    } else {
        List::Sizes.items(*op.cast::<ReinterpretCast>(ir)?, ir).nth(dim)
    }
}

/// `dim(cast(x), i) = dim(x, i)` if `i` is a constant and `x` has that dimension
fn measure_cast_source(op: Dim, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.source(rw).defined_by::<Cast>(rw)?.source(rw);
    if position(rw, op.index(rw).constant(rw))? >= rank(rw, source) {
        return None;
    }
    bypass_cast(*op, rw)
}
