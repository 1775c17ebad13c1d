//! The steps from one GPU function to a `spirv.func`.

use tessir_dialect::spirv::attributes::EntryPointAbi;
use tessir_dialect::{arith, gpu, memref};
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{Attr, Ir, Op, Result};

use super::interface::Interface;
use super::launches::{DYNAMIC_MEMORY, ORIGINAL};
use super::manifest::EntryPoint;
use super::{KernelOptions, Worker, expand, views};
use crate::lower::globals::Request;
use crate::lower::gpu::LOWERING;
use crate::lower::{Environment, MemorySpaces};

/// What is known of a function that has been lowered.
#[derive(Default)]
pub(super) struct Lowered {
    /// What it wants added to its module.
    pub requests: Vec<Request>,
    /// Its entry in the manifest, if it is a kernel.
    pub entry: Option<EntryPoint>,
    /// Whether it has a float op that must be rounded by itself.
    pub is_strict: bool,
}

/// Whether the host can launch `function`.
pub(super) fn is_kernel(function: Op, ir: &Ir) -> bool {
    match function.cast::<gpu::Func>(ir) {
        Some(function) => function.is_kernel(ir),
        None => function.attr(ir, EntryPointAbi::NAME).is_some(),
    }
}

/// Lowers `op`, which is isolated and is in the module that had the name `module`.
pub(super) fn lower(
    ir: &mut Ir,
    op: Op,
    module: Attr,
    options: &KernelOptions,
    mut env: Environment,
    worker: &mut Worker,
) -> Result<Lowered> {
    let function = op.cast::<FunctionLike>(ir);
    let kernel = function.filter(|_| is_kernel(op, ir));
    let mut interface = kernel.map(|it| Interface::of(ir, it, module, &env)).transpose()?;
    let mut lowered = Lowered::default();
    if let Some(function) = function {
        expand::expand(ir, function, &env)?;
    }
    let spaces = MemorySpaces::of(&env.target).unwrap_or(MemorySpaces::Vulkan);
    spaces.map_with(ir, op, &mut worker.mapped, 0)?;
    if let Some(function) = function {
        let has_sizes = views::flatten(ir, function, kernel.is_some(), &env)?;
        if let Some(interface) = &mut interface {
            interface.note_accesses(ir, function, has_sizes, &env);
        }
        ir.set_attr(op, ORIGINAL, None);
        ir.set_attr(op, DYNAMIC_MEMORY, None);
    }
    for op in op.walk(ir) {
        if op.is::<memref::AtomicRmw>(ir) {
            let result = op.result(ir, 0);
            env.options.orders_atomics |= result.is_used(ir) && !options.has_relaxed_atomics;
            env.options.packs_narrow_memory |= result.ty(ir).width(ir) < Some(32);
        } else if let Some(op) = op.cast::<arith::FloatBinary>(ir) {
            lowered.is_strict |= !op.fastmath(ir).contains(arith::FastMath::CONTRACT);
        }
    }
    lowered.requests = LOWERING.lower(ir, op, &env, &mut worker.conversion, 0)?;
    lowered.entry = interface.map(|it| it.finish(ir, op));
    Ok(lowered)
}
