//! The graph of a region's blocks, with the constructs that its markers and its op declare.

use tessir_engine::{
    Block, Builder, Components, Flags, InsertPoint, Ir, Op, OpView, Region, Result, Values,
};

use super::{Construct, Exit, Graph, Nesting, Rules};
use crate::instructions::{ContinueBlock, LoopHeader, MergeBlock, SelectionHeader};
use crate::{Capability, Loop, Module, Selection};

/// A region as a [`Graph`]. Its buffers are reused for the next region.
///
/// The region's blocks are numbered in their order. After them, the graph has one for each merge
/// block and continue target that the region lacks.
#[derive(Default)]
pub(crate) struct BlockGraph {
    pub graph: Graph,
    pub blocks: Vec<Block>,
    /// For each of `blocks`, the marker or the op around the region that makes it a header.
    pub headers: Vec<Option<Op>>,
    pub numbers: Components<Block, usize>,
    /// For each block that the region lacks, the header that it branches back to.
    missing: Vec<Option<usize>>,
}

/// The markers at the start of `block`.
pub fn leading_markers(ir: &Ir, block: Block) -> impl Iterator<Item = Op> {
    block.ops(ir).take_while(|op| op.has(ir, Flags::BLOCK_MARKER))
}

/// The first place in `block` for an op that is no marker.
pub fn after_markers(ir: &Ir, block: Block) -> InsertPoint {
    leading_markers(ir, block).last().map_or(InsertPoint::Start(block), InsertPoint::After)
}

/// The marker just before the terminator of `block` that begins a selection.
#[inline(always)]
fn selection_header(ir: &Ir, block: Block) -> Option<Op> {
    block.last_op(ir)?.previous(ir).filter(|op| op.is::<SelectionHeader>(ir))
}

/// The first marker that makes `block` a header. A valid block has no other.
#[inline(always)]
fn header_marker(ir: &Ir, block: Block) -> Option<Op> {
    let mut next = block.first_op(ir);
    while let Some(op) = next.filter(|op| op.has(ir, Flags::BLOCK_MARKER)) {
        if op.is::<LoopHeader>(ir) {
            return next;
        }
        next = op.next(ir);
    }
    selection_header(ir, block)
}

/// Whether `region` has a construct in the flat form.
pub fn has_markers(ir: &Ir, region: Region) -> bool {
    region.blocks(ir).any(|block| header_marker(ir, block).is_some())
}

/// Gives `to` arguments like those of `from`, and returns them.
pub(super) fn copy_arguments(ir: &mut Ir, from: Block, to: Block) -> Values {
    let mut copies = Values::new();
    while let Some(original) = from.arguments(ir).get(copies.len()) {
        copies.push(ir.add_argument(to, original.ty(ir), original.location(ir)));
    }
    copies
}

impl BlockGraph {
    /// Makes this the sorted graph of `region`, which has a block.
    pub fn read(&mut self, ir: &Ir, region: Region) {
        self.graph.clear();
        self.headers.clear();
        self.blocks.clear();
        self.blocks.extend(region.blocks(ir));
        self.headers.reserve(self.blocks.len());
        self.graph.reserve(self.blocks.len());
        self.number_blocks();
        let own = self.own_construct(ir, region);
        for number in 0..self.blocks.len() {
            let block = self.blocks[number];
            let header = match own {
                Some((header, op, construct)) if header == number => Some((op, construct)),
                _ => header_marker(ir, block).map(|op| (op, self.marked(ir, number, op))),
            };
            let mut exit = Exit::Plain;
            if let Some(terminator) = block.last_op(ir) {
                for successor in terminator.successors(ir) {
                    if let Some(&successor) = self.numbers.get(successor) {
                        self.graph.add_edge(successor);
                    }
                }
                exit = terminator.def(ir).opcode.map_or(exit, Exit::of);
            }
            self.graph.add_block(exit, header.map(|it| it.1));
            self.headers.push(header.map(|it| it.0));
        }
        for header in self.missing.drain(..) {
            if let Some(header) = header {
                self.graph.add_edge(header);
            }
            self.graph.add_block(Exit::Plain, None);
        }
        self.graph.sort();
    }

    /// If `region` is that of a selection or a loop: its header, that op and its construct.
    fn own_construct(&self, ir: &Ir, region: Region) -> Option<(usize, Op, Construct)> {
        let (op, merge) = (region.parent(ir)?, self.blocks.len() - 1);
        if op.is::<Loop>(ir) {
            return Some((1, op, Construct { merge, continue_target: merge.checked_sub(1) }));
        }
        op.is::<Selection>(ir).then_some((0, op, Construct { merge, continue_target: None }))
    }

    /// The construct that `marker` begins in the block `header`.
    fn marked(&mut self, ir: &Ir, header: usize, marker: Op) -> Construct {
        let merge = self.find::<MergeBlock>(ir, marker, None);
        let is_loop = marker.is::<LoopHeader>(ir);
        let continue_target = is_loop.then(|| self.find::<ContinueBlock>(ir, marker, Some(header)));
        Construct { merge, continue_target }
    }

    /// The block in which a `Marker` refers to `header`, or else a new one with this `successor`.
    fn find<Marker: OpView>(&mut self, ir: &Ir, header: Op, successor: Option<usize>) -> usize {
        let token = header.results(ir).next();
        let marker = token.and_then(|token| token.users(ir).find(|user| user.is::<Marker>(ir)));
        if let Some(&number) = marker.and_then(|it| self.numbers.get(it.block(ir)?)) {
            return number;
        }
        self.missing.push(successor);
        self.blocks.len() + self.missing.len() - 1
    }

    /// Makes the markers of the blocks that `header` declares.
    pub fn mark_declared(&self, ir: &mut Ir, header: usize) {
        let Some((construct, op)) = self.graph.construct(header).zip(self.headers[header]) else {
            return;
        };
        let (token, b) = (op.result(ir, 0), &mut Builder::before(ir, op));
        b.point = InsertPoint::Start(self.blocks[construct.merge]);
        MergeBlock::build(b, token);
        if let Some(target) = construct.continue_target {
            b.point = after_markers(b, self.blocks[target]);
            ContinueBlock::build(b, token);
        }
    }

    /// Fills in `numbers` from `blocks`.
    pub fn number_blocks(&mut self) {
        for (number, &block) in self.blocks.iter().enumerate() {
            self.numbers.insert(block, number);
        }
    }

    /// Whether the region has each block of the graph, and no dead one.
    pub fn is_whole(&self) -> bool {
        self.graph.len() == self.blocks.len() && self.graph.order().len() == self.blocks.len()
    }

    /// The number of the block that `op` is in, at any depth.
    pub fn number_of(&self, ir: &Ir, mut op: Op) -> Option<usize> {
        loop {
            match self.numbers.get(op.block(ir)?) {
                Some(&number) => return Some(number),
                None => op = op.parent(ir)?,
            }
        }
    }

    /// Makes the edges to `old` go to `new`, but for the back edges to the block `header`.
    pub fn redirect_entries(&self, ir: &mut Ir, header: usize, old: Block, new: Block) {
        if !self.graph.heads_loop(header) {
            return ir.replace_block_uses(old, new);
        }
        let is_entry =
            |op| self.number_of(ir, op).is_some_and(|it| !self.graph.is_back_edge(it, header));
        let edges: smallvec::SmallVec<[_; 2]> = old.uses(ir).filter(|it| is_entry(it.op)).collect();
        for edge in edges {
            ir.set_successor(edge.op, edge.position, new);
        }
    }
}

/// If `marker` begins the first construct of its region, checks all of them. So a region without
/// markers costs nothing. Its later ops are not yet known to be valid.
pub(crate) fn verify(ir: &Ir, marker: Op) -> Result {
    let Some((block, region)) = marker.block(ir).zip(marker.parent_region(ir)) else {
        return Ok(());
    };
    let mut earlier = std::iter::successors(block.previous(ir), |it| it.previous(ir));
    if earlier.any(|it| header_marker(ir, it).is_some()) || header_marker(ir, block) != Some(marker)
    {
        return Ok(());
    }
    let mut it = BlockGraph::default();
    it.read(ir, region);
    for (&block, &header) in it.blocks.iter().zip(&it.headers).filter(|it| it.1.is_some()) {
        let loops = leading_markers(ir, block).filter(|op| op.is::<LoopHeader>(ir));
        if let Some(other) = loops.chain(selection_header(ir, block)).find(|&op| Some(op) != header)
        {
            return Err(other.error(ir, "is in a block that heads another construct"));
        }
    }
    let Err(violation) = Nesting::default().analyse(&it.graph, Rules::Declared) else {
        return Ok(());
    };
    let op = match it.blocks.get(violation.block) {
        Some(_) if violation.is_in_header => it.headers[violation.block],
        Some(block) => block.last_op(ir),
        None => region.parent(ir),
    };
    match op.filter(|&op| !is_in_kernel(op, ir)) {
        Some(op) => Err(op.error(ir, format_args!("is not structured: {}", violation.message))),
        None => Ok(()),
    }
}

/// Whether `op` is in a module that is known to be no shader. Merge information is a hint there.
fn is_in_kernel(op: Op, ir: &Ir) -> bool {
    let vce = op.enclosing::<Module>(ir).and_then(|module| module.vce_triple(ir));
    vce.is_some_and(|it| {
        it.capabilities.contains(&Capability::Kernel)
            && !it.capabilities.contains(&Capability::Shader)
    })
}
