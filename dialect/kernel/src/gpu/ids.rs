//! Where a thread is in the grid, and how large the grid's parts are.

use tessir_engine::constraints::*;
use tessir_engine::text::Namer;
use tessir_engine::{Enum, define_ops};

use super::{Dimension, ranges};

define_ops! {
    pub(super) const OPS;

    /// A position or a size along one axis. If it can exceed `upper_bound`, anything may happen.
    pub struct AxisQuery {
        inferred_results: { result: INDEX },
        attributes: { dimension: EnumAttr<Dimension> },
        options: { upper_bound: IndexAttr },
        format: "` ` $dimension (`upper_bound` $upper_bound^)? attr-dict",
        traits: [Pure],
        interfaces: [ranges::OF_AXIS],
        result_names: name,
    } for {
        /// The position of the thread in its block, or workgroup.
        ThreadId = "gpu.thread_id",
        /// The position of the thread in the grid.
        GlobalId = "gpu.global_id",
        /// The position of the block in the grid.
        BlockId = "gpu.block_id",
        /// The number of threads in a block.
        BlockDim = "gpu.block_dim",
        /// The number of blocks in the grid.
        GridDim = "gpu.grid_dim",
        /// The position of the cluster in the grid.
        ClusterId = "gpu.cluster_id",
        /// The number of clusters in the grid.
        ClusterDim = "gpu.cluster_dim",
        /// The position of the block in its cluster.
        ClusterBlockId = "gpu.cluster_block_id",
        /// The number of blocks in a cluster.
        ClusterDimBlocks = "gpu.cluster_dim_blocks",
    }

    /// A position or a size that concerns subgroups, with a bound like that of an [`AxisQuery`].
    pub struct SubgroupQuery {
        inferred_results: { result: INDEX },
        options: { upper_bound: IndexAttr },
        format: "(`upper_bound` $upper_bound^)? attr-dict `:` type($result)",
        traits: [Pure],
        interfaces: [ranges::OF_SUBGROUP],
    } for {
        /// The position of the thread in its subgroup.
        LaneId = "gpu.lane_id" { format: "(`upper_bound` $upper_bound^)? attr-dict" },
        /// The position of the subgroup in its workgroup.
        SubgroupId = "gpu.subgroup_id",
        /// The number of subgroups in a workgroup.
        NumSubgroups = "gpu.num_subgroups",
        /// The number of threads in a subgroup.
        SubgroupSize = "gpu.subgroup_size",
    }
}

/// `%thread_id_x`
fn name(op: AxisQuery, namer: &mut Namer<'_>) {
    let ir = namer.ir();
    let axis = Dimension::DEF.keyword_of(op.dimension(ir).bits()).unwrap_or_default();
    namer.name_with(op.result(ir), |name| {
        for part in [op.def(ir).name.trim_start_matches("gpu."), "_", axis] {
            name.extend_from_slice(part.as_bytes());
        }
    });
}
