//! Targets by name, and their limits.

use tessir_dialect::spirv::attributes::{ResourceLimits, TargetEnvAttr};
use tessir_dialect::spirv::availability::{self, Requirement, TargetEnv};
use tessir_dialect::spirv::binary::{Environment, validate_module};
use tessir_dialect::spirv::{self, Capability, Extension, Version};
use tessir_engine::{Attr, Context, Enum, Error, Ir, Result};

use super::manifest::EntryPoint;

/// How large a workgroup can be.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Limits {
    /// The most threads along each axis.
    pub workgroup_size: [u32; 3],
    /// The most threads in all.
    pub workgroup_threads: u32,
    /// The most bytes of memory that they share.
    pub workgroup_memory: u32,
}

impl Limits {
    /// What every Vulkan device allows.
    pub const LEAST: Self =
        Self { workgroup_size: [128, 128, 64], workgroup_threads: 128, workgroup_memory: 16384 };

    pub(super) fn of(cx: &Context, limits: &ResourceLimits) -> Self {
        let sizes = limits.max_compute_workgroup_size.as_array(cx).unwrap_or_default();
        let size = |axis: usize| u32::try_from(sizes.get(axis)?.as_i64(cx)?).ok();
        Self {
            workgroup_size: [0, 1, 2].map(|axis| size(axis).unwrap_or(u32::MAX)),
            workgroup_threads: limits.max_compute_workgroup_invocations.max(0) as u32,
            workgroup_memory: limits.max_compute_shared_memory_size.max(0) as u32,
        }
    }

    /// What `entry` has too much of, and which field of `#spirv.resource_limits` says so.
    pub(super) fn check(&self, entry: &EntryPoint) -> Result<(), String> {
        let passes = |what: String, most: u32, field: &str| {
            Err(format!("{what}, but the target's limit is {most} ({field})"))
        };
        let sizes = entry.workgroup_size.unwrap_or([1; 3]);
        let threads: u128 = sizes.into_iter().map(u128::from).product();
        if threads > self.workgroup_threads.into() {
            let what = format!("has {threads} threads in a workgroup");
            return passes(what, self.workgroup_threads, "max_compute_workgroup_invocations");
        }
        for ((axis, size), most) in ["x", "y", "z"].into_iter().zip(sizes).zip(self.workgroup_size)
        {
            if size > most {
                let what = format!("has {size} threads along {axis}");
                return passes(what, most, "max_compute_workgroup_size");
            }
        }
        if entry.workgroup_memory > self.workgroup_memory.into() {
            let what = format!("has {} bytes of workgroup memory", entry.workgroup_memory);
            return passes(what, self.workgroup_memory, "max_compute_shared_memory_size");
        }
        Ok(())
    }
}

/// What every device of each version has. For OpenCL, that is of the full profile.
const NAMED: [(&str, Version, &[Capability]); 10] = {
    use Capability::*;
    const VULKAN_1_3: &[Capability] = &[Shader, GroupNonUniform, VulkanMemoryModel];
    const OPENCL_1: &[Capability] = &[Kernel, Addresses, Int8, Int16, Int64, Linkage, Vector16];
    const OPENCL_2: &[Capability] =
        &[Kernel, Addresses, Int8, Int16, Int64, Linkage, Vector16, GenericPointer, Groups];
    [
        ("vulkan1.0", Version::V1_0, &[Shader]),
        ("vulkan1.1", Version::V1_3, &[Shader, GroupNonUniform]),
        ("vulkan1.2", Version::V1_5, &[Shader, GroupNonUniform]),
        ("vulkan1.3", Version::V1_6, VULKAN_1_3),
        ("vulkan1.4", Version::V1_6, VULKAN_1_3),
        ("opencl1.2", Version::V1_0, OPENCL_1),
        ("opencl2.0", Version::V1_0, OPENCL_2),
        ("opencl2.1", Version::V1_0, OPENCL_2),
        ("opencl2.2", Version::V1_2, OPENCL_2),
        ("opencl3.0", Version::V1_0, OPENCL_1),
    ]
};

/// Reads `vulkan1.2+Float16+SPV_KHR_fma`, or a `#spirv.target_env`, which alone has limits.
pub(super) fn parse_target(text: &str) -> Result<(TargetEnv, Option<Limits>)> {
    if text.starts_with('#') {
        let mut cx = Context::new();
        cx.register(&spirv::DIALECT);
        let attr = TargetEnvAttr::of(&cx, Attr::parse(&cx, text)?);
        let attr = attr.ok_or_else(|| Error::unlocated("the target is no '#spirv.target_env'"))?;
        return Ok((TargetEnv::from(&attr.vce), Some(Limits::of(&cx, &attr.limits))));
    }
    let mut parts = text.split('+');
    let name = parts.next().unwrap_or_default();
    let Some(&(_, version, capabilities)) = NAMED.iter().find(|it| it.0 == name) else {
        let names = NAMED.map(|it| it.0).join(", ");
        return Err(Error::unlocated(format!("unknown target '{name}': expected one of {names}")));
    };
    let (mut capabilities, mut extensions) = (capabilities.to_vec(), Vec::new());
    if capabilities.contains(&Capability::Shader) {
        extensions.push(Extension::SPV_KHR_storage_buffer_storage_class);
    }
    for part in parts {
        if let Some(capability) = named(part) {
            capabilities.push(capability);
        } else {
            let unknown = || Error::unlocated(format!("unknown capability or extension '{part}'"));
            extensions.push(named(part).ok_or_else(unknown)?);
        }
    }
    // A capability comes with the extension that brings it.
    let target = TargetEnv::new(version, &capabilities, &extensions);
    for capability in target.capabilities().iter() {
        availability::of_enum(capability, &mut |need| match need {
            Requirement::Extension(any) if !target.meets(need) => extensions.extend(any.first()),
            _ => {}
        });
    }
    Ok((TargetEnv::new(version, &capabilities, &extensions), None))
}

/// Checks a lowered module by the rules of the first Vulkan that has the version of its target.
pub(super) fn check_for_client(ir: &Ir, module: spirv::Module, target: TargetEnv) -> Result {
    if target.has(Capability::Kernel) {
        return Ok(());
    }
    validate_module(ir, *module, &Environment::earliest_vulkan(target.version()).into())
}

fn named<E: Enum>(name: &str) -> Option<E> {
    E::from_bits(E::DEF.value_of(name.as_bytes())?)
}

/// `target` with Vulkan's memory model, which each device with cooperative matrices has.
pub(super) fn with_memory_model(target: TargetEnv) -> TargetEnv {
    let capabilities =
        Vec::from_iter(target.capabilities().iter().chain([Capability::VulkanMemoryModel]));
    let extensions =
        Vec::from_iter(target.extensions().iter().chain([Extension::SPV_KHR_vulkan_memory_model]));
    TargetEnv::new(target.version(), &capabilities, &extensions)
}
