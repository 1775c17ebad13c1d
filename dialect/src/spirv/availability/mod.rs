//! What ops, types and enum values need of a target.

mod sets;

pub use sets::{Feature, FeatureSet};

use super::{Extension, Version};

/// The first version in which a module can declare `extension`.
pub fn first_version_with(extension: Extension) -> Version {
    use Extension::*;
    match extension {
        SPV_KHR_vulkan_memory_model => Version::V1_3,
        SPV_EXT_mesh_shader => Version::V1_4,
        _ => Version::V1_0,
    }
}
