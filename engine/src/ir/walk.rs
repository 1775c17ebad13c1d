//! Visiting nested ops, without recursion.

use smallvec::SmallVec;

use super::arena::Arena;
use super::{Block, Ir, Op, Region};

/// An iterator over ops and all that they contain, in the order of the text.
pub struct Walk<'a> {
    ir: &'a Ir,
    /// The node to visit next, in the list being walked.
    next: (&'a Arena, u32),
    /// The op last visited, if its regions are to be entered.
    entering: Option<(&'a Arena, u32)>,
    /// Where to go on when a list ends.
    pending: SmallVec<[(&'a Arena, u32); 8]>,
}

impl<'a> Walk<'a> {
    fn new(ir: &'a Ir, arena: &'a Arena) -> Self {
        Self { ir, next: (arena, 0), entering: None, pending: SmallVec::new() }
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

    fn enter(&mut self, arena: &'a Arena, regions: &[u32]) {
        self.pending.push(self.next);
        self.next.1 = 0;
        for &region in regions.iter().rev() {
            let mut block = arena.regions[region].blocks.last;
            while block != 0 {
                self.pending.push((arena, arena.blocks[block].ops.first));
                block = arena.blocks[block].links.previous;
            }
        }
    }
}

impl Iterator for Walk<'_> {
    type Item = Op;

    #[inline(always)]
    fn next(&mut self) -> Option<Op> {
        if let Some((arena, op)) = self.entering.take() {
            self.enter(arena, arena.regions_of(op));
        }
        while self.next.1 == 0 {
            self.next = self.pending.pop()?;
        }
        let (arena, node) = self.next;
        arena.prefetch_after(node);
        self.next.1 = arena.nodes[node].links.next;
        let (arena, index) = match arena.nodes[node].guest() {
            Some(guest) => self.ir.locate(guest),
            None => (arena, node),
        };
        if arena.nodes[index].extras != 0 && arena.extras_of(index).regions.len > 0 {
            self.entering = Some((arena, index));
        }
        Some(arena.op(index))
    }
}

impl Op {
    /// Every op nested in this one, each before those nested in it.
    pub fn walk(self, ir: &Ir) -> Walk<'_> {
        let (arena, index) = ir.locate(self);
        Walk { entering: Some((arena, index)), ..Walk::new(ir, arena) }
    }

    /// Every op nested in this one, each after those nested in it. The list does not borrow the
    /// IR, so the ops can be erased as they are visited.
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
    pub fn walk(self, ir: &Ir) -> Walk<'_> {
        let (arena, index) = ir.locate(self);
        let mut walk = Walk::new(ir, arena);
        walk.enter(arena, &[index]);
        walk
    }
}

impl Block {
    /// Every op in the block, each before those nested in it.
    pub fn walk(self, ir: &Ir) -> Walk<'_> {
        let (arena, index) = ir.locate(self);
        Walk { next: (arena, arena.blocks[index].ops.first), ..Walk::new(ir, arena) }
    }
}
