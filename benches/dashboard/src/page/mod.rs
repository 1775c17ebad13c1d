//! The page: HTML with its styles and SVG charts inside, and no script.

mod axis;
mod bars;
mod canvas;
mod library;
mod lines;
mod peers;
mod scaling;
mod trends;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use plotters::style::RGBColor;

pub use self::peers::headline;
use self::trends::Trends;
use crate::record::{Race, Run};
use crate::summary::against_mlir;
use crate::units;

const PAGE_STYLE: &str = include_str!("page.css");
const CHART_STYLE: &str = include_str!("charts.css");

/// The page for `run`, which is the last of `runs`.
pub fn render(run: &Run, runs: &[Run], threshold: f64) -> String {
    let trends = Trends::new(runs, threshold);
    let sections = [
        (!run.jobs.is_empty()).then(|| ("peers", "Peers", peers::section_of(run))),
        (!run.library.is_empty()).then(|| ("library", "Time per op", library::section_of(run))),
        (!run.threads.is_empty()).then(|| ("threads", "Threads", scaling::threads(run))),
        (!run.growth.is_empty()).then(|| ("growth", "Growth", scaling::growth(run))),
        Some(("history", "History", trends.section(runs))),
    ];
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "Tessir benchmarks, " (run.commit) }
                style { (PreEscaped(PAGE_STYLE)) (PreEscaped(CHART_STYLE)) }
            }
            body {
                header {
                    h1 { "Tessir " span { "benchmarks" } }
                    nav { @for (id, name, _) in sections.iter().flatten() { a href={ "#" (id) } { (name) } } }
                    (facts(run))
                }
                main {
                    (tiles(run, &trends))
                    (failures(run))
                    @for (id, _, content) in sections.iter().flatten() { section id=(id) { (content) } }
                }
            }
        }
    };
    page.into_string()
}

fn facts(run: &Run) -> Markup {
    html! {
        ul.facts {
            li { code { (run.commit) } }
            li { (run.when()) " UTC" }
            li { (run.machine) }
            li { "seed " (run.seed) ", median of " (run.runs) }
            @for (peer, version) in &run.peers { li { (peer) " " (version) } }
        }
    }
}

fn tiles(run: &Run, trends: &Trends) -> Markup {
    let tile = |class: &str, figure: String, what: &str, detail: String| {
        html! { .card.tile.(class) { b { (figure) } span { (what) } small { (detail) } } }
    };
    let ratio = |ratio, what| {
        let spread = against_mlir(run, ratio)?;
        let [mean, least, most] = [spread.mean, spread.least, spread.most].map(units::times);
        Some(tile(
            "lead",
            mean,
            what,
            format!("geometric mean on large modules; {least} to {most}"),
        ))
    };
    let checked = run.jobs.iter().filter(|race| race.check.is_some()).count();
    let (regressions, compared) = (trends.regressions().count(), trends.compared().count());
    let tiles = [
        ratio(Race::speedup, "as fast as MLIR"),
        ratio(Race::memory_ratio, "less memory"),
        (checked > 0).then(|| {
            let figure = format!("{checked} of {}", run.jobs.len());
            tile("plain", figure, "jobs match a peer", "checked on both outputs".into())
        }),
        (compared > 0).then(|| {
            let class = if regressions > 0 { "bad" } else { "plain" };
            let what = if regressions == 1 { "regression" } else { "regressions" };
            tile(class, regressions.to_string(), what, format!("among {compared} figures"))
        }),
    ];
    html! { .tiles { @for tile in tiles.into_iter().flatten() { (tile) } } }
}

fn failures(run: &Run) -> Markup {
    html! {
        @if !run.failures.is_empty() {
            .card #failures {
                h3.bad { "Failures" }
                ul { @for failure in &run.failures { li { b { (failure.name) } ": " (failure.error) } } }
            }
        }
    }
}

fn section(title: &str, about: &str, content: Markup) -> Markup {
    html! { h2 { (title) } p.about { (about) } (content) }
}

fn legend(entries: &[(RGBColor, &str)]) -> Markup {
    html! {
        small.legend {
            @for (RGBColor(red, green, blue), name) in entries {
                span {
                    svg width="10" height="10" aria-hidden="true" {
                        circle cx="5" cy="5" r="5" fill=(format!("#{red:02X}{green:02X}{blue:02X}")) {}
                    }
                    (name)
                }
            }
        }
    }
}

/// A chart at two widths, of which the style sheet shows one, so that its text is legible on a phone.
fn responsive(chart: impl Fn(u32) -> Markup) -> Markup {
    html! { .on-desk { (chart(520)) } .on-phone { (chart(350)) } }
}
