//! `gpu-offload`: from the parallel loops and launches of host code to kernels.
//!
//! The iterations of a loop are numbered in row-major order and dealt out along the axis x, so that
//! neighbouring threads touch neighbouring elements. A thread that gets several takes them a whole
//! grid apart. No launch passes the limits that every Vulkan device has.

mod eligibility;
pub(crate) mod grid;
pub(crate) mod index;
pub(crate) mod iterations;
pub(crate) mod reduction;
mod team;

use tessir_dialect::{func, gpu, memref, scf};
use tessir_engine::builtin::ModuleOp;
use tessir_engine::{Builder, InsertPoint, Ir, Op, OpKind, PassContext, PassDef};

use super::outlining::Outliner;
use super::sink::sink_into;
use crate::scf::inner_first;
use crate::scf::nests::{forall_to_parallel, parallel_to_for};
use eligibility::{Survey, is_shared};
pub(super) use reduction::combine;

/// Does what [`offload`] does.
pub static GPU_OFFLOAD: PassDef = PassDef {
    title: "GpuOffload",
    anchor: Some("builtin.module"),
    ..PassDef::new(
        "gpu-offload",
        "Make kernels of the parallel loops and launches of host code",
        |_| {
            Ok(Box::new(|root: Op, ir: &mut Ir, _: &mut PassContext<'_>| {
                offload(ir, root);
                Ok(())
            }))
        },
    )
};

/// Replaces each `gpu.launch`, and each outermost `scf.parallel` and `scf.forall`, in the functions
/// of a valid `builtin.module` with a `gpu.launch_func` of a kernel in a new `gpu.module`.
///
/// A loop stays on the host if it does what only a host can, such as printing, calling an external
/// function or allocating a buffer of a dynamic size. The loops in it can still become kernels.
///
/// ```
/// use tessir_engine::{Context, Module};
///
/// let text = b"func.func @clear(%m: memref<1000xf32>, %x: f32) {
///   scf.forall (%i) in (1000) {
///     memref.store %x, %m[%i] : memref<1000xf32>
///   }
///   return
/// }";
/// let mut cx = Context::new();
/// tessir_dialect::register_all(&mut cx);
/// let mut module = Module::parse(&cx, text, &Default::default())?;
/// let root = module.root();
/// tessir_passes::gpu::offload(&mut module, root);
/// assert!(module.to_string().contains("known_block_size = array<i32: 128, 1, 1>"));
/// # Ok::<(), tessir_engine::Error>(())
/// ```
pub fn offload(ir: &mut Ir, root: Op) {
    let mut modules = vec![root];
    while let Some(module) = modules.pop() {
        let ops = || module.region(ir, 0).ops(ir);
        modules.extend(ops().filter(|it| it.is::<ModuleOp>(ir)));
        let functions: Vec<Op> = ops().filter(|it| it.is::<func::Func>(ir)).collect();
        if !functions.is_empty() {
            offload_functions(ir, module, &functions);
        }
    }
}

fn offload_functions(ir: &mut Ir, module: Op, functions: &[Op]) {
    let mut outliner = Outliner::new(ir, module);
    let survey = Survey::new(ir, &outliner.symbols, functions);
    for (function, work) in survey.work() {
        for op in work {
            let launch = op.cast(ir).or_else(|| launch_loop(ir, op));
            if let Some(launch) = launch {
                prepare(ir, launch);
            }
        }
        for kernel in outliner.outline_all_in(ir, function) {
            erase_unused_queries(ir, kernel);
        }
    }
}

/// Replaces a loop with a launch, unless it is a loop of no dimensions.
fn launch_loop(ir: &mut Ir, op: Op) -> Option<gpu::Launch> {
    keep_buffers_private(ir, op);
    for inner in inner_first::<scf::Forall>(op, ir) {
        forall_to_parallel(&mut Builder::before(ir, *inner), inner);
    }
    let op = match op.cast::<scf::Forall>(ir) {
        Some(forall) => forall_to_parallel(&mut Builder::before(ir, op), forall)?,
        None => op.cast(ir)?,
    };
    Some(grid::launch(&mut Builder::before(ir, *op), op))
}

/// A device has no heap, and a buffer of one iteration needs none.
fn keep_buffers_private(ir: &mut Ir, op: Op) {
    for dealloc in inner_first::<memref::Dealloc>(op, ir) {
        ir.erase_op(dealloc);
    }
    for alloc in inner_first::<memref::Alloc>(op, ir) {
        if !is_shared(ir, alloc.memref(ir).ty(ir)) {
            ir.set_kind(alloc, memref::Alloca::def());
        }
    }
}

fn prepare(ir: &mut Ir, launch: gpu::Launch) {
    for op in launch.post_order(ir) {
        if let Some(op) = op.cast::<scf::Parallel>(ir) {
            parallel_to_for(&mut Builder::before(ir, *op), op);
        } else if op.is::<memref::GetGlobal>(ir) && !is_shared(ir, op.result(ir, 0).ty(ir)) {
            // The kernel is given the host's buffer, and not a copy of it.
            ir.move_op(op, InsertPoint::Before(*launch));
        }
    }
    sink_into(ir, launch);
}

fn erase_unused_queries(ir: &mut Ir, kernel: gpu::Func) {
    let queries = kernel.body(ir).ops(ir).take_while(|it| it.is::<gpu::AxisQuery>(ir));
    let unused: Vec<Op> = queries.filter(|it| !it.is_used(ir)).collect();
    ir.erase_ops(&unused);
}
