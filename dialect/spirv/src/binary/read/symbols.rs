//! Making the module and the ops directly in it, other than functions.

use hashbrown::HashSet;
use tessir_engine::{
    Attr, Block, Builder, Enum, Flags, InsertPoint, Ir, Location, Op, OpKind, OpState,
};

use super::declarations::{Declaration, Declarations, Declared, Form};
use super::index::Read;
use crate::attributes::VerCapExt;
use crate::binary::annotations::{
    EXPLICIT_BLOCKS, SOURCES, STRINGS, STRUCT_NAMES, buffer_struct, is_block, is_source, made_up,
};
use crate::binary::words::{Fault, Instruction};
use crate::grammar::Class;
use crate::instructions::{Global, GrammarType, Slots, op_def};
use crate::*;

/// The extension that an `OpExtension` names, if it is a known one.
fn extension(instruction: Instruction<'_>) -> Option<Extension> {
    Extension::from_bits(Extension::DEF.value_of(&instruction.string().ok()?.0)?)
}

/// The capability that an `OpCapability` names, if it is a known one.
fn capability(instruction: Instruction<'_>) -> Option<Capability> {
    if let [bits] = *instruction.operands { Capability::from_bits(bits) } else { None }
}

impl Declarations<'_> {
    /// Gives each symbol its own name. An entry point's goes to its function, since MLIR's op has
    /// no other place for it.
    pub(super) fn name_symbols(&mut self) -> Read {
        let (cx, mut taken) = (self.cx, HashSet::with_capacity(self.all.len() / 4));
        let mut take = |name: &[u8]| {
            let is_reserved = name.is_empty() || name.starts_with(b"spirv_id_");
            Some(Attr::string(cx, name)).filter(|&name| !is_reserved && taken.insert(name))
        };
        for &instruction in &self.index.globals {
            let ([function], rest) = match u32::from(instruction.opcode) {
                opcode::EntryPoint => instruction.split::<1>()?.1.split()?,
                opcode::GraphEntryPointARM => instruction.split()?,
                _ => continue,
            };
            if let Some(function) =
                self.position(function).filter(|&it| self.all[it].name.is_none())
            {
                self.all[function].name = take(&rest.string()?.0);
            }
        }
        for position in 0..self.all.len() {
            let Declaration { instruction, name: None, .. } = self.all[position] else { continue };
            let Some(id) = instruction.result() else { continue };
            let mut name = match (self.name(id), u32::from(instruction.opcode)) {
                _ if GrammarType::is_declared_by(instruction.grammar()?) => continue,
                (Some(name), _) => name.to_vec(),
                (_, opcode::Variable | opcode::UntypedVariableKHR) => made_up("var", id).into(),
                (_, opcode::Function) => made_up("fn", id).into(),
                (_, opcode::GraphARM) => made_up("graph", id).into(),
                (
                    _,
                    opcode::SpecConstantTrue..=opcode::SpecConstantOp
                    | opcode::SpecConstantCompositeReplicateEXT,
                ) => made_up("spec_const", id).into(),
                _ => continue,
            };
            if name.starts_with(b"spirv_id_") {
                name.insert(0, b'_');
            }
            self.all[position].name = loop {
                match take(&name) {
                    None => name.extend(format!("_{id}").bytes()),
                    taken => break taken,
                }
            };
        }
        Ok(())
    }

    /// The `spirv.module`, with nothing in it.
    pub(super) fn module(&self) -> Read<OpState> {
        let cx = self.cx;
        let all = |opcode| {
            self.index.globals.iter().copied().filter(move |it| u32::from(it.opcode) == opcode)
        };
        let (major, minor) = self.index.header.version;
        let version = Version::from_bits(minor.into()).filter(|_| major == 1);
        let version = version
            .ok_or_else(|| Fault::new(1, format!("unsupported SPIR-V version {major}.{minor}")))?;
        let (mut capabilities, mut extensions) = (HashSet::new(), HashSet::new());
        let vce = VerCapExt {
            version,
            capabilities: all(opcode::Capability)
                .filter_map(capability)
                .filter(|&it| capabilities.insert(it))
                .collect(),
            extensions: all(opcode::Extension)
                .filter_map(extension)
                .filter(|&it| extensions.insert(it))
                .collect(),
        };
        let models = all(opcode::MemoryModel).next_back();
        let models = models.ok_or_else(|| {
            Fault::new(self.index.binary.len(), "the binary has no OpMemoryModel")
        })?;
        let ([addressing, memory], _) = models.split()?;
        let known = AddressingModel::from_bits(addressing).zip(MemoryModel::from_bits(memory));
        let (addressing, memory) =
            known.ok_or_else(|| models.fault("unknown addressing model or memory model"))?;

        let mut state = OpState::new(Module::def(), Location::UNKNOWN);
        state.set_attr(cx, "addressing_model", addressing.to_attr(cx));
        state.set_attr(cx, "memory_model", memory.to_attr(cx));
        state.set_attr(cx, "vce_triple", vce.to_attr(cx));
        let lacks_block = |it: &Declaration<'_>| match it.declared {
            Declared::Value(ty, Form::Variable) => {
                buffer_struct(cx, ty).is_some_and(|it| !is_block(it) && it.count() > 0)
            }
            _ => false,
        };
        if self.all.iter().any(lacks_block) {
            state.set_attr(cx, EXPLICIT_BLOCKS, Attr::UNIT);
        }
        if !self.struct_names.is_empty() {
            state.set_attr(cx, STRUCT_NAMES, Attr::dictionary(cx, &self.struct_names));
        }
        for (name, items) in [(STRINGS, self.strings()), (SOURCES, self.sources()?)] {
            if !items.is_empty() {
                state.set_attr(cx, name, Attr::array(cx, &items));
            }
        }
        Ok(state)
    }

    /// The text of each `OpString`, once.
    fn strings(&self) -> Vec<Attr> {
        let mut seen = HashSet::new();
        let text = |it: &Declaration<'_>| match it.declared {
            Declared::String(text) => Some(text),
            _ => None,
        };
        self.all.iter().filter_map(text).filter(|&text| seen.insert(text)).collect()
    }

    fn sources(&self) -> Read<Vec<Attr>> {
        let source = |&instruction: &Instruction<'_>| {
            let grammar = instruction.grammar()?;
            let mut parts = self.arguments(instruction, Slots::of(grammar))?;
            parts.insert(0, Attr::string(self.cx, grammar.name));
            Ok(Attr::array(self.cx, &parts))
        };
        self.index.globals.iter().filter(|it| is_source(it.opcode.into())).map(source).collect()
    }

    /// Appends the entry points, the execution modes and all else that defines no id.
    pub(super) fn add_statements(
        &self,
        builder: &mut Builder<'_>,
        locate: impl Fn(usize) -> Location,
    ) -> Read {
        let mut entry_points = HashSet::new();
        for &instruction in &self.index.globals {
            let grammar = instruction.grammar()?;
            builder.location = locate(instruction.offset);
            let is_done = match grammar.opcode {
                opcode::Capability => capability(instruction).is_some(),
                opcode::Extension => extension(instruction).is_some(),
                opcode::EntryPoint => {
                    entry_points.insert(instruction.operands.get(..2))
                        && self.entry_point(builder, instruction).is_some()
                }
                opcode::GraphEntryPointARM => {
                    self.graph_entry_point(builder, instruction).is_some()
                }
                opcode::MemoryModel | opcode::TypeForwardPointer | opcode::Nop => true,
                _ => grammar.has_result || grammar.class == Class::Debug,
            };
            if !is_done {
                let misplaced =
                    || instruction.fault(format!("unhandled {} outside functions", grammar.name));
                op_def(grammar.opcode)
                    .filter(|def| !def.has(Flags::TERMINATOR))
                    .ok_or_else(misplaced)?;
                let arguments = self.arguments(instruction, Slots::of(grammar))?;
                instructions::build(builder, grammar.opcode, None, &arguments, &[]);
            }
        }
        Ok(())
    }

    /// The function and the interface of an entry point, if MLIR's op can hold them.
    fn entry(&self, instruction: Instruction<'_>) -> Option<(Attr, Vec<Attr>)> {
        let ([function], rest) = instruction.split().ok()?;
        let ((name, interface), function) = (rest.string().ok()?, self.find(function)?);
        let variable = |&id: &u32| {
            self.form(id)
                .filter(|&it| it == Form::Variable)
                .and(self.argument(instruction, id).ok())
        };
        let symbol = function.name.filter(|it| it.as_bytes(self.cx) == Some(&name))?;
        Some((symbol, interface.operands.iter().map(variable).collect::<Option<_>>()?))
    }

    fn entry_point(
        &self,
        builder: &mut Builder<'_>,
        instruction: Instruction<'_>,
    ) -> Option<EntryPoint> {
        let ([model], rest) = instruction.split().ok()?;
        let (function, interface) = self.entry(rest)?;
        Some(EntryPoint::build(builder, Enum::from_bits(model)?, function, &interface))
    }

    /// MLIR has this just before its graph.
    fn graph_entry_point(
        &self,
        builder: &mut Builder<'_>,
        instruction: Instruction<'_>,
    ) -> Option<GraphEntryPoint> {
        let (name, interface) = self.entry(instruction)?;
        let is_named = |op: &Op| op.symbol_name(builder) == Some(name);
        let graph =
            builder.point.block(builder).ops(builder).find(is_named)?.cast::<Graph>(builder)?;
        graph.set_entry_point(builder, Some(true));
        Some(GraphEntryPoint::build(&mut builder.at(InsertPoint::Before(*graph)), name, &interface))
    }

    /// Puts the variables and constants before all else in `body`. That is done last, and from the
    /// last to the first, because a constant has a symbol only if something has asked for it.
    pub(super) fn add_symbols(
        &self,
        ir: &mut Ir,
        body: Block,
        locate: impl Fn(usize) -> Location,
    ) -> Read {
        for declaration in self.all.iter().rev() {
            let (instruction, Declared::Value(ty, form)) =
                (declaration.instruction, declaration.declared)
            else {
                continue;
            };
            let (grammar, id) = (instruction.grammar()?, instruction.result().unwrap_or_default());
            let is_constant = grammar.class == Class::ConstantCreation
                || matches!(form, Form::Undef | Form::GraphConstant(_));
            let is_own_symbol =
                matches!(form, Form::SpecConstant(_) | Form::SpecComposite | Form::SpecReplicate);
            let can_be_specialized =
                matches!(grammar.opcode, opcode::SpecConstant | opcode::SpecConstantComposite);
            if is_constant
                && !is_own_symbol
                && !can_be_specialized
                && !declaration.is_wanted()
                && !self.needs_decorations(id)
            {
                continue;
            }
            let mut builder = Builder::new(ir, InsertPoint::Start(body));
            builder.location = match locate(instruction.offset) {
                Location::UNKNOWN if form == Form::Variable => declaration.location,
                location => location,
            };
            let (name, skipped) = (self.symbol(declaration), usize::from(grammar.has_type) + 1);
            let rest = Instruction { operands: &instruction.operands[skipped..], ..instruction };
            let arguments = || self.arguments(rest, Slots::of(grammar));
            let op = match form {
                Form::Variable => {
                    let initializer = rest
                        .operands
                        .get(1)
                        .and_then(|&id| self.find(id))
                        .map(|it| self.symbol(it));
                    *GlobalVariable::build(&mut builder, ty, name)
                        .set_initializer(&mut builder, initializer)
                }
                Form::SpecConstant(value) => *SpecConstant::build(&mut builder, name, value),
                Form::SpecComposite => {
                    *SpecConstantComposite::build(&mut builder, ty, name, &arguments()?)
                }
                Form::SpecReplicate => *SpecConstantCompositeReplicateEXT::build(
                    &mut builder,
                    ty,
                    name,
                    arguments()?[0],
                ),
                _ => *Global::build(&mut builder, name, grammar, &arguments()?, ty),
            };
            for attr in self.decoration_attrs(id)?.into_iter().chain(self.name_attr(id, Some(name)))
            {
                ir.set_attr(op, &attr.name.as_text(self.cx).unwrap_or_default(), attr.value);
            }
        }
        Ok(())
    }
}
