//! Follows each of Tessir's figures from run to run, and finds the changes beyond the noise.

use std::collections::HashMap;
use std::fmt::Write;

use anyhow::{Result, ensure};

use crate::record::{Estimate, Run, Side};
use crate::units::{self, Unit};

/// A figure of Tessir's, for which less is better.
pub struct Metric {
    pub key: Key,
    pub value: Estimate,
}

/// Figures can be compared if their keys are equal.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    pub name: String,
    pub unit: Unit,
    ops: u64,
    seed: Option<u64>,
}

pub fn metrics(run: &Run) -> Vec<Metric> {
    let library = run.library.iter().map(|benchmark| {
        let (name, ops) = (benchmark.name.clone(), benchmark.ops);
        let unit = if ops > 1 { Unit::NanosecondsPerOp } else { Unit::Nanoseconds };
        Metric { key: Key { name, unit, ops, seed: None }, value: benchmark.per_op() }
    });
    let jobs = run.jobs.iter().flat_map(|race| {
        let Side { nanoseconds, peak_bytes, instructions, .. } = race.tessir;
        let size = instructions.map(|count| (Unit::Instructions, Estimate::of([count as f64])));
        let figures = [(Unit::Nanoseconds, nanoseconds), (Unit::Bytes, peak_bytes)];
        figures.into_iter().chain(size).map(|(unit, value)| {
            let key = Key { name: race.id(), unit, ops: race.ops, seed: Some(run.seed) };
            Metric { key, value }
        })
    });
    library.chain(jobs).collect()
}

impl Key {
    /// Whether criterion measured it.
    pub fn is_library(&self) -> bool {
        self.seed.is_none()
    }

    /// A name that tells a job's memory and size from its time.
    pub fn title(&self) -> String {
        match self.unit {
            Unit::Bytes => format!("{} (memory)", self.name),
            Unit::Instructions => format!("{} (size)", self.name),
            Unit::Nanoseconds | Unit::NanosecondsPerOp => self.name.clone(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Regression,
    Improvement,
    Unchanged,
}

/// One figure in each run that has it.
pub struct Series {
    pub key: Key,
    pub samples: Vec<Sample>,
}

pub struct Sample {
    /// The index of the run.
    pub run: usize,
    pub value: Estimate,
    /// The change from the sample before, as a share of it.
    pub change: Option<f64>,
    pub verdict: Verdict,
}

impl Series {
    pub fn last(&self) -> &Sample {
        self.samples.last().expect("a series starts with a sample")
    }

    /// Whether the last of `runs` has the figure, and an earlier one has it too.
    pub fn is_compared_in(&self, runs: &[Run]) -> bool {
        self.samples.len() > 1 && self.last().run + 1 == runs.len()
    }

    fn push(&mut self, run: usize, value: Estimate, threshold: f64) {
        let before = self.samples.last().map(|sample| sample.value);
        let change = before.map(|before| value.median / before.median - 1.0);
        let verdict = match before.zip(change) {
            Some((before, change)) if change > threshold && value.low() > before.high() => {
                Verdict::Regression
            }
            Some((before, change)) if change < -threshold && value.high() < before.low() => {
                Verdict::Improvement
            }
            _ => Verdict::Unchanged,
        };
        self.samples.push(Sample { run, value, change, verdict });
    }
}

/// Every figure in `runs`. A change counts if it is above `threshold` and the two bands of noise
/// do not meet.
pub fn series(runs: &[Run], threshold: f64) -> Vec<Series> {
    let (mut all, mut places) = (Vec::new(), HashMap::new());
    for (index, run) in runs.iter().enumerate() {
        for Metric { key, value } in metrics(run) {
            let place = *places.entry(key.clone()).or_insert_with(|| {
                all.push(Series { key, samples: Vec::new() });
                all.len() - 1
            });
            all[place].push(index, value, threshold);
        }
    }
    all
}

/// Prints what changed in the last of `runs`, and returns whether nothing got worse.
pub fn report(runs: &[Run], threshold: f64) -> Result<bool> {
    let mut all = series(runs, threshold);
    all.retain(|series| series.is_compared_in(runs));
    ensure!(
        !all.is_empty(),
        "nothing to compare: it takes two runs of a benchmark with one machine, size and seed"
    );
    let (first, last) = (&runs[0], &runs[runs.len() - 1]);
    if first.machine != last.machine {
        eprintln!("warning: the machines differ: {} and {}", first.machine, last.machine);
    }

    let (mut text, mut regressions) = (String::new(), 0);
    for Series { key, samples } in &all {
        let [.., old, new] = samples.as_slice() else { continue };
        let word = match new.verdict {
            Verdict::Regression => "REGRESSION",
            Verdict::Improvement => "improvement",
            Verdict::Unchanged => continue,
        };
        regressions += usize::from(new.verdict == Verdict::Regression);
        let [from, to] = [old, new].map(|sample| key.unit.with_noise(sample.value));
        let change = new.change.map(units::change).unwrap_or_default();
        writeln!(text, "{word:11} {}: {from} to {to} ({change})", key.title())?;
    }
    for failure in &last.failures {
        writeln!(text, "{:11} {}", "FAILURE", failure.name)?;
    }
    writeln!(text, "{regressions} of {} figures got worse beyond the noise", all.len())?;
    crate::print(&text)?;
    Ok(regressions == 0 && last.failures.is_empty())
}
