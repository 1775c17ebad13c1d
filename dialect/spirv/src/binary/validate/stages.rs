//! The instructions of one stage of a pipeline, and others that the grammar gives no class.

use tessir_engine::Enum;

use super::index::Index;
use super::limits::Limit;
use super::visit::Visit;
use super::{Check, one_of, require};
use crate::StorageClass::{self, *};
use crate::binary::words::Instruction;
use crate::{Scope, opcode as op};

const RAY_PAYLOADS: &[StorageClass] = &[RayPayloadKHR, IncomingRayPayloadKHR];
const HIT_ATTRIBUTES: &[StorageClass] = &[HitObjectAttributeNV, HitObjectAttributeEXT];

impl Index<'_> {
    pub fn check_stage_instruction(&self, inst: Instruction<'_>, visit: &mut Visit) -> Check {
        match inst.code() {
            op::EmitStreamVertex | op::EndStreamPrimitive => {
                require!(self.is_constant(inst.word(0)), "needs a constant stream");
            }
            op::EmitMeshTasksEXT if inst.operands.len() > 3 => {
                self.check_payload(inst.word(3), &[TaskPayloadWorkgroupEXT])?;
            }
            op::SetMeshOutputsEXT => {
                let [vertices, primitives] =
                    [0, 1].map(|at| self.constant(inst.word(at)).unwrap_or(0));
                visit.limit(Limit::MeshOutputs(vertices, primitives), inst);
            }
            op::TraceRayKHR => self.check_payload(inst.word(10), RAY_PAYLOADS)?,
            op::ExecuteCallableKHR => {
                self.check_payload(inst.word(1), &[CallableDataKHR, IncomingCallableDataKHR])?;
            }
            op::ConvertUToAccelerationStructureKHR => self.check_64_bits(inst.word(2))?,
            op::ReadClockKHR => {
                let scope = self.constant(inst.word(2)).and_then(Scope::from_bits);
                require!(
                    matches!(
                        scope,
                        None | Some(Scope::Subgroup | Scope::Workgroup | Scope::Device)
                    ),
                    "needs scope Subgroup, Workgroup or Device"
                );
                self.check_64_bits(inst.word(0))?;
            }
            op::SamplerImageAddressingModeNV => {
                require!(matches!(inst.word(0), 32 | 64), "needs 32 or 64 bits");
            }
            op::TensorLayoutSetDimensionNV..=op::TensorLayoutSetClampValueNV
            | op::TensorLayoutSetBlockSizeNV
            | op::TensorViewSetDimensionNV
            | op::TensorViewSetStrideNV
            | op::TensorViewSetClipNV => self.check_tensor_addressing(inst)?,
            op::CooperativeMatrixLoadNV => self.check_shared_pointer(inst.word(2))?,
            op::CooperativeMatrixStoreNV => self.check_shared_pointer(inst.word(0))?,
            _ => self.check_ray_object(inst)?,
        }
        Ok(())
    }

    /// Requires that `payload` is a variable in one of these storage `classes`.
    fn check_payload(&self, payload: u32, classes: &[StorageClass]) -> Check {
        require!(self.is_global_variable(payload), "needs a payload that is a variable");
        let storage = self.shape(payload).storage.unwrap_or_default();
        require!(
            classes.contains(&storage),
            "needs a payload in storage class {}",
            one_of(classes)
        );
        Ok(())
    }

    /// Requires that the type of `id` is 64 bits without a sign, whole or in halves.
    fn check_64_bits(&self, id: u32) -> Check {
        let shape = self.shape(id);
        require!(
            shape.is_unsigned() && matches!((shape.count, shape.width), (1, 64) | (2, 32)),
            "needs a 64-bit integer or two of 32 bits, without a sign"
        );
        Ok(())
    }

    /// The rules for an instruction whose first input points to a ray query or a hit object.
    fn check_ray_object(&self, inst: Instruction<'_>) -> Check {
        let entry = inst.entry();
        let first = if entry.has_type { 2 } else { 0 };
        let pointee = self.shape(self.shape(inst.word(first)).element).code;
        if entry.name.starts_with("OpRayQuery") {
            require!(pointee == op::TypeRayQueryKHR, "needs a pointer to a ray query");
            if let Some(&intersection) = inst.operands.get(3).filter(|_| entry.has_type) {
                let is_fixed =
                    self.is_constant(intersection) && self.shape(intersection).is_int(32);
                require!(is_fixed, "needs a 32-bit constant to say which intersection");
            }
        } else if entry.name.contains("HitObject") {
            let is_object = matches!(pointee, op::TypeHitObjectNV | op::TypeHitObjectEXT);
            require!(is_object, "needs a pointer to a hit object");
        }
        self.check_ray_data(inst)
    }

    /// The rules for what such an instruction gives, and for the variable that it takes last.
    fn check_ray_data(&self, inst: Instruction<'_>) -> Check {
        let (result, last) = (self.shape(inst.word(0)), inst.operands.last().copied().unwrap_or(0));
        match inst.code() {
            op::HitObjectTraceRayNV
            | op::HitObjectTraceRayMotionNV
            | op::HitObjectExecuteShaderNV
            | op::HitObjectTraceRayEXT
            | op::HitObjectTraceRayMotionEXT
            | op::HitObjectExecuteShaderEXT => self.check_payload(last, RAY_PAYLOADS)?,
            op::HitObjectRecordHitNV
            | op::HitObjectRecordHitWithIndexNV
            | op::HitObjectRecordHitMotionNV
            | op::HitObjectRecordHitWithIndexMotionNV
            | op::HitObjectGetAttributesNV
            | op::HitObjectGetAttributesEXT => self.check_payload(last, HIT_ATTRIBUTES)?,
            op::ReorderThreadWithHitObjectNV | op::ReorderThreadWithHitObjectEXT => {
                require!(inst.operands.len() != 2, "needs a hint and its bits, or neither");
            }
            op::RayQueryGetIntersectionTriangleVertexPositionsKHR
            | op::HitObjectGetIntersectionTriangleVertexPositionsEXT => {
                let point = self.shape(result.element);
                require!(
                    self.array_length(result) == Some(3)
                        && (point.scalar, point.width, point.count) == (op::TypeFloat, 32, 3),
                    "needs an array of three points as its result"
                );
            }
            op::RayQueryGetIntersectionObjectToWorldKHR
            | op::RayQueryGetIntersectionWorldToObjectKHR
            | op::HitObjectGetObjectToWorldNV
            | op::HitObjectGetWorldToObjectNV
            | op::HitObjectGetObjectToWorldEXT
            | op::HitObjectGetWorldToObjectEXT => {
                let extent = (result.count, self.shape(result.element).count, result.width);
                require!(extent == (4, 3, 32), "needs a result of 4 columns of 3 32-bit floats");
            }
            _ => {}
        }
        Ok(())
    }
}
