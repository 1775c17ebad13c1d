//! The order of the parts that work on one function.
//!
//! Each part is one or two walks, and is repeated only if another has made work for it.

use tessir_dialect::spirv::{Func, Variable};
use tessir_engine::{Folded, Folder, Ir, Op, Region};

use super::flow::{Flow, Steps};
use super::simplify::{Simplify, evaluate};
use super::target::Target;
use super::{copies, legalize, lines};
use crate::{Unroller, eliminate_dead_code, number_values, promote_slots, split_slots};

/// How often at most the parts that feed each other take turns.
const MAX_ROUNDS: usize = 8;

/// The most instructions in an arm that runs whether or not it is taken.
const SPECULATION: usize = 8;

/// The most ops that a loop's hint can add, and that unrolling can copy in one function.
const HINTED_GROWTH: usize = 16_384;
const UNROLLING_BUDGET: usize = 65_536;

/// How much is done to a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// Only what never adds an instruction.
    Removing,
    Size,
    Speed,
    /// As for speed, and whatever it takes to make the indices of resources constant.
    Legality,
}

impl Effort {
    /// A loop without a hint is unrolled only if that shrinks it. A driver knows better when to do more,
    /// and also whether to copy a loop that stays a loop.
    fn unroller(self) -> Unroller {
        let hinted_growth =
            if matches!(self, Self::Speed | Self::Legality) { HINTED_GROWTH } else { 0 };
        Unroller {
            growth: 0,
            hinted_growth,
            hints_copy_loops: self == Self::Legality,
            budget: UNROLLING_BUDGET,
        }
    }
}

/// The memory of the parts, which they reuse for the next function.
#[derive(Default)]
pub(super) struct FunctionOptimizer {
    simplify: Simplify,
    flow: Flow,
}

impl FunctionOptimizer {
    /// Optimizes the flat `function`.
    pub fn run(&mut self, ir: &mut Ir, function: Func, target: &Target, effort: Effort) {
        let body = function.body(ir);
        if effort == Effort::Removing {
            self.simplify.run(ir, body, target);
        } else {
            self.expose_values(ir, body, target, effort);
        }
        if effort == Effort::Legality && target.has_debug_instructions {
            legalize::remove_debug_values(ir, body, target);
        }
        self.remove_redundancy(ir, body, target, effort);
        if target.has_debug_instructions {
            lines::prune(ir, body);
        }
    }

    /// Turns variables into values. Folding and unrolling make indices constant, which frees more of them.
    fn expose_values(&mut self, ir: &mut Ir, body: Region, target: &Target, effort: Effort) {
        let mut unroller = effort.unroller();
        if body.ops(ir).any(|op| op.is::<Variable>(ir)) {
            promote_variables(ir, body);
        }
        for _ in 0..MAX_ROUNDS {
            self.simplify.run(ir, body, target);
            let before = ir.change_count();
            if has_variables(ir, body) {
                copies::propagate(ir, body);
                promote_variables(ir, body);
            }
            if effort == Effort::Legality {
                legalize::expose_resources(ir, body, target);
            }
            if body.single_block(ir).is_none() {
                unroller.run(ir, body, &|op, folder| fold(op, folder, target));
            }
            if ir.change_count() == before {
                break;
            }
        }
    }

    /// Removes what is computed twice or for nothing, and the control flow that is then left empty.
    fn remove_redundancy(&mut self, ir: &mut Ir, body: Region, target: &Target, effort: Effort) {
        let steps = Steps { merges: true, speculation: Some(SPECULATION) };
        number_values(ir, body);
        eliminate_dead_code(ir, body);
        let mut simplified = None;
        for _ in 0..MAX_ROUNDS {
            let has_replaced_phi = self.flow.run(ir, body, target, steps);
            if simplified == Some(ir.change_count()) {
                break;
            }
            let has_folded_branch = self.simplify.run(ir, body, target);
            simplified = (!has_folded_branch).then(|| ir.change_count());
            if !has_replaced_phi && !has_folded_branch {
                break;
            }
            // What has left two arms is often the same.
            if effort == Effort::Size {
                number_values(ir, body);
            }
        }
    }
}

fn promote_variables(ir: &mut Ir, body: Region) {
    split_slots(ir, body);
    promote_slots(ir, body);
}

fn has_variables(ir: &Ir, body: Region) -> bool {
    body.entry(ir).is_some_and(|entry| entry.ops(ir).any(|op| op.is::<Variable>(ir)))
}

/// What `op` equals, given the constants that `folder` knows.
fn fold(op: Op, folder: &Folder<'_>, target: &Target) -> Option<Folded> {
    let computed =
        || evaluate::of_constants(folder, op, target).filter(|_| target.is_plain(folder, op));
    folder.fold(op).or_else(|| computed().map(Folded::Constant))
}
