//! Instructions that compute, where SPIR-V asks more of their types than the dialect does.

use super::Check;
use super::index::Index;
use super::signatures::{Signature, is_float_arithmetic, is_float_test};
use super::types::Shape;
use crate::Capability::*;
use crate::binary::words::Instruction;
use crate::grammar::ExtendedSet;
use crate::opcode::{self as op, cl, gl};
use crate::{AddressingModel, StorageClass, Version};

impl Index<'_> {
    pub fn check_arithmetic(&self, inst: Instruction<'_>) -> Check {
        let result = self.shape(inst.word(0));
        match inst.code() {
            op::UDiv | op::UMod => {
                require!(result.is_unsigned(), "needs a result without a sign");
                self.check_same_as_result(inst, 2)?;
            }
            op::BitFieldInsert => self.check_same_type(inst, inst.word(0), 2..4)?,
            op::BitFieldSExtract | op::BitFieldUExtract | op::BitReverse => {
                self.check_same_type(inst, inst.word(0), 2..3)?;
            }
            op::IAddCarry | op::ISubBorrow | op::UMulExtended => {
                require!(self.shape(inst.word(2)).is_unsigned(), "needs operands without a sign");
            }
            code if is_float_arithmetic(code)
                || is_float_test(code)
                || matches!(code, op::VectorTimesScalar..=op::OuterProduct) =>
            {
                require!(!self.shape(inst.word(2)).is_encoded, "cannot take bf16 or 8-bit floats");
            }
            op::Dot if result.is_encoded => {
                self.features.need_for("of bf16", &[BFloat16DotProductKHR])?
            }
            op::SDot..=op::SUDotAccSat => self.check_integer_dot(inst)?,
            op::Select => {
                let is_plain =
                    result.is_pointer() || result.count == self.shape(inst.word(2)).count;
                let is_old = self.features.version < Version::V1_4;
                let is_handle =
                    matches!(result.code, op::TypeImage | op::TypeSampler | op::TypeSampledImage);
                if is_handle {
                    self.features.need_for("of an image or a sampler", &[BindlessTextureNV])?;
                } else {
                    require!(
                        is_plain || !is_old,
                        "of composites by a scalar condition needs version v1.4"
                    );
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn check_same_type(
        &self,
        inst: Instruction<'_>,
        ty: u32,
        operands: std::ops::Range<usize>,
    ) -> Check {
        let mut types = operands.map(|position| self.shape(inst.word(position)).id);
        require!(types.all(|own| own == ty), "needs operands of its result's type");
        Ok(())
    }

    fn check_same_as_result(&self, inst: Instruction<'_>, first: usize) -> Check {
        self.check_same_type(inst, inst.word(0), first..inst.operands.len())
    }

    fn check_integer_dot(&self, inst: Instruction<'_>) -> Check {
        let is_unsigned = matches!(inst.code(), op::UDot | op::UDotAccSat);
        require!(
            !is_unsigned || self.shape(inst.word(0)).is_unsigned(),
            "needs a result without a sign"
        );
        let second = self.shape(inst.word(3));
        self.features.need(match (second.count, second.width) {
            (1, _) => &[DotProductInput4x8BitPacked],
            (4, 8) => &[DotProductInput4x8Bit, DotProductInputAll],
            _ => &[DotProductInputAll],
        })?;
        let is_mixed = matches!(inst.code(), op::SUDot | op::SUDotAccSat);
        require!(
            !(is_unsigned || is_mixed) || second.count == 1 || second.is_unsigned(),
            "needs a second vector without a sign"
        );
        Ok(())
    }

    pub fn check_conversion(&self, inst: Instruction<'_>) -> Check {
        let (result, input) = (self.shape(inst.word(0)), self.shape(inst.word(2)));
        match inst.code() {
            op::ConvertFToU | op::UConvert => {
                require!(result.is_unsigned(), "needs a result without a sign");
            }
            op::ConvertPtrToU | op::ConvertUToPtr => {
                let addressing = self.features.addressing;
                require!(
                    addressing != AddressingModel::Logical,
                    "needs a physical addressing model"
                );
                let is_signed = inst.code() == op::ConvertPtrToU && !result.is_unsigned();
                require!(!is_signed, "needs a result without a sign");
            }
            op::Bitcast => {
                let is_of_vector = result.is_pointer() && input.count > 1
                    || input.is_pointer() && result.count > 1;
                require!(
                    !is_of_vector
                        || self.features.version >= Version::V1_5
                        || self
                            .features
                            .has_extension(crate::Extension::SPV_KHR_physical_storage_buffer),
                    "between a pointer and a vector needs version v1.5"
                );
                require!(
                    result.scalar != op::TypeBool && input.scalar != op::TypeBool,
                    "cannot cast booleans"
                );
                let bits = |shape: &Shape| u64::from(shape.width) * u64::from(shape.count);
                let (from, to) = (bits(input), bits(result));
                require!(from == to || from == 0 || to == 0, "cannot cast {from} bits to {to}");
            }
            op::SConvert | op::FConvert
                if result.count != 0 && !result.is_encoded && !input.is_encoded =>
            {
                require!(result.width != input.width, "needs a result of another width");
            }
            op::PtrCastToGeneric => {
                require!(result.storage == Some(StorageClass::Generic), "needs a Generic result");
            }
            _ => {}
        }
        let changes_width = matches!(inst.code(), op::UConvert | op::SConvert | op::FConvert);
        if changes_width { Ok(()) } else { self.check_computable(result) }
    }

    pub fn check_composite(&self, inst: Instruction<'_>) -> Check {
        let result = self.shape(inst.word(0));
        match inst.code() {
            op::CopyObject => return Ok(()),
            op::CompositeConstruct if result.code == op::TypeVector => {
                require!(
                    inst.words_from(2).len() > 1,
                    "of a vector needs two constituents or more"
                );
            }
            op::CompositeExtract | op::CompositeInsert => {
                let first = if inst.code() == op::CompositeExtract { 3 } else { 4 };
                require!(inst.words_from(first).len() <= 255, "can have at most 255 indices");
            }

            _ => {}
        }
        self.check_computable(result)
    }

    /// The rules for `OpExtInst`.
    pub fn check_extended(&self, inst: Instruction<'_>) -> Check {
        let set = self.extended_set(inst.word(2));
        let Some(entry) = set.and_then(|set| set.instruction(inst.word(3))) else { return Ok(()) };
        let (result, name) = (self.shape(inst.word(0)), entry.name);
        require!(
            set != Some(ExtendedSet::Gl) || !result.is_encoded,
            "{name} cannot take bf16 or 8-bit floats"
        );
        if let Some(signature) = Signature::of(entry.opcode) {
            self.check_components(signature, inst, 4).map_err(|why| format!("{name} {why}"))?;
        }
        match entry.opcode {
            gl::Radians..=gl::Log2 => {
                require!(result.width <= 32, "{name} needs floats of 16 or 32 bits");
            }
            gl::FindUMsb | gl::FindSMsb => {
                require!(result.width == 32, "{name} needs integers of 32 bits");
            }
            gl::Cross => {
                require!(result.count == 3, "{name} needs vectors of 3 components");
            }
            gl::FrexpStruct => {
                let exponent = self.shape(self.source(result.id).word(2));
                require!(exponent.width <= 32, "{name} needs an exponent of 32 bits");
            }
            cl::printf => {
                let format = self.shape(inst.word(4));
                let is_relaxed = self
                    .features
                    .has_extension(crate::Extension::SPV_EXT_relaxed_printf_string_address_space);
                require!(
                    is_relaxed || format.storage == Some(StorageClass::UniformConstant),
                    "{name} needs a format in storage class UniformConstant"
                );
                require!(
                    result.code == op::TypeInt && result.width == 32,
                    "{name} needs a result of 32 bits"
                );
            }
            _ => {}
        }
        Ok(())
    }
}
