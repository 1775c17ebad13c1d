//! Reading, writing and checking a list of arguments.

use std::ops::DerefMut;

use smallvec::SmallVec;
use tessir_engine::text::{Parser, Printer};
use tessir_engine::{Attr, AttrKind, Context, EnumDef, Result, Type};

use super::{Slot, Slots};
use crate::grammar::{self, Instruction, Kind};
use crate::types::is_spirv_type;

pub(super) type Arguments = SmallVec<[Attr; 8]>;

/// The names of the words of `kind`, if they have any.
fn keywords_of(kind: Kind) -> Option<&'static EnumDef> {
    if kind == Kind::LiteralSpecConstantOpInteger {
        Some(&grammar::OPCODE)
    } else {
        kind.info().def
    }
}

/// Reads `(a, b)`. Where an id is due, `value` may read an SSA operand, and says if it did.
pub(super) fn parse<'a, P: DerefMut<Target = Parser<'a>>>(
    parser: &mut P,
    instruction: &Instruction,
    mut value: impl FnMut(&mut P) -> Result<bool>,
) -> Result<Arguments> {
    let (cx, mut slots, mut arguments) =
        (parser.context(), Slots::of(instruction), Arguments::new());
    parser.expect("(")?;
    while !parser.eat(")") {
        if !arguments.is_empty() {
            parser.expect(",")?;
        }
        let too_many = || parser.error(format!("too many operands for {}", instruction.name));
        let slot = slots.next().ok_or_else(too_many)?;
        let argument = match slot {
            Slot::Id(_) if value(parser)? => Attr::UNIT,
            Slot::Id(_) => parser.attr()?,
            Slot::Set | Slot::String => Attr::string(cx, parser.string()?),
            Slot::Word(kind) => {
                let word = match keywords_of(kind).filter(|_| !parser.at_integer()) {
                    Some(def) => parser.enum_value(def)?,
                    None => parser.integer()?,
                };
                Attr::int(cx, Type::I32, word.into())
            }
        };
        slots.fill(cx, slot, argument);
        arguments.push(argument);
    }
    Ok(arguments)
}

/// Writes what [`parse`] reads. `value` writes the next SSA operand.
pub(super) fn print<'a, P: DerefMut<Target = Printer<'a>>>(
    printer: &mut P,
    instruction: &Instruction,
    arguments: impl IntoIterator<Item = Attr>,
    mut value: impl FnMut(&mut P),
) {
    let (cx, mut slots) = (printer.context(), Slots::of(instruction));
    printer.write("(");
    for (position, argument) in arguments.into_iter().enumerate() {
        printer.write(if position > 0 { ", " } else { "" });
        let word = match slots.next().inspect(|&slot| slots.fill(cx, slot, argument)) {
            Some(Slot::Word(kind)) => Slot::word_in(cx, kind, argument).map(|word| (kind, word)),
            _ => None,
        };
        let Some((kind, word)) = word else {
            if argument == Attr::UNIT {
                value(printer)
            } else {
                printer.attr(argument)
            }
            continue;
        };
        match keywords_of(kind)
            .filter(|def| def.admits(word) && def.keywords(word).next().is_some())
        {
            Some(def) => printer.enum_value(def, word),
            None => printer.number(word),
        }
    }
    printer.write(")");
}

/// Checks `arguments` against the grammar. `values` has the types of the SSA operands.
pub(super) fn check(
    cx: &Context,
    instruction: &Instruction,
    arguments: impl IntoIterator<Item = Attr>,
    mut values: impl Iterator<Item = Type>,
) -> Result<(), String> {
    let (mut slots, name) = (Slots::of(instruction), instruction.name);
    for (position, argument) in arguments.into_iter().enumerate() {
        let slot = slots.next().ok_or_else(|| format!("has too many operands for {name}"))?;
        slots.fill(cx, slot, argument);
        let expected = match slot {
            Slot::Id(kind) => {
                let ty = if argument == Attr::UNIT { values.next() } else { argument.ty(cx) };
                let is_named = matches!(
                    argument.kind(cx),
                    AttrKind::Type(_)
                        | AttrKind::String(..)
                        | AttrKind::SymbolRef { nested: [], .. }
                );
                match kind {
                    Kind::IdRef if is_named || ty.is_some_and(|ty| is_spirv_type(ty, cx)) => {
                        continue;
                    }
                    Kind::IdRef => "a value, a type, a symbol or a string",
                    _ if argument.as_flat_symbol_ref(cx).is_some() => continue,
                    _ if matches!(ty.and_then(|ty| ty.as_integer(cx)), Some((32, _))) => continue,
                    _ => "a 32-bit integer value",
                }
            }
            Slot::Set | Slot::String if argument.as_bytes(cx).is_some() => continue,
            Slot::Set | Slot::String => "a string",
            Slot::Word(kind) if Slot::word_in(cx, kind, argument).is_some() => continue,
            Slot::Word(_) => "a 32-bit literal",
        };
        return Err(format!("expects {expected} as operand #{position} of {name}"));
    }
    match (slots.is_complete(), values.next()) {
        (false, _) => Err(format!("has too few operands for {name}")),
        (_, Some(_)) => Err("has an operand that its arguments leave out".into()),
        _ => Ok(()),
    }
}

/// The first symbol that `arguments` refer to and that `exists` does not know.
pub(crate) fn unknown_symbol(
    cx: &Context,
    arguments: &[Attr],
    exists: impl Fn(Attr) -> bool,
) -> Option<String> {
    let is_unknown = |it: &&Attr| it.as_flat_symbol_ref(cx).is_some_and(|name| !exists(name));
    arguments
        .iter()
        .find(is_unknown)
        .map(|it| format!("refers to unknown symbol {}", it.display(cx)))
}
