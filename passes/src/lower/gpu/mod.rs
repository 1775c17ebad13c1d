//! `convert-gpu-to-spirv`

mod function;
mod ids;
mod matrices;
mod memory;
mod module;
mod printf;
mod reductions;
mod shuffles;
mod workgroup;

use tessir_dialect::gpu;
use tessir_dialect::spirv::BuiltIn;
use tessir_engine::{Ir, Op, PassContext, PassDef};

use super::{Lowering, Options, Patterns};

pub(super) use memory::INITIAL_VALUE;
pub(super) use module::{copies_of, modules_in, target_attr_of};
pub use module::{lower_modules, target_of};

/// Adds a `spirv.module` for each `gpu.module`, and fails unless all that is in it can be lowered.
pub static CONVERT_GPU_TO_SPIRV: PassDef = PassDef {
    title: "ConvertGPUToSPIRV",
    anchor: Some("builtin.module"),
    options: &[Options::WIDE_INDEX],
    ..PassDef::new("convert-gpu-to-spirv", "Lower GPU modules to SPIR-V", |options| {
        let options = Options::of(options)?;
        Ok(Box::new(move |root: Op, ir: &mut Ir, _: &mut PassContext<'_>| {
            module::lower_copies(ir, root, &LOWERING, options)
        }))
    })
};

pub(super) static LOWERING: Lowering = Lowering::full(|_, patterns| {
    populate(patterns);
    super::memref::populate(patterns);
    super::arith::populate(patterns);
    super::cf::populate(patterns);
    super::func::populate(patterns);
    super::index::populate(patterns);
    super::math::populate(patterns);
    super::scf::populate(patterns);
    super::ub::populate(patterns);
    super::vector::populate(patterns);
});

/// Adds the patterns for the `gpu` dialect, and for the ways in which kernels use memrefs. Some
/// make ops of `arith` and `memref`, whose patterns must be added after these.
pub fn populate(patterns: &mut Patterns) {
    patterns
        .add(module::lower_module)
        .add(function::lower_function)
        .add(super::func::lower_return::<gpu::Return>)
        .add(memory::lower_alloca)
        .add(memory::lower_view)
        .add(ids::along_axis::<gpu::ThreadId>(BuiltIn::LocalInvocationId))
        .add(ids::along_axis::<gpu::GlobalId>(BuiltIn::GlobalInvocationId))
        .add(ids::along_axis::<gpu::BlockId>(BuiltIn::WorkgroupId))
        .add(ids::along_axis::<gpu::GridDim>(BuiltIn::NumWorkgroups))
        .add(ids::lower_block_dim)
        .add(ids::scalar::<gpu::LaneId>(BuiltIn::SubgroupLocalInvocationId))
        .add(ids::scalar::<gpu::SubgroupId>(BuiltIn::SubgroupId))
        .add(ids::scalar::<gpu::NumSubgroups>(BuiltIn::NumSubgroups))
        .add(ids::scalar::<gpu::SubgroupSize>(BuiltIn::SubgroupSize))
        .add(shuffles::lower_shuffle)
        .add(shuffles::lower_rotate)
        .add(shuffles::rotate_by_shuffle)
        .add(reductions::lower_subgroup_reduce)
        .add(reductions::lower_all_reduce)
        .add(workgroup::reduce_in_memory)
        .add(workgroup::lower_barrier)
        .add(shuffles::lower_broadcast)
        .add(super::memref::lower_generic_update)
        .add(printf::lower_printf);
    matrices::populate(patterns);
}
