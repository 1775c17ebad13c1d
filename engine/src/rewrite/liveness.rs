//! Which ops and block arguments of a region matter.

use super::regions::all_later_blocks;
use crate::interfaces::Branch;
use crate::ir::{Components, Definition, Ir, Op, Region, Use, Value};

/// The ops and block arguments directly in one region that something with an effect depends on.
/// Unlike a count of uses, this sees through a value that only goes round a loop.
pub(super) struct Liveness {
    region: Region,
    ops: Components<Op, ()>,
    arguments: Components<Value, ()>,
    /// How many are live. The arguments of the entry block are left out: they always stay.
    count: usize,
    pending: Vec<Value>,
}

/// How many uses are followed from an argument before the whole region is analysed.
const SEARCH_STEPS: usize = 256;

/// A short search along uses, for something with an effect.
#[derive(Default)]
struct Search {
    /// The values that have been reached, of which the first `visited` have had their uses listed.
    found: Vec<Value>,
    visited: usize,
    /// Uses by ops that must stay. They cost more to follow, so they come last.
    deferred: Vec<Use>,
}

impl Search {
    /// Whether `argument` plainly leads to an effect in `region`.
    fn proves_live(&mut self, ir: &Ir, region: Region, argument: Value) -> bool {
        self.found.clear();
        self.deferred.clear();
        self.found.push(argument);
        self.visited = 0;
        let mut steps = 0..SEARCH_STEPS;
        loop {
            // A value that is plainly live is mostly so within a few steps.
            let is_pressing = self.visited % 4 == 3 || self.visited == self.found.len();
            if let Some(Use { op, position }) = self.deferred.pop_if(|_| is_pressing) {
                // Finding what an op with many successors passes on costs their number.
                if steps.nth(op.successor_count(ir) / 4).is_none() {
                    return false;
                }
                let Some(argument) = receiver(ir, op, position) else { return true };
                self.reach(argument);
                continue;
            }
            let Some(&value) = self.found.get(self.visited) else { return false };
            self.visited += 1;
            for at in value.uses(ir) {
                match at.op.is_removable(ir) {
                    _ if steps.next().is_none() => return false,
                    _ if at.op.parent_region(ir) != Some(region) => {}
                    true => at.op.results(ir).for_each(|result| self.reach(result)),
                    false => self.deferred.push(at),
                }
            }
        }
    }

    fn reach(&mut self, value: Value) {
        if self.found.len() < SEARCH_STEPS && !self.found.contains(&value) {
            self.found.push(value);
        }
    }
}

fn are_arguments_plainly_live(ir: &Ir, region: Region) -> bool {
    all_later_blocks(ir, region, |search: &mut Search, block| {
        block.arguments(ir).all(|argument| search.proves_live(ir, region, argument))
    })
}

/// The argument that a branch passes its operand at `position` to.
fn receiver(ir: &Ir, op: Op, position: usize) -> Option<Value> {
    op.interface::<Branch>(ir)?.edges(op, ir).find_map(|(successor, passed)| {
        let offset =
            position.checked_sub(passed.positions().start).filter(|&it| it < passed.len())?;
        successor.arguments(ir).get(offset)
    })
}

impl Liveness {
    /// The liveness of what is in `region`, unless all of it is live.
    pub fn of(ir: &Ir, region: Region) -> Option<Self> {
        // Only an argument can keep a dead op from being unused.
        if are_arguments_plainly_live(ir, region) {
            return None;
        }
        let (ops, arguments) = Default::default();
        let mut live = Self { region, ops, arguments, count: 0, pending: Vec::new() };
        let mut total = 0;
        for block in region.blocks(ir) {
            total += if block.is_entry(ir) { 0 } else { block.arguments(ir).len() };
            for op in block.ops(ir) {
                total += 1;
                if !op.is_removable(ir) {
                    live.keep(ir, op);
                    while let Some(value) = live.pending.pop() {
                        live.need(ir, value);
                    }
                }
            }
        }
        (live.count < total).then_some(live)
    }

    pub fn has_op(&self, op: Op) -> bool {
        self.ops.contains(op)
    }

    pub fn has_argument(&self, argument: Value) -> bool {
        self.arguments.contains(argument)
    }

    #[inline(always)]
    fn keep(&mut self, ir: &Ir, op: Op) {
        if self.ops.insert(op, ()).is_none() {
            self.count += 1;
            if op.successor_count(ir) + op.region_count(ir) == 0 {
                op.operands(ir).for_each(|operand| self.pending.push(operand));
            } else {
                self.keep_control_flow(ir, op);
            }
        }
    }

    /// What a branch passes on is needed only if the argument that gets it is.
    fn keep_control_flow(&mut self, ir: &Ir, op: Op) {
        let (operands, mut own) = (op.operands(ir), 0);
        match op.interface::<Branch>(ir) {
            Some(branch) => branch.edges(op, ir).for_each(|(_, passed)| {
                // Lists that are out of order only make more operands count as the op's own.
                let passed = passed.positions();
                (own..passed.start).for_each(|at| self.pending.extend(operands.get(at)));
                own = own.max(passed.end);
            }),
            None => self.pending.extend(op.successors(ir).flat_map(|it| it.arguments(ir))),
        }
        operands.skip(own).for_each(|operand| self.pending.push(operand));
        if op.region_count(ir) > 0 {
            self.pending.extend(op.walk(ir).flat_map(|nested| nested.operands(ir)));
        }
    }

    #[inline(always)]
    fn need(&mut self, ir: &Ir, value: Value) {
        match value.definition(ir) {
            Definition::Result(op, _) if op.parent_region(ir) == Some(self.region) => {
                self.keep(ir, op)
            }
            Definition::Argument(block, position)
                if !block.is_entry(ir)
                    && block.parent(ir) == Some(self.region)
                    && self.arguments.insert(value, ()).is_none() =>
            {
                self.count += 1;
                for edge in block.uses(ir) {
                    let branch = edge.op.interface::<Branch>(ir);
                    let passed = branch.map(|it| it.operands(edge.op, ir, edge.position));
                    self.pending.extend(passed.and_then(|passed| passed.get(position)));
                }
            }
            _ => {}
        }
    }
}
