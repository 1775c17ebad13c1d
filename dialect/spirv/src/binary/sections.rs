//! The logical layout of a module.

use crate::grammar::{Class, Instruction};
use crate::opcode as op;

/// The parts of a module, in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names are those of the specification")]
pub enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    SamplerAddressing,
    EntryPoints,
    ExecutionModes,
    Sources,
    Names,
    Processes,
    Annotations,
    Declarations,
    FunctionDeclarations,
    FunctionDefinitions,
    Graphs,
}

impl Section {
    /// That of an instruction which can only be before the functions.
    pub fn of(entry: &Instruction) -> Option<Self> {
        Some(match entry.opcode {
            op::Capability | op::ConditionalCapabilityINTEL => Self::Capabilities,
            op::Extension | op::ConditionalExtensionINTEL => Self::Extensions,
            op::ExtInstImport => Self::Imports,
            op::MemoryModel => Self::MemoryModel,
            op::SamplerImageAddressingModeNV => Self::SamplerAddressing,
            op::EntryPoint | op::ConditionalEntryPointINTEL => Self::EntryPoints,
            op::ExecutionMode | op::ExecutionModeId => Self::ExecutionModes,
            op::SourceContinued..=op::SourceExtension | op::String => Self::Sources,
            op::Name | op::MemberName => Self::Names,
            op::ModuleProcessed => Self::Processes,
            op::GraphConstantARM
            | op::ConstantPipeStorage
            | op::ConstantFunctionPointerINTEL
            | op::ConstantStringAMDX
            | op::SpecConstantStringAMDX => Self::Declarations,
            _ => match entry.class {
                Class::Annotation => Self::Annotations,
                Class::TypeDeclaration | Class::ConstantCreation => Self::Declarations,
                _ if declares_type(entry) => Self::Declarations,
                _ => return None,
            },
        })
    }
}

/// Whether the instruction's result is a type.
pub(super) fn declares_type(entry: &Instruction) -> bool {
    entry.has_result && !entry.has_type && entry.name.starts_with("OpType")
}
