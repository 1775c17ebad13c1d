//! Makes a [`Run`]: builds the tools, then times the jobs, the sweeps and the library.

mod check;
mod criterion;
mod custom;
mod inputs;
mod jobs;
mod machine;
mod race;
mod timer;
mod tools;

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum, value_parser};

use self::inputs::Inputs;
pub use self::inputs::write_small_files;
use self::jobs::Job;
use self::race::Track;
pub use self::timer::{COMMAND as TIMER_COMMAND, serve as serve_timer};
use self::tools::{Tool, Tools};
use crate::record::{FORMAT, Point, Race, Run, Sweep};
use crate::units::{self, Unit};

#[derive(Args)]
pub struct Options {
    /// Run only these parts
    #[arg(long, value_name = "PARTS", value_delimiter = ',')]
    only: Vec<Part>,
    /// Run only what has one of these texts in its name, such as print/ or /arith
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
    /// About how many ops each workload has [default: 300000, or 20000 if quick]
    #[arg(long, value_parser = value_parser!(u32).range(100..=20_000_000))]
    ops: Option<u32>,
    /// The generator's seed
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many times each command runs [default: 3, or 2 if quick]
    #[arg(long, value_parser = value_parser!(u32).range(1..=1000))]
    runs: Option<u32>,
    /// Take a rough look, with small workloads and few runs
    #[arg(long)]
    quick: bool,
    /// Also run the files and pipelines in this JSON list
    #[arg(long, value_name = "FILE")]
    workloads: Option<PathBuf>,
    /// Do not run MLIR or SPIRV-Tools
    #[arg(long)]
    no_peers: bool,
    /// Use the tessir-opt and tessir-translate in this folder instead of building them
    #[arg(long, value_name = "DIR")]
    tools: Option<PathBuf>,
    /// Use this criterion program instead of building benches/engine
    #[arg(long, value_name = "FILE")]
    benchmarks: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// The tools against their peers
    Jobs,
    /// Scaling with threads
    Threads,
    /// Growth with size
    Growth,
    /// The criterion benchmarks
    Library,
}

impl Options {
    fn has(&self, part: Part) -> bool {
        self.only.is_empty() || self.only.contains(&part)
    }

    fn selects(&self, name: &str) -> bool {
        self.filter.is_empty() || self.filter.iter().any(|text| name.contains(text))
    }

    fn select(&self, part: Part, mut jobs: Vec<Job>) -> Vec<Job> {
        jobs.retain(|job| self.has(part) && self.selects(&job.id()));
        jobs
    }

    fn tools(&self, needs_drivers: bool) -> Result<Tools> {
        let (mut tools, mut needed) = (Tools::default(), Vec::new());
        if let Some(folder) = &self.tools {
            Tool::DRIVERS
                .iter()
                .try_for_each(|&tool| tools.add(tool, &tool.path_in(folder, "")))?;
        }
        if let Some(program) = &self.benchmarks {
            tools.add(Tool::Benchmarks, program)?;
        }
        needed.extend(Tool::DRIVERS.into_iter().filter(|_| needs_drivers));
        needed.extend(self.has(Part::Library).then_some(Tool::Benchmarks));
        tools.build(needed)?;
        Ok(tools)
    }
}

pub fn run(options: &Options) -> Result<Run> {
    let size = options.ops.unwrap_or(if options.quick { 20_000 } else { 300_000 }) as usize;
    let runs = options.runs.unwrap_or(if options.quick { 2 } else { 3 });
    let custom = options.workloads.as_deref().map(custom::load).transpose()?;
    let jobs = options.select(Part::Jobs, [jobs::all(), custom.unwrap_or_default()].concat());
    let [threads, growth] =
        [Part::Threads, Part::Growth].map(|part| options.select(part, jobs::swept()));
    let needs_drivers = jobs.len() + threads.len() + growth.len() > 0;

    let (date, commit) = (humantime::format_rfc3339_millis(SystemTime::now()), machine::commit());
    let mut tools = options.tools(needs_drivers)?;
    let peers = (needs_drivers && !options.no_peers).then(|| tools.find_peers());
    let scratch = tempfile::tempdir()?;
    let (tools, folder) = (&tools, scratch.path());
    let inputs = Inputs::new(tools, folder, options.seed);
    let mut track = Track { tools, inputs, folder, runs, failures: Vec::new() };

    let jobs =
        jobs.iter().filter_map(|job| track.race(job, size, true).inspect(announce)).collect();
    let threads = threads.iter().map(|job| sweep_threads(&mut track, job, size)).collect();
    let growth = growth.iter().map(|job| sweep_sizes(&mut track, job, size)).collect();
    let program = tools.get(Tool::Benchmarks).filter(|_| options.has(Part::Library));
    let library = program
        .and_then(|program| {
            track.attempt("criterion's benchmarks", criterion::run(program, options))
        })
        .unwrap_or_default();
    ensure!(
        needs_drivers || !library.is_empty() || !track.failures.is_empty(),
        "no benchmark has {:?} in its name",
        options.filter.join("\" or \"")
    );
    Ok(Run {
        format: FORMAT,
        date: date.to_string(),
        commit,
        machine: machine::describe(),
        seed: options.seed,
        runs,
        peers: peers.unwrap_or_default(),
        jobs,
        threads,
        growth,
        library,
        failures: track.failures,
    })
}

fn announce(race: &Race) {
    let (name, time) = (format!("{}/{}", race.job, race.workload), race.tessir.nanoseconds);
    let speedup = race.speedup().map(units::times).unwrap_or_default();
    eprintln!("{name:40} {:>14} {speedup:>7}", Unit::Nanoseconds.with_noise(time));
}

/// Tessir alone, on each power of two and on all cores.
fn sweep_threads(track: &mut Track, job: &Job, size: usize) -> Sweep {
    let cores = machine::threads();
    let counts = (0..).map(|power| 1 << power).take_while(|&count| count < cores).chain([cores]);
    let points = counts.filter_map(|count| {
        let mut job = job.clone();
        job.tessir.flags.extend(["-j".into(), count.to_string()]);
        Some(point(count as u64, track.race(&job, size, false)?))
    });
    sweep("threads", job, points)
}

fn sweep_sizes(track: &mut Track, job: &Job, size: usize) -> Sweep {
    let sizes = [64, 16, 4, 1].into_iter().map(|divisor| size / divisor).filter(|&ops| ops >= 100);
    let races = sizes.filter_map(|size| track.race(job, size, true));
    sweep("sizes", job, races.map(|race| point(race.ops, race)))
}

fn sweep(over: &str, job: &Job, points: impl Iterator<Item = Point>) -> Sweep {
    eprintln!("{} over {over}", job.id());
    Sweep { job: job.name.clone(), workload: job.workload.name().into(), points: points.collect() }
}

fn point(at: u64, race: Race) -> Point {
    Point { at, tessir: race.tessir.nanoseconds, peer: race.peer.map(|peer| peer.nanoseconds) }
}
