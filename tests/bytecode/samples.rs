//! The samples among the file tests, as bytecode: each comes back whole, and no corruption of one
//! causes a panic.

use libtest_mimic::Failed;
use tessir::bytecode::{VERSION, WriteOptions};
use tessir::text::PrintOptions;
use tessir::{Context, Module};

use crate::cases::{Case, TestFile, compare};

/// How many mutants each sample gets. `MUTANTS=10000` makes a longer run.
const MUTANTS: usize = 20;

fn context() -> Context {
    let mut cx = tessir::context();
    cx.options.allow_unregistered_dialects = true;
    cx
}

fn samples(cx: &Context) -> Vec<Module> {
    let parse = |Case { name, text }| {
        let module = Module::parse(&cx.fresh(), text.as_bytes(), &Default::default());
        module.unwrap_or_else(|error| panic!("the sample {name} cannot be read: {error}"))
    };
    TestFile::all().iter().flat_map(TestFile::samples).map(parse).collect()
}

/// The bytecode of `module`, unless it has properties that this version has no place for.
fn bytecode(module: &Module, version: u32) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let written = module.write_bytecode(&mut bytes, &WriteOptions { version });
    match written {
        Ok(()) => Some(bytes),
        Err(error) if version < 5 && error.to_string().contains("properties") => None,
        Err(error) => panic!("version {version} cannot be written: {error}"),
    }
}

/// All that there is to a module, with the order of uses if this version keeps it.
fn text(module: &Module, version: u32) -> Vec<u8> {
    let (generic, debug_info, value_users) = (true, true, version >= 3);
    let (options, mut text) =
        (PrintOptions { generic, debug_info, value_users, ..Default::default() }, Vec::new());
    module.write(&mut text, &options).expect("a vector takes any text");
    text
}

pub fn round_trips() -> Result<(), Failed> {
    let cx = context();
    for module in samples(&cx) {
        for version in 0..=VERSION {
            let Some(bytes) = bytecode(&module, version) else { continue };
            let reread = Module::from_bytecode(&cx.fresh(), &bytes, &Default::default())?;
            compare("the module", &text(&module, version), &text(&reread, version))?;
            compare("its bytecode", &bytes, &bytecode(&reread, version).unwrap_or_default())?;
        }
    }
    Ok(())
}

pub fn mutants_never_panic() -> Result<(), Failed> {
    let (cx, mut random) = (context(), fastrand::Rng::with_seed(1));
    let mutants = std::env::var("MUTANTS").map_or(Ok(MUTANTS), |count| count.parse())?;
    for module in samples(&cx) {
        let versions: Vec<_> = (0..=VERSION).filter_map(|it| bytecode(&module, it)).collect();
        for _ in 0..mutants {
            let mut bytes = versions[random.usize(..versions.len())].clone();
            for _ in 0..random.usize(1..=3) {
                let (at, other) = (random.usize(..bytes.len()), random.usize(..bytes.len()));
                bytes[at] = match random.u8(..4) {
                    0 => bytes[at] ^ 1 << random.u8(..8),
                    1 => bytes[other],
                    2 => bytes[at].wrapping_add(2),
                    _ => random.u8(..32) << 1 | 1,
                };
            }
            let outcome = std::panic::catch_unwind(|| survives(&bytes));
            outcome.map_err(|_| format!("the mutant is {bytes:?}"))?;
        }
    }
    Ok(())
}

/// What is not refused can be printed, written and read again.
fn survives(bytes: &[u8]) {
    if let Ok(module) = Module::from_bytecode(&context(), bytes, &Default::default()) {
        module.to_string();
        let bytes = bytecode(&module, VERSION).expect("the newest version holds anything");
        let reread = Module::from_bytecode(&module.fresh(), &bytes, &Default::default()).unwrap();
        assert!(bytecode(&reread, VERSION) == Some(bytes));
    }
}
