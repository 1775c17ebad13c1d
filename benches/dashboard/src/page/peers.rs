//! A group of jobs against their peers: the charts of ratios, and the table of every job.

use maud::{Markup, html};

use super::axis::Axis;
use super::bars::{self, Bar, ratio_card};
use super::canvas::{FAINT, SECOND, TESSIR};
use super::table::{self, Column};
use super::{legend, responsive, section};
use crate::record::{Group, Race, Run, Side};
use crate::summary::{self, Ratio, Spread, by_job};
use crate::units::{self, Unit};

const NAMES: &[Column] = &[Column::Name("Job"), Column::Name("Workload")];

/// Nothing if the run has no job of this group.
pub fn section_of(run: &Run, group: Group) -> Option<Markup> {
    let races = run.races(group);
    if races.is_empty() {
        return None;
    }
    let colors = [(TESSIR, "against MLIR"), (SECOND, "against SPIRV-Tools")];
    let chart = |title, ratio| {
        let bars = bars(&races, ratio);
        let used = colors.into_iter().filter(|it| bars.iter().any(|bar| bar.color == it.0));
        ratio_card(title, legend(&Vec::from_iter(used)), &bars)
    };
    let content = html! {
        .grid.wide {
            (chart("Times as fast", Race::speedup))
            @if group == Group::Shaders {
                (size_chart(&races))
            } @else {
                (chart("Times less memory", Race::memory_ratio))
            }
        }
        (times(run, &races))
        (sizes(&races))
    };
    Some(section(summary::title(group), about(group), content))
}

fn about(group: Group) -> &'static str {
    match group {
        Group::Real => {
            "A transformer's training step as JAX, IREE and MLIR write it, and IREE's SPIR-V \
             kernels. Each job is a whole process, from file to file."
        }
        Group::Shaders => {
            "Shadertoy programs as glslang compiles them, and llama.cpp's Vulkan shaders. Tessir \
             takes a folder in one process. Its peer starts once for each file, on all cores, and \
             that start-up is left out of its time. Its peak is that of one file."
        }
        Group::Custom => "Those of --workloads. Each job is a whole process, from file to file.",
        Group::Generated => {
            "A generator wrote these, and most of their lines repeat, so they show how each pass \
             behaves rather than what users get. A bar is the geometric mean over a job's \
             workloads, and its whisker runs from the worst to the best."
        }
    }
}

/// A bar for each race, or with generated workloads, which are many, for each job.
pub fn bars(races: &[&Race], ratio: Ratio) -> Vec<Bar> {
    let bar = |label: String, races: &[&Race]| {
        let color = if races.iter().any(|race| race.is_against_mlir()) { TESSIR } else { SECOND };
        Some(Bar::of_ratio(label, Spread::of(races.iter().copied().filter_map(ratio))?, color))
    };
    let bars_of_job = |races: &[&Race]| match races[0].group {
        Group::Generated => vec![bar(races[0].job.clone(), races)],
        Group::Custom => races.iter().map(|&race| bar(race.workload.clone(), &[race])).collect(),
        Group::Real | Group::Shaders => {
            let label = |race: &Race| format!("{}, {}", race.job, race.workload);
            races.iter().map(|&race| bar(label(race), &[race])).collect()
        }
    };
    by_job(races).flat_map(bars_of_job).flatten().collect()
}

fn times(run: &Run, races: &[&Race]) -> Markup {
    let time = |side: &Side| {
        let command = format!("{} {}", side.tool, side.flags.join(" "));
        html! { span title=(command) { (table::time(Some(side.nanoseconds))) } }
    };
    let peak = |side: &Side| html! { (Unit::Bytes.show(side.peak_bytes.median)) };
    let row = |&race: &&Race| {
        let verdict = match &race.check {
            Some(check) => html! { span.good { "✓ " } (check) },
            None if run.is_mismatched(race) => html! { a.bad href="#failures" { "✗ failed" } },
            None => html! { small { "no peer" } },
        };
        vec![
            html! { (race.job) },
            html! { (race.workload) },
            table::ratio(race.speedup()),
            time(&race.tessir),
            race.peer.as_ref().map(time).unwrap_or_default(),
            table::count(Some(race.ops)),
            peak(&race.tessir),
            race.peer.as_ref().map(peak).unwrap_or_default(),
            verdict,
        ]
    };
    let figures = ["Speed-up", "Tessir", "Peer", "Ops", "Tessir's peak", "Peer's peak"];
    let columns = [NAMES, &figures.map(Column::Number), &[Column::Text("Same work")]].concat();
    table::draw(&columns, races.iter().map(row))
}

fn size_chart(races: &[&Race]) -> Markup {
    let bar = |race: &Race, side: &Side, color| {
        let value = 100.0 * side.instructions? as f64 / race.ops.max(1) as f64;
        let (label, text) = (format!("{}, {}", race.workload, side.tool), format!("{value:.0}%"));
        Some(Bar { label, value, range: (value, value), text, color })
    };
    let both = |&race: &&Race| {
        [bar(race, &race.tessir, SECOND), race.peer.as_ref().and_then(|it| bar(race, it, FAINT))]
    };
    let bars: Vec<Bar> = races.iter().flat_map(both).flatten().collect();
    let (title, most) = ("Size after -O", bars.iter().map(|bar| bar.value).fold(100.0, f64::max));
    let chart = |width| {
        let percent = |&tick: &f64| format!("{}%", units::short(tick));
        bars::draw(title, width, (Axis::from_zero(most, width / 100), &percent), 0.0, &bars)
    };
    html! {
        @if !bars.is_empty() {
            figure.card {
                figcaption { h3 { (title) } small { "instructions, as a share of the input's" } }
                (responsive(chart))
            }
        }
    }
}

/// The instructions in the shaders that the optimizers wrote.
fn sizes(races: &[&Race]) -> Markup {
    let row = |&race: &&Race| {
        Some(vec![
            html! { (race.job) },
            html! { (race.workload) },
            table::count(Some(race.ops)),
            table::count(Some(race.tessir.instructions?)),
            table::count(race.peer.as_ref().and_then(|peer| peer.instructions)),
            html! { @if let Some(ratio) = race.size_ratio() { b { (units::number(ratio)) } } },
        ])
    };
    let figures = ["Instructions before", "After Tessir", "After its peer", "Ratio of sizes"];
    let columns = [NAMES, &figures.map(Column::Number)].concat();
    table::draw(&columns, races.iter().filter_map(row))
}
