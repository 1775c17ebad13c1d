//! Keeping the debug ops that are still true, without letting them keep any code.

use hashbrown::HashSet;
use tessir_engine::interfaces::{DebugOp, DebugRole};
use tessir_engine::{Block, Flags, InsertPoint, Ir, Op, Value};

use super::liveness::Liveness;

/// Whether `op` is a debug op that, but for its subject, uses only what can be anywhere.
pub fn is_detached(ir: &Ir, op: Op) -> bool {
    let Some(role) = op.debug_role(ir) else { return false };
    let is_loose = |it: Value| it.defining_op(ir).is_some_and(|op| is_loose(ir, op));
    op.operands(ir).all(|operand| Some(operand) == subject(role) || is_loose(operand))
}

fn subject(role: DebugRole) -> Option<Value> {
    match role {
        DebugRole::Declares(subject) | DebugRole::Describes(subject) => Some(subject),
        DebugRole::Position | DebugRole::Detail => None,
    }
}

/// Whether `op` costs nothing and can be anywhere, as a constant can.
fn is_loose(ir: &Ir, op: Op) -> bool {
    op.operands(ir).is_empty() && op.region_count(ir) == 0 && op.has(ir, Flags::NO_EFFECTS)
        || op.debug_role(ir) == Some(DebugRole::Detail)
}

/// Adds the debug ops that stay to `live`, with their operands. Those of the operands that are in
/// code which goes are moved to `entry`.
pub fn keep_true_ones(ir: &mut Ir, live: &mut Liveness, entry: Block) {
    let is_in_dead_block = |ir: &Ir, live: &Liveness, op: Op| {
        op.block(ir).is_some_and(|it| live.control.blocks.contains(it) && !live.has_block(it))
    };
    let (mut pending, mut stranded) = (Vec::new(), Vec::new());
    for op in std::mem::take(&mut live.debug_ops) {
        let role = op.debug_role(ir).expect("the op is a debug op");
        if role == DebugRole::Detail || is_in_dead_block(ir, live, op) {
            continue;
        }
        let is_gone = |it: Value| {
            !live.has_value(ir, it) && !it.defining_op(ir).is_some_and(|op| is_loose(ir, op))
        };
        if subject(role).is_some_and(is_gone) {
            let (DebugRole::Describes(_), Some(debug)) = (role, op.interface::<DebugOp>(ir)) else {
                continue;
            };
            (debug.forget)(op, ir);
        }
        live.ops.insert(op, ());
        pending.push(op);
        while let Some(user) = pending.pop() {
            for source in user.operands(ir).filter_map(|it| it.defining_op(ir)) {
                if live.ops.insert(source, ()).is_none() {
                    pending.push(source);
                    stranded.extend(Some(source).filter(|&it| is_in_dead_block(ir, live, it)));
                }
            }
        }
    }
    for op in with_sources(ir, stranded).into_iter().rev() {
        ir.move_op(op, InsertPoint::Start(entry));
    }
}

/// `ops` and all that they use, each after its operands.
fn with_sources(ir: &Ir, ops: Vec<Op>) -> Vec<Op> {
    let (mut order, mut seen) = (Vec::new(), HashSet::new());
    let mut pending: Vec<(Op, bool)> = ops.into_iter().map(|op| (op, false)).collect();
    while let Some((op, has_sources)) = pending.pop() {
        if has_sources {
            order.push(op);
        } else if seen.insert(op) {
            pending.push((op, true));
            pending.extend(op.operands(ir).filter_map(|it| Some((it.defining_op(ir)?, false))));
        }
    }
    order
}
