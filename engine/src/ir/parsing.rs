//! What a reader of ops needs beyond the public API. It fills the home arena of its own IR.

use super::records::{ARGUMENT, Node};
use super::{Arena, Block, InsertPoint, Ir, Op, OpState, Value};
use crate::attributes::Location;
use crate::builtin::ModuleOp;
use crate::ops::OpKind;
use crate::types::Type;

impl Arena {
    /// Makes an op at the end of `block`, from its node and the indices of its operands.
    #[inline(always)]
    pub(crate) fn append_plain_op(
        &mut self,
        block: Block,
        node: Node,
        operands: impl ExactSizeIterator<Item = u32>,
    ) -> u32 {
        let op = self.add_plain_op(node, operands);
        self.link_op(op, block.0.index(), 0);
        op
    }

    /// A value that can be used until its definition is found.
    pub(crate) fn add_stand_in(&mut self, ty: Type) -> u32 {
        self.add_node(Node::value(&ARGUMENT, ty, 0, 0))
    }

    pub(crate) fn is_stand_in(&self, value: u32) -> bool {
        self.nodes[value].def == &ARGUMENT && self.nodes[value].links.parent == 0
    }

    pub(crate) fn is_placed(&self, block: u32) -> bool {
        self.blocks[block].links.parent != 0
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

    /// Makes the module that a file's outermost ops go into, and its block.
    pub(crate) fn add_wrapper(&mut self, file: Location) -> (Op, Block) {
        let wrapper = self.create_detached(OpState::new(ModuleOp::def(), file));
        (wrapper, self.append_block(wrapper.region(self, 0)))
    }

    /// Makes an op from `state` as it is, at the end of `block` or else in no block.
    pub(crate) fn append_parsed(&mut self, block: Option<Block>, state: &OpState) -> Op {
        let arena = self.home_mut();
        let index = arena.add_op(state);
        block.into_iter().for_each(|block| arena.link_op(index, block.0.index(), 0));
        arena.op(index)
    }

    /// Appends self-contained ops of other arenas, which are in no block, to `block`.
    pub(crate) fn host(&mut self, guests: &[Op], block: Block) {
        let gap = self.gap(InsertPoint::End(block));
        guests.iter().for_each(|&guest| self.place_guest(guest, gap));
    }

    pub(crate) fn add_stand_in(&mut self, ty: Type) -> Value {
        let index = self.home_mut().add_stand_in(ty);
        self.home().value(index)
    }

    pub(crate) fn replace_stand_in(&mut self, stand_in: Value, value: Value) {
        self.replace_uses(stand_in, value);
        self.home_mut().free_node(stand_in.0.index());
    }
}
