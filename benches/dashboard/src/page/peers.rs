//! Tessir against its peers: the charts of ratios, and the table of every job.

use maud::{Markup, PreEscaped, html};

use super::axis::Axis;
use super::bars::{self, Bar};
use super::canvas::{SECOND, TESSIR};
use super::{CHART_STYLE, legend, responsive, section};
use crate::record::{Race, Run, Side};
use crate::summary::{Ratio, Spread, by_job};
use crate::units::{self, Unit};

pub fn section_of(run: &Run) -> Markup {
    let charts: [(&str, Ratio); 2] =
        [("Times as fast", Race::speedup), ("Times less memory", Race::memory_ratio)];
    let about = "Each job is a whole process, from file to file. A bar is the geometric mean over \
                 the job's workloads, and its whisker runs from the worst to the best. The \
                 scale is logarithmic.";
    let content = html! {
        @if run.jobs.iter().any(|race| race.peer.is_some()) {
            .grid.wide {
                @for (title, ratio) in charts {
                    figure.card {
                        figcaption {
                            h3 { (title) }
                            (legend(&[(TESSIR, "against MLIR"), (SECOND, "against spirv-opt")]))
                        }
                        (responsive(|width| chart(run, title, ratio, width)))
                    }
                }
            }
        } @else {
            p.card { "No peer ran. Install MLIR 22 and SPIRV-Tools to compare with them." }
        }
        (table(run))
    };
    section("Against MLIR and SPIRV-Tools", about, content)
}

fn chart(run: &Run, title: &str, ratio: Ratio, width: u32) -> Markup {
    let bar = |races: &[Race]| {
        let Spread { mean, least, most } = Spread::of(races.iter().filter_map(ratio))?;
        Some(Bar {
            label: races[0].job.clone(),
            value: mean,
            range: (least, most),
            text: units::times(mean),
            color: if races.iter().any(Race::is_against_mlir) { TESSIR } else { SECOND },
        })
    };
    let bars: Vec<Bar> = by_job(run).filter_map(bar).collect();
    let axis =
        Axis::logarithmic(bars.iter().flat_map(|bar| [1.0, bar.range.0, bar.range.1]), width / 72);
    bars::draw(title, width, (axis, &|&tick| format!("{}×", units::short(tick))), 1.0, &bars)
}

/// The chart of speed-ups, as a document of its own.
pub fn headline(run: &Run) -> String {
    const WIDTH: u32 = 720;
    const MARGIN: u32 = 20;
    let mut title = "Tessir's speed-up".to_owned();
    if let Some(version) = run.peers.get("mlir-opt") {
        title += &format!(" over MLIR {version}");
    }
    let is_compared = |races: &&[Race]| races.iter().any(|race| race.peer.is_some());
    let height = bars::height(by_job(run).filter(is_compared).count()) + 110;
    let has_spirv_opt = run.jobs.iter().any(|race| race.peer.is_some() && !race.is_against_mlir());
    let document = html! {
        svg.chart xmlns="http://www.w3.org/2000/svg" width=(WIDTH) height=(height)
            viewBox={ "0 0 " (WIDTH) " " (height) } role="img" aria-label=(title) {
            style { (PreEscaped(CHART_STYLE)) }
            rect.paper width="100%" height="100%" rx="12" {}
            text x=(MARGIN) y="34" font-size="18" font-weight="600" fill="#1C2430" { (title) }
            text x=(MARGIN) y="55" font-size="12" fill="#5F6B7A" {
                "Whole processes, on a logarithmic scale. Whiskers span a job's workloads."
                @if has_spirv_opt { tspan fill="#6366F1" { " Violet bars are against spirv-opt." } }
            }
            g transform={ "translate(" (MARGIN) " 68)" } {
                (chart(run, &title, Race::speedup, WIDTH - 2 * MARGIN))
            }
            text x=(MARGIN) y=(height - 18) font-size="11" fill="#5F6B7A" { (run.machine) }
        }
    };
    document.into_string()
}

fn table(run: &Run) -> Markup {
    let headings = ["Speed-up", "Ops", "Tessir", "Peer", "Tessir's peak", "Peer's peak"];
    html! {
        .card.scroll tabindex="0" {
            table {
                thead { tr {
                    th { "Job" }
                    th { "Workload" }
                    @for heading in headings { th.number { (heading) } }
                    th { "Same work" }
                } }
                @for races in by_job(run) {
                    tbody { @for (index, race) in races.iter().enumerate() { (row(race, index == 0)) } }
                }
            }
        }
    }
}

fn row(race: &Race, is_first: bool) -> Markup {
    let sides = [Some(&race.tessir), race.peer.as_ref()];
    let command = |side: &Side| format!("{} {}", side.tool, side.flags.join(" "));
    html! {
        tr {
            th { @if is_first { (race.job) } }
            td.name { (race.workload) }
            td.number { @if let Some(speedup) = race.speedup() { b { (units::times(speedup)) } } }
            td.number { (units::count(race.ops as f64)) }
            @for side in sides {
                td.number title=[side.map(command)] {
                    @if let Some(Side { nanoseconds, .. }) = side {
                        (Unit::Nanoseconds.show(nanoseconds.median))
                        " " small { (units::noise(nanoseconds.noise)) }
                    }
                }
            }
            @for side in sides {
                td.number { @if let Some(side) = side { (Unit::Bytes.show(side.peak_bytes.median)) } }
            }
            td {
                @match &race.check {
                    Some(check) => { span.good { "✓ " } (check) }
                    None => small { "not compared" }
                }
            }
        }
    }
}
