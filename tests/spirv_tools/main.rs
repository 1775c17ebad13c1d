//! `tessir-spirv`, and the library calls behind it.
//!
//! The ignored tests need glslang and SPIRV-Tools, on the path or in `$SPIRV_TOOLS/bin`,
//! `spirv-cross` and lavapipe: `cargo test --test spirv_tools -- --ignored`.

mod assembly;
mod linking;
mod mutation;
mod peers;
mod reflection;
mod tool;

use tessir::spirv_tools::{DisassembleOptions, assemble, disassemble};

const PROGRAM: &str = include_str!("modules/program.spvasm");
const LIBRARY: &str = include_str!("modules/library.spvasm");

/// The binary of `text`.
fn binary(text: &str) -> Vec<u32> {
    assemble(text.as_bytes(), &Default::default()).unwrap()
}

/// The instructions of `binary`, a line each.
fn listing(binary: &[u32]) -> String {
    let options = DisassembleOptions { header: false, indent: false, ..Default::default() };
    disassemble(binary, &options).unwrap()
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// `text` with `new` for `old`, which it must have.
#[track_caller]
fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "there is no {old}");
    text.replace(old, new)
}
