//! Passes that find the work for a GPU in a program, and make kernels of it.
//!
//! [`GPU_OFFLOAD`] does all of that. The others are MLIR's single steps.

#[cfg(feature = "spirv")]
mod attach_target;
mod loops_to_launch;
mod map_loops;
mod offload;
mod outlining;
mod sink;

use tessir_engine::PassDef;

#[cfg(feature = "spirv")]
pub use attach_target::SPIRV_ATTACH_TARGET;
pub use loops_to_launch::CONVERT_PARALLEL_LOOPS_TO_GPU;
pub use map_loops::GPU_MAP_PARALLEL_LOOPS;
pub use offload::{GPU_OFFLOAD, offload};
#[cfg(all(feature = "spirv", feature = "tensor-dialects"))]
pub(crate) use offload::{
    grid::{Grid, MAX_WORKGROUPS},
    reduction::Workgroup,
};
#[cfg(feature = "spirv")]
pub(crate) use offload::{index, iterations};
pub use outlining::GPU_KERNEL_OUTLINING;
pub use sink::GPU_LAUNCH_SINK_INDEX_COMPUTATIONS;

pub(crate) static PASSES: &[&PassDef] = &[
    &CONVERT_PARALLEL_LOOPS_TO_GPU,
    &GPU_KERNEL_OUTLINING,
    &GPU_LAUNCH_SINK_INDEX_COMPUTATIONS,
    &GPU_MAP_PARALLEL_LOOPS,
    &GPU_OFFLOAD,
    #[cfg(feature = "spirv")]
    &SPIRV_ATTACH_TARGET,
];
