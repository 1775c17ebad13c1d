//! What a module declares, and whether that is enough for an instruction or an enumerant.

use tessir_engine::Enum;

use super::{Check, one_of, require};
use crate::Extension::*;
use crate::availability::{FeatureSet, Requirement};
use crate::binary::words::{Instruction, split_string};
use crate::grammar::{self, Enumerant, Kind, Needs};
use crate::{
    AddressingModel, BuiltIn, Capability, Extension, GroupOperation, MemoryModel, Version,
    opcode as op,
};

/// The version, capabilities, extensions and models of a module.
pub(super) struct Features {
    pub version: Version,
    capabilities: FeatureSet<Capability>,
    extensions: FeatureSet<Extension>,
    pub addressing: AddressingModel,
    pub memory_model: Option<MemoryModel>,
}

impl Features {
    pub fn new(version: Version) -> Self {
        let (capabilities, extensions) = Default::default();
        let addressing = AddressingModel::Logical;
        Self { version, capabilities, extensions, addressing, memory_model: None }
    }

    /// Takes note of what `inst` declares.
    pub fn add(&mut self, inst: Instruction<'_>) {
        match inst.code() {
            op::Capability => inst.case(0).into_iter().for_each(|it| self.capabilities.declare(it)),
            op::Extension => {
                if let Some(it) = extension(inst) {
                    self.extensions.insert(it);
                }
            }
            op::MemoryModel => {
                self.addressing = inst.case(0).unwrap_or_default();
                self.memory_model = inst.case(1);
            }
            _ => {}
        }
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(capability)
    }

    pub fn has_extension(&self, extension: Extension) -> bool {
        self.extensions.contains(extension)
    }

    fn has_any(&self, capabilities: &[Capability]) -> bool {
        capabilities.is_empty() || self.capabilities.first_of(capabilities).is_some()
    }

    /// Whether the version or an extension provides what has these `needs`.
    fn has_reached(&self, needs: &Needs) -> bool {
        needs.since.map_or(needs.extensions.is_empty(), |first| self.version >= first)
            || self.extensions.first_of(needs.extensions).is_some()
    }

    /// Requires one of `capabilities`, if there are any.
    pub fn need(&self, capabilities: &[Capability]) -> Check {
        require!(self.has_any(capabilities), "needs capability {}", one_of(capabilities));
        Ok(())
    }

    /// Like [`need`](Self::need), with a phrase that says what for.
    pub fn need_for(&self, what: &str, capabilities: &[Capability]) -> Check {
        self.need(capabilities).map_err(|cure| format!("{what} {cure}"))
    }

    /// Requires what the module's own declarations must provide.
    pub fn require(&self, requirement: Requirement) -> Check {
        self.check_version(&match requirement {
            Requirement::Capability(any) => return self.need(any),
            Requirement::Since(first) => Needs { since: Some(first), ..Needs::NOTHING },
            Requirement::Until(last) => Needs { until: Some(last), ..Needs::NOTHING },
            Requirement::Extension(extensions) => {
                Needs { since: None, extensions, ..Needs::NOTHING }
            }
        })
    }

    /// The part of what an instruction needs that is checked where it is used.
    fn needs_of(&self, entry: &grammar::Instruction) -> Needs {
        let needs = entry.needs;
        let amd_groups = op::GroupIAddNonUniformAMD..=op::GroupSMaxNonUniformAMD;
        if amd_groups.contains(&entry.opcode) && self.has_extension(SPV_AMD_shader_ballot) {
            Needs::NOTHING
        } else if needs.capabilities.is_empty() || entry.opcode == op::TerminateInvocation {
            needs
        } else {
            // The declaration of the capability answers for the first version and the extension.
            Needs { until: needs.until, capabilities: needs.capabilities, ..Needs::NOTHING }
        }
    }

    pub fn has_instruction(&self, entry: &grammar::Instruction) -> bool {
        let needs = self.needs_of(entry);
        self.has_any(needs.capabilities)
            && needs.until.is_none_or(|last| self.version <= last)
            && self.has_reached(&needs)
    }

    #[cold]
    pub fn check_instruction(&self, entry: &grammar::Instruction) -> Check {
        let needs = self.needs_of(entry);
        self.need(needs.capabilities).and_then(|()| self.check_version(&needs))
    }

    pub fn check_enumerant(&self, kind: Kind, enumerant: &Enumerant) -> Check {
        let Enumerant { value, needs, .. } = enumerant;
        let is_free = match kind {
            // These need their capability only where they are read or written.
            Kind::BuiltIn => matches!(
                BuiltIn::from_bits(*value),
                Some(BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance)
            ),
            Kind::GroupOperation => {
                *value <= GroupOperation::ExclusiveScan.bits()
                    && self.has_extension(SPV_AMD_shader_ballot)
            }
            Kind::Capability => true,
            _ => false,
        };
        let capabilities = if is_free { &[] } else { needs.capabilities };
        self.need(capabilities).and_then(|()| self.check_version(needs)).map_err(|cure| {
            let keyword = kind.info().def.and_then(|def| def.keyword_of(*value));
            format!("with {} {} {cure}", kind.info().name, keyword.unwrap_or(enumerant.name))
        })
    }

    fn check_version(&self, needs: &Needs) -> Check {
        if let Some(last) = needs.until {
            require!(self.version <= last, "needs version {} or earlier", last.spelling());
        }
        if self.has_reached(needs) {
            return Ok(());
        }
        Err(match (needs.since.map(Version::spelling), needs.extensions) {
            (Some(first), []) => format!("needs version {first}"),
            (Some(first), any) => format!("needs version {first}, or extension {}", one_of(any)),
            (None, any) => format!("needs extension {}", one_of(any)),
        })
    }

    /// The rules for the declarations themselves.
    pub fn check_declaration(&self, inst: Instruction<'_>) -> Check {
        match inst.code() {
            op::Extension => {
                if let Some(extension) = extension(inst) {
                    let first = crate::availability::first_version_with(extension);
                    require!(
                        self.version >= first,
                        "{extension:?} needs version {}",
                        first.spelling()
                    );
                }
            }
            op::ExtInstImport => {
                let name = split_string(inst.words_from(1)).unwrap_or_default().0;
                if name.starts_with(b"NonSemantic.") {
                    let (since, extensions) = (Some(Version::V1_6), &[SPV_KHR_non_semantic_info]);
                    self.check_version(&Needs { since, extensions, ..Needs::NOTHING })?;
                }
            }
            op::MemoryModel => {
                require!(
                    self.memory_model == Some(MemoryModel::Vulkan)
                        || !self.has(Capability::VulkanMemoryModel),
                    "must be Vulkan in a module with capability VulkanMemoryModel"
                );
            }
            op::Capability
                if inst.case(0) == Some(Capability::CooperativeMatrixKHR)
                    && self.has(Capability::Shader) =>
            {
                self.need_for(
                    "CooperativeMatrixKHR in a shader",
                    &[Capability::VulkanMemoryModel],
                )?;
            }
            _ => {}
        }
        Ok(())
    }
}

/// What an `OpExtension` declares, if the grammar knows it.
fn extension(inst: Instruction<'_>) -> Option<Extension> {
    Extension::from_bits(Extension::DEF.value_of(&split_string(inst.operands)?.0)?)
}
