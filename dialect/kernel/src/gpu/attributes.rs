//! The enums of GPU ops, and the memory spaces of a GPU.

use tessir_engine::constraints::DenseI32ArrayAttr;
use tessir_engine::{Attr, EnumStorage, attr_constraints, define_enum};

define_enum! {
    /// Which threads share a buffer. It is the memory space of a memref.
    pub enum AddressSpace {
        Global = 1 as "global",
        Workgroup = 2 as "workgroup",
        Private = 3 as "private",
    }
    name: "::mlir::gpu::AddressSpace",
    summary: "GPU address space",
    storage: EnumStorage::Named("gpu.address_space"),
    attr_class: Some("GPU_AddressSpaceAttr"),
}

define_enum! {
    /// An axis of a grid.
    pub enum Dimension {
        X = 0 as "x",
        Y = 1 as "y",
        Z = 2 as "z",
    }
    name: "::mlir::gpu::Dimension",
    summary: "a dimension, either 'x', 'y', or 'z'",
    storage: EnumStorage::Bare("gpu.dim"),
    attr_class: Some("GPU_DimensionAttr"),
}

define_enum! {
    /// How a reduction combines the values of threads.
    pub enum ReductionKind {
        Add = 0 as "add",
        Mul = 1 as "mul",
        MinUI = 2 as "minui",
        MinSI = 3 as "minsi",
        MinNumF = 4 as "minnumf",
        MaxUI = 5 as "maxui",
        MaxSI = 6 as "maxsi",
        MaxNumF = 7 as "maxnumf",
        And = 8 as "and",
        Or = 9 as "or",
        Xor = 10 as "xor",
        MinimumF = 11 as "minimumf",
        MaximumF = 12 as "maximumf",
    }
    name: "::mlir::gpu::AllReduceOperation",
    summary: "built-in reduction operations supported by gpu.allreduce.",
    storage: EnumStorage::Bare("gpu.all_reduce_op"),
    attr_class: Some("GPU_AllReduceOperationAttr"),
}

define_enum! {
    /// Which lane a [`Shuffle`](super::Shuffle) reads: `lane ^ offset`, `lane - offset`,
    /// `lane + offset` or `offset`.
    pub enum ShuffleMode {
        Xor = 0 as "xor",
        Up = 2 as "up",
        Down = 1 as "down",
        Idx = 3 as "idx",
    }
    name: "::mlir::gpu::ShuffleMode",
    summary: "Indexing modes supported by gpu.shuffle.",
    storage: EnumStorage::Bare("gpu.shuffle_mode"),
    attr_class: Some("GPU_ShuffleModeAttr"),
}

define_enum! {
    /// Which lane a [`SubgroupBroadcast`](super::SubgroupBroadcast) reads.
    pub enum BroadcastKind {
        FirstActiveLane = 0 as "first_active_lane",
        SpecificLane = 1 as "specific_lane",
    }
    name: "::mlir::gpu::BroadcastType",
    summary: "a lane to broadcast from",
    storage: EnumStorage::Bare("gpu.broadcast"),
    attr_class: Some("GPU_BroadcastTypeAttr"),
}

attr_constraints! {
    /// A size along each [`Dimension`].
    pub struct SizesAttr([i32; 3]) {
        summary: "i32 dense array attribute with 3 elements (if present)",
        read: |cx, attr| {
            let sizes = DenseI32ArrayAttr::read(cx, attr)?.as_dense_array(cx)?;
            (sizes.len() == 3).then(|| [0, 1, 2].map(|axis| sizes.get(axis) as i32))
        },
        make: |cx, sizes| Attr::i32_array(cx, &sizes),
    }
}
