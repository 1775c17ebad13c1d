//! Runs Tessir's benchmarks, keeps their results in a history folder and shows them on one page.
//!
//! [`measure`] makes a [`record::Run`], and everything else is made from runs.

mod compare;
mod export;
mod history;
mod measure;
mod page;
mod record;
mod summary;
mod units;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Args, Parser, Subcommand};
use tessir_workloads::{SHAPES, SMALL_FILE_OPS};

use crate::record::Run;

/// Runs Tessir's benchmarks and shows them on one HTML page.
///
/// The exit status is 1 for a failed job, a failed check or a regression that `compare` finds, and 2
/// for any other error.
#[derive(Parser)]
#[command(args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: measure::Options,
    #[command(flatten)]
    report: Report,
}

#[derive(Subcommand)]
enum Command {
    /// Write the page and the exports for the history's last run, without measuring
    Render(Report),
    /// Compare the history's last run with those before it, or two files; fail on a regression
    Compare {
        /// The file of the earlier run
        #[arg(requires = "new")]
        old: Option<PathBuf>,
        /// The file of the later run
        new: Option<PathBuf>,
        #[command(flatten)]
        past: Past,
    },
    /// Write a workload
    Generate {
        #[arg(value_parser = shape_names())]
        shape: String,
        /// About how many ops it has
        #[arg(long, default_value_t = 1_000_000)]
        ops: usize,
        /// The generator's seed
        #[arg(long, default_value_t = 1)]
        seed: u64,
        /// The file, or for small-files the folder
        #[arg(short)]
        output: PathBuf,
    },
    #[command(name = measure::TIMER_COMMAND, hide = true)]
    Timer,
}

#[derive(Args)]
struct Past {
    /// The folder that holds one file for each run
    #[arg(long, value_name = "DIR", default_value = "benches/history")]
    history: PathBuf,
    /// The least change that counts, however low the noise
    #[arg(long, value_name = "PERCENT", default_value = "5", value_parser = percentage)]
    threshold: f64,
}

#[derive(Args)]
struct Report {
    /// The folder for the page and the exports
    #[arg(long, value_name = "DIR", default_value = "target/dashboard")]
    out: PathBuf,
    #[command(flatten)]
    past: Past,
}

fn shape_names() -> PossibleValuesParser {
    let shapes = SHAPES.iter().map(|shape| PossibleValue::new(shape.name).help(shape.summary));
    let folder = PossibleValue::new("small-files").help("A folder of files of about 100 ops");
    PossibleValuesParser::new(shapes.chain([folder]))
}

fn percentage(text: &str) -> Result<f64> {
    match text.parse::<f64>() {
        Ok(percent) if percent.is_finite() && percent >= 0.0 => Ok(percent / 100.0),
        _ => bail!("expected a number that is not negative"),
    }
}

fn main() -> ExitCode {
    match execute(Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// Returns whether the results are good.
fn execute(Arguments { command, options, report }: Arguments) -> Result<bool> {
    match command {
        None => {
            // A bad folder or history should not cost a whole measurement.
            create_folder(&report.past.history)?;
            create_folder(&report.out)?;
            let mut runs = history::load(&report.past.history)?;
            let run = measure::run(&options)?;
            let is_good = run.failures.is_empty();
            history::save(&report.past.history, &run)?;
            runs.push(run);
            publish(&runs, &report)?;
            return Ok(is_good);
        }
        Some(Command::Render(report)) => publish(&history::load(&report.past.history)?, &report)?,
        Some(Command::Compare { old, new, past }) => {
            let runs = match old.zip(new) {
                Some((old, new)) => vec![history::read(&old)?, history::read(&new)?],
                None => history::of_last_machine(&history::load(&past.history)?),
            };
            return compare::report(&runs, past.threshold);
        }
        Some(Command::Generate { shape, ops, seed, output }) => {
            match SHAPES.iter().find(|known| known.name == shape) {
                Some(shape) => write(&output, &shape.generate(ops, seed))?,
                None => {
                    _ = measure::write_small_files(&output, ops.div_ceil(SMALL_FILE_OPS), seed)?
                }
            }
        }
        Some(Command::Timer) => measure::serve_timer()?,
    }
    Ok(true)
}

/// Writes the page and the exports for the last of `runs`, and prints its results.
fn publish(runs: &[Run], Report { out, past }: &Report) -> Result<()> {
    let run = runs.last().with_context(|| format!("{} has no runs", past.history.display()))?;
    let table = export::markdown(run);
    create_folder(out)?;
    write(&out.join("index.html"), &page::render(run, runs, past.threshold))?;
    write(&out.join("speedup.svg"), &page::headline(run))?;
    write(&out.join("results.md"), &table)?;
    write(&out.join("github-action-benchmark.json"), &export::github_action_benchmark(run))?;
    write(&out.join("bencher.json"), &export::bencher(run))?;
    print(&table)?;
    eprintln!("The page is {}", out.join("index.html").display());
    Ok(())
}

fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot create {}", path.display()))
}

fn write(path: &Path, text: &str) -> Result<()> {
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}

/// Writes to standard output, which its reader may have closed.
fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
