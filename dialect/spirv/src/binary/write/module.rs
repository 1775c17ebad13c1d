//! Writing a module's requirements, entry points and execution modes.

use tessir_engine::{Attr, Enum, Flags, Op, Result};

use super::encoder::{Encoder, Need, Section, Words};
use super::globals::Globals;
use super::ops;
use crate::attributes::VerCapExt;
use crate::binary::annotations::{SOURCES, STRINGS, is_source};
use crate::grammar::Class;
use crate::instructions::{GrammarOp, Regular, Slots};
use crate::ops::{EntryPoint, GraphEntryPoint, Module};
use crate::{Version, grammar, opcode};

/// Where an instruction that has no result goes if it is outside functions.
fn section_of(opcode: u32) -> Section {
    match opcode {
        opcode::Capability | opcode::ConditionalCapabilityINTEL => Section::Capabilities,
        opcode::Extension | opcode::ConditionalExtensionINTEL => Section::Extensions,
        opcode::SamplerImageAddressingModeNV => Section::MemoryModel,
        opcode::EntryPoint | opcode::ConditionalEntryPointINTEL => Section::EntryPoints,
        opcode::ExecutionMode | opcode::ExecutionModeId => Section::ExecutionModes,
        opcode::Source | opcode::SourceContinued | opcode::SourceExtension => Section::Sources,
        opcode::ModuleProcessed => Section::Processes,
        opcode::GraphEntryPointARM => Section::GraphEntryPoints,
        _ => Section::Globals,
    }
}

impl Globals<'_> {
    /// Writes the ops of `module` other than its functions, and returns those.
    pub(super) fn module(&mut self, module: Module, vce: &VerCapExt) -> Result<Vec<Op>> {
        let (ir, mut functions) = (self.ir(), Vec::new());
        for capability in &vce.capabilities {
            self.emit(Section::Capabilities, opcode::Capability, &[capability.bits()])?;
        }
        for extension in &vce.extensions {
            let mut words = Words::new();
            self.push_string(&mut words, extension.spelling().as_bytes())?;
            self.emit(Section::Extensions, opcode::Extension, &words)?;
        }
        let models = [module.addressing_model(ir).bits(), module.memory_model(ir).bits()];
        self.emit(Section::MemoryModel, opcode::MemoryModel, &models)?;

        self.sources(module, vce)?;

        let mut ops: Vec<_> =
            module.region(ir, 0).ops(ir).map(|op| (op, op.symbol_name(ir))).collect();
        for &(op, name) in &ops {
            if let Some(name) = name {
                self.add_symbol(op, name);
            }
        }
        // The size of a workgroup must be declared before the type of a matrix that is spread over one.
        ops.sort_by_key(|&(op, _)| op.def(ir).opcode != Some(opcode::ExecutionModeId));
        for (op, name) in ops {
            self.op = op;
            match name {
                _ if op.has(ir, Flags::FUNCTION) => functions.push(op),
                Some(name) => self.define_symbol(name)?,
                None => self.nameless(op)?,
            }
        }
        Ok(functions)
    }

    /// Writes the strings of `module`, and the instructions that say how it was made.
    fn sources(&mut self, module: Module, vce: &VerCapExt) -> Result {
        let ir = self.ir();
        let malformed = |name| module.error(ir, format_args!("has a malformed '{name}' attribute"));
        let items = |name| match module.attr(ir, name) {
            Some(list) => list.as_array(ir).ok_or_else(|| malformed(name)),
            None => Ok(&[][..]),
        };
        for &text in items(STRINGS)? {
            text.as_bytes(ir).ok_or_else(|| malformed(STRINGS))?;
            self.id(Need::String(text))?;
        }
        for source in items(SOURCES)? {
            let parts = source.as_array(ir).and_then(|it| it.split_first());
            let (name, arguments) = parts.ok_or_else(|| malformed(SOURCES))?;
            let opcode = name.as_bytes(ir).and_then(|name| grammar::OPCODE.value_of(name));
            let instruction = opcode.filter(|&it| is_source(it)).and_then(grammar::instruction);
            let (instruction, mut words) =
                (instruction.ok_or_else(|| malformed(SOURCES))?, Words::new());
            // A pass may have found that an earlier version is enough.
            if instruction.opcode == opcode::ModuleProcessed && vce.version < Version::V1_1 {
                continue;
            }
            let slots = Slots::of(instruction);
            self.push_arguments(&mut words, slots, arguments.iter().copied(), std::iter::empty())?;
            self.emit(section_of(instruction.opcode), instruction.opcode, &words)?;
        }
        Ok(())
    }

    fn nameless(&mut self, op: Op) -> Result {
        let (ir, mut words) = (self.ir(), Words::new());
        let opcode = if let Some(entry) = op.cast::<EntryPoint>(ir) {
            words.push(entry.execution_model(ir).bits());
            self.push_entry_point(&mut words, entry.function(ir), entry.variables(ir))?;
            opcode::EntryPoint
        } else if let Some(entry) = op.cast::<GraphEntryPoint>(ir) {
            self.push_entry_point(&mut words, entry.graph(ir), entry.variables(ir))?;
            opcode::GraphEntryPointARM
        } else if let Some(regular) =
            Regular::of(op.def(ir)).filter(|it| it.instruction.class == Class::ModeSetting)
        {
            ops::push_steps(self, &mut words, op, regular, &[])?;
            regular.instruction.opcode
        } else if let Some(op) = GrammarOp::of(ir, op).filter(|_| op.results(ir).is_empty()) {
            ops::push_grammar_op(self, &mut words, op, &[])?;
            op.instruction(ir).opcode
        } else {
            let need = ops::need_of(ir, op)
                .ok_or_else(|| self.error("unhandled operation serialization"))?;
            return self.id(need).map(|_| ());
        };
        self.emit(section_of(opcode), opcode, &words)
    }

    fn push_entry_point(
        &mut self,
        words: &mut Words,
        function: Attr,
        interface: &[Attr],
    ) -> Result {
        words.push(self.id(Need::Symbol(function))?);
        self.push_string(words, function.as_bytes(self.ir()).unwrap_or_default())?;
        words.extend(self.ids_of_attrs(interface)?);
        Ok(())
    }
}
