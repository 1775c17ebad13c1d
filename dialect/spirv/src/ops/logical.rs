//! Comparisons, logic on booleans, and selection.

use tessir_engine::{Outline, Result, Trait, Type, define_ops};

use crate::constraints::*;
use crate::instructions::INSTRUCTION;
use crate::opcode;
use crate::rules::bits::{fold_and, fold_not, fold_or, fold_xor};
use crate::rules::logic::*;
use tessir_dialect_common::IntPredicate::*;

/// The result has a boolean for each element of `operand`.
const fn boolean_for_each(operand: &'static str) -> Trait {
    Trait::TypeFrom {
        summary: "type of result to correspond to the `i1` equivalent of the operand",
        from: operand,
        to: "result",
        map: |ty, cx| if ty.is_vector(cx) { ty.with_element(cx, Type::I1) } else { Type::I1 },
    }
}

define_ops! {
    pub(super) const OPS;

    /// Compares two integers, or each pair of elements.
    pub struct IntegerComparison {
        operands: { operand1: INTEGER_LIKE, operand2: INTEGER_LIKE },
        inferred_results: { result: BOOL_LIKE },
        format: "$operand1 `,` $operand2 `:` type($operand1) attr-dict",
        traits: [INSTRUCTION, Pure, SameOperandTypes, boolean_for_each("operand1")],
    } for {
        /// `==`
        IEqual = "spirv.IEqual" { opcode: opcode::IEqual, traits: [Commutative], fold: |op, ir| fold_comparison(op, ir, Eq) },
        /// `!=`
        INotEqual = "spirv.INotEqual" { opcode: opcode::INotEqual, traits: [Commutative], fold: |op, ir| fold_comparison(op, ir, Ne) },
        /// Signed `<`.
        SLessThan = "spirv.SLessThan" { opcode: opcode::SLessThan, fold: |op, ir| fold_comparison(op, ir, Slt) },
        /// Signed `<=`.
        SLessThanEqual = "spirv.SLessThanEqual" { opcode: opcode::SLessThanEqual, fold: |op, ir| fold_comparison(op, ir, Sle) },
        /// Signed `>`.
        SGreaterThan = "spirv.SGreaterThan" { opcode: opcode::SGreaterThan, fold: |op, ir| fold_comparison(op, ir, Sgt) },
        /// Signed `>=`.
        SGreaterThanEqual = "spirv.SGreaterThanEqual" { opcode: opcode::SGreaterThanEqual, fold: |op, ir| fold_comparison(op, ir, Sge) },
        /// Unsigned `<`.
        ULessThan = "spirv.ULessThan" { opcode: opcode::ULessThan, fold: |op, ir| fold_comparison(op, ir, Ult) },
        /// Unsigned `<=`.
        ULessThanEqual = "spirv.ULessThanEqual" { opcode: opcode::ULessThanEqual, fold: |op, ir| fold_comparison(op, ir, Ule) },
        /// Unsigned `>`.
        UGreaterThan = "spirv.UGreaterThan" { opcode: opcode::UGreaterThan, fold: |op, ir| fold_comparison(op, ir, Ugt) },
        /// Unsigned `>=`.
        UGreaterThanEqual = "spirv.UGreaterThanEqual" { opcode: opcode::UGreaterThanEqual, fold: |op, ir| fold_comparison(op, ir, Uge) },
    }

    /// Compares two floats, or each pair of elements.
    pub struct FloatComparison {
        operands: { operand1: FLOAT_LIKE, operand2: FLOAT_LIKE },
        inferred_results: { result: BOOL_LIKE },
        format: "$operand1 `,` $operand2 `:` type($operand1) attr-dict",
        traits: [INSTRUCTION, Pure, SameOperandTypes, boolean_for_each("operand1")],
    } for {
        /// `==`, and neither is NaN.
        FOrdEqual = "spirv.FOrdEqual" { opcode: opcode::FOrdEqual, traits: [Commutative] },
        /// `!=`, and neither is NaN.
        FOrdNotEqual = "spirv.FOrdNotEqual" { opcode: opcode::FOrdNotEqual, traits: [Commutative] },
        /// `<`, and neither is NaN.
        FOrdLessThan = "spirv.FOrdLessThan" { opcode: opcode::FOrdLessThan },
        /// `<=`, and neither is NaN.
        FOrdLessThanEqual = "spirv.FOrdLessThanEqual" { opcode: opcode::FOrdLessThanEqual },
        /// `>`, and neither is NaN.
        FOrdGreaterThan = "spirv.FOrdGreaterThan" { opcode: opcode::FOrdGreaterThan },
        /// `>=`, and neither is NaN.
        FOrdGreaterThanEqual = "spirv.FOrdGreaterThanEqual" { opcode: opcode::FOrdGreaterThanEqual },
        /// `==`, or either is NaN.
        FUnordEqual = "spirv.FUnordEqual" { opcode: opcode::FUnordEqual, traits: [Commutative] },
        /// `!=`, or either is NaN.
        FUnordNotEqual = "spirv.FUnordNotEqual" { opcode: opcode::FUnordNotEqual, traits: [Commutative] },
        /// `<`, or either is NaN.
        FUnordLessThan = "spirv.FUnordLessThan" { opcode: opcode::FUnordLessThan },
        /// `<=`, or either is NaN.
        FUnordLessThanEqual = "spirv.FUnordLessThanEqual" { opcode: opcode::FUnordLessThanEqual },
        /// `>`, or either is NaN.
        FUnordGreaterThan = "spirv.FUnordGreaterThan" { opcode: opcode::FUnordGreaterThan },
        /// `>=`, or either is NaN.
        FUnordGreaterThanEqual = "spirv.FUnordGreaterThanEqual" { opcode: opcode::FUnordGreaterThanEqual },
        /// Neither is NaN.
        Ordered = "spirv.Ordered" { opcode: opcode::Ordered, traits: [Commutative] },
        /// Either is NaN.
        Unordered = "spirv.Unordered" { opcode: opcode::Unordered, traits: [Commutative] },
    }

    /// Tells what class of float a value is.
    pub struct FloatTest {
        operands: { operand: FLOAT_LIKE },
        inferred_results: { result: BOOL_LIKE },
        format: "$operand `:` type($operand) attr-dict",
        traits: [INSTRUCTION, Pure, boolean_for_each("operand")],
    } for {
        /// Whether it is neither infinite nor NaN.
        IsFinite = "spirv.IsFinite" { opcode: opcode::IsFinite },
        /// Whether it is infinite.
        IsInf = "spirv.IsInf" { opcode: opcode::IsInf },
        /// Whether it is NaN.
        IsNan = "spirv.IsNan" { opcode: opcode::IsNan },
        /// Whether it is neither zero, subnormal, infinite nor NaN.
        IsNormal = "spirv.IsNormal" { opcode: opcode::IsNormal },
    }

    /// Combines the booleans in a vector.
    pub struct LogicalReduction {
        operands: { vector: BOOL_VECTOR },
        inferred_results: { result: BOOL },
        format: "$vector attr-dict `:` type($vector)",
        traits: [INSTRUCTION, Pure],
        fold: fold_reduction,
    } for {
        /// Whether all are true.
        All = "spirv.All" { opcode: opcode::All },
        /// Whether any is true.
        Any = "spirv.Any" { opcode: opcode::Any },
    }

    /// Combines two booleans, or each pair of elements.
    pub struct Logical {
        operands: { operand1: BOOL_LIKE, operand2: BOOL_LIKE },
        inferred_results: { result: BOOL_LIKE },
        format: "$operand1 `,` $operand2 `:` type($operand1) attr-dict",
        traits: [INSTRUCTION, Pure, Commutative, SameOperandTypes, boolean_for_each("operand1")],
    } for {
        /// Whether both are true.
        LogicalAnd = "spirv.LogicalAnd" { opcode: opcode::LogicalAnd, fold: fold_and },
        /// Whether either is true.
        LogicalOr = "spirv.LogicalOr" { opcode: opcode::LogicalOr, fold: fold_or },
        /// Whether they are the same.
        LogicalEqual = "spirv.LogicalEqual" { opcode: opcode::LogicalEqual, fold: |op, ir| fold_comparison(op, ir, Eq) },
        /// Whether they differ.
        LogicalNotEqual = "spirv.LogicalNotEqual" { opcode: opcode::LogicalNotEqual, fold: fold_xor },
    }

    /// The opposite of a boolean.
    pub struct LogicalNot = "spirv.LogicalNot" {
        operands: { operand: BOOL_LIKE },
        inferred_results: { result: BOOL_LIKE },
        format: "$operand `:` type($operand) attr-dict",
        traits: [INSTRUCTION, Pure, boolean_for_each("operand")],
        opcode: opcode::LogicalNot,
        fold: fold_not,
        patterns: [invert_equality],
    }

    /// Chooses one of two values. A vector of conditions chooses each element by itself.
    pub struct Select = "spirv.Select" {
        operands: { condition: BOOL_LIKE, true_value: SCALAR_VECTOR_OR_POINTER, false_value: SCALAR_VECTOR_OR_POINTER },
        inferred_results: { result: SCALAR_VECTOR_OR_POINTER },
        format: "operands attr-dict `:` type($condition) `,` type($result)",
        traits: [INSTRUCTION, Pure, SameTypes(&["true_value", "false_value", "result"])],
        opcode: opcode::Select,
        fold: fold_select,
        verify_outline: verify_select,
    }
}

fn verify_select(op: Outline<'_>) -> Result {
    let (condition, result) = (op.ty("condition"), op.ty("result"));
    let problem = if !condition.is_vector(&op) {
        return Ok(());
    } else if !result.is_vector(&op) {
        "result expected to be of vector type"
    } else if result.element_count(&op) != condition.element_count(&op) {
        "result should have the same number of elements as the condition"
    } else {
        return Ok(());
    };
    Err(op.error(format_args!("{problem} when condition is of vector type")))
}
