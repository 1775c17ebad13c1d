//! How the structured constructs of a region nest.

use std::ops::Range;

use tessir_engine::interfaces::Construct;
use tessir_engine::{Block, Components, Flags, Ir, Op, Region};

/// The blocks of a region with markers, each in its innermost construct.
pub struct Constructs {
    /// The blocks that the entry leads to, by branching or by declaring them. Each comes after its
    /// dominators.
    pub order: Vec<Block>,
    /// Each comes after the one around it.
    pub scopes: Vec<Scope>,
    places: Components<Block, Place>,
}

/// One construct.
pub struct Scope {
    pub interface: &'static Construct,
    pub header: Op,
    pub merge: Option<Op>,
    pub continue_target: Option<Op>,
    pub outer: Option<usize>,
    /// Where its blocks are in the order, from its header on.
    pub blocks: Range<usize>,
}

/// Where a block is. Constructs are given by their positions.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// The construct that control is in when it comes to the block, and when it leaves it.
    pub before: Option<usize>,
    pub after: Option<usize>,
    /// The construct whose merge block or continue target it is.
    pub declarer: Option<usize>,
    pub position: usize,
}

impl Scope {
    pub fn is_loop(&self, ir: &Ir) -> bool {
        self.header.has(ir, Flags::BLOCK_MARKER)
    }

    pub fn markers(&self) -> impl Iterator<Item = Op> + use<> {
        [self.merge, self.continue_target, Some(self.header)].into_iter().flatten()
    }
}

impl Constructs {
    /// The constructs of `region`, if it has any.
    pub fn of(ir: &Ir, region: Region) -> Option<Self> {
        region.blocks(ir).find_map(|block| Construct::headed_by(ir, block))?;
        let mut it = Self { order: Vec::new(), scopes: Vec::new(), places: Components::new() };
        // What a header declares waits below what it branches to, and so comes after all of that.
        let mut pending = Vec::new();
        it.meet(region.entry(ir)?, None, None, &mut pending);
        while let Some(block) = pending.pop() {
            let (position, outer) = (it.order.len(), it.places[block].before);
            let mut inner = outer;
            if let Some((header, interface)) = Construct::headed_by(ir, block) {
                inner = Some(it.scopes.len());
                let merge = (interface.merge)(header, ir);
                let continue_target = (interface.continue_target)(header, ir);
                for (marker, scope) in [(merge, outer), (continue_target, inner)] {
                    if let Some(declared) = marker.and_then(|it| it.block(ir)) {
                        it.meet(declared, scope, inner, &mut pending);
                    }
                }
                let blocks = position..position;
                it.scopes.push(Scope { interface, header, merge, continue_target, outer, blocks });
            }
            for successor in block.successors(ir).rev() {
                it.meet(successor, inner, None, &mut pending);
            }
            it.places.insert(block, Place { after: inner, position, ..it.places[block] });
            it.order.push(block);
            if let Some(inner) = inner {
                it.scopes[inner].blocks.end = position + 1;
            }
        }
        for inner in (0..it.scopes.len()).rev() {
            let (outer, end) = (it.scopes[inner].outer, it.scopes[inner].blocks.end);
            if let Some(outer) = outer.map(|outer| &mut it.scopes[outer].blocks) {
                outer.end = outer.end.max(end);
            }
        }
        Some(it)
    }

    fn meet(
        &mut self,
        block: Block,
        before: Option<usize>,
        declarer: Option<usize>,
        pending: &mut Vec<Block>,
    ) {
        if !self.places.contains(block) {
            self.places.insert(block, Place { before, declarer, ..Place::default() });
            pending.push(block);
        }
    }

    /// Where `block` is, if it is in the order.
    pub fn place(&self, block: Block) -> Option<Place> {
        self.places.get(block).copied()
    }
}
