//! What a reader of ops needs beyond the public API. It fills the home arena of its own IR, and can
//! name the values and blocks there by their [slots](Slot), which are half as large as handles.

use super::records::{ARGUMENT, BlockRecord, Node};
use super::table::Handles;
use super::{Arena, Block, InsertPoint, Ir, Op, OpState, Region, Shift, Slot, Value};
use crate::attributes::{Attr, Location};
use crate::ops::OpDef;
use crate::types::Type;

/// All that most ops have besides their operands.
#[derive(Clone, Copy)]
pub(crate) struct Head {
    pub def: &'static OpDef,
    /// The type of the first result.
    pub ty: Option<Type>,
    /// The first declared attribute.
    pub attr: Option<Attr>,
}

/// Whether a function of this many bytes is so much of its file that it stays in the root arena,
/// which is the quickest to read.
pub(crate) fn is_nearly_all(bytes: usize, file: usize) -> bool {
    bytes > file / 16 * 15
}

impl Arena {
    /// Makes an op at the end of the block at `block`.
    #[inline(always)]
    pub(crate) fn append_plain_op(
        &mut self,
        block: Slot,
        Head { def, ty, attr }: Head,
        location: Location,
        operands: impl ExactSizeIterator<Item = Slot>,
    ) -> Slot {
        let op = self.add_plain_op(Node { def, location, ty, attr, ..Node::default() }, operands);
        self.link_op(op, block, 0);
        op
    }

    /// Gives the op at `op` one more region.
    pub(crate) fn give_region(&mut self, op: Slot, region: Region) {
        self.attach_region(op, self.slot_of(region));
    }

    /// The type of the value at `slot`.
    #[inline(always)]
    pub(crate) fn type_at(&self, slot: Slot) -> Option<Type> {
        self.nodes[slot].ty
    }

    /// Makes room for `count` more guests.
    pub(crate) fn make_room_for_stubs(&mut self, count: usize) {
        self.nodes.reserve(count);
    }

    /// A value that can be used until its definition is found.
    pub(crate) fn add_stand_in(&mut self, ty: Type) -> Slot {
        self.add_node(Node::value(&ARGUMENT, ty, 0, 0))
    }

    pub(crate) fn is_stand_in(&self, value: Slot) -> bool {
        self.nodes[value].def == &ARGUMENT && self.nodes[value].links.parent == 0
    }

    pub(crate) fn is_placed(&self, block: Slot) -> bool {
        self.blocks[block].links.parent != 0
    }
}

/// Joining the parts of a region that were read into arenas of their own.
impl Arena {
    /// Adds a copy of everything in `part`, and says how far its values and its blocks have moved.
    pub(crate) fn absorb_part(&mut self, part: &Arena) -> (Shift, Shift) {
        self.absorb(part, Handles::Dropped)
    }

    /// Goes on from `block`, the last of `region`, with the absorbed region whose first block is
    /// `sequel`, and gives the block that is then last.
    pub(crate) fn continue_with(&mut self, region: Region, block: Block, sequel: u32) -> Block {
        let (region, block) = (self.slot_of(region), self.slot_of(block));
        let BlockRecord { links, ops, .. } = self.blocks.retire(sequel);
        self.regions.retire(links.parent);
        let mut op = ops.first;
        while op != 0 {
            let next = self.nodes[op].links.next;
            self.link_op(op, block, 0);
            op = next;
        }
        let mut later = links.next;
        while later != 0 {
            let next = self.blocks[later].links.next;
            self.link_block(later, region, 0);
            later = next;
        }
        self.block(self.regions[region].blocks.last)
    }

    /// Hands the newer uses of the value `stand_in` to `value`, and drops it.
    pub(crate) fn merge_values(&mut self, stand_in: u32, value: u32) {
        self.operands.transfer(&mut self.nodes, stand_in, value);
        self.nodes.retire(stand_in);
    }

    /// Makes one block of two, and gives it. At most one is in a region, and that one stays.
    pub(crate) fn merge_blocks(&mut self, older: u32, newer: u32) -> u32 {
        self.successors.transfer(&mut self.blocks, newer, older);
        if self.blocks[newer].links.parent == 0 {
            self.blocks.retire(newer);
            return older;
        }
        self.successors.transfer(&mut self.blocks, older, newer);
        self.blocks.retire(older);
        newer
    }
}

impl Ir {
    #[inline(always)]
    pub(crate) fn home(&self) -> &Arena {
        &self.home
    }

    #[inline(always)]
    pub(crate) fn home_mut(&mut self) -> &mut Arena {
        &mut self.home
    }

    /// Makes an op from `state` as it is, at the end of `block` or else in no block.
    pub(crate) fn append_parsed(&mut self, block: Option<Block>, state: &OpState) -> Op {
        let arena = self.home_mut();
        let index = arena.add_op(state);
        if let Some(block) = block {
            arena.link_op(index, arena.slot_of(block), 0);
        }
        arena.op(index)
    }

    /// Appends self-contained ops of other arenas, which are in no block, to `block`.
    pub(crate) fn append_guests(&mut self, guests: &[Op], block: Block) {
        let gap = self.gap(InsertPoint::End(block));
        for &guest in guests {
            self.place_guest(guest, gap);
        }
    }

    pub(crate) fn add_stand_in(&mut self, ty: Type) -> Value {
        let index = self.home_mut().add_stand_in(ty);
        self.home().value(index)
    }

    pub(crate) fn replace_stand_in(&mut self, stand_in: Value, value: Value) {
        self.replace_uses(stand_in, value);
        let (arena, index) = self.locate_mut(stand_in);
        arena.free_node(index);
    }
}
