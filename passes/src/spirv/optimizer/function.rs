//! The order of the parts that work on one function.

use tessir_dialect::spirv::Func;
use tessir_engine::Ir;

use super::flow::{Flow, Steps};
use super::simplify::Simplify;
use super::target::Target;
use super::{copies, lines};
use crate::cse::Cse;

/// How much is done to a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// Only what never adds an instruction.
    Removing,
    Size,
    Speed,
}

/// The memory of the parts, which they reuse for the next function.
#[derive(Default)]
pub(super) struct FunctionOptimizer {
    simplify: Simplify,
    flow: Flow,
    cse: Cse,
}

impl FunctionOptimizer {
    /// Optimizes the flat `function`.
    pub fn run(&mut self, ir: &mut Ir, function: Func, target: &Target, _effort: Effort) {
        let body = function.body(ir);
        let steps = Steps { merges: true, speculation: Some(8) };
        self.simplify.run(ir, body, target);
        copies::propagate(ir, body);
        self.cse.eliminate(ir, *function, None);
        if self.flow.run(ir, body, target, steps) {
            self.simplify.run(ir, body, target);
            self.flow.run(ir, body, target, steps);
        }
        if target.has_debug_instructions {
            lines::prune(ir, body);
        }
    }
}
