//! What the passes on memory and values share.
//!
//! They work on one *body* at a time: a region, with those of the ops in it that
//! [run in place](runs_in_place). Any other region is a body of its own.

pub mod constructs;
pub mod edges;
pub mod pointers;
pub mod walk;

use tessir_engine::interfaces::{CarriesValues, RegionBranch};
use tessir_engine::{
    Block, Builder, Flags, InsertPoint, Ir, Op, PassContext, Region, Result, Value,
};

/// Whether `op` has regions, and runs them only while it runs itself.
#[inline(always)]
pub fn runs_in_place(op: Op, ir: &Ir) -> bool {
    op.region_count(ir) > 0 && runs_regions_in_place(op, ir)
}

fn runs_regions_in_place(op: Op, ir: &Ir) -> bool {
    !op.has(ir, Flags::ISOLATED | Flags::SEALED | Flags::GRAPH_REGIONS)
        && (op.interface::<CarriesValues>(ir).is_some()
            || op.interface::<RegionBranch>(ir).is_some())
}

/// Whether all effects of `op` are those of the ops in its regions.
pub fn has_only_nested_effects(op: Op, ir: &Ir) -> bool {
    op.has(ir, Flags::RECURSIVE_EFFECTS)
        && !op.has(ir, Flags::READS | Flags::WRITES | Flags::FREES)
        && op.interface::<tessir_engine::MemoryEffects>(ir).is_none()
}

/// The ops of `body`, in the order of the text.
pub fn ops(ir: &Ir, body: Region) -> impl Iterator<Item = Op> {
    Ops { ir, next: None, next_block: body.entry(ir), outer: Vec::new() }
}

struct Ops<'a> {
    ir: &'a Ir,
    /// What is left of the region at hand: the ops of a block, and further blocks.
    next: Option<Op>,
    next_block: Option<Block>,
    /// The same for the regions that come after it, last first.
    outer: Vec<(Option<Op>, Option<Block>)>,
}

impl Ops<'_> {
    #[cold]
    fn enter(&mut self, op: Op) {
        self.outer.push((self.next.take(), self.next_block.take()));
        self.outer.extend(op.regions(self.ir).rev().map(|region| (None, region.entry(self.ir))));
    }
}

impl Iterator for Ops<'_> {
    type Item = Op;

    #[inline(always)]
    fn next(&mut self) -> Option<Op> {
        loop {
            if let Some(op) = self.next {
                self.next = op.next(self.ir);
                if runs_in_place(op, self.ir) {
                    self.enter(op);
                }
                return Some(op);
            }
            (self.next, self.next_block) = match self.next_block {
                Some(block) => (block.first_op(self.ir), block.next(self.ir)),
                None => self.outer.pop()?,
            };
        }
    }
}

/// Runs a divisible pass on `root`, by calling `transform` on each body there, inner ones first.
pub fn for_each(
    root: Op,
    ir: &mut Ir,
    cx: &PassContext<'_>,
    transform: &dyn Fn(&mut Ir, Region),
) -> Result {
    let is_done =
        |op: Op| cx.skips_isolated() && op.has(ir, Flags::ISOLATED) && op.parent(ir) == Some(root);
    let has_bodies = |&op: &Op| {
        op.region_count(ir) > 0
            && !(runs_in_place(op, ir) || op.has(ir, Flags::SEALED) || is_done(op))
    };
    let owners = [root].into_iter().chain(cx.walk(ir).filter(has_bodies));
    let bodies: Vec<Region> = owners.flat_map(|op| op.regions(ir)).collect();
    for body in bodies.into_iter().rev() {
        transform(ir, body);
    }
    Ok(())
}

/// The first place in `block` for an op that is no marker.
pub fn after_markers(ir: &Ir, block: Block) -> InsertPoint {
    let markers = block.ops(ir).take_while(|op| op.has(ir, Flags::BLOCK_MARKER));
    markers.last().map_or(InsertPoint::Start(block), InsertPoint::After)
}

/// What makes an unconditional branch.
pub type Jump = fn(&mut Builder<'_>, Block, &[Value]);

/// How the dialect of `terminator` makes an unconditional branch.
pub fn jump_for(terminator: Op, ir: &Ir) -> Option<Jump> {
    ir.dialect(terminator.def(ir).dialect())?.branch
}

/// Replaces `terminator`, whose dialect [can jump](jump_for), with a branch to `target`.
pub fn replace_with_jump(ir: &mut Ir, terminator: Op, target: Block, arguments: &[Value]) {
    let jump = jump_for(terminator, ir).expect("the dialect has an unconditional branch");
    jump(&mut Builder::before(ir, terminator), target, arguments);
    ir.erase_op(terminator);
}
