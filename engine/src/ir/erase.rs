//! Erasing ops and blocks.

use smallvec::SmallVec;

use super::layout::HOSTED;
use super::{Arena, Block, Ir, Op, Value};

/// Erasing. Each of these panics if something that it erases is still used elsewhere.
impl Ir {
    /// Makes the users of each result of `op` use the matching one of `values`, and erases `op`.
    #[track_caller]
    pub fn replace_op(&mut self, op: impl Into<Op>, values: &[Value]) {
        match *values {
            [value] => self.replace_with_value(op.into(), value),
            _ => self.replace_any(op.into(), values),
        }
    }

    /// The same for an op with one result.
    #[track_caller]
    pub(crate) fn replace_with_value(&mut self, op: Op, value: Value) {
        let node = self.node_of(op).1;
        if node.has_extras()
            || node.ty.is_none()
            || value.0 == op.0
            || value.0.arena() != op.0.arena()
        {
            return self.replace_any(op, &[value]);
        }
        let (arena, index, mut journal) = self.locate_with_journal(op);
        if arena.nodes[index].first_use != 0 {
            arena.replace_uses(index, arena.slot_of(value), journal.as_deref_mut());
        }
        arena.erase_plain(index, journal);
    }

    #[inline(never)]
    #[track_caller]
    fn replace_any(&mut self, op: Op, values: &[Value]) {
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
        let (arena, index, journal) = self.locate_with_journal(op);
        if arena.nodes[index].has_extras() || arena.nodes[index].links.parent == HOSTED {
            return self.erase_any(op);
        }
        arena.erase_plain(index, journal);
    }

    #[inline(never)]
    #[track_caller]
    fn erase_any(&mut self, op: Op) {
        self.open_node(op);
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
        let mut all = Vec::new();
        for &op in ops {
            all.extend(op.walk(self).chain([op]));
        }
        all.into_iter().for_each(|op| self.drop_references(op));
        for &op in ops {
            self.erase_op(op);
        }
    }

    /// Erases a block and all that it contains.
    #[track_caller]
    pub fn erase_block(&mut self, block: Block) {
        self.erase_blocks(&[block]);
    }

    /// Erases blocks, which may refer to each other, and all that they contain.
    #[track_caller]
    pub fn erase_blocks(&mut self, blocks: &[Block]) {
        let mut ops = SmallVec::<[Op; 16]>::new();
        for block in blocks {
            ops.extend(block.walk(self));
        }
        ops.iter().rev().for_each(|&op| self.drop_references(op));
        for &op in ops.iter().rev() {
            for position in 0..op.region_count(self) {
                while let Some(block) = op.region(self, position).entry(self) {
                    self.free_block(block);
                }
            }
            self.free(op);
        }
        for &block in blocks {
            self.free_block(block);
        }
    }

    #[inline(always)]
    fn drop_references(&mut self, op: Op) {
        let (arena, index, journal) = self.locate_with_journal(op);
        arena.drop_operands(index, journal);
        if arena.nodes[index].has_extras() {
            arena.set_successors(index, &[]);
        }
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
    /// Erases an op that has no extras and is no guest.
    #[inline(never)]
    #[track_caller]
    fn erase_plain(&mut self, op: u32, journal: Option<&mut Vec<Op>>) {
        self.drop_operands(op, journal);
        self.unlink_op(op);
        assert!(self.nodes.remove(op).first_use == 0, "an erased value is still used");
    }

    /// Takes the operands of `op` out of their use lists, and notes the ops that this leaves with
    /// one user or none.
    #[inline(always)]
    fn drop_operands(&mut self, op: u32, mut journal: Option<&mut Vec<Op>>) {
        let operands = std::mem::take(&mut self.nodes[op].operands);
        for slot in operands.slots() {
            let (value, first_use) = self.operands.unlink(&mut self.nodes, slot);
            if let Some(journal) = &mut journal
                && self.operands.has_one_owner(first_use)
                && let Some(definition) = self.defining_op(value)
            {
                journal.push(self.op(definition));
            }
        }
        self.operands.release(operands);
    }
}
