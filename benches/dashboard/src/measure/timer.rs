//! Times commands and finds their peak memory.
//!
//! Linux starts a child's peak at its parent's, and this process holds whole modules. So a fresh
//! copy of it starts the commands: it reads a [`Task`] as JSON, and writes what they used.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use std::{env, thread};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use wait4::Wait4;

/// The hidden subcommand that calls [`serve`].
pub const COMMAND: &str = "timer";

/// One program, run once with each list of arguments.
#[derive(Serialize, Deserialize)]
pub struct Task {
    pub program: PathBuf,
    pub argument_lists: Vec<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
pub struct Usage {
    pub nanoseconds: f64,
    /// That of the largest process.
    pub peak_bytes: f64,
}

impl Task {
    pub fn run(&self) -> Result<Usage> {
        let mut timer = Command::new(env::current_exe()?);
        let mut timer = timer.arg(COMMAND).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        timer.stdin.take().expect("it is piped").write_all(&serde_json::to_vec(self)?)?;
        let answer: Result<Usage, String> =
            serde_json::from_slice(&timer.wait_with_output()?.stdout)?;
        answer.map_err(|error| anyhow!(error))
    }

    /// As many processes, which only print their version.
    pub fn start_up(&self) -> Task {
        let argument_lists = vec![vec!["--version".into()]; self.argument_lists.len()];
        Task { program: self.program.clone(), argument_lists }
    }

    /// Keeps one process on each core, as `xargs -P` does.
    fn run_here(&self) -> Result<Usage> {
        let next = AtomicUsize::new(0);
        let work = || -> Result<u64> {
            let mut peak = 0;
            while let Some(arguments) =
                self.argument_lists.get(next.fetch_add(1, Ordering::Relaxed))
            {
                peak = self.peak_of(arguments)?.max(peak);
            }
            Ok(peak)
        };
        let workers = super::machine::threads().min(self.argument_lists.len());
        let start = Instant::now();
        let peak = thread::scope(|scope| {
            let others: Vec<_> = (1..workers).map(|_| scope.spawn(work)).collect();
            others.into_iter().try_fold(work()?, |peak, other| {
                other.join().expect("a worker does not panic").map(|other| other.max(peak))
            })
        })?;
        Ok(Usage { nanoseconds: start.elapsed().as_nanos() as f64, peak_bytes: peak as f64 })
    }

    fn peak_of(&self, arguments: &[String]) -> Result<u64> {
        let name = self.program.file_name().unwrap_or_default().display();
        let mut command = Command::new(&self.program);
        command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().with_context(|| format!("cannot start {name}"))?;
        let mut errors = Vec::new();
        child.stderr.take().expect("it is piped").read_to_end(&mut errors)?;
        let exit = child.wait4()?;

        let errors = String::from_utf8_lossy(&errors);
        let first_error = errors.lines().next().unwrap_or_default();
        ensure!(exit.status.success(), "{name} failed ({}): {first_error:.300}", exit.status);
        Ok(exit.rusage.maxrss)
    }
}

/// The other side of [`Task::run`].
pub fn serve() -> Result<()> {
    let task: Task = serde_json::from_reader(io::stdin().lock())?;
    let answer = task.run_here().map_err(|error| format!("{error:#}"));
    crate::print(&serde_json::to_string(&answer)?)
}
