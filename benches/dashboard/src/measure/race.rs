//! Runs one job on Tessir and on its peer, and checks that they did the same work.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::inputs::{Input, Inputs, task};
use super::jobs::{Format, Invocation, Job, Workload};
use super::shaders::Census;
use super::timer::Usage;
use super::tools::Tools;
use crate::record::{Estimate, Failure, Group, Race, Side};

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
            job,
            invocation,
            input: &input,
            output: self.folder.join(invocation.tool.name()),
            usages: Vec::new(),
        });

        ours.run()?;
        let mut check = None;
        if with_peer {
            let text = |path: &Path| self.inputs.text(path, job.output.unwrap_or(Format::Text));
            let verdict =
                theirs.run().and_then(|()| job.check.apply([&ours.output, &theirs.output], text));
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
            group: job.workload.group(),
            ops: input.ops,
            tessir: ours.side()?,
            peer: check.is_some().then(|| theirs.side()).transpose()?,
            check,
        })
    }
}

/// One tool's part of a race.
struct Lane<'a> {
    tools: &'a Tools,
    job: &'a Job,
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
        let output = self.job.output.map(|_| self.output.as_path());
        let task = task(self.tools, self.invocation, &self.input.path, output)?;
        let mut usage = task.run()?;
        // A peer has no batches. It starts for each shader, which its library would not.
        if self.job.workload.group() == Group::Shaders && self.invocation.tool.is_peer() {
            usage.nanoseconds -= task.start_up().run()?.nanoseconds;
        }
        self.usages.push(usage);
        Ok(())
    }

    fn side(&self) -> Result<Side> {
        let census = self.job.has_size.then(|| Census::of(&self.output)).transpose()?;
        Ok(Side {
            tool: self.invocation.tool.name().into(),
            flags: self.invocation.flags.clone(),
            nanoseconds: Estimate::of(self.usages.iter().map(|usage| usage.nanoseconds)),
            peak_bytes: Estimate::of(self.usages.iter().map(|usage| usage.peak_bytes)),
            instructions: census.map(|census| census.instructions),
        })
    }
}
