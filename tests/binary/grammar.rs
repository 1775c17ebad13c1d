//! The op for each instruction of the grammar.

use tessir::dialect::spirv::grammar::{self, Class, Instruction};
use tessir::dialect::spirv::instructions::{Slot, Slots, is_terminator, op_def};
use tessir::dialect::spirv::opcode;
use tessir::{Attr, Type};

use super::*;

/// What the operands, or the result, of an instruction are tried as.
const TYPES: [&str; 6] =
    ["i32", "f32", "i1", "vector<4xi32>", "vector<3xf32>", "!spirv.ptr<i32, Workgroup>"];

/// A function with one use of the instruction in the regular form. It has only the operands that it
/// must: the first of type `first` and the others of type `rest`.
fn use_of(cx: &Context, instruction: &Instruction, [result, first, rest]: [&str; 3]) -> String {
    let (mut slots, mut arguments, mut types) = (Slots::of(instruction), Vec::new(), Vec::new());
    while !slots.is_complete() {
        let slot = slots.next().unwrap_or_else(|| panic!("{} lacks a slot", instruction.name));
        arguments.push(match slot {
            Slot::Id(grammar::Kind::IdRef) => {
                types.push(if types.is_empty() { first } else { rest });
                if types.len() == 1 { "%first" } else { "%rest" }.into()
            }
            Slot::Id(_) => "2 : i32".into(),
            Slot::Set | Slot::String => r#""text""#.into(),
            Slot::Word(kind) => {
                let word = kind.info().enumerants.first().map_or(1, |it| it.value);
                slots.fill(cx, slot, Attr::int(cx, Type::I32, word.into()));
                word.to_string()
            }
        });
    }
    let set = ["", "OpGL.", "OpCL."][instruction.opcode as usize >> 16];
    let has_result = instruction.has_result || instruction.class == Class::Extended;
    let (name, result) = if has_result { ("%y = ", result) } else { ("", "()") };
    let (arguments, types) = (arguments.join(", "), types.join(", "));
    let op = format!("{name}spirv.{set}{}({arguments}) : ({types}) -> {result}", instruction.name);
    let end = if is_terminator(instruction.opcode) { "" } else { "spirv.Return" };
    let header = format!("spirv.func @f{}(%first: {first}, %rest: {rest})", instruction.opcode);
    format!("{header} \"None\" {{\n{op}\n{end}\n}}\n")
}

#[test]
fn each_instruction_is_one_op_that_survives_text_and_a_binary() {
    let mut cx = tessir::context();
    cx.options.print_op_on_diagnostic = false;
    let belongs = |it: &&Instruction| {
        op_def(it.opcode).is_some() && it.class != Class::ModeSetting && it.opcode != opcode::Nop
    };
    let mut functions = Vec::new();
    for instruction in grammar::instructions().filter(belongs) {
        let alike = TYPES.map(|ty| [ty; 3]);
        let mixed =
            TYPES.iter().flat_map(|&a| TYPES.into_iter().flat_map(move |b| [[a, b, b], [a, b, a]]));
        let valid = alike.into_iter().chain(mixed).find_map(|types| {
            let text = use_of(&cx, instruction, types);
            Module::parse(&cx, library(&text).as_bytes(), &Default::default())
                .ok()
                .map(|it| (text, it))
        });
        let Some((text, module)) = valid else { continue };
        let is_it = |op: &tessir::Op| op.def(&module).opcode == Some(instruction.opcode);
        let def = module.root().walk(&module).find(is_it).unwrap().def(&module);
        // A call of a value, and not of a function, is for the validator to refuse.
        let is_call = instruction.opcode == opcode::FunctionCall;
        assert!(Some(def) == op_def(instruction.opcode) || is_call, "{text}");
        functions.push(text);
    }
    assert!(functions.len() > 800, "only {} instructions take these types", functions.len());
    let unchecked = |module: &Module| binary::serialize(module, module.root(), &UNCHECKED).unwrap();
    let module = parse(&library(&functions.concat()));
    let words = unchecked(&module);
    assert!(unchecked(&parse(&print(&module))) == words);
    assert!(unchecked(&parse(&print(&read(&words).unwrap()))) == words);
}
