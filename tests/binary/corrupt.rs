//! A corrupt binary gets an error with its word offset, or else a module that works.

use std::ops::Range;

use tessir::Enum;
use tessir::dialect::spirv::{Decoration, StorageClass, opcode};

use super::reading::assemble;
use super::*;

/// How many mutants each sample gets. `MUTANTS=100000` makes a longer run.
const MUTANTS: u64 = 100;

fn survives(words: &[u32]) {
    match read(words) {
        Ok(module) => {
            let reread = parse(&print(&module));
            _ = binary::serialize(&reread, reread.root(), &Default::default());
        }
        Err(error) => assert!(error.to_string().contains("at word "), "{error}"),
    }
}

fn message(words: &[u32]) -> String {
    read(words).expect_err("the binary is refused").diagnostics()[0].message.clone()
}

#[test]
fn mutants_never_panic() {
    let mutants = std::env::var("MUTANTS").map_or(MUTANTS, |count| count.parse().unwrap());
    let mut state = 0x9E37_79B9_7F4A_7C15_u64;
    let mut below = move |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    for sample in samples() {
        for _ in 0..mutants {
            let mut words = sample.clone();
            for _ in 0..=below(2) {
                let (at, other) = (below(words.len()), words[below(words.len())]);
                words[at] = match below(5) {
                    0 => words[at] ^ 1 << below(32),
                    1 => words[at] & !0xFFFF | other & 0xFFFF,
                    2 => other,
                    _ => below(sample[3] as usize) as u32,
                };
            }
            let outcome = std::panic::catch_unwind(|| survives(&words));
            assert!(outcome.is_ok(), "{words:?}");
        }
    }
}

#[test]
fn every_prefix_is_refused_or_read() {
    let sample = &samples()[0];
    (0..sample.len()).for_each(|length| survives(&sample[..length]));
    let error = binary::deserialize(&tessir::context(), &[3, 2, 35, 7, 0], &Default::default());
    assert!(error.is_err_and(|error| error.to_string().contains("at word 1: ")));
}

#[test]
fn faults_name_their_instruction() {
    assert_eq!(message(&[0; 5]), "at word 0: incorrect magic number");
    assert_eq!(message(&assemble(&[&[0xFFF0]])), "at word 12: unhandled opcode 65520");
    assert_eq!(
        message(&assemble(&[&[opcode::TypeVector, 1, 2, 4]])),
        "at word 12: unknown value <id> 2"
    );
    let twice = assemble(&[&[opcode::TypeBool, 1], &[opcode::TypeVoid, 1]]);
    assert_eq!(message(&twice), "at word 14: duplicate definition for result <id> 1");

    let wrong_call = assemble(&[
        &[opcode::TypeVoid, 1],
        &[opcode::TypeFunction, 2, 1],
        &[opcode::TypeBool, 6],
        &[opcode::Function, 1, 3, 0, 2],
        &[opcode::Label, 4],
        &[opcode::FunctionCall, 6, 5, 3],
        &[opcode::Return],
        &[opcode::FunctionEnd],
    ]);
    assert!(message(&wrong_call).starts_with("at word 26: 'spirv.FunctionCall' op"));
}

#[test]
fn a_type_that_doubles_at_each_level_is_refused() {
    let levels: Vec<_> = (2..64).map(|id| [opcode::TypeStruct, id, id - 1, id - 1]).collect();
    let all: Vec<&[u32]> =
        [&[opcode::TypeBool, 1][..]].into_iter().chain(levels.iter().map(|it| &it[..])).collect();
    assert!(message(&assemble(&all)).ends_with("type is too large or too deeply nested"));
}

/// A binary with `count` structs. The members of each are forward pointers to its `targets`.
fn linked_structs(count: u32, targets: impl Fn(u32) -> Range<u32>) -> Vec<u32> {
    let class = StorageClass::PhysicalStorageBuffer.bits();
    let (pointer, structure) = (|n| 2 * n + 1, |n| 2 * n + 2);
    let forward = (0..count).map(|n| vec![opcode::TypeForwardPointer, pointer(n), class]);
    let structs = (0..count).map(|n| {
        [opcode::TypeStruct, structure(n)].into_iter().chain(targets(n).map(pointer)).collect()
    });
    let pointers = (0..count).map(|n| vec![opcode::TypePointer, pointer(n), class, structure(n)]);
    let all: Vec<_> = forward.chain(structs).chain(pointers).collect();
    assemble(&all.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

#[test]
fn forward_pointers_count_towards_the_size_of_a_type() {
    let clique = |count| linked_structs(count, |_| 0..count);
    let chain = |count| linked_structs(count, |n| n + 1..count.min(n + 2));
    assert!(read(&clique(5)).is_ok() && read(&chain(100)).is_ok());
    for binary in [clique(16), chain(5000)] {
        assert!(message(&binary).ends_with("type is too large or too deeply nested"));
    }
}

#[test]
fn a_type_that_text_cannot_hold_is_refused() {
    let after_constants = |rest: &[&[u32]]| {
        let constants: [&[u32]; 4] = [
            &[opcode::TypeInt, 1, 32, 0],
            &[opcode::Constant, 1, 2, 8],
            &[opcode::TypeVector, 3, 1, 2],
            &[opcode::ConstantComposite, 3, 4, 2, 2],
        ];
        message(&assemble(&[&constants, rest].concat()))
    };
    let type_as_scope = after_constants(&[&[opcode::TypeCooperativeMatrixKHR, 5, 1, 3, 2, 2, 2]]);
    assert!(type_as_scope.contains("type expects a 32-bit integer value as operand #1"));
    let vector_as_alignment = after_constants(&[
        &[opcode::DecorateId, 5, Decoration::AlignmentId.bits(), 4],
        &[opcode::TypeStruct, 5, 1],
    ]);
    assert!(vector_as_alignment.ends_with("struct has a decoration with a composite constant"));
}
