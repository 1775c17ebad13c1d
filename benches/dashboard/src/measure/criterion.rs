//! Runs the criterion benchmarks and reads what they leave.

use std::fs;
use std::io;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Options;
use crate::record::{Benchmark, Estimate};

/// The results are in the order in which criterion lists them.
pub fn run(program: &Path, options: &Options) -> Result<Vec<Benchmark>> {
    let home = tempfile::tempdir()?;
    let criterion = || {
        let mut command = Command::new(program);
        command.arg("--bench").env("CRITERION_HOME", home.path());
        command
    };
    let list = super::machine::output_of(criterion().arg("--list")).context("cannot list them")?;
    let names = list.lines().filter_map(|line| line.strip_suffix(": benchmark"));
    let names: Vec<&str> = names.filter(|name| options.selects(name)).collect();
    if names.is_empty() {
        return Ok(Vec::new());
    }

    let pattern = names.iter().map(|name| escape(name)).collect::<Vec<_>>().join("|");
    let (warm_up, time) = if options.quick { ("0.01", "0.05") } else { ("0.3", "1") };
    let output = criterion()
        .args(["--noplot", "--nresamples=1001", "--output-format=bencher"])
        .args(["--warm-up-time", warm_up, "--measurement-time", time, &format!("^({pattern})$")])
        .stdout(io::stderr())
        .output()?;
    let errors = String::from_utf8_lossy(&output.stderr);
    // Criterion warns of each benchmark that takes longer than it was given.
    let errors = errors.lines().filter(|line| !line.is_empty() && !line.starts_with("Warning:"));
    let error = errors.take(2).collect::<Vec<_>>().join(" ");
    ensure!(output.status.success(), "they failed ({}): {error}", output.status);

    let mut benchmarks = Vec::new();
    collect(home.path(), &mut benchmarks)?;
    benchmarks.sort_by_key(|benchmark| names.iter().position(|&name| name == benchmark.name));
    Ok(benchmarks)
}

/// A regular expression that matches just `name`.
fn escape(name: &str) -> String {
    name.chars().map(|character| format!(r"\x{{{:x}}}", u32::from(character))).collect()
}

fn collect(folder: &Path, benchmarks: &mut Vec<Benchmark>) -> Result<()> {
    #[derive(Deserialize)]
    struct Description {
        full_id: String,
        throughput: Value,
    }
    #[derive(Deserialize)]
    struct Samples {
        iters: Vec<f64>,
        times: Vec<f64>,
    }

    if folder.ends_with("new") && folder.join("sample.json").is_file() {
        let Description { full_id, throughput } = read(&folder.join("benchmark.json"))?;
        let Samples { iters, times } = read(&folder.join("sample.json"))?;
        ensure!(!times.is_empty() && times.len() == iters.len(), "{full_id} has no samples");
        let nanoseconds = Estimate::of(times.iter().zip(iters).map(|(time, count)| time / count));
        let ops = throughput["Elements"].as_u64().unwrap_or(1);
        benchmarks.push(Benchmark { name: full_id, ops, nanoseconds });
    } else if folder.is_dir() {
        for entry in fs::read_dir(folder)? {
            collect(&entry?.path(), benchmarks)?;
        }
    }
    Ok(())
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&fs::read(path)?)
        .with_context(|| format!("cannot read {}", path.display()))
}
