//! Ops that read and write memory in one indivisible step. A result is the value that was there.

use tessir_engine::constraints::EnumAttr;
use tessir_engine::{Trait, Type, define_ops};

use super::barrier::check_ordering;
use crate::constraints::*;
use crate::instructions::INSTRUCTION;
use crate::types::PointerType;
use crate::{MemorySemantics, Scope, opcode};

/// Says that the operand or result `$name` has the type that `pointer` points to.
macro_rules! is_pointee {
    ($name:literal) => {
        Trait::TypeFrom {
            summary: concat!("`", $name, "` type matches pointee type of `pointer`"),
            from: "pointer",
            to: $name,
            map: |ty, cx| PointerType::of(cx, ty).map_or(Type::NONE, |it| it.pointee()),
        }
    };
}

define_ops! {
    pub(super) const OPS;

    /// Reads a number.
    pub struct AtomicLoad = "spirv.AtomicLoad" {
        operands: { pointer: POINTER },
        inferred_results: { result: INTEGER_OR_FLOAT },
        attributes: { memory_scope: EnumAttr<Scope>, semantics: EnumAttr<MemorySemantics> },
        format: "$memory_scope $semantics operands attr-dict `:` type($pointer)",
        traits: [INSTRUCTION, is_pointee!("result")],
        opcode: opcode::AtomicLoad,
        verify_outline: |op| check_ordering(op, "semantics"),
    }

    /// Writes a number.
    pub struct AtomicStore = "spirv.AtomicStore" {
        operands: { pointer: POINTER, value: INTEGER_OR_FLOAT },
        attributes: { memory_scope: EnumAttr<Scope>, semantics: EnumAttr<MemorySemantics> },
        format: "$memory_scope $semantics operands attr-dict `:` type($pointer)",
        traits: [INSTRUCTION, is_pointee!("value")],
        opcode: opcode::AtomicStore,
        verify_outline: |op| check_ordering(op, "semantics"),
    }

    /// Combines an integer in memory with `value`.
    pub struct AtomicUpdate {
        operands: { pointer: POINTER, value: INTEGER },
        inferred_results: { result: INTEGER },
        attributes: { memory_scope: EnumAttr<Scope>, semantics: EnumAttr<MemorySemantics> },
        format: "$memory_scope $semantics operands attr-dict `:` type($pointer)",
        traits: [INSTRUCTION, is_pointee!("value"), is_pointee!("result")],
        verify_outline: |op| check_ordering(op, "semantics"),
    } for {
        /// Adds it.
        AtomicIAdd = "spirv.AtomicIAdd" { opcode: opcode::AtomicIAdd },
        /// Subtracts it.
        AtomicISub = "spirv.AtomicISub" { opcode: opcode::AtomicISub },
        /// Keeps the bits that are set in both.
        AtomicAnd = "spirv.AtomicAnd" { opcode: opcode::AtomicAnd },
        /// Keeps the bits that are set in either.
        AtomicOr = "spirv.AtomicOr" { opcode: opcode::AtomicOr },
        /// Keeps the bits that are set in just one.
        AtomicXor = "spirv.AtomicXor" { opcode: opcode::AtomicXor },
        /// Keeps the greater, as signed.
        AtomicSMax = "spirv.AtomicSMax" { opcode: opcode::AtomicSMax },
        /// Keeps the lesser, as signed.
        AtomicSMin = "spirv.AtomicSMin" { opcode: opcode::AtomicSMin },
        /// Keeps the greater, as unsigned.
        AtomicUMax = "spirv.AtomicUMax" { opcode: opcode::AtomicUMax },
        /// Keeps the lesser, as unsigned.
        AtomicUMin = "spirv.AtomicUMin" { opcode: opcode::AtomicUMin },
    }

    /// Changes an integer in memory by one.
    pub struct AtomicStep {
        operands: { pointer: POINTER },
        inferred_results: { result: INTEGER },
        attributes: { memory_scope: EnumAttr<Scope>, semantics: EnumAttr<MemorySemantics> },
        format: "$memory_scope $semantics operands attr-dict `:` type($pointer)",
        traits: [INSTRUCTION, is_pointee!("result")],
        verify_outline: |op| check_ordering(op, "semantics"),
    } for {
        /// Adds one.
        AtomicIIncrement = "spirv.AtomicIIncrement" { opcode: opcode::AtomicIIncrement },
        /// Subtracts one.
        AtomicIDecrement = "spirv.AtomicIDecrement" { opcode: opcode::AtomicIDecrement },
    }

    /// Adds `value` to a float in memory.
    pub struct AtomicFAddEXT = "spirv.EXT.AtomicFAdd" {
        operands: { pointer: POINTER, value: FLOAT },
        inferred_results: { result: FLOAT },
        attributes: { memory_scope: EnumAttr<Scope>, semantics: EnumAttr<MemorySemantics> },
        format: "$memory_scope $semantics operands attr-dict `:` type($pointer)",
        traits: [INSTRUCTION, is_pointee!("result"), is_pointee!("value")],
        opcode: opcode::AtomicFAddEXT,
        verify_outline: |op| check_ordering(op, "semantics"),
    }

    /// Stores `value`.
    pub struct AtomicExchange = "spirv.AtomicExchange" {
        operands: { pointer: POINTER, value: NUMERICAL },
        inferred_results: { result: NUMERICAL },
        attributes: { memory_scope: EnumAttr<Scope>, semantics: EnumAttr<MemorySemantics> },
        format: "$memory_scope $semantics operands attr-dict `:` type($pointer)",
        traits: [INSTRUCTION, is_pointee!("value"), is_pointee!("result")],
        opcode: opcode::AtomicExchange,
    }

    /// Stores `value` if memory holds `comparator`.
    pub struct AtomicConditionalExchange {
        operands: { pointer: POINTER, value: INTEGER, comparator: INTEGER },
        inferred_results: { result: INTEGER },
        attributes: {
            memory_scope: EnumAttr<Scope>,
            equal_semantics: EnumAttr<MemorySemantics>,
            unequal_semantics: EnumAttr<MemorySemantics>,
        },
        format: "$memory_scope $equal_semantics $unequal_semantics operands attr-dict `:` type($pointer)",
        traits: [INSTRUCTION, is_pointee!("result"), is_pointee!("value"), is_pointee!("comparator")],
    } for {
        /// The form that every version of SPIR-V has.
        AtomicCompareExchange = "spirv.AtomicCompareExchange" { opcode: opcode::AtomicCompareExchange },
        /// The same operation, under a name that SPIR-V 1.4 drops.
        AtomicCompareExchangeWeak = "spirv.AtomicCompareExchangeWeak" { opcode: opcode::AtomicCompareExchangeWeak },
    }
}
