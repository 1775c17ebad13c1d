//! The steps from one GPU function to a `spirv.func`.

use tessir_dialect::spirv::attributes::EntryPointAbi;
use tessir_dialect::{arith, gpu, memref};
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{Attr, Error, Ir, Op, Result};

use super::expand::{self, Globals};
use super::interface::Interface;
use super::launches::{DYNAMIC_MEMORY, ORIGINAL};
use super::manifest::EntryPoint;
use super::uniformity::mark_uniform_reductions;
use super::{Limits, Worker, views};
use crate::lower::globals::Request;
use crate::lower::gpu::LOWERING;
use crate::lower::{Environment, MemorySpaces};

/// What the functions of one module have in common.
pub(super) struct Surroundings {
    /// The name of the GPU module.
    pub name: Attr,
    pub env: Environment,
    pub limits: Option<Limits>,
    pub globals: Globals,
    pub has_relaxed_atomics: bool,
}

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

/// Lowers `op`, which is isolated.
pub(super) fn lower(
    ir: &mut Ir,
    op: Op,
    around: &Surroundings,
    worker: &mut Worker,
) -> Result<Lowered> {
    let (function, mut env) = (op.cast::<FunctionLike>(ir), around.env);
    let kernel = function.filter(|_| is_kernel(op, ir));
    let mut interface = kernel.map(|it| Interface::of(ir, it, around.name, &env)).transpose()?;
    if let Some(function) = function {
        simplify(ir, function, interface.as_mut(), around, worker)?;
    }

    let mut lowered = Lowered::default();
    for op in op.walk(ir) {
        if op.is::<memref::AtomicRmw>(ir) || op.is::<memref::GenericAtomicRmw>(ir) {
            // Only by a result can a thread learn that another has been there.
            let result = op.result(ir, 0);
            env.options.orders_atomics |= result.is_used(ir) && !around.has_relaxed_atomics;
            env.options.packs_narrow_memory |= result.ty(ir).width(ir) < Some(32);
        } else if let Some(op) = op.cast::<arith::FloatBinary>(ir) {
            lowered.is_strict |= !op.fastmath(ir).contains(arith::FastMath::CONTRACT);
        }
    }
    lowered.requests = LOWERING.lower(ir, op, &env, &mut worker.conversion, 0)?;
    lowered.entry = interface.map(|it| it.finish(ir, op));
    if let (Some(limits), Some(entry)) = (around.limits, &lowered.entry) {
        let error =
            |why| Error::new(ir, op.location(ir), format!("kernel '{}' {why}", entry.kernel));
        limits.check(entry).map_err(error)?;
    }
    Ok(lowered)
}

/// Leaves only ops that have patterns, on short vectors and on flat buffers that have a storage class.
fn simplify(
    ir: &mut Ir,
    function: FunctionLike,
    interface: Option<&mut Interface>,
    Surroundings { env, globals, .. }: &Surroundings,
    worker: &mut Worker,
) -> Result {
    if interface.is_some() && !env.is_opencl() {
        expand::read_long_vectors_from_memory(ir, function);
    }
    expand::expand(ir, function, globals)?;
    if let Some(kernel) = function.cast::<gpu::Func>(ir).filter(|_| interface.is_some()) {
        mark_uniform_reductions(ir, kernel);
    }
    ir.set_attr(function, ORIGINAL, None);
    ir.set_attr(function, DYNAMIC_MEMORY, None);
    worker.unroll_vectors(ir, *function)?;
    expand::expand_arithmetic(ir, function, env);

    let spaces = MemorySpaces::of(&env.target).unwrap_or(MemorySpaces::Vulkan);
    spaces.map_with(ir, *function, &mut worker.mapped, 0)?;
    let flattened = views::flatten(ir, function, interface.is_some(), env)?;
    if flattened.has_split_vectors {
        worker.unroll_vectors(ir, *function)?;
    }
    if let Some(interface) = interface {
        interface.note_accesses(ir, function, flattened.has_sizes, env);
    }
    Ok(())
}
