//! Scopes, memory semantics, barriers and atomics.

use tessir_engine::Enum;

use super::index::Index;
use super::visit::Visit;
use super::{Check, require};
use crate::Capability::*;
use crate::binary::words::Instruction;
use crate::grammar::{Class, Kind};
use crate::{MemorySemantics as Semantics, Scope, StorageClass, opcode as op};

const ORDERS: &[Semantics] = &[
    Semantics::ACQUIRE,
    Semantics::RELEASE,
    Semantics::ACQUIRE_RELEASE,
    Semantics::SEQUENTIALLY_CONSISTENT,
];
const ACQUIRING: &[Semantics] = &[Semantics::ACQUIRE, Semantics::ACQUIRE_RELEASE];
const RELEASING: &[Semantics] = &[Semantics::RELEASE, Semantics::ACQUIRE_RELEASE];
/// The kinds of memory that Vulkan orders.
const MEMORIES: &[Semantics] = &[
    Semantics::UNIFORM_MEMORY,
    Semantics::WORKGROUP_MEMORY,
    Semantics::IMAGE_MEMORY,
    Semantics::OUTPUT_MEMORY,
];

/// What a scope is the scope of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeOf {
    Execution,
    Memory,
    /// A clock, or a type.
    Other,
}

/// The position of the pointer among the operands of an atomic instruction.
pub(super) fn atomic_pointer(inst: Instruction<'_>) -> usize {
    if inst.entry().has_type { 2 } else { 0 }
}

impl Index<'_> {
    /// The rules for the scope at `position` of `inst`.
    pub fn check_scope(&self, inst: Instruction<'_>, position: usize, visit: &mut Visit) -> Check {
        let of = match inst.entry().class {
            Class::TypeDeclaration => return Ok(()),
            Class::Barrier if position == 0 && inst.operands.len() == 3 => ScopeOf::Execution,
            Class::NonUniform | Class::Group | Class::Pipe | Class::Annotation => {
                ScopeOf::Execution
            }
            Class::Barrier | Class::Atomic | Class::Memory | Class::Image => ScopeOf::Memory,
            _ => ScopeOf::Other,
        };
        let Some(word) = self.fixed_operand(inst.word(position), "a scope")? else { return Ok(()) };
        let scope =
            Scope::from_bits(word).ok_or_else(|| format!("has an unknown scope, {word}"))?;
        match scope {
            Scope::QueueFamily => {
                self.features.need_for("with scope QueueFamily", &[VulkanMemoryModel])?
            }
            Scope::Device if of == ScopeOf::Memory && self.features.has(VulkanMemoryModel) => {
                self.features.need_for("with scope Device", &[VulkanMemoryModelDeviceScope])?;
            }
            _ => {}
        }
        if self.is_vulkan() { self.check_vulkan_scope(inst, of, scope, visit) } else { Ok(()) }
    }

    /// The value of `id`, which is `what` and which a shader must fix, if it is known.
    fn fixed_operand(&self, id: u32, what: &str) -> Check<Option<u32>> {
        require!(self.shape(id).is_int(32), "needs a 32-bit integer as {what}");
        let (value, features) = (self.constant(id), &self.features);
        let can_specialize = features.has(CooperativeMatrixNV);
        require!(
            value.is_some() || !features.has(Shader) || can_specialize && self.is_constant(id),
            "in a shader needs an OpConstant as {what}"
        );
        Ok(value)
    }

    /// Whether memory is ordered as Vulkan orders it.
    fn orders_as_vulkan(&self) -> bool {
        self.is_vulkan() || self.features.has_vulkan_memory_model()
    }

    /// The rules for a memory scope and the semantics that follows it, from `position` of `inst`.
    fn check_ordering(&self, inst: Instruction<'_>, position: usize) -> Check {
        let Some(semantics) = self.semantics(inst.word(position + 1))? else { return Ok(()) };
        let is_relaxed = !has_any(semantics, ORDERS);
        match inst.code() {
            op::AtomicLoad => {
                require_by!(
                    self,
                    "MemorySemantics-10868",
                    !has_any(semantics, RELEASING),
                    "cannot release"
                );
            }
            op::AtomicStore | op::AtomicFlagClear => {
                require_by!(
                    self,
                    "MemorySemantics-10867",
                    !has_any(semantics, ACQUIRING),
                    "cannot acquire"
                );
            }
            op::MemoryBarrier if self.orders_as_vulkan() => {
                require_by!(self, "MemorySemantics-10869", !is_relaxed, "needs a memory order");
            }
            op::AtomicCompareExchange | op::AtomicCompareExchangeWeak => {
                self.check_unequal(semantics, inst.word(position + 2))?;
            }
            _ => {}
        }
        let is_barrier = inst.entry().class == Class::Barrier;
        let is_volatile = semantics.contains(Semantics::VOLATILE);
        require_by!(
            self,
            "MemorySemantics-10874",
            !(is_barrier && is_volatile),
            "cannot be Volatile"
        );
        let is_alone = self.constant(inst.word(position)) == Some(Scope::Invocation.bits());
        require_by!(
            self,
            "None-04641",
            is_relaxed || !is_alone || !self.orders_as_vulkan(),
            "with scope Invocation cannot have a memory order"
        );
        Ok(())
    }

    /// The rules for the semantics in `id`, which an exchange has when its comparison fails.
    fn check_unequal(&self, equal: Semantics, id: u32) -> Check {
        let Some(unequal) = self.semantics(id)? else { return Ok(()) };
        let is_added = |member| unequal.contains(member) && !equal.contains(member);
        require_by!(
            self,
            "UnequalMemorySemantics-10875",
            !has_any(unequal, RELEASING),
            "cannot release when it does not exchange"
        );
        let is_stronger = is_added(Semantics::SEQUENTIALLY_CONSISTENT)
            || has_any(unequal, ORDERS) && !has_any(equal, ORDERS);
        let has_more_memory = self.orders_as_vulkan() && MEMORIES.iter().any(|&it| is_added(it));
        for (is_more, vuid) in [
            (is_stronger, "UnequalMemorySemantics-10876"),
            (has_more_memory, "UnequalMemorySemantics-10877"),
            (is_added(Semantics::MAKE_VISIBLE), "UnequalMemorySemantics-10878"),
        ] {
            require_by!(
                self,
                vuid,
                !is_more,
                "cannot order more when it does not exchange than when it does"
            );
        }
        require_by!(
            self,
            "UnequalMemorySemantics-10879",
            unequal.contains(Semantics::VOLATILE) == equal.contains(Semantics::VOLATILE),
            "needs Volatile in both its semantics or in neither"
        );
        Ok(())
    }

    /// The memory semantics in `id`, if they are constant, once they are checked on their own.
    fn semantics(&self, id: u32) -> Check<Option<Semantics>> {
        let Some(word) = self.fixed_operand(id, "its memory semantics")? else { return Ok(None) };
        let mut known = 0;
        for member in Kind::MemorySemantics.enumerants(word).flatten() {
            known |= member.value;
            // Compilers set AtomicCounterMemory in every barrier, so it needs no capability.
            if member.value != Semantics::ATOMIC_COUNTER_MEMORY.bits() {
                let check = self.features.need(member.needs.capabilities);
                check.map_err(|cure| format!("with {} {cure}", member.name))?;
            }
        }
        let semantics = Semantics::from_bits(known).unwrap_or(Semantics::NONE);
        let orders = ORDERS.iter().filter(|&&order| semantics.contains(order)).count();
        require_by!(self, "MemorySemantics-10865", orders <= 1, "can have only one memory order");
        if self.orders_as_vulkan() {
            require_by!(
                self,
                "MemorySemantics-10866",
                !semantics.contains(Semantics::SEQUENTIALLY_CONSISTENT),
                "cannot be SequentiallyConsistent in the Vulkan memory model"
            );
            require_by!(
                self,
                if orders == 1 { "MemorySemantics-10870" } else { "MemorySemantics-10871" },
                (orders == 1) == has_any(semantics, MEMORIES),
                "in the Vulkan memory model needs both a memory order and a kind of memory, or neither"
            );
        }
        require_by!(
            self,
            "MemorySemantics-10872",
            !semantics.contains(Semantics::MAKE_AVAILABLE) || has_any(semantics, RELEASING),
            "with MakeAvailable needs Release or AcquireRelease"
        );
        require_by!(
            self,
            "MemorySemantics-10873",
            !semantics.contains(Semantics::MAKE_VISIBLE) || has_any(semantics, ACQUIRING),
            "with MakeVisible needs Acquire or AcquireRelease"
        );
        Ok(Some(semantics))
    }

    pub fn check_barrier(&self, inst: Instruction<'_>) -> Check {
        match inst.code() {
            op::ControlBarrier | op::MemoryNamedBarrier => self.check_ordering(inst, 1),
            op::MemoryBarrier => self.check_ordering(inst, 0),
            _ => Ok(()),
        }
    }

    pub fn check_atomic(&self, inst: Instruction<'_>) -> Check {
        use StorageClass::*;
        let first = atomic_pointer(inst);
        let pointer = self.shape(inst.word(first));
        let storage = pointer.storage.unwrap_or_default();
        let is_allowed = match storage {
            Function => !self.features.has(Shader),
            Uniform | StorageBuffer | PhysicalStorageBuffer | Image | AtomicCounter => true,
            Workgroup | CrossWorkgroup | Generic | TaskPayloadWorkgroupEXT => true,
            _ => false,
        };
        require!(is_allowed, "cannot be used in storage class {storage:?}");
        let value = self.shape(inst.word(if inst.code() == op::AtomicStore { 3 } else { 0 }));
        if matches!(inst.code(), op::AtomicFlagTestAndSet | op::AtomicFlagClear) {
            require!(self.shape(pointer.element).is_int(32), "needs a pointer to a 32-bit integer");
        } else if value.is_vector() {
            let is_of_halves = value.scalar == op::TypeFloat && value.width == 16;
            require!(is_of_halves && matches!(value.count, 2 | 4), "cannot take this vector");
            self.features.need_for("of a vector", &[AtomicFloat16VectorNV])?;
        }
        self.check_ordering(inst, first + 1)
    }
}

fn has_any(semantics: Semantics, members: &[Semantics]) -> bool {
    members.iter().any(|&member| semantics.contains(member))
}
