//! What one run measured. These types are the format of the history's files.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// The version of the format. It changes when a field goes or changes its meaning.
pub const FORMAT: u64 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Run {
    pub format: u64,
    /// When it started, in RFC 3339 and UTC.
    pub date: String,
    pub commit: String,
    pub machine: Machine,
    pub seed: u64,
    /// How many times each command ran, at least.
    pub runs: u32,
    /// The version of each peer that is installed.
    pub peers: BTreeMap<String, String>,
    pub jobs: Vec<Race>,
    pub threads: Vec<Sweep>,
    pub growth: Vec<Sweep>,
    pub library: Vec<Benchmark>,
    #[serde(default)]
    pub programs: Vec<Program>,
    pub failures: Vec<Failure>,
    #[serde(default)]
    pub missing: Vec<Missing>,
}

impl Run {
    /// The day and the minute.
    pub fn when(&self) -> String {
        self.date.replace('T', " ").chars().take("2000-01-01 00:00".len()).collect()
    }

    pub fn races(&self, group: Group) -> Vec<&Race> {
        self.jobs.iter().filter(|race| race.group == group).collect()
    }

    /// Whether a race has no ratio because its peer failed or did other work.
    pub fn is_mismatched(&self, race: &Race) -> bool {
        let id = race.id();
        race.peer.is_none() && self.failures.iter().any(|failure| failure.name == id)
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub cpu: String,
    pub threads: usize,
    pub system: String,
}

impl fmt::Display for Machine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}, {} threads, {}", self.cpu, self.threads, self.system)
    }
}

/// Where a workload comes from. No mean is taken across groups.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Group {
    /// Modules that real compilers wrote.
    Real,
    /// Folders of real SPIR-V binaries.
    Shaders,
    /// The user's own files.
    Custom,
    #[default]
    Generated,
}

/// The name of every job in [`Group::Custom`].
pub const CUSTOM_JOB: &str = "custom";

/// One job on one workload, by Tessir and by its peer.
#[derive(Clone, Serialize, Deserialize)]
pub struct Race {
    pub job: String,
    pub workload: String,
    #[serde(default)]
    pub group: Group,
    /// For shaders, the instructions in their functions.
    pub ops: u64,
    pub tessir: Side,
    /// Absent if the peer is not installed, fails, or does other work than Tessir.
    pub peer: Option<Side>,
    /// What shows that both did the same work.
    pub check: Option<String>,
}

impl Race {
    /// What filters and failures call it.
    pub fn id(&self) -> String {
        format!("{}/{}", self.job, self.workload)
    }

    pub fn is_against_mlir(&self) -> bool {
        self.peer.as_ref().is_some_and(|peer| peer.tool.starts_with("mlir"))
    }

    /// How many times as fast as its peer Tessir is.
    pub fn speedup(&self) -> Option<f64> {
        Some(self.peer.as_ref()?.nanoseconds.median / self.tessir.nanoseconds.median)
    }

    /// How many times Tessir's peak memory its peer needs.
    pub fn memory_ratio(&self) -> Option<f64> {
        Some(self.peer.as_ref()?.peak_bytes.median / self.tessir.peak_bytes.median)
    }

    /// The size of Tessir's shaders, as a multiple of its peer's.
    pub fn size_ratio(&self) -> Option<f64> {
        let sizes = self.tessir.instructions.zip(self.peer.as_ref()?.instructions);
        sizes.map(|(ours, theirs)| ours.max(1) as f64 / theirs.max(1) as f64)
    }
}

/// What one tool took.
#[derive(Clone, Serialize, Deserialize)]
pub struct Side {
    pub tool: String,
    pub flags: Vec<String>,
    pub nanoseconds: Estimate,
    pub peak_bytes: Estimate,
    /// In the functions of the shaders that it wrote.
    pub instructions: Option<u64>,
}

/// A program on tensors, which Tessir and IREE compile and then run on a device.
#[derive(Clone, Serialize, Deserialize)]
pub struct Program {
    pub name: String,
    pub summary: String,
    /// The device and the day of the run, which need not be the dashboard's.
    pub measured_on: Option<String>,
    pub compile: Times,
    pub run: Times,
}

/// In nanoseconds. IREE has no time for a run whose result differs from Tessir's.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Times {
    pub tessir: Option<Estimate>,
    pub iree: Option<Estimate>,
}

impl Times {
    pub fn speedup(self) -> Option<f64> {
        Some(self.iree?.median / self.tessir?.median)
    }
}

/// One job at several thread counts or sizes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sweep {
    pub job: String,
    pub workload: String,
    pub points: Vec<Point>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Point {
    /// The number of threads or of ops.
    pub at: u64,
    pub tessir: Estimate,
    pub peer: Option<Estimate>,
}

/// One of criterion's results.
#[derive(Clone, Serialize, Deserialize)]
pub struct Benchmark {
    pub name: String,
    /// The ops that one iteration handles, or 1 if the benchmark does not say.
    pub ops: u64,
    pub nanoseconds: Estimate,
}

impl Benchmark {
    pub fn per_op(&self) -> Estimate {
        Estimate { median: self.nanoseconds.median / self.ops.max(1) as f64, ..self.nanoseconds }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Failure {
    pub name: String,
    pub error: String,
}

/// An input or a peer that a run went without.
#[derive(Clone, Serialize, Deserialize)]
pub struct Missing {
    pub what: String,
    /// A command that gets it.
    pub remedy: String,
}

impl fmt::Display for Missing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}. Run: {}", self.what, self.remedy)
    }
}

/// A quantity that was measured several times.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "UncheckedEstimate")]
pub struct Estimate {
    /// Always positive, so that ratios and logarithms exist.
    pub median: f64,
    /// Half the distance from the first decile to the last, as a share of the median.
    pub noise: f64,
}

impl Estimate {
    /// There must be a sample.
    pub fn of(samples: impl IntoIterator<Item = f64>) -> Self {
        let mut samples: Vec<f64> = samples.into_iter().collect();
        samples.sort_by(f64::total_cmp);
        let (last, decile) = (samples.len() - 1, samples.len() / 10);
        let median = samples[last / 2].midpoint(samples[last.div_ceil(2)]).max(LEAST);
        Self { median, noise: (samples[last - decile] - samples[decile]) / 2.0 / median }
    }

    pub fn low(self) -> f64 {
        self.median * (1.0 - self.noise).max(0.0)
    }

    pub fn high(self) -> f64 {
        self.median * (1.0 + self.noise)
    }
}

/// The limits of a median. Within them, nothing that is computed from a run overflows.
const LEAST: f64 = 1e-6;
const MOST: f64 = 1e18;

#[derive(Deserialize)]
struct UncheckedEstimate {
    median: f64,
    noise: f64,
}

impl TryFrom<UncheckedEstimate> for Estimate {
    type Error = String;

    fn try_from(UncheckedEstimate { median, noise }: UncheckedEstimate) -> Result<Self, String> {
        if (LEAST..=MOST).contains(&median) && (0.0..=MOST).contains(&noise) {
            Ok(Self { median, noise })
        } else {
            Err(format!("a median of {median:?} with a noise of {noise:?} is not a measurement"))
        }
    }
}
