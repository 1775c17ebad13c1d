//! Programs on tensors, compiled and run by Tessir and by IREE.

use maud::{Markup, html};

use super::bars::{Bar, ratio_card};
use super::canvas::TESSIR;
use super::section;
use super::table::{self, Column};
use crate::record::{Program, Run};
use crate::summary::{Spread, Step, devices};

pub fn section_of(run: &Run) -> Markup {
    let chart = |title, step: Step| {
        let bar = |program: &Program| {
            let speedup = Spread::of(step(program).speedup().into_iter())?;
            Some(Bar::of_ratio(program.name.clone(), speedup, TESSIR))
        };
        let bars: Vec<Bar> = run.programs.iter().filter_map(bar).collect();
        ratio_card(title, html! { small { "below 1×, IREE is faster" } }, &bars)
    };
    let about = format!(
        "Each compiler takes the same linalg on tensors to Vulkan kernels. A run has a ratio only \
         if the two results agree. {}",
        devices(run).unwrap_or_default()
    );
    let figures = ["Run: speed-up", "Tessir", "IREE", "Compile: speed-up", "Tessir", "IREE"]
        .map(Column::Number);
    let columns = [[Column::Text("Program")].as_slice(), &figures].concat();
    let content = html! {
        .grid.wide {
            (chart("Running: times as fast", |program| program.run))
            (chart("Compiling: times as fast", |program| program.compile))
        }
        (table::draw(&columns, run.programs.iter().map(row)))
    };
    section("Programs beside IREE", &about, content)
}

fn row(Program { name, summary, run, compile, .. }: &Program) -> Vec<Markup> {
    let mut cells = vec![html! { b { (name) } br; small { (summary) } }];
    for times in [run, compile] {
        cells.push(table::ratio(times.speedup()));
        cells.extend([times.tessir, times.iree].map(table::time));
    }
    cells
}
