//! Writing a module's requirements, entry points and execution modes.

use tessir_engine::{Attr, Enum, Flags, Op, Result};

use super::encoder::{Encoder, Need, Section, Words};
use super::globals::Globals;
use super::ops;
use crate::attributes::VerCapExt;
use crate::instructions::GrammarOp;
use crate::opcode;
use crate::ops::{EntryPoint, ExecutionModeOp, GraphEntryPoint, Module, i32s};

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

        let ops = module.region(ir, 0).ops(ir).map(|op| (op, op.symbol_name(ir)));
        let ops: Vec<_> = ops.collect();
        ops.iter()
            .for_each(|&(op, name)| name.into_iter().for_each(|name| self.add_symbol(op, name)));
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

    fn nameless(&mut self, op: Op) -> Result {
        let (ir, mut words) = (self.ir(), Words::new());
        let opcode = if let Some(entry) = op.cast::<EntryPoint>(ir) {
            words.push(entry.execution_model(ir).bits());
            self.push_entry_point(&mut words, entry.function(ir), entry.variables(ir))?;
            opcode::EntryPoint
        } else if let Some(entry) = op.cast::<GraphEntryPoint>(ir) {
            self.push_entry_point(&mut words, entry.graph(ir), entry.variables(ir))?;
            opcode::GraphEntryPointARM
        } else if let Some(mode) = op.cast::<ExecutionModeOp>(ir) {
            words.extend([
                self.id(Need::Symbol(mode.function(ir)))?,
                mode.execution_mode(ir).bits(),
            ]);
            words.extend(i32s(ir, mode.values(ir)).map(|value| value as u32));
            opcode::ExecutionMode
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
