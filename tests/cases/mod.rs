//! The `.mlir` files under `tests/files`, each of which is a test, and the cases in them.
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

/// What separates the cases of a file.
pub const SPLIT: &str = "// -----";

/// One file.
pub struct TestFile {
    pub path: PathBuf,
    pub text: String,
}

/// What is between two split markers, or all of a file that is not split.
#[derive(Clone)]
pub struct Case {
    /// The file's name, and the line where the case starts.
    pub name: String,
    pub text: String,
}

impl TestFile {
    /// Every file, in order of name.
    pub fn all() -> Vec<Self> {
        let (mut pending, mut files) = (vec![PathBuf::from(ROOT)], Vec::new());
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            } else if path.extension().is_some_and(|extension| extension == "mlir") {
                let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
                files.push(Self { path, text });
            } else {
                let is_hidden = path.file_name().unwrap().as_encoded_bytes().starts_with(b".");
                let has_test = path.with_extension("mlir").exists();
                assert!(is_hidden || has_test, "no test uses {}", path.display());
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files
    }

    /// What to call the test.
    pub fn name(&self) -> String {
        self.path.strip_prefix(ROOT).unwrap().with_extension("").display().to_string()
    }

    /// The cases, in order.
    pub fn cases(&self) -> Vec<Case> {
        let is_split = self.header().contains("-split-input-file");
        let mut line = 1;
        let case = |text: &str| {
            let name = format!("{}:{line}", self.name());
            line += text.matches('\n').count();
            Case { name, text: text.into() }
        };
        self.text.splitn(if is_split { usize::MAX } else { 1 }, SPLIT).map(case).collect()
    }

    /// The cases, if the file has no errors and is there to show syntax or encodings.
    pub fn samples(&self) -> Vec<Case> {
        let is_sample =
            self.text.starts_with("// ROUNDTRIP") || self.name().starts_with("bytecode");
        if is_sample { self.cases() } else { Vec::new() }
    }

    /// The flags on the first line.
    pub fn flags(&self) -> Result<Vec<String>, Failed> {
        match self.header().split_once(':').unwrap_or((self.header(), "")) {
            ("// RUN" | "// ROUNDTRIP", flags) => Ok(shlex::split(flags).ok_or("unclosed quote")?),
            _ => Err("the first line must be `// RUN: flags` or `// ROUNDTRIP[: flags]`".into()),
        }
    }

    fn header(&self) -> &str {
        self.text.lines().next().unwrap_or_default()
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
