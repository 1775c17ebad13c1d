//! One step along the first dimension of a transfer, and the test of whether to take it.

use tessir_dialect::arith::IntPredicate;
use tessir_dialect::vector::{Extract, Transfer, VectorType};
use tessir_dialect::{Mixed, affine};
use tessir_engine::affine::AffineNode;
use tessir_engine::{Builder, Ir, Type, Value, Values};

use crate::vector::emit::{Body, Emit};

/// The row of `transfer` at the index `at`, without a mask.
pub(super) fn row(b: &mut Builder<'_>, transfer: &Transfer, at: Value) -> Transfer {
    let mut indices = transfer.indices.clone();
    if let Some(dim) = transfer.dims[0] {
        indices[dim] = b.affine_sum(indices[dim], at);
    }
    let inner = transfer.vector(b).inner(1);
    Transfer {
        base: transfer.base,
        indices,
        ty: inner.resized(b, inner.shape),
        dims: transfer.dims[1..].into(),
        in_bounds: transfer.in_bounds[1..].into(),
        mask: None,
    }
}

/// What the mask of a transfer is to each of its rows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RowMask {
    /// Nothing: there is none, or [`guarded`] tests its one lane for the row.
    None,
    /// Each row has all of it.
    Same,
    /// Each row has a row of it.
    Row,
}

impl RowMask {
    pub fn of(ir: &Ir, transfer: &Transfer) -> Self {
        match transfer.mask {
            Some(_) if transfer.dims[0].is_none() => Self::Same,
            Some(mask) if VectorType::of_value(ir, mask).rank() > 1 => Self::Row,
            _ => Self::None,
        }
    }
}

/// Whether something in the making of `index` can take it below zero. As in MLIR, an argument is
/// trusted not to be.
fn may_be_negative(ir: &Ir, index: Value) -> bool {
    let is_negative = |node: &AffineNode| matches!(node, AffineNode::Constant(..0));
    match (index.constant(ir), index.defined_by::<affine::Apply>(ir)) {
        (Some(number), _) => number.as_i64(ir) < Some(0),
        (_, Some(apply)) => {
            apply.map(ir).as_affine_map(ir).is_some_and(|it| it.nodes.iter().any(is_negative))
        }
        _ => index.defining_op(ir).is_some(),
    }
}

/// Runs `inside` if the row at `at` is in bounds and not masked off, and otherwise `outside`.
pub(super) fn guarded(
    b: &mut Builder<'_>,
    transfer: &Transfer,
    at: Value,
    types: &[Type],
    inside: Body<'_>,
    outside: Body<'_>,
) -> Values {
    let mut condition = None;
    if let Some(dim) = transfer.dims[0].filter(|_| !transfer.in_bounds[0]) {
        let (size, start) = (b.size(transfer.base, dim), transfer.indices[dim]);
        // As an unsigned number, a negative index is past any size.
        let predicate =
            if may_be_negative(b, start) { IntPredicate::Ugt } else { IntPredicate::Sgt };
        let index = b.affine_sum(start, at);
        condition = Some(b.compare(predicate, size, index));
    }
    if let Some(mask) = transfer.mask.filter(|_| RowMask::of(b, transfer) == RowMask::None) {
        let is_on = Extract::at(b, Type::I1, mask, &[Mixed::Dynamic(at)]).result(b);
        condition = Some(condition.map_or(is_on, |it| b.and(it, is_on)));
    }
    match condition {
        Some(condition) => b.branch(condition, types, inside, Some(outside)),
        None => inside(b),
    }
}
