//! Runs one job on Tessir and on its peer, and checks that they did the same work.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::inputs::{Input, Inputs, task};
use super::jobs::{Invocation, Job, Workload};
use super::timer::Usage;
use super::tools::Tools;
use crate::record::{Estimate, Failure, Race, Side};

/// A small file takes milliseconds, which are noisy and cheap, so it runs this many times as often.
const SMALL_FILE_REPEATS: u32 = 10;

pub struct Track<'a> {
    pub tools: &'a Tools,
    pub inputs: Inputs<'a>,
    pub folder: &'a Path,
    pub runs: u32,
    pub failures: Vec<Failure>,
}

impl Track<'_> {
    /// Runs Tessir, and its peer too if `with_peer` and it is installed.
    pub fn race(&mut self, job: &Job, size: usize, with_peer: bool) -> Option<Race> {
        let race = self.try_race(job, size, with_peer && self.tools.get(job.peer.tool).is_some());
        self.attempt(&job.id(), race)
    }

    /// Turns an error into one of the run's failures.
    pub fn attempt<T>(&mut self, name: &str, result: Result<T>) -> Option<T> {
        let keep = |error| {
            eprintln!("{name}: {error:#}");
            self.failures.push(Failure { name: name.into(), error: format!("{error:#}") });
        };
        result.map_err(keep).ok()
    }

    fn try_race(&mut self, job: &Job, size: usize, with_peer: bool) -> Result<Race> {
        let input = self.inputs.get(&job.workload, job.input, size)?;
        let [mut ours, mut theirs] = [&job.tessir, &job.peer].map(|invocation| Lane {
            tools: self.tools,
            invocation,
            input: &input,
            output: self.folder.join(invocation.tool.name()),
            usages: Vec::new(),
        });

        ours.run()?;
        let mut check = None;
        if with_peer {
            let text = |lane: &Lane| self.inputs.text(&lane.output, job.output);
            let verdict =
                theirs.run().and_then(|()| job.check.apply(&text(&ours)?, &text(&theirs)?));
            check = self.attempt(&job.id(), verdict);
        }
        // They take turns, so that a change in the machine's load falls on both.
        let repeats = if let Workload::SmallFile = job.workload { SMALL_FILE_REPEATS } else { 1 };
        for _ in 1..self.runs * repeats {
            ours.run()?;
            if check.is_some() {
                theirs.run()?;
            }
        }
        Ok(Race {
            job: job.name.clone(),
            workload: job.workload.name().into(),
            ops: input.ops,
            tessir: ours.side(),
            peer: check.is_some().then(|| theirs.side()),
            check,
        })
    }
}

/// One tool's part of a race.
struct Lane<'a> {
    tools: &'a Tools,
    invocation: &'a Invocation,
    input: &'a Input,
    output: PathBuf,
    usages: Vec<Usage>,
}

impl Lane<'_> {
    fn run(&mut self) -> Result<()> {
        // An old output takes time to replace, and could pass for a new one.
        if self.output.is_dir() {
            fs::remove_dir_all(&self.output)?;
        } else if self.output.exists() {
            fs::remove_file(&self.output)?;
        }
        if self.input.path.is_dir() {
            fs::create_dir(&self.output)?;
        }
        self.usages.push(task(self.tools, self.invocation, &self.input.path, &self.output)?.run()?);
        Ok(())
    }

    fn side(&self) -> Side {
        Side {
            tool: self.invocation.tool.name().into(),
            flags: self.invocation.flags.clone(),
            nanoseconds: Estimate::of(self.usages.iter().map(|usage| usage.nanoseconds)),
            peak_bytes: Estimate::of(self.usages.iter().map(|usage| usage.peak_bytes)),
        }
    }
}
