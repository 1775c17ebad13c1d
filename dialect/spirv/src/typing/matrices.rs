//! The rules for the rows and columns of matrices.

use super::rule::can_be_equal;
use super::{Check, Id, Instance, Shape, Types};
use crate::opcode as op;

/// The rows and the columns of a matrix, or of a vector as a column.
fn extent<I: Instance>(it: &I, shape: &Shape<Id<I>>) -> (u32, u32) {
    match shape.code {
        op::TypeMatrix => (it.types().shape(shape.element).count, shape.count),
        _ => (shape.count, 1),
    }
}

fn transposed((rows, columns): (u32, u32)) -> (u32, u32) {
    (columns, rows)
}

/// The rules for a product, and for a transpose.
pub(super) fn check_product(it: &impl Instance) -> Check {
    let result = it.result();
    let is_as_wide = (0..it.len()).all(|position| it.input(position).width == result.width);
    require!(is_as_wide, "needs operands with the component type of its result");
    let [left, right] = [0, 1].map(|position| extent(it, &it.input(position)));
    let expected = match it.opcode() {
        op::Transpose => Some(transposed(left)),
        op::VectorTimesMatrix => product(transposed(right), left),
        op::OuterProduct => product(left, transposed(right)),
        _ => product(left, right),
    };
    let (rows, columns) = expected.ok_or("needs operands whose inner sizes are the same")?;
    require!(extent(it, &result) == (rows, columns), "needs a result of {rows} by {columns}");
    Ok(())
}

fn product(left: (u32, u32), right: (u32, u32)) -> Option<(u32, u32)> {
    (left.1 == right.0).then_some((left.0, right.1))
}

pub(super) fn check_square(it: &impl Instance) -> Check {
    let (rows, columns) = extent(it, &it.input(0));
    require!(rows == columns, "needs a square matrix");
    Ok(())
}

pub(super) fn check_cooperative_product(it: &impl Instance) -> Check {
    let [a, b, c] = [0, 1, 2].map(|position| it.types().extent(it.input(position).id));
    let result = it.types().extent(it.result().id);
    let sizes = [(a[0], c[0]), (b[1], c[1]), (a[1], b[0]), (c[0], result[0]), (c[1], result[1])];
    require!(sizes.into_iter().all(can_be_equal), "needs matrices of M by K, K by N and M by N");
    Ok(())
}
