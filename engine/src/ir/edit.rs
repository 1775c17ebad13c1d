//! Changing what exists.
//!
//! Every change counts towards [`Ir::change_count`], and notes the ops that it may have given
//! something to simplify, which is how the greedy driver follows a pattern's work.

use smallvec::SmallVec;

use super::{Block, Definition, InsertPoint, Ir, Op, Region, Use, Value, Values};
use crate::attributes::{Attr, Location, NamedAttr, NamedAttrs};
use crate::types::Type;

/// Operands, successors and uses.
impl Ir {
    /// Makes `value` the operand at `position`.
    #[track_caller]
    pub fn set_operand(&mut self, op: impl Into<Op>, position: usize, value: Value) {
        let op = op.into();
        self.unite(op, value);
        let (arena, index) = self.locate_mut(op);
        let slot =
            arena.nodes[index].operands.slots().nth(position).expect("the op has this operand");
        let value = arena.slot_of(value);
        arena.operands.retarget(&mut arena.nodes, slot, value);
        self.touch(op);
    }

    /// Replaces all operands. If the op has several variadic groups, their sizes must not change.
    #[track_caller]
    pub fn set_operands(&mut self, op: impl Into<Op>, values: &[Value]) {
        let op = op.into();
        self.unite_all(op, values);
        let (arena, index) = self.locate_mut(op);
        arena.set_operands(index, values);
        self.settle(op);
        self.touch(op);
    }

    /// Replaces the operands that the op's declaration calls `name`.
    #[track_caller]
    pub fn set_operand_group(&mut self, op: impl Into<Op>, name: &str, values: &[Value]) {
        self.splice_operands(op.into(), name, values);
    }

    #[track_caller]
    fn splice_operands(&mut self, op: Op, name: &str, values: &[Value]) {
        let def = op.def(self);
        let group = def.operand_group(name).expect("the op declares these operands");
        let (old, all) = (op.operand_group(self, group).positions(), op.operands(self));
        let (before, after) = (all.slice(0..old.start), all.slice(old.end..all.len()));
        let operands: Values = before.chain(values.iter().copied()).chain(after).collect();
        if let Some(slot) = def.segments_slot() {
            let size =
                |at| if at == group { values.len() } else { op.operand_group(self, at).len() };
            let sizes: SmallVec<[_; 8]> =
                (0..def.operands.len()).map(|at| size(at) as i32).collect();
            self.set_declared_attr(op, slot, Some(Attr::i32_array(self, &sizes)));
        }
        self.set_operands(op, &operands);
    }

    /// Makes `block` the successor at `position`.
    #[track_caller]
    pub fn set_successor(&mut self, op: impl Into<Op>, position: usize, block: Block) {
        let op = op.into();
        self.unite(op, block);
        let (arena, index) = self.locate_mut(op);
        let mut slots = arena.extras_of(index).successors.slots();
        let (slot, block) =
            (slots.nth(position).expect("the op has this successor"), arena.slot_of(block));
        arena.successors.retarget(&mut arena.blocks, slot, block);
        self.touch(op);
    }

    /// Replaces all successors.
    #[track_caller]
    pub fn set_successors(&mut self, op: impl Into<Op>, blocks: &[Block]) {
        let op = op.into();
        self.unite_all(op, blocks);
        let (arena, index) = self.locate_mut(op);
        arena.set_successors(index, blocks);
        self.settle(op);
        self.touch(op);
    }

    /// Makes every user of `old` use `new`.
    #[track_caller]
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        if old == new || !old.is_used(self) {
            return;
        }
        self.unite(old, new);
        let (arena, old, journal) = self.locate_with_journal(old);
        arena.replace_uses(old, arena.slot_of(new), journal);
    }

    /// Makes the uses of `old` that `chosen` picks use `new`, and says whether there were any.
    #[track_caller]
    pub fn replace_uses_if(
        &mut self,
        old: Value,
        new: Value,
        mut chosen: impl FnMut(&Ir, Use) -> bool,
    ) -> bool {
        let uses: SmallVec<[Use; 4]> = old.uses(self).filter(|&at| chosen(self, at)).collect();
        for at in &uses {
            self.set_operand(at.op, at.position, new);
        }
        !uses.is_empty()
    }

    /// Makes every branch to `old` go to `new`.
    #[track_caller]
    pub fn replace_block_uses(&mut self, old: Block, new: Block) {
        let uses: SmallVec<[Use; 4]> = old.uses(self).collect();
        for at in uses {
            self.set_successor(at.op, at.position, new);
        }
    }
}

/// Attributes, types and locations.
impl Ir {
    /// Sets the attribute with this name, declared or discardable, or removes it.
    #[track_caller]
    pub fn set_attr(&mut self, op: impl Into<Op>, name: &str, value: impl Into<Option<Attr>>) {
        let (op, value) = (op.into(), value.into());
        if let Some(slot) = op.def(self).attr_slot(name.as_bytes()) {
            return self.set_declared_attr(op, slot, value);
        }
        let mut entries = NamedAttrs::from_slice(op.discardable_attrs(self));
        entries.retain(|entry| entry.name_bytes(self) != name.as_bytes());
        entries.extend(value.map(|value| NamedAttr::new(self, name, value)));
        self.set_discardable_attrs(op, &entries);
    }

    /// Sets the attribute at `slot` of the op's declaration, or removes it.
    #[track_caller]
    pub fn set_declared_attr(&mut self, op: impl Into<Op>, slot: usize, value: Option<Attr>) {
        let op = op.into();
        assert!(slot < op.def(self).slot_count(), "the op declares this attribute");
        self.check_elements(&[], &[value]);
        let value = op.def(self).unless_default(self, slot, value);
        let (arena, index) = self.locate_mut(op);
        arena.set_attr(index, slot, value);
        self.touch_header(op);
    }

    /// Replaces the attributes that the op does not declare.
    #[track_caller]
    pub fn set_discardable_attrs(&mut self, op: impl Into<Op>, entries: &[NamedAttr]) {
        let op = op.into();
        let dictionary = (!entries.is_empty()).then(|| Attr::dictionary(self, entries));
        if dictionary != op.dictionary(self) {
            let (arena, index) = self.locate_mut(op);
            arena.extras_mut(index).dictionary = dictionary;
            self.touch_header(op);
        }
    }

    /// Makes `op` an op of another kind, with none of its declared attributes set. It keeps its
    /// handle, its place, and its operands, results, regions and discardable attributes.
    #[track_caller]
    pub fn set_kind(&mut self, op: impl Into<Op>, def: &'static crate::ops::OpDef) {
        let op = op.into();
        (0..op.def(self).slot_count()).for_each(|slot| self.set_declared_attr(op, slot, None));
        let (arena, index) = self.locate_mut(op);
        arena.nodes[index].def = def;
        self.settle(op);
        self.touch_header(op);
    }

    /// Changes a value's type, and nothing about its users.
    #[track_caller]
    pub fn set_type(&mut self, value: Value, ty: Type) {
        ty.kind(self);
        let (arena, index) = self.locate_mut(value);
        arena.set_type(index, ty);
        if let Some(op) = value.defining_op(self) {
            self.touch(op);
        }
    }

    /// Changes where an op comes from.
    #[track_caller]
    pub fn set_location(&mut self, op: impl Into<Op>, location: Location) {
        let (arena, index) = self.locate_mut(op.into());
        arena.nodes[index].location = location;
    }

    /// Changes where a value comes from. For a result, that is its op's location.
    #[track_caller]
    pub fn set_value_location(&mut self, value: Value, location: Location) {
        match value.definition(self) {
            Definition::Result(op, _) => self.set_location(op, location),
            Definition::Argument(..) => {
                let (arena, index) = self.locate_mut(value);
                arena.nodes[index].location = location;
            }
        }
    }
}

/// Regions and block arguments.
impl Ir {
    /// Adds an empty region after those that `op` has.
    #[track_caller]
    pub fn append_region(&mut self, op: impl Into<Op>) -> Region {
        let op = op.into();
        let (arena, index) = self.locate_mut(op);
        let region = arena.add_region();
        arena.attach_region(index, region.0.index());
        self.settle(op);
        region
    }

    /// Adds a result after the op's others.
    #[track_caller]
    pub fn add_result(&mut self, op: impl Into<Op>, ty: Type) -> Value {
        ty.kind(self);
        let op = op.into();
        let (arena, index) = self.locate_mut(op);
        let index = arena.add_result(index, ty);
        let value = arena.value(index);
        self.settle(op);
        value
    }

    /// Erases all results of `op`, which stays. They must be unused.
    #[track_caller]
    pub fn erase_results(&mut self, op: impl Into<Op>) {
        let op = op.into();
        let (arena, index) = self.locate_mut(op);
        arena.free_results(index);
        self.touch(op);
    }

    /// Adds an argument after those that `block` has.
    #[track_caller]
    pub fn add_argument(&mut self, block: Block, ty: Type, location: Location) -> Value {
        ty.kind(self);
        let (arena, index) = self.locate_mut(block);
        let value = arena.add_argument(index, ty, location);
        arena.value(value)
    }

    /// Adds an argument at `position`, before those that `block` has from there on.
    #[track_caller]
    pub fn insert_argument(
        &mut self,
        block: Block,
        position: usize,
        ty: Type,
        location: Location,
    ) -> Value {
        let value = self.add_argument(block, ty, location);
        let (arena, index) = self.locate_mut(block);
        let arguments = &mut arena.indices[arena.blocks[index].arguments];
        arguments[position..].rotate_right(1);
        for (number, argument) in (0..).zip(arguments).skip(position) {
            arena.nodes[*argument].links.previous = number;
        }
        value
    }

    /// Puts the arguments of `block` in this order, which has each of them once.
    pub(crate) fn reorder_arguments(&mut self, block: Block, order: &[Value]) {
        let (arena, index) = self.locate_mut(block);
        for ((number, &argument), slot) in
            (0..).zip(order).zip(arena.blocks[index].arguments.slots())
        {
            let argument = arena.slot_of(argument);
            arena.indices[slot] = argument;
            arena.nodes[argument].links.previous = number;
        }
    }

    /// Erases the arguments whose positions `erased` picks. They must be unused.
    #[track_caller]
    pub fn erase_arguments(&mut self, block: Block, mut erased: impl FnMut(usize) -> bool) {
        let (arena, index) = self.locate_mut(block);
        let (span, mut kept) = (arena.blocks[index].arguments, 0);
        for (position, slot) in span.slots().enumerate() {
            let argument = arena.indices[slot];
            if erased(position) {
                arena.free_node(argument);
            } else {
                arena.nodes[argument].links.previous = kept;
                arena.indices[span.start + kept] = argument;
                kept += 1;
            }
        }
        arena.blocks[index].arguments = arena.indices.resize(span, kept as usize);
    }

    /// Moves the ops of `block` to `at`, with `arguments` in place of the
    /// block's, and erases the block.
    #[track_caller]
    pub fn inline_block(&mut self, block: Block, at: InsertPoint, arguments: &[Value]) {
        assert_eq!(block.arguments(self).len(), arguments.len(), "each argument gets a value");
        for (position, &value) in arguments.iter().enumerate() {
            self.replace_uses(block.argument(self, position), value);
        }
        let at = at.next_op(self).map_or(InsertPoint::End(at.block(self)), InsertPoint::Before);
        while let Some(op) = block.first_op(self) {
            self.detach_op(op);
            self.place(op, at);
        }
        self.erase_block(block);
    }

    /// Makes one block of `first`, which has no terminator, and `second`, which nothing branches to
    /// and whose arguments become `arguments`. It takes the place of `first`, and is returned.
    ///
    /// The ops of a long `second` stay where they are if `first` is shorter, so that a chain merges
    /// in about linear time from either end.
    #[track_caller]
    pub fn merge_blocks(&mut self, first: Block, second: Block, arguments: &[Value]) -> Block {
        const SHORT: usize = 32;
        let mut surplus = second.ops(self).skip(SHORT);
        let weight = first.ops(self).map(|_| ()).chain(first.uses(self).map(|_| ()));
        let moves_first = weight.chain([()]).all(|()| surplus.next().is_some());
        drop(surplus);
        if !moves_first {
            self.inline_block(second, InsertPoint::End(first), arguments);
            return first;
        }
        for (position, &value) in arguments.iter().enumerate() {
            self.replace_uses(second.argument(self, position), value);
        }
        self.erase_arguments(second, |_| true);
        let old = first.arguments(self).to_vec();
        let new: Values = old
            .iter()
            .map(|it| self.add_argument(second, it.ty(self), it.location(self)))
            .collect();
        self.move_block(second, first.parent(self).expect("a block is in a region"), Some(first));
        self.replace_block_uses(first, second);
        self.inline_block(first, InsertPoint::Start(second), &new);
        second
    }
}
