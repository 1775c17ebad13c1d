//! Khronos's assembly language, as `spirv-dis` writes it and `spirv-as` reads it.

mod parse;
mod print;

pub use parse::{AssembleOptions, SourceMap, assemble, is_assembly};
pub use print::{DisassembleOptions, disassemble, disassemble_each, disassemble_to};

/// About how many words a module has for each id whose name is no number.
const WORDS_PER_NAME: usize = 24;

/// The bytes that the name of an id can have.
static IS_IN_NAME: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < table.len() {
        table[byte] = (byte as u8).is_ascii_alphanumeric() || byte as u8 == b'_';
        byte += 1;
    }
    table
};

/// The number that `digits` is, if it has no other spelling: `7`, but not `07`.
#[inline]
fn plain_number(digits: &[u8]) -> Option<u32> {
    if matches!(digits, [] | [b'0', _, ..]) || digits.len() > 10 {
        return None;
    }
    let append = |number: u64, &byte| Some(10 * number + u64::from(char::from(byte).to_digit(10)?));
    digits.iter().try_fold(0, append)?.try_into().ok()
}
