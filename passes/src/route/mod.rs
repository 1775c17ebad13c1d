//! The route from a program on tensors to kernels.
//!
//! [`CONVERT_LINALG_TO_GPU`] is the whole way, and its steps are passes too. `lower-to-spirv` starts
//! with it.

mod buffers;
mod code;
mod dependence;
mod expand;
mod free;
mod fuse;
mod merge;
mod tile;
mod units;

use tessir_dialect::{func, gpu};
use tessir_engine::{Ir, Op, PassContext, PassDef, PassOption, PassOptions, Result};

pub use expand::LINALG_EXPAND_OPS;
pub use free::MEMREF_FREE_DEAD_BUFFERS;
pub use fuse::GPU_FUSE_TENSORS;
pub use merge::GPU_MERGE_KERNELS;
pub use tile::GPU_TILE_LINALG;

use crate::INLINE;
use crate::bufferize::ONE_SHOT_BUFFERIZE;
use crate::gpu::GPU_OFFLOAD;
use crate::linalg::CONVERT_ELEMENTWISE_TO_LINALG;
use crate::lower::Limits;

/// The passes of this module.
pub static PASSES: &[&PassDef] = &[
    &CONVERT_LINALG_TO_GPU,
    &GPU_FUSE_TENSORS,
    &GPU_MERGE_KERNELS,
    &GPU_TILE_LINALG,
    &LINALG_EXPAND_OPS,
    &MEMREF_FREE_DEAD_BUFFERS,
];

/// The most buffers that fusing gives a kernel. Devices can bind 16 or more, and a kernel may need
/// some for its sizes and scalars.
const MAX_BUFFERS: usize = 10;

/// Turns the tensors and the `linalg` ops of a module into buffers and launches of kernels. A module
/// that has neither stays as it is.
pub static CONVERT_LINALG_TO_GPU: PassDef = PassDef {
    title: "ConvertLinalgToGpu",
    anchor: Some("builtin.module"),
    options: LIMITS,
    ..PassDef::new("convert-linalg-to-gpu", "Turn a program on tensors into kernels", |options| {
        let limits = limits_of(options)?;
        Ok(Box::new(move |root: Op, ir: &mut Ir, cx: &mut PassContext<'_>| {
            convert(ir, root, &limits, cx)
        }))
    })
};

const THREADS: PassOption = PassOption {
    name: "workgroup-threads",
    default: "128",
    summary: "The most threads of a workgroup",
};
const MEMORY: PassOption = PassOption {
    name: "workgroup-memory",
    default: "16384",
    summary: "The most bytes that they share",
};
const LIMITS: &[PassOption] = &[THREADS, MEMORY];

fn limits_of(options: &PassOptions) -> Result<Limits> {
    let (workgroup_threads, workgroup_memory) =
        (options.get(THREADS.name)?, options.get(MEMORY.name)?);
    Ok(Limits { workgroup_size: [workgroup_threads; 3], workgroup_threads, workgroup_memory })
}

/// The options with which [`CONVERT_LINALG_TO_GPU`] and [`GPU_TILE_LINALG`] keep to `limits`.
pub fn options_for(limits: &Limits) -> String {
    let threads = limits.workgroup_threads.min(limits.workgroup_size[0]);
    format!("{}={threads} {}={}", THREADS.name, MEMORY.name, limits.workgroup_memory)
}

/// `op`, and the ops in it.
fn with_nested(op: Op, ir: &Ir) -> impl Iterator<Item = Op> {
    std::iter::once(op).chain(op.walk(ir))
}

/// Whether [`CONVERT_LINALG_TO_GPU`] has anything to do in `root`.
pub fn is_needed(root: Op, ir: &Ir) -> bool {
    has_tensors(root, ir) || root.walk(ir).any(|op| op.def(ir).dialect() == "linalg")
}

/// Whether the host's code has tensors. A kernel's constant tables are not for bufferizing.
fn has_tensors(root: Op, ir: &Ir) -> bool {
    let mut walk = root.walk(ir);
    while let Some(op) = walk.next() {
        if op.is::<gpu::Module>(ir) {
            walk.skip_regions();
        } else if op.operands(ir).types().any(|ty| ty.is_tensor(ir))
            || op.is::<func::Func>(ir)
                && op.region(ir, 0).arguments(ir).any(|it| it.ty(ir).is_tensor(ir))
        {
            return true;
        }
    }
    false
}

pub(crate) fn convert(ir: &mut Ir, root: Op, limits: &Limits, cx: &mut PassContext<'_>) -> Result {
    if !is_needed(root, ir) {
        return Ok(());
    }
    let (limits, mut steps) = (options_for(limits), Vec::new());
    if has_tensors(root, ir) {
        if root.walk(ir).any(|op| op.is::<func::Call>(ir)) {
            steps.push((&INLINE, "default-pipeline="));
        }
        let bufferizing = "bufferize-function-boundaries allow-return-allocs-from-loops \
                           function-boundary-type-conversion=identity-layout-map";
        steps.extend([
            (&CONVERT_ELEMENTWISE_TO_LINALG, ""),
            (&LINALG_EXPAND_OPS, ""),
            (&GPU_FUSE_TENSORS, ""),
            (&ONE_SHOT_BUFFERIZE, bufferizing),
        ]);
    } else {
        steps.push((&LINALG_EXPAND_OPS, ""));
    }
    steps.extend([
        (&GPU_TILE_LINALG, &limits[..]),
        (&GPU_OFFLOAD, ""),
        (&GPU_MERGE_KERNELS, ""),
        (&MEMREF_FREE_DEAD_BUFFERS, ""),
    ]);
    steps.into_iter().try_for_each(|(def, options)| {
        (def.create)(&PassOptions::parse(def, options)?)?.run(root, ir, cx)
    })
}
