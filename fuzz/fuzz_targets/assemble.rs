//! Any text is refused, or becomes a binary that the other tools take without a panic.

#![no_main]

use tessir::spirv_tools::*;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let flag = |bit: usize| text.len() >> bit & 1 == 1;
    let options = AssembleOptions { preserve_numeric_ids: flag(0), ..Default::default() };
    let Ok(words) = &assemble(text, &options) else { return };
    let options = DisassembleOptions {
        nested_indent: flag(1),
        reorder_blocks: flag(2),
        comments: flag(3),
        ..Default::default()
    };
    _ = disassemble(words, &options);
    _ = reflect(words).map(|reflection| reflection.to_string());
    let inputs = [LinkInput { name: "input", words }; 2];
    let options = LinkOptions { allow_partial_linkage: true, validate: None, ..Default::default() };
    _ = link(&inputs[usize::from(flag(4))..], &options);
});
