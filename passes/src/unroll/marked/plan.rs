//! Deciding whether and how a loop is unrolled.

use tessir_engine::{Block, Ir, Op, Value, Values};

use super::{MarkedLoop, Plan, invariant_op, markers};
use crate::sccp::Fold;
use crate::unroll::Unroller;
use crate::unroll::size::{Carried, Constants, Size, is_code};
use crate::unroll::trips::Test;

/// The size of a loop that never goes round: two blocks, their branches and a marker.
const WRAPPER_SIZE: usize = 5;

/// How many branches out of a loop are tried as its test.
const MOST_TESTS: usize = 4;

impl MarkedLoop<'_> {
    /// How the loop is unrolled, if it can be and `unroller` allows it.
    pub(super) fn plan(&self, ir: &Ir, unroller: &mut Unroller, fold: Fold<'_>) -> Option<Plan> {
        let (mut allowance, carried) =
            (unroller.allowance(ir, self.scope.header)?, self.carried(ir));
        let tests = self.tests(ir, &carried);
        if tests.is_empty() || !self.is_closed(ir) {
            return None;
        }
        if !unroller.hints_copy_loops && self.holds_loop(ir) {
            allowance.growth = unroller.growth;
        }
        let (has_breaks, has_continues) = (self.exits(ir).nth(1).is_some(), self.has_continues(ir));
        let is_merge =
            |op: Op| Some(op) != self.scope.continue_target && !op.operands(ir).is_empty();
        if has_continues && (has_breaks || markers(ir, self.continue_target).any(is_merge)) {
            return None;
        }
        let ops = self.blocks().iter().flat_map(|block| block.walk(ir));
        let code: Vec<Op> = ops.filter(|&op| is_code(ir, op)).take(unroller.budget).collect();
        let constants = Constants::of(ir, &code, None, &carried);

        let (test, size, trips) = tests.into_iter().find_map(|test| {
            let mut size = self.size(ir, &code, &constants, test.op);
            size.fixed += WRAPPER_SIZE * usize::from(has_breaks);
            size.per_trip += WRAPPER_SIZE * usize::from(has_continues);
            let limit = unroller.most_trips(allowance, size);
            Some((test.op, size, test.count(ir, self.merge, fold, limit)?))
        })?;
        let escaping = if has_breaks { self.escaping(ir)? } else { Values::new() };
        unroller.spend(allowance, size, trips)?;
        Some(Plan { test, trips, has_breaks, has_continues, escaping })
    }

    /// The branches to the merge block, once for each edge.
    fn exits(&self, ir: &Ir) -> impl Iterator<Item = Op> {
        self.merge.uses(ir).map(|edge| edge.op).filter(|op| self.contains(op.block(ir)))
    }

    /// Those of them that may be the test, in the order in which they run.
    fn tests(&self, ir: &Ir, carried: &[Carried]) -> Vec<Test> {
        let latch = self.back_edge.op.block(ir).expect("a branch is in a block");
        let runs_in_each_trip = |block| self.is_direct(block) && self.tree.dominates(block, latch);
        let is_test = |op: &Op| {
            op.successor_count(ir) == 2
                && op.successor(ir, 0) != op.successor(ir, 1)
                && op.block(ir).is_some_and(runs_in_each_trip)
        };
        let exits = self.exits(ir).filter(is_test);
        let mut tests: Vec<Test> = exits.filter_map(|op| Test::of(ir, op, carried)).collect();
        tests.sort_by_key(|it| Some(self.constructs.place(it.op.block(ir)?)?.position));
        tests.truncate(MOST_TESTS);
        tests
    }

    fn holds_loop(&self, ir: &Ir) -> bool {
        let later = self.constructs.scopes[self.number + 1..].iter();
        later.take_while(|it| it.blocks.start < self.scope.blocks.end).any(|it| it.is_loop(ir))
    }

    /// Whether the continue target is anything but the next block on the way.
    fn has_continues(&self, ir: &Ir) -> bool {
        let target = self.continue_target;
        let only_goes_on = |block: Block| {
            self.is_direct(block) && block.successors(ir).all(|it| it == target || it == self.merge)
        };
        target != self.header && !target.single_predecessor(ir).is_some_and(only_goes_on)
    }

    fn size(&self, ir: &Ir, code: &[Op], constants: &Constants, test: Op) -> Size {
        let last = test.block(ir).expect("the test is in a block");
        let mut size = Size { rolled: 0, per_trip: 0, fixed: 0 };
        let mut count = |block: Option<Block>, ops: usize, stays: bool| {
            size.rolled += ops;
            if stays {
                size.per_trip += ops;
                size.fixed +=
                    ops * usize::from(block.is_some_and(|it| self.tree.dominates(it, last)));
            }
        };
        // A block that simply follows another will be merged with it.
        let follows = |block: Block| {
            let is_straight = |it: Block| it == last || it.successors(ir).nth(1).is_none();
            block == self.header
                || block
                    .single_predecessor(ir)
                    .is_some_and(|it| self.is_direct(it) && is_straight(it))
        };
        for &block in self.blocks() {
            count(Some(block), 1 + block.arguments(ir).len(), !follows(block));
        }
        for &op in code {
            let is_merged = op.successor_count(ir) == 1 && follows(op.successor(ir, 0));
            let goes =
                op == test || op == self.scope.header || is_merged || constants.remove(ir, op);
            count(op.block(ir), 1, !goes);
        }
        size
    }

    /// Whether the terminator of `block` is in the loop, and in no inner construct.
    fn is_direct(&self, block: Block) -> bool {
        self.constructs.place(block).is_some_and(|it| it.after == Some(self.number))
    }

    /// Markers that are only hints may not tell the truth.
    fn is_closed(&self, ir: &Ir) -> bool {
        let is_inside = |block| self.contains(Some(block));
        let stays =
            |block: &Block| block.successors(ir).all(|it| it == self.merge || is_inside(it));
        let is_entered_inside = |block: &Block| block.predecessors(ir).all(is_inside);
        self.blocks().iter().all(stays) && self.blocks()[1..].iter().all(is_entered_inside)
    }

    /// The values of the loop that are used after it, if each can be passed on or be made before it.
    fn escaping(&self, ir: &Ir) -> Option<Values> {
        let mut exits = self.exits(ir).filter_map(|op| op.block(ir));
        let first = exits.find(|&it| self.tree.is_reachable(it))?;
        let common = exits.fold(first, |a, b| self.tree.common_dominator(a, b).unwrap_or(a));
        let blocks = self.blocks().iter().filter(|&&it| self.tree.dominates(it, common));
        let values = blocks.flat_map(|block| {
            let ops = block.ops(ir).filter(|&op| op != self.scope.header);
            block.arguments(ir).chain(ops.flat_map(|op| op.results(ir)))
        });
        let escaping: Values =
            values.filter(|it| it.users(ir).any(|op| self.is_outside(ir, op))).collect();
        let can_escape = |&it: &Value| {
            invariant_op(ir, it).is_some() || (self.scope.interface.can_merge)(it.ty(ir), ir)
        };
        escaping.iter().all(can_escape).then_some(escaping)
    }
}
