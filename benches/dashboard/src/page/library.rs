//! Criterion's results, as a chart for each group.

use maud::{Markup, html};

use super::axis::Axis;
use super::bars::{self, Bar};
use super::canvas::TESSIR;
use super::{responsive, section};
use crate::record::{Benchmark, Run};
use crate::units::{self, Unit};

/// The groups that split the main job into phases. They come first and share a scale.
const PHASES: [(&str, &str); 2] =
    [("one-thread", "Phases, on one thread"), ("all-threads", "Phases, on all threads")];

pub fn section_of(run: &Run) -> Markup {
    let mut groups: Vec<&[Benchmark]> =
        run.library.chunk_by(|one, next| group_of(one) == group_of(next)).collect();
    groups.sort_by_key(|group| phase_title(&group[0]).is_none());
    let phases = run.library.iter().filter(|benchmark| phase_title(benchmark).is_some());
    let longest_phase = longest(phases);

    let content = html! {
        .columns {
            @for group in groups {
                @let (title, most) = match phase_title(&group[0]) {
                    Some(title) => (title, longest_phase),
                    None => (group_of(&group[0]), longest(group.iter())),
                };
                figure.card {
                    figcaption { h3 { (title) } small { "ns per op" } }
                    (responsive(|width| chart(title, group, most, width)))
                }
            }
        }
    };
    let about = "Criterion's medians through the library, in memory, on generated modules. \
                 Whiskers show the noise.";
    section("Time per op", about, content)
}

fn group_of(benchmark: &Benchmark) -> &str {
    benchmark.name.split_once('/').map_or("", |(group, _)| group)
}

fn phase_title(benchmark: &Benchmark) -> Option<&'static str> {
    PHASES.into_iter().find(|&(group, _)| group == group_of(benchmark)).map(|(_, title)| title)
}

fn longest<'a>(benchmarks: impl Iterator<Item = &'a Benchmark>) -> f64 {
    benchmarks.map(|benchmark| benchmark.per_op().high()).fold(0.0, f64::max)
}

fn chart(title: &str, group: &[Benchmark], most: f64, width: u32) -> Markup {
    let bar = |benchmark: &Benchmark| {
        let (name, time) = (&benchmark.name, benchmark.per_op());
        Bar {
            label: name.split_once('/').map_or(name.as_str(), |(_, rest)| rest).into(),
            value: time.median,
            range: (time.low(), time.high()),
            text: Unit::Nanoseconds.show(time.median),
            color: TESSIR,
        }
    };
    let axis = Axis::from_zero(most, width / 110);
    let bars: Vec<Bar> = group.iter().map(bar).collect();
    bars::draw(title, width, (axis, &|&tick| units::count(tick)), 0.0, &bars)
}
