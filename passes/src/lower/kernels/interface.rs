//! Describing a kernel for the manifest, as it is lowered.

use tessir_dialect::memref::{self, MemRefType};
use tessir_dialect::spirv::attributes::{EntryPointAbi, InterfaceVarAbi};
use tessir_dialect::spirv::layout::VulkanLayout;
use tessir_dialect::spirv::{self, StorageClass};
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{Attr, DYNAMIC, Effects, Error, Ir, Op, Result, Type};

use super::launches::{ORIGINAL, stated_size};
use super::manifest::{Argument, Binding, EntryPoint, Extent, Passing, Sizes};
use super::views::unknowns;
use crate::lower::types::{element_bits, span};
use crate::lower::{Environment, MemorySpaces};

/// A kernel's entry in the manifest, while not all is known.
pub(super) struct Interface {
    entry: EntryPoint,
    unknowns: Vec<(usize, Extent)>,
}

pub(super) fn text_of(ir: &Ir, name: Option<Attr>) -> String {
    name.and_then(|it| it.as_text(ir)).unwrap_or_default().into_owned()
}

impl Interface {
    /// What the signature of `kernel` says. It is in the module with the name `module`.
    pub fn of(ir: &Ir, kernel: FunctionLike, module: Attr, env: &Environment) -> Result<Self> {
        let workgroup_size = stated_size(ir, *kernel);
        if workgroup_size.is_some_and(|size| size.contains(&0)) {
            return Err(
                kernel.error(ir, "has no thread in a workgroup: each size must be positive")
            );
        }
        let abi = kernel.attr(ir, EntryPointAbi::NAME).and_then(|it| EntryPointAbi::of(ir, it));
        let (types, name) = (kernel.argument_types(ir), kernel.symbol_name(ir));
        let entry = EntryPoint {
            name: text_of(ir, name),
            module: text_of(ir, Some(module)),
            kernel: text_of(ir, kernel.attr(ir, ORIGINAL).or(name)),
            workgroup_size,
            subgroup_size: abi.and_then(|it| it.subgroup_size?.try_into().ok()),
            arguments: (0..types.len())
                .map(|at| argument(ir, kernel, at, env))
                .collect::<Result<_>>()?,
            ..EntryPoint::default()
        };
        Ok(Self { entry, unknowns: unknowns(ir, types) })
    }

    /// Notes what `kernel` does with its arguments, now that no view stands between.
    pub fn note_accesses(
        &mut self,
        ir: &Ir,
        kernel: FunctionLike,
        has_sizes: bool,
        env: &Environment,
    ) {
        for (argument, value) in self.entry.arguments.iter_mut().zip(kernel.body(ir).arguments(ir))
        {
            for user in value.users(ir) {
                let is_address = user.is::<memref::ExtractAlignedPointerAsIndex>(ir);
                let effects = match value.ty(ir).is_memref(ir) {
                    true if is_address => Effects::ALL,
                    true => user.effects(ir),
                    false => Effects::READS,
                };
                argument.is_read |= effects.reads;
                argument.is_written |= effects.writes;
            }
        }
        if has_sizes {
            let passing = passing(ir, kernel, self.entry.arguments.len(), env);
            self.entry.sizes = Some(Sizes { passing, entries: std::mem::take(&mut self.unknowns) });
        }
    }

    /// The whole entry, once `kernel` is a `spirv.func`. Each of its variables has one address so far.
    pub fn finish(mut self, ir: &Ir, kernel: Op) -> EntryPoint {
        let mut layouts = VulkanLayout::default();
        for address in kernel.walk(ir).filter_map(|op| op.cast::<spirv::AddressOf>(ir)) {
            let pointer = spirv::pointer_type(address.pointer(ir), ir);
            if pointer.storage_class() == StorageClass::Workgroup {
                let layout = layouts.of(ir, pointer.pointee());
                self.entry.workgroup_memory += layout.map_or(0, |it| it.size.map_or(0, u64::from));
            }
        }
        self.entry
    }
}

fn argument(ir: &Ir, kernel: FunctionLike, position: usize, env: &Environment) -> Result<Argument> {
    let ty = kernel.argument_types(ir)[position];
    let memref = MemRefType::of(ir, ty);
    let element_bits = element_bits(ir, memref.map_or(ty, |it| it.element), env);
    if let Some(memref) = memref.filter(|it| !it.shape.contains(&DYNAMIC))
        && let Ok(count) = span(ir, memref)
        && (count as u64).saturating_mul(element_bits) >= 1 << 35
        && !env.options.has_64bit_index
    {
        return Err(too_large(ir, kernel, position, ty));
    }
    let shape = memref.map_or(&[][..], |it| it.shape);
    Ok(Argument {
        ty: ty.display(ir).to_string(),
        passing: passing(ir, kernel, position, env),
        element_bits,
        shape: shape.iter().map(|&size| size.try_into().ok()).collect(),
        is_read: false,
        is_written: false,
    })
}

#[cold]
fn too_large(ir: &Ir, kernel: FunctionLike, position: usize, ty: Type) -> Error {
    let ty = ty.display(ir);
    let message = format!(
        "has a buffer that is too large for a 32-bit index: argument {position}, '{ty}', takes 4 GiB \
         or more"
    );
    let hint = "split it, or give 'use-64bit-index' and a target with Int64";
    kernel.error(ir, message).note(ir, kernel.location(ir), hint)
}

fn passing(ir: &Ir, kernel: FunctionLike, position: usize, env: &Environment) -> Passing {
    if env.is_opencl() {
        return Passing::Parameter(position as u32);
    }
    let ty = kernel.argument_types(ir)[position];
    let abi = kernel.argument_attr(ir, position, InterfaceVarAbi::NAME);
    let abi = abi.and_then(|it| InterfaceVarAbi::of(ir, it));
    let (set, binding) = abi.map_or((0, position as u32), |it| (it.descriptor_set, it.binding));
    let class = match ty.is_memref(ir) {
        true => MemorySpaces::Vulkan.storage_class(ir, memref::memory_space(ir, ty)),
        false => abi.and_then(|it| it.storage_class),
    };
    match class {
        Some(StorageClass::Uniform) => Passing::UniformBuffer(Binding { set, binding }),
        Some(StorageClass::Image) => Passing::Image(Binding { set, binding }),
        Some(StorageClass::PushConstant) => Passing::PushConstants,
        _ => Passing::StorageBuffer(Binding { set, binding }),
    }
}
