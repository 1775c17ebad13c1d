//! What a device is, and what it allows.

use std::fmt;
use std::ops::RangeInclusive;

use ash::{khr, vk};

use crate::Result;
use crate::features::Features;
use crate::instance::Instance;

/// The description of a device.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// What its driver calls it.
    pub name: String,
    /// What kind of processor it is.
    pub kind: DeviceKind,
    /// The major and minor version of Vulkan that it has.
    pub version: (u32, u32),
    /// The bytes of its own memory.
    pub memory: u64,
    /// How many threads a subgroup has, unless a pipeline asks for another number.
    pub subgroup_size: u32,
    /// The numbers that a pipeline can ask for, of which it must take a power of two.
    pub subgroup_sizes: RangeInclusive<u32>,
    /// The capabilities of SPIR-V that a compute shader can have, besides `Shader`.
    pub capabilities: Vec<&'static str>,
    /// The extensions of SPIR-V that it can have, besides those of the capabilities.
    pub extensions: Vec<&'static str>,
    /// The products of cooperative matrices that a subgroup can compute.
    pub matrix_products: Vec<MatrixProduct>,
    /// How much a dispatch can use.
    pub limits: DeviceLimits,
}

/// A kind of processor. The first is the one that is likely to be fastest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum DeviceKind {
    /// A GPU with memory of its own.
    Discrete,
    /// A GPU that shares the host's memory.
    Integrated,
    /// A GPU in a virtual machine, or another accelerator.
    Other,
    /// The host's processor.
    Cpu,
}

/// `A * B + C`, where `A` has `m` by `k` elements and `B` has `k` by `n`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct MatrixProduct {
    /// `m`, `n` and `k`.
    pub sizes: [u32; 3],
    /// The types of the elements of `A`, `B` and `C`, such as `f16`, `si8` or `ui32`.
    pub elements: [&'static str; 3],
}

/// The limits of a device that concern compute shaders.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct DeviceLimits {
    /// The most workgroups along each axis.
    pub workgroups: [u32; 3],
    /// The most threads of a workgroup along each axis.
    pub workgroup_size: [u32; 3],
    /// The most threads of a workgroup in all.
    pub workgroup_threads: u32,
    /// The most bytes of memory that they share.
    pub workgroup_memory: u32,
    /// The most storage buffers of a shader.
    pub storage_buffers: u32,
    /// The most bytes that are bound as one storage buffer.
    pub storage_bytes: u32,
    /// The most uniform buffers of a shader.
    pub uniform_buffers: u32,
    /// The most bytes that are bound as one uniform buffer.
    pub uniform_bytes: u32,
    /// The most bytes of push constants.
    pub push_constant_bytes: u32,
    /// The most descriptor sets.
    pub sets: u32,
    /// What is bound of a buffer starts at a multiple of this many bytes.
    pub alignment: u64,
}

const SUBGROUP_CAPABILITIES: [(vk::SubgroupFeatureFlags, &str); 8] = [
    (vk::SubgroupFeatureFlags::BASIC, "GroupNonUniform"),
    (vk::SubgroupFeatureFlags::VOTE, "GroupNonUniformVote"),
    (vk::SubgroupFeatureFlags::ARITHMETIC, "GroupNonUniformArithmetic"),
    (vk::SubgroupFeatureFlags::BALLOT, "GroupNonUniformBallot"),
    (vk::SubgroupFeatureFlags::SHUFFLE, "GroupNonUniformShuffle"),
    (vk::SubgroupFeatureFlags::SHUFFLE_RELATIVE, "GroupNonUniformShuffleRelative"),
    (vk::SubgroupFeatureFlags::CLUSTERED, "GroupNonUniformClustered"),
    (vk::SubgroupFeatureFlags::QUAD, "GroupNonUniformQuad"),
];

impl DeviceInfo {
    pub(crate) fn of(
        instance: &Instance,
        device: vk::PhysicalDevice,
        features: &Features,
    ) -> Result<Self> {
        let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
        let mut floats = vk::PhysicalDeviceFloatControlsProperties::default();
        let mut control = vk::PhysicalDeviceSubgroupSizeControlProperties::default();
        let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups);
        if features.version >= vk::API_VERSION_1_2 {
            chain = chain.push_next(&mut floats);
        }
        if features.controls_subgroup_size() {
            chain = chain.push_next(&mut control);
        }
        // SAFETY: the device is one of this instance, and its version defines all of the chain.
        let memory = unsafe {
            instance.raw.get_physical_device_properties2(device, &mut chain);
            instance.raw.get_physical_device_memory_properties(device)
        };
        let properties = chain.properties;

        let mut capabilities: Vec<_> = features.capabilities().collect();
        let offered =
            SUBGROUP_CAPABILITIES.iter().filter(|it| subgroups.supported_operations.contains(it.0));
        capabilities.extend(offered.map(|it| it.1));
        if floats.shader_signed_zero_inf_nan_preserve_float32 == vk::TRUE {
            capabilities.push("SignedZeroInfNanPreserve");
        }
        let mut subgroup_sizes = subgroups.subgroup_size..=subgroups.subgroup_size;
        if control.required_subgroup_size_stages.contains(vk::ShaderStageFlags::COMPUTE) {
            subgroup_sizes = control.min_subgroup_size..=control.max_subgroup_size;
        }
        let heaps = memory.memory_heaps_as_slice().iter();
        let own = heaps.filter(|it| it.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
        let mut extensions = Vec::new();
        if features.extensions.contains(&khr::shader_non_semantic_info::NAME) {
            extensions.push("SPV_KHR_non_semantic_info");
        }
        let mut matrix_products = Vec::new();
        if features.extensions.contains(&khr::cooperative_matrix::NAME) {
            matrix_products = MatrixProduct::all(instance, device)?;
        }
        Ok(Self {
            name: properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into(),
            kind: match properties.device_type {
                vk::PhysicalDeviceType::DISCRETE_GPU => DeviceKind::Discrete,
                vk::PhysicalDeviceType::INTEGRATED_GPU => DeviceKind::Integrated,
                vk::PhysicalDeviceType::CPU => DeviceKind::Cpu,
                _ => DeviceKind::Other,
            },
            version: (
                vk::api_version_major(features.version),
                vk::api_version_minor(features.version),
            ),
            memory: own.map(|it| it.size).max().unwrap_or(0),
            subgroup_size: subgroups.subgroup_size,
            subgroup_sizes,
            capabilities,
            extensions,
            matrix_products,
            limits: DeviceLimits::of(&properties.limits),
        })
    }
}

impl MatrixProduct {
    /// Vulkan's types of component, by their numbers.
    const ELEMENTS: [&str; 11] =
        ["f16", "f32", "f64", "si8", "si16", "si32", "si64", "ui8", "ui16", "ui32", "ui64"];

    fn all(instance: &Instance, device: vk::PhysicalDevice) -> Result<Vec<Self>> {
        let extension = khr::cooperative_matrix::Instance::new(&instance.entry, &instance.raw);
        // SAFETY: the device is one of this instance, and has the extension.
        let all = unsafe { extension.get_physical_device_cooperative_matrix_properties(device) }?;
        let plain = all.iter().filter(|it| {
            it.scope == vk::ScopeKHR::SUBGROUP
                && it.c_type == it.result_type
                && it.saturating_accumulation == vk::FALSE
        });
        let products = plain.filter_map(|it| {
            let [a, b, c] = [it.a_type, it.b_type, it.c_type]
                .map(|ty| Self::ELEMENTS.get(ty.as_raw() as usize));
            Some(Self { sizes: [it.m_size, it.n_size, it.k_size], elements: [*a?, *b?, *c?] })
        });
        Ok(products.collect())
    }
}

/// `16x8x16 f16*f16+f32`
impl fmt::Display for MatrixProduct {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { sizes: [m, n, k], elements: [a, b, c] } = self;
        write!(f, "{m}x{n}x{k} {a}*{b}+{c}")
    }
}

impl DeviceLimits {
    fn of(limits: &vk::PhysicalDeviceLimits) -> Self {
        Self {
            workgroups: limits.max_compute_work_group_count,
            workgroup_size: limits.max_compute_work_group_size,
            workgroup_threads: limits.max_compute_work_group_invocations,
            workgroup_memory: limits.max_compute_shared_memory_size,
            storage_buffers: limits.max_per_stage_descriptor_storage_buffers,
            storage_bytes: limits.max_storage_buffer_range,
            uniform_buffers: limits.max_per_stage_descriptor_uniform_buffers,
            uniform_bytes: limits.max_uniform_buffer_range,
            push_constant_bytes: limits.max_push_constants_size,
            sets: limits.max_bound_descriptor_sets,
            alignment: limits
                .min_storage_buffer_offset_alignment
                .max(limits.min_uniform_buffer_offset_alignment),
        }
    }
}

/// `llvmpipe: CPU, Vulkan 1.3, 2048 MiB, subgroups of 8`
impl fmt::Display for DeviceInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, version: (major, minor), subgroup_size, .. } = self;
        let kind = match self.kind {
            DeviceKind::Discrete => "discrete GPU",
            DeviceKind::Integrated => "integrated GPU",
            DeviceKind::Other => "other",
            DeviceKind::Cpu => "CPU",
        };
        let memory = self.memory >> 20;
        write!(
            f,
            "{name}: {kind}, Vulkan {major}.{minor}, {memory} MiB, subgroups of {subgroup_size}"
        )
    }
}
