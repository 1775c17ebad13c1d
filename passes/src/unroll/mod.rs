//! `loop-unroll`: replaces a loop that has a constant trip count with copies of its body.
//!
//! A loop is an op with a region ([`counted`]), or a construct among blocks ([`marked`]). The copies
//! are not simplified here, but the decision counts on that ([`size`]).

mod counted;
mod marked;
mod size;
mod trips;

use tessir_engine::interfaces::UnrollHint;
use tessir_engine::{Ir, Op, Pass, PassContext, PassDef, PassOption, PassOptions, Region, Result};

use crate::body::{self, runs_in_place};
use crate::sccp::{Fold, fold_as_declared};
use size::Size;

/// Unrolls loops fully.
pub static LOOP_UNROLL: PassDef = PassDef {
    title: "LoopUnroll",
    options: &[
        PassOption {
            name: "growth",
            default: "64",
            summary: "The most ops that unrolling a loop may add",
        },
        PassOption {
            name: "hinted-growth",
            default: "16384",
            summary: "The same for a loop that asks to be unrolled",
        },
        PassOption {
            name: "budget",
            default: "65536",
            summary: "The most ops that are copied in one function",
        },
    ],
    is_divisible: true,
    ..PassDef::new("loop-unroll", "Unroll loops that have a constant trip count", create)
};

fn create(options: &PassOptions) -> Result<Box<dyn Pass>> {
    let unroller = Unroller {
        growth: options.get("growth")?,
        hinted_growth: options.get("hinted-growth")?,
        hints_copy_loops: true,
        budget: options.get("budget")?,
    };
    Ok(Box::new(move |root: Op, ir: &mut Ir, cx: &mut PassContext<'_>| {
        body::for_each(root, ir, cx, &|ir, body| _ = { unroller }.run(ir, body, &fold_as_declared))
    }))
}

/// The most trips of a loop that is unrolled, without a hint and with one.
const MOST_TRIPS: u64 = 64;
const MOST_HINTED_TRIPS: u64 = 1024;

/// How many levels of a nest of marked loops are unrolled in one run.
const MAX_ROUNDS: usize = 8;

/// The limits of [`LOOP_UNROLL`], for one function. Growth is estimated, for the code that is left
/// once constants are folded. With no growth at all, a loop is unrolled only if the code shrinks.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Unroller {
    /// The most ops that unrolling a loop may add.
    pub growth: usize,
    /// The same for a loop that asks to be unrolled.
    pub hinted_growth: usize,
    /// Whether that also holds for a loop among blocks that has another in it, which stays.
    pub hints_copy_loops: bool,
    /// How many more ops can be copied. Each run takes from it, so any number of runs is bounded.
    pub budget: usize,
}

impl Unroller {
    /// Unrolls the loops in `body`, inner ones first, and says whether there were any. `fold` computes
    /// what a loop counts with.
    pub fn run(&mut self, ir: &mut Ir, body: Region, fold: Fold<'_>) -> bool {
        let holders: Vec<Op> = body::ops(ir, body).filter(|&op| runs_in_place(op, ir)).collect();
        let mut has_unrolled = false;
        for holder in holders.into_iter().rev() {
            for position in 0..holder.region_count(ir) {
                has_unrolled |= self.unroll_marked(ir, holder.region(ir, position), fold);
            }
            has_unrolled |= counted::unroll(self, ir, holder).is_some();
        }
        has_unrolled | self.unroll_marked(ir, body, fold)
    }

    fn unroll_marked(&mut self, ir: &mut Ir, region: Region, fold: Fold<'_>) -> bool {
        (0..MAX_ROUNDS).take_while(|_| marked::unroll_innermost(self, ir, region, fold)).count() > 0
    }

    /// What the loop `op` is allowed, unless it must stay.
    fn allowance(&self, ir: &Ir, op: Op) -> Option<Allowance> {
        let hint = op.interface::<UnrollHint>(ir).and_then(|it| (it.wants_unrolling)(op, ir));
        let (trips, growth) = match hint {
            Some(false) => return None,
            Some(true) => (MOST_HINTED_TRIPS, self.hinted_growth.max(self.growth)),
            None => (MOST_TRIPS, self.growth),
        };
        Some(Allowance { trips, growth })
    }

    /// Takes the copies from the budget, if they are allowed.
    fn spend(&mut self, allowance: Allowance, size: Size, trips: u64) -> Option<()> {
        if trips > self.most_trips(allowance, size) {
            return None;
        }
        self.budget -= trips as usize * size.rolled;
        Some(())
    }

    fn most_trips(&self, allowance: Allowance, size: Size) -> u64 {
        let room = size.rolled.saturating_add(allowance.growth).saturating_sub(size.fixed);
        let by_growth = room.checked_div(size.per_trip).unwrap_or(usize::MAX);
        allowance.trips.min(by_growth.min(self.budget / size.rolled) as u64)
    }
}

#[derive(Clone, Copy)]
struct Allowance {
    trips: u64,
    growth: usize,
}
