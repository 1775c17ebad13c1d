//! Scopes, memory semantics, atomics and the instructions of groups.

use tessir_engine::Enum;

use super::index::Index;
use super::{Check, require};
use crate::Capability::*;
use crate::binary::words::Instruction;
use crate::grammar::{self, Class, Kind};
use crate::{
    GroupOperation, MemoryModel, MemorySemantics as Semantics, Scope, StorageClass, opcode as op,
};

const ORDERS: &[Semantics] = &[
    Semantics::ACQUIRE,
    Semantics::RELEASE,
    Semantics::ACQUIRE_RELEASE,
    Semantics::SEQUENTIALLY_CONSISTENT,
];
const ACQUIRING: &[Semantics] = &[Semantics::ACQUIRE, Semantics::ACQUIRE_RELEASE];
const RELEASING: &[Semantics] = &[Semantics::RELEASE, Semantics::ACQUIRE_RELEASE];
/// The kinds of memory that the Vulkan memory model orders.
const MEMORIES: &[Semantics] = &[
    Semantics::UNIFORM_MEMORY,
    Semantics::WORKGROUP_MEMORY,
    Semantics::IMAGE_MEMORY,
    Semantics::OUTPUT_MEMORY,
];

impl Index<'_> {
    pub fn check_scope(&self, id: u32) -> Check {
        let Some(word) = self.constant(id) else { return Ok(()) };
        match Scope::from_bits(word) {
            None => Err(format!("has an unknown scope, {word}")),
            Some(Scope::QueueFamily) => {
                self.features.need_for("with scope QueueFamily", &[VulkanMemoryModel])
            }
            _ => Ok(()),
        }
    }

    /// The rules for a memory scope and the semantics that follows it, from `position` of `inst`.
    fn check_ordering(&self, inst: Instruction<'_>, position: usize) -> Check {
        let features = &self.features;
        let scope = self.constant(inst.word(position)).and_then(Scope::from_bits);
        if scope == Some(Scope::Device) && features.has(VulkanMemoryModel) {
            features.need_for("with scope Device", &[VulkanMemoryModelDeviceScope])?;
        }
        let Some(semantics) = self.semantics(inst.word(position + 1))? else { return Ok(()) };
        let is_relaxed = !has_any(semantics, ORDERS);
        if features.memory_model == Some(MemoryModel::Vulkan) {
            require!(
                is_relaxed || scope != Some(Scope::Invocation),
                "with scope Invocation cannot have a memory order"
            );
            require!(!is_relaxed || inst.code() != op::MemoryBarrier, "needs a memory order");
        }
        let is_barrier = matches!(inst.code(), op::ControlBarrier | op::MemoryBarrier);
        require!(!(is_barrier && semantics.contains(Semantics::VOLATILE)), "cannot be Volatile");
        match inst.code() {
            op::AtomicLoad => {
                require!(!has_any(semantics, RELEASING), "cannot release");
            }
            op::AtomicStore => {
                require!(!has_any(semantics, ACQUIRING), "cannot acquire");
            }
            op::AtomicCompareExchange | op::AtomicCompareExchangeWeak => {
                self.check_unequal(semantics, inst.word(position + 2))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// The rules for the semantics in `id`, which an exchange has when its comparison fails.
    fn check_unequal(&self, equal: Semantics, id: u32) -> Check {
        let Some(unequal) = self.semantics(id)? else { return Ok(()) };
        let is_added = |member| unequal.contains(member) && !equal.contains(member);
        require!(!has_any(unequal, RELEASING), "cannot release when it does not exchange");
        let is_stronger = is_added(Semantics::SEQUENTIALLY_CONSISTENT)
            || has_any(unequal, ORDERS) && !has_any(equal, ORDERS)
            || self.features.memory_model == Some(MemoryModel::Vulkan)
                && MEMORIES.iter().any(|&it| is_added(it));
        require!(!is_stronger, "cannot order more when it does not exchange than when it does");
        require!(
            unequal.contains(Semantics::VOLATILE) == equal.contains(Semantics::VOLATILE),
            "needs Volatile in both its semantics or in neither"
        );
        Ok(())
    }

    /// The memory semantics in `id`, if they are constant, once they are checked on their own.
    fn semantics(&self, id: u32) -> Check<Option<Semantics>> {
        let Some(semantics) = self.constant(id).and_then(Semantics::from_bits) else {
            return Ok(None);
        };
        let orders = ORDERS.iter().filter(|&&order| semantics.contains(order)).count();
        require!(orders <= 1, "can have only one memory order");
        let members = Kind::MemorySemantics.enumerants(semantics.bits()).flatten();
        // Compilers set AtomicCounterMemory in every barrier, so it needs no capability.
        for member in members.filter(|it| it.value != Semantics::ATOMIC_COUNTER_MEMORY.bits()) {
            let name = member.name;
            self.features
                .need(member.needs.capabilities)
                .map_err(|cure| format!("with {name} {cure}"))?;
        }
        require!(
            !semantics.contains(Semantics::MAKE_AVAILABLE) || has_any(semantics, RELEASING),
            "with MakeAvailable needs Release or AcquireRelease"
        );
        require!(
            !semantics.contains(Semantics::MAKE_VISIBLE) || has_any(semantics, ACQUIRING),
            "with MakeVisible needs Acquire or AcquireRelease"
        );
        if self.features.memory_model == Some(MemoryModel::Vulkan) {
            require!(
                !semantics.contains(Semantics::SEQUENTIALLY_CONSISTENT),
                "cannot be SequentiallyConsistent in the Vulkan memory model"
            );
            require!(
                (orders == 1) == has_any(semantics, MEMORIES),
                "in the Vulkan memory model needs both a memory order and a kind of memory, or neither"
            );
        }
        Ok(Some(semantics))
    }

    pub fn check_barrier(&self, inst: Instruction<'_>) -> Check {
        match inst.code() {
            op::ControlBarrier => self.check_ordering(inst, 1),
            op::MemoryBarrier => self.check_ordering(inst, 0),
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
        self.check_ordering(inst, first + 1)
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
        require!(!self.shape(inst.word(0)).is_encoded, "cannot take bf16 or 8-bit floats");
        match inst.code() {
            op::GroupNonUniformBroadcast => {
                let is_fixed = self.is_constant(inst.word(4));
                require!(
                    is_fixed || self.features.version >= crate::Version::V1_5,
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

fn has_any(semantics: Semantics, members: &[Semantics]) -> bool {
    members.iter().any(|&member| semantics.contains(member))
}
