//! Seeing the same bits as another type of vector.

use tessir_engine::constraints::TypeConstraint;
use tessir_engine::{DYNAMIC, Ir, Op, Result, define_ops};

use super::VectorType;
use super::rules::{casts, masks, splats};
use super::types::VECTOR;
use crate::memref::{MEMREF, MemRefType};

const STATIC_MEMREF: TypeConstraint =
    TypeConstraint::new("statically shaped memref of any type values", |ty, cx| {
        MemRefType::of(cx, ty).is_some_and(|it| !it.shape.contains(&DYNAMIC))
    });

define_ops! {
    pub(super) const OPS;

    /// The same elements, in row-major order, in another shape.
    pub struct ShapeCast = "vector.shape_cast" {
        operands: { source: VECTOR },
        results: { result: VECTOR },
        format: "$source attr-dict `:` type($source) `to` type($result)",
        traits: [Pure],
        verify: verify_shape_cast,
        fold: casts::fold_shape_cast,
        patterns: [casts::merge, splats::rearranged, casts::skip_broadcast, casts::of_broadcast,
                   casts::skip_transpose, masks::reshaped],
    }

    /// The bits of each innermost row, cut into elements of another type.
    pub struct BitCast = "vector.bitcast" {
        operands: { source: VECTOR },
        results: { result: VECTOR },
        format: "$source attr-dict `:` type($source) `to` type($result)",
        traits: [Pure, Holds("all of {source, result} have same rank", keeps_rank)],
        verify: verify_bitcast,
        fold: casts::fold_bitcast,
        patterns: [casts::merge],
    }

    /// The same buffer, with its last dimensions moved into or out of its element type.
    pub struct TypeCast = "vector.type_cast" {
        operands: { memref: STATIC_MEMREF },
        results: { result: MEMREF },
        format: "$memref attr-dict `:` type($memref) `to` type($result)",
        traits: [Pure],
        verify: verify_type_cast,
    }
}

/// The types that `op` casts from and to.
fn ends(op: Op, ir: &Ir) -> [VectorType<'_>; 2] {
    [op.operand(ir, 0), op.result(ir, 0)].map(|it| VectorType::of_value(ir, it))
}

fn keeps_rank(op: Op, ir: &Ir) -> bool {
    let [from, to] = ends(op, ir);
    from.rank() == to.rank()
}

fn verify_shape_cast(op: ShapeCast, ir: &Ir) -> Result {
    let ends = ends(*op, ir);
    let message = "has different source and result element types";
    op.require(ir, ends[0].element == ends[1].element, message)?;
    let require_same = |what: &str, [from, to]: [i64; 2]| {
        let message =
            format_args!("has different number of {what} at source ({from}) and result ({to})");
        op.require(ir, from == to, message)
    };
    require_same("elements", ends.map(VectorType::count))?;
    let scalable = |ty: VectorType<'_>| (0..ty.rank()).filter(|&dim| ty.is_scalable(dim)).count();
    require_same("scalable dims", ends.map(|ty| scalable(ty) as i64))
}

fn verify_bitcast(op: BitCast, ir: &Ir) -> Result {
    let [from, to] = ends(*op, ir);
    let outer = from.rank().saturating_sub(1);
    if let Some(dim) = (0..outer).find(|&dim| from.shape[dim] != to.shape[dim]) {
        return Err(op.error(ir, format!("dimension size mismatch at: {dim}")));
    }
    let row_bits = |ty: VectorType<'_>| {
        ty.element.width(ir).map(|width| i128::from(width) * i128::from(ty.inner(outer).count()))
    };
    let rows = if from.rank() == 0 { "0-D vector element types" } else { "minor 1-D vectors" };
    let message = format_args!("source/result bitwidth of the {rows} must be equal");
    op.require(ir, row_bits(from) == row_bits(to), message)
}

fn verify_type_cast(op: TypeCast, ir: &Ir) -> Result {
    let ty = op.result(ir).ty(ir);
    let [from, to] =
        [op.memref(ir).ty(ir), ty].map(|it| MemRefType::of(ir, it).expect("both are memrefs"));
    let is_packed = from.strides(ir) == MemRefType { layout: None, ..from }.strides(ir);
    op.require(ir, is_packed, "expects operand to be a memref with identity layout")?;
    op.require(ir, to.layout.is_none(), "expects result to be a memref with identity layout")?;
    op.require(ir, from.memory_space == to.memory_space, "expects result in same memory space")?;

    let require = |holds, what: &str| {
        op.require(ir, holds, format_args!("expects {what}: '{}'", ty.display(ir)))
    };
    let [old, new] = [from, to].map(|it| it.element.element_or_self(ir));
    require(old == new, "result and operand with same underlying scalar type")?;
    let [old, new] =
        [from, to].map(|it| it.shape.iter().chain(it.element.shape(ir).unwrap_or_default()));
    require(old.eq(new), "concatenated result and operand shapes to be equal")
}
