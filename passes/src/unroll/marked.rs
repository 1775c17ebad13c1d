//! Unrolling a loop that is a [`Construct`](tessir_engine::interfaces::Construct) among blocks.
//!
//! Its *test* is a branch out of it that runs in each trip, and depends only on constants. The loop's
//! own blocks become the last trip, which ends at the test. So code after the loop that uses their
//! values, such as the counter, stays right.
//!
//! Any other way out is a *break*, and then such values must go through the merge block. Breaks and
//! continues need a construct to leave, so the copies are put in loops that never go round: one
//! around them all, or one around each. A loop that has both stays.

use std::ops::Range;

use tessir_engine::analysis::DomTree;
use tessir_engine::interfaces::Branch;
use tessir_engine::rewrite::erase_unreachable_blocks;
use tessir_engine::{
    Block, Builder, Flags, InsertPoint, Ir, Mapping, Op, Region, Use, Value, ValueRange, Values,
};

use super::size::{Carried, Constants, Size, is_code};
use super::{MAX_ROUNDS, Unroller, trips};
use crate::body::constructs::{Constructs, Scope};
use crate::body::{Jump, after_markers, jump_for, replace_with_jump};
use crate::sccp::Fold;

/// The size of a loop that never goes round: two blocks, their branches and a marker.
const WRAPPER_SIZE: usize = 5;

/// How many branches out of a loop are tried as its test.
const MOST_TESTS: usize = 4;

/// Unrolls the loops of `region` that `unroller` allows, but none around another of those. Says whether
/// there were any.
pub fn unroll_innermost(
    unroller: &mut Unroller,
    ir: &mut Ir,
    region: Region,
    fold: Fold<'_>,
) -> bool {
    let constructs = Constructs::of(ir, region);
    let Some(constructs) = constructs.filter(|it| it.scopes.iter().any(|it| it.is_loop(ir))) else {
        return false;
    };
    let tree = DomTree::new(ir, region);
    // Later loops come first, so all that has changed starts here in the order.
    let mut changed = usize::MAX;
    // How deeply loops nest in each construct. A look at every loop of a deep nest would be quadratic.
    let mut heights = vec![0; constructs.scopes.len()];
    for (number, scope) in constructs.scopes.iter().enumerate().rev() {
        let height = heights[number] + usize::from(scope.is_loop(ir));
        if let Some(outer) = scope.outer {
            heights[outer] = heights[outer].max(height);
        }
        if scope.blocks.end <= changed
            && scope.is_loop(ir)
            && height <= MAX_ROUNDS
            && let Some(it) = MarkedLoop::read(ir, &constructs, number, &tree)
            && let Some(plan) = it.plan(ir, unroller, fold)
        {
            it.unroll(ir, &plan);
            changed = scope.blocks.start;
        }
    }
    let has_unrolled = changed != usize::MAX;
    if has_unrolled {
        erase_unreachable_blocks(ir, region);
    }
    has_unrolled
}

/// A loop with one edge into it and one back, which is left only for its merge block.
struct MarkedLoop<'a> {
    constructs: &'a Constructs,
    tree: &'a DomTree,
    number: usize,
    scope: &'a Scope,
    header: Block,
    merge: Block,
    continue_target: Block,
    entry: Use,
    back_edge: Use,
    jump: Jump,
}

/// How a loop is unrolled.
struct Plan {
    test: Op,
    /// How many whole trips come before the last.
    trips: u64,
    has_breaks: bool,
    has_continues: bool,
    /// The values that must go through the merge block.
    escaping: Values,
}

/// Deciding.
impl<'a> MarkedLoop<'a> {
    fn read(ir: &Ir, constructs: &'a Constructs, number: usize, tree: &'a DomTree) -> Option<Self> {
        let scope = &constructs.scopes[number];
        let header = scope.header.block(ir)?;
        let mut edges = header.uses(ir);
        let (first, second) = (edges.next()?, edges.next()?);
        let is_inside = |edge: Use| is_within(constructs, &scope.blocks, edge.op.block(ir));
        let (entry, back_edge) = if is_inside(first) { (second, first) } else { (first, second) };
        let is_branch = |edge: Use| edge.op.interface::<Branch>(ir).is_some();
        let is_simple = edges.next().is_none()
            && is_inside(back_edge)
            && !is_inside(entry)
            && is_branch(entry)
            && is_branch(back_edge)
            && tree.is_reachable(back_edge.op.block(ir)?);
        let (merge, continue_target) = (scope.merge?.block(ir)?, scope.continue_target?.block(ir)?);
        let jump = jump_for(back_edge.op, ir).filter(|_| is_simple)?;
        Some(Self {
            constructs,
            tree,
            number,
            scope,
            header,
            merge,
            continue_target,
            entry,
            back_edge,
            jump,
        })
    }

    fn blocks(&self) -> &'a [Block] {
        &self.constructs.order[self.scope.blocks.clone()]
    }

    fn contains(&self, block: Option<Block>) -> bool {
        is_within(self.constructs, &self.scope.blocks, block)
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

    fn carried(&self, ir: &Ir) -> Vec<Carried> {
        let values =
            self.header.arguments(ir).zip(passed(ir, self.entry)).zip(passed(ir, self.back_edge));
        values.map(|((argument, first), next)| Carried { argument, first, next }).collect()
    }

    fn plan(&self, ir: &Ir, unroller: &mut Unroller, fold: Fold<'_>) -> Option<Plan> {
        let (mut allowance, carried) =
            (unroller.allowance(ir, self.scope.header)?, self.carried(ir));
        if !carried.iter().any(|it| it.first.constant(ir).is_some()) || !self.is_closed(ir) {
            return None;
        }
        if !unroller.hints_copy_loops && self.holds_loop(ir) {
            allowance.growth = unroller.growth;
        }
        let exits = || self.merge.uses(ir).filter(|edge| self.contains(edge.op.block(ir)));
        let (has_breaks, has_continues) = (exits().nth(1).is_some(), self.has_continues(ir));
        let is_merge =
            |op: Op| Some(op) != self.scope.continue_target && !op.operands(ir).is_empty();
        if has_continues && (has_breaks || markers(ir, self.continue_target).any(is_merge)) {
            return None;
        }
        let ops = self.blocks().iter().flat_map(|block| block.walk(ir));
        let code: Vec<Op> = ops.filter(|&op| is_code(ir, op)).take(unroller.budget).collect();
        let constants = Constants::of(ir, &code, None, &carried);

        let latch = self.back_edge.op.block(ir)?;
        let is_test = |op: &Op| {
            op.successor_count(ir) == 2
                && op.operands(ir).any(|it| constants.has(ir, it))
                && op.successor(ir, 0) != op.successor(ir, 1)
                && op
                    .block(ir)
                    .is_some_and(|it| self.is_direct(it) && self.tree.dominates(it, latch))
        };
        let mut tests: Vec<Op> = exits().map(|edge| edge.op).filter(is_test).collect();
        tests.sort_by_key(|op| {
            op.block(ir).and_then(|it| self.constructs.place(it)).map(|it| it.position)
        });
        // The counter is mostly tested first or last.
        if tests.len() > MOST_TESTS {
            tests.drain(MOST_TESTS - 1..tests.len() - 1);
        }
        let (test, size, trips) = tests.into_iter().find_map(|test| {
            let mut size = self.size(ir, &code, &constants, test);
            size.fixed += WRAPPER_SIZE * usize::from(has_breaks);
            size.per_trip += WRAPPER_SIZE * usize::from(has_continues);
            let limit = unroller.most_trips(allowance, size);
            let trips = trips::count(ir, (test, self.merge), &carried, &constants, fold, limit)?;
            Some((test, size, trips))
        })?;
        let escaping = if has_breaks { self.escaping(ir)? } else { Values::new() };
        unroller.spend(allowance, size, trips)?;
        Some(Plan { test, trips, has_breaks, has_continues, escaping })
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

    fn is_outside(&self, ir: &Ir, user: Op) -> bool {
        ![user].into_iter().chain(user.ancestors(ir)).any(|op| self.contains(op.block(ir)))
    }

    /// The values of the loop that are used after it, if each can be passed on or be made before it.
    fn escaping(&self, ir: &Ir) -> Option<Values> {
        let mut exits = self.merge.predecessors(ir).filter(|&it| self.contains(Some(it)));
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

/// Changing.
impl MarkedLoop<'_> {
    fn unroll(&self, ir: &mut Ir, plan: &Plan) {
        // The header may end or continue another construct, and that comes before all copies.
        let start = self.new_block(ir);
        let is_own = |op: Op| self.scope.markers().any(|it| it == op);
        for marker in markers(ir, self.header).filter(|&it| !is_own(it)).collect::<Vec<_>>() {
            ir.move_op(marker, InsertPoint::End(start));
        }
        self.merge_escaping(ir, &plan.escaping, start);
        let carried = self.carried(ir);
        for Use { op, position } in [self.entry, self.back_edge] {
            branch_of(ir, op).set_operands(op, ir, position, &[]);
        }
        ir.set_successor(self.entry.op, self.entry.position, start);

        // Each trip starts with an empty block, which the one before branches back to.
        let mut open = start;
        if plan.has_breaks {
            open = self.wrap(ir, open, self.merge);
        }
        let mut values: Values = carried.iter().map(|it| it.first).collect();
        let mut mapping = Mapping::default();
        for _ in 0..plan.trips {
            for (it, &value) in carried.iter().zip(&values) {
                mapping.map_value(it.argument, value);
            }
            open = self.copy_trip(ir, plan, open, &mut mapping);
            values = carried.iter().map(|it| mapping.value(it.next)).collect();
        }

        let last = plan.test.block(ir).expect("the test is in a block");
        if plan.has_continues && self.tree.dominates(self.continue_target, last) {
            open = self.wrap(ir, open, self.continue_target);
        }
        self.end_with_jump(ir, open, self.header);
        for (it, value) in carried.iter().zip(values) {
            ir.replace_uses(it.argument, value);
        }
        ir.erase_arguments(self.header, |_| true);
        decide(ir, plan.test, |successor| successor == self.merge);
        for marker in self.scope.markers() {
            ir.erase_op(marker);
        }
    }

    fn new_block(&self, ir: &mut Ir) -> Block {
        ir.insert_block(
            self.header.parent(ir).expect("the header is in a region"),
            Some(self.header),
        )
    }

    fn end_with_jump(&self, ir: &mut Ir, block: Block, target: Block) {
        let b = &mut Builder::before(ir, self.scope.header);
        (self.jump)(&mut b.at(InsertPoint::End(block)), target, &[]);
    }

    /// Makes the uses of `values` after the loop see those of the trip that has left it.
    fn merge_escaping(&self, ir: &mut Ir, values: &[Value], start: Block) {
        let (mut inner, mut outer) = (Values::new(), Values::new());
        for &value in values {
            if let Some(op) = invariant_op(ir, value) {
                ir.move_op(op, InsertPoint::End(start));
                continue;
            }
            let argument = ir.add_argument(self.merge, value.ty(ir), value.location(ir));
            ir.replace_uses_if(value, argument, |ir, at| self.is_outside(ir, at.op));
            inner.push(value);
            outer.push(argument);
        }
        if inner.is_empty() {
            return;
        }
        // The merge block may be the header of the next loop, whose back edge changes nothing.
        for edge in self.merge.uses(ir).collect::<Vec<_>>() {
            let mut all = passed(ir, edge).to_vec();
            all.extend_from_slice(if self.contains(edge.op.block(ir)) { &inner } else { &outer });
            branch_of(ir, edge.op).set_operands(edge.op, ir, edge.position, &all);
        }
    }

    /// Goes on from the `open` block with a loop that never goes round and ends at `merge`. Returns the
    /// header of that, which is open.
    fn wrap(&self, ir: &mut Ir, open: Block, merge: Block) -> Block {
        let region = open.parent(ir).expect("the block is in a region");
        let header = ir.insert_block(region, open.next(ir));
        let latch = ir.insert_block(region, Some(merge));
        self.end_with_jump(ir, open, header);
        let mapping = &mut Mapping::default();
        ir.clone_op(self.scope.header, InsertPoint::Start(header), mapping);
        for (marker, block) in [(self.scope.merge, merge), (self.scope.continue_target, latch)] {
            let marker = marker.expect("the loop has its markers");
            ir.clone_op(marker, after_markers(ir, block), mapping);
        }
        self.end_with_jump(ir, latch, header);
        header
    }

    /// Goes on from the `open` block with one whole trip, and returns the open block after that.
    fn copy_trip(&self, ir: &mut Ir, plan: &Plan, mut open: Block, mapping: &mut Mapping) -> Block {
        let first = if plan.has_continues || plan.has_breaks { self.new_block(ir) } else { open };
        let others = self.blocks()[1..].iter().map(|_| self.new_block(ir));
        let copies: Vec<Block> = [first].into_iter().chain(others).collect();
        for (&block, &copy) in self.blocks().iter().zip(&copies).skip(1) {
            mapping.map_block(block, copy);
            for argument in block.arguments(ir).to_vec() {
                mapping.map_value(
                    argument,
                    ir.add_argument(copy, argument.ty(ir), argument.location(ir)),
                );
            }
        }
        let next = self.new_block(ir);
        mapping.map_block(self.header, next);
        for (&block, &copy) in self.blocks().iter().zip(&copies) {
            let mut original = block.first_op(ir);
            while let Some(op) = original {
                original = op.next(ir);
                if self.scope.markers().all(|marker| marker != op) {
                    let copy = ir.clone_op(op, InsertPoint::End(copy), mapping);
                    if op == plan.test {
                        decide(ir, copy, |successor| successor != self.merge);
                    }
                }
            }
        }
        if plan.has_continues {
            open = self.wrap(ir, open, mapping.block(self.continue_target));
        }
        if first != open {
            self.end_with_jump(ir, open, first);
        }
        next
    }
}

fn is_within(constructs: &Constructs, positions: &Range<usize>, block: Option<Block>) -> bool {
    block.and_then(|it| constructs.place(it)).is_some_and(|it| positions.contains(&it.position))
}

fn markers(ir: &Ir, block: Block) -> impl Iterator<Item = Op> {
    block.ops(ir).take_while(|op| op.has(ir, Flags::BLOCK_MARKER))
}

fn branch_of(ir: &Ir, op: Op) -> &'static Branch {
    op.interface(ir).expect("the op is a branch")
}

fn passed(ir: &Ir, edge: Use) -> ValueRange<'_> {
    branch_of(ir, edge.op).operands(edge.op, ir, edge.position)
}

/// The op that makes `value` from nothing, as a constant does.
fn invariant_op(ir: &Ir, value: Value) -> Option<Op> {
    value.defining_op(ir).filter(|op| op.operands(ir).is_empty() && op.has(ir, Flags::NO_EFFECTS))
}

/// Leaves `test` only its edge to the successor that `is_taken`.
fn decide(ir: &mut Ir, test: Op, is_taken: impl Fn(Block) -> bool) {
    let position = test.successors(ir).position(is_taken).expect("the test has both ways");
    let values = passed(ir, Use { op: test, position }).to_vec();
    replace_with_jump(ir, test, test.successor(ir, position), &values);
}
