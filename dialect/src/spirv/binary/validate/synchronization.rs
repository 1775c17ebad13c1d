//! Scopes, memory semantics, atomics and the instructions of groups.

use tessir_engine::Enum;

use super::Check;
use super::index::Index;
use crate::spirv::Capability::*;
use crate::spirv::binary::words::Instruction;
use crate::spirv::grammar::{self, Class, Kind};
use crate::spirv::{GroupOperation, MemorySemantics, Scope, StorageClass, opcode as op};

impl Index<'_> {
    pub fn check_scope(&self, id: u32) -> Check {
        match self.constant(id).and_then(Scope::from_bits) {
            Some(Scope::QueueFamily) => {
                self.features.need_for("with scope QueueFamily", &[VulkanMemoryModel])
            }
            _ => Ok(()),
        }
    }

    /// The rule for a scope that says whose memory accesses are ordered.
    fn check_memory_scope(&self, id: u32) -> Check {
        if self.constant(id) == Some(Scope::Device.bits()) && self.features.has(VulkanMemoryModel) {
            self.features.need_for("with scope Device", &[VulkanMemoryModelDeviceScope])?;
        }
        Ok(())
    }

    pub fn check_semantics(&self, id: u32) -> Check {
        type Semantics = MemorySemantics;
        let Some(semantics) = self.constant(id).and_then(Semantics::from_bits) else {
            return Ok(());
        };
        let orders = Semantics::ACQUIRE
            | Semantics::RELEASE
            | Semantics::ACQUIRE_RELEASE
            | Semantics::SEQUENTIALLY_CONSISTENT;
        require!((semantics & orders).bits().count_ones() <= 1, "can have only one memory order");
        let members = Kind::MemorySemantics.enumerants(semantics.bits()).flatten();
        // Compilers set AtomicCounterMemory in every barrier, so it needs no capability.
        for member in members.filter(|it| it.value != Semantics::ATOMIC_COUNTER_MEMORY.bits()) {
            let name = member.name;
            self.features
                .need(member.needs.capabilities)
                .map_err(|cure| format!("with {name} {cure}"))?;
        }
        Ok(())
    }

    pub fn check_barrier(&self, inst: Instruction<'_>) -> Check {
        match inst.code() {
            op::ControlBarrier => self.check_memory_scope(inst.word(1)),
            op::MemoryBarrier => self.check_memory_scope(inst.word(0)),
            _ => Ok(()),
        }
    }

    pub fn check_atomic(&self, inst: Instruction<'_>) -> Check {
        use StorageClass::*;
        let features = &self.features;
        let first =
            if matches!(inst.code(), op::AtomicStore | op::AtomicFlagClear) { 0 } else { 2 };
        let pointer = self.shape(inst.word(first));
        let storage = pointer.storage.unwrap_or_default();
        let is_allowed = match storage {
            Function => !features.has(Shader),
            UniformConstant | Input | Output | Private | PushConstant => false,
            _ => true,
        };
        require!(is_allowed, "cannot be used in storage class {storage:?}");
        self.check_memory_scope(inst.word(first + 1))?;
        let value = self.shape(pointer.element);
        match (inst.code(), value.code, value.width) {
            (_, op::TypeInt, 64) => features.need_for("of 64 bits", &[Int64Atomics]),
            (op::AtomicFAddEXT, op::TypeFloat, 16) => features.need(&[AtomicFloat16AddEXT]),
            (op::AtomicFAddEXT, op::TypeFloat, 32) => features.need(&[AtomicFloat32AddEXT]),
            (op::AtomicFAddEXT, op::TypeFloat, 64) => features.need(&[AtomicFloat64AddEXT]),
            _ => Ok(()),
        }
    }

    pub fn check_group(&self, entry: &grammar::Instruction, inst: Instruction<'_>) -> Check {
        let has_scope = entry.operands.get(2).is_some_and(|operand| operand.kind == Kind::IdScope);
        if entry.class != Class::NonUniform && inst.code() != op::GroupNonUniformRotateKHR
            || !has_scope
        {
            return Ok(());
        }
        let scope = self.constant(inst.word(2)).and_then(Scope::from_bits);
        require!(
            matches!(scope, None | Some(Scope::Subgroup | Scope::Workgroup)),
            "needs scope Subgroup or Workgroup"
        );
        let result = self.shape(inst.word(0));
        require!(!result.is_encoded, "cannot take bf16 or 8-bit floats");
        match inst.code() {
            op::GroupNonUniformBallot
            | op::GroupNonUniformBallotBitCount
            | op::GroupNonUniformBallotFindLSB
            | op::GroupNonUniformBallotFindMSB => {
                require!(result.is_unsigned(), "needs a result without a sign");
            }
            op::GroupNonUniformBroadcast
            | op::GroupNonUniformShuffle..=op::GroupNonUniformShuffleDown => {
                require!(
                    self.shape(inst.word(4)).is_unsigned(),
                    "needs an invocation without a sign"
                );
                let is_fixed =
                    self.is_constant(inst.word(4)) || inst.code() != op::GroupNonUniformBroadcast;
                require!(
                    is_fixed || self.features.version >= crate::spirv::Version::V1_5,
                    "from an invocation that is not a constant needs version v1.5"
                );
            }
            op::GroupNonUniformIAdd..=op::GroupNonUniformLogicalXor => {
                let operation = inst.case(3).unwrap_or(GroupOperation::Reduce);
                require!(
                    operation < GroupOperation::ClusteredReduce || inst.operands.len() > 5,
                    "with {operation:?} needs its last operand"
                );
                if operation == GroupOperation::ClusteredReduce {
                    require!(
                        self.shape(inst.word(5)).is_unsigned(),
                        "needs a cluster size without a sign"
                    );
                }
            }
            _ => {}
        }
        Ok(())
    }
}
