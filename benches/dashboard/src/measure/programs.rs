//! Takes in what `scripts/race-programs.py` has measured, perhaps on another machine.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{Options, Part};
use crate::record::{Failure, Missing, Program, Times};

#[derive(Deserialize)]
struct Entry {
    summary: String,
    #[serde(default)]
    compile: Step,
    #[serde(default)]
    run: Step,
}

#[derive(Default, Deserialize)]
struct Step {
    #[serde(flatten)]
    times: Times,
    measured_on: Option<String>,
    errors: Vec<String>,
}

/// The chosen programs. The script's errors become failures.
pub fn load(
    options: &Options,
    missing: &mut Vec<Missing>,
    failures: &mut Vec<Failure>,
) -> Result<Vec<Program>> {
    let path = options.inputs.join("programs/results.json");
    if !options.has(Part::Programs) {
        return Ok(Vec::new());
    }
    if !path.exists() {
        missing.push(Missing {
            what: format!("The times of programs beside IREE are not in {}", path.display()),
            remedy: "scripts/make-inputs.py --only programs && \
                     scripts/race-programs.py compile && scripts/race-programs.py run"
                .into(),
        });
        return Ok(Vec::new());
    }
    let read = || anyhow::Ok(serde_json::from_slice(&fs::read(&path)?)?);
    let entries: BTreeMap<String, Entry> =
        read().with_context(|| format!("cannot use the results in {}", path.display()))?;

    let mut programs = Vec::new();
    for (name, Entry { summary, compile, run }) in entries {
        let id = format!("program/{name}");
        if options.selects(&id) {
            let errors = compile.errors.into_iter().chain(run.errors);
            failures.extend(errors.map(|error| Failure { name: id.clone(), error }));
            let (compile, measured_on, run) = (compile.times, run.measured_on, run.times);
            programs.push(Program { name, summary, measured_on, compile, run });
        }
    }
    Ok(programs)
}
