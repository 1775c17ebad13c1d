//! Dominance between ops and values, across nested regions.

use hashbrown::HashMap;

use super::DomTree;
use crate::ir::{Block, Components, Definition, Ir, Op, Region, Value};

/// Answers dominance questions, working out each region's tree and each block's order when first
/// asked. It is out of date once ops or branches change.
#[derive(Default)]
pub struct Dominance {
    trees: HashMap<Region, DomTree>,
    positions: Components<Op, u32>,
}

impl Dominance {
    /// The dominator tree of `region`.
    pub fn tree(&mut self, ir: &Ir, region: Region) -> &DomTree {
        self.trees.entry(region).or_insert_with(|| DomTree::new(ir, region))
    }

    /// Whether a path from its region's entry leads to `block`.
    pub fn is_reachable(&mut self, ir: &Ir, block: Block) -> bool {
        block.is_entry(ir)
            || block.parent(ir).is_some_and(|it| self.tree(ir, it).is_reachable(block))
    }

    /// Whether `user` can have `value` as an operand.
    pub fn is_available(&mut self, ir: &Ir, value: Value, user: Op) -> bool {
        match value.definition(ir) {
            Definition::Result(op, _) => self.runs_before(ir, op, user),
            Definition::Argument(block, _) => self.reaches(ir, block, user, |_, _| true),
        }
    }

    /// Whether `earlier` has always finished when `later` starts. In a graph region, any op has.
    pub fn runs_before(&mut self, ir: &Ir, earlier: Op, later: Op) -> bool {
        let Some(block) = earlier.block(ir) else { return false };
        self.reaches(ir, block, later, |this, sibling| {
            let is_ordered = block.parent(ir).is_some_and(|region| region.is_ordered(ir));
            !is_ordered || this.position(ir, block, earlier) < this.position(ir, block, sibling)
        })
    }

    /// Whether `block` dominates `op`. If `op` is in it, `within` decides, given the op directly in
    /// `block` that contains `op`.
    fn reaches(
        &mut self,
        ir: &Ir,
        block: Block,
        op: Op,
        within: impl FnOnce(&mut Self, Op) -> bool,
    ) -> bool {
        let Some(region) = block.parent(ir) else { return false };
        let mut outward = std::iter::once(op).chain(op.ancestors(ir));
        let Some(sibling) = outward.find(|op| op.parent_region(ir) == Some(region)) else {
            return false;
        };
        match sibling.block(ir) {
            Some(own) if own != block => self.tree(ir, region).dominates(block, own),
            _ => within(self, sibling),
        }
    }

    fn position(&mut self, ir: &Ir, block: Block, op: Op) -> u32 {
        if !self.positions.contains(op) {
            block
                .ops(ir)
                .zip(0..)
                .for_each(|(op, position)| _ = self.positions.insert(op, position));
        }
        self.positions[op]
    }
}
