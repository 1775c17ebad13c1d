//! Ops on matrices that are spread over the invocations of a group.

use tessir_engine::{Attr, Enum, Ir, Op, Result, Type, Value, attr_constraints, define_ops};

use super::fields::AlignmentAttr;
use super::memory::pointer_type;
use crate::constraints::*;
use crate::types::CooperativeMatrixType;
use crate::{
    CooperativeMatrixLayoutKHR, CooperativeMatrixOperandsKHR, CooperativeMatrixUseKHR,
    MemoryAccess, opcode,
};

attr_constraints! {
    /// A [`CooperativeMatrixType`].
    pub struct CooperativeMatrixTypeAttr(Type) {
        summary: "type attribute of any SPIR-V cooperative matrix type",
        read: |cx, attr| attr.as_type(cx).filter(|&ty| COOPERATIVE_MATRIX.contains(cx, ty)),
        make: Attr::from_type,
    }
}

define_ops! {
    pub(super) const OPS;

    /// How many elements of a cooperative matrix each invocation holds.
    pub struct CooperativeMatrixLengthKHR = "spirv.KHR.CooperativeMatrixLength" {
        inferred_results: { result: INT32 },
        attributes: { cooperative_matrix_type: CooperativeMatrixTypeAttr },
        format: "attr-dict `:` $cooperative_matrix_type",
        traits: [Pure],
        opcode: opcode::CooperativeMatrixLengthKHR,
    }

    /// Reads a matrix whose rows or columns are `stride` elements apart in memory.
    pub struct CooperativeMatrixLoadKHR = "spirv.KHR.CooperativeMatrixLoad" {
        operands: { pointer: POINTER, stride: INTEGER },
        results: { result: COOPERATIVE_MATRIX },
        attributes: { matrix_layout: CooperativeMatrixLayoutKHR },
        options: { memory_operand: MemoryAccess, alignment: AlignmentAttr },
        format: "$pointer `,` $stride `,` $matrix_layout (`,` $memory_operand^)? (`,` $alignment^)? \
                 attr-dict `:` type(operands) `->` type($result)",
        traits: [Convergent],
        opcode: opcode::CooperativeMatrixLoadKHR,
        verify: verify_load,
    }

    /// Writes a matrix with its rows or columns `stride` elements apart in memory.
    pub struct CooperativeMatrixStoreKHR = "spirv.KHR.CooperativeMatrixStore" {
        operands: { pointer: POINTER, object: COOPERATIVE_MATRIX, stride: INTEGER },
        attributes: { matrix_layout: CooperativeMatrixLayoutKHR },
        options: { memory_operand: MemoryAccess, alignment: AlignmentAttr },
        format: "$pointer `,` $object `,` $stride `,` $matrix_layout (`,` $memory_operand^)? \
                 (`,` $alignment^)? attr-dict `:` type(operands)",
        traits: [Convergent],
        opcode: opcode::CooperativeMatrixStoreKHR,
        verify: verify_store,
    }

    /// `a * b + c`. The whole group must reach it together, so it cannot run early.
    pub struct CooperativeMatrixMulAddKHR = "spirv.KHR.CooperativeMatrixMulAdd" {
        operands: { a: COOPERATIVE_MATRIX, b: COOPERATIVE_MATRIX, c: COOPERATIVE_MATRIX },
        inferred_results: { result: COOPERATIVE_MATRIX },
        options: { matrix_operands: CooperativeMatrixOperandsKHR },
        format: "$a `,` $b `,` $c (`,` $matrix_operands^)? attr-dict `:` type($a) `,` type($b) `->` type($c)",
        traits: [Convergent, NoEffects, SameTypes(&["c", "result"])],
        opcode: opcode::CooperativeMatrixMulAddKHR,
        verify: verify_mul_add,
    }
}

fn verify_load(op: CooperativeMatrixLoadKHR, ir: &Ir) -> Result {
    check_pointer(*op, ir, op.pointer(ir))?;
    let (access, has_alignment) = (op.memory_operand(ir), op.alignment(ir).is_some());
    check_access(*op, ir, access, has_alignment, MemoryAccess::MAKE_POINTER_AVAILABLE)
}

fn verify_store(op: CooperativeMatrixStoreKHR, ir: &Ir) -> Result {
    check_pointer(*op, ir, op.pointer(ir))?;
    let (access, has_alignment) = (op.memory_operand(ir), op.alignment(ir).is_some());
    check_access(*op, ir, access, has_alignment, MemoryAccess::MAKE_POINTER_VISIBLE)
}

fn check_pointer(op: Op, ir: &Ir, pointer: Value) -> Result {
    let pointee = pointer_type(pointer, ir).pointee();
    let expected = "Pointer must point to a scalar or vector type";
    let message = format_args!("{expected} but provided '{}'", pointee.display(ir));
    op.require(ir, SCALAR_OR_VECTOR.contains(ir, pointee), message)
}

fn check_access(
    op: Op,
    ir: &Ir,
    access: Option<MemoryAccess>,
    has_alignment: bool,
    forbidden: MemoryAccess,
) -> Result {
    let has = |flag| access.is_some_and(|access| access.contains(flag));
    if has(forbidden) {
        return Err(
            op.error(ir, format!("not compatible with memory operand '{}'", forbidden.spelling()))
        );
    }
    match (has(MemoryAccess::ALIGNED), has_alignment) {
        (true, false) => Err(op.error(ir, "missing value for the 'Aligned' memory operand")),
        (false, true) => {
            Err(op.error(ir, "found alignment attribute for non-'Aligned' memory operand"))
        }
        _ => Ok(()),
    }
}

fn verify_mul_add(op: CooperativeMatrixMulAddKHR, ir: &Ir) -> Result {
    use CooperativeMatrixUseKHR::{MatrixA, MatrixAcc, MatrixB};

    let matrices @ [a, b, c] = [op.a(ir), op.b(ir), op.c(ir)]
        .map(|it| CooperativeMatrixType::of(ir, it.ty(ir)).expect("the constraints hold"));
    op.require(ir, a.usage() == MatrixA, "operand #0 must be of use 'MatrixA'")?;
    op.require(ir, b.usage() == MatrixB, "operand #1 must be of use 'MatrixB'")?;
    op.require(ir, c.usage() == MatrixAcc, "operand #2 must be of use 'MatrixAcc'")?;
    op.require(ir, a.scope() == b.scope() && b.scope() == c.scope(), "matrix scope mismatch")?;
    op.require(ir, a.rows() == c.rows(), "matrix size mismatch on dimension 'M'")?;
    op.require(ir, b.columns() == c.columns(), "matrix size mismatch on dimension 'N'")?;
    op.require(ir, a.columns() == b.rows(), "matrix size mismatch on dimension 'K'")?;
    let are_integers = matrices.iter().all(|it| it.element().is_integer(ir));
    let message = "Matrix Operands require all matrix element types to be Integer Types";
    op.require(ir, are_integers || op.matrix_operands(ir).is_none(), message)
}
