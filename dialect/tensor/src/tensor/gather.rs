//! Reading and replacing the slices at a tensor of coordinates.

use tessir_engine::constraints::*;
use tessir_engine::{Outline, Result, Shape, define_ops};

use super::rules::elements::fold_gather;
use super::{TENSOR, name};
use crate::shaped::{RANKED, is_ranked, numbers_in, shape_in, with_shape};

const COORDINATES: TypeConstraint =
    TypeConstraint::new("ranked tensor of signless integer or index values", |ty, cx| {
        is_ranked(ty, cx) && SIGNLESS_INTEGER_OR_INDEX.contains(cx, ty.element_or_self(cx))
    })
    .of_class(&RANKED);

define_ops! {
    pub(super) const OPS;

    /// For each innermost row of `indices`, the slice of `source` that has those coordinates in the
    /// dimensions `gather_dims`.
    pub struct Gather = "tensor.gather" {
        operands: { source: TENSOR, indices: COORDINATES },
        results: { result: TENSOR },
        attributes: { gather_dims: DenseI64ArrayAttr },
        options: { unique: UnitAttr = false },
        format: "$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` (`unique` $unique^)? \
            attr-dict `:` functional-type(operands, results)",
        traits: [Pure],
        result_names: name,
        verify_outline: verify_gather,
        fold: fold_gather,
    }

    /// `dest` with the slices that a [`Gather`] would read replaced by those in `source`.
    pub struct Scatter = "tensor.scatter" {
        operands: { source: TENSOR, dest: TENSOR, indices: COORDINATES },
        results: { result: TENSOR },
        attributes: { scatter_dims: DenseI64ArrayAttr },
        options: { unique: UnitAttr = false },
        format: "$source `into` $dest `[` $indices `]` `scatter_dims` `(` $scatter_dims `)` \
            (`unique` $unique^)? attr-dict `:` functional-type(operands, results)",
        traits: [Pure],
        result_names: name,
        verify_outline: verify_scatter,
    }
}

fn verify_gather(op: Outline<'_>) -> Result {
    let dims = check_dims(op, "gather_dims", "source")?;
    check_slices(op, &dims, "source", "result")
}

fn verify_scatter(op: Outline<'_>) -> Result {
    let dims = check_dims(op, "scatter_dims", "dest")?;
    op.require(op.attr("unique").is_some(), "requires 'unique' attribute to be set")?;
    check_slices(op, &dims, "dest", "source")
}

/// The dimensions of the operand `whole` that the attribute `list` names.
fn check_dims(op: Outline<'_>, list: &str, whole: &str) -> Result<Shape> {
    let (dims, rank) = (numbers_in(op, list), shape_in(op, whole).len());
    op.require(!dims.is_empty(), format_args!("{list} must be non-empty"))?;
    op.require(dims.len() <= rank, format_args!("{list} overflow {whole} rank"))?;
    op.require(
        shape_in(op, "indices").last() == Some(&(dims.len() as i64)),
        format_args!("{list} length must match the size of last dimension of indices"),
    )?;
    for &dim in &dims {
        op.require(dim >= 0, format_args!("{list} value must be non-negative"))?;
        op.require(
            dim < rank as i64,
            format_args!("{list} value must be smaller than {whole} rank"),
        )?;
    }
    let is_sorted = dims.is_sorted_by(|a, b| a < b);
    op.require(is_sorted, format_args!("{list} values must be strictly increasing"))?;
    Ok(dims)
}

/// Checks that `slices` has a slice of `whole` for each row of the indices.
fn check_slices(op: Outline<'_>, dims: &[i64], whole: &str, slices: &str) -> Result {
    let rows = shape_in(op, "indices").split_last().map(|it| it.1).unwrap_or_default();
    let [mut full, mut reduced] = [rows; 2].map(Shape::from);
    for (dim, &size) in (0..).zip(shape_in(op, whole)) {
        if dims.contains(&dim) {
            full.push(1);
        } else {
            full.push(size);
            reduced.push(size);
        }
    }
    let ty = |shape: &[i64]| with_shape(&op, op.ty(whole), shape).map_err(|why| op.error(why));
    let types = [ty(&full)?, ty(&reduced)?, op.ty(slices)];
    let [full, reduced, found] = types.map(|ty| ty.display(op.context()));
    op.require(
        types[..2].contains(&types[2]),
        format_args!(
            "{slices} type mismatch: expected '{full}' or its rank-reduced variant '{reduced}' \
             (got: '{found}')"
        ),
    )
}
