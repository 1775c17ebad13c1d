//! What only some execution models or modes can do.

use super::entry_points::Entry;
use super::index::Index;
use super::modes::INTERLOCKS;
use super::{Check, one_of, require};
use crate::ExecutionMode::{self, *};
use crate::ExecutionModel::{self, *};
use crate::{MemoryModel, StorageClass, Version, opcode as op};

type Models = &'static [ExecutionModel];

const DERIVING: Models = &[Fragment, GLCompute, TaskNV, MeshNV, TaskEXT, MeshEXT];
const TRACING: Models = &[RayGenerationKHR, ClosestHitKHR, MissKHR];
const CALLING: Models = &[RayGenerationKHR, ClosestHitKHR, MissKHR, CallableKHR];
const WITH_WORKGROUPS: Models = &[TessellationControl, GLCompute, TaskNV, MeshNV, TaskEXT, MeshEXT];
pub(super) const COMPUTE_LIKE: Models = &[GLCompute, TaskNV, MeshNV, TaskEXT, MeshEXT];
pub(super) const RAY_STAGES: Models =
    &[RayGenerationKHR, IntersectionKHR, AnyHitKHR, ClosestHitKHR, MissKHR, CallableKHR];

/// What an instruction asks of the entry points that reach it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Limit {
    /// It has this opcode, for which there are [models](models_of).
    Instruction(u32),
    /// It interpolates, or reads an attachment.
    Fragment,
    HitAttributeWrite,
    /// It sets so many vertices and primitives, where zero is also any unknown number.
    MeshOutputs(u32, u32),
    /// Invocations meet here where no construct says so.
    NoMaximalReconvergence,
    /// It has a decoration that `FPFastMathDefault` replaces.
    NoFastMathDefault,

    // The rest are Vulkan's.
    OutputRead,
    WorkgroupBarrier,
    WorkgroupExecution,
    WorkgroupMemory,
    ShaderCallMemory,
}

/// The execution models that have an instruction, unless all do.
pub(super) fn models_of(code: u32, version: Version) -> Option<Models> {
    Some(match code {
        op::Kill
        | op::TerminateInvocation
        | op::DemoteToHelperInvocation
        | op::IsHelperInvocationEXT
        | op::ColorAttachmentReadEXT..=op::StencilAttachmentReadEXT
        | op::BeginInvocationInterlockEXT
        | op::EndInvocationInterlockEXT => &[Fragment],
        op::EmitVertex..=op::EndStreamPrimitive => &[Geometry],
        op::EmitMeshTasksEXT => &[TaskEXT],
        op::SetMeshOutputsEXT => &[MeshEXT],
        op::ControlBarrier if version < Version::V1_3 => {
            &[TessellationControl, GLCompute, Kernel, TaskNV, MeshNV]
        }
        op::DPdx..=op::FwidthCoarse
        | op::ImageQueryLod
        | op::ImageSampleImplicitLod
        | op::ImageSampleDrefImplicitLod
        | op::ImageSampleProjImplicitLod
        | op::ImageSampleProjDrefImplicitLod
        | op::ImageSparseSampleImplicitLod
        | op::ImageSparseSampleDrefImplicitLod => DERIVING,
        op::IgnoreIntersectionKHR | op::TerminateRayKHR => &[AnyHitKHR],
        op::ReportIntersectionKHR => &[IntersectionKHR],
        op::ExecuteCallableKHR => CALLING,
        op::ReorderThreadWithHitObjectNV
        | op::ReorderThreadWithHintNV
        | op::HitObjectReorderExecuteShaderEXT..=op::HitObjectTraceMotionReorderExecuteEXT
        | op::ReorderThreadWithHintEXT
        | op::ReorderThreadWithHitObjectEXT => &[RayGenerationKHR],
        op::TraceRayKHR
        | op::HitObjectRecordHitMotionNV..=op::HitObjectIsMissNV
        | op::HitObjectRecordFromQueryEXT..=op::HitObjectSetShaderBindingTableRecordIndexEXT
        | op::HitObjectTraceRayEXT..=op::HitObjectGetRayTMaxEXT
        | op::HitObjectGetClusterIdNV..=op::HitObjectIsMissEXT
        | op::HitObjectGetSpherePositionNV..=op::HitObjectIsLSSHitNV => TRACING,
        _ => return None,
    })
}

impl Index<'_> {
    pub fn check_limit(&self, limit: Limit, entry: &Entry<'_>) -> Check {
        let (model, mode) = (entry.model, |mode| self.mode(entry.function, mode));
        let need_mode = |modes: &[ExecutionMode]| {
            let has_one = modes.iter().any(|&it| mode(it).is_some());
            require!(has_one, "needs {entry} to have execution mode {}", one_of(modes));
            Ok(())
        };
        match limit {
            Limit::Instruction(code) => {
                let models = models_of(code, self.features.version()).unwrap_or_default();
                entry.need_model(models)?;
                if models == DERIVING && model != Fragment {
                    need_mode(&[DerivativeGroupQuadsNV, DerivativeGroupLinearNV])?;
                } else if matches!(
                    code,
                    op::BeginInvocationInterlockEXT | op::EndInvocationInterlockEXT
                ) {
                    need_mode(INTERLOCKS)?;
                }
            }
            Limit::Fragment => entry.need_model(&[Fragment])?,
            Limit::HitAttributeWrite => {
                let can_write = !matches!(model, AnyHitKHR | ClosestHitKHR);
                require_by!(
                    self,
                    "HitAttributeKHR-04703",
                    can_write,
                    "cannot write a hit attribute in {entry}"
                );
            }
            Limit::MeshOutputs(vertices, primitives) => {
                for (count, most) in [(vertices, OutputVertices), (primitives, OutputPrimitivesEXT)]
                {
                    let fits = mode(most).is_none_or(|most| count <= most.word(2));
                    require!(
                        fits,
                        "sets {count} outputs, which is more than the {most:?} of {entry}"
                    );
                }
            }
            Limit::NoMaximalReconvergence => {
                require!(
                    mode(MaximallyReconvergesKHR).is_none(),
                    "is where branches meet outside a construct, but {entry} is MaximallyReconvergesKHR"
                );
            }
            Limit::NoFastMathDefault => {
                require!(
                    mode(FPFastMathDefault).is_none(),
                    "cannot be NoContraction or Fast, since {entry} has FPFastMathDefault"
                );
            }
            Limit::OutputRead => {
                require_by!(
                    self,
                    "MeshEXT-07107",
                    model != MeshEXT,
                    "cannot read an output in {entry}"
                );
            }
            Limit::WorkgroupBarrier | Limit::WorkgroupExecution => {
                let vuid = if limit == Limit::WorkgroupBarrier {
                    "OpControlBarrier-04682"
                } else {
                    "None-04637"
                };
                let check = entry.need_model(WITH_WORKGROUPS);
                check.map_err(|why| self.cite(vuid, format!("of a workgroup {why}")))?;
            }
            Limit::WorkgroupMemory => {
                let check = entry.need_model(WITH_WORKGROUPS);
                check.map_err(|why| {
                    self.cite("None-07321", format!("with scope Workgroup {why}"))
                })?;
                require_by!(
                    self,
                    "ExecutionModel-07320",
                    model != TessellationControl
                        || self.features.memory_model != Some(MemoryModel::GLSL450),
                    "with scope Workgroup in {entry} needs the Vulkan memory model"
                );
            }
            Limit::ShaderCallMemory => {
                let check = entry.need_model(RAY_STAGES);
                check.map_err(|why| {
                    self.cite("None-04640", format!("with scope ShaderCallKHR {why}"))
                })?;
            }
        }
        Ok(())
    }

    /// Requires that an entry point has the `storage` class of a variable that it uses.
    pub fn check_storage_use(&self, storage: StorageClass, entry: &Entry<'_>) -> Check {
        use StorageClass::*;
        let (models, vuid): (Models, _) = match storage {
            CallableDataKHR => (CALLING, Some("CallableDataKHR-04704")),
            IncomingCallableDataKHR => (&[CallableKHR], Some("IncomingCallableDataKHR-04705")),
            RayPayloadKHR => (TRACING, Some("RayPayloadKHR-04698")),
            IncomingRayPayloadKHR => {
                (&[AnyHitKHR, ClosestHitKHR, MissKHR], Some("IncomingRayPayloadKHR-04699"))
            }
            HitAttributeKHR => {
                (&[IntersectionKHR, AnyHitKHR, ClosestHitKHR], Some("HitAttributeKHR-04701"))
            }
            ShaderRecordBufferKHR => (RAY_STAGES, Some("ShaderRecordBufferKHR-07119")),
            HitObjectAttributeNV | HitObjectAttributeEXT => (TRACING, None),
            TaskPayloadWorkgroupEXT => (&[TaskEXT, MeshEXT], None),
            _ if !self.is_vulkan() => return Ok(()),
            Workgroup => (COMPUTE_LIKE, Some("None-04645")),
            TileImageEXT => (&[Fragment], Some("None-08720")),
            Output if entry.model == GLCompute || RAY_STAGES.contains(&entry.model) => {
                return Err(
                    self.cite("None-04644", format!("of an output cannot be used by {entry}"))
                );
            }
            _ => return Ok(()),
        };
        entry.need_model(models).map_err(|why| {
            let message = format!("in storage class {storage:?} {why}");
            if let Some(vuid) = vuid { self.cite(vuid, message) } else { message }
        })
    }
}
