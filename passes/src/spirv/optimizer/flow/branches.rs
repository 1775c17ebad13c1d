//! Branches whose way is known, and the blocks that cannot run.

use tessir_dialect::spirv::control_flow::{Structure, leading_markers};
use tessir_dialect::spirv::instructions::{ContinueBlock, LoopHeader, Marker, SelectionHeader};
use tessir_dialect::spirv::{Branch, BranchConditional, Constant, Switch, Undef, Unreachable};
use tessir_engine::{Block, Builder, InsertPoint, Ir, Op, Region, Type, Value, Values};

use super::{is_marked, merge_of, passed, replace_with_branch};

/// The position of the successor that the branch `op` always takes.
pub(super) fn taken(ir: &Ir, op: Op) -> Option<usize> {
    let count = Some(op.successor_count(ir)).filter(|&it| it > 1)?;
    let is_like_first = |position| {
        op.successor(ir, position) == op.successor(ir, 0)
            && passed(ir, op, position).eq(passed(ir, op, 0))
    };
    if (1..count).all(is_like_first) {
        return Some(0);
    }
    let constant = op.operand(ir, 0).constant(ir)?;
    let Some(switch) = op.cast::<Switch>(ir) else {
        return Some(usize::from(!constant.as_bool()?));
    };
    let selector = constant.as_integer(ir)?;
    Some(switch.cases(ir).position(|case| case.0 == selector).map_or(0, |case| case + 1))
}

/// Leaves the branch `op` only the way that it always takes, and says whether it had others. If it
/// begins a selection, that must then be [dissolved](super::dissolve_selections).
pub(in crate::spirv::optimizer) fn fold_branch(ir: &mut Ir, op: Op) -> bool {
    let Some(position) = taken(ir, op) else { return false };
    let (target, values) = (op.successor(ir, position), passed(ir, op, position).to_vec());
    if op.successors(ir).any(|it| it != target && needs_edge(ir, op, it, target)) {
        return false;
    }
    let is_header = op.previous(ir).is_some_and(|it| it.is::<SelectionHeader>(ir));
    if is_header && op.is::<Switch>(ir) {
        replace_with_switch(ir, op, target, &values);
    } else {
        replace_with_branch(ir, op, target, &values);
    }
    true
}

/// Whether the structure needs the edge from `op` to `dropped`, although it always goes to `target`.
fn needs_edge(ir: &Ir, op: Op, dropped: Block, target: Block) -> bool {
    if LoopHeader::of(ir, dropped).is_some() && merge_of(ir, dropped) == Some(target) {
        return true;
    }
    // A case can fall through to another on a condition only as long as that is a case.
    let is_fork = |other: Op| {
        other != op
            && other.is::<BranchConditional>(ir)
            && !other.successors(ir).any(|it| is_marked(ir, it))
    };
    !is_marked(ir, dropped) && dropped.uses(ir).any(|edge| is_fork(edge.op))
}

/// Replaces the terminator `op` with a switch that has one case, from which a break can still leave.
pub(super) fn replace_with_switch(ir: &mut Ir, op: Op, target: Block, values: &[Value]) {
    let block = op.block(ir).expect("the op is in a block");
    let point = SelectionHeader::of(ir, block).map_or(op, |header| *header);
    let zero = Constant::int(&mut Builder::before(ir, point), Type::I32, 0);
    Switch::with_cases(&mut Builder::before(ir, op), zero, (target, values), &[]);
    ir.erase_op(op);
}

/// Erases the blocks of `body` that are not live. A merge block or a continue target stays as long as its
/// header does, with nothing in it.
pub(in crate::spirv::optimizer) fn erase_dead_blocks(
    ir: &mut Ir,
    body: Region,
    structure: &Structure,
    is_live: impl Fn(Block) -> bool,
) {
    let dead: Vec<Block> = body.blocks(ir).filter(|&it| !is_live(it)).collect();
    if dead.is_empty() {
        return;
    }
    let header = |marker: Marker| marker.construct(ir).block(ir).filter(|&it| is_live(it));
    let is_needed = |op: &Op| op.cast(ir).and_then(header).is_some();
    let ops: Vec<Op> = dead.iter().flat_map(|it| it.ops(ir)).filter(|op| !is_needed(op)).collect();
    ir.erase_ops(&ops);
    let (kept, empty): (Vec<Block>, Vec<Block>) =
        dead.iter().partition(|it| it.first_op(ir).is_some());
    ir.erase_blocks(&empty);
    kept.iter().for_each(|&block| ir.erase_arguments(block, |_| true));
    for block in kept {
        let continues = leading_markers(ir, block).find_map(|op| op.cast::<ContinueBlock>(ir));
        let target = match continues {
            Some(marker) => marker.construct(ir).block(ir),
            None => structure.way_back(block),
        };
        let b = &mut Builder::new(ir, InsertPoint::End(block));
        let Some(target) = target else {
            Unreachable::build(b);
            continue;
        };
        let types: Vec<Type> = target.arguments(b).types().collect();
        let values: Values = match LoopHeader::of(b, target) {
            // Values that stay as they are hide nothing that the other edges pass.
            Some(_) if is_live(target) => target.arguments(b).to_vec(),
            _ => types.into_iter().map(|ty| Undef::build(b, ty).value(b)).collect(),
        };
        Branch::build(b, &values, target);
    }
}
