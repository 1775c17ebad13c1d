//! The steps from one GPU module to a `spirv.module` with entry points.

use hashbrown::HashSet;
use tessir_dialect::gpu;
use tessir_dialect::spirv::attributes::TargetEnvAttr;
use tessir_dialect::spirv::availability::TargetEnv;
use tessir_dialect::spirv::{self, ExecutionMode, ExecutionModeOp, StorageClass};
use tessir_engine::{Attr, Builder, InsertPoint, Ir, Op, OpView, Result};

use super::expand::Globals;
use super::function::Surroundings;
use super::manifest::EntryPoint;
use super::{KernelOptions, Worker, coherence, function};
use crate::lower::globals::fulfil;
use crate::lower::gpu::LOWERING;
use crate::lower::{Environment, Options};
use crate::spirv::lower_abi;

/// A module that lacks only its version, capabilities and extensions.
pub(super) struct Lowered {
    pub module: spirv::Module,
    pub target: TargetEnv,
    pub entries: Vec<EntryPoint>,
}

/// Lowers `module` in place, with its functions in parallel.
pub(super) fn lower(
    ir: &mut Ir,
    module: gpu::Module,
    options: &KernelOptions,
    worker: &mut Worker,
) -> Result<Lowered> {
    let (name, (target, limits)) = (module.sym_name(ir), options.target_of(module, ir));
    if options.overrides_targets {
        module.set_targets(ir, None);
        ir.set_attr(module, TargetEnvAttr::NAME, None);
    }
    let env = Environment { target, options: Options::exact(options.has_64bit_index) };
    let (globals, has_relaxed_atomics) = (Globals::take(ir, module), options.has_relaxed_atomics);
    let around = Surroundings { name, env, limits, globals, has_relaxed_atomics };
    let (mut requests, functions) =
        LOWERING.lower_outermost(ir, *module, &env, &mut worker.conversion)?;
    let module = spirv::Module::wrap(*module);

    let lower = |ir: &mut Ir, worker: &mut Worker, op| function::lower(ir, op, &around, worker);
    let (mut entries, mut strict) = (Vec::new(), Vec::new());
    let all = ir.change_in_parallel(&functions, worker, lower);
    for (lowered, &function) in all.into_iter().zip(&functions) {
        let mut lowered = lowered?;
        requests.append(&mut lowered.requests);
        if lowered.is_strict && lowered.entry.is_some() && env.is_opencl() {
            strict.push(function);
        }
        entries.extend(lowered.entry);
    }
    fulfil(ir, *module, requests)?;
    lower_abi(ir, module, target)?;
    unbind_push_constants(ir, module);
    forbid_contraction(ir, module, &strict);

    let clean = |ir: &mut Ir, worker: &mut Worker, function| {
        worker.clean(ir, function)?;
        Ok(coherence::buffers_to_share(ir, function))
    };
    let mut shared = HashSet::new();
    for names in ir.change_in_parallel(&functions, worker, clean) {
        let names: Result<Vec<Attr>> = names;
        shared.extend(names?);
    }
    coherence::make_coherent(ir, module, &shared);
    Ok(Lowered { module, target, entries })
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

/// OpenCL fuses a product and a sum unless the whole kernel forbids that.
fn forbid_contraction(ir: &mut Ir, module: spirv::Module, kernels: &[Op]) {
    for &kernel in kernels {
        let (name, end) = (spirv::Func::wrap(kernel).sym_name(ir), module.body_block(ir));
        let b = &mut Builder::before(ir, kernel);
        b.point = InsertPoint::End(end);
        let none = spirv::i32_list(b, []);
        ExecutionModeOp::build(b, name, ExecutionMode::ContractionOff, none);
    }
}
