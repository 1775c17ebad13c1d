//! Putting the elements of vectors in another order.

use tessir_engine::text::Namer;
use tessir_engine::{
    Builder, Context, Error, Ir, Op, OpState, Result, Shape, Type, Types, Value, define_ops,
};

use super::rules::{masks, shuffles, splats, transposes};
use super::types::{DenseIndices, FIXED_VECTOR, RANKED_VECTOR, VECTOR, keeps_element};
use super::{Extents, POISON_INDEX, VectorType, vector_of};

define_ops! {
    pub(super) const OPS;

    /// The rows that `mask` picks from those of `v1` and then `v2`. [`POISON_INDEX`] picks poison.
    pub struct Shuffle = "vector.shuffle" {
        operands: { v1: FIXED_VECTOR, v2: FIXED_VECTOR },
        inferred_results: { vector: RANKED_VECTOR },
        attributes: { mask: DenseIndices -> Shape },
        format: "operands $mask attr-dict `:` type(operands)",
        traits: [
            Pure,
            Holds("first operand v1 and result have same element type", keeps_element::<0>),
            Holds("second operand v2 and result have same element type", keeps_element::<1>),
        ],
        infer: infer_shuffle,
        verify: verify_shuffle,
        fold: shuffles::fold,
        patterns: [splats::rearranged, shuffles::to_interleave, shuffles::to_broadcast],
    }

    /// The vector whose dimension `i` is the dimension `permutation[i]` of `vector`.
    pub struct Transpose = "vector.transpose" {
        operands: { vector: VECTOR },
        results: { result: VECTOR },
        attributes: { permutation: DenseIndices -> Shape },
        format: "$vector `,` $permutation attr-dict `:` type($vector) `to` type($result)",
        traits: [Pure, Holds("operand and result have same element type", keeps_element::<0>)],
        verify: verify_transpose,
        fold: transposes::fold,
        patterns: [masks::transposed, transposes::of_shape_cast, transposes::merge,
                   transposes::of_elements, transposes::of_broadcast],
    }

    /// The elements of `lhs` and `rhs` in turn, along the last dimension.
    pub struct Interleave = "vector.interleave" {
        operands: { lhs: VECTOR, rhs: VECTOR },
        inferred_results: { result: RANKED_VECTOR },
        format: "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)",
        traits: [
            Pure,
            SameTypes(&["lhs", "rhs"]),
            TypeFrom {
                summary: "type of 'result' is double the width of the inputs",
                from: "lhs",
                to: "result",
                map: |ty, cx| with_row_length(ty, cx, |length| length.saturating_mul(2)),
            },
        ],
    }

    /// The even and the odd elements of `source`, along the last dimension.
    pub struct Deinterleave = "vector.deinterleave" {
        operands: { source: RANKED_VECTOR },
        inferred_results: { res1: RANKED_VECTOR, res2: RANKED_VECTOR },
        format: "$source attr-dict `:` type($source) `->` type($res1)",
        traits: [
            Pure,
            Holds(
                "the trailing dimension of the source vector has an even number of elements",
                has_even_rows,
            ),
            TypeFrom {
                summary: "the trailing dimension of the results is half the width of source \
                          trailing dimension",
                from: "source",
                to: "res1",
                map: |ty, cx| with_row_length(ty, cx, |length| (length / 2).max(1)),
            },
            SameTypes(&["res1", "res2"]),
        ],
        result_names: name_halves,
    }
}

impl Shuffle {
    /// The numbers of rows in the two operands. A vector of no dimensions is one row.
    pub fn row_counts(self, ir: &Ir) -> [i64; 2] {
        let rows = |operand| *VectorType::of_value(ir, operand).shape.first().unwrap_or(&1);
        [rows(self.v1(ir)), rows(self.v2(ir))]
    }
}

impl Transpose {
    /// Makes the op, with the result type that `permutation` implies.
    pub fn by(b: &mut Builder<'_>, vector: Value, permutation: &[i64]) -> Self {
        let from = VectorType::of_value(b, vector);
        let extents: Extents = permutation.iter().map(|&dim| from.extent(dim as usize)).collect();
        let ty = vector_of(b, &extents, from.element);
        Self::build(b, ty, vector, permutation.into())
    }
}

fn verify_transpose(op: Transpose, ir: &Ir) -> Result {
    let [from, to] = [op.vector(ir), op.result(ir)].map(|it| VectorType::of_value(ir, it));
    let (permutation, rank) = (op.permutation(ir), to.rank());
    op.require(ir, from.rank() == rank, format_args!("vector result rank mismatch: {rank}"))?;
    let length = permutation.len();
    op.require(ir, length == rank, format_args!("transposition length mismatch: {length}"))?;
    let mut is_taken = vec![false; rank];
    for (at, &dim) in permutation.iter().enumerate() {
        let is_dim = (0..rank as i64).contains(&dim);
        op.require(ir, is_dim, format_args!("transposition index out of range: {dim}"))?;
        let is_new = !std::mem::replace(&mut is_taken[dim as usize], true);
        op.require(ir, is_new, format_args!("duplicate position index: {dim}"))?;
        let fits = to.extent(at) == from.extent(dim as usize);
        op.require(ir, fits, format_args!("dimension size mismatch at: {dim}"))?;
    }
    Ok(())
}

/// The vector `ty` with its last size changed. One of no dimensions is a row of one element.
fn with_row_length(ty: Type, cx: &Context, change: fn(i64) -> i64) -> Type {
    let Some(vector) = VectorType::of(cx, ty) else { return ty };
    let mut shape = Shape::from_slice(vector.shape);
    let length = shape.pop().unwrap_or(1);
    shape.push(change(length));
    vector.resized(cx, &shape)
}

fn has_even_rows(op: Op, ir: &Ir) -> bool {
    VectorType::of_value(ir, op.operand(ir, 0)).shape.last().is_some_and(|length| length % 2 == 0)
}

fn name_halves(op: Deinterleave, namer: &mut Namer<'_>) {
    let ir = namer.ir();
    namer.name(op.res1(ir), "res1");
    namer.name(op.res2(ir), "res2");
}

fn infer_shuffle(state: &OpState, ir: &Ir) -> Result<Types> {
    let fail = |message: String| Error::new(ir, state.location, message);
    let first = state.operands.first().and_then(|it| VectorType::of(ir, it.ty(ir)));
    let first = first.ok_or_else(|| fail("expected vector type".into()))?;
    let mask = state.attr(ir, "mask").and_then(|it| it.as_dense_array(ir));
    let mut shape = Shape::from_elem(mask.map_or(1, |it| it.len().max(1)) as i64, 1);
    shape.extend(first.shape.iter().skip(1).copied());
    Type::vector(ir, &shape, first.element).map(|ty| Types::from_elem(ty, 1)).map_err(fail)
}

fn verify_shuffle(op: Shuffle, ir: &Ir) -> Result {
    let [v1, v2, result] =
        [op.v1(ir), op.v2(ir), op.vector(ir)].map(|it| VectorType::of_value(ir, it));
    op.require(ir, v1.rank() == v2.rank() && v1.rank().max(1) == result.rank(), "rank mismatch")?;
    let has_same_rows = |it: VectorType<'_>| it.shape.iter().skip(1).eq(&result.shape[1..]);
    op.require(ir, has_same_rows(v1) && has_same_rows(v2), "dimension mismatch")?;

    let mask = op.mask(ir);
    op.require(ir, !mask.is_empty(), "invalid mask length")?;
    op.require(ir, mask.len() as i64 == result.shape[0], "mask length mismatch")?;
    let [first, second] = op.row_counts(ir);
    match mask.iter().position(|row| !(POISON_INDEX..first.saturating_add(second)).contains(row)) {
        Some(at) => Err(op.error(ir, format!("mask index #{} out of range", at + 1))),
        None => Ok(()),
    }
}
