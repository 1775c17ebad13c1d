//! Unrolling a loop that is a [`Construct`](tessir_engine::interfaces::Construct) among blocks.
//!
//! Its *test* is a branch out of it that runs in each trip, and depends only on constants. The loop's
//! own blocks become the last trip, which ends at the test. So code after the loop that uses their
//! values, such as the counter, stays right.
//!
//! Any other way out is a *break*, and then such values must go through the merge block. Breaks and
//! continues need a construct to leave, so the copies are put in loops that never go round: one
//! around them all, or one around each. A loop that has both stays.

mod copy;
mod plan;

use std::ops::Range;

use tessir_engine::analysis::DomTree;
use tessir_engine::interfaces::Branch;
use tessir_engine::rewrite::erase_unreachable_blocks;
use tessir_engine::{Block, Flags, Ir, Op, Region, Use, Value, ValueRange, Values};

use super::size::Carried;
use super::{MAX_ROUNDS, Unroller};
use crate::body::constructs::{Constructs, Scope};
use crate::body::{Jump, jump_for};
use crate::sccp::Fold;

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

    fn is_outside(&self, ir: &Ir, user: Op) -> bool {
        ![user].into_iter().chain(user.ancestors(ir)).any(|op| self.contains(op.block(ir)))
    }

    fn carried(&self, ir: &Ir) -> Vec<Carried> {
        let values =
            self.header.arguments(ir).zip(passed(ir, self.entry)).zip(passed(ir, self.back_edge));
        values.map(|((argument, first), next)| Carried { argument, first, next }).collect()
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
