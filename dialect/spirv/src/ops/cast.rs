//! Conversions between numbers, and between pointers.

use tessir_engine::{Ir, Op, Result, Type, Value, define_ops};

use super::memory::pointer_type;
use crate::constraints::*;
use crate::rules::bits::{fold_bitcast, skip_inner_bitcast};
use crate::{AddressingModel, Module, StorageClass, opcode};

define_ops! {
    pub(super) const OPS;

    /// Reads the bits of a value as another type of the same size.
    pub struct Bitcast = "spirv.Bitcast" {
        operands: { operand: SCALAR_VECTOR_OR_POINTER },
        results: { result: SCALAR_VECTOR_OR_POINTER },
        format: "$operand attr-dict `:` type($operand) `to` type($result)",
        traits: [Pure],
        opcode: opcode::Bitcast,
        fold: fold_bitcast,
        patterns: [skip_inner_bitcast],
        verify: verify_bitcast,
    }

    /// Converts a float to an integer, rounding towards zero.
    pub struct FloatToInteger {
        operands: { operand: ANY_FLOAT_LIKE_OR_COOPERATIVE },
        results: { result: INTEGER_LIKE_OR_COOPERATIVE },
        format: "$operand attr-dict `:` type($operand) `to` type($result)",
        traits: [Pure, SameOperandsAndResultShape],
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
        traits: [Pure, SameOperandsAndResultShape],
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
        traits: [Pure, SameOperandsAndResultShape],
        verify: verify_resize,
    } for {
        /// Truncates, or extends with the sign bit.
        SConvert = "spirv.SConvert" { opcode: opcode::SConvert },
        /// Truncates, or extends with zeros.
        UConvert = "spirv.UConvert" { opcode: opcode::UConvert },
    }

    /// Changes the width of a float.
    pub struct FConvert = "spirv.FConvert" {
        operands: { operand: ANY_FLOAT_LIKE_OR_COOPERATIVE },
        results: { result: ANY_FLOAT_LIKE_OR_COOPERATIVE },
        format: "$operand attr-dict `:` type($operand) `to` type($result)",
        traits: [Pure, SameOperandsAndResultShape],
        opcode: opcode::FConvert,
        verify: verify_resize,
    }

    /// The address in a physical pointer.
    pub struct ConvertPtrToU = "spirv.ConvertPtrToU" {
        operands: { pointer: POINTER },
        results: { result: INTEGER },
        format: "$pointer attr-dict `:` type($pointer) `to` type($result)",
        traits: [],
        opcode: opcode::ConvertPtrToU,
        verify: |op: ConvertPtrToU, ir| check_address(*op, ir, op.result(ir), op.pointer(ir), "operand"),
    }

    /// A physical pointer to an address.
    pub struct ConvertUToPtr = "spirv.ConvertUToPtr" {
        operands: { operand: INTEGER },
        results: { result: POINTER },
        format: "$operand attr-dict `:` type($operand) `to` type($result)",
        traits: [],
        opcode: opcode::ConvertUToPtr,
        verify: |op: ConvertUToPtr, ir| check_address(*op, ir, op.operand(ir), op.result(ir), "result"),
    }

    /// Moves a pointer to or from the `Generic` storage class.
    pub struct StorageCast {
        operands: { pointer: POINTER },
        results: { result: POINTER },
        format: "$pointer attr-dict `:` type($pointer) `to` type($result)",
        traits: [Pure],
    } for {
        /// Forgets the storage class.
        PtrCastToGeneric = "spirv.PtrCastToGeneric" { opcode: opcode::PtrCastToGeneric, verify: verify_to_generic },
        /// Assumes the result's storage class.
        GenericCastToPtr = "spirv.GenericCastToPtr" { opcode: opcode::GenericCastToPtr, verify: verify_from_generic },
        /// Gives null unless the pointer has the result's storage class.
        GenericCastToPtrExplicit = "spirv.GenericCastToPtrExplicit" { opcode: opcode::GenericCastToPtrExplicit, verify: verify_from_generic },
    }
}

fn verify_bitcast(op: Bitcast, ir: &Ir) -> Result {
    let (from, to) = (op.operand(ir).ty(ir), op.result(ir).ty(ir));
    if from == to {
        return Err(op.bare_error(ir, "result type must be different from operand type"));
    }
    let conversion = match (bit_count(ir, from), bit_count(ir, to)) {
        (None, Some(_)) => "pointer type to non-pointer type",
        (Some(_), None) => "non-pointer type to pointer type",
        (Some(from), Some(to)) if from != to => {
            let message =
                format!("mismatch in result type bitwidth {to} and operand type bitwidth {from}");
            return Err(op.error(ir, message));
        }
        _ => return Ok(()),
    };
    Err(op.bare_error(ir, format_args!("unhandled bit cast conversion from {conversion}")))
}

/// The number of bits in a scalar or vector.
pub(super) fn bit_count(ir: &Ir, ty: Type) -> Option<u64> {
    Some(u64::from(ty.element_or_self(ir).width(ir)?) * ty.element_count(ir).unwrap_or(1))
}

fn verify_resize(op: Op, ir: &Ir) -> Result {
    let [from, to] = [op.operand(ir, 0), op.result(ir, 0)].map(|it| it.ty(ir).element_or_self(ir));
    if from.width(ir) != to.width(ir) {
        return Ok(());
    }
    let (from, to) = (from.display(ir), to.display(ir));
    let expected = "expected the different bit widths for operand type and result type";
    Err(op.error(ir, format_args!("{expected}, but provided '{from}' and '{to}'")))
}

fn check_address(op: Op, ir: &Ir, address: Value, pointer: Value, role: &str) -> Result {
    if !address.ty(ir).is_signless_integer(ir) {
        return Err(op.bare_error(ir, "result must be a scalar type of unsigned integer"));
    }
    let is_physical = match op.enclosing::<Module>(ir).map(|module| module.addressing_model(ir)) {
        Some(AddressingModel::Logical) => false,
        Some(AddressingModel::PhysicalStorageBuffer64) => {
            pointer_type(pointer, ir).storage_class() == StorageClass::PhysicalStorageBuffer
        }
        _ => true,
    };
    match is_physical {
        true => Ok(()),
        false => Err(op.bare_error(ir, format_args!("{role} must be a physical pointer"))),
    }
}

fn verify_to_generic(op: StorageCast, ir: &Ir) -> Result {
    check_specific(op, ir, op.pointer(ir), "pointer")?;
    check_generic(op, ir, op.result(ir), "result")?;
    check_same_pointee(op, ir)
}

fn verify_from_generic(op: StorageCast, ir: &Ir) -> Result {
    check_generic(op, ir, op.pointer(ir), "pointer")?;
    check_specific(op, ir, op.result(ir), "result")?;
    check_same_pointee(op, ir)
}

fn check_generic(op: StorageCast, ir: &Ir, pointer: Value, role: &str) -> Result {
    match pointer_type(pointer, ir).storage_class() {
        StorageClass::Generic => Ok(()),
        _ => Err(op.bare_error(ir, format_args!("{role} type must be of storage class Generic"))),
    }
}

fn check_specific(op: StorageCast, ir: &Ir, pointer: Value, role: &str) -> Result {
    let classes = "Workgroup, CrossWorkgroup, or Function Storage Class";
    match pointer_type(pointer, ir).storage_class() {
        StorageClass::Workgroup | StorageClass::CrossWorkgroup | StorageClass::Function => Ok(()),
        _ => Err(op.bare_error(ir, format_args!("{role} must point to the {classes}"))),
    }
}

fn check_same_pointee(op: StorageCast, ir: &Ir) -> Result {
    let [from, to] = [op.pointer(ir), op.result(ir)].map(|it| pointer_type(it, ir).pointee());
    if from == to {
        return Ok(());
    }
    let (from, to) = (from.display(ir), to.display(ir));
    let expected = "pointer operand's pointee type must have the same as the op result type";
    Err(op.error(ir, format_args!("{expected}, but found '{from}' vs '{to}'")))
}
