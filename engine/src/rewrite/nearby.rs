//! The ops from which a pattern can see a change.

use super::greedy::LOOKAHEAD;
use crate::ir::{Components, Ir, Op};
use crate::ops::Flags;

/// How many steps from a changed op are near. Patterns look no further.
const REACH: usize = 3;

/// The `changed` ops that still exist, and then those near them. All are nested in `root`.
pub(super) fn ops(ir: &Ir, root: Op, changed: Vec<Op>) -> Vec<Op> {
    let (mut seen, mut ops) = (Components::<Op, ()>::new(), changed);
    seen.insert(root, ());
    ops.retain(|&op| ir.contains(op) && seen.insert(op, ()).is_none());
    let mut frontier = 0..ops.len();
    for step in 0..REACH {
        for position in frontier.clone() {
            let op = ops[position];
            ops.get(position + LOOKAHEAD).into_iter().for_each(|&later| ir.prefetch(later));
            let mut add = |op| ops.extend(seen.insert(op, ()).is_none().then_some(op));
            // A constant does not change, and may have any number of users.
            if !op.has(ir, Flags::CONSTANT) {
                op.results(ir).flat_map(|result| result.users(ir)).for_each(&mut add);
            }
            op.parent(ir).into_iter().for_each(&mut add);
            // Patterns look only one op back, and only one edge away.
            match (step, op.next(ir), op.block(ir)) {
                (0, Some(next), _) => add(next),
                (0, None, Some(block)) => {
                    block.successors(ir).filter_map(|it| it.last_op(ir)).for_each(&mut add);
                    block.uses(ir).for_each(|edge| add(edge.op));
                }
                _ => {}
            }
        }
        frontier = frontier.end..ops.len();
    }
    ops
}
