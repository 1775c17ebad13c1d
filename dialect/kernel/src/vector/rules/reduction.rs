//! Rules for reductions and contractions. Those of a masked op replace its mask.

use tessir_dialect_core::arith::{self, AddF, AddI, FastMath, Select};
use tessir_engine::{Attr, InsertPoint, Mapping, Op, Rewriter, Shape, Type, Value};

use crate::vector::{
    CombiningKind, Contract, Extent, Extract, Mask, MultiReduction, Reduction, ShapeCast,
    VectorType,
};

/// The elements of `vector` in the shape of `like`, which has as many.
fn squeezed(rw: &mut Rewriter<'_>, vector: Value, like: Type) -> Value {
    let ty = VectorType::of_value(rw, vector);
    let (element, position) = (ty.element, Shape::from_elem(0, ty.rank()));
    if like.is_vector(rw) {
        let ty = like.with_element(rw, element);
        ShapeCast::build(rw, ty, vector).result(rw)
    } else {
        Extract::build(rw, element, vector, &[], position).result(rw)
    }
}

/// Replaces `op` or the mask around it with `combine` of its first operand, which has one element
/// for each of the result. Where the mask is clear, the result is `idle`.
fn replace_with_one_step(
    op: Op,
    rw: &mut Rewriter<'_>,
    idle: &dyn Fn(&mut Rewriter<'_>) -> Value,
    combine: &dyn Fn(&mut Rewriter<'_>, Value) -> Value,
) {
    let (mask, vector, ty) = (Mask::of(rw, op), op.operand(rw, 0), op.result(rw, 0).ty(rw));
    let is_on = mask.map(|it| it.mask(rw)).map(|it| squeezed(rw, it, ty));
    let only = squeezed(rw, vector, ty);
    let mut result = combine(rw, only);
    if let Some(is_on) = is_on {
        let idle = idle(rw);
        result = Select::build(rw, is_on, result, idle).result(rw);
    }
    rw.replace(mask.map_or(op, Op::from), &[result]);
}

/// Reducing one element gives it, combined with the accumulator if there is one.
pub fn of_one_element(op: Reduction, rw: &mut Rewriter<'_>) -> Option<()> {
    let (ty, kind, acc) = (VectorType::of_value(rw, op.vector(rw)), op.kind(rw), op.acc(rw));
    let element = ty.element;
    if !ty.is_fixed() || ty.count() != 1 || !kind.has_op_for(rw, element) {
        return None;
    }
    let idle = |rw: &mut Rewriter<'_>| {
        acc.unwrap_or_else(|| {
            let identity = kind.identity(rw, element);
            arith::Constant::build(rw, identity).result(rw)
        })
    };
    replace_with_one_step(*op, rw, &idle, &|rw, only| {
        acc.map_or(only, |it| op.combine(rw, only, it))
    });
    Some(())
}

/// Reducing dimensions of one element combines the accumulator with each element.
pub fn along_unit_dims(op: MultiReduction, rw: &mut Rewriter<'_>) -> Option<()> {
    let (ty, kind, acc) = (VectorType::of_value(rw, op.source(rw)), op.kind(rw), op.acc(rw));
    let reduces_several = |(is_reduced, extent)| is_reduced && extent != Extent::UNIT;
    if op.reduced(rw).into_iter().zip(ty.extents()).any(reduces_several)
        || !kind.has_op_for(rw, ty.element)
    {
        return None;
    }
    replace_with_one_step(*op, rw, &|_| acc, &|rw, only| {
        kind.combine(rw, acc, only, FastMath::NONE)
    });
    Some(())
}

/// `contract(a, b, 0) + c = contract(a, b, c)`, for a contraction that adds.
pub fn absorb_addition(op: Contract, rw: &mut Rewriter<'_>) -> Option<()> {
    let (result, acc) = (op.result(rw), op.acc(rw));
    if op.kind(rw) != CombiningKind::Add || acc.constant(rw)? != Attr::zero(rw, acc.ty(rw))? {
        return None;
    }
    let sum = result.users(rw).find(|it| it.is::<AddF>(rw) || it.is::<AddI>(rw))?;
    let addend = sum.operand(rw, usize::from(sum.operand(rw, 0) == result));
    let fused = rw.clone_op(op, InsertPoint::Before(sum), &mut Mapping::default());
    rw.set_operand(fused, 2, addend);
    rw.replace_with(sum, fused);
    Some(())
}
