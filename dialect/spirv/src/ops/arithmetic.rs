//! Arithmetic on integers and floats.

use tessir_engine::{Outline, Result, define_ops};

use super::fields::result_type;
use crate::constraints::*;
use crate::instructions::INSTRUCTION;
use crate::opcode;
use crate::rules::arithmetic::*;
use tessir_dialect_common::fold::{SIGNED_DIVISION, UNSIGNED_DIVISION};

define_ops! {
    pub(super) const OPS;

    /// Arithmetic on two integers, or on each pair of elements.
    pub struct IntegerArithmetic {
        operands: { operand1: INTEGER_LIKE_OR_COOPERATIVE, operand2: INTEGER_LIKE_OR_COOPERATIVE },
        inferred_results: { result: INTEGER_LIKE_OR_COOPERATIVE },
        format: "operands attr-dict `:` type($result)",
        traits: [INSTRUCTION, SameTypes(&["operand1", "operand2", "result"])],
    } for {
        /// The sum, which wraps.
        IAdd = "spirv.IAdd" { opcode: opcode::IAdd, traits: [Pure, Commutative], fold: fold_add },
        /// The difference, which wraps.
        ISub = "spirv.ISub" { opcode: opcode::ISub, traits: [Pure], fold: fold_sub },
        /// The product, which wraps.
        IMul = "spirv.IMul" { opcode: opcode::IMul, traits: [Pure, Commutative], fold: fold_mul },
        /// The signed quotient, rounded towards zero.
        SDiv = "spirv.SDiv" { opcode: opcode::SDiv, traits: [NoEffects], interfaces: [SIGNED_DIVISION], fold: fold_sdiv },
        /// The unsigned quotient.
        UDiv = "spirv.UDiv" { opcode: opcode::UDiv, traits: [NoEffects], interfaces: [UNSIGNED_DIVISION], fold: fold_udiv },
    }

    /// What is left after dividing integers. A divisor of zero is undefined behaviour.
    pub struct IntegerRemainder {
        operands: { operand1: INTEGER_LIKE, operand2: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        format: "operands attr-dict `:` type($result)",
        traits: [INSTRUCTION, NoEffects, SameTypes(&["operand1", "operand2", "result"])],
    } for {
        /// The signed remainder, with the sign of the divisor.
        SMod = "spirv.SMod" { opcode: opcode::SMod, interfaces: [SIGNED_DIVISION], fold: fold_smod },
        /// The signed remainder, with the sign of the dividend.
        SRem = "spirv.SRem" { opcode: opcode::SRem, interfaces: [SIGNED_DIVISION], fold: fold_srem },
        /// The unsigned remainder.
        UMod = "spirv.UMod" { opcode: opcode::UMod, interfaces: [UNSIGNED_DIVISION], fold: fold_umod, patterns: [skip_inner_remainder] },
    }

    /// Subtracts an integer from zero.
    pub struct SNegate = "spirv.SNegate" {
        operands: { operand: INTEGER_LIKE_OR_COOPERATIVE },
        inferred_results: { result: INTEGER_LIKE_OR_COOPERATIVE },
        format: "operands attr-dict `:` type($result)",
        traits: [INSTRUCTION, Pure, SameTypes(&["operand", "result"])],
        opcode: opcode::SNegate,
        fold: fold_negate,
    }

    /// Arithmetic on two floats, or on each pair of elements.
    pub struct FloatArithmetic {
        operands: { operand1: FLOAT_LIKE_OR_COOPERATIVE, operand2: FLOAT_LIKE_OR_COOPERATIVE },
        inferred_results: { result: FLOAT_LIKE_OR_COOPERATIVE },
        format: "operands attr-dict `:` type($result)",
        traits: [INSTRUCTION, Pure, SameTypes(&["operand1", "operand2", "result"])],
    } for {
        /// The sum.
        FAdd = "spirv.FAdd" { opcode: opcode::FAdd, traits: [Commutative] },
        /// The difference.
        FSub = "spirv.FSub" { opcode: opcode::FSub },
        /// The product.
        FMul = "spirv.FMul" { opcode: opcode::FMul, traits: [Commutative] },
        /// The quotient.
        FDiv = "spirv.FDiv" { opcode: opcode::FDiv },
    }

    /// What is left after dividing floats.
    pub struct FloatRemainder {
        operands: { operand1: FLOAT_LIKE, operand2: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        format: "operands attr-dict `:` type($result)",
        traits: [INSTRUCTION, Pure, SameTypes(&["operand1", "operand2", "result"])],
    } for {
        /// The remainder, with the sign of the divisor.
        FMod = "spirv.FMod" { opcode: opcode::FMod },
        /// The remainder, with the sign of the dividend.
        FRem = "spirv.FRem" { opcode: opcode::FRem },
    }

    /// Flips the sign of a float.
    pub struct FNegate = "spirv.FNegate" {
        operands: { operand: FLOAT_LIKE_OR_COOPERATIVE },
        inferred_results: { result: FLOAT_LIKE_OR_COOPERATIVE },
        format: "operands attr-dict `:` type($result)",
        traits: [INSTRUCTION, Pure, SameTypes(&["operand", "result"])],
        opcode: opcode::FNegate,
    }

    /// The dot product of two vectors of floats.
    pub struct Dot = "spirv.Dot" {
        operands: { vector1: ANY_FLOAT_VECTOR, vector2: ANY_FLOAT_VECTOR },
        results: { result: ANY_FLOAT },
        format: "operands attr-dict `:` type($vector1) `->` type($result)",
        traits: [
            INSTRUCTION,
            Pure,
            SameTypes(&["vector1", "vector2"]),
            OutlineHolds("all of {vector1, result} have same element type", keeps_element_type),
        ],
        opcode: opcode::Dot,
    }

    /// Multiplies each element of a vector by a scalar.
    pub struct VectorTimesScalar = "spirv.VectorTimesScalar" {
        operands: { vector: COLUMN, scalar: FLOAT },
        results: { result: COLUMN },
        format: "operands attr-dict `:` `(` type(operands) `)` `->` type($result)",
        traits: [INSTRUCTION, Pure],
        opcode: opcode::VectorTimesScalar,
        verify_outline: verify_vector_times_scalar,
    }
}

/// Whether the result has the element type of each operand that is a vector.
pub(super) fn keeps_element_type(op: Outline<'_>) -> bool {
    let element = result_type(op).element_or_self(&op);
    op.operand_types().all(|ty| !ty.is_vector(&op) || ty.element_or_self(&op) == element)
}

fn verify_vector_times_scalar(op: Outline<'_>) -> Result {
    let result = op.ty("result");
    op.require(op.ty("vector") == result, "vector operand and result type mismatch")?;
    let is_element = op.ty("scalar") == result.element_or_self(&op);
    op.require(is_element, "scalar operand and result element type match")
}
