//! Erasing what control flow never reaches, and the values that it passes around for nothing.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::liveness::Liveness;
use crate::analysis::Cfg;
use crate::interfaces::Branch;
use crate::ir::{Block, Ir, Op, Region, Value, Values};
use crate::ops::{Flags, Trait};

/// How many earlier blocks, and how many successors of each, a quick look covers.
const PLAIN_STEPS: usize = 8;
const BLOCKS_PER_TASK: usize = 2048;

/// Whether `holds`, given scratch space, is true of each block but the entry. It runs in parallel.
pub(super) fn all_later_blocks<S: Default>(
    ir: &Ir,
    region: Region,
    holds: impl Fn(&mut S, Block) -> bool + Sync,
) -> bool {
    let task = |scratch: &mut S, first: Block| {
        first.onwards(ir).take(BLOCKS_PER_TASK).all(|block| holds(scratch, block))
    };
    let blocks = std::iter::successors(region.entry(ir), |block| block.next(ir)).skip(1);
    let mut firsts = blocks.step_by(BLOCKS_PER_TASK);
    if firsts.clone().nth(1).is_none() {
        return firsts.all(|first| task(&mut S::default(), first));
    }
    let has_failed = AtomicBool::new(false);
    ir.par_map_lazily(
        firsts.take_while(|_| !has_failed.load(Relaxed)),
        S::default,
        |scratch, first| {
            has_failed.fetch_or(!task(scratch, first), Relaxed);
        },
    );
    !has_failed.into_inner()
}

/// Erases the blocks of `region` that no path from its entry leads to, and says whether any were.
/// If one of them [must stay](Trait::KeepsLastBlocks) they all do, since it may use their values.
/// A block that a [marker](Trait::BlockMarker) ties to a reachable one counts as reachable.
pub fn erase_unreachable_blocks(ir: &mut Ir, region: Region) -> bool {
    if is_plainly_reached(ir, region) {
        return false;
    }
    let cfg =
        Cfg::search(region.entry(ir), |block| block.successors(ir).chain(tied_blocks(ir, block)));
    let unreached: Vec<Block> = region.blocks(ir).filter(|&it| !cfg.is_reachable(it)).collect();
    if unreached.is_empty() || kept_blocks(ir, region).any(|block| !cfg.is_reachable(block)) {
        return false;
    }
    // Only code that is kept for its marker can use a value that it is not reached from.
    let is_kept = |user: Op| {
        let mut outward =
            std::iter::once(user).chain(user.ancestors(ir)).filter_map(|it| it.block(ir));
        outward.any(|block| cfg.is_reachable(block))
    };
    let defined =
        |&block: &Block| block.arguments(ir).chain(block.ops(ir).flat_map(|it| it.results(ir)));
    if unreached.iter().flat_map(defined).any(|it| it.users(ir).any(is_kept)) {
        return false;
    }
    ir.erase_blocks(&unreached);
    true
}

/// The blocks whose markers refer to those of `block`.
fn tied_blocks(ir: &Ir, block: Block) -> smallvec::IntoIter<[Block; 2]> {
    let leading = block.ops(ir).take_while(|op| op.has(ir, Flags::BLOCK_MARKER));
    let last = block.last_op(ir).and_then(|terminator| terminator.previous(ir));
    let markers = leading.chain(last.filter(|op| op.has(ir, Flags::BRANCH_MARKER)));
    let users = markers.flat_map(|op| op.results(ir)).flat_map(|token| token.users(ir));
    users.filter_map(|user| user.block(ir)).collect::<smallvec::SmallVec<_>>().into_iter()
}

/// Whether each block is a successor of one shortly before it, which takes no table to see.
fn is_plainly_reached(ir: &Ir, region: Region) -> bool {
    all_later_blocks(ir, region, |(), block| {
        let earlier = std::iter::successors(block.previous(ir), |it| it.previous(ir));
        earlier
            .take(PLAIN_STEPS)
            .any(|it| it.successors(ir).take(PLAIN_STEPS).any(|it| it == block))
    })
}

fn kept_blocks(ir: &Ir, region: Region) -> impl Iterator<Item = Block> {
    let mut traits = region.parent(ir).into_iter().flat_map(|op| op.traits(ir));
    let count =
        traits.find_map(|it| if let Trait::KeepsLastBlocks(n) = *it { Some(n) } else { None });
    std::iter::successors(region.last_block(ir), |block| block.previous(ir))
        .take(count.unwrap_or(0))
}

/// Some of `regions` may have been erased.
pub(super) fn erase_all_unreachable(ir: &mut Ir, regions: &[Region]) -> bool {
    let erased = regions.iter().filter(|&&it| ir.contains(it) && erase_unreachable_blocks(ir, it));
    erased.count() > 0
}

pub(super) fn erase_dead_values(ir: &mut Ir, regions: &[Region]) {
    for &region in regions {
        // Without arguments nothing is dead but unused ops, which the worklist erases.
        if ir.contains(region)
            && region.blocks(ir).skip(1).any(|it| !it.arguments(ir).is_empty())
            && let Some(live) = Liveness::of(ir, region)
        {
            let is_live = |argument: Value| live.has_argument(argument);
            let blocks = region.blocks(ir).skip(1);
            let blocks: Vec<Block> = blocks.filter(|it| !it.arguments(ir).all(is_live)).collect();
            stop_passing(ir, &blocks, is_live);
            let dead: Vec<Op> = region.ops(ir).filter(|&op| !live.has_op(op)).collect();
            ir.erase_ops(&dead);
            erase_arguments(ir, &blocks, is_live);
        }
    }
}

/// Lets `edit` change what the branches to `blocks` pass to each of their successors.
pub fn edit_branches(ir: &mut Ir, blocks: &[Block], edit: impl Fn(&Ir, Block, &mut Values)) {
    let (mut seen, edges) = (hashbrown::HashSet::new(), blocks.iter().flat_map(|it| it.uses(ir)));
    let branches: Vec<Op> = edges.map(|edge| edge.op).filter(|&op| seen.insert(op)).collect();
    for op in branches {
        if let Some(branch) = op.interface::<Branch>(ir) {
            branch.edit_operands(op, ir, &edit);
        }
    }
}

/// Makes the branches to `blocks` pass values only to the arguments that are `kept`.
pub(super) fn stop_passing(ir: &mut Ir, blocks: &[Block], kept: impl Fn(Value) -> bool) {
    edit_branches(ir, blocks, |ir, successor, passed| {
        let mut arguments = successor.arguments(ir);
        passed.retain(|_| arguments.next().is_some_and(&kept));
    });
}

pub(super) fn erase_arguments(ir: &mut Ir, blocks: &[Block], kept: impl Fn(Value) -> bool) {
    for &block in blocks {
        let arguments = block.arguments(ir).to_vec();
        ir.erase_arguments(block, |position| !kept(arguments[position]));
    }
}
