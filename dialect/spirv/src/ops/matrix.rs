//! Products and transposes of matrices.

use tessir_engine::{Context, Outline, Result, Type, define_ops};

use super::arithmetic::keeps_element_type;
use super::fields::verify_that;
use crate::constraints::*;
use crate::instructions::INSTRUCTION;
use crate::opcode;
use crate::types::MatrixType;

define_ops! {
    pub(super) const OPS;

    /// Swaps the rows and columns of a matrix.
    pub struct Transpose = "spirv.Transpose" {
        operands: { matrix: MATRIX },
        results: { result: MATRIX },
        format: "operands attr-dict `:` type($matrix) `->` type($result)",
        traits: [INSTRUCTION, Pure],
        opcode: opcode::Transpose,
        verify_outline: verify_transpose,
    }

    /// Multiplies each element of a matrix or cooperative matrix by a scalar.
    pub struct MatrixTimesScalar = "spirv.MatrixTimesScalar" {
        operands: { matrix: MATRIX_OR_FLOAT_COOPERATIVE, scalar: FLOAT },
        inferred_results: { result: MATRIX_OR_FLOAT_COOPERATIVE },
        format: "operands attr-dict `:` type($matrix) `,` type($scalar)",
        traits: [INSTRUCTION, Pure, SameTypes(&["matrix", "result"])],
        opcode: opcode::MatrixTimesScalar,
        verify_outline: verify_matrix_times_scalar,
    }

    /// The product of a matrix and a column vector.
    pub struct MatrixTimesVector = "spirv.MatrixTimesVector" {
        operands: { matrix: FLOAT_MATRIX, vector: FLOAT_VECTOR },
        results: { result: FLOAT_VECTOR },
        format: "operands attr-dict `:` type($matrix) `,` type($vector) `->` type($result)",
        traits: [INSTRUCTION, Pure, OutlineHolds("all of {vector, result} have same element type", keeps_element_type)],
        opcode: opcode::MatrixTimesVector,
        verify_outline: verify_matrix_times_vector,
    }

    /// The product of a row vector and a matrix.
    pub struct VectorTimesMatrix = "spirv.VectorTimesMatrix" {
        operands: { vector: FLOAT_VECTOR, matrix: FLOAT_MATRIX },
        results: { result: FLOAT_VECTOR },
        format: "operands attr-dict `:` type($vector) `,` type($matrix) `->` type($result)",
        traits: [INSTRUCTION, Pure, OutlineHolds("all of {vector, result} have same element type", keeps_element_type)],
        opcode: opcode::VectorTimesMatrix,
        verify_outline: verify_vector_times_matrix,
    }

    /// The product of two matrices.
    pub struct MatrixTimesMatrix = "spirv.MatrixTimesMatrix" {
        operands: { leftmatrix: MATRIX, rightmatrix: MATRIX },
        results: { result: MATRIX },
        format: "operands attr-dict `:` type($leftmatrix) `,` type($rightmatrix) `->` type($result)",
        traits: [INSTRUCTION, Pure],
        opcode: opcode::MatrixTimesMatrix,
        verify_outline: verify_matrix_times_matrix,
    }

    /// The product of a column vector and a row vector.
    pub struct OuterProduct = "spirv.OuterProduct" {
        operands: { vector1: FLOAT_VECTOR, vector2: FLOAT_VECTOR },
        results: { result: FLOAT_MATRIX },
        format: "operands attr-dict `:` type($vector1) `,` type($vector2) `->` type($result)",
        traits: [INSTRUCTION, Pure],
        opcode: opcode::OuterProduct,
        verify_outline: verify_outer_product,
    }
}

/// A matrix, or a vector as a matrix of one column.
struct Grid {
    rows: u64,
    columns: u64,
    element: Type,
}

impl Grid {
    fn of(cx: &Context, ty: Type) -> Self {
        let (column, columns) =
            MatrixType::of(cx, ty).map_or((ty, 1), |it| (it.column(), it.columns().into()));
        let (rows, element) = (column.element_count(cx).unwrap_or(1), column.element_or_self(cx));
        Self { rows, columns, element }
    }
}

/// Fails with the message of the first condition that is false.
fn check_each(op: Outline<'_>, conditions: &[(bool, &str)]) -> Result {
    let unmet = conditions.iter().find(|(holds, _)| !holds);
    unmet.map_or(Ok(()), |(_, message)| Err(op.bare_error(message)))
}

fn verify_transpose(op: Outline<'_>) -> Result {
    let [input, output] = [op.ty("matrix"), op.ty("result")].map(|it| Grid::of(&op, it));
    let conditions = [
        (
            input.rows == output.columns,
            "input matrix rows count must be equal to output matrix columns count",
        ),
        (
            input.columns == output.rows,
            "input matrix columns count must be equal to output matrix rows count",
        ),
        (
            input.element == output.element,
            "input and output matrices must have the same component type",
        ),
    ];
    check_each(op, &conditions)
}

fn verify_matrix_times_scalar(op: Outline<'_>) -> Result {
    let is_element = Grid::of(&op, op.ty("matrix")).element == op.ty("scalar");
    let message = "input matrix components' type and scaling value must have the same type";
    check_each(op, &[(is_element, message)])
}

fn verify_matrix_times_vector(op: Outline<'_>) -> Result {
    let Grid { rows, columns, element } = Grid::of(&op, op.ty("matrix"));
    let [vector, result] = [op.ty("vector"), op.ty("result")].map(|it| Grid::of(&op, it));
    let (given, wanted) = (vector.rows, result.rows);
    let message =
        format_args!("matrix columns ({columns}) must match vector operand size ({given})");
    op.require(columns == given, message)?;
    let message = format_args!("result size ({wanted}) must match the matrix rows ({rows})");
    op.require(rows == wanted, message)?;
    op.require(element == result.element, "matrix and result element types must match")
}

fn verify_vector_times_matrix(op: Outline<'_>) -> Result {
    let [vector, matrix, result] =
        [op.ty("vector"), op.ty("matrix"), op.ty("result")].map(|it| Grid::of(&op, it));
    let message = "number of components in vector must equal the number of components in each column in matrix";
    op.require(vector.rows == matrix.rows, message)?;
    let message = "number of columns in matrix must equal the number of components in result";
    op.require(matrix.columns == result.rows, message)?;
    let message =
        "matrix must be a matrix with the same component type as the component type in result";
    op.require(matrix.element == result.element, message)
}

fn verify_matrix_times_matrix(op: Outline<'_>) -> Result {
    let [left, right, result] =
        [op.ty("leftmatrix"), op.ty("rightmatrix"), op.ty("result")].map(|it| Grid::of(&op, it));
    let conditions = [
        (
            left.columns == right.rows,
            "left matrix columns' count must be equal to the right matrix rows' count",
        ),
        (
            right.columns == result.columns,
            "right and result matrices must have equal columns' count",
        ),
        (
            right.element == result.element,
            "right and result matrices' component type must be the same",
        ),
        (
            left.element == result.element,
            "left and result matrices' component type must be the same",
        ),
        (left.rows == result.rows, "left and result matrices must have equal rows' count"),
    ];
    check_each(op, &conditions)
}

fn verify_outer_product(op: Outline<'_>) -> Result {
    let [left, right, result] = ["vector1", "vector2", "result"].map(|it| Grid::of(&op, op.ty(it)));
    let is_of_one_type = left.element == result.element && right.element == result.element;
    verify_that(op, is_of_one_type, "all of {vector1, vector2, result} have same element type")?;
    verify_that(op, left.rows == result.rows, "result rows count matches vector1 elements count")?;
    verify_that(
        op,
        right.rows == result.columns,
        "result columns count matches vector2 elements count",
    )
}
