//! Vulkan's rules for models, modes, decorations and types.

use tessir_engine::Enum;

use crate::Capability::{BindlessTextureNV, DescriptorHeapEXT, WorkgroupMemoryExplicitLayoutKHR};
use crate::StorageClass::{self, *};
use crate::binary::validate::Environment;
use crate::binary::validate::decorations::{Applied, WHOLE};
use crate::binary::validate::index::Index;
use crate::binary::validate::shapes::{Holds, Shape};
use crate::binary::words::Instruction;
use crate::typing::{Check, require};
use crate::{AddressingModel, Decoration, ExecutionMode, FPRoundingMode, opcode as op};

impl Index<'_> {
    pub(super) fn check_vulkan_mode(&self, inst: Instruction<'_>) -> Check {
        if inst.code() == op::MemoryModel {
            require_by!(
                self,
                "None-04635",
                matches!(
                    inst.case(0),
                    Some(AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64)
                ),
                "needs addressing model Logical or PhysicalStorageBuffer64"
            );
        }
        let is_mode = matches!(inst.code(), op::ExecutionMode | op::ExecutionModeId);
        let Some(mode) = inst.case(1).filter(|_| is_mode) else { return Ok(()) };
        let is_of_mesh = self.features.has(crate::Capability::MeshShadingEXT);
        let (vuid, why) = match mode {
            ExecutionMode::OriginLowerLeft => ("OriginLowerLeft-04653", "is not in Vulkan"),
            ExecutionMode::PixelCenterInteger => ("PixelCenterInteger-04654", "is not in Vulkan"),
            ExecutionMode::OutputVertices if is_of_mesh && inst.word(2) == 0 => {
                ("MeshEXT-07330", "cannot be zero")
            }
            ExecutionMode::OutputPrimitivesEXT if is_of_mesh && inst.word(2) == 0 => {
                ("MeshEXT-07331", "cannot be zero")
            }
            ExecutionMode::LocalSizeId
                if self.options.environment < Environment::Vulkan1_3
                    && !self.options.allow_localsizeid =>
            {
                ("RuntimeSpirv-LocalSizeId-06434", "needs vulkan1.3, or the feature maintenance4")
            }
            _ => return Ok(()),
        };
        Err(self.cite(vuid, format!("{mode:?} {why}")))
    }

    pub(super) fn check_vulkan_decoration(&self, inst: Instruction<'_>) -> Check {
        let Some(applied) = Applied::of(inst) else { return Ok(()) };
        let Applied { target, decoration, member, value, .. } = applied;
        let check = || match decoration {
            Decoration::GLSLShared | Decoration::GLSLPacked => {
                Err(self.cite("GLSLShared-04669", "is not in Vulkan".into()))
            }
            Decoration::FPRoundingMode if value > FPRoundingMode::RTZ.bits() => {
                Err(self.cite("FPRoundingMode-04675", "must be RTE or RTZ".into()))
            }
            Decoration::Component if self.source(target).code() != op::DecorationGroup => {
                self.check_component(self.decorated_type(target, member), value)
            }
            _ => match self.shape(target).storage {
                Some(storage) if member == WHOLE => {
                    self.check_decorated_storage(decoration, storage)
                }
                _ => Ok(()),
            },
        };
        check().map_err(|why| format!("{decoration:?} {why}"))
    }

    /// The type of the data that a decoration of `target`, or of its `member`, is about.
    pub(super) fn decorated_type(&self, target: u32, member: u32) -> &Shape {
        match self.shape(target) {
            shape if member != WHOLE => {
                self.shape(self.members(shape).get(member as usize).copied().unwrap_or(0))
            }
            shape if shape.is_pointer() => self.pointee_of(target),
            shape => shape,
        }
    }

    fn check_decorated_storage(&self, decoration: Decoration, storage: StorageClass) -> Check {
        use Decoration::{Binding, Centroid, DescriptorSet, Flat, NoPerspective, Sample};
        let is_interface = matches!(storage, Input | Output);
        let (fits, vuid) = match decoration {
            Decoration::Location => (
                is_interface
                    || (CallableDataKHR..=ShaderRecordBufferKHR).contains(&storage)
                    || matches!(
                        storage,
                        HitObjectAttributeNV | HitObjectAttributeEXT | TileImageEXT
                    ),
                "Location-06672",
            ),
            Binding | DescriptorSet => (
                matches!(storage, Uniform | UniformConstant | StorageBuffer | TileAttachmentQCOM),
                "DescriptorSet-06491",
            ),
            Decoration::InputAttachmentIndex => {
                (storage == UniformConstant, "InputAttachmentIndex-06678")
            }
            Flat | NoPerspective | Centroid | Sample => (is_interface, "Flat-04670"),
            Decoration::Invariant => (is_interface, "Invariant-04677"),
            Decoration::PerVertexKHR => (storage == Input, "PerVertexKHR-06777"),
            Decoration::Index => {
                require!(storage == Output, "cannot be in storage class {storage:?}");
                return Ok(());
            }
            _ => return Ok(()),
        };
        require_by!(self, vuid, fits, "cannot be in storage class {storage:?}");
        Ok(())
    }

    /// Requires that a value of `ty` fits in a location from `component` on.
    fn check_component(&self, ty: &Shape, component: u32) -> Check {
        let ty = self.without_arrays(ty.id);
        let is_numbers = self.shape(ty.component()).is_number() && !ty.is_cooperative();
        require_by!(self, "Component-10583", is_numbers, "needs a scalar or a vector of numbers");
        require_by!(self, "Component-04920", component <= 3, "can be at most 3");
        if ty.width == 64 {
            require_by!(
                self,
                "Component-07703",
                ty.count <= 2,
                "needs at most two numbers of 64 bits"
            );
            require_by!(
                self,
                "Component-04923",
                component.is_multiple_of(2),
                "of 64-bit numbers must be 0 or 2"
            );
        }
        let (vuid, each) =
            if ty.width == 64 { ("Component-04922", 2) } else { ("Component-04921", 1) };
        let fits = ty.count.saturating_mul(each) <= 4 - component;
        require_by!(self, vuid, fits, "{component} leaves no room for the vector in its location");
        Ok(())
    }

    pub(super) fn check_vulkan_type(&self, inst: Instruction<'_>) -> Check {
        let shape = self.shape(inst.word(0));
        let storage = shape.storage.unwrap_or_default();
        match inst.code() {
            op::TypeArray | op::TypeRuntimeArray => {
                let is_sized = self.shape(shape.element).code != op::TypeRuntimeArray;
                require_by!(
                    self,
                    "OpTypeRuntimeArray-04680",
                    is_sized,
                    "cannot hold runtime arrays"
                );
            }
            op::TypeStruct => self.check_vulkan_struct(shape)?,
            op::TypeForwardPointer => {
                require_by!(
                    self,
                    "OpTypeForwardPointer-04711",
                    storage == PhysicalStorageBuffer,
                    "needs storage class PhysicalStorageBuffer"
                );
            }
            op::TypePointer => {
                let is_foreign = matches!(
                    storage,
                    CrossWorkgroup
                        | Generic
                        | AtomicCounter
                        | CodeSectionINTEL
                        | DeviceOnlyINTEL
                        | HostOnlyINTEL
                );
                require_by!(
                    self,
                    "None-04643",
                    !is_foreign,
                    "has storage class {storage:?}, which is not in Vulkan"
                );
            }
            op::TypeUntypedPointerKHR => {
                let is_laid_out = match storage {
                    StorageBuffer | Uniform | PushConstant | PhysicalStorageBuffer => true,
                    Workgroup => self.features.has(WorkgroupMemoryExplicitLayoutKHR),
                    UniformConstant | Image => self.features.has(DescriptorHeapEXT),
                    _ => false,
                };
                require_by!(
                    self,
                    "OpTypeUntypedPointerKHR-11417",
                    is_laid_out,
                    "needs a storage class that has an explicit layout"
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn check_vulkan_struct(&self, shape: &Shape) -> Check {
        let is_unsized = |&ty: &u32| self.shape(ty).code == op::TypeRuntimeArray;
        if let Some(position) = self.members(shape).iter().position(is_unsized) {
            require_by!(
                self,
                "OpTypeRuntimeArray-04680",
                position + 1 == self.members(shape).len() && shape.is_block,
                "can have a runtime array only as the last member of a block"
            );
        }
        let has_handles = self.features.has_any(&[BindlessTextureNV, DescriptorHeapEXT]);
        let is_opaque = shape.holds.has(Holds::OPAQUE | Holds::HANDLE);
        require_by!(
            self,
            "None-04667",
            !is_opaque || has_handles || self.options.before_hlsl_legalization,
            "cannot hold an image, a sampler or another opaque type"
        );
        Ok(())
    }
}
