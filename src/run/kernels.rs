//! Compiling kernels for the device, each when it is first launched.

use std::collections::HashMap;
use std::sync::Arc;

use tessir_vulkan::{Device, DeviceInfo, DeviceKind, MatrixProduct, Pipeline, Shader, Slot};

use super::fault;
use crate::dialect::gpu;
use crate::passes::lower::manifest::{EntryPoint, Passing};
use crate::passes::lower::{KernelOptions, Launch, Limits, compile_kernel};
use crate::{Diagnostic, Ir, Result, Severity};

/// What a kernel is compiled for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    pub kernel: gpu::Func,
    pub launch: Launch,
    pub has_64bit_index: bool,
}

/// A kernel that is ready to run. It takes its arguments that are buffers, and then its sizes.
pub struct Kernel {
    pub entry: EntryPoint,
    pub pipeline: Pipeline,
}

#[derive(Default)]
pub struct Kernels {
    pub compiled: HashMap<Variant, Arc<Kernel>>,
    /// By binary. The layers of a model are many kernels, but few distinct ones.
    pub pipelines: HashMap<(Vec<u32>, Vec<Slot>), Pipeline>,
    pub warnings: Vec<Diagnostic>,
}

impl Kernels {
    pub fn get(&mut self, ir: &Ir, device: &mut Device, variant: Variant) -> Result<Arc<Kernel>> {
        if let Some(kernel) = self.compiled.get(&variant) {
            return Ok(kernel.clone());
        }
        let Variant { kernel, launch, has_64bit_index } = variant;
        let options = KernelOptions { has_64bit_index, ..options_for(device.info())? };
        let mut compiled = compile_kernel(ir, kernel, launch, &options)?;
        check_matrix_products(ir, kernel, device.info())?;
        let entry = compiled.manifest.entry_points.swap_remove(0);
        self.warnings.append(&mut compiled.warnings);
        if let Some(own) = entry.workgroup_size.filter(|&it| it != launch.workgroup_size) {
            let message = format!(
                "the kernel states a workgroup size of {own:?}, and runs with that instead of {:?}",
                launch.workgroup_size
            );
            self.warnings.push(Diagnostic::new(
                ir,
                Severity::Warning,
                kernel.location(ir),
                message,
            ));
        }

        let passings = entry
            .arguments
            .iter()
            .map(|it| it.passing)
            .chain(entry.sizes.as_ref().map(|it| it.passing));
        let slots = passings.filter_map(|it| slot_for(it).transpose()).collect::<Result<_>>()?;
        let key = (compiled.binary, slots);
        let pipeline = match self.pipelines.get(&key) {
            Some(&pipeline) => pipeline,
            None => {
                let shader = Shader {
                    words: &key.0,
                    entry: &entry.name,
                    slots: &key.1,
                    push_constant_bytes: push_constant_bytes(&entry),
                    subgroup_size: entry.subgroup_size,
                };
                let pipeline = device
                    .pipeline(&shader)
                    .map_err(|it| fault(format_args!("cannot run its kernel: {it}")))?;
                *self.pipelines.entry(key).or_insert(pipeline)
            }
        };
        Ok(self.compiled.entry(variant).or_insert(Arc::new(Kernel { entry, pipeline })).clone())
    }
}

/// The device's own features and limits, as a target.
fn options_for(device: &DeviceInfo) -> Result<KernelOptions> {
    let (major, minor) = device.version.min((1, 3));
    let target = format!("vulkan{major}.{minor}");
    let target = device
        .capabilities
        .iter()
        .chain(&device.extensions)
        .fold(target, |target, it| target + "+" + it);
    let has_relaxed_atomics = device.kind == DeviceKind::Cpu;
    Ok(KernelOptions {
        limits: Some(limits_of(device)),
        has_relaxed_atomics,
        ..KernelOptions::for_target(&target)?
    })
}

pub fn limits_of(device: &DeviceInfo) -> Limits {
    Limits {
        workgroup_size: device.limits.workgroup_size,
        workgroup_threads: device.limits.workgroup_threads,
        workgroup_memory: device.limits.workgroup_memory,
    }
}

/// A driver gives no error for a product that it does not have.
fn check_matrix_products(ir: &Ir, kernel: gpu::Func, device: &DeviceInfo) -> Result {
    for op in kernel.walk(ir).filter_map(|it| it.cast::<gpu::MmaCompute>(ir)) {
        let matrices =
            [op.a(ir), op.b(ir), op.c(ir)].map(|it| gpu::MmaMatrixType::of(ir, it.ty(ir)));
        let [Some(a), Some(b), Some(c)] = matrices else { continue };
        let elements = [a, b, c].map(|it| it.element.display(ir).to_string());
        // The sum of integers has no sign of its own.
        let is_same = |product: &MatrixProduct| {
            product.sizes.map(i64::from) == [a.rows, b.columns, a.columns]
                && product.elements.iter().zip(&elements).all(|(own, wanted)| own.ends_with(wanted))
        };
        if !device.matrix_products.iter().any(is_same) {
            let all: Vec<String> = device.matrix_products.iter().map(ToString::to_string).collect();
            let message = format!(
                "is no product that the device has. As MxNxK, those are: {}",
                all.join(", ")
            );
            return Err(op.error(ir, message));
        }
    }
    Ok(())
}

fn slot_for(passing: Passing) -> Result<Option<Slot>> {
    match passing {
        Passing::StorageBuffer(at) => {
            Ok(Some(Slot { set: at.set, binding: at.binding, is_uniform: false }))
        }
        Passing::UniformBuffer(at) => {
            Ok(Some(Slot { set: at.set, binding: at.binding, is_uniform: true }))
        }
        Passing::PushConstants => Ok(None),
        Passing::Image(_) | Passing::Parameter(_) => {
            Err(fault("cannot pass an image to its kernel"))
        }
    }
}

/// How many bytes of push constants a kernel takes.
pub fn push_constant_bytes(entry: &EntryPoint) -> u32 {
    let pushed = entry.arguments.iter().find(|it| it.passing == Passing::PushConstants);
    let bits = pushed.map_or(0, |it| {
        it.shape.iter().flatten().fold(it.element_bits, |bits, &size| bits.saturating_mul(size))
    });
    u32::try_from(bits.div_ceil(32) * 4).unwrap_or(u32::MAX)
}
