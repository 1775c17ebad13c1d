//! Order: the lists of ops in blocks and of blocks in regions, and moving things between them.
//!
//! A block's list is made of *nodes* of the block's arena. A node is an op, or the stub of a guest.

use super::arena::Arena;
use super::records::{Ends, Linked, Links, Node};
use super::table::Table;
use super::{Block, Ir, Op, Region};
use crate::ops::Flags;

/// A place in a block where ops can go.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum InsertPoint {
    /// Just before this op.
    Before(Op),
    /// Just after this op.
    After(Op),
    /// Before the block's first op.
    Start(Block),
    /// After the block's last op.
    End(Block),
}

/// The parent of a guest, whose other two links are the arena and index of its stub.
pub(super) const HOSTED: u32 = u32::MAX;

/// Puts `node` into the list with these `ends`, before `next`, or last if that is 0.
#[inline(always)]
fn link(table: &mut Table<impl Linked>, ends: &mut Ends, parent: u32, node: u32, next: u32) {
    let before = if next == 0 { &mut ends.last } else { &mut table[next].links().previous };
    let previous = std::mem::replace(before, node);
    *(if previous == 0 { &mut ends.first } else { &mut table[previous].links().next }) = node;
    *table[node].links() = Links { parent, previous, next };
}

#[inline(always)]
fn unlink(table: &mut Table<impl Linked>, ends: &mut Ends, node: u32) {
    let Links { previous, next, .. } = std::mem::take(table[node].links());
    *(if previous == 0 { &mut ends.first } else { &mut table[previous].links().next }) = next;
    *(if next == 0 { &mut ends.last } else { &mut table[next].links().previous }) = previous;
}

/// What is left of a list, as indices.
#[derive(Clone)]
struct Cursor<F> {
    next: u32,
    /// What the back has taken last, or else 0. The list goes up to there.
    end: u32,
    /// What the back takes next.
    last: u32,
    links: F,
}

impl<F: Fn(u32) -> Links> Cursor<F> {
    #[inline(always)]
    fn new(Ends { first, last }: Ends, links: F) -> Self {
        Self { next: first, end: 0, last, links }
    }
}

impl<F: Fn(u32) -> Links> Iterator for Cursor<F> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        let index = Some(self.next).filter(|&next| next != self.end)?;
        self.next = (self.links)(index).next;
        Some(index)
    }
}

impl<F: Fn(u32) -> Links> DoubleEndedIterator for Cursor<F> {
    #[inline(always)]
    fn next_back(&mut self) -> Option<u32> {
        if self.next == self.end {
            return None;
        }
        (self.end, self.last) = (self.last, (self.links)(self.last).previous);
        Some(self.end)
    }
}

impl Arena {
    /// The op at a node of a block's list, unless that is 0.
    #[inline(always)]
    pub(super) fn op_at(&self, node: u32) -> Option<Op> {
        (node != 0).then(|| self.listed_op(node))
    }

    #[inline(always)]
    fn listed_op(&self, node: u32) -> Op {
        self.nodes[node].guest().unwrap_or_else(|| self.op(node))
    }

    /// The ops from one node to the last of its block.
    #[inline(always)]
    pub(super) fn ops_between(&self, ends: Ends) -> impl DoubleEndedIterator<Item = Op> + Clone {
        Cursor::new(ends, |node| self.nodes[node].links).map(|node| self.listed_op(node))
    }

    /// The ops at `node` and after it.
    #[inline(always)]
    pub(super) fn ops_from(&self, node: u32) -> impl Iterator<Item = Op> + Clone {
        self.ops_between(Ends { first: node, last: 0 })
    }

    #[inline(always)]
    pub(super) fn block_at(&self, block: u32) -> Option<Block> {
        (block != 0).then(|| self.block(block))
    }

    /// The blocks from one to the last of its region.
    #[inline(always)]
    pub(super) fn blocks_between(
        &self,
        ends: Ends,
    ) -> impl DoubleEndedIterator<Item = Block> + Clone {
        Cursor::new(ends, |block| self.blocks[block].links).map(|block| self.block(block))
    }

    /// The blocks of a region from the one at `block` on.
    pub(super) fn blocks_from(&self, block: u32) -> impl Iterator<Item = Block> + Clone {
        self.blocks_between(Ends { first: block, last: 0 })
    }

    #[inline(always)]
    pub(super) fn link_op(&mut self, node: u32, block: u32, next: u32) {
        link(&mut self.nodes, &mut self.blocks[block].ops, block, node, next);
    }

    #[inline(always)]
    pub(super) fn unlink_op(&mut self, node: u32) {
        let block = self.nodes[node].links.parent;
        if block != 0 {
            unlink(&mut self.nodes, &mut self.blocks[block].ops, node);
        }
    }

    pub(super) fn link_block(&mut self, block: u32, region: u32, next: u32) {
        link(&mut self.blocks, &mut self.regions[region].blocks, region, block, next);
    }

    pub(super) fn unlink_block(&mut self, block: u32) {
        let region = self.blocks[block].links.parent;
        if region != 0 {
            unlink(&mut self.blocks, &mut self.regions[region].blocks, block);
        }
    }
}

/// An [`InsertPoint`] as indices: in `block` of `arena`, before the node `next`.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub arena: u32,
    pub block: u32,
    pub next: u32,
}

impl InsertPoint {
    /// The block that the point is in.
    #[track_caller]
    pub fn block(self, ir: &Ir) -> Block {
        let gap = ir.gap(self);
        ir.arena(gap.arena).block(gap.block)
    }

    /// The op after the point.
    #[track_caller]
    pub fn next_op(self, ir: &Ir) -> Option<Op> {
        let gap = ir.gap(self);
        ir.arena(gap.arena).op_at(gap.next)
    }
}

impl Ir {
    /// The node that holds the place of `op`, with its arena and links.
    #[inline(always)]
    #[track_caller]
    pub(super) fn node(&self, op: Op) -> (&Arena, u32, Links) {
        let (arena, index) = self.locate(op);
        match arena.nodes[index].links {
            Links { parent: HOSTED, previous: host, next: stub } => {
                let host = self.arena(host);
                (host, stub, host.nodes[stub].links)
            }
            links => (arena, index, links),
        }
    }

    /// The same, for a look at the op's neighbours.
    #[inline(always)]
    #[track_caller]
    pub(super) fn open_node(&self, op: Op) -> (&Arena, u32, Links) {
        let (arena, node, links) = self.node(op);
        arena.open_block(links.parent);
        (arena, node, links)
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn gap(&self, at: InsertPoint) -> Gap {
        match at {
            InsertPoint::Before(op) | InsertPoint::After(op) => {
                let (arena, node, links) = self.open_node(op);
                assert_ne!(links.parent, 0, "an insertion point is in a block");
                let next = if at == InsertPoint::Before(op) { node } else { links.next };
                Gap { arena: arena.number(), block: links.parent, next }
            }
            InsertPoint::Start(block) | InsertPoint::End(block) => {
                let (arena, index) = self.locate(block);
                let first = arena.open_block(index).ops.first;
                let next = if at == InsertPoint::End(block) { 0 } else { first };
                Gap { arena: arena.number(), block: index, next }
            }
        }
    }

    /// Puts an op that is in no block at `at`.
    #[track_caller]
    pub(super) fn place(&mut self, op: Op, at: InsertPoint) {
        let mut gap = self.gap(at);
        let block = self.arena(gap.arena).block(gap.block);
        if self.arena_number(op) != gap.arena && self.suits_as_guest(op, block) {
            self.place_guest(op, gap);
        } else {
            if self.unite(op, block) {
                gap = self.gap(at);
            }
            let (arena, index) = self.locate_mut(op);
            arena.link_op(index, gap.block, gap.next);
        }
        self.touch(op);
    }

    /// Whether `op` should keep an arena of its own in `block`, as functions and globals do.
    fn suits_as_guest(&self, op: Op, block: Block) -> bool {
        let is_in_table =
            || block.parent_op(self).is_some_and(|it| it.has(self, Flags::SYMBOL_TABLE));
        op.is_self_contained(self) && (op.has(self, Flags::ISOLATED) || is_in_table())
    }

    pub(super) fn place_guest(&mut self, op: Op, gap: Gap) {
        let is_isolated = op.region_count(self) > 0;
        let host = self.arena_mut(gap.arena);
        let stub = host.add_node(Node::stub(op, is_isolated));
        host.stubs += 1;
        host.link_op(stub, gap.block, gap.next);
        let (arena, index) = self.locate_mut(op);
        arena.nodes[index].links = Links { parent: HOSTED, previous: gap.arena, next: stub };
    }

    /// Takes an op out of its block, if it is in one. It keeps its operands, and stays in this IR
    /// until it is moved into a block again or erased.
    #[track_caller]
    pub fn detach_op(&mut self, op: impl Into<Op>) {
        let op = op.into();
        self.open_node(op);
        let (arena, index) = self.locate_mut(op);
        if let Links { parent: HOSTED, previous: host, next: stub } = arena.nodes[index].links {
            arena.nodes[index].links = Links::default();
            let host = self.arena_mut(host);
            host.unlink_op(stub);
            host.nodes.remove(stub);
            host.stubs -= 1;
        } else {
            arena.unlink_op(index);
        }
    }

    /// Moves an op anywhere in the module. It keeps its handle and its operands, which can be values
    /// of another function until the IR is verified.
    #[track_caller]
    pub fn move_op(&mut self, op: impl Into<Op>, to: InsertPoint) {
        let op = op.into();
        if to != InsertPoint::Before(op) && to != InsertPoint::After(op) {
            self.detach_op(op);
            self.place(op, to);
        }
    }

    /// Adds an empty block at the end of `region`.
    #[track_caller]
    pub fn append_block(&mut self, region: Region) -> Block {
        self.insert_block(region, None)
    }

    /// Adds an empty block to `region`, before the block `before` or else at the end.
    #[track_caller]
    pub fn insert_block(&mut self, region: Region, before: Option<Block>) -> Block {
        let block = self.locate_mut(region).0.add_block();
        self.move_block(block, region, before);
        block
    }

    /// Moves a block to `region`, before `before` or else to the end.
    #[track_caller]
    pub fn move_block(&mut self, block: Block, region: Region, before: Option<Block>) {
        if let Some(before) = before {
            let is_there = before.parent(self) == Some(region);
            assert!(is_there, "the block to insert before is in another region");
        }
        if before != Some(block) {
            self.unite(block, region);
            let (arena, region) = self.locate_mut(region);
            let (block, next) =
                (arena.slot_of(block), before.map_or(0, |next| arena.slot_of(next)));
            arena.unlink_block(block);
            arena.link_block(block, region, next);
        }
    }

    /// Moves the ops from `at` on into a new block after theirs, and returns that block.
    #[track_caller]
    pub fn split_block(&mut self, at: InsertPoint) -> Block {
        let (block, mut next) = (at.block(self), at.next_op(self));
        let region = block.parent(self).expect("a block is in a region");
        let tail = self.insert_block(region, block.next(self));
        while let Some(op) = next {
            next = op.next(self);
            self.move_op(op, InsertPoint::End(tail));
        }
        tail
    }
}

impl Op {
    /// Whether nothing links the op to its surroundings, so that it can be a guest.
    pub(crate) fn is_self_contained(self, ir: &Ir) -> bool {
        self.operands(ir).is_empty()
            && self.results(ir).is_empty()
            && self.successor_count(ir) == 0
            && (self.region_count(ir) == 0 || self.has(ir, Flags::ISOLATED))
    }
}
