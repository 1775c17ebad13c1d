//! Each figure over the runs of one machine, and the list of all runs.

use std::cmp::Reverse;
use std::collections::HashSet;

use maud::{Markup, html};

use super::axis::Axis;
use super::canvas::TESSIR;
use super::lines::{self, Dot, Line};
use super::section;
use super::table::{self, Column};
use crate::compare::{self, Sample, Series, Verdict};
use crate::history;
use crate::record::Run;
use crate::units::{self, MEBIBYTE, Unit};

/// How many runs the charts and the list go back.
const SHOWN_RUNS: usize = 40;

type Filter = fn(&Series) -> bool;

pub struct Trends {
    /// The runs on the last run's machine.
    runs: Vec<Run>,
    series: Vec<Series>,
    threshold: f64,
}

impl Trends {
    pub fn new(all_runs: &[Run], threshold: f64) -> Self {
        let runs = history::of_last_machine(all_runs);
        let mut series = compare::series(&runs, threshold);
        // A figure that was measured at several sizes is shown at the latest.
        series.sort_by_key(|series| Reverse(series.last().run));
        let mut seen = HashSet::new();
        series.retain(|Series { key, .. }| seen.insert((key.title(), key.is_library())));
        Self { runs, series, threshold }
    }

    /// The figures that the last run has and an earlier one has too.
    pub fn compared(&self) -> impl Iterator<Item = &Series> {
        self.series.iter().filter(|series| series.is_compared_in(&self.runs))
    }

    pub fn regressions(&self) -> impl Iterator<Item = &Series> {
        self.compared().filter(|series| series.last().verdict == Verdict::Regression)
    }

    pub fn section(&self, all_runs: &[Run]) -> Markup {
        let about = format!(
            "Each figure over the runs on this machine, in the band of its noise. A red dot is a \
             regression: more than {}% above the run before, and clear of both bands.",
            units::short(self.threshold * 100.0)
        );
        let groups: [(&str, Filter); 4] = [
            ("The library", |series| series.key.is_library()),
            ("The tools' time", |series| {
                !series.key.is_library() && series.key.unit == Unit::Nanoseconds
            }),
            ("The tools' memory", |series| series.key.unit == Unit::Bytes),
            ("The size of shaders", |series| series.key.unit == Unit::Instructions),
        ];
        let content = html! {
            @if self.regressions().next().is_some() {
                h3 { "Regressions in this run" }
                .grid.dense #regressions { @for series in self.regressions() { (self.card(series)) } }
            }
            @for (index, (title, is_in)) in groups.into_iter().enumerate() {
                @let members: Vec<_> = self.series.iter().filter(|series| is_in(series)).collect();
                @if !members.is_empty() {
                    details open[index == 0 && self.runs.len() > 1] {
                        summary { (title) " " small { (members.len()) " figures" } }
                        .grid.dense { @for series in members { (self.card(series)) } }
                    }
                }
            }
            (list(all_runs, self.threshold))
        };
        section("History", &about, content)
    }

    fn card(&self, series: &Series) -> Markup {
        let (key, last) = (&series.key, series.last());
        let (class, arrow) = match last.verdict {
            Verdict::Regression => ("bad", "▲ "),
            Verdict::Improvement => ("good", "▼ "),
            Verdict::Unchanged => ("same", ""),
        };
        html! {
            figure.card.trend {
                figcaption {
                    h3.name { (key.title()) }
                    span {
                        (key.unit.with_noise(last.value))
                        @if let Some(change) = last.change {
                            " " span.badge.(class) { (arrow) (units::change(change)) }
                        }
                    }
                }
                (self.chart(series))
            }
        }
    }

    fn chart(&self, Series { key, samples }: &Series) -> Markup {
        let samples = &samples[samples.len().saturating_sub(SHOWN_RUNS)..];
        // Ticks must be round in the unit that they are shown in.
        let scale = if key.unit == Unit::Bytes { MEBIBYTE } else { 1.0 };
        let dot = |(index, &Sample { run, mut value, verdict, .. }): (usize, &Sample)| {
            let run = &self.runs[run];
            let tip = format!("{}, {}: {}", run.commit, run.when(), key.unit.with_noise(value));
            value.median /= scale;
            Dot { x: index as f64, y: value, tip, is_regression: verdict == Verdict::Regression }
        };
        let lines = [Line { color: TESSIR, dots: samples.iter().enumerate().map(dot).collect() }];
        let last = (samples.len() - 1) as f64;
        let x = Axis::linear(-0.1 * last - 0.1..1.1 * last + 0.1, vec![0.0, last]);
        let y = Axis::from_zero(lines::dots(&lines).map(|dot| dot.y.high()).fold(0.0, f64::max), 3);
        let commit =
            |&index: &f64| self.runs[samples[index as usize].run].commit.chars().take(7).collect();
        lines::draw(
            &key.title(),
            (270, 105),
            (x, &commit),
            (y, &|&tick| key.unit.tick(tick * scale)),
            &lines,
        )
    }
}

fn list(runs: &[Run], threshold: f64) -> Markup {
    let row = |last: usize| {
        let (run, comparable) = (&runs[last], history::of_last_machine(&runs[..=last]));
        let mut series = compare::series(&comparable, threshold);
        series.retain(|series| series.last().run + 1 == comparable.len());
        let mut noises: Vec<f64> = series.iter().map(|series| series.last().value.noise).collect();
        noises.sort_by(f64::total_cmp);
        let count =
            |verdict| series.iter().filter(|series| series.last().verdict == verdict).count();
        let (worse, better) = (count(Verdict::Regression), count(Verdict::Improvement));
        vec![
            html! { (run.when()) },
            html! { code { (run.commit) } },
            html! { (run.machine) },
            html! { @if let Some(noise) = noises.get(noises.len() / 2) { (units::noise(*noise)) } },
            html! {
                @if worse > 0 { span.badge.bad { "▲ " (worse) " worse" } " " }
                @if better > 0 { span.badge.good { "▼ " (better) " better" } }
            },
        ]
    };
    let columns = [
        Column::Name("Date (UTC)"),
        Column::Name("Commit"),
        Column::Text("Machine"),
        Column::Number("Median noise"),
        Column::Text("Changes"),
    ];
    table::draw(&columns, (0..runs.len()).rev().take(SHOWN_RUNS).map(row))
}
