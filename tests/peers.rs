//! Holds each file under `tests/files` against MLIR, unless it has a `// DIFFERS: reason` line.
//!
//! These tests need `mlir-opt-22`, so they run only on request:
//! `cargo test --test peers -- --ignored`.

#[path = "bytecode/peers.rs"]
mod bytecode;
mod cases;

use std::process::{Command, ExitCode};

use cases::{Case, compare, is_translation, run};
use libtest_mimic::{Arguments, Failed, Trial};

fn main() -> ExitCode {
    let differs = |case: &Case| case.text.lines().any(|line| line.starts_with("// DIFFERS: "));
    let cases = || Case::all().into_iter().filter(|case| !differs(case));
    let trials = cases().map(|case| Trial::test(case.name(), move || agrees_with_mlir(&case)));
    let trials = trials.chain(bytecode::trials(cases())).map(|it| it.with_ignored_flag(true));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

fn agrees_with_mlir(case: &Case) -> Result<(), Failed> {
    let flags = case.flags()?;
    let tool = if is_translation(&flags) { "mlir-translate-22" } else { "mlir-opt-22" };
    // With threads, MLIR dumps the IR of functions in whatever order they finish.
    let theirs =
        Command::new(tool).args(&flags).arg("--mlir-disable-threading").arg(&case.path).output();
    let theirs = theirs.map_err(|error| format!("cannot run {tool}: {error}"))?;
    if !theirs.status.success() {
        return Err(format!("{tool} fails:\n{}", String::from_utf8_lossy(&theirs.stderr)).into());
    }
    let ours = run(&flags, &case.path, b"")?;
    compare("standard output", &theirs.stdout, &ours.stdout)?;
    compare("standard error", &theirs.stderr, &ours.stderr)
}
