//! A run in the formats of other tools.

use serde_json::{Value, json};

use crate::compare::{Metric, metrics};
use crate::record::{Group, Program, Race, Run, Side};
use crate::summary::{self, GROUPS, Means};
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
            Unit::Instructions => "instructions",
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
    text.extend(GROUPS.map(|group| group_tables(run, group)));
    if !run.programs.is_empty() {
        text += "\n### Programs\n";
        let heading = "Program|Tessir's run|IREE's run|Times as fast|\
                       Tessir's compile|IREE's compile|Times as fast";
        text += &table(heading, run.programs.iter().map(program_row));
        text.extend(summary::devices(run).map(|devices| format!("\n{}\n", escape(&devices))));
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
    text += &table("Failure|Error", rows);
    let rows = run.missing.iter().map(|missing| vec![missing.what.clone(), missing.remedy.clone()]);
    text + &table("Missing|To get it", rows)
}

fn group_tables(run: &Run, group: Group) -> String {
    let races = run.races(group);
    if races.is_empty() {
        return String::new();
    }
    let mut text = format!("\n### {}\n", summary::title(group));
    let heading = "Job|Workload|Ops|Tessir|Peer|Times as fast|Tessir's peak|Peer's peak";
    text += &table(heading, races.iter().copied().map(race_row));
    if let Some(Means { speed, memory, peer, inputs }) = Means::of(run, group) {
        let memory = memory.map(|it| format!(", in {:.1} times less memory", it.mean));
        text += &format!(
            "\nOn {inputs}, by the geometric mean, Tessir is {:.1} times as fast as {peer}{}.\n",
            speed.mean,
            memory.unwrap_or_default()
        );
    }
    let heading = "Job|Workload|Instructions before|After Tessir|After its peer|Ratio";
    text + &table(heading, races.iter().copied().filter_map(size_row))
}

fn size_row(race: &Race) -> Option<Vec<String>> {
    let count = |count: u64| units::count(count as f64);
    Some(vec![
        race.job.clone(),
        race.workload.clone(),
        count(race.ops),
        count(race.tessir.instructions?),
        race.peer.as_ref().and_then(|peer| peer.instructions).map(count).unwrap_or_default(),
        race.size_ratio().map(units::number).unwrap_or_default(),
    ])
}

fn program_row(program: &Program) -> Vec<String> {
    let figures = [program.run, program.compile].into_iter().flat_map(|times| {
        let [ours, theirs] =
            [times.tessir, times.iree].map(|time| Some(Unit::Nanoseconds.show(time?.median)));
        [ours, theirs, times.speedup().map(units::number)].map(Option::unwrap_or_default)
    });
    [program.summary.clone()].into_iter().chain(figures).collect()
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
