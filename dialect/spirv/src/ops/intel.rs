//! The ops of Intel's extensions.

use tessir_engine::constraints::EnumAttr;
use tessir_engine::text::{OpParser, OpPrinter};
use tessir_engine::{OpState, Outline, Result, define_ops};

use super::fields::{parse_quoted, pointer_named, verify_that};
use crate::constraints::*;
use crate::instructions::INSTRUCTION;
use crate::types::PointerType;
use crate::typing::Types;
use crate::{MemorySemantics, Scope, StorageClass, opcode};

define_ops! {
    pub(super) const OPS;

    /// Rounds a float to the bits of a `bf16`.
    pub struct ConvertFToBF16INTEL = "spirv.INTEL.ConvertFToBF16" {
        operands: { operand: FLOAT32_LIKE },
        results: { result: INT16_LIKE },
        format: "$operand attr-dict `:` type($operand) `to` type($result)",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultShape],
        opcode: opcode::ConvertFToBF16INTEL,
    }

    /// Widens the bits of a `bf16` to a float.
    pub struct ConvertBF16ToFINTEL = "spirv.INTEL.ConvertBF16ToF" {
        operands: { operand: INT16_LIKE },
        results: { result: FLOAT32_LIKE },
        format: "$operand attr-dict `:` type($operand) `to` type($result)",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultShape],
        opcode: opcode::ConvertBF16ToFINTEL,
    }

    /// Rounds a float to the precision of a `tf32`.
    pub struct RoundFToTF32INTEL = "spirv.INTEL.RoundFToTF32" {
        operands: { operand: FLOAT32_LIKE },
        results: { result: FLOAT32_LIKE },
        format: "$operand attr-dict `:` type($operand) `to` type($result)",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultShape],
        opcode: opcode::RoundFToTF32INTEL,
    }

    /// One half of a control barrier.
    pub struct SplitBarrier {
        attributes: {
            execution_scope: EnumAttr<Scope>,
            memory_scope: EnumAttr<Scope>,
            memory_semantics: EnumAttr<MemorySemantics>,
        },
        format: "$execution_scope $memory_scope $memory_semantics attr-dict",
        traits: [INSTRUCTION, Convergent],
    } for {
        /// Says that this invocation has arrived, and goes on.
        ControlBarrierArriveINTEL = "spirv.INTEL.ControlBarrierArrive" { opcode: opcode::ControlBarrierArriveINTEL },
        /// Waits until every invocation has arrived.
        ControlBarrierWaitINTEL = "spirv.INTEL.ControlBarrierWait" { opcode: opcode::ControlBarrierWaitINTEL },
    }

    /// Reads a block of memory, a part for each invocation of the subgroup.
    pub struct SubgroupBlockReadINTEL = "spirv.INTEL.SubgroupBlockRead" {
        operands: { ptr: POINTER },
        results: { value: SPIRV_TYPE },
        format: "$ptr attr-dict `:` type($ptr) `->` type($value)",
        traits: [INSTRUCTION, Convergent],
        opcode: opcode::SubgroupBlockReadINTEL,
        verify_outline: check_block,
    }

    /// Writes a block of memory, a part from each invocation of the subgroup.
    ///
    /// ```mlir
    /// spirv.INTEL.SubgroupBlockWrite "StorageBuffer" %ptr, %value : vector<2xi32>
    /// ```
    ///
    /// The storage class can be left out if the pointer is defined earlier in the text.
    pub struct SubgroupBlockWriteINTEL = "spirv.INTEL.SubgroupBlockWrite" {
        operands: { ptr: POINTER, value: SPIRV_TYPE },
        traits: [INSTRUCTION, Convergent],
        opcode: opcode::SubgroupBlockWriteINTEL,
        parse: parse_block_write,
        print_outline: print_block_write,
        verify_outline: check_block,
    }

    /// Reads through each pointer whose `mask` is true, and takes the other elements from
    /// `fill_empty`. In a binary `alignment` is a literal, so it must then be a constant.
    pub struct MaskedGatherINTEL = "spirv.INTEL.MaskedGather" {
        operands: { ptr_vector: POINTER_VECTOR, alignment: INT32, mask: BOOL_VECTOR, fill_empty: SCALAR_OR_VECTOR },
        results: { result: VECTOR },
        format: "operands attr-dict `:` type(operands) `->` type($result)",
        traits: [Reads("")],
        opcode: opcode::MaskedGatherINTEL,
        verify_outline: verify_gather,
    }

    /// Writes an element of `input_vector` through each pointer whose `mask` is true.
    pub struct MaskedScatterINTEL = "spirv.INTEL.MaskedScatter" {
        operands: { ptr_vector: POINTER_VECTOR, alignment: INT32, mask: BOOL_VECTOR, input_vector: VECTOR },
        format: "operands attr-dict `:` type(operands)",
        traits: [Writes("")],
        opcode: opcode::MaskedScatterINTEL,
        verify_outline: |op| check_lanes(op, "input_vector", "input"),
    }
}

fn check_block(op: Outline<'_>) -> Result {
    let is_element = pointer_named(op, "ptr").pointee() == op.ty("value").element_or_self(&op);
    op.require(is_element, "mismatch in result type and pointer type")
}

fn parse_block_write(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, start) = (p.context(), p.position());
    let class =
        (!p.at("%")).then(|| parse_quoted::<StorageClass>(p, "storage_class")).transpose()?;
    let pointer = p.operand()?;
    p.expect(",")?;
    let value = p.operand()?;
    p.optional_attr_dict(state)?;
    let ty = p.colon_type()?;
    let pointer_type = match class {
        Some(class) => PointerType::new(cx, ty.element_or_self(cx), class).ty(),
        None => {
            p.known_type(pointer).ok_or_else(|| p.op_error(start, "expected a storage class"))?
        }
    };
    state.operands.extend([p.resolve(pointer, pointer_type)?, p.resolve(value, ty)?]);
    Ok(())
}

fn print_block_write(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    p.write(" ");
    p.operands_of(op, 0..2);
    p.attr_dict_of(op, &[]);
    p.write(" : ");
    p.ty(op.ty("value"));
}

/// The rules for the pointers and the mask that go with the vector `values`, or `role` in messages.
fn check_lanes(op: Outline<'_>, values: &str, role: &str) -> Result {
    let [pointers, mask, values] = ["ptr_vector", "mask", values].map(|it| op.shape(op.ty(it)));
    let pointee = op.shape(pointers.element).pointee();
    let message = format_args!("pointee type of ptr_vector must match {role} element type");
    verify_that(op, pointee.is_none_or(|ty| ty == values.element), message)?;
    verify_that(
        op,
        pointers.count == values.count,
        format_args!("ptr_vector must match {role} shape"),
    )?;
    let message = format_args!("mask must be a vector of i1 matching {role} shape");
    verify_that(op, mask.count == values.count, message)
}

fn verify_gather(op: Outline<'_>) -> Result {
    let (fill, result) = (op.ty("fill_empty"), op.ty("result"));
    let fits = fill == result || fill == op.shape(result).element;
    verify_that(op, fits, "all of {fill_empty, result} have same type")?;
    check_lanes(op, "result", "result")
}
