//! Ops on the bits of integers.

use tessir_engine::define_ops;
use tessir_engine::number::Int;

use crate::constraints::*;
use crate::instructions::INSTRUCTION;
use crate::opcode;
use crate::rules::bits::*;

define_ops! {
    pub(super) const OPS;

    /// Combines each bit of one integer with the same bit of another.
    pub struct Bitwise {
        operands: { operand1: INTEGER_LIKE, operand2: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        format: "operands attr-dict `:` type($result)",
        traits: [INSTRUCTION, Pure, Commutative, SameOperandsAndResultType],
    } for {
        /// The bits that are set in both.
        BitwiseAnd = "spirv.BitwiseAnd" { opcode: opcode::BitwiseAnd, fold: fold_and },
        /// The bits that are set in either.
        BitwiseOr = "spirv.BitwiseOr" { opcode: opcode::BitwiseOr, fold: fold_or },
        /// The bits that are set in just one.
        BitwiseXor = "spirv.BitwiseXor" { opcode: opcode::BitwiseXor, fold: fold_xor },
    }

    /// A function of the bits of one integer.
    pub struct BitUnary {
        operands: { operand: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        format: "$operand `:` type($operand) attr-dict",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultType],
    } for {
        /// Each bit flipped.
        Not = "spirv.Not" { opcode: opcode::Not, fold: fold_not },
        /// The number of bits that are set.
        BitCount = "spirv.BitCount" { opcode: opcode::BitCount },
        /// The bits in the opposite order.
        BitReverse = "spirv.BitReverse" { opcode: opcode::BitReverse },
    }

    /// Shifts `operand1` by `operand2` bits. The result is undefined if that is the width or more.
    pub struct Shift {
        operands: { operand1: INTEGER_LIKE, operand2: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        format: "operands attr-dict `:` type($operand1) `,` type($operand2)",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultShape, SameTypes(&["operand1", "result"])],
    } for {
        /// Shifts left, filling with zeros.
        ShiftLeftLogical = "spirv.ShiftLeftLogical" { opcode: opcode::ShiftLeftLogical, fold: |op, ir| fold_shift(op, ir, Int::shl) },
        /// Shifts right, filling with zeros.
        ShiftRightLogical = "spirv.ShiftRightLogical" { opcode: opcode::ShiftRightLogical, fold: |op, ir| fold_shift(op, ir, Int::lshr) },
        /// Shifts right, filling with the sign bit.
        ShiftRightArithmetic = "spirv.ShiftRightArithmetic" { opcode: opcode::ShiftRightArithmetic, fold: |op, ir| fold_shift(op, ir, Int::ashr) },
    }

    /// Replaces `count` bits of `base`, from bit `offset` up, with the low bits of `insert`.
    pub struct BitFieldInsert = "spirv.BitFieldInsert" {
        operands: { base: INTEGER_LIKE, insert: INTEGER_LIKE, offset: INTEGER, count: INTEGER },
        inferred_results: { result: INTEGER_LIKE },
        format: "operands attr-dict `:` type($base) `,` type($offset) `,` type($count)",
        traits: [INSTRUCTION, Pure, SameTypes(&["base", "insert", "result"])],
        opcode: opcode::BitFieldInsert,
    }

    /// Takes `count` bits of `base`, from bit `offset` up.
    pub struct BitFieldExtract {
        operands: { base: INTEGER_LIKE, offset: INTEGER, count: INTEGER },
        inferred_results: { result: INTEGER_LIKE },
        format: "operands attr-dict `:` type($base) `,` type($offset) `,` type($count)",
        traits: [INSTRUCTION, Pure, SameTypes(&["base", "result"])],
    } for {
        /// Extends the field with its top bit.
        BitFieldSExtract = "spirv.BitFieldSExtract" { opcode: opcode::BitFieldSExtract },
        /// Extends the field with zeros.
        BitFieldUExtract = "spirv.BitFieldUExtract" { opcode: opcode::BitFieldUExtract },
    }
}
