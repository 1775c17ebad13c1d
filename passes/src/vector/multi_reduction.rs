//! `lower-vector-multi-reduction`: reduces along one dimension of a matrix instead of along any.

use tessir_dialect::arith::FastMath;
use tessir_dialect::vector::*;
use tessir_engine::{Attr, Builder, Op, PassDef, PassOption, Rewriter, Shape, Type, Value};

use super::emit::Emit;
use super::{MAX_UNROLLED, folding_patterns};
use crate::greedy::GreedyPass;

/// Rewrites `vector.multi_reduction` to elementwise ops or to `vector.reduction`.
pub static LOWER_VECTOR_MULTI_REDUCTION: PassDef = PassDef {
    title: "LowerVectorMultiReduction",
    anchor: Some("func.func"),
    options: &[PassOption {
        name: "lowering-strategy",
        default: "inner-parallel",
        summary: "inner-parallel combines whole rows, and inner-reduction reduces each row",
    }],
    ..PassDef::new("lower-vector-multi-reduction", "Lower vector.multi_reduction", |options| {
        let choices =
            [("inner-parallel", Strategy::CombineRows), ("inner-reduction", Strategy::ReduceRows)];
        let (strategy, mut patterns) =
            (options.choice("lowering-strategy", &choices)?, folding_patterns());
        patterns
            .add(move |op: MultiReduction, rw| lower(op, rw, strategy))
            .add(move |op: Mask, rw| lower(op.masked(rw)?.cast(rw)?, rw, strategy));
        Ok(GreedyPass::boxed(patterns))
    })
};

#[derive(Clone, Copy, PartialEq)]
enum Strategy {
    /// Each row of the matrix has one element for each of the result.
    CombineRows,
    /// Each row of the matrix gives one element of the result.
    ReduceRows,
}

/// A reduction along one dimension of a matrix.
struct Matrix {
    kind: CombiningKind,
    source: Value,
    mask: Option<Value>,
    /// A row.
    acc: Value,
}

/// The extent of one dimension with all the elements of `dims`.
fn flattened(ty: VectorType<'_>, dims: &[i64]) -> Extent {
    let extents = dims.iter().map(|&dim| ty.extent(dim as usize));
    extents.fold(Extent::UNIT, |all, it| Extent {
        size: all.size.saturating_mul(it.size),
        is_scalable: all.is_scalable || it.is_scalable,
    })
}

fn lower(op: MultiReduction, rw: &mut Rewriter<'_>, wanted: Strategy) -> Option<()> {
    let (ty, kind, flags) = (VectorType::of_value(rw, op.source(rw)), op.kind(rw), op.reduced(rw));
    let (reduced, kept): (Shape, Shape) =
        (0..ty.rank() as i64).partition(|&dim| flags[dim as usize]);
    let (depth, width, element) = (flattened(ty, &reduced), flattened(ty, &kept), ty.element);
    let scalable_dims = ty.extents().iter().filter(|it| it.is_scalable).count();
    if !kind.has_op_for(rw, element) || scalable_dims > 1 {
        return None;
    }
    // There is an op for each row, so their number must be known.
    let (strategy, order, extents) =
        if width.is_scalable || wanted == Strategy::CombineRows && !depth.is_scalable {
            (Strategy::CombineRows, [&reduced[..], &kept].concat(), [depth, width])
        } else {
            (Strategy::ReduceRows, [&kept[..], &reduced].concat(), [width, depth])
        };
    if extents[0].size > MAX_UNROLLED || ty.count() == i64::MAX {
        return None;
    }

    let (outer, source, acc) = (Mask::of(rw, *op), op.source(rw), op.acc(rw));
    let mask = outer.map(|it| it.mask(rw)).map(|it| transposed(rw, it, &order));
    let source = transposed(rw, source, &order);
    let (mask, source) =
        (mask.map(|it| reshaped(rw, it, &extents)), reshaped(rw, source, &extents));
    let matrix = Matrix { kind, source, mask, acc: reshaped(rw, acc, &[width]) };
    let row = match strategy {
        Strategy::CombineRows => matrix.combine_rows(rw, depth.size),
        Strategy::ReduceRows => matrix.reduce_rows(rw, width.size, element),
    };
    let result = match VectorType::of(rw, acc.ty(rw)).map(VectorType::extents) {
        Some(extents) => reshaped(rw, row, &extents),
        None => rw.extract(row, &[0]),
    };
    rw.replace(outer.map_or(*op, Op::from), &[result]);
    Some(())
}

fn transposed(b: &mut Builder<'_>, vector: Value, order: &[i64]) -> Value {
    if order.is_sorted() { vector } else { Transpose::by(b, vector, order).result(b) }
}

/// A vector or a scalar, with the same elements in other dimensions.
fn reshaped(b: &mut Builder<'_>, value: Value, extents: &[Extent]) -> Value {
    let ty = vector_of(b, extents, value.ty(b).element_or_self(b));
    let op = match value.ty(b).is_vector(b) {
        true => *ShapeCast::build(b, ty, value),
        false => *Broadcast::build(b, ty, value),
    };
    b.folded(op)
}

impl Matrix {
    fn combine_rows(&self, b: &mut Builder<'_>, count: i64) -> Value {
        (0..count).fold(self.acc, |sum, at| {
            let (row, mask) =
                (b.extract(self.source, &[at]), self.mask.map(|it| b.extract(it, &[at])));
            let next = self.kind.combine(b, row, sum, FastMath::NONE);
            mask.map_or(next, |mask| b.select(mask, next, sum))
        })
    }

    fn reduce_rows(&self, b: &mut Builder<'_>, count: i64, element: Type) -> Value {
        let ty = self.acc.ty(b);
        let start = match Attr::zero(b, ty) {
            Some(zero) => b.constant(zero),
            None => self.acc,
        };
        (0..count).fold(start, |sums, at| {
            let (row, acc) = (b.extract(self.source, &[at]), b.extract(self.acc, &[at]));
            let mask = self.mask.map(|it| b.extract(it, &[at]));
            let reduction = *Reduction::build(b, element, row, Some(acc), self.kind);
            let sum =
                mask.map_or(reduction, |mask| *Mask::around(b, reduction, mask, None)).result(b, 0);
            Insert::build(b, sum, sums, &[], Shape::from_elem(at, 1)).result(b)
        })
    }
}
