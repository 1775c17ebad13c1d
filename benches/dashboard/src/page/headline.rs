//! The chart of speed-ups, as a document of its own.

use maud::{Markup, PreEscaped, html};

use super::bars::{self, Bar};
use super::{CHART_STYLE, peers};
use crate::record::{Group, Race, Run};
use crate::summary::{self, GROUPS, Means};
use crate::units;

const WIDTH: u32 = 720;
const MARGIN: u32 = 20;
const TITLE_HEIGHT: u32 = 48;
const HEADING_HEIGHT: u32 = 32;
const FOOTER_HEIGHT: u32 = 36;

/// The bars of one group of jobs.
struct Panel {
    group: Group,
    bars: Vec<Bar>,
}

/// It has the real inputs of `run`, or if there are none, its other workloads.
pub fn headline(run: &Run) -> String {
    let panel = |group| Panel { group, bars: peers::bars(&run.races(group), Race::speedup) };
    let panels = GROUPS.into_iter().map(panel).filter(|panel| !panel.bars.is_empty());
    let (real, others): (Vec<_>, Vec<_>) =
        panels.partition(|panel| matches!(panel.group, Group::Real | Group::Shaders));
    let panels = if real.is_empty() { others } else { real };

    let (mut bottom, mut drawn) = (TITLE_HEIGHT, Vec::new());
    for Panel { group, bars } in &panels {
        let title = summary::title(*group);
        drawn.push(html! {
            g transform={ "translate(" (MARGIN) " " (bottom) ")" } {
                text y="22" font-size="14" fill="#5F6B7A" {
                    tspan font-weight="600" fill="#1C2430" { (title) } (mean(run, *group))
                }
                g transform={ "translate(0 " (HEADING_HEIGHT - 4) ")" } {
                    (bars::draw_ratios(title, WIDTH - 2 * MARGIN, bars))
                }
            }
        });
        bottom += HEADING_HEIGHT + bars::height(bars.len());
    }

    let title = if panels.is_empty() { "No peer ran" } else { "Tessir's speed-up over its peers" };
    let height = bottom + FOOTER_HEIGHT;
    let document = html! {
        svg.chart xmlns="http://www.w3.org/2000/svg" width=(WIDTH) height=(height)
            viewBox={ "0 0 " (WIDTH) " " (height) } role="img" aria-label=(title) {
            style { (PreEscaped(CHART_STYLE)) }
            rect.paper width="100%" height="100%" rx="12" {}
            text x=(MARGIN) y="36" font-size="18" font-weight="600" fill="#1C2430" { (title) }
            @for panel in drawn { (panel) }
            text x=(MARGIN) y=(height - 18) font-size="11" fill="#5F6B7A" {
                "The scale is logarithmic. " (run.machine)
            }
        }
    };
    document.into_string()
}

fn mean(run: &Run, group: Group) -> Markup {
    let tool = if group == Group::Shaders { "spirv-opt" } else { "mlir-opt" };
    html! {
        @if let Some(Means { speed, peer, .. }) = Means::of(run, group) {
            ": " (units::times(speed.mean)) " as fast as " (peer)
            @if let Some(version) = run.peers.get(tool) { " " (version) }
            ", by the geometric mean"
        }
    }
}
