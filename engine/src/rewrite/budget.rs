//! Ending a run of the greedy driver whose rewrites go in circles, or grow the IR for ever.

use crate::attributes::Location;
use crate::diagnostic::{Diagnostic, Severity};
use crate::ir::{Ir, Op};
use crate::ops::OpDef;

/// A run can fold or rewrite this often, and this much more often for each op that it starts with.
const STEPS: (u64, u64) = (1 << 15, 256);
/// It can grow to this many ops, and this many more for each that it starts with.
const OPS: (u64, u64) = (1 << 21, 16);
/// How many of the last steps a message names.
const REMEMBERED: usize = 16;

/// Why a run of the greedy driver has not come to an end by itself.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Divergence {
    /// Each of its [rounds](super::GreedyConfig::max_rounds) has changed something.
    OutOfRounds,
    /// It has taken far more steps than any run that ends.
    Cycle,
    /// The IR has become far larger than it was.
    Growth,
}

/// What a run has spent. Nothing here depends on where the IR is stored.
#[derive(Default)]
pub(super) struct Budget {
    /// How many ops the run has started with.
    size: u64,
    steps: u64,
    /// The IR's change count at which to count its ops again.
    next_census: u64,
    last_kinds: [Option<&'static OpDef>; REMEMBERED],
    last_location: Location,
}

impl Budget {
    pub fn start(&mut self, ir: &Ir, size: usize) {
        (self.size, self.steps) = (size as u64, 0);
        self.next_census = ir.change_count() + self.limit(OPS);
    }

    fn limit(&self, (base, per_op): (u64, u64)) -> u64 {
        base + per_op * self.size
    }

    /// Notes that an op has been folded or rewritten.
    #[inline(always)]
    pub fn spend(
        &mut self,
        ir: &Ir,
        root: Op,
        kind: &'static OpDef,
        location: Location,
    ) -> Result<(), Divergence> {
        (self.last_kinds[self.steps as usize % REMEMBERED], self.last_location) =
            (Some(kind), location);
        self.steps += 1;
        if self.steps > self.limit(STEPS) {
            return Err(Divergence::Cycle);
        }
        if ir.change_count() >= self.next_census { self.census(ir, root) } else { Ok(()) }
    }

    /// Each new op takes a change, so counting them this seldom costs less than making them.
    #[cold]
    fn census(&mut self, ir: &Ir, root: Op) -> Result<(), Divergence> {
        let ops = root.walk(ir).count() as u64;
        self.next_census = ir.change_count() + self.limit(OPS).saturating_sub(ops).max(ops / 4);
        if ops > self.limit(OPS) { Err(Divergence::Growth) } else { Ok(()) }
    }

    /// A message that names the ops whose folds and patterns applied last.
    pub fn report(&self, ir: &Ir, root: Op, divergence: Divergence) -> Diagnostic {
        let mut kinds: Vec<_> = self
            .last_kinds
            .iter()
            .take(self.steps as usize)
            .flatten()
            .map(|def| def.name)
            .collect();
        kinds.sort_unstable();
        kinds.dedup();
        let (severity, problem) = match divergence {
            Divergence::OutOfRounds => {
                (Severity::Warning, "still applied in the last round, so the IR has not converged")
            }
            Divergence::Cycle => (Severity::Error, "do not converge"),
            Divergence::Growth => (Severity::Error, "do not converge, and keep growing the IR"),
        };
        let (culprits, location) = match kinds[..] {
            [] => ("the removal of dead code".into(), root.location(ir)),
            _ => {
                (format!("the folds and patterns of '{}'", kinds.join("', '")), self.last_location)
            }
        };
        Diagnostic::new(ir, severity, location, format_args!("{culprits} {problem}"))
    }
}
