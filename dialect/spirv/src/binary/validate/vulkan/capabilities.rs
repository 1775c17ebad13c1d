//! The capabilities that each Vulkan has.

use tessir_engine::Enum;

use crate::Capability::{self, *};
use crate::binary::validate::Environment::{self, *};
use crate::binary::validate::index::Index;
use crate::binary::words::Instruction;
use crate::grammar::Kind;
use crate::typing::{Check, require};

/// The first Vulkan whose devices can have `capability` without an extension.
#[rustfmt::skip]
fn first_with(capability: Capability) -> Option<Environment> {
    Some(match capability {
        Matrix | Shader | Geometry | Tessellation | Float16 | Float64 | Int8 | Int16 | Int64
        | Int64Atomics | TessellationPointSize | GeometryPointSize | ImageGatherExtended
        | StorageImageMultisample | UniformBufferArrayDynamicIndexing
        | SampledImageArrayDynamicIndexing | StorageBufferArrayDynamicIndexing
        | StorageImageArrayDynamicIndexing | ClipDistance | CullDistance | ImageCubeArray
        | SampleRateShading | InputAttachment | SparseResidency | MinLod | Sampled1D | Image1D
        | SampledCubeArray | SampledBuffer | ImageBuffer | ImageMSArray
        | StorageImageExtendedFormats | ImageQuery | DerivativeControl | InterpolationFunction
        | TransformFeedback | GeometryStreams | StorageImageReadWithoutFormat
        | StorageImageWriteWithoutFormat | MultiViewport => Vulkan1_0,

        GroupNonUniform | GroupNonUniformVote | GroupNonUniformArithmetic | GroupNonUniformBallot
        | GroupNonUniformShuffle | GroupNonUniformShuffleRelative | GroupNonUniformClustered
        | GroupNonUniformQuad | DrawParameters | StorageBuffer16BitAccess | StorageUniform16
        | StoragePushConstant16 | StorageInputOutput16 | DeviceGroup | MultiView
        | VariablePointersStorageBuffer | VariablePointers => Vulkan1_1,

        DenormPreserve | DenormFlushToZero | SignedZeroInfNanPreserve | RoundingModeRTE
        | RoundingModeRTZ => Vulkan1_1Spirv1_4,

        ShaderLayer | ShaderViewportIndex | StorageBuffer8BitAccess
        | UniformAndStorageBuffer8BitAccess | StoragePushConstant8 | ShaderNonUniform
        | RuntimeDescriptorArray | InputAttachmentArrayDynamicIndexing
        | UniformTexelBufferArrayDynamicIndexing | StorageTexelBufferArrayDynamicIndexing
        | UniformBufferArrayNonUniformIndexing | SampledImageArrayNonUniformIndexing
        | StorageBufferArrayNonUniformIndexing | StorageImageArrayNonUniformIndexing
        | InputAttachmentArrayNonUniformIndexing | UniformTexelBufferArrayNonUniformIndexing
        | StorageTexelBufferArrayNonUniformIndexing | VulkanMemoryModel
        | VulkanMemoryModelDeviceScope | PhysicalStorageBufferAddresses => Vulkan1_2,

        DemoteToHelperInvocation | DotProduct | DotProductInputAll | DotProductInput4x8Bit
        | DotProductInput4x8BitPacked => Vulkan1_3,
        _ => return None,
    })
}

impl Index<'_> {
    pub(super) fn check_vulkan_capability(&self, inst: Instruction<'_>) -> Check {
        let Some(capability) = inst.case::<Capability>(0) else { return Ok(()) };
        let environment = self.options.environment;
        let extensions =
            Kind::Capability.enumerant(capability.bits()).map(|it| it.needs.extensions);
        require!(
            first_with(capability).is_some_and(|first| first <= environment)
                || self.features.has_any_extension(extensions.unwrap_or_default()),
            "{capability:?} is not in {environment}"
        );
        Ok(())
    }
}
