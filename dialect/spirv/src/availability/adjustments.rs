//! What the grammar does not say, and where the dialect follows MLIR instead of it.

use super::{Declared, Feature};
use crate::Capability::{self, *};
use crate::Extension::{self, *};
use crate::Version::{self, *};
use crate::grammar::{Enumerant, ExtendedSet, Instruction, Kind, Needs};
use crate::{BuiltIn, Dim, GroupOperation, opcode as op};
use tessir_engine::Enum;

/// What an instruction needs.
pub(super) fn instruction(entry: &Instruction) -> Needs {
    let needs = entry.needs;
    match entry.opcode {
        // The grammar leaves an instruction's extension to its capability.
        op::ConstantCompositeReplicateEXT
        | op::SpecConstantCompositeReplicateEXT
        | op::EmitMeshTasksEXT
        | op::SetMeshOutputsEXT
        | op::ControlBarrierArriveINTEL
        | op::ControlBarrierWaitINTEL
        | op::ConvertBF16ToFINTEL
        | op::ConvertFToBF16INTEL
        | op::RoundFToTF32INTEL
        | op::SubgroupBlockReadINTEL
        | op::SubgroupBlockWriteINTEL
        | op::CooperativeMatrixLoadKHR..=op::CooperativeMatrixLengthKHR => {
            Needs { extensions: declaration(needs.capabilities[0]).extensions, ..needs }
        }
        op::GraphConstantARM..=op::GraphEndARM => {
            Needs { extensions: declaration(GraphARM).extensions, ..needs }
        }
        op::GroupNonUniformRotateKHR => Needs { since: Some(V1_3), ..needs },
        // MLIR's lowerings make it for any target, so its capability is among the details.
        op::IsFinite => Needs::NOTHING,
        code if needs.capabilities.is_empty() => match ExtendedSet::split(code) {
            Some((ExtendedSet::Gl, _)) => Needs { capabilities: &[Shader], ..needs },
            Some((ExtendedSet::Cl, _)) => Needs { capabilities: &[Kernel], ..needs },
            None => needs,
        },
        _ => needs,
    }
}

/// What a value of an enum needs.
pub(super) fn enumerant(kind: Kind, enumerant: &Enumerant) -> Needs {
    let Enumerant { value, needs, .. } = *enumerant;
    let capabilities: &[Capability] = match kind {
        Kind::Capability => &[],
        // The wider capability comes first, so that an image can be written where the target can.
        Kind::Dim => match Dim::from_bits(value) {
            Some(Dim::Dim1D) => &[Image1D, Sampled1D],
            Some(Dim::Dim2D) => &[ImageMSArray, Kernel, Shader],
            Some(Dim::Cube) => &[ImageCubeArray, Shader],
            Some(Dim::Rect) => &[ImageRect, SampledRect],
            Some(Dim::Buffer) => &[ImageBuffer, SampledBuffer],
            _ => needs.capabilities,
        },
        _ => needs.capabilities,
    };
    Needs { capabilities, ..needs }
}

/// What a module that has `declared` this much needs where it uses an instruction.
pub(super) fn instruction_in_module(entry: &Instruction, declared: &Declared) -> Needs {
    let needs = entry.needs;
    let amd_groups = op::GroupIAddNonUniformAMD..=op::GroupSMaxNonUniformAMD;
    if amd_groups.contains(&entry.opcode) && declared.has_extension(SPV_AMD_shader_ballot) {
        Needs::NOTHING
    } else if needs.capabilities.is_empty() || entry.opcode == op::TerminateInvocation {
        needs
    } else {
        // The declaration of the capability answers for the first version and the extension.
        Needs { until: needs.until, capabilities: needs.capabilities, ..Needs::NOTHING }
    }
}

/// What a module that has `declared` this much needs where it uses a value of an enum.
pub(super) fn enumerant_in_module(kind: Kind, enumerant: &Enumerant, declared: &Declared) -> Needs {
    let Enumerant { value, needs, .. } = *enumerant;
    let is_free = match kind {
        // These need their capability only where they are read or written.
        Kind::BuiltIn => matches!(
            BuiltIn::from_bits(value),
            Some(BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance)
        ),
        Kind::GroupOperation => {
            value <= GroupOperation::ExclusiveScan.bits()
                && declared.has_extension(SPV_AMD_shader_ballot)
        }
        Kind::Capability => true,
        _ => false,
    };
    if is_free { Needs { capabilities: &[], ..needs } } else { needs }
}

/// The capabilities that a module declares by declaring `capability`, not counting what those imply.
pub(super) fn implied_in_module(capability: Capability) -> &'static [Capability] {
    declaration(capability).capabilities
}

fn declaration(capability: Capability) -> &'static Needs {
    &Kind::Capability.info().enumerants[capability.position()].needs
}

/// The capabilities that a target with `capability` also has, not counting what those imply.
pub fn implied_by(capability: Capability) -> &'static [Capability] {
    match capability {
        GraphARM => &[TensorsARM],
        TensorsARM => &[Int8],
        StorageTensorArrayDynamicIndexingEXT => &[TensorsARM, Shader],
        StorageTensorArrayNonUniformIndexingEXT => &[TensorsARM, ShaderNonUniform],
        ShaderClockKHR | IntegerFunctions2INTEL => &[Shader],
        _ => implied_in_module(capability),
    }
}

/// The extensions that are part of `version`.
pub fn extensions_in(version: Version) -> impl Iterator<Item = Extension> {
    const ADOPTED: &[(Version, &[Extension])] = &[
        (
            V1_3,
            &[
                SPV_KHR_16bit_storage,
                SPV_KHR_device_group,
                SPV_KHR_multiview,
                SPV_KHR_shader_draw_parameters,
                SPV_KHR_storage_buffer_storage_class,
                SPV_KHR_variable_pointers,
            ],
        ),
        (
            V1_4,
            &[
                SPV_GOOGLE_decorate_string,
                SPV_GOOGLE_hlsl_functionality1,
                SPV_KHR_float_controls,
                SPV_KHR_no_integer_wrap_decoration,
            ],
        ),
        (
            V1_5,
            &[
                SPV_EXT_descriptor_indexing,
                SPV_EXT_physical_storage_buffer,
                SPV_EXT_shader_viewport_index_layer,
                SPV_KHR_8bit_storage,
                SPV_KHR_physical_storage_buffer,
                SPV_KHR_vulkan_memory_model,
            ],
        ),
        (
            V1_6,
            &[
                SPV_EXT_demote_to_helper_invocation,
                SPV_KHR_integer_dot_product,
                SPV_KHR_non_semantic_info,
                SPV_KHR_terminate_invocation,
            ],
        ),
    ];
    ADOPTED.iter().filter(move |entry| entry.0 <= version).flat_map(|entry| entry.1).copied()
}

/// The first version in which a module can declare `extension`.
pub fn first_version_with(extension: Extension) -> Version {
    match extension {
        SPV_KHR_vulkan_memory_model | SPV_QCOM_cooperative_matrix_conversion => V1_3,
        SPV_EXT_mesh_shader
        | SPV_EXT_shader_invocation_reorder
        | SPV_KHR_workgroup_memory_explicit_layout
        | SPV_NV_cluster_acceleration_structure
        | SPV_NV_linear_swept_spheres
        | SPV_NV_shader_invocation_reorder
        | SPV_QCOM_image_processing
        | SPV_QCOM_image_processing2 => V1_4,
        _ => V1_0,
    }
}

/// The version that MLIR gives a module with `capability`, though an extension provides it in
/// earlier ones.
pub fn usual_version_with(capability: Capability) -> Version {
    match declaration(capability).extensions {
        [SPV_KHR_cooperative_matrix] => V1_6,
        [SPV_KHR_vulkan_memory_model | SPV_EXT_descriptor_indexing] => V1_5,
        [SPV_KHR_integer_dot_product | SPV_EXT_demote_to_helper_invocation] => V1_6,
        _ => V1_0,
    }
}
