//! Scaling with threads, and growth with size.

use maud::{Markup, html};

use super::axis::Axis;
use super::canvas::{FAINT, PEER, TESSIR};
use super::lines::{self, Dot, Line};
use super::{legend, section};
use crate::record::{Estimate, Point, Run, Sweep};
use crate::units::{self, Unit};

const SIZE: (u32, u32) = (330, 190);

pub fn threads(run: &Run) -> Markup {
    let about = "The speed of a whole process on several threads, as a multiple of its speed on one. \
         The modules are generated.";
    let legend = legend(&[(TESSIR, "Tessir"), (FAINT, "ideal")]);
    section("Scaling with threads", about, cards(&run.threads, &legend, speedups))
}

pub fn growth(run: &Run) -> Markup {
    let about = "The time per op of a whole process, by the number of ops. A line falls while \
                 start-up matters, and stays flat if the work is linear. The modules are generated.";
    let legend = legend(&[(TESSIR, "Tessir"), (PEER, "MLIR")]);
    section("Growth with size", about, cards(&run.growth, &legend, times_per_op))
}

fn cards(sweeps: &[Sweep], legend: &Markup, chart: fn(&Sweep) -> Markup) -> Markup {
    html! {
        .grid {
            @for sweep in sweeps.iter().filter(|sweep| !sweep.points.is_empty()) {
                figure.card {
                    figcaption { h3 { (sweep.workload) " " small { (sweep.job) } } (legend) }
                    (chart(sweep))
                }
            }
        }
    }
}

fn speedups(Sweep { workload, points, .. }: &Sweep) -> Markup {
    let measured = points.iter().map(|&Point { at, tessir, .. }| {
        let y = Estimate { median: points[0].tessir.median / tessir.median, ..tessir };
        let (time, speedup) = (Unit::Nanoseconds.with_noise(tessir), units::times(y.median));
        Dot { x: at as f64, y, tip: format!("-j {at}: {time}, {speedup}"), is_regression: false }
    });
    let counts: Vec<f64> = points.iter().map(|point| point.at as f64).collect();
    let ideal = counts.iter().map(|&x| Dot {
        x,
        y: Estimate::of([x]),
        tip: "ideal".into(),
        is_regression: false,
    });
    let lines = [
        Line { color: FAINT, dots: ideal.collect() },
        Line { color: TESSIR, dots: measured.collect() },
    ];

    let most_threads = counts.iter().copied().fold(2.0, f64::max);
    let is_apart = |&count: &f64| count == 1.0 || count >= most_threads / 4.0;
    let x = Axis::linear(1.0..most_threads, counts.into_iter().filter(is_apart).collect());
    let y = Axis::from_zero(lines::dots(&lines).map(|dot| dot.y.median).fold(1.0, f64::max), 4);
    let y_labels = |&tick: &f64| format!("{}×", units::short(tick));
    lines::draw(workload, SIZE, (x, &|tick| format!("-j {tick}")), (y, &y_labels), &lines)
}

fn times_per_op(Sweep { workload, points, .. }: &Sweep) -> Markup {
    let line = |color, time: fn(&Point) -> Option<Estimate>| {
        let dots = points.iter().filter_map(|point| {
            let (x, time) = (point.at.max(1) as f64, time(point)?);
            let tip = format!("{} ops: {}", units::count(x), Unit::Nanoseconds.with_noise(time));
            Some(Dot {
                x,
                y: Estimate { median: time.median / x, ..time },
                tip,
                is_regression: false,
            })
        });
        Line { color, dots: dots.collect() }
    };
    let lines = [line(PEER, |point| point.peer), line(TESSIR, |point| Some(point.tessir))];
    let x = Axis::logarithmic(lines::dots(&lines).map(|dot| dot.x), 4);
    let y = Axis::logarithmic(
        lines::dots(&lines).flat_map(|dot| [dot.y.median / 2.0, dot.y.median * 1.5]),
        6,
    );
    let y_labels = |&tick: &f64| Unit::Nanoseconds.tick(tick);
    lines::draw(workload, SIZE, (x, &|&tick| units::count(tick) + " ops"), (y, &y_labels), &lines)
}
