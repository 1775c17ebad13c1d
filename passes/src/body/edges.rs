//! The values that branches pass to blocks.

use std::ops::Range;

use hashbrown::HashMap;
use tessir_engine::interfaces::Branch;
use tessir_engine::rewrite::edit_branches;
use tessir_engine::{Block, Ir, Op, Use, Value, ValueRange};

/// The most successors of a branch whose operands are found anew for each edge.
const FEW_SUCCESSORS: usize = 8;

/// Finds what an edge passes in constant time, as long as no branch changes its number of operands.
#[derive(Default)]
pub struct Edges {
    /// For a branch with many successors, where the operands for each are.
    positions: HashMap<Op, Vec<Range<usize>>>,
}

impl Edges {
    /// The values that `edge` passes, if its op is a [`Branch`].
    pub fn passed<'a>(&mut self, ir: &'a Ir, Use { op, position }: Use) -> Option<ValueRange<'a>> {
        let branch = op.interface::<Branch>(ir)?;
        if op.successor_count(ir) <= FEW_SUCCESSORS {
            return Some(branch.operands(op, ir, position));
        }
        let find = || branch.edges(op, ir).map(|(_, passed)| passed.positions()).collect();
        Some(op.operands(ir).slice(self.positions.entry(op).or_insert_with(find)[position].clone()))
    }
}

/// Makes the branches to `blocks` pass values only to the arguments that are `kept`.
pub fn stop_passing(ir: &mut Ir, blocks: &[Block], kept: &dyn Fn(Value) -> bool) {
    edit_branches(ir, blocks, |ir, successor, passed| {
        let mut arguments = successor.arguments(ir);
        passed.retain(|_| arguments.next().is_some_and(kept));
    });
}

/// Erases the other arguments of `blocks`, which are unused and are passed nothing.
pub fn erase_arguments(ir: &mut Ir, blocks: &[Block], kept: &dyn Fn(Value) -> bool) {
    for &block in blocks {
        let arguments = block.arguments(ir).to_vec();
        ir.erase_arguments(block, |position| !kept(arguments[position]));
    }
}
