//! Runs each file under `tests/files`. `BLESS=1 cargo test --test files` rewrites the `.out` files.

#[path = "bytecode/samples.rs"]
mod bytecode;
mod cases;

use std::collections::BTreeSet;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use cases::{Case, SPLIT, TestFile, compare, run};
use libtest_mimic::{Arguments, Failed, Trial};
use tessir::Module;
use tessir::dialect::spirv::instructions::GrammarOp;
use tessir::text::ParseOptions;

fn main() -> ExitCode {
    let trials = TestFile::all().into_iter().map(|file| {
        let check = if file.text.starts_with("// ROUNDTRIP") { round_trip } else { match_snapshot };
        Trial::test(file.name(), move || check(&file))
    });
    let trials = trials.chain([
        Trial::test("every-op-is-tested", every_op_is_tested),
        Trial::test("bytecode/round-trips", bytecode::round_trips),
        Trial::test("bytecode/mutants", bytecode::mutants_never_panic),
    ]);
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

/// Each op of each dialect has a consistent declaration, and is in some file.
fn every_op_is_tested() -> Result<(), Failed> {
    let mut cx = tessir::context();
    cx.options.allow_unregistered_dialects = true;
    let defs = || cx.dialects().iter().flat_map(|dialect| dialect.op_defs());
    let refused: Vec<_> = defs().filter_map(|def| Some(def.check().err()?.to_string())).collect();
    assert!(refused.is_empty(), "{}", refused.join("\n"));
    cx.dialects().iter().try_for_each(|dialect| dialect.check())?;

    // The ops that are made from the SPIR-V grammar have a test of their own.
    let declared = defs().filter(|def| !GrammarOp::declares(def));
    let mut untested: BTreeSet<_> = declared.map(|def| def.name).collect();
    let options = ParseOptions { verify: false, ..ParseOptions::default() };
    for Case { name, text } in TestFile::all().iter().flat_map(TestFile::cases) {
        let module = match Module::parse(&cx.fresh(), text.as_bytes(), &options) {
            Ok(module) => module,
            Err(_) if text.contains("expected-error") => continue,
            Err(error) => return Err(format!("{name} cannot be read: {error}").into()),
        };
        for op in std::iter::once(module.root()).chain(module.root().walk(&module)) {
            untested.remove(op.def(&module).name);
        }
    }
    if untested.is_empty() { Ok(()) } else { Err(format!("no file has {untested:?}").into()) }
}

/// The `.out` file holds standard output, then standard error. It is absent if they say nothing.
fn match_snapshot(file: &TestFile) -> Result<(), Failed> {
    let run = run(&file.flags()?, &file.path, b"")?;
    let output = [run.stdout, run.stderr].concat();
    let has_output =
        String::from_utf8_lossy(&output).lines().any(|line| !matches!(line, "" | SPLIT));
    let snapshot = file.path.with_extension("out");
    let bless = env::var_os("BLESS").is_some_and(|value| value != "0");
    let hint =
        |problem: &str| format!("{} {problem}; BLESS=1 updates it", snapshot.display()).into();
    match (has_output, snapshot.exists()) {
        (false, false) => Ok(()),
        (true, _) if bless => Ok(fs::write(&snapshot, output)?),
        (false, true) if bless => Ok(fs::remove_file(&snapshot)?),
        (true, true) => compare("the output", &fs::read(&snapshot)?, &output),
        (true, false) => Err(hint("is missing")),
        (false, true) => Err(hint("is not needed")),
    }
}

/// The file is what the tool prints for it, directly and by way of the generic form.
fn round_trip(file: &TestFile) -> Result<(), Failed> {
    let flags = file.flags()?;
    let printed = run(&flags, &file.path, b"")?.stdout;
    let [written, reprinted] = [&*file.text, &String::from_utf8_lossy(&printed)].map(essence);
    compare("the printed code", written.as_bytes(), reprinted.as_bytes())?;

    let generic_flags = [flags.clone(), vec!["--mlir-print-op-generic".into()]].concat();
    let generic = run(&generic_flags, &file.path, b"")?.stdout;
    let reread = run(&flags, Path::new("-"), &generic)?.stdout;
    compare("what comes back from the generic form", &printed, &reread)
}

/// `text` without comments, blank lines, and any plain `module { }` at the top level.
fn essence(text: &str) -> String {
    let mut in_module = false;
    let lines = text.lines().map(without_comment).filter_map(|line| match line {
        "" => None,
        "module {" | "}" if in_module == (line == "}") => {
            in_module = !in_module;
            None
        }
        _ if in_module => Some(line.strip_prefix("  ").unwrap_or(line)),
        _ => Some(line),
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn without_comment(line: &str) -> &str {
    let (mut bytes, mut in_string) = (line.bytes().enumerate(), false);
    while let Some((index, byte)) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => _ = bytes.next(),
            b'/' if !in_string && line[index..].starts_with("//") => {
                return line[..index].trim_end();
            }
            _ => {}
        }
    }
    line.trim_end()
}
