//! Conversions between numbers, and between pointers.

use tessir_engine::{Context, Ir, Op, Outline, Result, Type, Value, define_ops};

use super::fields::pointer_named;
use crate::constraints::*;
use crate::instructions::INSTRUCTION;
use crate::rules::bits::{fold_bitcast, skip_inner_bitcast};
use crate::typing::Types;
use crate::{AddressingModel, Module, StorageClass, opcode};

define_ops! {
    pub(super) const OPS;

    /// Reads the bits of a value as another type of the same size.
    pub struct Bitcast = "spirv.Bitcast" {
        operands: { operand: SCALAR_VECTOR_OR_POINTER },
        results: { result: SCALAR_VECTOR_OR_POINTER },
        format: "$operand attr-dict `:` type($operand) `to` type($result)",
        traits: [INSTRUCTION, Pure],
        opcode: opcode::Bitcast,
        fold: fold_bitcast,
        patterns: [skip_inner_bitcast],
        verify_outline: verify_bitcast,
    }

    /// Converts a float to an integer, rounding towards zero.
    pub struct FloatToInteger {
        operands: { operand: ANY_FLOAT_LIKE_OR_COOPERATIVE },
        results: { result: INTEGER_LIKE_OR_COOPERATIVE },
        format: "$operand attr-dict `:` type($operand) `to` type($result)",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultShape],
    } for {
        /// To a signed integer.
        ConvertFToS = "spirv.ConvertFToS" { opcode: opcode::ConvertFToS },
        /// To an unsigned integer.
        ConvertFToU = "spirv.ConvertFToU" { opcode: opcode::ConvertFToU },
    }

    /// Converts an integer to a float.
    pub struct IntegerToFloat {
        operands: { operand: INTEGER_LIKE_OR_COOPERATIVE },
        results: { result: ANY_FLOAT_LIKE_OR_COOPERATIVE },
        format: "$operand attr-dict `:` type($operand) `to` type($result)",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultShape],
    } for {
        /// From a signed integer.
        ConvertSToF = "spirv.ConvertSToF" { opcode: opcode::ConvertSToF },
        /// From an unsigned integer.
        ConvertUToF = "spirv.ConvertUToF" { opcode: opcode::ConvertUToF },
    }

    /// Changes the width of an integer.
    pub struct IntegerResize {
        operands: { operand: INTEGER_LIKE_OR_COOPERATIVE },
        results: { result: INTEGER_LIKE_OR_COOPERATIVE },
        format: "$operand attr-dict `:` type($operand) `to` type($result)",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultShape],
        verify_outline: verify_resize,
    } for {
        /// Truncates, or extends with the sign bit.
        SConvert = "spirv.SConvert" { opcode: opcode::SConvert },
        /// Truncates, or extends with zeros.
        UConvert = "spirv.UConvert" { opcode: opcode::UConvert },
    }

    /// Changes the signedness of an integer, and maybe its width. It is clamped to what fits.
    pub struct SaturatingConversion {
        operands: { operand: INTEGER_LIKE },
        results: { result: INTEGER_LIKE },
        format: "$operand attr-dict `:` type($operand) `to` type($result)",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultShape],
    } for {
        /// From signed to unsigned.
        SatConvertSToU = "spirv.SatConvertSToU" { opcode: opcode::SatConvertSToU },
        /// From unsigned to signed.
        SatConvertUToS = "spirv.SatConvertUToS" { opcode: opcode::SatConvertUToS },
    }

    /// Changes the width of a float.
    pub struct FConvert = "spirv.FConvert" {
        operands: { operand: ANY_FLOAT_LIKE_OR_COOPERATIVE },
        results: { result: ANY_FLOAT_LIKE_OR_COOPERATIVE },
        format: "$operand attr-dict `:` type($operand) `to` type($result)",
        traits: [INSTRUCTION, Pure, SameOperandsAndResultShape],
        opcode: opcode::FConvert,
        verify_outline: verify_resize,
    }

    /// The address in a physical pointer.
    pub struct ConvertPtrToU = "spirv.ConvertPtrToU" {
        operands: { pointer: POINTER },
        results: { result: INTEGER },
        format: "$pointer attr-dict `:` type($pointer) `to` type($result)",
        traits: [INSTRUCTION, Pure],
        opcode: opcode::ConvertPtrToU,
        verify_outline: |op| check_address(op, "result"),
        verify: |op: ConvertPtrToU, ir| check_physical(*op, ir, op.pointer(ir), "operand"),
    }

    /// A physical pointer to an address.
    pub struct ConvertUToPtr = "spirv.ConvertUToPtr" {
        operands: { operand: INTEGER },
        results: { result: POINTER },
        format: "$operand attr-dict `:` type($operand) `to` type($result)",
        traits: [INSTRUCTION, Pure],
        opcode: opcode::ConvertUToPtr,
        verify_outline: |op| check_address(op, "operand"),
        verify: |op: ConvertUToPtr, ir| check_physical(*op, ir, op.result(ir), "result"),
    }

    /// Moves a pointer to or from the `Generic` storage class.
    pub struct StorageCast {
        operands: { pointer: POINTER },
        results: { result: POINTER },
        format: "$pointer attr-dict `:` type($pointer) `to` type($result)",
        traits: [INSTRUCTION, Pure],
    } for {
        /// Forgets the storage class.
        PtrCastToGeneric = "spirv.PtrCastToGeneric" { opcode: opcode::PtrCastToGeneric, verify_outline: verify_to_generic },
        /// Assumes the result's storage class.
        GenericCastToPtr = "spirv.GenericCastToPtr" { opcode: opcode::GenericCastToPtr, verify_outline: verify_from_generic },
        /// Gives null unless the pointer has the result's storage class.
        GenericCastToPtrExplicit = "spirv.GenericCastToPtrExplicit" { opcode: opcode::GenericCastToPtrExplicit, verify_outline: verify_from_generic },
    }
}

fn verify_bitcast(op: Outline<'_>) -> Result {
    let (from, to) = (op.ty("operand"), op.ty("result"));
    if from == to {
        return Err(op.bare_error("result type must be different from operand type"));
    }
    let conversion = match (bit_count(&op, from), bit_count(&op, to)) {
        (None, Some(_)) => "pointer type to non-pointer type",
        (Some(_), None) => "non-pointer type to pointer type",
        (Some(from), Some(to)) if from != to => {
            let message =
                format!("mismatch in result type bitwidth {to} and operand type bitwidth {from}");
            return Err(op.error(message));
        }
        _ => return Ok(()),
    };
    Err(op.bare_error(format_args!("unhandled bit cast conversion from {conversion}")))
}

/// The number of bits in a scalar or vector.
pub(super) fn bit_count(cx: &Context, ty: Type) -> Option<u64> {
    Some(u64::from(ty.element_or_self(cx).width(cx)?) * ty.element_count(cx).unwrap_or(1))
}

fn verify_resize(op: Outline<'_>) -> Result {
    let [from, to] = [op.ty("operand"), op.ty("result")].map(|it| it.element_or_self(&op));
    if from.width(&op) != to.width(&op) {
        return Ok(());
    }
    let (from, to) = (from.display(&op), to.display(&op));
    let expected = "expected the different bit widths for operand type and result type";
    Err(op.error(format_args!("{expected}, but provided '{from}' and '{to}'")))
}

fn check_address(op: Outline<'_>, address: &str) -> Result {
    match op.ty(address).is_signless_integer(&op) {
        true => Ok(()),
        false => Err(op.bare_error("result must be a scalar type of unsigned integer")),
    }
}

fn check_physical(op: Op, ir: &Ir, pointer: Value, role: &str) -> Result {
    let is_physical = match op.enclosing::<Module>(ir).map(|module| module.addressing_model(ir)) {
        Some(AddressingModel::Logical) => false,
        Some(AddressingModel::PhysicalStorageBuffer64) => {
            ir.shape(pointer.ty(ir)).storage == Some(StorageClass::PhysicalStorageBuffer)
        }
        _ => true,
    };
    match is_physical {
        true => Ok(()),
        false => Err(op.bare_error(ir, format_args!("{role} must be a physical pointer"))),
    }
}

fn verify_to_generic(op: Outline<'_>) -> Result {
    check_specific(op, "pointer")?;
    check_generic(op, "result")?;
    check_same_pointee(op)
}

fn verify_from_generic(op: Outline<'_>) -> Result {
    check_generic(op, "pointer")?;
    check_specific(op, "result")?;
    check_same_pointee(op)
}

fn check_generic(op: Outline<'_>, role: &str) -> Result {
    match pointer_named(op, role).storage_class() {
        StorageClass::Generic => Ok(()),
        _ => Err(op.bare_error(format_args!("{role} type must be of storage class Generic"))),
    }
}

fn check_specific(op: Outline<'_>, role: &str) -> Result {
    let classes = "Workgroup, CrossWorkgroup, or Function Storage Class";
    match pointer_named(op, role).storage_class() {
        StorageClass::Workgroup | StorageClass::CrossWorkgroup | StorageClass::Function => Ok(()),
        _ => Err(op.bare_error(format_args!("{role} must point to the {classes}"))),
    }
}

fn check_same_pointee(op: Outline<'_>) -> Result {
    let [from, to] = ["pointer", "result"].map(|name| pointer_named(op, name).pointee());
    if from == to {
        return Ok(());
    }
    let (from, to) = (from.display(&op), to.display(&op));
    let expected = "pointer operand's pointee type must have the same as the op result type";
    Err(op.error(format_args!("{expected}, but found '{from}' vs '{to}'")))
}
