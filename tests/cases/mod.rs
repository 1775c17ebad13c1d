//! The `.mlir` files under `tests/files`, each of which is a test.
//!
//! A file's first line says how to run it: `// RUN: flags`, or `// ROUNDTRIP` with an optional
//! `: flags`. `docs/testing.md` has the details.

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::Failed;
use tessir::cli::{Captured, Opt, Translate};

/// Cargo runs tests in the package's folder. A relative path keeps printed locations the same
/// on every machine.
const ROOT: &str = "tests/files";

/// One file.
pub struct Case {
    pub path: PathBuf,
    pub text: String,
}

impl Case {
    /// Every file, in order of name.
    pub fn all() -> Vec<Case> {
        let (mut pending, mut cases) = (vec![PathBuf::from(ROOT)], Vec::new());
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            } else if path.extension().is_some_and(|extension| extension == "mlir") {
                let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
                cases.push(Case { path, text });
            }
        }
        cases.sort_by(|a, b| a.path.cmp(&b.path));
        cases
    }

    /// What to call the test.
    pub fn name(&self) -> String {
        self.path.strip_prefix(ROOT).unwrap().with_extension("").display().to_string()
    }

    /// The parts of the file, if it has no errors and is there to show syntax or encodings.
    pub fn samples(&self) -> impl Iterator<Item = &str> {
        let is_sample =
            self.text.starts_with("// ROUNDTRIP") || self.name().starts_with("bytecode");
        self.text.split("// -----").filter(move |_| is_sample)
    }

    /// The flags on the first line.
    pub fn flags(&self) -> Result<Vec<String>, Failed> {
        let header = self.text.lines().next().unwrap_or_default();
        match header.split_once(':').unwrap_or((header, "")) {
            ("// RUN" | "// ROUNDTRIP", flags) => Ok(shlex::split(flags).ok_or("unclosed quote")?),
            _ => Err("the first line must be `// RUN: flags` or `// ROUNDTRIP[: flags]`".into()),
        }
    }
}

/// Whether `flags` are for `tessir-translate`, and not for `tessir-opt`.
pub fn is_translation(flags: &[String]) -> bool {
    flags
        .iter()
        .any(|flag| flag == "--serialize-spirv" || flag.starts_with("--test-spirv-roundtrip"))
}

/// Runs a tool in this process on `input`, which is `-` for `stdin`. It must succeed.
pub fn run(flags: &[String], input: &Path, stdin: &[u8]) -> Result<Captured, Failed> {
    let args = flags.iter().map(AsRef::as_ref).chain([input.as_os_str()]);
    let run = match is_translation(flags) {
        true => Translate::new(tessir::context()).capture(args, stdin),
        false => Opt::new(tessir::context(), tessir::passes::registry()).capture(args, stdin),
    };
    if run.success { Ok(run) } else { Err(String::from_utf8_lossy(&run.stderr).into()) }
}

/// Fails with the first line at which `actual` departs from `expected`.
pub fn compare(what: &str, expected: &[u8], actual: &[u8]) -> Result<(), Failed> {
    if expected == actual {
        return Ok(());
    }
    let lines = |text| <[u8]>::split(text, |&byte| byte == b'\n').map(String::from_utf8_lossy);
    let same = lines(expected).zip(lines(actual)).take_while(|(a, b)| a == b).count();
    let [expected, actual] = [expected, actual].map(|text| lines(text).nth(same));
    let [expected, actual] = [expected, actual].map(|line| line.unwrap_or("(the end)".into()));
    let line = same + 1;
    Err(format!("{what} differs at line {line}\nexpected: {expected}\n  actual: {actual}").into())
}
