//! Reading the instructions that are one op each, and the values that they use.

use tessir_engine::{Attr, Enum, InsertPoint, Location, Op, OpKind, OpState, Type, Value, Values};

use super::declarations::{Declaration, Declared, Form, unknown};
use super::function::{FunctionReader, Local};
use super::index::{Place, Read};
use crate::binary::plan::{Regular, Step};
use crate::binary::words::Instruction;
use crate::grammar::{self, Class, Kind};
use crate::instructions::{GrammarOp, Slots};
use crate::*;

impl FunctionReader<'_, '_> {
    /// Makes the op for an instruction that has no successors.
    #[inline(always)]
    pub(super) fn instruction(&mut self, instruction: Instruction<'_>) -> Read {
        if !self.attempt.is_careful && self.plain_op(instruction).is_some() {
            return Ok(());
        }
        self.any_instruction(instruction)
    }

    /// Makes MLIR's op for a [plain](Regular::plain) instruction whose result has no notes, or
    /// else nothing.
    #[inline(always)]
    fn plain_op(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let (module, opcode, words) =
            (self.module, instruction.opcode.into(), instruction.operands);
        let after_result = words.get(2..).unwrap_or_default();
        let extended = self.extended(opcode, after_result);
        let regular = Regular::of_opcode(extended.map_or(opcode, |(entry, _)| entry.opcode))?;
        let (mut result, mut ids) = (None, words);
        if regular.instruction.has_type || extended.is_some() {
            let &[ty, id] = words.first_chunk()?;
            let Declared::Type(ty) = module.declared(ty) else { return None };
            let definition =
                module.index.find(id).filter(|it| !it.is_noted() && ty != Type::NONE)?;
            (result, ids) =
                (Some((ty, definition.place())), extended.map_or(after_result, |it| it.1));
        }
        regular.plain.as_ref().filter(|counts| counts.contains(&ids.len()))?;
        let op = self.tentatively(
            #[inline(always)]
            |it| {
                let mut operands = Values::new();
                for &id in ids {
                    operands.push(it.known_value(id)?);
                }
                Some(it.builder.create_plain(regular.def, &operands, result.map(|it| it.0)))
            },
        )?;
        if let Some((_, place)) = result {
            let meaning = Local::Value(op.result(&self.builder, 0), self.block);
            self.local_at(place).into_iter().for_each(|local| *local = meaning);
        }
        Some(())
    }

    /// The entry and the operands of an `OpExtInst` with these words after its result, if the
    /// grammar has its set.
    #[inline(always)]
    fn extended<'w>(
        &self,
        opcode: u32,
        words: &'w [u32],
    ) -> Option<(&'static grammar::Instruction, &'w [u32])> {
        let (opcode::ExtInst, &[set, number, ref operands @ ..]) = (opcode, words) else {
            return None;
        };
        let Declared::Set(_, Some(set)) = self.module.declared(set) else { return None };
        Some((set.instruction(number)?, operands))
    }

    #[inline(never)]
    fn any_instruction(&mut self, instruction: Instruction<'_>) -> Read {
        let (module, mut grammar) = (self.module, instruction.grammar()?);
        if self.attempt.file.is_some() {
            self.builder.location = self.attempt.locate(module.cx, instruction.offset);
        }
        let (ty, id, mut rest) = match (grammar.has_type, grammar.has_result) {
            (true, _) => instruction
                .split()
                .and_then(|([ty, id], rest)| Ok((module.ty(instruction, ty)?, id, rest)))?,
            (_, true) => instruction.split().map(|([id], rest)| (Type::NONE, id, rest))?,
            _ => (Type::NONE, 0, instruction),
        };
        match grammar.opcode {
            opcode::Line | opcode::NoLine => {
                return module.location(instruction).map(|it| self.set_line(it));
            }
            opcode::Nop => return Ok(()),
            opcode::Undef => {
                self.define(id, Local::Undef(module.value_type(ty)));
                return Ok(());
            }
            _ => {}
        }
        if let Some(extended) = self.extended(grammar.opcode, rest.operands) {
            (grammar, rest.operands) = extended;
        }
        let op = match Regular::of_opcode(grammar.opcode)
            .and_then(|regular| self.own_op(regular, ty, id, rest))
        {
            Some(op) => op,
            None => self.grammar_op(grammar, ty, id, rest)?,
        };
        if let Some(result) = op.results(&self.builder).next() {
            self.define_value(id, result);
        }
        Ok(())
    }

    /// Makes MLIR's op, or else nothing.
    fn own_op(
        &mut self,
        regular: &Regular,
        ty: Type,
        id: u32,
        rest: Instruction<'_>,
    ) -> Option<Op> {
        self.tentatively(|it| {
            let mut state = it.builder.state(regular.def);
            it.decode(&mut state, regular, ty, rest)?;
            it.annotate(&mut state, id).ok()?;
            Some(it.builder.create(&state))
        })
    }

    /// Runs `make`, and erases all that it made if it fails or, in a careful attempt, if its op
    /// is not valid.
    #[inline(always)]
    fn tentatively(&mut self, make: impl FnOnce(&mut Self) -> Option<Op>) -> Option<Op> {
        let InsertPoint::End(block) = self.builder.point else { unreachable!("ops are appended") };
        let last = block.last_op(&self.builder);
        let made =
            make(self).filter(|op| !self.attempt.is_careful || op.verify(&self.builder).is_ok());
        while made.is_none()
            && let Some(op) = block.last_op(&self.builder).filter(|&op| Some(op) != last)
        {
            self.builder.erase_op(op);
        }
        made
    }

    /// Fills in `state` from the operands of `rest`, unless MLIR's op cannot hold them.
    fn decode(
        &mut self,
        state: &mut OpState,
        regular: &Regular,
        ty: Type,
        rest: Instruction<'_>,
    ) -> Option<()> {
        let (module, cx, mut words) = (self.module, self.module.cx, rest.operands);
        // The latest enum is the mask that an alignment depends on.
        let mut mask = 0;
        for &step in &regular.steps {
            let (slot, attr) = match step {
                Step::OptionalOperand | Step::Enum(..) | Step::Alignment(_) if words.is_empty() => {
                    continue;
                }
                Step::Operand | Step::OptionalOperand | Step::Operands => {
                    let count = if matches!(step, Step::Operands) { words.len() } else { 1 };
                    for &id in words.split_off(..count)? {
                        state.operands.push(self.value(rest, id).ok()?);
                    }
                    continue;
                }
                Step::Enum(slot, def) => {
                    mask = *words.split_off_first().filter(|&&word| def.admits(word))?;
                    (slot, def.attr(cx, mask))
                }
                Step::EnumConstant(slot, def) => {
                    let value = module.word(*words.split_off_first()?);
                    (slot, def.attr(cx, value.filter(|&it| def.admits(it))?))
                }
                Step::Alignment(slot) => {
                    let is_aligned = mask & MemoryAccess::ALIGNED.bits() != 0;
                    let alignment = if is_aligned { words.split_off_first() } else { None };
                    // MLIR's ops have no place for the other parameters, which would come next.
                    let mut members =
                        Kind::MemoryAccess.enumerants(mask & !MemoryAccess::ALIGNED.bits());
                    if !words.is_empty()
                        && members.any(|it| it.is_ok_and(|it| !it.parameters.is_empty()))
                    {
                        return None;
                    }
                    let Some(&alignment) = alignment else { continue };
                    (slot, Attr::int(cx, Type::I32, alignment.into()))
                }
                Step::Integers(slot) => {
                    let list = std::mem::take(&mut words);
                    let make = || i32_list(cx, list.iter().map(|&word| word as i32));
                    (slot, *self.lists.entry_ref(list).or_insert_with(make))
                }
                Step::Id(slot) => (slot, module.argument(rest, *words.split_off_first()?).ok()?),
                Step::ResultStorageClass => {
                    words.split_off_first()?;
                    continue;
                }
            };
            state.set_declared_attr(cx, slot, Some(attr));
        }
        if ty != Type::NONE {
            state.result_types.push(ty);
        }
        words.is_empty().then_some(())
    }

    /// Of the names inside a function only those of variables are kept. On another op a name
    /// would mean nothing, and would keep equal ops apart.
    fn annotate(&self, state: &mut OpState, id: u32) -> Read {
        if self.module.index.notes(id).is_some() {
            let mut attrs = self.module.decoration_attrs(id)?;
            let is_variable =
                matches!(state.def.opcode, Some(opcode::Variable | opcode::UntypedVariableKHR));
            attrs.extend(self.module.name_attr(id, None).filter(|_| is_variable));
            state.add_attrs(self.module.cx, &attrs);
        }
        Ok(())
    }

    /// Makes the op that the grammar gives.
    pub(super) fn grammar_op(
        &mut self,
        grammar: &grammar::Instruction,
        ty: Type,
        id: u32,
        rest: Instruction<'_>,
    ) -> Read<Op> {
        let module = self.module;
        let def = GrammarOp::def_of(grammar.opcode).filter(|_| grammar.class != Class::ModeSetting);
        let mut state = self.builder.state(
            def.ok_or_else(|| rest.fault(format!("unhandled {} in a function", grammar.name)))?,
        );
        let arguments =
            module.arguments_with(rest, Slots::of(grammar), |id| match module.declared(id) {
                Declared::Type(_) | Declared::String(_) | Declared::Function => {
                    module.argument(rest, id)
                }
                _ => self
                    .value(rest, id)
                    .map(|value| state.operands.push(value))
                    .map(|()| Attr::UNIT),
            })?;
        GrammarOp::set_arguments(module.cx, &mut state, &arguments);
        state.result_types.extend(state.def.results.iter().map(|_| module.value_type(ty)));
        // Two arrays or pointers of one shape are one type here, and this needs two.
        if grammar.opcode == opcode::CopyLogical
            && state.operands.iter().all(|it| it.ty(&self.builder) == ty)
        {
            state.def = GrammarOp::def_of(opcode::CopyObject).unwrap_or(state.def);
        }
        self.annotate(&mut state, id)?;
        Ok(self.builder.create(&state))
    }

    /// The value `id` for an op that is about to be made. What is declared outside the
    /// function gets an op in it.
    pub(super) fn value(&mut self, user: Instruction<'_>, id: u32) -> Read<Value> {
        self.known_value(id).ok_or_else(|| unknown(user, "value", id))
    }

    #[inline(always)]
    fn known_value(&mut self, id: u32) -> Option<Value> {
        let place = self.module.index.find(id)?.place();
        match self.local_at(place).copied() {
            Some(Local::Value(value, block)) => {
                self.last_uses[block as usize] = self.position;
                Some(value)
            }
            _ => self.made_value(place),
        }
    }

    /// The value that is defined at `place`, which takes an op to be seen from here.
    #[inline(never)]
    fn made_value(&mut self, place: Place) -> Option<Value> {
        if let Place::Global(position) = place {
            return self.declared_value(position, |it| it.materialize(&it.module.all[position]));
        }
        match *self.local_at(place)? {
            Local::Value(value, _) => Some(value),
            Local::Undef(ty) => {
                self.without_line(|it| Some(Undef::build(&mut it.builder, ty).value(&it.builder)))
            }
            Local::Pending | Local::Label(_) => None,
        }
    }

    pub(super) fn without_line<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let location = self.builder.location;
        self.set_line(Location::UNKNOWN);
        let made = make(self);
        self.builder.location = location;
        made
    }

    fn materialize(&mut self, declaration: &Declaration<'_>) -> Option<Value> {
        let Declared::Value(ty, form) = declaration.declared else { return None };
        let module = self.module;
        let own = match form {
            Form::Constant(value) => Some(*Constant::build(&mut self.builder, ty, value)),
            Form::Variable => Some(self.address_of(declaration, ty)),
            Form::Undef => Some(*Undef::build(&mut self.builder, ty)),
            Form::GraphConstant(number) => self
                .tentatively(|it| Some(*GraphConstant::build(&mut it.builder, ty, number as i32))),
            Form::Replicate(value) => self.tentatively(|it| {
                Some(*ConstantCompositeReplicateEXT::build(&mut it.builder, ty, value))
            }),
            Form::SpecOperation => {
                self.tentatively(|it| it.spec_operation(ty, declaration.instruction))
            }
            _ => None,
        };
        let op = own.unwrap_or_else(|| {
            *ReferenceOf::build(&mut self.builder, ty, module.symbol(declaration))
        });
        Some(op.result(&self.builder, 0))
    }

    fn spec_operation(&mut self, ty: Type, instruction: Instruction<'_>) -> Option<Op> {
        let ([_, _, opcode], rest) = instruction.split().ok()?;
        let regular = Regular::of_opcode(opcode)?;
        let is_earlier = |id: &u32| {
            self.module.find(*id).is_none_or(|it| it.instruction.offset < instruction.offset)
        };
        let operands = regular.steps.iter().take_while(|step| !matches!(step, Step::Integers(_)));
        let has_rest = matches!(regular.steps.last(), Some(Step::Operands | Step::OptionalOperand));
        if has_rest || !rest.operands.iter().take(operands.count()).all(is_earlier) {
            return None;
        }
        let (mut state, mut wrapper) =
            (self.builder.state(regular.def), self.builder.state(SpecConstantOperation::def()));
        self.decode(&mut state, regular, ty, rest)?;
        wrapper.result_types.push(ty);
        let wrapper = self.builder.create(&wrapper);
        let region = wrapper.region(&self.builder, 0);
        let body = self.builder.append_block(region);
        let mut inside = self.builder.at(InsertPoint::End(body));
        let result = inside.create(&state).results(&inside).next()?;
        Yield::build(&mut inside, result);
        Some(wrapper)
    }
}
