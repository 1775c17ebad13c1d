//! The page: HTML with its styles and SVG charts inside, and no script.

mod axis;
mod bars;
mod canvas;
mod headline;
mod library;
mod lines;
mod peers;
mod programs;
mod scaling;
mod table;
mod trends;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use plotters::style::RGBColor;

pub use self::headline::headline;
use self::trends::Trends;
use crate::record::{Group, Run};
use crate::summary::{GROUPS, Means, Spread, against_iree};
use crate::units;

const PAGE_STYLE: &str = include_str!("page.css");
const CHART_STYLE: &str = include_str!("charts.css");

/// The page for `run`, which is the last of `runs`.
pub fn render(run: &Run, runs: &[Run], threshold: f64) -> String {
    let trends = Trends::new(runs, threshold);
    let group = |group, id, name| Some((id, name, peers::section_of(run, group)?));
    let sections = [
        group(Group::Real, "real", "Real modules"),
        group(Group::Shaders, "shaders", "Shaders"),
        (!run.programs.is_empty()).then(|| ("programs", "Programs", programs::section_of(run))),
        group(Group::Custom, "custom", "Your files"),
        group(Group::Generated, "generated", "Generated"),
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
                    (tiles(run))
                    (status(run, &trends))
                    (failures(run))
                    (missing(run))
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

fn mean_tile(Spread { mean, least, most, count }: Spread, what: &str, inputs: &str) -> Markup {
    let class = if mean >= 1.0 { "lead" } else { "plain" };
    let [mean, least, most] = [mean, least, most].map(units::times);
    html! {
        .card.tile.(class) {
            b { (mean) } span { (what) } small { "on " (inputs) }
            @if count > 1 { small { "geometric mean of " (count) " jobs: " (least) " to " (most) } }
        }
    }
}

/// The first group of modules gives the figures against MLIR, so real ones do if there are any.
fn tiles(run: &Run) -> Markup {
    let mut tiles = Vec::new();
    let mut modules = GROUPS.into_iter().filter(|&group| group != Group::Shaders);
    if let Some(Means { speed, memory, inputs, .. }) = modules.find_map(|it| Means::of(run, it)) {
        tiles.push(mean_tile(speed, "as fast as MLIR", &inputs));
        tiles.extend(memory.map(|memory| mean_tile(memory, "less memory", &inputs)));
    }
    if let Some(Means { speed, inputs, .. }) = Means::of(run, Group::Shaders) {
        tiles.push(mean_tile(speed, "as fast as SPIRV-Tools", &inputs));
    }
    if let Some(speed) = against_iree(run, |program| program.run) {
        tiles.push(mean_tile(speed, "as fast as IREE's code", "a Vulkan device"));
    }
    html! { .tiles { @for tile in tiles { (tile) } } }
}

/// How many jobs did the work of their peers, and how many figures got worse.
fn status(run: &Run, trends: &Trends) -> Markup {
    let matched = run.jobs.iter().filter(|race| race.peer.is_some()).count();
    let compared = matched + run.jobs.iter().filter(|race| run.is_mismatched(race)).count();
    let alone = run.jobs.len() - compared;
    let (regressions, figures) = (trends.regressions().count(), trends.compared().count());
    let class = |is_good| if is_good { "good" } else { "bad" };
    html! {
        p.status {
            @if compared > 0 {
                span.badge.(class(matched == compared)) {
                    (matched) " of " (compared) " jobs match their peer"
                }
            }
            @if alone > 0 { span.badge.same { (alone) " ran without a peer" } }
            @if figures > 0 {
                span.badge.(class(regressions == 0)) {
                    (regressions) " of " (figures) " figures got worse"
                }
            }
        }
    }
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

fn missing(run: &Run) -> Markup {
    html! {
        @if !run.missing.is_empty() {
            .card #missing {
                h3 { "Missing from this run" }
                ul { @for it in &run.missing { li { (it.what) ". Run " code { (it.remedy) } } } }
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
