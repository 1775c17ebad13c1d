//! The ops that are made from the grammar.

use tessir::dialect::spirv::grammar::{self, Class, Instruction};
use tessir::dialect::spirv::instructions::{GrammarOp, Slot, Slots, is_terminator};
use tessir::dialect::spirv::opcode;
use tessir::{Attr, Type};

use super::*;

/// A function with one use of the instruction's op, which has only the operands that it must.
/// There is none if the op is not made from the grammar.
fn use_of(cx: &Context, instruction: &Instruction) -> Option<String> {
    let def = GrammarOp::def_of(instruction.opcode)?;
    let (mut slots, mut arguments, mut types) = (Slots::of(instruction), Vec::new(), Vec::new());
    while !slots.is_complete() {
        let slot = slots.next().unwrap_or_else(|| panic!("{} lacks a slot", def.name));
        arguments.push(match slot {
            Slot::Id(_) => {
                types.push("i32");
                "%x".into()
            }
            Slot::Set | Slot::String => r#""text""#.into(),
            Slot::Word(kind) => {
                let word = kind.info().enumerants.last().map_or(1, |it| it.value);
                slots.fill(cx, slot, Attr::int(cx, Type::I32, word.into()));
                word.to_string()
            }
        });
    }
    let (name, result) = if def.results.is_empty() { ("", "()") } else { ("%y = ", "f32") };
    let op = format!(
        "{name}{}({}) : ({}) -> {result}",
        def.name,
        arguments.join(", "),
        types.join(", ")
    );
    let end = if is_terminator(instruction.opcode) { "" } else { "spirv.Return" };
    Some(format!("spirv.func @f{}(%x: i32) \"None\" {{\n{op}\n{end}\n}}\n", instruction.opcode))
}

#[test]
fn every_op_survives_text_and_a_binary() {
    let cx = tessir::context();
    let belongs = |it: &&Instruction| it.class != Class::ModeSetting && it.opcode != opcode::Nop;
    let functions: Vec<_> =
        grammar::instructions().filter(belongs).filter_map(|it| use_of(&cx, it)).collect();
    assert!(functions.len() > 1000 - 16);
    let unchecked = |module: &Module| binary::serialize(module, module.root(), &UNCHECKED).unwrap();
    let module = parse(&library(&functions.concat()));
    let words = unchecked(&module);
    assert!(unchecked(&parse(&print(&module))) == words);
    assert!(unchecked(&parse(&print(&read(&words).unwrap()))) == words);
}
