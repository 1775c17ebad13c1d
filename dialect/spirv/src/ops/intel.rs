//! The ops of Intel's extensions.

use tessir_engine::text::{OpParser, OpPrinter};
use tessir_engine::{Ir, Op, OpState, Result, Value, define_ops};

use super::fields::parse_quoted;
use super::memory::pointer_type;
use crate::constraints::*;
use crate::types::PointerType;
use crate::{MemorySemantics, Scope, StorageClass, opcode};

define_ops! {
    pub(super) const OPS;

    /// Rounds a float to the bits of a `bf16`.
    pub struct ConvertFToBF16INTEL = "spirv.INTEL.ConvertFToBF16" {
        operands: { operand: FLOAT32_LIKE },
        results: { result: INT16_LIKE },
        format: "$operand attr-dict `:` type($operand) `to` type($result)",
        traits: [SameOperandsAndResultShape],
        opcode: opcode::ConvertFToBF16INTEL,
    }

    /// Widens the bits of a `bf16` to a float.
    pub struct ConvertBF16ToFINTEL = "spirv.INTEL.ConvertBF16ToF" {
        operands: { operand: INT16_LIKE },
        results: { result: FLOAT32_LIKE },
        format: "$operand attr-dict `:` type($operand) `to` type($result)",
        traits: [SameOperandsAndResultShape],
        opcode: opcode::ConvertBF16ToFINTEL,
    }

    /// Rounds a float to the precision of a `tf32`.
    pub struct RoundFToTF32INTEL = "spirv.INTEL.RoundFToTF32" {
        operands: { operand: FLOAT32_LIKE },
        results: { result: FLOAT32_LIKE },
        format: "$operand attr-dict `:` type($operand) `to` type($result)",
        traits: [SameOperandsAndResultShape],
        opcode: opcode::RoundFToTF32INTEL,
    }

    /// One half of a control barrier.
    pub struct SplitBarrier {
        attributes: { execution_scope: Scope, memory_scope: Scope, memory_semantics: MemorySemantics },
        format: "$execution_scope $memory_scope $memory_semantics attr-dict",
        traits: [Convergent],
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
        traits: [Convergent],
        opcode: opcode::SubgroupBlockReadINTEL,
        verify: |op: SubgroupBlockReadINTEL, ir| check_block(*op, ir, op.ptr(ir), op.value(ir)),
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
        traits: [Convergent],
        opcode: opcode::SubgroupBlockWriteINTEL,
        parse: parse_block_write,
        print: print_block_write,
        verify: |op: SubgroupBlockWriteINTEL, ir| check_block(*op, ir, op.ptr(ir), op.value(ir)),
    }
}

fn check_block(op: Op, ir: &Ir, pointer: Value, value: Value) -> Result {
    let is_element = pointer_type(pointer, ir).pointee() == value.ty(ir).element_or_self(ir);
    op.require(ir, is_element, "mismatch in result type and pointer type")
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

fn print_block_write(op: SubgroupBlockWriteINTEL, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    p.write(" ");
    p.operands(op.operands(ir));
    p.attr_dict(*op, &[]);
    p.write(" : ");
    p.ty(op.value(ir).ty(ir));
}
