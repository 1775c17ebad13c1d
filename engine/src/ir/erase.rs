//! Erasing ops and blocks.

use smallvec::SmallVec;

use super::layout::HOSTED;
use super::{Arena, Block, Ir, Op, Value};

/// Erasing. Each of these panics if something that it erases is still used elsewhere.
impl Ir {
    /// Makes the users of each result of `op` use the matching one of `values`, and erases `op`.
    #[track_caller]
    pub fn replace_op(&mut self, op: impl Into<Op>, values: &[Value]) {
        let op = op.into();
        assert_eq!(op.results(self).len(), values.len(), "each result gets a value");
        for (position, &value) in values.iter().enumerate() {
            self.replace_uses(op.result(self, position), value);
        }
        self.erase_op(op);
    }

    /// Erases an op and all that it contains.
    #[track_caller]
    pub fn erase_op(&mut self, op: impl Into<Op>) {
        self.erase(op.into());
    }

    #[track_caller]
    fn erase(&mut self, op: Op) {
        self.note_bereft(op);
        let (arena, index, journal) = self.locate_with_journal(op);
        if arena.nodes[index].extras != 0 || arena.nodes[index].links.parent == HOSTED {
            return self.erase_any(op);
        }
        journal.into_iter().for_each(|journal| arena.note_definitions(index, journal));
        arena.drop_references(index);
        arena.unlink_op(index);
        arena.free_node(index);
    }

    #[inline(never)]
    #[track_caller]
    fn erase_any(&mut self, op: Op) {
        if op.region_count(self) > 0 {
            let blocks = op.regions(self).flat_map(|region| region.blocks(self));
            self.erase_blocks(&blocks.collect::<SmallVec<[Block; 4]>>());
        }
        self.drop_references(op);
        self.free(op);
    }

    /// Erases ops, which may refer to each other, and all that they contain.
    #[track_caller]
    pub fn erase_ops(&mut self, ops: &[Op]) {
        let all: Vec<Op> = ops.iter().flat_map(|&op| op.walk(self).chain([op])).collect();
        all.into_iter().for_each(|op| self.drop_references(op));
        ops.iter().for_each(|&op| self.erase_op(op));
    }

    /// Erases a block and all that it contains.
    #[track_caller]
    pub fn erase_block(&mut self, block: Block) {
        self.erase_blocks(&[block]);
    }

    /// Erases blocks, which may refer to each other, and all that they contain.
    #[track_caller]
    pub fn erase_blocks(&mut self, blocks: &[Block]) {
        let ops: SmallVec<[Op; 16]> = blocks.iter().flat_map(|block| block.walk(self)).collect();
        ops.iter().rev().for_each(|&op| self.drop_references(op));
        for &op in ops.iter().rev() {
            for position in 0..op.region_count(self) {
                while let Some(block) = op.region(self, position).entry(self) {
                    self.free_block(block);
                }
            }
            self.free(op);
        }
        blocks.iter().for_each(|&block| self.free_block(block));
    }

    #[inline(always)]
    fn drop_references(&mut self, op: Op) {
        self.note_bereft(op);
        let (arena, index, journal) = self.locate_with_journal(op);
        if let Some(journal) = journal {
            arena.note_definitions(index, journal);
        }
        arena.drop_references(index);
    }

    #[inline(always)]
    #[track_caller]
    fn free(&mut self, op: Op) {
        let (arena, index) = self.locate(op);
        if arena.nodes[index].links.parent == HOSTED {
            self.detach_op(op);
        }
        let (arena, index) = self.locate_mut(op);
        arena.unlink_op(index);
        arena.free_node(index);
    }

    #[track_caller]
    fn free_block(&mut self, block: Block) {
        let (arena, index) = self.locate_mut(block);
        arena.unlink_block(index);
        arena.free_block(index);
    }
}

impl Arena {
    /// Notes the ops that will have one user or none once `op` is gone.
    #[inline(always)]
    fn note_definitions(&self, op: u32, journal: &mut Vec<Op>) {
        for edge in &self.operands[self.nodes[op].operands] {
            let (mut slot, mut other) = (self.nodes[edge.target].first_use, op);
            while slot != 0 {
                let user = self.operands[slot].owner;
                if user != op && user != other {
                    if other != op {
                        break;
                    }
                    other = user;
                }
                slot = self.operands[slot].next;
            }
            if let (0, Some(definition)) = (slot, self.defining_op(edge.target)) {
                journal.push(self.op(definition));
            }
        }
    }
}
