//! Erasing what control flow never reaches, and the values that it passes around for nothing.

use crate::interfaces::Branch;
use crate::ir::{Block, Components, Definition, Ir, Op, Region, Value, Values};
use crate::ops::Trait;

/// Erases the blocks of `region` that no path from its entry leads to, and says whether any were.
/// If one of them [must stay](Trait::KeepsLastBlocks) they all do, since it may use their values.
pub fn erase_unreachable_blocks(ir: &mut Ir, region: Region) -> bool {
    let mut reached = Components::<Block, ()>::new();
    let mut pending: Vec<Block> = region.entry(ir).into_iter().collect();
    while let Some(block) = pending.pop() {
        if reached.insert(block, ()).is_none() {
            block.successors(ir).for_each(|successor| pending.push(successor));
        }
    }
    let unreached: Vec<Block> =
        region.blocks(ir).filter(|&block| !reached.contains(block)).collect();
    if unreached.is_empty() || kept_blocks(ir, region).any(|block| !reached.contains(block)) {
        return false;
    }
    ir.erase_blocks(&unreached);
    true
}

fn kept_blocks(ir: &Ir, region: Region) -> impl Iterator<Item = Block> {
    let mut traits = region.parent(ir).into_iter().flat_map(|op| op.def(ir).traits());
    let count =
        traits.find_map(|it| if let Trait::KeepsLastBlocks(n) = *it { Some(n) } else { None });
    std::iter::successors(region.last_block(ir), |block| block.previous(ir))
        .take(count.unwrap_or(0))
}

/// Some of `regions` may have been erased.
pub(super) fn erase_all_unreachable(ir: &mut Ir, regions: &[Region]) -> bool {
    let erased = regions.iter().filter(|&&it| ir.contains(it) && erase_unreachable_blocks(ir, it));
    erased.count() > 0
}

pub(super) fn erase_dead_values(ir: &mut Ir, regions: &[Region]) {
    for &region in regions {
        // Without arguments nothing is dead but unused ops, which the worklist erases.
        if ir.contains(region) && region.blocks(ir).skip(1).any(|it| !it.arguments(ir).is_empty()) {
            Liveness::of(ir, region).erase_the_rest(ir);
        }
    }
}

/// The ops and block arguments directly in one region that something with an effect depends on.
/// Unlike a count of uses, this sees through a value that only goes round a loop.
struct Liveness {
    region: Region,
    ops: Components<Op, ()>,
    arguments: Components<Value, ()>,
    pending: Vec<Value>,
}

impl Liveness {
    fn of(ir: &Ir, region: Region) -> Self {
        let mut live = Self {
            region,
            ops: Components::new(),
            arguments: Components::new(),
            pending: Vec::new(),
        };
        for op in region.ops(ir).filter(|op| !op.is_removable(ir)) {
            live.keep(ir, op);
            while let Some(value) = live.pending.pop() {
                live.need(ir, value);
            }
        }
        live
    }

    fn keep(&mut self, ir: &Ir, op: Op) {
        if self.ops.insert(op, ()).is_some() {
            return;
        }
        let branch = (op.successor_count(ir) > 0).then(|| op.interface::<Branch>(ir)).flatten();
        let mut operands: smallvec::SmallVec<[Option<Value>; 4]> =
            op.operands(ir).map(Some).collect();
        match branch {
            Some(it) => {
                it.edges(op, ir).for_each(|(_, passed)| operands[passed.positions()].fill(None))
            }
            None => self.pending.extend(op.successors(ir).flat_map(|it| it.arguments(ir))),
        }
        self.pending.extend(operands.into_iter().flatten());
        if op.region_count(ir) > 0 {
            self.pending.extend(op.walk(ir).flat_map(|nested| nested.operands(ir)));
        }
    }

    fn need(&mut self, ir: &Ir, value: Value) {
        if value.region(ir) != Some(self.region) {
            return;
        }
        match value.definition(ir) {
            Definition::Result(op, _) => self.keep(ir, op),
            Definition::Argument(block, position) if self.arguments.insert(value, ()).is_none() => {
                let passed = |edge: crate::Use| {
                    edge.op
                        .interface::<Branch>(ir)?
                        .operands(edge.op, ir, edge.position)
                        .get(position)
                };
                self.pending.extend(block.uses(ir).filter_map(passed));
            }
            Definition::Argument(..) => {}
        }
    }

    fn erase_the_rest(&self, ir: &mut Ir) {
        let is_live = |argument: Value| self.arguments.contains(argument);
        let blocks = self.region.blocks(ir).skip(1);
        let blocks: Vec<Block> = blocks.filter(|block| !block.arguments(ir).all(is_live)).collect();
        stop_passing(ir, &blocks, is_live);
        let dead: Vec<Op> = self.region.ops(ir).filter(|&op| !self.ops.contains(op)).collect();
        ir.erase_ops(&dead);
        erase_arguments(ir, &blocks, is_live);
    }
}

/// Lets `edit` change what the branches to `blocks` pass to each of their successors.
pub(super) fn edit_branches(ir: &mut Ir, blocks: &[Block], edit: impl Fn(&Ir, Block, &mut Values)) {
    let (mut seen, edges) = (hashbrown::HashSet::new(), blocks.iter().flat_map(|it| it.uses(ir)));
    let branches: Vec<Op> = edges.map(|edge| edge.op).filter(|&op| seen.insert(op)).collect();
    for op in branches {
        if let Some(branch) = op.interface::<Branch>(ir) {
            branch.edit_operands(op, ir, &edit);
        }
    }
}

/// Makes the branches to `blocks` pass values only to the arguments that are `kept`.
pub(super) fn stop_passing(ir: &mut Ir, blocks: &[Block], kept: impl Fn(Value) -> bool) {
    edit_branches(ir, blocks, |ir, successor, passed| {
        let mut arguments = successor.arguments(ir);
        passed.retain(|_| arguments.next().is_some_and(&kept));
    });
}

pub(super) fn erase_arguments(ir: &mut Ir, blocks: &[Block], kept: impl Fn(Value) -> bool) {
    for &block in blocks {
        let arguments = block.arguments(ir).to_vec();
        ir.erase_arguments(block, |position| !kept(arguments[position]));
    }
}
