//! Measuring each step of the pipeline, for `--mlir-timing` and `--mlir-pass-statistics`.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use crate::cli::console::Stream;
use crate::cli::meter::op_count;
use crate::cli::timing::{Layout, Row, Timer, heading};
use crate::{Instrumentation, PassEvent, PassManager, Pipeline, PipelineStep, StepId};

/// The name and the meaning of each figure in [`Counts`].
const STATISTICS: [(&str, &str); 4] = [
    ("num-runs", "Number of ops that the pass ran on"),
    ("num-changed", "Number of those that it changed"),
    ("num-ops-removed", "Number of ops by which they shrank"),
    ("num-ops-added", "Number of ops by which they grew"),
];

type Counts = [usize; STATISTICS.len()];

/// What the passes of any number of pass managers have done. Clones share it.
#[derive(Clone)]
pub(super) struct Profile {
    steps: Arc<Mutex<Vec<Step>>>,
    has_times: bool,
    has_statistics: bool,
}

/// A pass or a nested pipeline.
#[derive(Default)]
struct Step {
    name: String,
    /// Where it is in its pipeline.
    position: usize,
    timer: Timer,
    /// Only a pass has these.
    counts: Option<Counts>,
    children: Vec<Step>,
}

/// Feeds a profile from one pass manager.
struct Watcher {
    profile: Profile,
    /// The way to each pass among the profile's steps. A pipeline that a pass runs by itself is not
    /// here, and counts as part of that pass.
    paths: HashMap<StepId, Vec<usize>>,
}

thread_local! {
    /// For each pass that this thread is in, how many ops it found, and when it began.
    static RUNNING: RefCell<Vec<(usize, Instant)>> = const { RefCell::new(Vec::new()) };
}

impl Profile {
    /// A profile of nothing yet.
    pub fn new(has_times: bool, has_statistics: bool) -> Self {
        Self { steps: Arc::default(), has_times, has_statistics }
    }

    /// Has the passes that `manager` has now measured, if anything is to be.
    pub fn watch(&self, manager: &mut PassManager) {
        if self.has_times || self.has_statistics {
            let mut paths = HashMap::new();
            enroll(manager, &mut self.steps(), &[], &mut paths);
            manager.instrument(Watcher { profile: self.clone(), paths });
        }
    }

    /// The time of each step.
    pub fn times(&self) -> Vec<Row> {
        self.steps().iter().map(Step::row).collect()
    }

    /// Shows the statistics, if they were kept.
    pub fn show_statistics(&self, layout: Layout, stream: &Stream) {
        if !self.has_statistics {
            return;
        }
        let (steps, mut text) = (self.steps(), heading("Pass statistics report"));
        match layout {
            Layout::Tree => text.extend(steps.iter().map(|step| step.statistics(0))),
            Layout::List => {
                let mut by_name = BTreeMap::new();
                steps.iter().for_each(|step| step.sum_into(&mut by_name));
                text.extend(by_name.into_iter().map(|(name, sum)| statistics(name, Some(sum), 0)));
            }
        }
        stream.say_line(text);
    }

    fn steps(&self) -> MutexGuard<'_, Vec<Step>> {
        self.steps.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Finds or makes a place among `steps`, which `path` leads to, for each step of `pipeline`.
fn enroll(
    pipeline: &Pipeline,
    steps: &mut Vec<Step>,
    path: &[usize],
    paths: &mut HashMap<StepId, Vec<usize>>,
) {
    for (position, step) in pipeline.steps().enumerate() {
        let name = match step {
            PipelineStep::Pass(pass, _) => pass.title.to_owned(),
            PipelineStep::Nested(nested) => format!("'{}' Pipeline", nested.anchor()),
        };
        let known = steps.iter().position(|step| step.position == position && step.name == name);
        let index = known.unwrap_or_else(|| {
            steps.push(Step { name, position, ..Step::default() });
            steps.len() - 1
        });
        let path = [path, &[index]].concat();
        match step {
            PipelineStep::Pass(_, id) => {
                steps[index].counts.get_or_insert_default();
                paths.insert(id, path);
            }
            PipelineStep::Nested(nested) => {
                enroll(nested, &mut steps[index].children, &path, paths)
            }
        }
    }
}

impl Step {
    fn row(&self) -> Row {
        let children = self.children.iter().map(Step::row).collect();
        Row { name: self.name.clone(), timer: self.timer.clone(), children }
    }

    fn statistics(&self, depth: usize) -> String {
        let mut text = statistics(&self.name, self.counts, depth);
        text.extend(self.children.iter().map(|child| child.statistics(depth + 1)));
        text
    }

    fn sum_into<'a>(&'a self, by_name: &mut BTreeMap<&'a str, Counts>) {
        if let Some(counts) = self.counts {
            add(by_name.entry(&self.name).or_default(), counts);
        }
        self.children.iter().for_each(|child| child.sum_into(by_name));
    }
}

fn add(sum: &mut Counts, counts: Counts) {
    sum.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
}

/// The lines about one step.
fn statistics(name: &str, counts: Option<Counts>, depth: usize) -> String {
    let indent = "  ".repeat(depth);
    let mut text = format!("{indent}{name}\n");
    let width = counts.iter().flatten().max().map_or(0, |most| most.to_string().len());
    for (count, (name, meaning)) in counts.into_iter().flatten().zip(STATISTICS) {
        text += &format!("{indent}  (S) {count:width$} {name:15} - {meaning}\n");
    }
    text
}

impl Watcher {
    fn size(&self, event: &PassEvent) -> usize {
        if self.profile.has_statistics { op_count(event.ir, event.op) } else { 0 }
    }
}

impl Instrumentation for Watcher {
    fn before_pass(&self, event: &mut PassEvent) {
        if self.paths.contains_key(&event.step) {
            let size = self.size(event);
            RUNNING.with_borrow_mut(|running| running.push((size, Instant::now())));
        }
    }

    fn after_pass(&self, event: &mut PassEvent, _: bool) {
        let Some(path) = self.paths.get(&event.step) else { return };
        let (before, start) = RUNNING.with_borrow_mut(Vec::pop).expect("the pass has begun");
        let elapsed = start.elapsed();
        let after = if event.changed { self.size(event) } else { before };
        let counts =
            [1, event.changed.into(), before.saturating_sub(after), after.saturating_sub(before)];

        let mut steps = &mut *self.profile.steps();
        for &index in path {
            let step = &mut steps[index];
            step.timer.add(elapsed);
            step.counts.iter_mut().for_each(|sum| add(sum, counts));
            steps = &mut step.children;
        }
    }
}
