//! Merging the blocks that do the same, and dropping the arguments that are always the same.

use hashbrown::{HashMap, HashSet};

use super::regions::{edit_branches, erase_arguments, stop_passing};
use crate::attributes::Attr;
use crate::interfaces::Branch;
use crate::ir::{Block, Ir, Op, Region, Use, Value, Values};
use crate::ops::{Flags, OpDef};
use crate::types::Type;

/// Some of `regions` may have been erased.
pub(super) fn simplify(ir: &mut Ir, regions: &[Region]) {
    for &region in regions {
        if ir.contains(region) {
            if !is_structured(ir, region) {
                merge_identical_blocks(ir, region);
            }
            drop_redundant_arguments(ir, region);
        }
    }
}

fn is_structured(ir: &Ir, region: Region) -> bool {
    let mut around = std::iter::successors(region.parent(ir), |op| op.parent(ir));
    let function = around.find(|op| op.has(ir, Flags::STRUCTURED_CONTROL_FLOW | Flags::ISOLATED));
    function.is_some_and(|op| op.has(ir, Flags::STRUCTURED_CONTROL_FLOW))
}

/// A part of what a block does. Blocks with equal lists of these can be merged.
#[derive(PartialEq, Eq, Hash)]
enum Feature {
    Op(&'static OpDef),
    Attr(Option<Attr>),
    /// An argument or a result.
    Defines(Type),
    /// An operand that is the block's own value with this number.
    Local(usize),
    /// An operand from another block, which a predecessor could pass instead.
    Outer(Type),
    /// An operand that a terminator defines, and so cannot pass.
    Fixed(Value),
    Successor(Block),
}

/// What `block` does, unless it has regions, markers or convergent ops, or defines a value that another block
/// uses.
fn features(ir: &Ir, block: Block) -> Option<Vec<Feature>> {
    let defined = block.arguments(ir).chain(block.ops(ir).flat_map(|op| op.results(ir)));
    let is_private = |value: Value| value.users(ir).all(|user| user.block(ir) == Some(block));
    // Unregistered ops are merged all the same, as they are in MLIR.
    let is_convergent = |op: Op| op.is_convergent(ir) && !op.has(ir, Flags::UNREGISTERED);
    let must_stay = |op: Op| {
        op.region_count(ir) > 0
            || is_convergent(op)
            || op.has(ir, Flags::BLOCK_MARKER | Flags::BRANCH_MARKER)
    };
    if block.ops(ir).any(must_stay) || !defined.clone().all(is_private) {
        return None;
    }
    let numbers: HashMap<Value, usize> = defined.zip(0..).collect();
    let feature_of = |value: Value| match numbers.get(&value) {
        Some(&number) => Feature::Local(number),
        None if value.defining_op(ir).is_some_and(|it| it.successor_count(ir) > 0) => {
            Feature::Fixed(value)
        }
        None => Feature::Outer(value.ty(ir)),
    };
    let mut features: Vec<Feature> = block.arguments(ir).types().map(Feature::Defines).collect();
    for op in block.ops(ir) {
        let attrs = (0..op.def(ir).slot_count()).map(|slot| op.stored_attr(ir, slot));
        features.push(Feature::Op(op.def(ir)));
        features.extend(attrs.chain([op.dictionary(ir)]).map(Feature::Attr));
        features.extend(op.operands(ir).map(feature_of));
        features.extend(op.results(ir).types().map(Feature::Defines));
        features.extend(op.successors(ir).map(Feature::Successor));
    }
    Some(features)
}

/// Merges the blocks of `region` that differ only in the values that they use from other blocks,
/// which become arguments. Says whether there were any.
fn merge_identical_blocks(ir: &mut Ir, region: Region) {
    let order: HashMap<Block, usize> = region.blocks(ir).skip(1).zip(0..).collect();
    let mut candidates: Vec<Block> = region.blocks(ir).skip(1).collect();
    while !candidates.is_empty() {
        let mut leaders = clusters(ir, &candidates);
        leaders.retain(|cluster| merge(ir, cluster));
        // Only blocks that now have a successor in common can have become alike.
        let predecessors = leaders.iter().flat_map(|cluster| cluster[0].predecessors(ir));
        candidates = predecessors.filter(|block| order.contains_key(block)).collect();
        candidates.sort_unstable_by_key(|block| order[block]);
        candidates.dedup();
    }
}

/// The groups of several `blocks` with equal features, in the order of the blocks.
fn clusters(ir: &Ir, blocks: &[Block]) -> Vec<Vec<Block>> {
    let (mut numbers, mut clusters) = (HashMap::new(), Vec::<Vec<Block>>::new());
    for (features, block) in blocks.iter().filter_map(|&it| Some((features(ir, it)?, it))) {
        let number = *numbers.entry(features).or_insert(clusters.len());
        match clusters.get_mut(number) {
            Some(cluster) => cluster.push(block),
            None => clusters.push(vec![block]),
        }
    }
    clusters.retain(|cluster| cluster.len() > 1);
    clusters
}

/// Makes the first block of `cluster` stand for all, unless some predecessor cannot pass it values.
fn merge(ir: &mut Ir, cluster: &[Block]) -> bool {
    let (leader, differences) = (cluster[0], differences(ir, cluster));
    let mut edges = cluster.iter().flat_map(|block| block.uses(ir));
    if !differences.is_empty() && !edges.all(|edge| edge.op.interface::<Branch>(ir).is_some()) {
        return false;
    }
    drop(edges);

    let mut arguments = HashMap::<&[Value], Value>::new();
    let mut passed = vec![Values::new(); cluster.len()];
    for (at, values) in &differences {
        let argument = *arguments.entry(values).or_insert_with(|| {
            passed.iter_mut().zip(values).for_each(|(list, &value)| list.push(value));
            let (ty, location) = (values[0].ty(ir), values[0].location(ir));
            ir.add_argument(leader, ty, location)
        });
        ir.set_operand(at.op, at.position, argument);
    }
    if !differences.is_empty() {
        let extra: HashMap<Block, Values> = cluster.iter().copied().zip(passed).collect();
        edit_branches(ir, cluster, |_, to, old| {
            old.extend(extra.get(&to).into_iter().flatten().copied())
        });
    }
    cluster[1..].iter().for_each(|&block| ir.replace_block_uses(block, leader));
    ir.erase_blocks(&cluster[1..]);
    true
}

/// The operands in the first block of `cluster` that are not the same in all, with their values.
fn differences(ir: &Ir, cluster: &[Block]) -> Vec<(Use, Vec<Value>)> {
    let mut rest: Vec<_> = cluster.iter().map(|block| block.ops(ir)).collect();
    let mut differences = Vec::new();
    while let Some(ops) = rest.iter_mut().map(Iterator::next).collect::<Option<Vec<Op>>>() {
        for (position, own) in ops[0].operands(ir).enumerate() {
            let values = ops.iter().map(|op| op.operand(ir, position));
            if own.block(ir) != Some(cluster[0]) && values.clone().any(|value| value != own) {
                differences.push((Use { op: ops[0], position }, values.collect()));
            }
        }
    }
    differences
}

/// Replaces each block argument in `region` to which all branches pass one value with that value,
/// and says whether there were any.
fn drop_redundant_arguments(ir: &mut Ir, region: Region) {
    let mut blocks: Vec<Block> = region.blocks(ir).skip(1).collect();
    let mut pending: Vec<Block> = blocks.iter().rev().copied().collect();
    let (mut listed, mut dropped) = (HashSet::<Block>::from_iter(blocks.clone()), HashSet::new());
    while let Some(block) = pending.pop() {
        listed.remove(&block);
        for (position, argument) in block.arguments(ir).to_vec().into_iter().enumerate() {
            if let Some(value) = always_passed(ir, block, position).filter(|&it| it != argument)
                && dropped.insert(argument)
            {
                let affected = argument.users(ir).flat_map(|user| user.successors(ir));
                pending.extend(affected.filter(|&it| listed.insert(it)));
                ir.replace_uses(argument, value);
            }
        }
    }
    let kept = |argument: Value| !dropped.contains(&argument);
    blocks.retain(|block| !block.arguments(ir).all(kept));
    stop_passing(ir, &blocks, kept);
    erase_arguments(ir, &blocks, kept);
}

fn always_passed(ir: &Ir, block: Block, argument: usize) -> Option<Value> {
    let passed =
        |Use { op, position }| op.interface::<Branch>(ir)?.operands(op, ir, position).get(argument);
    let mut values = block.uses(ir).map(passed);
    values.next()?.filter(|&first| values.all(|value| value == Some(first)))
}
