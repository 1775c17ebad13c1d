//! Ops and values that have been looked up.
//!
//! Each use of a handle finds its arena and checks its tag. The loops that read every op of a module
//! do that once, and then follow links through these.

use super::records::Node;
use super::{Arena, Block, Ir, Op, Slot, Value};
use crate::attributes::{Attr, Location};
use crate::ops::OpDef;
use crate::types::Type;

/// An op that has been looked up.
#[derive(Clone, Copy)]
pub(crate) struct OpData<'a> {
    pub(super) arena: &'a Arena,
    pub(super) node: &'a Node,
    pub(super) slot: Slot,
}

/// A value that has been looked up.
#[derive(Clone, Copy)]
pub(crate) struct ValueData<'a> {
    arena: &'a Arena,
    slot: Slot,
}

/// What a block lists.
#[derive(Clone, Copy)]
pub(crate) enum Entry<'a> {
    Op(OpData<'a>),
    /// An op of another arena, which has not been read. It has no operands, results or successors.
    Guest {
        op: Op,
        is_isolated: bool,
    },
}

impl Op {
    #[inline(always)]
    #[track_caller]
    pub(crate) fn data(self, ir: &Ir) -> OpData<'_> {
        let (arena, slot) = ir.locate(self);
        arena.op_data(slot)
    }

    /// The same, unless the op has been erased.
    #[inline(always)]
    pub(crate) fn data_if_alive(self, ir: &Ir) -> Option<OpData<'_>> {
        ir.find(self).map(|(arena, slot)| arena.op_data(slot))
    }

    /// The op, and those after it in its block.
    #[inline(always)]
    pub(crate) fn entries_onwards(self, ir: &Ir) -> impl Iterator<Item = Entry<'_>> {
        let (arena, slot, _) = ir.open_node(self);
        arena.entries_from(slot)
    }
}

impl Value {
    #[inline(always)]
    #[track_caller]
    pub(crate) fn data(self, ir: &Ir) -> ValueData<'_> {
        let (arena, slot) = ir.locate(self);
        ValueData { arena, slot }
    }
}

impl Block {
    #[inline(always)]
    pub(crate) fn entries(self, ir: &Ir) -> impl Iterator<Item = Entry<'_>> {
        let (arena, slot) = ir.locate(self);
        arena.entries_from(arena.open_block(slot).ops.first)
    }

    #[inline(always)]
    pub(crate) fn argument_data(self, ir: &Ir) -> impl Iterator<Item = ValueData<'_>> {
        let (arena, slot) = ir.locate(self);
        arena.indices[arena.blocks[slot].arguments]
            .iter()
            .map(move |&slot| ValueData { arena, slot })
    }
}

impl Arena {
    #[inline(always)]
    fn op_data(&self, slot: Slot) -> OpData<'_> {
        OpData { arena: self, node: &self.nodes[slot], slot }
    }

    #[inline(always)]
    fn entries_from(&self, mut next: Slot) -> impl Iterator<Item = Entry<'_>> {
        std::iter::from_fn(move || {
            let data = (next != 0).then(|| self.op_data(next))?;
            next = data.node.links.next;
            Some(match data.node.guest() {
                None => Entry::Op(data),
                Some(op) => Entry::Guest { op, is_isolated: data.node.attr.is_some() },
            })
        })
    }
}

impl<'a> Entry<'a> {
    #[inline(always)]
    pub fn op(self) -> Op {
        match self {
            Self::Op(data) => data.op(),
            Self::Guest { op, .. } => op,
        }
    }

    /// The slots of the op's results.
    #[inline(always)]
    pub fn result_slots(self) -> impl Iterator<Item = Slot> {
        let op = if let Self::Op(op) = self { Some(op) } else { None };
        let results =
            op.into_iter().flat_map(|op| op.first_result().into_iter().chain(op.later_results()));
        results.map(ValueData::slot)
    }

    #[inline(always)]
    pub fn data(self, ir: &'a Ir) -> OpData<'a> {
        match self {
            Self::Op(data) => data,
            Self::Guest { op, .. } => op.data(ir),
        }
    }
}

impl<'a> OpData<'a> {
    #[inline(always)]
    pub fn op(self) -> Op {
        Op(self.arena.nodes.handle_of(self.node, self.slot))
    }

    /// The arena of the op, of its operands and of all that is in it but guests.
    #[inline(always)]
    pub fn arena(self) -> &'a Arena {
        self.arena
    }

    /// Its slot, which its first result shares.
    #[inline(always)]
    pub fn slot(self) -> Slot {
        self.slot
    }

    #[inline(always)]
    pub fn def(self) -> &'static OpDef {
        self.node.def
    }

    #[inline(always)]
    pub fn location(self) -> Location {
        self.node.location
    }

    /// Whether the op has at most one result, no attribute but its first, and no region or successor.
    #[inline(always)]
    pub fn is_plain(self) -> bool {
        !self.node.has_extras()
    }

    /// Whether the op is known to be directly in `block`.
    #[inline(always)]
    pub fn is_surely_in(self, block: Block) -> bool {
        (block.0.index(), block.0.arena()) == (self.node.links.parent, self.arena.number())
    }

    /// Whether the op is the last of its block, given that it is no guest.
    #[inline(always)]
    pub fn is_last(self) -> bool {
        self.node.links.next == 0
    }

    /// See [`Op::stored_attr`].
    #[inline(always)]
    pub fn attr(self, slot: usize) -> Option<Attr> {
        self.arena.attr_of(self.node, slot)
    }

    /// The declared attributes after the first, up to the last that is stored.
    #[inline(always)]
    pub fn later_attrs(self) -> &'a [Option<Attr>] {
        &self.arena.attrs[self.arena.extras[self.node.extras].attrs]
    }

    #[inline(always)]
    pub fn dictionary(self) -> Option<Attr> {
        self.arena.extras[self.node.extras].dictionary
    }

    #[inline(always)]
    pub fn operands(self) -> impl ExactSizeIterator<Item = ValueData<'a>> + Clone {
        let arena = self.arena;
        arena.operands[self.node.operands]
            .iter()
            .map(move |edge| ValueData { arena, slot: edge.target })
    }

    /// The operand at `position`, which must exist.
    #[inline(always)]
    pub fn operand(self, position: usize) -> ValueData<'a> {
        debug_assert!(position < self.node.operands.len as usize);
        let slot = self.arena.operands[self.node.operands.start + position as u32].target;
        ValueData { arena: self.arena, slot }
    }

    /// For each operand: its value, a number for this use, and that of the next older use or else 0.
    #[inline(always)]
    pub fn uses(self) -> impl Iterator<Item = (ValueData<'a>, u32, u32)> {
        let (arena, span) = (self.arena, self.node.operands);
        let edges = arena.operands[span].iter().zip(span.slots());
        edges.map(move |(edge, own)| (ValueData { arena, slot: edge.target }, own, edge.next))
    }

    /// The type of the first result.
    #[inline(always)]
    pub fn result_type(self) -> Option<Type> {
        self.node.ty
    }

    #[inline(always)]
    pub fn first_result(self) -> Option<ValueData<'a>> {
        self.node.ty.map(|_| ValueData { arena: self.arena, slot: self.slot })
    }

    #[inline(always)]
    pub fn later_results(self) -> impl ExactSizeIterator<Item = ValueData<'a>> {
        let arena = self.arena;
        let slots = if self.is_plain() { &[] } else { arena.later_results(self.slot) };
        slots.iter().map(move |&slot| ValueData { arena, slot })
    }

    #[inline(always)]
    pub fn is_used(self) -> bool {
        self.arena.is_used(self.node)
    }

    #[inline(always)]
    pub fn has_regions(self) -> bool {
        !self.is_plain() && self.arena.extras[self.node.extras].regions.len > 0
    }

    #[inline(always)]
    pub fn successors(self) -> impl ExactSizeIterator<Item = Block> {
        let arena = self.arena;
        arena.successors[arena.extras[self.node.extras].successors]
            .iter()
            .map(|it| arena.block(it.target))
    }
}

impl<'a> ValueData<'a> {
    #[inline(always)]
    pub fn value(self) -> Value {
        self.arena.value(self.slot)
    }

    #[inline(always)]
    pub fn arena(self) -> &'a Arena {
        self.arena
    }

    #[inline(always)]
    pub fn slot(self) -> Slot {
        self.slot
    }

    #[inline(always)]
    pub fn ty(self) -> Type {
        self.arena.nodes[self.slot].value_type()
    }

    /// The kind of the op whose first result this is. For any other value, one without traits.
    #[inline(always)]
    pub fn def(self) -> &'static OpDef {
        self.arena.nodes[self.slot].def
    }
}
