//! Making masks, which are set in a box at the origin and nowhere else.

use tessir_engine::constraints::*;
use tessir_engine::{Ir, Result, Shape, Type, define_ops};

use super::VectorType;
use super::rules::masks;
use super::types::{DenseIndices, MASK};

const BOOLS: TypeConstraint = TypeConstraint::new(MASK.summary, |ty, cx| {
    VectorType::of(cx, ty).is_some_and(|it| it.element == Type::I1)
})
.of_class(TypeClass::VECTOR);

define_ops! {
    pub(super) const OPS;

    /// The mask that is set where each index is below its size. One of no dimensions has one size.
    pub struct ConstantMask = "vector.constant_mask" {
        results: { result: BOOLS },
        attributes: { sizes as "mask_dim_sizes": DenseIndices -> Shape },
        format: "$mask_dim_sizes attr-dict `:` type(results)",
        traits: [Pure],
        verify: verify_constant_mask,
        fold: masks::fold_constant,
    }

    /// Like [`ConstantMask`], with sizes that are computed. They are signed, and can be any number.
    pub struct CreateMask = "vector.create_mask" {
        operands: { sizes: Variadic<INDEX> },
        results: { result: BOOLS },
        format: "$sizes attr-dict `:` type(results)",
        traits: [Pure],
        verify: verify_create_mask,
        patterns: [masks::of_constants],
    }
}

fn verify_constant_mask(op: ConstantMask, ir: &Ir) -> Result {
    let (sizes, ty) = (op.sizes(ir), VectorType::of_value(ir, op.result(ir)));
    if ty.rank() == 0 {
        op.require(ir, sizes.len() == 1, "array attr must have length 1 for 0-D vectors")?;
        let message = "mask dim size must be either 0 or 1 for 0-D vectors";
        return op.require(ir, matches!(sizes[0], 0 | 1), message);
    }
    let message = "must specify array attr of size equal vector result rank";
    op.require(ir, sizes.len() == ty.rank(), message)?;
    for (&size, whole) in sizes.iter().zip(ty.extents()) {
        let message = "array attr of size out of bounds of vector result dimension size";
        op.require(ir, (0..=whole.size).contains(&size), message)?;
        let message = "only supports 'none set' or 'all set' scalable dimensions";
        op.require(ir, !whole.is_scalable || size == 0 || size == whole.size, message)?;
    }
    let message =
        "expected all mask dim sizes to be zeros, as a result of conjunction with zero mask dim";
    op.require(ir, sizes.iter().all(|&size| (size == 0) == (sizes[0] == 0)), message)
}

fn verify_create_mask(op: CreateMask, ir: &Ir) -> Result {
    let rank = VectorType::of_value(ir, op.result(ir)).rank();
    let message = match rank {
        0 => "must specify exactly one operand for 0-D create_mask",
        _ => "must specify an operand for each result vector dimension",
    };
    op.require(ir, op.sizes(ir).len() == rank.max(1), message)
}
