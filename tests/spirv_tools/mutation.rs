//! Seeded damage to text and to binaries gets a result or an error, and never a panic.

use fastrand::Rng;
use tessir::spirv_tools::*;

use crate::reflection::STAGES;
use crate::{LIBRARY, PROGRAM, binary};

const TOKENS: &[&str] = &[
    "=",
    "%",
    "!",
    "!0",
    "!0xffffffff",
    "\"",
    "\\",
    ";",
    "\0",
    "é",
    "\u{a0}",
    "\u{a1}",
    "\r",
    "-",
    "0x1p-2147483648",
    "1e999",
    "|",
    "%4294967295",
    "OpUnknown(",
    "OpUnknown(43,",
    "OpSpecConstantOp",
    "OpSwitch",
    "OpExtInst",
    "64",
];

/// How many mutants each test makes. `MUTANTS` asks for more.
fn count() -> usize {
    std::env::var("MUTANTS").map_or(600, |count| count.parse().unwrap())
}

/// `binary` with a few words changed, or cut short.
pub fn mutant(rng: &mut Rng, binary: &[u32]) -> Vec<u32> {
    let mut words = binary.to_vec();
    for _ in 0..rng.usize(1..4) {
        let (at, other) = (rng.usize(3..words.len()), rng.usize(..words.len()));
        match rng.u32(..20) {
            0 => words.truncate(at + 1),
            1 => words[at] = rng.u32(..),
            2..5 => words[at] = words[other],
            5..10 => words[at] ^= 1 << rng.u32(..8),
            _ => words[at] = (words[at] & 0xffff_0000) | rng.u32(..80),
        }
    }
    words
}

#[test]
fn damaged_text_is_refused_at_a_place_or_comes_back() {
    let (mut rng, mut accepted) = (Rng::with_seed(1), 0);
    for _ in 0..count() {
        let mut tokens: Vec<_> =
            [PROGRAM, LIBRARY, STAGES][rng.usize(..3)].split_inclusive([' ', '\n']).collect();
        for _ in 0..rng.usize(1..3) {
            let (at, other) = (rng.usize(..tokens.len()), rng.usize(..tokens.len()));
            tokens[at] = if rng.bool() { tokens[other] } else { TOKENS[rng.usize(..TOKENS.len())] };
        }
        let text = tokens.concat();
        let options = AssembleOptions { preserve_numeric_ids: rng.bool(), ..Default::default() };
        match assemble(text.as_bytes(), &options) {
            Ok(words) => accepted += usize::from(comes_back(&words)),
            Err(error) => assert!(error.to_string().starts_with("<assembly>:"), "{error}"),
        }
    }
    assert!(accepted > count() / 20, "only {accepted} mutants were accepted");
}

/// Checks that `words` come back from their text, and tells whether they have one that assembles.
fn comes_back(words: &[u32]) -> bool {
    let options =
        DisassembleOptions { friendly_names: false, allow_unknown: true, ..Default::default() };
    let Ok(text) = disassemble(words, &options) else { return false };
    let options = AssembleOptions { preserve_numeric_ids: true, ..Default::default() };
    let Ok(again) = assemble(text.as_bytes(), &options) else { return false };
    assert_eq!(again[5..], words[5..], "{text}");
    true
}

#[test]
fn each_tool_survives_damaged_binaries() {
    let (mut rng, modules) = (Rng::with_seed(2), [PROGRAM, LIBRARY, STAGES].map(binary));
    let mut successes = [0; 3];
    for _ in 0..count() {
        let which = rng.usize(..3);
        let words = &mutant(&mut rng, &modules[which]);
        let options = DisassembleOptions {
            nested_indent: rng.bool(),
            reorder_blocks: rng.bool(),
            comments: rng.bool(),
            color: rng.bool(),
            ..Default::default()
        };
        let inputs =
            [words, &modules[usize::from(which == 0)]].map(|words| LinkInput { name: "a", words });
        let unchecked =
            LinkOptions { use_highest_version: true, validate: None, ..Default::default() };
        successes[0] += usize::from(disassemble(words, &options).is_ok());
        successes[1] += usize::from(reflect(words).is_ok_and(|it| !it.to_string().is_empty()));
        successes[2] += usize::from(link(&inputs, &unchecked).is_ok());
    }
    assert!(successes.iter().all(|&it| it > count() / 20 && it < count()), "{successes:?}");
}
