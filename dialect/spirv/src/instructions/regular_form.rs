//! The regular form, which can spell any instruction: `spirv.OpIAdd(%a, %b) : (i32, si32) -> i32`.
//!
//! For an instruction with a declared op, the name with `Op` is an [alias](Trait::Alias). What is
//! read under it is held to SPIR-V's rules alone, and then becomes the declared op. That op is
//! printed in this form only where it breaks the stricter rules of MLIR's spelling.

use std::convert::Infallible;

use tessir_engine::text::{OpParser, OpPrinter, OperandNames};
use tessir_engine::{
    Attr, Builder, Context, GeneralForm, Op, OpDef, OpState, Outline, Result, Trait, Type, Types,
    Value, Values,
};

use super::arguments::{self, Arguments};
use super::encoding::{Input, Regular, Source};
use super::ops::{GrammarOp, instruction_of};
use super::{GrammarType, Slot};
use crate::constraints::SPIRV_TYPE;
use crate::grammar::Kind;
use crate::typing::{self, Check, OpInstance};
use crate::{Constant, i32_list};

/// The trait of a declared op that takes whatever SPIR-V allows its instruction. Its declaration
/// says what MLIR's spelling of it takes.
pub(crate) const INSTRUCTION: Trait = Trait::GeneralForm(&GeneralForm {
    admits: |op| check(op).is_ok(),
    alias: alias_of,
    attribute: |op| GrammarOp::stored(&op, &arguments_of(op)),
    print,
    cast: crate::rules::reinterpret,
});

fn alias_of(def: &OpDef) -> &'static OpDef {
    def.opcode.and_then(GrammarOp::def_of).expect("the op is an instruction")
}

/// The arguments of an op that is an instruction.
fn arguments_of(op: Outline<'_>) -> Arguments {
    let Some(regular) = Regular::of(op.def()) else {
        let stored = op.declared_attr(0).and_then(|it| it.as_array(op.context()));
        let implied = || Arguments::from_elem(Attr::UNIT, op.operand_types().len());
        return stored.map_or_else(implied, Arguments::from_slice);
    };
    let mut arguments = Arguments::new();
    let Ok(()) = regular.encode::<Infallible>(op, |input| {
        arguments.push(match input {
            Input::Operand(_) | Input::LiteralOperand(_) => Attr::UNIT,
            Input::Literal(word) | Input::Constant(word) => Attr::int(&op, Type::I32, word.into()),
            Input::Id(attr) => attr,
            Input::Set(name) => Attr::string(&op, name),
        });
        Ok(())
    });
    arguments
}

/// `op`, which must be an instruction, as rules see it.
pub(crate) fn instance(op: Outline<'_>) -> OpInstance<'_> {
    let (opcode, result) = (instruction_of(op.def()).opcode, op.result_types().next());
    OpInstance::new(op.context(), opcode, result, &arguments_of(op), op.operand_types())
}

/// Holds an op that is an instruction against the grammar, and against SPIR-V's rules for types.
pub(super) fn check(op: Outline<'_>) -> Check {
    let (instruction, arguments) = (instruction_of(op.def()), arguments_of(op));
    arguments::check(&op, instruction, arguments.iter().copied(), op.operand_types())?;
    typing::require!(
        op.result_types().all(|ty| SPIRV_TYPE.contains(&op, ty)),
        "needs a result that SPIR-V has"
    );
    // The type of a symbol is not in the outline, and is left to the validator.
    if arguments.iter().any(|it| it.as_flat_symbol_ref(&op).is_some()) {
        return Ok(());
    }
    typing::check(&instance(op), typing::signature(instruction.opcode))
}

pub(super) fn parse(parser: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, mut names, mut types) = (parser.context(), OperandNames::new(), Types::new());
    let arguments = arguments::parse(parser, instruction_of(state.def), |parser| {
        Ok(parser.optional_operand()?.map(|name| names.push(name)).is_some())
    })?;
    GrammarOp::set_arguments(cx, state, &arguments);
    parser.optional_attr_dict(state)?;
    let at = parser.position();
    if let Some(signature) = parser.optional_colon_type()? {
        let (inputs, results) = signature
            .as_function(cx)
            .ok_or_else(|| parser.error_at(at, "expected a function type"))?;
        types.extend_from_slice(inputs);
        state.result_types.extend_from_slice(results);
    }
    parser.resolve_all(&names, &types, at, &mut state.operands)
}

pub(super) fn print(op: Outline<'_>, printer: &mut OpPrinter<'_>) {
    let mut next = 0;
    arguments::print(printer, instruction_of(op.def()), arguments_of(op), |printer| {
        printer.operands_of(op, next..next + 1);
        next += 1;
    });
    if let entries @ [_, ..] = op.discardable_attrs() {
        printer.write(" ");
        printer.attr(Attr::dictionary(&op, entries));
    }
    let (inputs, results): (Types, Types) =
        (op.operand_types().collect(), op.result_types().collect());
    if !inputs.is_empty() || !results.is_empty() {
        printer.write(" : ");
        printer.ty(Type::function(&op, &inputs, &results));
    }
}

/// Makes the op for the instruction with this [opcode](crate::opcode), from its result's type and
/// its [arguments](super), where each `unit` stands for the next of `operands`.
///
/// # Panics
///
/// If the instruction [has no op](op_def).
#[track_caller]
pub fn build(
    b: &mut Builder<'_>,
    opcode: u32,
    result: Option<Type>,
    arguments: &[Attr],
    operands: &[Value],
) -> Op {
    let mut state = b.state(GrammarOp::def_of(opcode).expect("the instruction has an op"));
    state.operands.extend_from_slice(operands);
    state.result_types.extend(result);
    GrammarOp::set_arguments(b, &mut state, arguments);
    let op = b.create(&state);
    resolve(op, b).unwrap_or(op)
}

/// The op for the instruction with this [opcode](crate::opcode). There is none for one that only
/// declares a type or a constant, annotates an id, or gives a function its shape.
pub fn op_def(opcode: u32) -> Option<&'static OpDef> {
    let declared = Regular::of_opcode(opcode).filter(|_| !super::is_extended(opcode));
    declared.map(|it| it.def).or_else(|| GrammarOp::def_of(opcode))
}

/// Like [`resolve`], for an op from a file. A scope becomes an attribute, and its constant goes
/// unless it has another use.
pub(super) fn resolve_read(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let mut constants: Vec<_> =
        op.operands(b).filter_map(|it| it.defined_by::<Constant>(b)).collect();
    resolve(op, b)?;
    constants.retain(|it| !it.is_used(b));
    while let Some(constant) = constants.pop() {
        if !constants.contains(&constant) {
            b.erase(constant);
        }
    }
    Some(())
}

/// Replaces an op that has the name of an alias with the declared op, if that can hold it.
fn resolve(op: Op, b: &mut Builder<'_>) -> Option<Op> {
    let regular = Regular::of_opcode(op.def(b).opcode?)?;
    let (cx, mut state) = (b.context().clone(), OpState::new(regular.def, op.location(b)));
    // A call of a function that returns nothing has no result, unless something refers to it.
    let void = GrammarType::void(&cx).ty();
    state.result_types.extend(op.results(b).types().filter(|&ty| ty != void));
    let has_all_results = state.result_types.len() == op.results(b).len();
    let mut names = op.discardable_attrs(b).iter().map(|it| it.name_bytes(b));
    if !has_all_results && op.is_used(b) || names.any(|name| regular.def.attr_slot(name).is_some())
    {
        return None;
    }
    state.add_attrs(&cx, op.discardable_attrs(b));

    let (arguments, operands) = (arguments_of(op.outline(b)), op.operands(b).collect::<Values>());
    let (before, b) = (op.previous(b), &mut Builder::before(b, op));
    let mut source = Written { b, arguments: &arguments, operands: &operands };
    if regular.decode(&cx, &mut source, &mut state).is_none() {
        while let Some(made) = op.previous(b).filter(|&it| Some(it) != before) {
            b.erase_op(made);
        }
        return None;
    }
    let declared = b.create(&state);
    if has_all_results {
        b.replace_with(op, declared)
    } else {
        b.erase(op)
    }
    Some(declared)
}

/// The inputs of an instruction in the regular form.
struct Written<'a, 'b> {
    b: &'a mut Builder<'b>,
    arguments: &'a [Attr],
    operands: &'a [Value],
}

impl Written<'_, '_> {
    fn word(&self, argument: Attr) -> Option<u32> {
        let cx: &Context = self.b;
        Slot::word_in(cx, Kind::LiteralInteger, argument)
    }
}

impl Source for Written<'_, '_> {
    fn remaining(&self) -> usize {
        self.arguments.len()
    }

    fn value(&mut self) -> Option<Value> {
        match *self.arguments.split_off_first()? {
            Attr::UNIT => self.operands.split_off_first().copied(),
            value => Constant::try_build(self.b, value, value.ty(self.b)?),
        }
    }

    fn literal(&mut self) -> Option<u32> {
        self.attr().and_then(|argument| self.word(argument))
    }

    fn literal_value(&mut self) -> Option<Value> {
        self.literal().map(|word| Constant::int(self.b, Type::I32, word.into()))
    }

    fn constant(&mut self) -> Option<u32> {
        let value = match *self.arguments.split_off_first()? {
            Attr::UNIT => self.operands.split_off_first()?.constant(self.b)?,
            value => value,
        };
        self.word(value)
    }

    fn attr(&mut self) -> Option<Attr> {
        self.arguments.split_off_first().copied().filter(|&it| it != Attr::UNIT)
    }

    fn integers(&mut self) -> Option<Attr> {
        let words: Option<Vec<_>> = (0..self.remaining()).map(|_| self.literal()).collect();
        Some(i32_list(self.b, words?.into_iter().map(u32::cast_signed)))
    }
}

#[cfg(test)]
mod tests {
    use tessir_engine::Flags;

    use super::*;
    use crate::opcode::*;

    /// The others take all that SPIR-V allows in their own spelling.
    #[test]
    fn declared_instructions_have_the_regular_form() {
        let lacks_it = |it: &&Regular| !it.def.has(Flags::GENERAL_FORM);
        let mut others: Vec<_> =
            Regular::all().iter().filter(lacks_it).map(|it| it.instruction.opcode).collect();
        others.sort_unstable();
        let control = [FunctionCall, Kill, Return, ReturnValue];
        assert_eq!(
            others,
            [&[ExtInst, ExecutionMode], &control[..], &[MaskedGatherINTEL, MaskedScatterINTEL]]
                .concat()
        );
    }

    #[test]
    fn each_declared_instruction_has_an_encoding() {
        let declared = crate::DIALECT.op_defs().filter(|def| !GrammarOp::declares(def));
        let twins = declared.filter(|def| def.opcode.and_then(GrammarOp::def_of).is_some());
        let lost: Vec<_> =
            twins.filter(|def| Regular::of(def).is_none()).map(|def| def.name).collect();
        assert_eq!(lost, ["spirv.ARM.GraphEntryPoint", "spirv.EntryPoint"]);
    }
}
