//! Marking all that some effect depends on.

use hashbrown::HashMap;
use smallvec::SmallVec;
use tessir_engine::interfaces::{Access, Branch, Slot};
use tessir_engine::{Block, Components, Definition, Flags, Ir, Op, Region, Value};

use super::carried::Carried;
use super::control::{Control, GuardId};
use super::debug;
use crate::body::edges::Edges;
use crate::body::pointers::root_of;
use crate::body::{self, has_only_nested_effects, runs_in_place};

/// What matters in a body.
#[derive(Default)]
pub struct Liveness {
    pub control: Control,
    pub ops: Components<Op, ()>,
    pub carried: Carried,
    /// The arguments of blocks, and the results that are carried.
    arguments: Components<Value, ()>,
    guards: Vec<bool>,
    /// The ops that only serve a debugger. None of them is marked.
    pub debug_ops: Vec<Op>,
    /// The stores to each slot, which matter once anything else needs its pointer.
    stores: HashMap<Op, SmallVec<[Op; 4]>>,
    pending: Vec<Item>,
    edges: Edges,
}

/// What has been marked, and whose own needs have not.
enum Item {
    Op(Op),
    Argument(Block, usize),
    Input(Value),
    Guard(GuardId),
}

impl Liveness {
    pub fn of(ir: &Ir, body: Region) -> Self {
        let mut it = Self::default();
        let own = it.control.add_region(ir, body);
        it.control.roots.push(own);
        for op in body::ops(ir, body) {
            if it.is_root(ir, op) {
                it.mark_op(op);
            }
        }
        it.guards.resize(it.control.guards.len(), false);
        for guard in std::mem::take(&mut it.control.roots) {
            it.mark_guard(guard);
        }
        while let Some(item) = it.pending.pop() {
            match item {
                Item::Op(op) => it.follow_op(ir, op),
                Item::Argument(block, position) => it.follow_argument(ir, block, position),
                Item::Input(input) => it.follow_input(ir, input),
                Item::Guard(guard) => {
                    let guard = std::mem::take(&mut it.control.guards[guard as usize]);
                    guard.needed_guards.iter().for_each(|&needed| it.mark_guard(needed));
                    guard.needed_ops.iter().for_each(|&needed| it.mark_op(needed));
                }
            }
        }
        it
    }

    /// Whether the ops of `block`, which is in the body, can matter.
    pub fn has_block(&self, block: Block) -> bool {
        self.guards[self.control.blocks[block].ops as usize]
    }

    /// Whether `value` stays.
    pub fn has_value(&self, ir: &Ir, value: Value) -> bool {
        let is_outside =
            |block: Option<Block>| block.is_none_or(|it| !self.control.blocks.contains(it));
        match value.definition(ir) {
            _ if self.carried.is_input(value) => self.arguments.contains(value),
            Definition::Result(op, _) => self.ops.contains(op) || is_outside(op.block(ir)),
            Definition::Argument(block, _) => {
                self.arguments.contains(value) || block.is_entry(ir) || is_outside(Some(block))
            }
        }
    }

    /// Whether `op` matters by itself. If it may come to matter otherwise than by being used, notes that.
    fn is_root(&mut self, ir: &Ir, op: Op) -> bool {
        if op.has(ir, Flags::NO_EFFECTS) && op.region_count(ir) == 0 {
            return !op.is_removable(ir) && !self.control.governed.contains(op);
        }
        if runs_in_place(op, ir) {
            self.carried.add(ir, op);
            for region in op.regions(ir) {
                let guard = self.control.add_region(ir, region);
                self.control.guards[guard as usize].needed_ops.push(op);
            }
            return !has_only_nested_effects(op, ir)
                || op.has(ir, Flags::TERMINATOR | Flags::SYMBOL);
        }
        if let Some(slot) = self.written_slot(ir, op) {
            self.stores.entry(slot).or_default().push(op);
            return false;
        }
        if debug::is_detached(ir, op) {
            self.debug_ops.push(op);
            return false;
        }
        !self.control.governed.contains(op) && !op.is_removable(ir)
    }

    /// The slot of this body that `op` does nothing but write to.
    fn written_slot(&self, ir: &Ir, op: Op) -> Option<Op> {
        let pointer = match *op.interface::<Access>(ir)? {
            Access::Store { address, .. } => address(op, ir)?.next()?,
            Access::Copy { pointers } => pointers(op, ir)?.1,
            Access::Load { .. } | Access::Part { .. } => return None,
        };
        let slot = root_of(pointer, ir).defining_op(ir)?;
        slot.interface::<Slot>(ir)?;
        self.control.blocks.contains(slot.block(ir)?).then_some(slot)
    }

    #[inline]
    fn mark_op(&mut self, op: Op) {
        if self.ops.insert(op, ()).is_none() {
            self.pending.push(Item::Op(op));
        }
    }

    #[inline]
    fn mark_guard(&mut self, guard: GuardId) {
        if !std::mem::replace(&mut self.guards[guard as usize], true) {
            self.pending.push(Item::Guard(guard));
        }
    }

    #[inline(always)]
    fn mark_value(&mut self, ir: &Ir, value: Value) {
        match value.definition(ir) {
            _ if self.carried.is_input(value) => {
                if self.arguments.insert(value, ()).is_none() {
                    self.pending.push(Item::Input(value));
                }
            }
            Definition::Result(op, _) => self.mark_op(op),
            Definition::Argument(block, position) => {
                if self.arguments.insert(value, ()).is_none() {
                    self.pending.push(Item::Argument(block, position));
                }
            }
        }
    }

    fn follow_op(&mut self, ir: &Ir, op: Op) {
        let Some(&guarded) = op.block(ir).and_then(|it| self.control.blocks.get(it)) else {
            return;
        };
        self.mark_guard(if op.next(ir).is_none() { guarded.terminator } else { guarded.ops });
        if op.successor_count(ir) > 0 {
            self.follow_branch(ir, op);
        } else {
            for (position, operand) in op.operands(ir).enumerate() {
                if !self.carried.is_passed((op, position)) {
                    self.mark_value(ir, operand);
                }
            }
        }
        if runs_in_place(op, ir) {
            op.regions(ir).for_each(|region| self.mark_guard(self.control.regions[region]));
        } else if op.region_count(ir) > 0 && !op.has(ir, Flags::ISOLATED) {
            op.walk(ir).flat_map(|it| it.operands(ir)).for_each(|it| self.mark_value(ir, it));
        } else if !self.stores.is_empty() && op.interface::<Slot>(ir).is_some() {
            for store in self.stores.remove(&op).unwrap_or_default() {
                self.mark_op(store);
            }
        }
    }

    /// What a branch passes on matters only if the argument that gets it does.
    fn follow_branch(&mut self, ir: &Ir, op: Op) {
        let (operands, mut own) = (op.operands(ir), 0);
        if let Some(branch) = op.interface::<Branch>(ir) {
            for (_, passed) in branch.edges(op, ir).filter(|it| !it.1.is_empty()) {
                // Lists that are out of order only make more operands count as the op's own.
                let passed = passed.positions();
                operands
                    .slice(own.min(passed.start)..passed.start)
                    .for_each(|it| self.mark_value(ir, it));
                own = own.max(passed.end);
            }
        } else {
            op.successors(ir)
                .flat_map(|it| it.arguments(ir))
                .for_each(|it| self.mark_value(ir, it));
        }
        operands.skip(own).for_each(|operand| self.mark_value(ir, operand));
    }

    fn follow_input(&mut self, ir: &Ir, input: Value) {
        for (op, position) in self.carried.sources[&input].clone() {
            self.mark_op(op);
            self.mark_value(ir, op.operand(ir, position));
            for tied in self.carried.inputs[&(op, position)].clone() {
                self.mark_value(ir, tied);
            }
        }
    }

    /// The value of an argument depends on which edge is taken.
    fn follow_argument(&mut self, ir: &Ir, block: Block, position: usize) {
        if !self.control.blocks.contains(block) {
            return;
        }
        for edge in block.uses(ir) {
            self.mark_op(edge.op);
            if let Some(value) = self.edges.passed(ir, edge).and_then(|it| it.get(position)) {
                self.mark_value(ir, value);
            }
        }
    }
}
