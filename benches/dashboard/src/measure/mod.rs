//! Makes a [`Run`]: builds the tools, then times the jobs, the sweeps and the library.

mod check;
mod criterion;
mod custom;
mod inputs;
mod jobs;
mod machine;
mod programs;
mod race;
mod shaders;
mod timer;
mod tools;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum, value_parser};

use self::inputs::Inputs;
pub use self::inputs::write_small_files;
use self::jobs::Job;
use self::race::Track;
pub use self::timer::{COMMAND as TIMER_COMMAND, serve as serve_timer};
use self::tools::{Tool, Tools};
use crate::record::{FORMAT, Group, Missing, Point, Race, Run, Sweep};
use crate::summary;
use crate::units::{self, Unit};

#[derive(Args)]
pub struct Options {
    /// Run only these parts
    #[arg(long, value_name = "PARTS", value_delimiter = ',')]
    only: Vec<Part>,
    /// Run only what has one of these texts in its name, such as print/ or /arith
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
    /// About how many ops each generated workload has [default: 300000, or 20000 if quick]
    #[arg(long, value_parser = value_parser!(u32).range(100..=20_000_000))]
    ops: Option<u32>,
    /// The generator's seed
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many times each command runs [default: 3, or 2 if quick]
    #[arg(long, value_parser = value_parser!(u32).range(1..=1000))]
    runs: Option<u32>,
    /// Take a rough look, with small generated workloads and few runs
    #[arg(long)]
    quick: bool,
    /// The folder that scripts/make-inputs.py has written
    #[arg(long, value_name = "DIR", default_value = "target/inputs")]
    inputs: PathBuf,
    /// Also run the files and pipelines in this JSON list
    #[arg(long, value_name = "FILE")]
    workloads: Option<PathBuf>,
    /// Do not run MLIR or SPIRV-Tools
    #[arg(long)]
    no_peers: bool,
    /// Use Tessir's tools in this folder instead of building them
    #[arg(long, value_name = "DIR")]
    tools: Option<PathBuf>,
    /// Use this criterion program instead of building benches/engine
    #[arg(long, value_name = "FILE")]
    benchmarks: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// The tools against MLIR, on what real compilers wrote
    Real,
    /// The optimizer and the validator against SPIRV-Tools, on real shaders
    Shaders,
    /// The results of scripts/race-programs.py, against IREE
    Programs,
    /// The tools against their peers, on generated workloads and on those of --workloads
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

    /// The chosen jobs whose inputs exist. Adds the others' inputs to `missing`.
    fn jobs(&self, missing: &mut Vec<Missing>) -> Result<Vec<Job>> {
        let custom = self.workloads.as_deref().map(custom::load).transpose()?.unwrap_or_default();
        let jobs = [
            self.select(Part::Real, jobs::real(&self.inputs)),
            self.select(Part::Shaders, jobs::shaders(&self.inputs)),
            self.select(Part::Jobs, [jobs::generated(), custom].concat()),
        ];
        let has_input = |job: &Job| job.workload.path().is_none_or(Path::exists);
        let (jobs, others): (Vec<_>, Vec<_>) = jobs.into_iter().flatten().partition(has_input);
        for (group, parts) in [(Group::Real, "modules kernels"), (Group::Shaders, "shaders")] {
            let lacking = others.iter().filter(|job| job.workload.group() == group);
            let names = Vec::from_iter(BTreeSet::from_iter(lacking.map(|job| job.workload.name())));
            if !names.is_empty() {
                let what = format!("{} ({})", summary::title(group), names.join(", "));
                missing.push(Missing {
                    what: format!("{what} are not in {}", self.inputs.display()),
                    remedy: format!("scripts/make-inputs.py --only {parts}"),
                });
            }
        }
        Ok(jobs)
    }

    /// Those of Tessir's programs that `jobs` and the library's part need.
    fn tools(&self, jobs: &[&Job]) -> Result<Tools> {
        let (mut tools, mut needed) = (Tools::default(), Vec::new());
        if !jobs.is_empty() {
            needed.extend(Tool::DRIVERS);
        }
        if jobs.iter().any(|job| job.tessir.tool == Tool::TessirSpirv) {
            needed.push(Tool::TessirSpirv);
        }
        if let Some(folder) = &self.tools {
            needed.iter().try_for_each(|&tool| tools.add(tool, &tool.path_in(folder, "")))?;
        }
        if let Some(program) = &self.benchmarks {
            tools.add(Tool::Benchmarks, program)?;
        }
        needed.extend(self.has(Part::Library).then_some(Tool::Benchmarks));
        tools.build(needed)?;
        Ok(tools)
    }
}

pub fn run(options: &Options) -> Result<Run> {
    let size = options.ops.unwrap_or(if options.quick { 20_000 } else { 300_000 }) as usize;
    let runs = options.runs.unwrap_or(if options.quick { 2 } else { 3 });
    let (mut missing, mut failures) = (Vec::new(), Vec::new());
    let jobs = options.jobs(&mut missing)?;
    let programs = programs::load(options, &mut missing, &mut failures)?;
    let [threads, growth] =
        [Part::Threads, Part::Growth].map(|part| options.select(part, jobs::swept()));
    let all_jobs: Vec<&Job> = jobs.iter().chain(&threads).chain(&growth).collect();

    let (date, commit) = (humantime::format_rfc3339_millis(SystemTime::now()), machine::commit());
    let mut tools = options.tools(&all_jobs)?;
    let mut peers = BTreeMap::new();
    if !all_jobs.is_empty() && !options.no_peers {
        peers = tools.find_peers();
        let wanted = BTreeSet::from_iter(jobs.iter().chain(&growth).map(|job| job.peer.tool));
        missing.extend(wanted.into_iter().filter(|&it| tools.get(it).is_none()).map(Tool::missing));
    }
    for missing in &missing {
        eprintln!("{missing}");
    }
    let scratch = tempfile::tempdir()?;
    let (tools, folder) = (&tools, scratch.path());
    let inputs = Inputs::new(tools, folder, options.seed);
    let mut track = Track { tools, inputs, folder, runs, failures };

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
    if all_jobs.is_empty() && programs.is_empty() && library.is_empty() && track.failures.is_empty()
    {
        if options.filter.is_empty() || !missing.is_empty() {
            bail!("there is nothing to measure");
        }
        bail!("no benchmark has {:?} in its name", options.filter.join("\" or \""));
    }
    Ok(Run {
        format: FORMAT,
        date: date.to_string(),
        commit,
        machine: machine::describe(),
        seed: options.seed,
        runs,
        peers,
        jobs,
        threads,
        growth,
        library,
        programs,
        failures: track.failures,
        missing,
    })
}

fn announce(race: &Race) {
    let (name, time) = (race.id(), race.tessir.nanoseconds);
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
