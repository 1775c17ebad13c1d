//! Runs each file under `tests/files`. `BLESS=1 cargo test --test files` rewrites the `.out` files.

mod cases;

use std::collections::HashSet;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use cases::{Case, compare, run};
use libtest_mimic::{Arguments, Failed, Trial};
use tessir_dialect::spirv::{self, instructions::GrammarOp};

fn main() -> ExitCode {
    let trials = Case::all().into_iter().map(|case| {
        let check = if case.text.starts_with("// ROUNDTRIP") { round_trip } else { match_snapshot };
        Trial::test(case.name(), move || check(&case))
    });
    let trials = trials.chain([Trial::test("spirv/every-op", every_spirv_op_is_tested)]);
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

/// Each op that is declared by hand, and not made from the grammar, is in some file.
fn every_spirv_op_is_tested() -> Result<(), Failed> {
    let cases = Case::all();
    let ends_name = |it: char| !it.is_alphanumeric() && !"._".contains(it);
    let words: HashSet<_> = cases.iter().flat_map(|case| case.text.split(ends_name)).collect();
    let declared = spirv::DIALECT.op_defs().filter(|&def| !GrammarOp::declares(def));
    let untested: Vec<_> = declared.filter(|def| !words.contains(def.name)).collect();
    if untested.is_empty() { Ok(()) } else { Err(format!("no file has {untested:?}").into()) }
}

/// The `.out` file holds standard output, then standard error. It is absent if they say nothing.
fn match_snapshot(case: &Case) -> Result<(), Failed> {
    let run = run(&case.flags()?, &case.path, b"")?;
    let output = [run.stdout, run.stderr].concat();
    let has_output =
        String::from_utf8_lossy(&output).lines().any(|line| !matches!(line, "" | "// -----"));
    let snapshot = case.path.with_extension("out");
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
fn round_trip(case: &Case) -> Result<(), Failed> {
    let flags = case.flags()?;
    let printed = run(&flags, &case.path, b"")?.stdout;
    let [written, reprinted] = [&*case.text, &String::from_utf8_lossy(&printed)].map(essence);
    compare("the printed code", written.as_bytes(), reprinted.as_bytes())?;

    let generic_flags = [flags.clone(), vec!["--mlir-print-op-generic".into()]].concat();
    let generic = run(&generic_flags, &case.path, b"")?.stdout;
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
