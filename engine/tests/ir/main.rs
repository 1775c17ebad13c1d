//! Tests of the engine through its public API, with a dialect of their own.

mod analyses;
mod analysis_cache;
mod bytecode;
mod conversion;
mod declarations;
mod editing;
mod formats;
mod functions;
mod graphs;
mod handles;
mod layers;
mod limits;
mod liveness;
mod misuse;
mod modules;
mod moving;
mod parallel;
mod passes;
mod rewriting;
mod sweep;
mod toy;
mod uniquing;
mod verifier;

use proptest::test_runner::{Config, RngSeed};
use tessir_engine::{Context, Module, Op, OpView, Result};

fn context() -> Context {
    let mut cx = Context::new();
    cx.register(&toy::DIALECT);
    cx.options.allow_unregistered_dialects = true;
    cx.options.print_op_on_diagnostic = false;
    cx
}

fn try_parse(text: &str) -> Result<Module> {
    Module::parse(&context(), text.as_bytes(), &Default::default())
}

#[track_caller]
fn parse(text: &str) -> Module {
    try_parse(text).unwrap_or_else(|error| panic!("{error}"))
}

/// What is wrong with `text`.
#[track_caller]
fn error_in(text: &str) -> String {
    try_parse(text).expect_err("the text is invalid").to_string()
}

/// Every `T` in the module, in the order of the text.
fn all<T: OpView>(module: &Module) -> Vec<T> {
    module.root().walk(module).filter_map(|op: Op| op.cast(module)).collect()
}

/// The ops in the module, on one line.
fn flat(module: &Module) -> String {
    let text = module.to_string();
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    lines[1..lines.len() - 1].join(" ")
}

/// Many functions, which take up many arenas.
fn large_text(functions: usize) -> String {
    let function = |n: usize| {
        format!(
            "toy.func @f{n} {{\n^bb0(%x: i32):\n  %a = toy.constant {} : i32\n  %b = toy.constant 1 : i32\n  \
             %c = toy.add %a, %b : i32\n  %d = toy.add %x, %c : i32\n  toy.call @f{}\n  toy.return %d : i32\n}}\n",
            n % 7,
            n / 2
        )
    };
    (0..functions).map(function).collect()
}

fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn seeded() -> Config {
    Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
