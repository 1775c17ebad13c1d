//! `lower-to-spirv`: from GPU modules to SPIR-V modules that are ready to be serialized.

use tessir_dialect::spirv::attributes::EntryPointAbi;
use tessir_dialect::spirv::availability::TargetEnv;
use tessir_dialect::spirv::{self, Capability, StorageClass, Version};
use tessir_dialect::{func, gpu};
use tessir_engine::analysis::Visibility;
use tessir_engine::analysis::symbol_graph::SymbolGraph;
use tessir_engine::rewrite::{Greedy, GreedyConfig, RegionSimplification};
use tessir_engine::{
    Attr, Diagnostic, Flags, Ir, Module, Op, OpView, Pass, PassContext, PassDef, PassManager,
    Pipeline, Result,
};

use super::gpu::{LOWERING, copies_of, lower_modules, modules_in, target_of};
use super::structure::structure_branches;
use super::{Environment, Options};
use crate::INLINE;
use crate::cse::Cse;
use crate::inline::cycles;
use crate::spirv::{lower_abi, update_vce};

/// Does what [`lower_to_spirv`] does.
pub static LOWER_TO_SPIRV: PassDef = PassDef {
    title: "LowerToSPIRV",
    anchor: Some("builtin.module"),
    options: &[Options::WIDE_INDEX],
    ..PassDef::new("lower-to-spirv", "Turn GPU kernels into complete SPIR-V modules", |options| {
        let has_64bit_index = Options::of(options)?.has_64bit_index;
        Ok(Box::new(KernelOptions { has_64bit_index, ..KernelOptions::default() }))
    })
};

/// How to [lower kernels](lower_to_spirv).
#[derive(Clone, Copy, Debug)]
pub struct KernelOptions {
    /// The target of the modules that name none. By default, what every Vulkan 1.1 device has.
    pub target: TargetEnv,
    /// Whether `index` is `i64` instead of `i32`.
    pub has_64bit_index: bool,
}

impl Default for KernelOptions {
    fn default() -> Self {
        let capabilities = [Capability::Shader, Capability::GroupNonUniform];
        Self { target: TargetEnv::new(Version::V1_3, &capabilities, &[]), has_64bit_index: false }
    }
}

/// Turns each `gpu.module` of a valid module into a `spirv.module`, with entry points, bindings, and
/// the least version, capabilities and extensions that it needs. Returns any warnings.
///
/// If the module launches kernels, the `gpu.module`s stay too, so that it can still name them.
///
/// ```
/// use tessir_dialect::spirv::binary::serialize;
/// use tessir_engine::{Context, Module};
/// use tessir_passes::lower::lower_to_spirv;
///
/// let text = b"gpu.module @kernels {
///   gpu.func @number(%out: memref<64xindex>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
///     %id = gpu.global_id x
///     memref.store %id, %out[%id] : memref<64xindex>
///     gpu.return
///   }
/// }";
/// let mut cx = Context::new();
/// tessir_dialect::register_all(&mut cx);
/// let mut module = Module::parse(&cx, text, &Default::default())?;
/// lower_to_spirv(&mut module, &Default::default())?;
/// let words = serialize(&module, module.root(), &Default::default())?;
/// assert_eq!(words[0], 0x0723_0203);
/// # Ok::<(), tessir_engine::Error>(())
/// ```
pub fn lower_to_spirv(module: &mut Module, options: &KernelOptions) -> Result<Vec<Diagnostic>> {
    let mut manager = PassManager::new();
    manager.add_instance(&LOWER_TO_SPIRV, *options);
    manager.run(module)
}

impl Pass for KernelOptions {
    fn run(&mut self, root: Op, ir: &mut Ir, cx: &mut PassContext<'_>) -> Result {
        let mut modules = modules_in(root, ir);
        if launches_kernels(root, ir) {
            modules = copies_of(ir, root, &modules);
        }
        ir.change_in_parallel(&modules, &mut (), |ir, (), module| {
            let target = target_of(gpu::Module::wrap(module), ir).unwrap_or(self.target);
            let (functions, is_opencl) = (functions_in(module, ir), target.has(Capability::Kernel));
            ir.change_in_parallel(&functions, &mut (), |ir, (), function| {
                structure_branches(ir, function, is_opencl);
            });
        });
        inline_calls(ir, &modules, cx)?;
        let options = Options {
            has_64bit_index: self.has_64bit_index,
            is_exact: true,
            has_result_variables: false,
            ..Options::default()
        };
        lower_modules(ir, &modules, &LOWERING, Environment { target: self.target, options })?;
        let finish = |ir: &mut Ir, cleaner: &mut Cleaner, module| {
            let target = TargetEnv::lookup(module, ir).unwrap_or(self.target);
            finish(ir, spirv::Module::wrap(module), target, cleaner)
        };
        ir.change_in_parallel(&modules, &mut Cleaner::default(), finish).into_iter().collect()
    }
}

fn functions_in(module: Op, ir: &Ir) -> Vec<Op> {
    module.region(ir, 0).ops(ir).filter(|op| op.has(ir, Flags::ISOLATED)).collect()
}

fn launches_kernels(root: Op, ir: &Ir) -> bool {
    let mut walk = root.walk(ir);
    while let Some(op) = walk.next() {
        if op.is::<gpu::Module>(ir) {
            walk.skip_regions();
        } else if op.is::<gpu::LaunchFunc>(ir) {
            return true;
        }
    }
    false
}

/// A shader's function cannot take a buffer, give two results or ask for the workgroup's size.
fn inline_calls(ir: &mut Ir, modules: &[Op], cx: &mut PassContext<'_>) -> Result {
    let mut callers = Vec::new();
    for &module in modules {
        let mut callees: Vec<Op> =
            module.region(ir, 0).ops(ir).filter(|op| op.is::<func::Func>(ir)).collect();
        callers.extend((!callees.is_empty()).then_some(module));
        callees.retain(|callee| callee.attr(ir, EntryPointAbi::NAME).is_none());
        for callee in callees {
            let private = Attr::string(ir, Visibility::Private.keyword());
            ir.set_attr(callee, "sym_visibility", private);
        }
    }
    let mut pipeline = Pipeline::new("gpu.module");
    pipeline.add(&INLINE, "default-pipeline=")?;
    let siblings: Vec<_> = callers.chunk_by(|a, b| a.parent(ir) == b.parent(ir)).collect();
    siblings.into_iter().try_for_each(|modules| {
        let parent = modules[0].parent(ir).expect("a GPU module is in the root");
        cx.run_on_each(ir, parent, modules, &pipeline)
    })?;
    callers.iter().try_for_each(|&module| refuse_recursion(ir, module))
}

fn refuse_recursion(ir: &Ir, module: Op) -> Result {
    let graph = SymbolGraph::new(ir, module);
    let (ranks, _) = cycles::rank(ir, &graph);
    let mut members = graph.members.iter().zip(ranks);
    match members.find(|(_, rank)| rank.is_recursive) {
        Some((member, _)) => Err(member.op.error(ir, "is recursive, which SPIR-V does not allow")),
        None => Ok(()),
    }
}

/// What a worker keeps from one function to the next.
struct Cleaner {
    greedy: Greedy,
    cse: Cse,
}

impl Default for Cleaner {
    fn default() -> Self {
        // The lowering adds no block argument that its input does not have.
        let config = GreedyConfig { regions: RegionSimplification::Disabled, ..Default::default() };
        Self { greedy: Greedy::new(config), cse: Cse::default() }
    }
}

fn finish(ir: &mut Ir, module: spirv::Module, target: TargetEnv, cleaner: &mut Cleaner) -> Result {
    let functions = functions_in(*module, ir);
    lower_abi(ir, module, target)?;
    unbind_push_constants(ir, module);
    let clean = |ir: &mut Ir, cleaner: &mut Cleaner, function| {
        cleaner.greedy.try_run(ir, function).map(|_| cleaner.cse.eliminate(ir, function, None))
    };
    ir.change_in_parallel(&functions, cleaner, clean).into_iter().collect::<Result>()?;
    update_vce(ir, module, target)
}

/// Every argument has been given a binding, but push constants are in no descriptor set.
fn unbind_push_constants(ir: &mut Ir, module: spirv::Module) {
    let variables = module.region(ir, 0).ops(ir).filter_map(|op| op.cast(ir));
    let is_pushed = |it: &spirv::GlobalVariable| {
        it.pointer_type(ir).storage_class() == StorageClass::PushConstant
    };
    for variable in variables.filter(is_pushed).collect::<Vec<_>>() {
        variable.set_descriptor_set(ir, None).set_binding(ir, None);
    }
}
