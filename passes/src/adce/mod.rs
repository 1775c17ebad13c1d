//! `adce`: aggressive dead code elimination.
//!
//! Code is dead until an effect is found to depend on it ([`liveness`]), by a value, by a slot that
//! is read, or by deciding whether it runs ([`control`]). So dead cycles go, and dead branches and
//! loops too. A loop that has a way out is taken to end.

mod carried;
mod control;
mod debug;
mod liveness;

use hashbrown::HashSet;
use tessir_engine::rewrite::erase_unreachable_blocks;
use tessir_engine::{Block, Flags, Ir, Op, PassContext, PassDef, Region, Value};

use crate::body::edges::{erase_arguments, stop_passing};
use crate::body::{self, replace_with_jump, runs_in_place};
use liveness::Liveness;

/// Erases all that no effect depends on.
pub static ADCE: PassDef = PassDef {
    title: "ADCE",
    is_divisible: true,
    ..PassDef::new(
        "adce",
        "Erase the values, stores, branches and loops that no effect needs",
        |_| {
            Ok(Box::new(|root: Op, ir: &mut Ir, cx: &mut PassContext<'_>| {
                body::for_each(root, ir, cx, &eliminate_dead_code)
            }))
        },
    )
};

/// Runs [`ADCE`] on one region, such as the body of a function.
pub fn eliminate_dead_code(ir: &mut Ir, body: Region) {
    let Some(entry) = body.entry(ir) else { return };
    erase_unreachable_blocks(ir, body);
    let mut live = Liveness::of(ir, body);
    debug::keep_true_ones(ir, &mut live, entry);
    Dead::find(ir, body, &live).erase(ir, &live);
}

/// What goes from a body.
#[derive(Default)]
struct Dead {
    ops: Vec<Op>,
    /// The terminators that do not matter, each with the block to go to instead.
    branches: Vec<(Op, Block)>,
    /// The blocks that lose an argument.
    blocks: Vec<Block>,
    /// The ops with regions that carry fewer values.
    holders: Vec<Op>,
    /// The regions that may lose a block.
    regions: Vec<Region>,
}

impl Dead {
    fn find(ir: &Ir, body: Region, live: &Liveness) -> Self {
        let (mut dead, mut pending) = (Self::default(), vec![body]);
        while let Some(region) = pending.pop() {
            let branches = dead.branches.len();
            for block in region.blocks(ir) {
                if !block.arguments(ir).all(|it| live.has_value(ir, it)) {
                    dead.blocks.push(block);
                }
                for op in block.ops(ir) {
                    if live.ops.contains(op) {
                        if runs_in_place(op, ir) {
                            pending.extend(op.regions(ir));
                            let arguments = op.regions(ir).flat_map(|it| it.arguments(ir));
                            if !op.results(ir).chain(arguments).all(|it| live.has_value(ir, it)) {
                                dead.holders.push(op);
                            }
                        }
                    } else if !op.has(ir, Flags::TERMINATOR) {
                        dead.ops.push(op);
                    } else if let Some(target) = live.control.blocks[block].shortcut
                        && !is_jump_to(ir, op, target)
                    {
                        dead.branches.push((op, target));
                    }
                }
            }
            if dead.branches.len() > branches {
                dead.regions.push(region);
            }
        }
        dead
    }

    fn erase(self, ir: &mut Ir, live: &Liveness) {
        let arguments = self.blocks.iter().flat_map(|block| block.arguments(ir));
        let values = arguments.chain(self.holders.iter().flat_map(|op| op.results(ir)));
        let dead: HashSet<Value> = values.filter(|&it| !live.has_value(ir, it)).collect();
        let is_kept = |value| !dead.contains(&value);
        stop_passing(ir, &self.blocks, &is_kept);
        for &holder in &self.holders {
            live.carried.stop_passing(ir, holder, &is_kept);
        }
        // If an argument of the target mattered, the branch would.
        for (branch, target) in self.branches {
            replace_with_jump(ir, branch, target, &[]);
        }
        ir.erase_ops(&self.ops);
        erase_arguments(ir, &self.blocks, &is_kept);
        for region in self.regions {
            erase_unreachable_blocks(ir, region);
        }
        for holder in self.holders {
            carried::erase_results(ir, holder, &is_kept);
        }
    }
}

fn is_jump_to(ir: &Ir, op: Op, target: Block) -> bool {
    op.successors(ir).eq([target]) && op.operands(ir).len() == target.arguments(ir).len()
}
