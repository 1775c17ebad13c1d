//! Passes must not change what a program computes.
//!
//! An evaluator that shares no code with the folds runs each program before and after a pass. The
//! result must be the same, except that poison and undefined behaviour can become anything.

mod affine;
#[cfg(feature = "cli")]
mod chosen_kernels;
mod evaluator;
mod expressions;
mod generator;
#[cfg(feature = "cli")]
mod kernels;
mod programs;
mod rewrites;
mod splitting;
mod tensors;
#[cfg(feature = "cli")]
#[path = "../spirv/tools.rs"]
#[allow(dead_code)]
mod tools;
mod vectors;
mod writer;

use tessir::text::ParseOptions;
use tessir::{Context, Module, PassManager};

/// The seeds that `PROGRAMS` asks for, with a count or a range.
fn seeds(default: u64) -> std::ops::Range<u64> {
    let Ok(asked) = std::env::var("PROGRAMS") else { return 0..default };
    let (start, end) = asked.split_once("..").unwrap_or(("0", &asked));
    let seeds = start.parse().unwrap()..end.parse().unwrap();
    assert!(!seeds.is_empty(), "PROGRAMS={asked} asks for no programs");
    seeds
}

#[test]
#[cfg(not(feature = "cli"))]
#[ignore = "needs the feature `cli`"]
fn kernels() {
    panic!("the tests of kernels need the feature `cli`");
}

fn parse(cx: &Context, text: &str) -> Module {
    Module::parse(cx, text.as_bytes(), &ParseOptions::default())
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn print(module: &Module) -> String {
    let mut printed = Vec::new();
    module.write(&mut printed, &Default::default()).unwrap();
    String::from_utf8(printed).unwrap()
}

/// Runs a pipeline, which also verifies what it leaves.
fn run_passes(module: &mut Module, passes: &str) -> tessir::Result {
    PassManager::parse(&tessir::passes::registry(), &format!("builtin.module({passes})"))?
        .run(module)
        .map(drop)
}
