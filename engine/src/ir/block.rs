//! Reading blocks and regions.

use super::misuse::no_such;
use super::range::List;
use super::{Block, Ir, Op, Region, Use, Value, ValueRange};
use crate::ops::Flags;

impl Block {
    /// The block's arguments.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn arguments(self, ir: &Ir) -> ValueRange<'_> {
        let (arena, index) = ir.locate(self);
        ValueRange::new(arena, List::Indices, arena.blocks[index].arguments)
    }

    /// The argument at `position`, which must exist.
    #[track_caller]
    pub fn argument(self, ir: &Ir, position: usize) -> Value {
        match self.arguments(ir).get(position) {
            Some(argument) => argument,
            None => no_such("block", "argument", position),
        }
    }

    /// The block's ops, in order. `.rev()` goes from the last.
    #[track_caller]
    pub fn ops(self, ir: &Ir) -> impl DoubleEndedIterator<Item = Op> + Clone {
        let (arena, index) = ir.locate(self);
        arena.ops_between(arena.open_block(index).ops)
    }

    /// The block's first op.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn first_op(self, ir: &Ir) -> Option<Op> {
        let (arena, index) = ir.locate(self);
        arena.op_at(arena.open_block(index).ops.first)
    }

    /// The block's last op.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn last_op(self, ir: &Ir) -> Option<Op> {
        let (arena, index) = ir.locate(self);
        arena.op_at(arena.open_block(index).ops.last)
    }

    /// The block's last op, if that is a terminator or is unregistered.
    #[track_caller]
    pub fn terminator(self, ir: &Ir) -> Option<Op> {
        self.last_op(ir).filter(|op| op.has(ir, Flags::TERMINATOR | Flags::UNREGISTERED))
    }

    /// The blocks that this one can branch to.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn successors(self, ir: &Ir) -> impl DoubleEndedIterator<Item = Block> + Clone {
        let (arena, index) = ir.locate(self);
        let edges = &arena.successors[arena.extras_of(arena.open_block(index).ops.last).successors];
        edges.iter().map(|edge| arena.block(edge.target))
    }

    /// Each place where the block is a successor, newest first.
    #[track_caller]
    pub fn uses(self, ir: &Ir) -> impl Iterator<Item = Use> + Clone {
        let (arena, index) = ir.locate(self);
        arena.successors.chain(arena.blocks[index].first_use).map(|slot| {
            let owner = arena.successors[slot].owner;
            let position = (slot - arena.extras_of(owner).successors.start) as usize;
            Use { op: arena.op(owner), position }
        })
    }

    /// The blocks that branch to this one, once for each edge.
    #[track_caller]
    pub fn predecessors(self, ir: &Ir) -> impl Iterator<Item = Block> + Clone {
        self.uses(ir).filter_map(|edge| edge.op.block(ir))
    }

    /// The block's predecessor, if exactly one edge leads here.
    #[track_caller]
    pub fn single_predecessor(self, ir: &Ir) -> Option<Block> {
        let mut predecessors = self.predecessors(ir);
        predecessors.next().filter(|_| predecessors.next().is_none())
    }

    /// The region that the block is in.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn parent(self, ir: &Ir) -> Option<Region> {
        let (arena, index) = ir.locate(self);
        let region = arena.blocks[index].links.parent;
        (region != 0).then(|| arena.region(region))
    }

    /// The op whose region the block is in.
    #[track_caller]
    pub fn parent_op(self, ir: &Ir) -> Option<Op> {
        self.parent(ir)?.parent(ir)
    }

    /// Whether the block is the first of its region.
    #[track_caller]
    pub fn is_entry(self, ir: &Ir) -> bool {
        self.previous(ir).is_none()
    }

    /// The next block in the region.
    #[track_caller]
    pub fn next(self, ir: &Ir) -> Option<Block> {
        let (arena, index) = ir.locate(self);
        arena.block_at(arena.blocks[index].links.next)
    }

    /// The block, and those after it in its region.
    pub(crate) fn onwards(self, ir: &Ir) -> impl Iterator<Item = Block> + Clone {
        let (arena, index) = ir.locate(self);
        arena.blocks_from(index)
    }

    /// The previous block in the region.
    #[track_caller]
    pub fn previous(self, ir: &Ir) -> Option<Block> {
        let (arena, index) = ir.locate(self);
        arena.block_at(arena.blocks[index].links.previous)
    }
}

impl Region {
    /// The region's blocks, in order.
    #[track_caller]
    pub fn blocks(self, ir: &Ir) -> impl DoubleEndedIterator<Item = Block> + Clone {
        let (arena, index) = ir.locate(self);
        arena.blocks_between(arena.regions[index].blocks)
    }

    /// The region's first block.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn entry(self, ir: &Ir) -> Option<Block> {
        let (arena, index) = ir.locate(self);
        arena.block_at(arena.regions[index].blocks.first)
    }

    /// The region's last block.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn last_block(self, ir: &Ir) -> Option<Block> {
        let (arena, index) = ir.locate(self);
        arena.block_at(arena.regions[index].blocks.last)
    }

    /// The region's block, if it has exactly one.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn single_block(self, ir: &Ir) -> Option<Block> {
        self.entry(ir).filter(|&entry| Some(entry) == self.last_block(ir))
    }

    /// Whether the region has no block.
    #[track_caller]
    pub fn is_empty(self, ir: &Ir) -> bool {
        self.entry(ir).is_none()
    }

    /// The arguments of the first block, or none if there is no block.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn arguments(self, ir: &Ir) -> ValueRange<'_> {
        let none = || ValueRange::new(ir.locate(self).0, List::Indices, Default::default());
        self.entry(ir).map_or_else(none, |entry| entry.arguments(ir))
    }

    /// The ops directly in the region, block by block.
    #[track_caller]
    pub fn ops(self, ir: &Ir) -> impl DoubleEndedIterator<Item = Op> + Clone {
        self.blocks(ir).flat_map(|block| block.ops(ir))
    }

    /// The op that the region belongs to.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn parent(self, ir: &Ir) -> Option<Op> {
        let (arena, index) = ir.locate(self);
        arena.op_at(arena.regions[index].parent)
    }

    /// The region's position among those of its op.
    #[track_caller]
    pub fn position(self, ir: &Ir) -> usize {
        let (arena, index) = ir.locate(self);
        arena.regions[index].number as usize
    }

    /// Whether `other` is this region or is nested in it.
    #[track_caller]
    pub fn contains(self, ir: &Ir, other: Region) -> bool {
        ir.locate(other);
        let outward = |region: &Region| region.parent(ir)?.parent_region(ir);
        std::iter::successors(Some(other), outward).any(|region| region == self)
    }

    /// Whether a value must be defined before it is used here. It need not in a graph region, and
    /// the single block of an unregistered op is taken to be one.
    #[track_caller]
    pub fn is_ordered(self, ir: &Ir) -> bool {
        let is_graph = |op: Op| op.has(ir, Flags::GRAPH_REGIONS | Flags::UNREGISTERED);
        self.entry(ir) != self.last_block(ir) || !self.parent(ir).is_some_and(is_graph)
    }
}
