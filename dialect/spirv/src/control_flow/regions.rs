//! Turning the constructs that fit a region into selections and loops.
//!
//! The shape is the one that MLIR reads a binary as. A construct's op is first in the block that was
//! its merge block, so what follows the construct stays where it is. The region gets a new first
//! block and a new last one, and the blocks between them are only linked anew.

use smallvec::SmallVec;
use tessir_engine::analysis::{Cfg, DomTree};
use tessir_engine::{Block, Builder, Flags, InsertPoint, Ir, Op, Region, Value};

use super::blocks::{copy_arguments, has_markers, leading_markers};
use super::escapes::{Interior, is_declaration};
use super::fit::Fit;
use super::{BlockGraph, after_markers};
use crate::instructions::{LoopHeader, SelectionHeader};
use crate::{Branch, Loop, Merge, Selection, Unreachable};

/// Gives a region to each construct directly in `body` that is entered only at its header and left
/// only for its merge block. It yields the values that are used after it.
pub fn form_regions(ir: &mut Ir, body: Region) {
    if has_markers(ir, body) {
        let mut former = RegionFormer::default();
        former.graph.read(ir, body);
        if former.graph.is_whole() && former.choose(ir) {
            former.form_chosen(ir, body, None);
        }
    }
}

/// [`form_regions`], with buffers to keep from one function to the next.
#[derive(Default)]
pub(crate) struct RegionFormer {
    pub graph: BlockGraph,
    fit: Fit,
    /// For each block of the graph, where the edges that enter it go by now.
    targets: Vec<Block>,
    /// Each block that is yet to be placed: the header whose region it belongs in, and its rank there.
    places: Vec<(Option<usize>, usize, Block)>,
    formed: Vec<Formed>,
    /// For each header that has one, its region.
    regions: Vec<Option<Region>>,
}

/// A construct that has its op.
struct Formed {
    op: Op,
    header: usize,
    merge: usize,
    /// The region's last block, which is still empty.
    end: Block,
}

/// The ranks of a region's last block and of a loop's continue block. Other blocks have odd ranks,
/// which leaves room before each.
const LAST: usize = usize::MAX;
const LATCH: usize = LAST - 1;

impl RegionFormer {
    /// Whether [`choose`](Self::choose) has given the construct of `header` a region.
    pub fn is_chosen(&self, header: usize) -> bool {
        self.fit.roles[header].heads_region
    }

    /// Forms the chosen regions in `body`. `last_uses` can give, for each block, the position of
    /// the last one that uses any of its values, which spares a search.
    pub fn form_chosen(&mut self, ir: &mut Ir, body: Region, last_uses: Option<&[u32]>) {
        self.targets.clone_from(&self.graph.blocks);
        self.regions.clear();
        self.regions.resize(self.targets.len(), None);
        // Inner constructs come first, and a merge block is dealt with before its header.
        for position in (0..self.targets.len()).rev() {
            let number = self.graph.graph.order()[position];
            if self.fit.roles[number].heads_region {
                self.form(ir, number);
            } else {
                self.place(number, self.graph.blocks[number]);
            }
        }
        self.places.sort_unstable_by_key(|&(_, rank, _)| rank);
        for (header, _, block) in self.places.drain(..) {
            ir.move_block(block, header.and_then(|it| self.regions[it]).unwrap_or(body), None);
        }
        for formed in self.formed.drain(..) {
            let graph = &self.graph.graph;
            let (first, end) = (graph.position(formed.header), graph.position(formed.merge));
            // A selection's header is outside its region.
            let inside = &graph.order()[first + usize::from(!graph.heads_loop(formed.header))..end];
            let may_yield =
                last_uses.is_none_or(|uses| inside.iter().any(|&it| uses[it] as usize >= end));
            formed.finish(ir, &self.graph, may_yield);
        }
    }

    /// Decides which constructs of the graph, which is whole, get regions. Says whether any does.
    pub fn choose(&mut self, ir: &Ir) -> bool {
        let BlockGraph { graph, blocks, headers, .. } = &self.graph;
        // A `spirv.mlir.loop` has no place for the parameters of its control.
        let is_plain = |header: usize| {
            headers[header].and_then(|it| it.cast::<LoopHeader>(ir)?.parameters(ir)).is_none()
        };
        self.fit.analyse(graph, is_plain);

        // A region's op leads on to what follows it, even if no branch goes to its merge block.
        let only_ends = |block: Block| {
            let first = block.ops(ir).find(|op| !op.has(ir, Flags::BLOCK_MARKER));
            first.is_some_and(|op| op.is::<Unreachable>(ir))
        };
        let gains_paths = self.fit.roles.iter().zip(blocks).any(|(role, &block)| {
            role.merge_of.is_some() && !role.is_reachable && !only_ends(block)
        });
        if gains_paths && !self.has_structural_dominance(ir) {
            return false;
        }
        self.fit.roles.iter().any(|role| role.heads_region)
    }

    /// Whether each value would still dominate its uses if each header could branch to its merge block.
    fn has_structural_dominance(&self, ir: &Ir) -> bool {
        let BlockGraph { graph, blocks, numbers, .. } = &self.graph;
        let declared = |block| graph.construct(block).map(|it| it.merge);
        let tree = DomTree::from(Cfg::from_successors(0, |block| {
            graph.successors(block).iter().copied().chain(declared(block))
        }));
        blocks.iter().enumerate().all(|(user, block)| {
            let operands = block.walk(ir).flat_map(|op| op.operands(ir));
            let mut definers = operands.filter_map(|it| numbers.get(it.block(ir)?));
            definers.all(|&definer| tree.dominates(definer, user))
        })
    }

    /// Notes where `block` goes, which holds the terminator of the block `number`.
    fn place(&mut self, number: usize, block: Block) {
        let role = &self.fit.roles[number];
        let rank = if role.is_latch { LATCH } else { 2 * role.rank + 1 };
        self.places.push((role.region, rank, block));
    }

    /// A new block at the end of `region`, which counts as part of the block `number`.
    fn add_block(&mut self, ir: &mut Ir, region: Region, number: usize) -> Block {
        let block = ir.append_block(region);
        self.graph.numbers.insert(block, number);
        block
    }

    fn form(&mut self, ir: &mut Ir, header: usize) {
        let (graph, block) = (&self.graph.graph, self.graph.blocks[header]);
        let construct = graph.construct(header).zip(self.graph.headers[header]);
        let (construct, marker) = construct.expect("only a header heads a region");
        let (merge, next) = (construct.merge, self.targets[construct.merge]);
        // A loop's header is run again and again, so the op gets a block before it.
        let holder = if graph.heads_loop(merge) {
            let body = block.parent(ir).expect("the block is in a region");
            let (holder, role) = (self.add_block(ir, body, merge), self.fit.roles[merge]);
            self.places.push((role.region, 2 * role.rank, holder));
            holder
        } else {
            next
        };
        let op = replace_markers(ir, marker, holder);
        let region = *self.regions[header].insert(op.region(ir, 0));
        let (entry, end) = (self.add_block(ir, region, header), self.add_block(ir, region, header));
        self.places.push((Some(header), LAST, end));
        self.formed.push(Formed { op, header, merge, end });

        self.graph.redirect_entries(ir, merge, next, end);
        let mut results = copy_arguments(ir, next, end);
        for value in &mut results {
            *value = ir.add_result(op, value.ty(ir));
        }
        if holder != next {
            branch(ir, holder, op, &results, next);
        } else if !results.is_empty() {
            for (position, &result) in results.iter().enumerate() {
                ir.replace_uses(next.argument(ir, position), result);
            }
            ir.erase_arguments(next, |_| true);
        }
        if op.is::<Loop>(ir) {
            self.enter_loop(ir, header, op, holder, entry);
        } else {
            self.enter_selection(ir, header, holder, entry);
        }
    }

    /// Only the terminator of a selection's header is in the region.
    fn enter_selection(&mut self, ir: &mut Ir, header: usize, holder: Block, entry: Block) {
        let block = self.graph.blocks[header];
        let terminator = block.last_op(ir).expect("a header has a terminator");
        ir.move_op(terminator, InsertPoint::End(entry));
        let is_needed = header == 0
            || block.first_op(ir).is_some()
            || !block.arguments(ir).is_empty()
            || self.fit.closes_region(header);
        if is_needed {
            branch(ir, block, terminator, &[], holder);
            self.place(header, block);
        } else {
            ir.replace_block_uses(block, holder);
            ir.erase_block(block);
        }
    }

    /// All of a loop's header is in the region, but for what it is to the constructs around it.
    fn enter_loop(&mut self, ir: &mut Ir, header: usize, op: Op, holder: Block, entry: Block) {
        let block = self.graph.blocks[header];
        for marker in leading_markers(ir, block).collect::<SmallVec<[_; 2]>>() {
            ir.move_op(marker, InsertPoint::Before(op));
        }
        self.graph.redirect_entries(ir, header, block, holder);
        self.targets[header] = holder;
        let initial = copy_arguments(ir, block, holder);
        branch(ir, entry, op, &initial, block);
        self.places.push((Some(header), 0, block));

        // The back edge is in a block of its own.
        if self.fit.roles[header].is_latch {
            let terminator = block.last_op(ir).expect("a header has a terminator");
            let latch = self.add_block(ir, op.region(ir, 0), header);
            ir.move_op(terminator, InsertPoint::End(latch));
            branch(ir, block, terminator, &[], latch);
            self.places.push((Some(header), LATCH, latch));
        }
    }
}

impl Formed {
    /// Ends the region with its last block's arguments, and with any other values that it `may_yield`.
    fn finish(self, ir: &mut Ir, graph: &BlockGraph, may_yield: bool) {
        let Self { op, header, merge, end } = self;
        let mut yielded = end.arguments(ir).to_vec();
        if may_yield {
            let interior = Interior { graph, header, merge };
            let blocks = std::iter::successors(end.previous(ir), |block| block.previous(ir));
            let blocks: SmallVec<[Block; 8]> = blocks.collect();
            for value in interior.escaping(ir, &blocks, InsertPoint::After(op), is_declaration) {
                let result = ir.add_result(op, value.ty(ir));
                interior.replace_outside(ir, value, result);
                yielded.push(value);
            }
        }
        let location = op.location(ir);
        let mut builder = Builder::new(ir, InsertPoint::End(end));
        builder.location = location;
        Merge::build(&mut builder, &yielded);
    }
}

/// Erases the markers of the construct that `header` begins, and makes its op in `holder`.
fn replace_markers(ir: &mut Ir, header: Op, holder: Block) -> Op {
    let token = header.result(ir, 0);
    while let Some(marker) = { token.users(ir).next() } {
        ir.erase_op(marker);
    }
    let (point, location) = (after_markers(ir, holder), header.location(ir));
    let b = &mut Builder::new(ir, point);
    b.location = location;
    let op = match header.cast::<SelectionHeader>(b).map(|it| it.control(b)) {
        Some(control) => *Selection::build(b, &[], control),
        None => {
            let control = header.cast::<LoopHeader>(b).map(|it| it.control(b));
            *Loop::build(b, &[], control.unwrap_or_default())
        }
    };
    ir.erase_op(header);
    op
}

/// Ends `block` with a branch that has the location of `origin`.
fn branch(ir: &mut Ir, block: Block, origin: Op, arguments: &[Value], target: Block) {
    let location = origin.location(ir);
    let mut builder = Builder::new(ir, InsertPoint::End(block));
    builder.location = location;
    Branch::build(&mut builder, arguments, target);
}
