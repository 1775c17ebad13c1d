//! The ranges of the positions and sizes that a thread can ask for.
//!
//! A size is at least 1 and a position is less than its size. The op's `upper_bound` limits the size,
//! and so does a `known_block_size`, `known_grid_size` or `known_cluster_size` of its function.

use tessir_engine::constraints::AttrConstraint;
use tessir_engine::interfaces::{FunctionLike, InferIntRange, Ranges};
use tessir_engine::number::IntRange;
use tessir_engine::{Enum, Ir, Op, OpView, Value};

use super::{
    AxisQuery, BlockDim, BlockId, ClusterBlockId, ClusterDim, ClusterDimBlocks, GlobalId, GridDim,
    LaneId, Launch, LaunchArgument, NumSubgroups, SizesAttr, SubgroupQuery, SubgroupSize, ThreadId,
};

pub(super) const OF_AXIS: InferIntRange = InferIntRange::Custom(of_axis);
pub(super) const OF_SUBGROUP: InferIntRange = InferIntRange::Custom(of_subgroup);
pub(super) const OF_LAUNCH: InferIntRange = InferIntRange::Custom(of_launch);
pub(super) const OF_BROADCAST: InferIntRange =
    InferIntRange::Custom(|op, _, ir| ir.range(op.operand(ir, 0)));

/// Devices give sizes as 32 bits, and have at most 128 threads in a subgroup.
const MAX_SIZE: i128 = u32::MAX as i128;
const MAX_SUBGROUP_SIZE: i128 = 128;

fn of_axis(op: Op, result: Value, ir: &Ranges<'_>) -> Option<IntRange> {
    let op = <AxisQuery>::wrap(op);
    let known = |name| known_size(op, ir, name);
    let size = if op.is::<ThreadId>(ir) || op.is::<BlockDim>(ir) {
        known("gpu.known_block_size")
    } else if op.is::<BlockId>(ir) || op.is::<GridDim>(ir) {
        known("gpu.known_grid_size")
    } else if op.is::<ClusterBlockId>(ir) || op.is::<ClusterDimBlocks>(ir) {
        known("gpu.known_cluster_size")
    } else {
        None
    };
    let limit = if op.is::<GlobalId>(ir) {
        let sizes = ["gpu.known_block_size", "gpu.known_grid_size"].map(known);
        sizes.into_iter().map(|size| size.unwrap_or(MAX_SIZE)).product()
    } else {
        size.unwrap_or(MAX_SIZE)
    };
    let (width, limit) = (ir.width(result)?, bounded(limit, op.upper_bound(ir)));
    let is_size = op.is::<BlockDim>(ir)
        || op.is::<GridDim>(ir)
        || op.is::<ClusterDim>(ir)
        || op.is::<ClusterDimBlocks>(ir);
    Some(IntRange::new(width, if is_size { size.unwrap_or(1)..=limit } else { 0..=limit - 1 }))
}

fn of_subgroup(op: Op, result: Value, ir: &Ranges<'_>) -> Option<IntRange> {
    let op = <SubgroupQuery>::wrap(op);
    let counts_lanes = op.is::<LaneId>(ir) || op.is::<SubgroupSize>(ir);
    let limit =
        bounded(if counts_lanes { MAX_SUBGROUP_SIZE } else { MAX_SIZE }, op.upper_bound(ir));
    let is_size = op.is::<SubgroupSize>(ir) || op.is::<NumSubgroups>(ir);
    Some(IntRange::new(ir.width(result)?, if is_size { 1..=limit } else { 0..=limit - 1 }))
}

/// An argument of the body is bounded by the operand that gives its size.
fn of_launch(op: Op, argument: Value, ir: &Ranges<'_>) -> Option<IntRange> {
    use LaunchArgument::*;
    let op = Launch::wrap(op);
    let position = op.body(ir).arguments(ir).position(|it| it == argument)?;
    let kind = *op.argument_kinds(ir).get(position / 3)?;
    let (least, most) = ir.range(op.sizes(ir, kind)?[position % 3])?.bounds(false);
    let (least, most) = (least.clamp(1, MAX_SIZE), most.clamp(1, MAX_SIZE));
    let numbers = match kind {
        GridSize | BlockSize | ClusterSize => least..=most,
        BlockId | ThreadId => 0..=most - 1,
        ClusterId => 0..=MAX_SIZE - 1,
    };
    Some(IntRange::new(ir.width(argument)?, numbers))
}

fn bounded(limit: i128, upper_bound: Option<i64>) -> i128 {
    upper_bound.filter(|&bound| bound > 0).map_or(limit, |bound| limit.min(bound.into()))
}

/// The size along the op's axis that its function promises. A `gpu.func` has it without the prefix.
fn known_size(op: AxisQuery, ir: &Ir, name: &str) -> Option<i128> {
    let function = op.enclosing::<FunctionLike>(ir)?;
    let own = function.cast::<super::Func>(ir).and_then(|it| it.attr(ir, &name["gpu.".len()..]));
    let sizes = SizesAttr::read(ir, own.or_else(|| function.attr(ir, name))?)?;
    Some(sizes[op.dimension(ir).bits() as usize].into()).filter(|&size| size > 0)
}
