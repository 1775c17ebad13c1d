//! Reading the instructions that are one op each, and the values that they use.

use tessir_engine::{
    Attr, InsertPoint, Location, NamedAttrs, Op, OpKind, OpState, Type, Value, Values,
};

use super::declarations::{Declaration, Declared, Form, unknown};
use super::function::{FunctionReader, Local};
use super::index::{Place, Read};
use crate::binary::plan::Regular;
use crate::binary::words::Instruction;
use crate::constraints::TENSOR;
use crate::grammar::{self, Class};
use crate::instructions::{GrammarOp, Slots, Source};
use crate::ops::is_constant;
use crate::*;

impl FunctionReader<'_, '_> {
    /// Makes the op for an instruction that has no successors.
    #[inline(always)]
    pub(super) fn instruction(&mut self, instruction: Instruction<'_>) -> Read {
        if self.style.file.is_none() && self.plain_op(instruction).is_some() {
            return Ok(());
        }
        self.any_instruction(instruction)
    }

    /// Makes the declared op for a [plain](Regular::plain) instruction whose result has no notes, or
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
            if let Some(local) = self.local_at(place) {
                *local = meaning;
            }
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
        if self.style.file.is_some() {
            self.builder.location = self.style.locate(module.cx, instruction.offset);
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
            .filter(|_| grammar.class != Class::ModeSetting)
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

    /// Makes the declared op, or else nothing.
    fn own_op(
        &mut self,
        regular: &Regular,
        ty: Type,
        id: u32,
        rest: Instruction<'_>,
    ) -> Option<Op> {
        self.tentatively(|it| {
            let (cx, mut state) = (it.module.cx, it.builder.state(regular.def));
            it.decode(&mut state, regular, ty, rest)?;
            let notes = it.notes(&state, id).ok()?;
            // A decoration can have the name of an attribute that means something else.
            if notes.iter().any(|note| regular.def.attr_slot(note.name_bytes(cx)).is_some()) {
                return None;
            }
            state.add_attrs(cx, &notes);
            Some(it.builder.create(&state))
        })
    }

    /// Runs `make`, and erases all that it made if it fails.
    #[inline(always)]
    fn tentatively(&mut self, make: impl FnOnce(&mut Self) -> Option<Op>) -> Option<Op> {
        let InsertPoint::End(block) = self.builder.point else { unreachable!("ops are appended") };
        let last = block.last_op(&self.builder);
        let made = make(self);
        while made.is_none()
            && let Some(op) = block.last_op(&self.builder).filter(|&op| Some(op) != last)
        {
            self.builder.erase_op(op);
        }
        made
    }

    /// Fills in `state` from the operands of `rest`, unless the op cannot hold them.
    fn decode(
        &mut self,
        state: &mut OpState,
        regular: &Regular,
        ty: Type,
        rest: Instruction<'_>,
    ) -> Option<()> {
        state.result_types.extend(Some(ty).filter(|&ty| ty != Type::NONE));
        regular.decode(self.module.cx, &mut Inputs { reader: self, rest }, state)
    }

    /// The decorations of `id`, for the op in `state`. Of the names inside a function only those of
    /// variables are kept. On another op a name would mean nothing, and would keep equal ops apart.
    fn notes(&self, state: &OpState, id: u32) -> Read<NamedAttrs> {
        if self.module.index.notes(id).is_none() {
            return Ok(NamedAttrs::new());
        }
        let mut attrs = self.module.decoration_attrs(id)?;
        let is_variable =
            matches!(state.def.opcode, Some(opcode::Variable | opcode::UntypedVariableKHR));
        attrs.extend(self.module.name_attr(id, None).filter(|_| is_variable));
        Ok(attrs)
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
        let notes = self.notes(&state, id)?;
        state.add_attrs(module.cx, &notes);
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
        let offset = match place {
            Place::Global(position) => {
                return self
                    .declared_value(position, |it| it.materialize(&it.module.all[position]));
            }
            Place::Local(offset) => offset,
        };
        match *self.local_at(place)? {
            Local::Value(value, _) => Some(value),
            Local::Undef(ty) => self.undefined_value(offset, ty),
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
            Form::GraphConstant(number) => {
                let parent = self.builder.point.block(&self.builder).parent_op(&self.builder);
                let fits = parent.is_some_and(|it| it.is::<Graph>(&self.builder))
                    && TENSOR.contains(module.cx, ty);
                fits.then(|| *GraphConstant::build(&mut self.builder, ty, number as i32))
            }
            Form::Replicate(value) => {
                ConstantCompositeReplicateEXT::try_build(&mut self.builder, value, ty).map(|it| *it)
            }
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
        if !rest.operands.iter().take(regular.leading_operands()?).all(is_earlier) {
            return None;
        }
        let (mut state, mut wrapper) =
            (self.builder.state(regular.def), self.builder.state(SpecConstantOperation::def()));
        self.decode(&mut state, regular, ty, rest)?;
        let ir = &self.builder;
        if !state.operands.iter().all(|it| it.defining_op(ir).is_some_and(|it| is_constant(it, ir)))
        {
            return None;
        }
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

/// The words of an instruction that are yet to be read.
struct Inputs<'r, 'a, 'b, 'w> {
    reader: &'r mut FunctionReader<'a, 'b>,
    rest: Instruction<'w>,
}

impl Source for Inputs<'_, '_, '_, '_> {
    fn remaining(&self) -> usize {
        self.rest.operands.len()
    }

    fn value(&mut self) -> Option<Value> {
        let id = self.literal()?;
        self.reader.known_value(id)
    }

    fn literal(&mut self) -> Option<u32> {
        self.rest.operands.split_off_first().copied()
    }

    fn literal_value(&mut self) -> Option<Value> {
        let word = self.literal()?;
        Some(Constant::int(&mut self.reader.builder, Type::I32, word.into()))
    }

    fn constant(&mut self) -> Option<u32> {
        self.literal().and_then(|id| self.reader.module.word(id))
    }

    fn attr(&mut self) -> Option<Attr> {
        let (id, module) = (self.literal()?, self.reader.module);
        match module.declared(id) {
            Declared::Set(name, _) => Some(name),
            _ => module.argument(self.rest, id).ok(),
        }
    }

    fn integers(&mut self) -> Option<Attr> {
        let (cx, list) = (self.reader.module.cx, std::mem::take(&mut self.rest.operands));
        let make = || i32_list(cx, list.iter().map(|&word| word as i32));
        Some(*self.reader.lists.entry_ref(list).or_insert_with(make))
    }
}
