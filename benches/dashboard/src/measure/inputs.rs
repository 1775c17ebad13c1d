//! The files that jobs read, each made once, and their outputs as text.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tessir_workloads::{ARITH, SMALL_FILE_OPS, small_files};

use super::check::op_names;
use super::jobs::{Format, Invocation, Workload};
use super::shaders::Census;
use super::timer::Task;
use super::tools::{Tool, Tools};

/// A batch has a file for this many ops of the other workloads, so that its peer, which starts once
/// for each file, takes about as long as on those.
const OPS_PER_BATCH_FILE: usize = 1000;

#[derive(Clone)]
pub struct Input {
    /// A file or a folder.
    pub path: PathBuf,
    pub ops: u64,
}

pub struct Inputs<'a> {
    tools: &'a Tools,
    folder: &'a Path,
    seed: u64,
    made: HashMap<PathBuf, u64>,
}

impl<'a> Inputs<'a> {
    pub fn new(tools: &'a Tools, folder: &'a Path, seed: u64) -> Self {
        Self { tools, folder, seed, made: HashMap::new() }
    }

    pub fn get(&mut self, workload: &Workload, format: Format, size: usize) -> Result<Input> {
        let extension = match format {
            Format::Text => "mlir",
            Format::Bytecode => "mlirbc",
            Format::Spirv => "spv",
        };
        let path = match (format, workload) {
            (Format::Text, Workload::File(_, path) | Workload::Real(_, path))
            | (_, Workload::Shaders(_, path)) => path.clone(),
            _ => self.folder.join(format!("{}-{size}.{extension}", workload.name())),
        };
        if let Some(&ops) = self.made.get(&path) {
            return Ok(Input { path, ops });
        }
        let ops = match (format, workload) {
            (_, Workload::Shaders(..)) => Census::of(&path)?.instructions,
            (Format::Text, Workload::Real(..)) => {
                op_names(&self.text(&path, Format::Text)?).count() as u64
            }
            (Format::Text, Workload::Generated(shape)) => {
                write_module(&path, &shape.generate(size, self.seed))?
            }
            (Format::Text, Workload::SmallFile) => {
                write_module(&path, &ARITH.generate(SMALL_FILE_OPS, self.seed))?
            }
            (Format::Text, Workload::SmallFiles) => {
                write_small_files(&path, size.div_ceil(OPS_PER_BATCH_FILE), self.seed)?
            }
            // Reading it as bytecode goes through the printer, which puts each op on a line.
            (Format::Text, Workload::File(..)) => {
                op_names(&self.text(&path, Format::Bytecode)?).count() as u64
            }
            (Format::Bytecode | Format::Spirv, _) => {
                let text = self.get(workload, Format::Text, size)?;
                let encoder = match format {
                    Format::Spirv => Invocation::new(Tool::TessirTranslate, "--serialize-spirv"),
                    _ => Invocation::new(
                        Tool::TessirOpt,
                        "--emit-bytecode --allow-unregistered-dialect",
                    ),
                };
                task(self.tools, &encoder, &text.path, Some(&path))?.run()?;
                text.ops
            }
        };
        self.made.insert(path.clone(), ops);
        Ok(Input { path, ops })
    }

    /// The text of a file, or of all the files in a folder. Tessir decodes binaries.
    pub fn text(&self, path: &Path, format: Format) -> Result<String> {
        let decoder = match format {
            _ if path.is_dir() => {
                return files_in(path)?.iter().map(|file| self.text(file, format)).collect();
            }
            Format::Text => {
                let bytes = fs::read(path).context("a tool succeeded but left no output")?;
                return Ok(String::from_utf8_lossy(&bytes).into_owned());
            }
            Format::Bytecode => Invocation::new(Tool::TessirOpt, "--allow-unregistered-dialect"),
            Format::Spirv => Invocation::new(Tool::TessirTranslate, "--deserialize-spirv"),
        };
        let decoded = self.folder.join("decoded.mlir");
        task(self.tools, &decoder, path, Some(&decoded))?.run()?;
        self.text(&decoded, Format::Text)
    }
}

/// What turns `input` into `output`. For a folder, Tessir runs once and a peer once for each file.
pub fn task(
    tools: &Tools,
    invocation: &Invocation,
    input: &Path,
    output: Option<&Path>,
) -> Result<Task> {
    let Invocation { tool, flags } = invocation;
    let program = tools.get(*tool).with_context(|| format!("{} is missing", tool.name()))?.into();
    let arguments = |input: &Path, flag: &str, output: Option<&Path>| {
        let mut arguments = flags.clone();
        arguments.push(input.display().to_string());
        if let Some(output) = output {
            arguments.extend([flag.into(), output.display().to_string()]);
        }
        arguments
    };
    let argument_lists = if !input.is_dir() {
        vec![arguments(input, "-o", output)]
    } else if tool.is_peer() {
        let mirrored = |file: &Path| Some(output?.join(file.file_name()?));
        let files = files_in(input)?;
        files.iter().map(|file| arguments(file, "-o", mirrored(file).as_deref())).collect()
    } else {
        vec![arguments(input, "--output-dir", output)]
    };
    Ok(Task { program, argument_lists })
}

pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Returns the number of ops.
fn write_module(path: &Path, text: &str) -> Result<u64> {
    crate::write(path, text)?;
    Ok(op_names(text).count() as u64)
}

/// Returns the number of ops.
pub fn write_small_files(folder: &Path, count: usize, seed: u64) -> Result<u64> {
    crate::create_folder(folder)?;
    small_files(count, seed).map(|(name, text)| write_module(&folder.join(name), &text)).sum()
}
