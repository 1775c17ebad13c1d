//! Ratios to the peers, gathered over workloads and jobs.

use std::collections::BTreeSet;

use crate::record::{Group, Program, Race, Run, Times};
use crate::units;

/// Several ratios in brief.
#[derive(Clone, Copy)]
pub struct Spread {
    /// The geometric mean.
    pub mean: f64,
    pub least: f64,
    pub most: f64,
    pub count: usize,
}

impl Spread {
    pub fn of(ratios: impl Iterator<Item = f64>) -> Option<Self> {
        let ratios: Vec<f64> = ratios.collect();
        let logarithms: f64 = ratios.iter().map(|ratio| ratio.ln()).sum();
        Some(Self {
            mean: (logarithms / ratios.len() as f64).exp(),
            least: ratios.iter().copied().reduce(f64::min)?,
            most: ratios.iter().copied().reduce(f64::max)?,
            count: ratios.len(),
        })
    }
}

/// [`Race::speedup`] or [`Race::memory_ratio`].
pub type Ratio = fn(&Race) -> Option<f64>;

/// The groups, in the order in which they are shown.
pub const GROUPS: [Group; 4] = [Group::Real, Group::Shaders, Group::Custom, Group::Generated];

pub fn title(group: Group) -> &'static str {
    match group {
        Group::Real => "Real modules",
        Group::Shaders => "Real shaders",
        Group::Custom => "Your files",
        Group::Generated => "Generated modules",
    }
}

/// The races of each job.
pub fn by_job<'a, 'b>(races: &'a [&'b Race]) -> impl Iterator<Item = &'a [&'b Race]> {
    races.chunk_by(|one, next| one.job == next.job)
}

/// A group's speed and memory beside its peer, in brief.
pub struct Means {
    pub speed: Spread,
    /// Not for shaders, where the peak of a whole batch stands beside that of one file.
    pub memory: Option<Spread>,
    pub peer: &'static str,
    /// What the jobs ran on, as it stands in a sentence.
    pub inputs: String,
}

impl Means {
    pub fn of(run: &Run, group: Group) -> Option<Self> {
        let mut races = run.races(group);
        if group == Group::Generated {
            // On small files, most of MLIR's time is start-up.
            races.retain(|race| race.is_against_mlir() && !race.workload.starts_with("small-file"));
        }
        let spread = |ratio: Ratio| Spread::of(races.iter().copied().filter_map(ratio));
        let speed = spread(Race::speedup)?;
        let memory = spread(Race::memory_ratio).filter(|_| group != Group::Shaders);
        let mut inputs = title(group).to_lowercase();
        if group == Group::Generated {
            let fewest = races.iter().map(|race| race.ops).min()?;
            inputs += &format!(" of {} ops", units::count(fewest as f64));
        }
        let peer = if group == Group::Shaders { "SPIRV-Tools" } else { "MLIR" };
        Some(Self { speed, memory, peer, inputs })
    }
}

/// Compiling or running.
pub type Step = fn(&Program) -> Times;

pub fn against_iree(run: &Run, step: Step) -> Option<Spread> {
    Spread::of(run.programs.iter().filter_map(|program| step(program).speedup()))
}

/// Each device and day on which the programs ran, as a sentence.
pub fn devices(run: &Run) -> Option<String> {
    let places = run.programs.iter().filter_map(|program| program.measured_on.as_deref());
    let places = Vec::from_iter(places.collect::<BTreeSet<_>>());
    (!places.is_empty()).then(|| format!("They ran on {}.", places.join("; ")))
}
