//! The user's own files and pipelines, listed in a JSON file.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::check::Check;
use super::jobs::{Format, Invocation, Job, Workload};
use super::tools::Tool;
use crate::record::CUSTOM_JOB;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: String,
    /// Relative to the list.
    file: PathBuf,
    pipeline: Option<String>,
    #[serde(default)]
    flags: Vec<String>,
    /// The percentage of ops by which the results may differ.
    tolerance: Option<f64>,
}

pub fn load(list: &Path) -> Result<Vec<Job>> {
    let read = || {
        let entries: Vec<Entry> = serde_json::from_slice(&fs::read(list)?)?;
        let mut names = HashSet::new();
        for Entry { name, .. } in &entries {
            ensure!(names.insert(name), "two are named {name:?}");
        }
        let folder = list.parent().unwrap_or(list);
        entries.into_iter().map(|entry| job(entry, folder)).collect::<Result<_>>()
    };
    read().with_context(|| format!("cannot use the workloads in {}", list.display()))
}

fn job(Entry { name, file, pipeline, mut flags, tolerance }: Entry, folder: &Path) -> Result<Job> {
    let is_line = !name.trim().is_empty() && !name.contains(char::is_control);
    ensure!(is_line, "the name {name:?} is not a line of text");
    let file = std::path::absolute(folder.join(file))?;
    ensure!(file.is_file(), "{name:?} needs {}, which is not a file", file.display());
    ensure!(tolerance.is_none_or(|percent| percent >= 0.0), "{name:?} has a negative tolerance");

    flags.extend(pipeline.map(|pipeline| format!("--pass-pipeline={pipeline}")));
    let emits_bytecode = flags.iter().any(|flag| flag.trim_start_matches('-') == "emit-bytecode");
    Ok(Job {
        name: CUSTOM_JOB.into(),
        workload: Workload::File(name, file),
        input: Format::Text,
        output: Some(if emits_bytecode { Format::Bytecode } else { Format::Text }),
        tessir: Invocation { tool: Tool::TessirOpt, flags: flags.clone() },
        peer: Invocation { tool: Tool::MlirOpt, flags },
        check: tolerance.map_or(Check::SAME_OPS, |percent| Check::Ops(percent / 100.0)),
        has_size: false,
    })
}
