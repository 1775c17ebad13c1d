//! Holds each case under `tests/files` against MLIR. One with a `// DIFFERS: reason` line must
//! differ, and the others must agree.
//!
//! These tests need `mlir-opt-22`, so they run only on request:
//! `cargo test --test peers -- --ignored`.

#[path = "bytecode/peers.rs"]
mod bytecode;
mod cases;

use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Command, ExitCode, Output};

use cases::{Case, SPLIT, TestFile, compare, is_translation, run};
use libtest_mimic::{Arguments, Completion, Failed, Trial};

fn main() -> ExitCode {
    let files = TestFile::all();
    let trials = files.iter().flat_map(trials).chain(bytecode::trials(&files));
    let trials = trials.map(|trial| trial.with_kind("needs MLIR 22").with_ignored_flag(true));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

/// Why `case` differs from MLIR, if it says that it does.
fn reason(case: &Case) -> Option<&str> {
    let mut reasons = case.text.lines().filter_map(|line| line.strip_prefix("// DIFFERS: "));
    reasons.find(|reason| !reason.trim().is_empty())
}

fn is_marked(case: &Case) -> bool {
    reason(case).is_some()
}

/// A test for each marked case of `file`, and one for all the others.
fn trials(file: &TestFile) -> Vec<Trial> {
    let (cases, mut trials) = (file.cases(), Vec::new());
    if !cases.iter().all(is_marked) {
        let (flags, input) = (file.flags(), without_marked(file, &cases));
        trials.push(Trial::test(file.name(), move || {
            difference(&flags?, &input)?.map_or(Ok(()), Err)
        }));
    }
    for case in cases.into_iter().filter(is_marked) {
        let (name, flags) = (format!("{} differs", case.name), file.flags());
        trials.push(Trial::ignorable_test(name, move || differs(&flags?, &case)));
    }
    trials
}

fn differs(flags: &[String], case: &Case) -> Result<Completion, Failed> {
    if difference(flags, case.text.as_bytes())?.is_some() {
        return Ok(Completion::Completed);
    }
    match reason(case) {
        Some(reason) if reason.contains("at random") => Ok(Completion::ignored_with(reason)),
        _ => Err("the case is marked `// DIFFERS`, but MLIR agrees".into()),
    }
}

/// The file with empty lines for its marked cases, so that the others keep their line numbers.
fn without_marked(file: &TestFile, cases: &[Case]) -> Vec<u8> {
    if !cases.iter().any(is_marked) {
        // Its strings need not be UTF-8.
        return std::fs::read(&file.path).expect("the file has been read before");
    }
    let (mut text, mut split) = (String::new(), "");
    for case in cases {
        if is_marked(case) {
            text.extend(case.text.matches('\n'));
        } else {
            text.extend([split, &case.text]);
            split = SPLIT;
        }
    }
    text.into()
}

/// How MLIR departs from Tessir on `input`. It is an error if either cannot say.
fn difference(flags: &[String], input: &[u8]) -> Result<Option<Failed>, Failed> {
    let ours = run(flags, Path::new("-"), input)?;
    let tool = if is_translation(flags) { "mlir-translate-22" } else { "mlir-opt-22" };
    // With threads, MLIR dumps the IR of functions in whatever order they finish.
    let theirs = output(Command::new(tool).args(flags).arg("--mlir-disable-threading"), input)?;
    if !theirs.status.success() {
        let errors = String::from_utf8_lossy(&theirs.stderr);
        return Ok(Some(format!("{tool} fails:\n{errors}").into()));
    }
    let same = compare("standard output", &theirs.stdout, &ours.stdout)
        .and_then(|()| compare("standard error", &theirs.stderr, &ours.stderr));
    Ok(same.err())
}

/// What a tool of MLIR's does with `input`.
fn output(command: &mut Command, input: &[u8]) -> Result<Output, Failed> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input).and_then(|()| stdin.rewind())?;
    // Some cases crash it, and naming the frames of its stack takes seconds.
    let output = command.env("LLVM_DISABLE_SYMBOLIZATION", "1").stdin(stdin).output();
    Ok(output.map_err(|error| format!("cannot run {command:?}: {error}"))?)
}
