//! What a device offers beyond the least, and what shaders can do with that.

use std::ffi::CStr;
use std::ptr;

use ash::{ext, khr, vk};

use crate::Result;
use crate::instance::Instance;

/// The extensions that are turned on where a device has them.
const WANTED: [&CStr; 4] = [
    ext::shader_atomic_float::NAME,
    khr::cooperative_matrix::NAME,
    khr::portability_subset::NAME,
    khr::shader_non_semantic_info::NAME,
];

/// The features that a device is opened with. Those of a later version than its own are all off.
#[derive(Default)]
pub(crate) struct Features {
    pub version: u32,
    pub extensions: Vec<&'static CStr>,
    base: vk::PhysicalDeviceFeatures,
    since_1_1: vk::PhysicalDeviceVulkan11Features<'static>,
    since_1_2: vk::PhysicalDeviceVulkan12Features<'static>,
    since_1_3: vk::PhysicalDeviceVulkan13Features<'static>,
    float_atomics: vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT<'static>,
    matrices: vk::PhysicalDeviceCooperativeMatrixFeaturesKHR<'static>,
}

impl Features {
    /// The latest version that anything here is used of.
    pub const NEWEST: u32 = vk::API_VERSION_1_3;

    /// All that a device has and that does not slow it down, unless it is older than Vulkan 1.1.
    pub fn of(instance: &Instance, device: vk::PhysicalDevice) -> Result<Option<Self>> {
        // SAFETY: the device is one of this instance.
        let (properties, offered) = unsafe {
            let properties = instance.raw.get_physical_device_properties(device);
            (properties, instance.raw.enumerate_device_extension_properties(device)?)
        };
        if properties.api_version < vk::API_VERSION_1_1 {
            return Ok(None);
        }
        let is_offered =
            |name: &&CStr| offered.iter().any(|it| it.extension_name_as_c_str() == Ok(name));
        let extensions = WANTED.into_iter().filter(is_offered).collect();
        let mut own = Self { version: properties.api_version, extensions, ..Self::default() };
        let mut chain = own.chain();
        // SAFETY: the chain has only what the device's version and extensions define.
        unsafe { instance.raw.get_physical_device_features2(device, &mut chain) };
        own.base = chain.features;

        // On a CPU, a kernel that went out of bounds would write to this process.
        if properties.device_type != vk::PhysicalDeviceType::CPU {
            own.base.robust_buffer_access = vk::FALSE;
        }
        own.since_1_1.protected_memory = vk::FALSE;
        own.since_1_2.buffer_device_address_capture_replay = vk::FALSE;
        own.since_1_2.buffer_device_address_multi_device = vk::FALSE;
        own.since_1_3.robust_image_access = vk::FALSE;
        own.matrices.cooperative_matrix_robust_buffer_access = vk::FALSE;
        Ok(Some(own))
    }

    /// The structures that apply to the device, linked as Vulkan reads and writes them.
    pub fn chain(&mut self) -> vk::PhysicalDeviceFeatures2<'_> {
        for next in [
            &mut self.since_1_1.p_next,
            &mut self.since_1_2.p_next,
            &mut self.since_1_3.p_next,
            &mut self.float_atomics.p_next,
            &mut self.matrices.p_next,
        ] {
            *next = ptr::null_mut();
        }
        let mut chain = vk::PhysicalDeviceFeatures2::default().features(self.base);
        if self.version >= vk::API_VERSION_1_2 {
            chain = chain.push_next(&mut self.since_1_1).push_next(&mut self.since_1_2);
        }
        if self.version >= vk::API_VERSION_1_3 {
            chain = chain.push_next(&mut self.since_1_3);
        }
        if self.extensions.contains(&ext::shader_atomic_float::NAME) {
            chain = chain.push_next(&mut self.float_atomics);
        }
        if self.extensions.contains(&khr::cooperative_matrix::NAME) {
            chain = chain.push_next(&mut self.matrices);
        }
        chain
    }

    /// Whether a pipeline can say how large its subgroups are.
    pub fn controls_subgroup_size(&self) -> bool {
        self.since_1_3.subgroup_size_control == vk::TRUE
    }

    /// The capabilities of SPIR-V that these features allow a compute shader, for all its memory.
    pub fn capabilities(&self) -> impl Iterator<Item = &'static str> {
        let Self {
            base, since_1_1, since_1_2, since_1_3, float_atomics: atomics, matrices, ..
        } = self;
        let all = [
            ("Float16", since_1_2.shader_float16),
            ("Float64", base.shader_float64),
            ("Int8", since_1_2.shader_int8),
            ("Int16", base.shader_int16),
            ("Int64", base.shader_int64),
            ("StorageBuffer8BitAccess", since_1_2.storage_buffer8_bit_access),
            ("StorageBuffer16BitAccess", since_1_1.storage_buffer16_bit_access),
            ("UniformAndStorageBuffer8BitAccess", since_1_2.uniform_and_storage_buffer8_bit_access),
            ("StorageUniform16", since_1_1.uniform_and_storage_buffer16_bit_access),
            ("StoragePushConstant8", since_1_2.storage_push_constant8),
            ("StoragePushConstant16", since_1_1.storage_push_constant16),
            ("VariablePointersStorageBuffer", since_1_1.variable_pointers_storage_buffer),
            ("VariablePointers", since_1_1.variable_pointers),
            ("VulkanMemoryModel", since_1_2.vulkan_memory_model),
            ("VulkanMemoryModelDeviceScope", since_1_2.vulkan_memory_model_device_scope),
            (
                "Int64Atomics",
                since_1_2.shader_buffer_int64_atomics & since_1_2.shader_shared_int64_atomics,
            ),
            (
                "AtomicFloat32AddEXT",
                atomics.shader_buffer_float32_atomic_add & atomics.shader_shared_float32_atomic_add,
            ),
            (
                "AtomicFloat64AddEXT",
                atomics.shader_buffer_float64_atomic_add & atomics.shader_shared_float64_atomic_add,
            ),
            ("DotProduct", since_1_3.shader_integer_dot_product),
            ("DotProductInput4x8BitPacked", since_1_3.shader_integer_dot_product),
            ("CooperativeMatrixKHR", matrices.cooperative_matrix),
        ];
        all.into_iter().filter(|it| it.1 == vk::TRUE).map(|it| it.0)
    }
}
