//! What instructions that compute ask of their module, beyond the [rules for types](crate::typing).

use super::index::Index;
use super::{Check, require};
use crate::Extension::SPV_KHR_physical_storage_buffer;
use crate::binary::words::Instruction;
use crate::{AddressingModel, StorageClass, Version, opcode as op};

impl Index<'_> {
    pub fn check_arithmetic(&self, inst: Instruction<'_>) -> Check {
        let result = self.shape(inst.word(0));
        if (op::DPdx..=op::FwidthCoarse).contains(&inst.code()) {
            require!(result.width == 32, "needs floats of 32 bits");
        }
        if result.is_cooperative() { self.check_cooperative_operation(inst) } else { Ok(()) }
    }

    pub fn check_conversion(&self, inst: Instruction<'_>) -> Check {
        let (result, input) = (self.shape(inst.word(0)), self.shape(inst.word(2)));
        match inst.code() {
            op::ConvertPtrToU | op::ConvertUToPtr => {
                let pointer = if inst.code() == op::ConvertPtrToU { input } else { result };
                match self.features.addressing {
                    AddressingModel::Logical => {
                        return Err("needs a physical addressing model".into());
                    }
                    AddressingModel::PhysicalStorageBuffer64 => {
                        let storage = self.shape(pointer.component()).storage;
                        let has_address = storage == Some(StorageClass::PhysicalStorageBuffer);
                        require!(has_address, "needs a PhysicalStorageBuffer pointer");
                    }
                    _ => {}
                }
            }
            op::Bitcast if result.is_pointer() != input.is_pointer() => {
                let number = if result.is_pointer() { input } else { result };
                if number.is_vector() {
                    self.features
                        .need_version_or(Version::V1_5, &[SPV_KHR_physical_storage_buffer])
                        .map_err(|cure| format!("between a pointer and a vector {cure}"))?;
                    require!(number.width == 32, "of a pointer needs a vector of 32-bit integers");
                }
            }
            op::QuantizeToF16 => {
                require!(result.width == 32, "needs floats of 32 bits");
            }
            op::GenericCastToPtrExplicit => {
                require!(result.storage == inst.case(3), "needs a result in its own storage class");
            }
            _ => {}
        }
        if result.is_cooperative() || input.is_cooperative() {
            self.check_cooperative_operation(inst)?;
        }
        let changes_width = matches!(inst.code(), op::UConvert | op::SConvert | op::FConvert);
        if changes_width { Ok(()) } else { self.check_computable(result) }
    }

    pub fn check_composite(&self, inst: Instruction<'_>) -> Check {
        let (result, input) = (self.shape(inst.word(0)), self.shape(inst.word(2)));
        match inst.code() {
            op::CopyObject => {
                require!(result.code != op::TypeVoid, "cannot be void");
                return Ok(());
            }
            op::CopyLogical => {
                require!(result.id != input.id, "needs a result of another type than its operand");
                let is_alike = self.match_logically(result.id, input.id);
                require!(is_alike, "needs types that differ only in their decorations");
            }
            op::CompositeConstructReplicateEXT => self.check_replica(inst)?,
            _ => {}
        }
        self.check_computable(result)
    }

    pub fn check_miscellaneous(&self, inst: Instruction<'_>) -> Check {
        match inst.code() {
            op::Undef | op::PoisonKHR => self.check_constant(inst),
            op::CooperativeMatrixLengthKHR => {
                let is_own = self.shape(inst.word(2)).code == op::TypeCooperativeMatrixKHR;
                require!(is_own, "needs an OpTypeCooperativeMatrixKHR");
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
