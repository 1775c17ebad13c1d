//! The history folder, which has one JSON file for each run.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::record::{CUSTOM_JOB, FORMAT, Group, Run};

/// The runs in `folder`, oldest first.
pub fn load(folder: &Path) -> Result<Vec<Run>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()));
    let mut runs = Vec::new();
    for entry in entries? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "json") {
            runs.push(read(&path)?);
        }
    }
    runs.sort_by_cached_key(|run| (humantime::parse_rfc3339(&run.date).ok(), run.commit.clone()));
    Ok(runs)
}

pub fn read(path: &Path) -> Result<Run> {
    let text = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    parse(&text).with_context(|| format!("{} is not a run", path.display()))
}

fn parse(text: &[u8]) -> Result<Run> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u64,
    }
    let Versioned { format } = serde_json::from_slice(text)?;
    ensure!(format == FORMAT, "it has format {format}, and this tool reads format {FORMAT}");
    let mut run: Run = serde_json::from_slice(text)?;
    // A run need not state its groups.
    for race in run.jobs.iter_mut().filter(|race| race.job == CUSTOM_JOB) {
        race.group = Group::Custom;
    }
    humantime::parse_rfc3339(&run.date).with_context(|| format!("bad date {:?}", run.date))?;
    Ok(run)
}

/// Adds a file in one step, so that an interruption leaves the history readable.
pub fn save(folder: &Path, run: &Run) -> Result<()> {
    let path = folder.join(format!("{}-{}.json", run.date.replace(':', ""), run.commit));
    let partial = path.with_extension("partial");
    crate::write(&partial, &serde_json::to_string_pretty(run)?)?;
    fs::rename(&partial, &path).with_context(|| format!("cannot write {}", path.display()))
}

/// The runs that can be compared with the last one.
pub fn of_last_machine(runs: &[Run]) -> Vec<Run> {
    let machine = runs.last().map(|run| &run.machine);
    runs.iter().filter(|run| Some(&run.machine) == machine).cloned().collect()
}
