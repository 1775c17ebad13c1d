//! Selections that choose nothing, and loops that never go round.

use smallvec::SmallVec;
use tessir_dialect::spirv::control_flow::{Structure, after_markers};
use tessir_dialect::spirv::instructions::{LoopHeader, SelectionHeader};
use tessir_dialect::spirv::{Branch, BranchConditional, SelectionControl, Switch, Unreachable};
use tessir_engine::{Block, Builder, InsertPoint, Ir, Op};

use super::branches::{replace_with_switch, taken};
use super::{is_marked, merge_of, merging, passed, replace_with_branch, terminator};

/// The way through a construct that is in no inner one.
struct Spine {
    /// How many edges lead from it to the block that ends the construct.
    edges: usize,
    /// The branches that go either there or on.
    forks: SmallVec<[Op; 2]>,
}

impl Spine {
    /// The way from the branch `op` to `end`.
    fn from(ir: &Ir, mut op: Op, end: Block) -> Self {
        let mut spine = Self { edges: 0, forks: SmallVec::new() };
        loop {
            let edges = op.successors(ir).filter(|&it| it == end).count();
            spine.edges += edges;
            let Some(mut next) = op.successors(ir).find(|&it| !is_marked(ir, it)) else {
                return spine;
            };
            if edges > 0 {
                spine.forks.push(op);
            }
            while let Some(merge) = merge_of(ir, next) {
                next = merge;
            }
            op = terminator(ir, next);
        }
    }

    /// Whether no inner construct has an edge to `end`.
    fn has_all_edges(&self, ir: &Ir, end: Block) -> bool {
        end.uses(ir).nth(self.edges).is_none()
    }
}

/// Gives valid structure to the selections whose branches have been folded.
pub(in crate::spirv::optimizer) fn dissolve_selections(ir: &mut Ir, structure: &Structure) {
    for block in structure.order().rev() {
        if ir.contains(block) {
            simplify_selection(ir, block, false);
        }
    }
}

/// If `block` begins a selection that has only one way, removes that, or moves it to the first choice in
/// it. If it `prunes`, a way that is a break or a continue does not count. Says whether it did.
pub(super) fn simplify_selection(ir: &mut Ir, block: Block, prunes: bool) -> bool {
    let Some(header) = SelectionHeader::of(ir, block) else { return false };
    let Some((marker, merge)) = header.merge_marker(ir).zip(merge_of(ir, block)) else {
        return false;
    };
    let branch = terminator(ir, block);
    let is_dead = merge.uses(ir).next().is_none();
    if branch.successor_count(ir) > 1 {
        if !prunes || !branch.is::<BranchConditional>(ir) {
            return false;
        }
        let has_exit = branch.successors(ir).any(|it| it != merge && is_marked(ir, it));
        if !has_exit || header.control(ir) != SelectionControl::NONE {
            if is_dead {
                end_at_arm(ir, branch, *marker);
            }
            return false;
        }
    }
    let spine = Spine::from(ir, branch, merge);
    let (target, values) = (branch.successor(ir, 0), passed(ir, branch, 0).to_vec());
    let is_switch = branch.is::<Switch>(ir);
    let fork = match spine.forks[..] {
        _ if !spine.has_all_edges(ir, merge) => return false,
        [] => None,
        // Drivers know a break from a switch better than several ways out of an `if`.
        [_, _, ..] if is_switch => return false,
        _ if branch.successor_count(ir) > 1 => return false,
        [first, ..] => Some(first),
    };
    if is_dead && merge.successors(ir).any(|it| LoopHeader::of(ir, it).is_some()) {
        // The merge block is all that is left of the way back to a loop's header.
        if branch.is::<Branch>(ir) {
            replace_with_switch(ir, branch, target, &values);
        }
        return false;
    }
    if is_switch {
        replace_with_branch(ir, branch, target, &values);
    }
    match fork {
        Some(fork) => ir.move_op(header, InsertPoint::Before(fork)),
        None => ir.erase_ops(&[*marker, *header]),
    }
    if is_dead && !is_marked(ir, merge) {
        ir.erase_block(merge);
    }
    true
}

/// Both arms of `branch` leave, so one of them can be what comes after the selection, in place of the
/// unreachable block that has `marker`.
fn end_at_arm(ir: &mut Ir, branch: Op, marker: Op) {
    let merge = marker.block(ir).expect("the marker is in a block");
    let is_own = |arm: Block| !is_marked(ir, arm) && arm.single_predecessor(ir).is_some();
    let is_empty = merge.first_op(ir) == Some(marker)
        && marker.next(ir).is_some_and(|it| it.is::<Unreachable>(ir));
    if is_empty && branch.successors(ir).all(is_own) {
        let arm = branch.successor(ir, 1);
        ir.move_op(marker, InsertPoint::Start(arm));
        ir.erase_block(merge);
    }
}

/// If the loop that `block` begins never goes round, makes it a switch with one case, and says so.
pub(super) fn collapse_loop(ir: &mut Ir, structure: &Structure, block: Block) -> bool {
    let Some(header) = LoopHeader::of(ir, block) else { return false };
    let Some((merge_marker, continue_marker)) =
        header.merge_marker(ir).zip(header.continue_marker(ir))
    else {
        return false;
    };
    let [merge, next] =
        [*merge_marker, *continue_marker].map(|it| it.block(ir).expect("a marker is in a block"));
    let is_dead = next.uses(ir).next().is_none();
    let leaves = |op: &Op| taken(ir, *op).is_some_and(|it| op.successor(ir, it) == merge);
    let latch = block.uses(ir).map(|edge| edge.op).find(leaves);
    let is_simple = if is_dead {
        next.first_op(ir) == Some(*continue_marker) && continue_marker.next(ir) == next.last_op(ir)
    } else {
        latch.is_some() && (next == block || has_no_continue(ir, block, next))
    };
    // A break from a switch in the loop would leave only that switch.
    if !is_simple || merge.predecessors(ir).any(|it| structure.is_in_switch(it)) {
        return false;
    }
    if let Some(latch) = latch {
        let position = usize::from(latch.successor(ir, 0) != merge);
        replace_with_branch(ir, latch, merge, &passed(ir, latch, position).to_vec());
    }
    ir.erase_op(continue_marker);
    if is_dead {
        ir.erase_block(next);
    }

    let body = ir.split_block(after_markers(ir, block));
    let b = &mut Builder::before(ir, *header);
    b.point = InsertPoint::End(block);
    let token = SelectionHeader::build(b, SelectionControl::NONE).construct(b);
    let enter = Branch::build(b, &[], body);
    replace_with_switch(ir, *enter, body, &[]);
    ir.replace_op(header, &[token]);
    merging::settle(ir, body);
    true
}

/// Whether the body of the loop that `header` begins gets to its continue target `next` only at its end.
fn has_no_continue(ir: &Ir, header: Block, next: Block) -> bool {
    let spine = Spine::from(ir, terminator(ir, header), next);
    spine.forks.is_empty() && spine.has_all_edges(ir, next)
}
