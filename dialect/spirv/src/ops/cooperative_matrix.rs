//! Ops on matrices that are spread over the invocations of a group.

use tessir_engine::constraints::EnumAttr;
use tessir_engine::{Attr, Enum, Outline, Result, Type, attr_constraints, define_ops};

use super::fields::{AlignmentAttr, case, pointer_named};
use crate::constraints::*;
use crate::instructions::INSTRUCTION;
use crate::types::CooperativeMatrixType;
use crate::typing::Types;
use crate::{
    CooperativeMatrixLayoutKHR, CooperativeMatrixOperandsKHR, CooperativeMatrixUseKHR,
    MemoryAccess, opcode,
};

attr_constraints! {
    /// A [`CooperativeMatrixType`], or such a matrix that specialization gives its size.
    pub struct CooperativeMatrixTypeAttr(Type) {
        summary: "type attribute of any SPIR-V cooperative matrix type",
        read: |cx, attr| attr.as_type(cx).filter(|&ty| cx.shape(ty).is_cooperative()),
        make: Attr::from_type,
    }
}

define_ops! {
    pub(super) const OPS;

    /// How many elements of a cooperative matrix each invocation holds.
    pub struct CooperativeMatrixLengthKHR = "spirv.KHR.CooperativeMatrixLength" {
        inferred_results: { result: INT32 },
        attributes: { cooperative_matrix_type: CooperativeMatrixTypeAttr -> Type },
        format: "attr-dict `:` $cooperative_matrix_type",
        traits: [INSTRUCTION, Pure],
        opcode: opcode::CooperativeMatrixLengthKHR,
    }

    /// Reads a matrix whose rows or columns are `stride` elements apart in memory.
    pub struct CooperativeMatrixLoadKHR = "spirv.KHR.CooperativeMatrixLoad" {
        operands: { pointer: POINTER, stride: INTEGER },
        results: { result: COOPERATIVE_MATRIX },
        attributes: { matrix_layout: EnumAttr<CooperativeMatrixLayoutKHR> },
        options: { memory_operand: EnumAttr<MemoryAccess>, alignment: AlignmentAttr -> u32 },
        format: "$pointer `,` $stride `,` $matrix_layout (`,` $memory_operand^)? (`,` $alignment^)? \
                 attr-dict `:` type(operands) `->` type($result)",
        traits: [INSTRUCTION, Convergent],
        opcode: opcode::CooperativeMatrixLoadKHR,
        verify_outline: |op| check_access(op, MemoryAccess::MAKE_POINTER_AVAILABLE),
    }

    /// Writes a matrix with its rows or columns `stride` elements apart in memory.
    pub struct CooperativeMatrixStoreKHR = "spirv.KHR.CooperativeMatrixStore" {
        operands: { pointer: POINTER, object: COOPERATIVE_MATRIX, stride: INTEGER },
        attributes: { matrix_layout: EnumAttr<CooperativeMatrixLayoutKHR> },
        options: { memory_operand: EnumAttr<MemoryAccess>, alignment: AlignmentAttr -> u32 },
        format: "$pointer `,` $object `,` $stride `,` $matrix_layout (`,` $memory_operand^)? \
                 (`,` $alignment^)? attr-dict `:` type(operands)",
        traits: [INSTRUCTION, Convergent],
        opcode: opcode::CooperativeMatrixStoreKHR,
        verify_outline: |op| check_access(op, MemoryAccess::MAKE_POINTER_VISIBLE),
    }

    /// `a * b + c`. The whole group must reach it together, so it cannot run early.
    pub struct CooperativeMatrixMulAddKHR = "spirv.KHR.CooperativeMatrixMulAdd" {
        operands: { a: COOPERATIVE_MATRIX, b: COOPERATIVE_MATRIX, c: COOPERATIVE_MATRIX },
        inferred_results: { result: COOPERATIVE_MATRIX },
        options: { matrix_operands: EnumAttr<CooperativeMatrixOperandsKHR> },
        format: "$a `,` $b `,` $c (`,` $matrix_operands^)? attr-dict `:` type($a) `,` type($b) `->` type($c)",
        traits: [INSTRUCTION, Convergent, NoEffects, SameTypes(&["c", "result"])],
        opcode: opcode::CooperativeMatrixMulAddKHR,
        verify_outline: verify_mul_add,
    }
}

fn check_access(op: Outline<'_>, forbidden: MemoryAccess) -> Result {
    let pointee = pointer_named(op, "pointer").pointee();
    let expected = "Pointer must point to a scalar or vector type";
    let message = format_args!("{expected} but provided '{}'", pointee.display(&op));
    op.require(SCALAR_OR_VECTOR.contains(&op, pointee), message)?;

    let access = case::<MemoryAccess>(op, "memory_operand");
    let has = |flag| access.is_some_and(|access| access.contains(flag));
    if has(forbidden) {
        return Err(
            op.error(format!("not compatible with memory operand '{}'", forbidden.spelling()))
        );
    }
    match (has(MemoryAccess::ALIGNED), op.attr("alignment").is_some()) {
        (true, false) => Err(op.error("missing value for the 'Aligned' memory operand")),
        (false, true) => {
            Err(op.error("found alignment attribute for non-'Aligned' memory operand"))
        }
        _ => Ok(()),
    }
}

fn verify_mul_add(op: Outline<'_>) -> Result {
    use CooperativeMatrixUseKHR::{MatrixA, MatrixAcc, MatrixB};

    let matrices @ [a, b, c] = [op.ty("a"), op.ty("b"), op.ty("c")]
        .map(|it| CooperativeMatrixType::of(&op, it).expect("the constraints hold"));
    op.require(a.usage() == MatrixA, "operand #0 must be of use 'MatrixA'")?;
    op.require(b.usage() == MatrixB, "operand #1 must be of use 'MatrixB'")?;
    op.require(c.usage() == MatrixAcc, "operand #2 must be of use 'MatrixAcc'")?;
    op.require(a.scope() == b.scope() && b.scope() == c.scope(), "matrix scope mismatch")?;
    op.require(a.rows() == c.rows(), "matrix size mismatch on dimension 'M'")?;
    op.require(b.columns() == c.columns(), "matrix size mismatch on dimension 'N'")?;
    op.require(a.columns() == b.rows(), "matrix size mismatch on dimension 'K'")?;
    let are_integers = matrices.iter().all(|it| it.element().is_integer(&op));
    let message = "Matrix Operands require all matrix element types to be Integer Types";
    op.require(are_integers || op.attr("matrix_operands").is_none(), message)
}
