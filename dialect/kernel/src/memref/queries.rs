//! Asking about a buffer, without reading it.

use tessir_engine::constraints::*;
use tessir_engine::interfaces::Speculation;
use tessir_engine::text::Namer;
use tessir_engine::{Attr, DYNAMIC, Folded, Folder, Ir, Op, OpView, Rewriter, Type, define_ops};

use super::access::{bypass_cast, rank};
use super::{ANY_MEMREF, Allocation, Cast};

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
        patterns: [measure_cast_source],
    }

    /// The address where the buffer's memory starts, before the offset of its layout.
    pub struct ExtractAlignedPointerAsIndex = "memref.extract_aligned_pointer_as_index" {
        operands: { source: ANY_MEMREF },
        inferred_results: { address: INDEX },
        format: "$source `:` type($source) `->` type($address) attr-dict",
        traits: [Pure],
        result_names: name_address,
    }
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
    let (source, position) = (op.source(ir), position(ir, ir.constant(op.index(ir)))?);
    let shape = source.ty(ir).shape(ir)?;
    if *shape.get(position)? != DYNAMIC {
        return Some(Attr::int(ir, Type::INDEX, shape[position]).into());
    }
    let earlier = shape[..position].iter().filter(|&&size| size == DYNAMIC).count();
    source.defined_by::<Allocation>(ir)?.dynamic_sizes(ir).get(earlier).map(Folded::Value)
}

/// `dim(cast(x), i) = dim(x, i)` if `i` is a constant and `x` has that dimension
fn measure_cast_source(op: Dim, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.source(rw).defined_by::<Cast>(rw)?.source(rw);
    if position(rw, op.index(rw).constant(rw))? >= rank(rw, source) {
        return None;
    }
    bypass_cast(*op, rw)
}
