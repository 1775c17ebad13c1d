//! The library's calls.

use std::sync::{Arc, Mutex};

use tessir_dialect::spirv::binary::serialize;
use tessir_dialect::{gpu, spirv};
use tessir_engine::{
    Diagnostic, InsertPoint, Ir, Mapping, Module, Op, PassContext, PassManager, Result,
};

use super::launches::{self, Launch};
use super::{KernelOptions, LOWER_TO_SPIRV, Manifest, lower_program};

/// Kernels that are ready to run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The words of a valid SPIR-V binary.
    pub binary: Vec<u32>,
    /// How to run its entry points.
    pub manifest: Manifest,
    /// The warnings and remarks of the passes.
    pub warnings: Vec<Diagnostic>,
}

/// Turns the kernels of a valid module into a `spirv.module` for each target, with entry points,
/// bindings, and the least version, capabilities and extensions that it needs. Returns any warnings.
///
/// If the module launches kernels, the `gpu.module`s stay too, so that it can still name them.
pub fn lower_to_spirv(module: &mut Module, options: &KernelOptions) -> Result<Vec<Diagnostic>> {
    Ok(run(module, *options)?.1)
}

/// Does what [`lower_to_spirv`] does, and gives the one binary with its manifest.
///
/// ```
/// use tessir_engine::{Context, Module};
/// use tessir_passes::lower::manifest::Extent;
/// use tessir_passes::lower::compile;
///
/// let text = b"gpu.module @kernels {
///   gpu.func @number(%out: memref<?x?xindex>) kernel attributes {known_block_size = array<i32: 8, 8, 1>} {
///     %x = gpu.global_id x
///     %y = gpu.global_id y
///     memref.store %x, %out[%y, %x] : memref<?x?xindex>
///     gpu.return
///   }
/// }";
/// let mut cx = Context::new();
/// tessir_dialect::register_all(&mut cx);
/// let mut module = Module::parse(&cx, text, &Default::default())?;
/// let compiled = compile(&mut module, &Default::default())?;
/// assert_eq!(compiled.binary[0], 0x0723_0203);
/// let sizes = compiled.manifest.entry_points[0].sizes.as_ref().unwrap();
/// assert_eq!(sizes.entries, [(0, Extent::Size(0)), (0, Extent::Size(1))]);
/// # Ok::<(), tessir_engine::Error>(())
/// ```
pub fn compile(module: &mut Module, options: &KernelOptions) -> Result<Compiled> {
    let (mut lowered, warnings) = run(module, KernelOptions { is_flat: true, ..*options })?;
    if let Some((second, _)) = lowered.get(1) {
        return Err(super::another_target(**second, module));
    }
    let (op, manifest) = lowered.pop().ok_or_else(|| super::no_kernel(module.root(), module))?;
    Ok(Compiled { binary: serialize(module, *op, &Default::default())?, manifest, warnings })
}

/// Compiles one kernel of a valid module for one launch, and leaves the module as it is. The
/// manifest has one entry point.
///
/// This is for a host that learns the size of a workgroup only when it launches the kernel. A
/// kernel that states its own size keeps it.
pub fn compile_kernel(
    ir: &Ir,
    kernel: gpu::Func,
    launch: Launch,
    options: &KernelOptions,
) -> Result<Compiled> {
    let source = kernel.enclosing::<gpu::Module>(ir).expect("a GPU function is in a GPU module");
    let (target, limits) = options.target_of(source, ir);
    let mut module = Module::new(ir);
    let b = &mut module.builder();
    b.location = source.location(ir);
    let body = gpu::Module::build(b, source.sym_name(ir)).body(b);
    let end = InsertPoint::End(module.append_block(body));
    for op in source.body(ir).ops(ir).filter(|&op| op == *kernel || !op.is::<gpu::Func>(ir)) {
        if let Some(copy) = module.import_op(ir, op, end, &mut Mapping::default()).cast(&module) {
            launches::specialize(&mut module, copy, launch);
        }
    }
    compile(&mut module, &KernelOptions { target, limits, overrides_targets: true, ..*options })
}

type Lowered = Vec<(spirv::Module, Manifest)>;

fn run(module: &mut Module, options: KernelOptions) -> Result<(Lowered, Vec<Diagnostic>)> {
    let lowered = Arc::new(Mutex::new(Lowered::new()));
    let (mut manager, out) = (PassManager::new(), lowered.clone());
    manager.add_instance(
        &LOWER_TO_SPIRV,
        move |root: Op, ir: &mut Ir, cx: &mut PassContext<'_>| {
            *out.lock().expect("the pass runs once") = lower_program(ir, root, &options, cx)?;
            Ok(())
        },
    );
    let warnings = manager.run(module)?;
    Ok((std::mem::take(&mut lowered.lock().expect("the pass has ended")), warnings))
}
