//! What instructions that compute ask of their module, beyond the [rules for types](crate::typing).

use super::index::Index;
use super::{Check, require};
use crate::binary::words::Instruction;
use crate::opcode::{self as op, cl, gl};
use crate::typing::signature;
use crate::{AddressingModel, StorageClass, Version};

impl Index<'_> {
    pub fn check_conversion(&self, inst: Instruction<'_>) -> Check {
        let (result, input) = (self.shape(inst.word(0)), self.shape(inst.word(2)));
        match inst.code() {
            op::ConvertPtrToU | op::ConvertUToPtr => {
                let addressing = self.features.addressing;
                require!(
                    addressing != AddressingModel::Logical,
                    "needs a physical addressing model"
                );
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
            }
            _ => {}
        }
        let changes_width = matches!(inst.code(), op::UConvert | op::SConvert | op::FConvert);
        if changes_width { Ok(()) } else { self.check_computable(result) }
    }

    pub fn check_composite(&self, inst: Instruction<'_>) -> Check {
        match inst.code() {
            op::CopyObject => Ok(()),
            _ => self.check_computable(self.shape(inst.word(0))),
        }
    }

    /// The rules for `OpExtInst`.
    pub fn check_extended(&self, inst: Instruction<'_>) -> Check {
        let set = self.extended_set(inst.word(2));
        let Some(entry) = set.and_then(|set| set.instruction(inst.word(3))) else { return Ok(()) };
        let (result, name) = (self.shape(inst.word(0)), entry.name);
        self.check_types(entry.opcode, signature(entry.opcode), inst, 4)
            .map_err(|why| format!("{name} {why}"))?;
        match entry.opcode {
            gl::Radians..=gl::Log2 => {
                require!(result.width <= 32, "{name} needs floats of 16 or 32 bits");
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
            }
            _ => {}
        }
        Ok(())
    }
}
