//! Khronos's assembly language, as `spirv-dis` writes it and `spirv-as` reads it.

mod parse;
mod print;

pub use parse::{AssembleOptions, SourceMap, assemble, is_assembly};
pub use print::{DisassembleOptions, disassemble, disassemble_each, disassemble_to};

/// The number that `digits` is, if it has no other spelling: `7`, but not `07`.
#[inline]
fn plain_number(digits: &[u8]) -> Option<u32> {
    if matches!(digits, [] | [b'0', _, ..]) {
        return None;
    }
    digits.iter().try_fold(0u32, |number, &byte| {
        number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?)
    })
}
