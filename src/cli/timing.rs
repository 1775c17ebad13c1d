//! Where the time went, in the form of MLIR's `--mlir-timing`.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use super::console::Stream;
use super::meter::Meter;

// Whether and how to show times.
#[derive(Args)]
#[command(next_help_heading = "Measuring")]
pub(super) struct TimingFlags {
    /// Show where the time went
    #[arg(long)]
    pub mlir_timing: bool,
    /// Show it as a tree (default) or as a list
    #[arg(long, value_name = "HOW")]
    #[arg(default_value = "tree", hide_default_value = true, hide_possible_values = true)]
    mlir_timing_display: Layout,
    /// Show it as text (default) or as json
    #[arg(long, value_name = "FORMAT")]
    #[arg(default_value = "text", hide_default_value = true, hide_possible_values = true)]
    mlir_output_format: Style,
}

/// Whether figures follow the pipeline, or are summed by name.
#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    #[value(alias = "pipeline")]
    Tree,
    List,
}

#[derive(ValueEnum, Clone, Copy)]
enum Style {
    Text,
    Json,
}

/// The time that each thread has spent on one thing.
#[derive(Clone, Default)]
pub(super) struct Timer(HashMap<ThreadId, Duration>);

/// A line of the report, with the lines that it is the sum of.
pub(super) struct Row {
    pub name: String,
    pub timer: Timer,
    pub children: Vec<Row>,
}

/// Times a run of a tool, if the flags ask for that.
pub(super) struct Stopwatch<'a> {
    flags: &'a TimingFlags,
    start: Instant,
    /// Reading and writing.
    phases: Mutex<[Timer; 2]>,
}

/// In seconds: the sum over all threads, and the most that one of them took.
#[derive(Clone, Copy)]
struct Times {
    user: f64,
    wall: f64,
}

impl TimingFlags {
    /// Those of a tool that has none.
    pub const OFF: Self = Self {
        mlir_timing: false,
        mlir_timing_display: Layout::Tree,
        mlir_output_format: Style::Text,
    };
}

impl Timer {
    /// Counts time that this thread has spent.
    pub fn add(&mut self, time: Duration) {
        *self.0.entry(thread::current().id()).or_default() += time;
    }

    fn merge(&mut self, other: &Timer) {
        other.0.iter().for_each(|(&thread, &time)| *self.0.entry(thread).or_default() += time);
    }

    fn longest(&self) -> Duration {
        self.0.values().copied().max().unwrap_or_default()
    }

    fn times(&self) -> Times {
        let sum: Duration = self.0.values().sum();
        Times { user: sum.as_secs_f64(), wall: self.longest().as_secs_f64() }
    }
}

impl<'a> Stopwatch<'a> {
    /// Whether the times are to be shown.
    pub fn is_on(&self) -> bool {
        self.flags.mlir_timing
    }

    /// Starts timing now.
    pub fn start(flags: &'a TimingFlags) -> Self {
        Self { flags, start: Instant::now(), phases: Mutex::default() }
    }

    /// Counts a file that this thread has worked on.
    pub fn add(&self, meter: &Meter) {
        if self.flags.mlir_timing {
            let [reading, writing] =
                &mut *self.phases.lock().unwrap_or_else(PoisonError::into_inner);
            reading.add(meter.reading);
            writing.add(meter.writing);
        }
    }

    /// Shows the report, with `passes` between reading and writing.
    pub fn show(self, passes: Vec<Row>, stream: &Stream) {
        if !self.flags.mlir_timing {
            return;
        }
        let wall = self.start.elapsed().as_secs_f64();
        let [reading, writing] = self.phases.into_inner().unwrap_or_else(PoisonError::into_inner);
        let phase = |name: &str, timer| Row { name: name.into(), timer, children: Vec::new() };
        let mut rows = vec![phase("Parser", reading)];
        rows.extend(passes);
        rows.push(phase("Output", writing));

        let sum = |of: fn(Times) -> f64| rows.iter().map(|row| of(row.timer.times())).sum::<f64>();
        let rest = (wall - sum(|times| times.wall)).max(0.0);
        let total = Times { user: sum(|times| times.user) + rest, wall };
        let totals = [("Rest", Times { user: rest, wall: rest }), ("Total", total)];
        if self.flags.mlir_timing_display == Layout::List {
            rows = by_name(rows);
        }
        match self.flags.mlir_output_format {
            Style::Text => {
                let mut text = heading("Execution time report");
                text += &format!("  Total Execution Time: {wall:.4} seconds\n\n");
                text += "  ----User Time----  ----Wall Time----  ----Name----\n";
                text.extend(rows.iter().map(|row| row.text(0, total)));
                text.extend(totals.map(|(name, times)| times.text(name, 0, total)));
                stream.say(text);
            }
            Style::Json => {
                let totals = totals.map(|(name, times)| times.json(name, total));
                let entries =
                    Value::from_iter(rows.iter().map(|row| row.json(total)).chain(totals));
                stream.say_line(format_args!("{entries:#}"));
            }
        }
    }
}

/// The banner of one of LLVM's reports.
pub(super) fn heading(title: &str) -> String {
    let rule = format!("==={}===\n", "-".repeat(73));
    format!("{rule}{:25}... {title} ...\n{rule}", "")
}

/// A row for each name at any depth, the slowest first.
fn by_name(mut pending: Vec<Row>) -> Vec<Row> {
    let mut merged = Vec::<Row>::new();
    while let Some(mut row) = pending.pop() {
        pending.append(&mut row.children);
        match merged.iter_mut().find(|known| known.name == row.name) {
            Some(known) => known.timer.merge(&row.timer),
            None => merged.push(row),
        }
    }
    merged.sort_by_key(|row| Reverse(row.timer.longest()));
    merged
}

impl Row {
    fn text(&self, depth: usize, total: Times) -> String {
        let mut text = self.timer.times().text(&self.name, depth, total);
        text.extend(self.children.iter().map(|child| child.text(depth + 1, total)));
        text
    }

    fn json(&self, total: Times) -> Value {
        let mut entry = self.timer.times().json(&self.name, total);
        entry["passes"] = self.children.iter().map(|child| child.json(total)).collect();
        entry
    }
}

impl Times {
    fn text(self, name: &str, depth: usize, total: Times) -> String {
        let column = |time: f64, total| format!("  {time:8.4} ({:5.1}%)", 100.0 * time / total);
        let (user, wall) = (column(self.user, total.user), column(self.wall, total.wall));
        format!("{user}{wall}  {}{name}\n", "  ".repeat(depth))
    }

    fn json(self, name: &str, total: Times) -> Value {
        let share =
            |time: f64, total| json!({"duration": time, "percentage": 100.0 * time / total});
        json!({"name": name, "user": share(self.user, total.user), "wall": share(self.wall, total.wall)})
    }
}
