//! Where each instruction can be: the sections of a module, and the parts of a function.

use super::{Check, require};
pub(super) use crate::binary::sections::{Section, declares_type};
use crate::grammar::Instruction;
use crate::opcode as op;

impl Section {
    fn name(self) -> &'static str {
        match self {
            Self::Capabilities => "the capabilities",
            Self::Extensions => "the extensions",
            Self::Imports => "the imports",
            Self::MemoryModel => "the memory model",
            Self::SamplerAddressing => "the addressing mode of samplers",
            Self::EntryPoints => "the entry points",
            Self::ExecutionModes => "the execution modes",
            Self::Sources => "the strings and sources",
            Self::Names => "the names",
            Self::Processes => "each OpModuleProcessed",
            Self::Annotations => "the decorations",
            Self::Declarations => "the types, constants and variables",
            Self::FunctionDeclarations | Self::FunctionDefinitions => "the functions",
            Self::Graphs => "the graphs",
        }
    }

    /// Moves on to the section of an instruction that is before the first function.
    pub(super) fn advance(&mut self, part: Part) -> Check {
        let own = match part {
            Part::Global(own) => own,
            Part::Line | Part::Variable | Part::Extended | Part::Anywhere => Self::Declarations,
            _ => return Err("must be in a block of a function".into()),
        };
        require!(own >= *self, "must come before {}", self.name());
        require!(
            own <= Self::MemoryModel || *self >= Self::MemoryModel,
            "must come after OpMemoryModel"
        );
        let is_single = matches!(own, Self::MemoryModel | Self::SamplerAddressing);
        require!(!is_single || own != *self, "is given twice");
        *self = own;
        Ok(())
    }
}

/// The place that an instruction has in a module.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// In the middle of a block.
    Plain,
    /// There, or among the declarations.
    Anywhere,
    /// Only before the functions.
    Global(Section),
    Line,
    Extended,
    /// The start of a function or a graph.
    Header,
    Parameter,
    Label,
    Variable,
    Phi,
    Merge,
    Terminator,
    End,
    /// After the functions.
    GraphEntryPoint,
    /// Its opcode is not in the grammar.
    Unknown,
}

impl Part {
    pub fn of(entry: &Instruction) -> Self {
        match entry.opcode {
            op::Line | op::NoLine => Self::Line,
            op::ExtInst | op::ExtInstWithForwardRefsKHR => Self::Extended,
            op::Undef
            | op::PoisonKHR
            | op::AsmTargetINTEL
            | op::AsmINTEL
            | op::AliasDomainDeclINTEL..=op::AliasScopeListDeclINTEL => Self::Anywhere,
            op::Function | op::GraphARM => Self::Header,
            op::FunctionParameter => Self::Parameter,
            op::Label => Self::Label,
            op::Variable | op::UntypedVariableKHR => Self::Variable,
            op::Phi => Self::Phi,
            op::SelectionMerge | op::LoopMerge => Self::Merge,
            op::Branch..=op::Unreachable
            | op::TerminateInvocation
            | op::IgnoreIntersectionKHR
            | op::TerminateRayKHR
            | op::EmitMeshTasksEXT
            | op::AbortKHR => Self::Terminator,
            op::FunctionEnd | op::GraphEndARM => Self::End,
            op::GraphEntryPointARM => Self::GraphEntryPoint,
            _ => Section::of(entry).map_or(Self::Plain, Self::Global),
        }
    }
}

/// What a function has had last, which decides what can come next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Outside,
    Parameters,
    /// The start of the first block.
    Variables,
    /// The start of another block.
    Phis,
    Body,
    SelectionMerge,
    LoopMerge,
    BetweenBlocks,
    GraphInputs,
    GraphBody,
    GraphOutputs,
}

impl Place {
    /// The place after the instruction `code`, which is a `part`.
    pub fn after(self, part: Part, code: u32) -> Check<Self> {
        use Place::*;
        Ok(match (self, part) {
            (SelectionMerge, _) if matches!(code, op::BranchConditional | op::Switch) => {
                BetweenBlocks
            }
            (LoopMerge, _) if matches!(code, op::Branch | op::BranchConditional) => BetweenBlocks,
            (SelectionMerge, _) => {
                return Err("cannot follow OpSelectionMerge, which needs a choice next".into());
            }
            (LoopMerge, _) => return Err("cannot follow OpLoopMerge, which needs a branch".into()),
            (_, Part::Line) => self,
            (_, Part::Global(_)) => return Err("must come before the functions".into()),
            (GraphInputs | GraphBody | GraphOutputs, _) => self.in_graph(part, code)?,
            (Outside, Part::Header) if code == op::GraphARM => GraphInputs,
            (Outside, Part::Header) => Parameters,
            (Outside, Part::GraphEntryPoint) | (Parameters, Part::Parameter) => self,
            (Parameters, Part::Label) => Variables,
            (BetweenBlocks, Part::Label) => Phis,
            (Parameters | BetweenBlocks, Part::End) if code == op::FunctionEnd => Outside,
            (Variables, Part::Variable) | (Phis, Part::Phi) => self,
            (_, Part::Parameter) => return Err("must come right after its OpFunction".into()),
            (Outside, _) => return Err("must be in a function".into()),
            (_, Part::Header | Part::GraphEntryPoint) => {
                return Err("must come after the OpFunctionEnd of the function before".into());
            }
            (Parameters | BetweenBlocks, _) => return Err("must come after an OpLabel".into()),
            (_, Part::Label | Part::End) => {
                return Err("comes too soon: a block must end in a terminator".into());
            }
            (_, Part::Variable) => return Err("must be at the start of its function".into()),
            (_, Part::Phi) => {
                return Err("must be at the start of a block, and not of the first".into());
            }
            (_, Part::Merge) if code == op::LoopMerge => LoopMerge,
            (_, Part::Merge) => SelectionMerge,
            (_, Part::Terminator) => BetweenBlocks,
            _ => Body,
        })
    }

    fn in_graph(self, part: Part, code: u32) -> Check<Self> {
        Ok(match code {
            op::GraphInputARM if self == Self::GraphInputs => self,
            op::GraphSetOutputARM => Self::GraphOutputs,
            op::GraphEndARM if self == Self::GraphOutputs => Self::Outside,
            _ if self != Self::GraphOutputs
                && (part == Part::Extended || code == op::CompositeExtract) =>
            {
                Self::GraphBody
            }
            _ => return Err("is out of place: a graph has inputs, operations and outputs".into()),
        })
    }
}
