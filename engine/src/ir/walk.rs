//! Visiting nested ops, without recursion.

use smallvec::SmallVec;

use super::arena::Arena;
use super::{Block, Ir, Node, Op, ReadAhead, Region};
use crate::ops::STUB;

/// An iterator over ops and all that they contain, in the order of the text.
pub struct Walk<'a> {
    ir: &'a Ir,
    /// The node to visit next, in the list being walked.
    next: (&'a Arena, u32),
    /// The arena's nodes from that one on, or none if the next step is not a plain one.
    ahead: &'a [Node],
    /// The block that follows that list, or 0.
    next_block: u32,
    /// The op last visited, if its regions are to be entered.
    entering: Option<(&'a Arena, u32)>,
    /// The nodes and blocks to go on with when a region ends.
    pending: SmallVec<[(&'a Arena, u32, u32); 8]>,
    read_ahead: ReadAhead,
}

impl<'a> Walk<'a> {
    #[inline]
    fn new(ir: &'a Ir, arena: &'a Arena) -> Self {
        Self {
            ir,
            next: (arena, 0),
            ahead: &[],
            next_block: 0,
            entering: None,
            pending: SmallVec::new(),
            read_ahead: ReadAhead::default(),
        }
    }

    /// Leaves out what is nested in the op that was returned last.
    #[inline]
    pub fn skip_regions(&mut self) {
        self.entering = None;
    }

    /// Whether the op that was returned last has regions, which come next.
    #[inline]
    pub(crate) fn is_entering(&self) -> bool {
        self.entering.is_some()
    }

    /// Takes the next ops for as long as they have no extras, and so no regions.
    #[inline(always)]
    pub(crate) fn fold_plain<B>(&mut self, mut state: B, mut visit: impl FnMut(B, Op) -> B) -> B {
        let ((arena, mut next), mut ahead) = (self.next, self.ahead);
        while let Some(op) = plain_step(arena, &mut next, &mut ahead, &mut self.read_ahead) {
            state = visit(state, op);
        }
        (self.next.1, self.ahead) = (next, ahead);
        state
    }

    fn enter(&mut self, arena: &'a Arena, regions: &[u32]) {
        let Some((&first, later)) = regions.split_first() else { return };
        self.pending.push((self.next.0, self.next.1, self.next_block));
        let entry = |region: u32| arena.regions[region].blocks.first;
        later.iter().rev().for_each(|&region| self.pending.push((arena, 0, entry(region))));
        (self.next, self.next_block) = ((arena, 0), entry(first));
    }

    fn any_step(&mut self) -> Option<Op> {
        if let Some((arena, op)) = self.entering.take() {
            self.enter(arena, arena.regions_of(op));
        }
        while self.next.1 == 0 {
            if self.next_block == 0 {
                (self.next.0, self.next.1, self.next_block) = self.pending.pop()?;
            } else {
                let block = self.next.0.open_block(self.next_block);
                (self.next.1, self.next_block) = (block.ops.first, block.links.next);
            }
        }
        let (arena, node) = self.next;
        self.read_ahead.step(arena, node);
        self.next.1 = arena.nodes[node].links.next;
        self.ahead = arena.nodes.onwards(self.next.1);
        let (arena, index) = match arena.nodes[node].guest() {
            Some(guest) => self.ir.locate(guest),
            None => (arena, node),
        };
        if arena.extras_of(index).regions.len > 0 {
            (self.entering, self.ahead) = (Some((arena, index)), &[]);
        }
        Some(arena.op(index))
    }
}

/// Takes the first of `ahead`, which is at `next` in `arena`, if it is an op without extras.
#[inline(always)]
fn plain_step<'a>(
    arena: &'a Arena,
    next: &mut u32,
    ahead: &mut &'a [Node],
    read_ahead: &mut ReadAhead,
) -> Option<Op> {
    // The node at 0, where a list ends, looks like a stub.
    let (node, rest) = ahead.split_first().filter(|it| !it.0.has_extras() && it.0.def != &STUB)?;
    let index = std::mem::replace(next, node.links.next);
    // Most ops follow each other in memory. As a branch, this spares the processor the wait.
    *ahead = if *next == index + 1 {
        rest
    } else {
        read_ahead.step(arena, index);
        arena.nodes.onwards(*next)
    };
    Some(Op(arena.nodes.handle_of(node, index)))
}

impl Iterator for Walk<'_> {
    type Item = Op;

    #[inline(always)]
    fn next(&mut self) -> Option<Op> {
        plain_step(self.next.0, &mut self.next.1, &mut self.ahead, &mut self.read_ahead)
            .or_else(|| self.any_step())
    }

    #[inline]
    fn fold<B, F: FnMut(B, Op) -> B>(mut self, mut state: B, mut visit: F) -> B {
        while let Some(op) = self.any_step() {
            state = visit(state, op);
            state = self.fold_plain(state, &mut visit);
        }
        state
    }
}

impl Op {
    /// Every op nested in this one, each before those nested in it.
    #[track_caller]
    pub fn walk(self, ir: &Ir) -> Walk<'_> {
        let (arena, index) = ir.locate(self);
        Walk { entering: Some((arena, index)), ..Walk::new(ir, arena) }
    }

    /// Every op nested in this one, each after those nested in it. The list does not borrow the
    /// IR, so the ops can be erased as they are visited.
    #[track_caller]
    pub fn post_order(self, ir: &Ir) -> Vec<Op> {
        let (mut ops, mut open) = (Vec::new(), Vec::<Op>::new());
        for op in self.walk(ir) {
            while let Some(done) = open.pop_if(|open| op.parent(ir) != Some(*open)) {
                ops.push(done);
            }
            if op.region_count(ir) > 0 { &mut open } else { &mut ops }.push(op);
        }
        ops.extend(open.into_iter().rev());
        ops
    }
}

impl Region {
    /// Every op in the region, each before those nested in it.
    #[track_caller]
    pub fn walk(self, ir: &Ir) -> Walk<'_> {
        let (arena, index) = ir.locate(self);
        let mut walk = Walk::new(ir, arena);
        walk.enter(arena, &[index]);
        walk
    }
}

impl Block {
    /// Every op in the block, each before those nested in it.
    #[track_caller]
    pub fn walk(self, ir: &Ir) -> Walk<'_> {
        let (arena, index) = ir.locate(self);
        Walk { next: (arena, arena.open_block(index).ops.first), ..Walk::new(ir, arena) }
    }
}
