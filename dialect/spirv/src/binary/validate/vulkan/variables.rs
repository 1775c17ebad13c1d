//! What Vulkan lets each storage class hold.

use crate::Capability::{RuntimeDescriptorArray, WorkgroupMemoryExplicitLayoutKHR};
use crate::StorageClass::{self, *};
use crate::binary::validate::index::Index;
use crate::binary::validate::shapes::{Holds, Shape};
use crate::binary::validate::variables::initializer_of;
use crate::binary::words::Instruction;
use crate::typing::Check;
use crate::{BuiltIn, Capability, Decoration, Version, opcode as op};

impl Index<'_> {
    pub(super) fn check_vulkan_variable(&self, inst: Instruction<'_>) -> Check {
        let (id, storage) = (inst.word(1), inst.case(2).unwrap_or(Function));
        let pointee = self.pointee_of(id);
        if pointee.id == 0 {
            let vuid = if storage == UniformConstant {
                "OpUntypedVariableKHR-11347"
            } else {
                "OpUntypedVariableKHR-11167"
            };
            require_by!(
                self,
                vuid,
                self.is_heap(id),
                "needs the type of its data, unless it is a heap"
            );
            return Ok(());
        }
        self.check_resource_type(storage, pointee)?;
        self.check_runtime_arrays(storage, pointee)?;
        if let Some(initializer) = initializer_of(inst) {
            require_by!(
                self,
                "OpVariable-04651",
                matches!(storage, Output | Private | Function | Workgroup),
                "in storage class {storage:?} cannot have an initializer"
            );
            require_by!(
                self,
                "OpVariable-04734",
                storage != Workgroup || self.source(initializer).code() == op::ConstantNull,
                "in storage class Workgroup can have only OpConstantNull as its initializer"
            );
        }
        require_by!(
            self,
            "Invariant-04677",
            matches!(storage, Input | Output)
                || !self.decorations.has_member(pointee.id, Decoration::Invariant),
            "with an Invariant member must be an input or an output"
        );
        require_by!(
            self,
            "Type-12297",
            !pointee.holds.has(Holds::LONG_VECTOR)
                || matches!(
                    storage,
                    Function
                        | Private
                        | Workgroup
                        | StorageBuffer
                        | Uniform
                        | PushConstant
                        | ShaderRecordBufferKHR
                ),
            "in storage class {storage:?} cannot hold a vector of more than four components"
        );
        self.check_binding(id)?;
        self.check_implicit_layout(self.shape(id), pointee)
    }

    fn check_binding(&self, variable: u32) -> Check {
        let is_resource = matches!(
            self.shape(variable).storage,
            Some(UniformConstant | Uniform | StorageBuffer | TileAttachmentQCOM)
        );
        let is_bound = [Decoration::DescriptorSet, Decoration::Binding]
            .into_iter()
            .all(|it| self.decorations.has(variable, it));
        require_by!(
            self,
            "UniformConstant-06677",
            !is_resource || is_bound || self.is_heap(variable),
            "{} needs a DescriptorSet and a Binding",
            self.name_of(variable)
        );
        Ok(())
    }

    /// Whether `variable` is a heap of descriptors.
    fn is_heap(&self, variable: u32) -> bool {
        matches!(
            self.decorations.built_in(variable),
            Some(BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT)
        )
    }

    fn check_resource_type(&self, storage: StorageClass, pointee: &Shape) -> Check {
        let element = self.without_array(pointee);
        let has = |decoration| self.decorations.has(element.id, decoration);
        match storage {
            UniformConstant => {
                require_by!(
                    self,
                    "UniformConstant-04655",
                    element.is_descriptor(),
                    "in storage class UniformConstant needs an image, a sampler or another handle, or an array of them"
                );
            }
            PushConstant => {
                let is_struct = pointee.code == op::TypeStruct;
                require_by!(
                    self,
                    "PushConstant-06808",
                    is_struct,
                    "of push constants needs a struct"
                );
                require_by!(
                    self,
                    "PushConstant-06675",
                    has(Decoration::Block),
                    "of push constants needs a Block"
                );
            }
            Uniform | StorageBuffer => {
                let is_struct = element.code == op::TypeStruct;
                require_by!(
                    self,
                    "Uniform-06807",
                    is_struct,
                    "of a buffer needs a struct, or an array of them"
                );
                if storage == Uniform {
                    require_by!(
                        self,
                        "Uniform-06676",
                        element.is_block,
                        "of a buffer needs a Block or a BufferBlock"
                    );
                } else {
                    require_by!(
                        self,
                        "PushConstant-06675",
                        has(Decoration::Block),
                        "of a storage buffer needs a Block"
                    );
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn check_runtime_arrays(&self, storage: StorageClass, pointee: &Shape) -> Check {
        const VUID: &str = "OpTypeRuntimeArray-04680";
        if pointee.code == op::TypeRuntimeArray {
            let check = self.features.need_for("of a runtime array", &[RuntimeDescriptorArray]);
            check.map_err(|why| self.cite(VUID, why))?;
            let is_resource = matches!(storage, StorageBuffer | Uniform | UniformConstant);
            require_by!(
                self,
                VUID,
                is_resource,
                "in storage class {storage:?} cannot be a runtime array"
            );
        }
        let last = self.members(pointee).last();
        require_by!(
            self,
            VUID,
            matches!(storage, StorageBuffer | Uniform)
                || last.is_none_or(|&ty| self.shape(ty).code != op::TypeRuntimeArray),
            "in storage class {storage:?} cannot hold a runtime array"
        );
        Ok(())
    }

    /// Requires that there are no offsets or strides where the device chooses the layout.
    pub(super) fn check_implicit_layout(&self, pointer: &Shape, pointee: &Shape) -> Check {
        let storage = pointer.storage.unwrap_or_default();
        let is_implicit = match storage {
            UniformConstant => !self.features.has(Capability::DescriptorHeapEXT),
            Workgroup => !self.features.has(WorkgroupMemoryExplicitLayoutKHR),
            Function | Private => self.features.version() >= Version::V1_5,
            _ => false,
        };
        require_by!(
            self,
            "None-10684",
            !is_implicit || !pointee.holds.has(Holds::LAYOUT) && !self.has_stride(pointer.id),
            "in storage class {storage:?} cannot have a type with an explicit layout"
        );
        Ok(())
    }
}
