//! Ratios to the peers, gathered over workloads and jobs.

use crate::record::{Race, Run};

/// Several ratios in brief.
#[derive(Clone, Copy)]
pub struct Spread {
    /// The geometric mean.
    pub mean: f64,
    pub least: f64,
    pub most: f64,
}

impl Spread {
    pub fn of(ratios: impl Iterator<Item = f64>) -> Option<Self> {
        let ratios: Vec<f64> = ratios.collect();
        let logarithms: f64 = ratios.iter().map(|ratio| ratio.ln()).sum();
        Some(Self {
            mean: (logarithms / ratios.len() as f64).exp(),
            least: ratios.iter().copied().reduce(f64::min)?,
            most: ratios.iter().copied().reduce(f64::max)?,
        })
    }
}

/// [`Race::speedup`] or [`Race::memory_ratio`].
pub type Ratio = fn(&Race) -> Option<f64>;

/// The races of each job.
pub fn by_job(run: &Run) -> impl Iterator<Item = &[Race]> {
    run.jobs.chunk_by(|one, next| one.job == next.job)
}

/// The ratio over the races against MLIR, but for those on small files, which measure start-up.
pub fn against_mlir(run: &Run, ratio: Ratio) -> Option<Spread> {
    let large = run.jobs.iter().filter(|race| !race.workload.starts_with("small-file"));
    Spread::of(large.filter(|race| race.is_against_mlir()).filter_map(ratio))
}
