//! A run in the formats of other tools.

use serde_json::{Value, json};

use crate::compare::{Metric, metrics};
use crate::record::{Race, Run, Side};
use crate::summary::against_mlir;
use crate::units::{self, Unit};

/// For github-action-benchmark's `customSmallerIsBetter`.
pub fn github_action_benchmark(run: &Run) -> String {
    let entries = metrics(run).into_iter().map(|Metric { key, value }| {
        json!({
            "name": key.title(),
            "unit": key.unit.symbol(),
            "value": value.median,
            "range": format!("± {:.2}", value.median * value.noise),
            "extra": run.machine.to_string(),
        })
    });
    format!("{:#}\n", Value::from_iter(entries))
}

/// In the Bencher Metric Format, for Bencher's `json` adapter.
pub fn bencher(run: &Run) -> String {
    let mut benchmarks = json!({});
    for Metric { key, value } in metrics(run) {
        let measure = match key.unit {
            Unit::Nanoseconds => "latency",
            Unit::NanosecondsPerOp => "latency-per-op",
            Unit::Bytes => "peak-memory",
        };
        benchmarks[key.name][measure] =
            json!({"value": value.median, "lower_value": value.low(), "upper_value": value.high()});
    }
    format!("{benchmarks:#}\n")
}

/// The results as Markdown tables.
pub fn markdown(run: &Run) -> String {
    let mut text = format!(
        "Commit {} on {}. Seed {}, median of {} runs.\n",
        run.commit, run.machine, run.seed, run.runs
    );
    let heading = "Job|Workload|Ops|Tessir|Peer|Times as fast|Tessir's peak|Peer's peak";
    text += &table(heading, run.jobs.iter().map(race_row));
    if let Some((speed, memory)) =
        against_mlir(run, Race::speedup).zip(against_mlir(run, Race::memory_ratio))
    {
        text += &format!(
            "\nAgainst MLIR on large modules, the geometric means are {:.1} times as fast and {:.1} \
             times less memory.\n",
            speed.mean, memory.mean
        );
    }

    for (unit, sweeps) in [("Threads", &run.threads), ("Ops", &run.growth)] {
        let rows = sweeps.iter().flat_map(|sweep| {
            sweep.points.iter().map(|point| {
                let (at, time) = (point.at as f64, Unit::Nanoseconds.with_noise(point.tessir));
                vec![sweep.job.clone(), sweep.workload.clone(), units::count(at), time]
            })
        });
        text += &table(&format!("Job|Workload|{unit}|Tessir"), rows);
    }
    let library = metrics(run).into_iter().filter(|metric| metric.key.is_library());
    let rows = library.map(|Metric { key, value }| vec![key.name, key.unit.with_noise(value)]);
    text += &table("Library|Time", rows);
    let rows = run.failures.iter().map(|failure| vec![failure.name.clone(), failure.error.clone()]);
    text + &table("Failure|Error", rows)
}

fn race_row(race: &Race) -> Vec<String> {
    let time = |side: &Side| Unit::Nanoseconds.with_noise(side.nanoseconds);
    let peak = |side: &Side| Unit::Bytes.show(side.peak_bytes.median);
    vec![
        race.job.clone(),
        race.workload.clone(),
        units::count(race.ops as f64),
        time(&race.tessir),
        race.peer.as_ref().map(time).unwrap_or_default(),
        race.speedup().map(units::number).unwrap_or_default(),
        peak(&race.tessir),
        race.peer.as_ref().map(peak).unwrap_or_default(),
    ]
}

/// Nothing if there are no rows.
fn table(heading: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
    let line = |cells: Vec<String>| {
        format!("| {} |\n", cells.iter().map(|cell| escape(cell)).collect::<Vec<_>>().join(" | "))
    };
    let body: String = rows.map(line).collect();
    if body.is_empty() {
        return body;
    }
    let columns: Vec<String> = heading.split('|').map(String::from).collect();
    let rule = "---|".repeat(columns.len());
    format!("\n{}|{rule}\n{body}", line(columns))
}

fn escape(cell: &str) -> String {
    let mut escaped = String::new();
    for character in cell.chars() {
        if r"\|<>&*_`[]~".contains(character) {
            escaped.push('\\');
        }
        escaped.push(if character.is_control() { ' ' } else { character });
    }
    escaped
}
