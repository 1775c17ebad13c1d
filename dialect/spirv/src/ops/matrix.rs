//! Products and transposes of matrices.

use tessir_engine::{Ir, Op, Result, Type, Value, define_ops};

use super::arithmetic::keeps_element_type;
use crate::constraints::*;
use crate::opcode;
use crate::types::MatrixType;

define_ops! {
    pub(super) const OPS;

    /// Swaps the rows and columns of a matrix.
    pub struct Transpose = "spirv.Transpose" {
        operands: { matrix: MATRIX },
        results: { result: MATRIX },
        format: "operands attr-dict `:` type($matrix) `->` type($result)",
        traits: [Pure],
        opcode: opcode::Transpose,
        verify: verify_transpose,
    }

    /// Multiplies each element of a matrix or cooperative matrix by a scalar.
    pub struct MatrixTimesScalar = "spirv.MatrixTimesScalar" {
        operands: { matrix: MATRIX_OR_FLOAT_COOPERATIVE, scalar: FLOAT },
        inferred_results: { result: MATRIX_OR_FLOAT_COOPERATIVE },
        format: "operands attr-dict `:` type($matrix) `,` type($scalar)",
        traits: [Pure, SameTypes(&["matrix", "result"])],
        opcode: opcode::MatrixTimesScalar,
        verify: verify_matrix_times_scalar,
    }

    /// The product of a matrix and a column vector.
    pub struct MatrixTimesVector = "spirv.MatrixTimesVector" {
        operands: { matrix: FLOAT_MATRIX, vector: FLOAT_VECTOR },
        results: { result: FLOAT_VECTOR },
        format: "operands attr-dict `:` type($matrix) `,` type($vector) `->` type($result)",
        traits: [Pure, Holds("all of {vector, result} have same element type", keeps_element_type)],
        opcode: opcode::MatrixTimesVector,
        verify: verify_matrix_times_vector,
    }

    /// The product of a row vector and a matrix.
    pub struct VectorTimesMatrix = "spirv.VectorTimesMatrix" {
        operands: { vector: FLOAT_VECTOR, matrix: FLOAT_MATRIX },
        results: { result: FLOAT_VECTOR },
        format: "operands attr-dict `:` type($vector) `,` type($matrix) `->` type($result)",
        traits: [Pure, Holds("all of {vector, result} have same element type", keeps_element_type)],
        opcode: opcode::VectorTimesMatrix,
        verify: verify_vector_times_matrix,
    }

    /// The product of two matrices.
    pub struct MatrixTimesMatrix = "spirv.MatrixTimesMatrix" {
        operands: { leftmatrix: MATRIX, rightmatrix: MATRIX },
        results: { result: MATRIX },
        format: "operands attr-dict `:` type($leftmatrix) `,` type($rightmatrix) `->` type($result)",
        traits: [Pure],
        opcode: opcode::MatrixTimesMatrix,
        verify: verify_matrix_times_matrix,
    }
}

/// A matrix, or a vector as a matrix of one column.
struct Grid {
    rows: u64,
    columns: u64,
    element: Type,
}

impl Grid {
    fn of(ir: &Ir, value: Value) -> Self {
        let ty = value.ty(ir);
        let (column, columns) =
            MatrixType::of(ir, ty).map_or((ty, 1), |it| (it.column(), it.columns().into()));
        let (rows, element) = (column.element_count(ir).unwrap_or(1), column.element_or_self(ir));
        Self { rows, columns, element }
    }
}

/// Fails with the message of the first condition that is false.
fn check_each(op: Op, ir: &Ir, conditions: &[(bool, &str)]) -> Result {
    let unmet = conditions.iter().find(|(holds, _)| !holds);
    unmet.map_or(Ok(()), |(_, message)| Err(op.bare_error(ir, message)))
}

fn verify_transpose(op: Transpose, ir: &Ir) -> Result {
    let [input, output] = [op.matrix(ir), op.result(ir)].map(|it| Grid::of(ir, it));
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
    check_each(*op, ir, &conditions)
}

fn verify_matrix_times_scalar(op: MatrixTimesScalar, ir: &Ir) -> Result {
    let is_element = Grid::of(ir, op.matrix(ir)).element == op.scalar(ir).ty(ir);
    let message = "input matrix components' type and scaling value must have the same type";
    check_each(*op, ir, &[(is_element, message)])
}

fn verify_matrix_times_vector(op: MatrixTimesVector, ir: &Ir) -> Result {
    let Grid { rows, columns, element } = Grid::of(ir, op.matrix(ir));
    let [vector, result] = [op.vector(ir), op.result(ir)].map(|it| Grid::of(ir, it));
    let (given, wanted) = (vector.rows, result.rows);
    let message =
        format_args!("matrix columns ({columns}) must match vector operand size ({given})");
    op.require(ir, columns == given, message)?;
    let message = format_args!("result size ({wanted}) must match the matrix rows ({rows})");
    op.require(ir, rows == wanted, message)?;
    op.require(ir, element == result.element, "matrix and result element types must match")
}

fn verify_vector_times_matrix(op: VectorTimesMatrix, ir: &Ir) -> Result {
    let [vector, matrix, result] =
        [op.vector(ir), op.matrix(ir), op.result(ir)].map(|it| Grid::of(ir, it));
    let message = "number of components in vector must equal the number of components in each column in matrix";
    op.require(ir, vector.rows == matrix.rows, message)?;
    let message = "number of columns in matrix must equal the number of components in result";
    op.require(ir, matrix.columns == result.rows, message)?;
    let message =
        "matrix must be a matrix with the same component type as the component type in result";
    op.require(ir, matrix.element == result.element, message)
}

fn verify_matrix_times_matrix(op: MatrixTimesMatrix, ir: &Ir) -> Result {
    let [left, right, result] =
        [op.leftmatrix(ir), op.rightmatrix(ir), op.result(ir)].map(|it| Grid::of(ir, it));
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
    check_each(*op, ir, &conditions)
}
