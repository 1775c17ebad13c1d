//! Running Tessir's tools in this process, and Khronos's beside it.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use tessir::cli::{Captured, Opt, Translate};
use tessir::dialect::spirv::opcode;

/// The output of `tessir-translate`, or its errors.
pub fn translate(flags: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
    outcome(Translate::new(tessir::context()).capture(flags, input))
}

/// The output of `tessir-opt`, or its errors.
pub fn opt(flags: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
    outcome(Opt::new(tessir::context(), tessir::passes::registry()).capture(flags, input))
}

fn outcome(run: Captured) -> Result<Vec<u8>, String> {
    if run.success { Ok(run.stdout) } else { Err(String::from_utf8_lossy(&run.stderr).into()) }
}

/// Runs a tool of Khronos's where the file `in` holds `input`. Gives the file `out`, if `args`
/// name it, or its errors.
pub fn khronos(tool: &str, args: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in"), input).unwrap();
    let bin = env::var_os("SPIRV_TOOLS").map(|prefix| PathBuf::from(prefix).join("bin"));
    let run =
        Command::new(bin.unwrap_or_default().join(tool)).args(args).current_dir(&folder).output();
    let run = run.unwrap_or_else(|error| panic!("cannot run {tool}: {error}"));
    if !run.status.success() {
        return Err(String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).into());
    }
    if !args.contains(&"out") {
        return Ok(Vec::new());
    }
    Ok(fs::read(folder.path().join("out"))
        .unwrap_or_else(|error| panic!("{tool}'s output: {error}")))
}

/// The words of a little-endian binary.
pub fn words(binary: &[u8]) -> Vec<u32> {
    binary.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

/// The opcode of each instruction in the functions of `binary`, other than `OpLine` and `OpNoLine`.
pub fn opcodes(binary: &[u8]) -> Vec<u32> {
    let words = words(binary);
    let starts = std::iter::successors(Some(5), |&at| Some(at + (*words.get(at)? >> 16) as usize));
    let all = starts.map_while(|at| Some(words.get(at)? & 0xffff));
    all.skip_while(|&it| it != opcode::Function)
        .filter(|&it| it != opcode::Line && it != opcode::NoLine)
        .collect()
}

/// How many of those there are.
pub fn instruction_count(binary: &[u8]) -> usize {
    opcodes(binary).len()
}

/// The name and text of each file in a folder beside this one, in order of name.
pub fn files(folder: &str) -> Vec<(String, String)> {
    let entries = fs::read_dir(PathBuf::from("tests/spirv").join(folder)).unwrap();
    let read = |path: PathBuf| (path.display().to_string(), fs::read_to_string(path).unwrap());
    let mut files: Vec<_> = entries.map(|entry| read(entry.unwrap().path())).collect();
    assert!(!files.is_empty(), "{folder} is empty");
    files.sort();
    files
}
