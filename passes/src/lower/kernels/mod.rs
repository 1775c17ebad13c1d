//! `lower-to-spirv`: from whole programs to SPIR-V modules that are ready to be serialized.
//!
//! This file has the steps for a program, [`module`] those for each GPU module, and [`function`]
//! those for each of its functions.

mod affine;
mod calls;
mod coherence;
mod compile;
mod expand;
mod function;
mod interface;
mod launches;
mod lines;
pub mod manifest;
mod merge;
mod module;
mod options;
mod targets;
mod uniformity;
mod views;

use std::num::NonZero;

use hashbrown::HashMap;
use tessir_dialect::spirv::Capability;
use tessir_dialect::spirv::types::CooperativeMatrixType;
use tessir_dialect::{gpu, spirv};
use tessir_engine::analysis::SymbolTable;
use tessir_engine::rewrite::{Greedy, GreedyConfig, RegionSimplification};
use tessir_engine::{
    Attr, Enum, Error, Flags, Ir, Op, OpView, PassContext, PassDef, Pipeline, Result,
};

pub use self::compile::{Compiled, compile, compile_kernel, lower_to_spirv};
pub use self::launches::Launch;
use self::launches::Launches;
pub use self::manifest::Manifest;
use self::module::Lowered;
pub use self::options::KernelOptions;
pub use self::targets::Limits;
use super::driver::Scratch;
use super::gpu::{copies_of, modules_in};
use super::memory_spaces::Mapped;
use super::structure::structure_branches;
use crate::cse::Cse;
use crate::spirv::optimizer;
use crate::spirv::update_vce;
use crate::vector::VectorUnroller;

/// Does what [`lower_to_spirv`] does.
pub static LOWER_TO_SPIRV: PassDef = PassDef {
    title: "LowerToSPIRV",
    anchor: Some("builtin.module"),
    options: options::ALL,
    ..PassDef::new("lower-to-spirv", "Turn GPU kernels into complete SPIR-V modules", |given| {
        let (options, keeps_manifest) =
            (KernelOptions::of(given)?, given.flag(options::MANIFEST.name)?);
        Ok(Box::new(move |root: Op, ir: &mut Ir, cx: &mut PassContext<'_>| {
            for (module, manifest) in lower_program(ir, root, &options, cx)? {
                if keeps_manifest {
                    let json = Attr::string(ir, manifest.to_json());
                    ir.set_attr(module, Manifest::ATTRIBUTE, json);
                }
            }
            Ok(())
        }))
    })
};

/// Lowers the kernels in `root`, and returns the modules that they are in now.
fn lower_program(
    ir: &mut Ir,
    root: Op,
    options: &KernelOptions,
    cx: &mut PassContext<'_>,
) -> Result<Vec<(spirv::Module, Manifest)>> {
    affine::lower_parallel_loops(ir, root)?;
    #[cfg(feature = "tensor-dialects")]
    crate::route::convert(ir, root, &options.limits_for_new_kernels(root, ir), cx)?;
    crate::gpu::offload(ir, root);
    let mut modules = modules_in(root, ir);
    // A target that can link takes functions without kernels.
    let has_work = |&module: &Op| {
        let can_link =
            || options.target_of(gpu::Module::wrap(module), ir).0.has(Capability::Linkage);
        module.region(ir, 0).ops(ir).any(|op| function::is_kernel(op, ir)) || can_link()
    };
    if !modules.iter().any(has_work) && !root.walk(ir).any(|op| op.is::<spirv::Module>(ir)) {
        return Err(no_kernel(root, ir));
    }
    let launches = Launches::of(root, ir);
    if !launches.is_empty() {
        modules = copies_of(ir, root, &modules);
        modules.iter().try_for_each(|&it| launches.apply(ir, gpu::Module::wrap(it), cx))?;
    }
    let structure =
        |ir: &mut Ir, (): &mut (), module| structure(ir, gpu::Module::wrap(module), options);
    ir.change_in_parallel(&modules, &mut (), structure).into_iter().collect::<Result>()?;
    calls::inline_calls(ir, &modules, cx)?;

    let lower = |ir: &mut Ir, worker: &mut Worker, module| {
        module::lower(ir, gpu::Module::wrap(module), options, worker)
    };
    let lowered = ir.change_in_parallel(&modules, &mut Worker::default(), lower);
    let merged = merge_by_target(ir, lowered.into_iter().collect::<Result<_>>()?);
    merged.into_iter().map(|it| finish(ir, it, options)).collect()
}

/// Gives the functions of `module` the control flow of `scf`, so that any can be inlined anywhere.
fn structure(ir: &mut Ir, module: gpu::Module, options: &KernelOptions) -> Result {
    let is_opencl = options.target_of(module, ir).0.has(Capability::Kernel);
    let structure = |ir: &mut Ir, (): &mut (), function| {
        affine::lower_all(ir, function).map(|()| structure_branches(ir, function, is_opencl))
    };
    ir.change_in_parallel(&functions_in(*module, ir), &mut (), structure).into_iter().collect()
}

#[cold]
fn no_kernel(root: Op, ir: &Ir) -> Error {
    let first = root.region(ir, 0).ops(ir).next().unwrap_or(root);
    let message = "the input has no kernel: expected one in a 'gpu.module', a 'gpu.launch' or a parallel loop";
    Error::new(ir, first.location(ir), message)
}

#[cold]
fn another_target(module: Op, ir: &Ir) -> Error {
    let message = "these kernels have another target than the first, so no binary can hold both";
    Error::new(ir, module.location(ir), message)
}

fn functions_in(module: Op, ir: &Ir) -> Vec<Op> {
    module.region(ir, 0).ops(ir).filter(|op| op.has(ir, Flags::ISOLATED)).collect()
}

/// Runs `pipeline` on each of `ops`, of which siblings are next to each other.
fn run_on_each(ir: &mut Ir, ops: &[Op], pipeline: &Pipeline, cx: &mut PassContext<'_>) -> Result {
    let groups: Vec<_> = ops.chunk_by(|a, b| a.parent(ir) == b.parent(ir)).collect();
    groups.into_iter().try_for_each(|siblings| {
        let parent = siblings[0].parent(ir).expect("the ops are in the root");
        cx.run_on_each(ir, parent, siblings, pipeline)
    })
}

/// Merges each module into the first that has its target.
fn merge_by_target(ir: &mut Ir, modules: Vec<Lowered>) -> Vec<Lowered> {
    let (mut merged, mut firsts) = (Vec::<Lowered>::new(), HashMap::new());
    for mut next in modules {
        let (position, symbols) = firsts.entry(next.target).or_insert((merged.len(), None));
        let Some(first) = merged.get_mut(*position) else {
            merged.push(next);
            continue;
        };
        let symbols = symbols.get_or_insert_with(|| SymbolTable::new(ir, *first.module));
        merge::absorb(ir, first.module, symbols, next.module, &mut next.entries);
        first.entries.append(&mut next.entries);
    }
    merged
}

fn finish(
    ir: &mut Ir,
    lowered: Lowered,
    options: &KernelOptions,
) -> Result<(spirv::Module, Manifest)> {
    let Lowered { module, mut target, entries } = lowered;
    if options.has_source_lines {
        lines::keep_source_lines(ir, module);
    }
    let has_matrices =
        |op: Op| op.results(ir).types().any(|ty| CooperativeMatrixType::of(ir, ty).is_some());
    if target.has(Capability::CooperativeMatrixKHR)
        && !target.has(Capability::Kernel)
        && module.walk(ir).any(has_matrices)
    {
        coherence::adopt_vulkan_memory_model(ir, module);
        target = targets::with_memory_model(target);
    }
    if options.is_optimized {
        optimize(ir, module, options)?;
    }
    update_vce(ir, module, target)?;
    let vce = module.vce_triple(ir).expect("it has just been deduced");
    let manifest = Manifest {
        index_bytes: if options.has_64bit_index { 8 } else { 4 },
        capabilities: vce.capabilities.iter().map(|it| it.spelling()).collect(),
        extensions: vce.extensions.iter().map(|it| it.spelling()).collect(),
        entry_points: entries,
    };
    if !manifest.entry_points.is_empty() {
        targets::check_for_client(ir, module, target)?;
    }
    Ok((module, manifest))
}

/// Floats must compute what the source says. Regions cost a few blocks, but MLIR needs them.
fn optimize(ir: &mut Ir, module: spirv::Module, options: &KernelOptions) -> Result {
    let exact = optimizer::Options { exact_floats: true, ..Default::default() };
    optimizer::optimize_module(ir, *module, &exact)?;
    if !options.is_flat {
        ir.change_in_parallel(&functions_in(*module, ir), &mut (), |ir, (), function| {
            spirv::control_flow::form_regions(ir, function.region(ir, 0));
        });
    }
    Ok(())
}

/// What a worker keeps from one function to the next.
struct Worker {
    mapped: Mapped,
    conversion: Scratch,
    greedy: Greedy,
    cse: Cse,
    /// It is made when a function first has vectors.
    unroller: Option<VectorUnroller>,
}

impl Default for Worker {
    fn default() -> Self {
        // The lowering adds no block argument that its input does not have.
        let config = GreedyConfig { regions: RegionSimplification::Disabled, ..Default::default() };
        let (mapped, conversion, cse) = Default::default();
        Self { mapped, conversion, greedy: Greedy::new(config), cse, unroller: None }
    }
}

impl Worker {
    /// Leaves only the vectors that every target has.
    fn unroll_vectors(&mut self, ir: &mut Ir, function: Op) -> Result {
        const LANES: NonZero<u32> = NonZero::new(4).unwrap();
        let has_vectors = |op: Op| {
            op.operands(ir).types().chain(op.results(ir).types()).any(|it| it.is_vector(ir))
        };
        if !function.walk(ir).any(has_vectors) {
            return Ok(());
        }
        self.unroller.get_or_insert_with(|| VectorUnroller::for_device(LANES)).unroll(ir, function)
    }

    fn clean(&mut self, ir: &mut Ir, function: Op) -> Result {
        self.greedy.try_run(ir, function)?;
        self.cse.eliminate(ir, function, None);
        Ok(())
    }
}
