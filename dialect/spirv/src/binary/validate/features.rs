//! What a module declares at its start.

use std::ops::Deref;

use tessir_engine::Enum;

use super::index::Index;
use super::{Check, require};
use crate::availability::{Declared, first_version_with};
use crate::binary::words::{HEADER_WORDS, Instruction, split_string, whole_instructions};
use crate::grammar::Class;
use crate::{AddressingModel, Capability, Extension, MemoryModel, Version, opcode as op};

/// The version, capabilities, extensions and models of a module.
pub(super) struct Features {
    declared: Declared,
    pub addressing: AddressingModel,
    pub memory_model: Option<MemoryModel>,
    /// The bits of a sampler or an image in memory, if `OpSamplerImageAddressingModeNV` gives them.
    pub handle_width: Option<u32>,
}

impl Deref for Features {
    type Target = Declared;

    fn deref(&self) -> &Declared {
        &self.declared
    }
}

impl Features {
    /// What the binary `words` declares.
    pub fn read(version: Version, words: &[u32]) -> Self {
        let mut features = Self {
            declared: Declared::new(version),
            addressing: AddressingModel::Logical,
            memory_model: None,
            handle_width: None,
        };
        for inst in whole_instructions(words, HEADER_WORDS) {
            if let Some(capability) = capability(inst) {
                features.declared.add_capability(capability);
            } else if let Some(extension) = extension(inst) {
                features.declared.add_extension(extension);
            } else if inst.code() == op::MemoryModel {
                features.addressing = inst.case(0).unwrap_or_default();
                features.memory_model = inst.case(1);
            } else if inst.code() == op::SamplerImageAddressingModeNV {
                features.handle_width = Some(inst.word(0));
            } else if !matches!(inst.entry().class, Class::ModeSetting | Class::Extension) {
                break;
            }
        }
        features
    }

    pub fn has_vulkan_memory_model(&self) -> bool {
        self.memory_model == Some(MemoryModel::Vulkan)
    }
}

impl Index<'_> {
    /// The rules for the declarations themselves.
    pub fn check_declaration(&self, inst: Instruction<'_>) -> Check {
        let features = &self.features;
        if let Some(extension) = extension(inst) {
            let first = first_version_with(extension);
            require!(
                features.version() >= first,
                "{extension:?} needs version {}",
                first.spelling()
            );
        }
        match inst.code() {
            op::ExtInstImport => self.check_import(inst)?,
            op::MemoryModel => {
                require!(
                    features.has_vulkan_memory_model()
                        || !features.has(Capability::VulkanMemoryModel),
                    "must be Vulkan in a module with capability VulkanMemoryModel"
                );
                require!(
                    features.handle_width.is_some() || !features.has(Capability::BindlessTextureNV),
                    "must be followed by OpSamplerImageAddressingModeNV with BindlessTextureNV"
                );
            }
            op::Capability
                if inst.case(0) == Some(Capability::CooperativeMatrixKHR)
                    && features.has(Capability::Shader) =>
            {
                features.need_for(
                    "CooperativeMatrixKHR in a shader",
                    &[Capability::VulkanMemoryModel],
                )?;
            }
            _ => {}
        }
        Ok(())
    }
}

/// The capability that `inst` declares, if it does and the grammar knows it.
fn capability(inst: Instruction<'_>) -> Option<Capability> {
    match inst.code() {
        op::Capability => inst.case(0),
        op::ConditionalCapabilityINTEL => inst.case(1),
        _ => None,
    }
}

/// The extension that `inst` declares, if it does and the grammar knows it.
fn extension(inst: Instruction<'_>) -> Option<Extension> {
    let name = match inst.code() {
        op::Extension => inst.operands,
        op::ConditionalExtensionINTEL => inst.words_from(1),
        _ => return None,
    };
    Extension::from_bits(Extension::DEF.value_of(&split_string(name)?.0)?)
}
