//! Vulkan's rules for memory, scopes, atomics and numbers in a function.

use tessir_engine::Enum;

use crate::Capability::{SubgroupBallotKHR, SubgroupVoteKHR};
use crate::StorageClass::*;
use crate::binary::validate::Environment;
use crate::binary::validate::groups::is_non_uniform;
use crate::binary::validate::index::Index;
use crate::binary::validate::limits::Limit;
use crate::binary::validate::shapes::{Holds, Shape};
use crate::binary::validate::synchronization::{ScopeOf, atomic_pointer};
use crate::binary::validate::variables::storing_in;
use crate::binary::validate::visit::Visit;
use crate::binary::words::Instruction;
use crate::grammar::Class;
use crate::typing::Check;
use crate::{Capability, Decoration, GroupOperation, Scope, opcode as op};

/// The longest run of chains and copies that is followed back to a variable. It bounds the time.
const MAX_STEPS: usize = 256;

impl Index<'_> {
    pub(super) fn check_vulkan_memory(&self, inst: Instruction<'_>, visit: &mut Visit) -> Check {
        let result = self.shape(inst.word(0));
        match inst.code() {
            op::Load if self.shape(inst.word(2)).storage == Some(Output) => {
                visit.limit(Limit::OutputRead, inst);
            }
            op::Store => {
                let value = self.shape(inst.word(1));
                let is_uniform = self.is_in_uniform_block(inst.word(0));
                require_by!(self, "Uniform-06925", !is_uniform, "cannot write to a uniform block");
                require_by!(
                    self,
                    "OpTypeImage-06924",
                    !self.holds_descriptor(value)
                        || self.options.before_hlsl_legalization
                        || self.features.has(Capability::BindlessTextureNV),
                    "cannot store an image, a sampler or an acceleration structure"
                );
            }
            op::AccessChain..=op::PtrAccessChain | op::InBoundsPtrAccessChain => {
                self.check_implicit_layout(result, self.shape(result.element))?;
                if inst.code() >= op::PtrAccessChain {
                    self.check_stepped_pointer(result)?;
                }
            }
            op::UntypedAccessChainKHR
            | op::UntypedInBoundsAccessChainKHR
            | op::UntypedPtrAccessChainKHR
            | op::UntypedInBoundsPtrAccessChainKHR => {
                // What is in a heap, or is reached through one, has no variable that says how it is laid out.
                let is_of_heap = self.features.has(Capability::DescriptorHeapEXT)
                    && (result.storage == Some(UniformConstant)
                        || !self.is_global_variable(inst.word(3)));
                if !is_of_heap {
                    visit.summary.laid_out.push(inst.offset);
                }
            }
            op::CopyMemorySized => self.check_copied_size(inst)?,
            op::ArrayLength => {
                let is_uniform = self.is_in_uniform_block(inst.word(2));
                require_by!(
                    self,
                    "OpArrayLength-11805",
                    !is_uniform,
                    "cannot take a uniform block"
                );
            }
            op::CooperativeMatrixLoadKHR => self.check_shared_pointer(inst.word(2))?,
            op::CooperativeMatrixStoreKHR => self.check_shared_pointer(inst.word(0))?,
            _ => {}
        }
        Ok(())
    }

    /// Requires that a copy is of whole words, unless both its ends can hold narrower numbers.
    fn check_copied_size(&self, inst: Instruction<'_>) -> Check {
        let Some(size) = self.constant(inst.word(2)).filter(|size| size % 4 != 0) else {
            return Ok(());
        };
        let both_hold = |width| {
            [0, 1].into_iter().all(|end| {
                let storage = self.shape(inst.word(end)).storage.unwrap_or_default();
                self.features.has_any(storing_in(width, storage))
            })
        };
        require_by!(
            self,
            "RuntimeSpirv-Size-11165",
            both_hold(8) || size % 2 == 0 && both_hold(16),
            "of {size} bytes needs storage classes that can hold numbers so narrow"
        );
        Ok(())
    }

    fn holds_descriptor(&self, value: &Shape) -> bool {
        value.holds.has(Holds::HANDLE)
            || self.without_arrays(value.id).code == op::TypeAccelerationStructureKHR
    }

    /// Whether `pointer` is known to point into a `Block` in storage class `Uniform`.
    fn is_in_uniform_block(&self, pointer: u32) -> bool {
        if self.shape(pointer).storage != Some(Uniform) {
            return false;
        }
        let base = |inst: &Instruction<'_>| {
            let is_step =
                matches!(inst.code(), op::AccessChain..=op::PtrAccessChain | op::CopyObject);
            is_step.then(|| self.source(inst.word(2)))
        };
        let root = std::iter::successors(Some(self.source(pointer)), base).take(MAX_STEPS).last();
        root.filter(|root| root.code() == op::Variable).is_some_and(|variable| {
            let block = self.without_array(self.pointee_of(variable.word(1)));
            self.decorations.has(block.id, Decoration::Block)
        })
    }

    fn check_stepped_pointer(&self, pointer: &Shape) -> Check {
        let (capability, vuid) = match pointer.storage.unwrap_or_default() {
            PhysicalStorageBuffer => return Ok(()),
            Workgroup => (Capability::VariablePointers, "Base-07651"),
            StorageBuffer => (Capability::VariablePointersStorageBuffer, "Base-07652"),
            storage => {
                return Err(
                    self.cite("Base-07650", format!("cannot step in storage class {storage:?}"))
                );
            }
        };
        self.features.need(&[capability]).map_err(|why| self.cite(vuid, why))
    }

    pub(super) fn check_vulkan_operation(&self, inst: Instruction<'_>) -> Check {
        match inst.code() {
            op::BitFieldInsert..=op::BitCount => {
                require_by!(
                    self,
                    "RuntimeSpirv-None-10824",
                    self.shape(inst.word(2)).width == 32
                        || self.options.allow_vulkan_32_bit_bitwise,
                    "needs a base of 32 bits, or the feature maintenance9"
                );
            }
            op::ConvertPtrToU | op::ConvertUToPtr => {
                let integer =
                    self.shape(inst.word(if inst.code() == op::ConvertPtrToU { 0 } else { 2 }));
                require_by!(
                    self,
                    "PhysicalStorageBuffer64-04710",
                    integer.width == 64,
                    "needs an integer of 64 bits"
                );
            }
            op::GroupNonUniformBallotBitCount => {
                require_by!(
                    self,
                    "OpGroupNonUniformBallotBitCount-04685",
                    inst.word(3) <= GroupOperation::ExclusiveScan.bits(),
                    "needs Reduce, InclusiveScan or ExclusiveScan"
                );
            }
            _ if inst.entry().class == Class::Atomic => {
                let storage =
                    self.shape(inst.word(atomic_pointer(inst))).storage.unwrap_or_default();
                let is_foreign =
                    matches!(storage, Function | AtomicCounter | CrossWorkgroup | Generic);
                require_by!(
                    self,
                    "None-04686",
                    !is_foreign,
                    "cannot be used in storage class {storage:?}"
                );
            }
            _ => {}
        }
        Ok(())
    }

    pub fn check_vulkan_scope(
        &self,
        inst: Instruction<'_>,
        of: ScopeOf,
        scope: Scope,
        visit: &mut Visit,
    ) -> Check {
        match (of, scope) {
            (ScopeOf::Execution, Scope::Subgroup) => {}
            (ScopeOf::Execution, _) if is_non_uniform(inst) => {
                return Err(self.cite("None-04642", "needs scope Subgroup".into()));
            }
            (ScopeOf::Execution, Scope::Workgroup) if inst.code() == op::ControlBarrier => {
                visit.limit(Limit::WorkgroupBarrier, inst);
            }
            (ScopeOf::Execution, Scope::Workgroup) => visit.limit(Limit::WorkgroupExecution, inst),
            (ScopeOf::Execution, _) => {
                return Err(
                    self.cite("None-04636", "needs execution scope Subgroup or Workgroup".into())
                );
            }
            (ScopeOf::Memory, Scope::CrossDevice) => {
                return Err(self.cite("None-04638", "cannot have memory scope CrossDevice".into()));
            }
            (ScopeOf::Memory, Scope::Subgroup)
                if self.options.environment == Environment::Vulkan1_0 =>
            {
                let check = self
                    .features
                    .need_for("with scope Subgroup", &[SubgroupBallotKHR, SubgroupVoteKHR]);
                check.map_err(|why| self.cite("SubgroupVoteKHR-07951", why))?;
            }
            (ScopeOf::Memory, Scope::Workgroup) => visit.limit(Limit::WorkgroupMemory, inst),
            (ScopeOf::Memory, Scope::ShaderCallKHR) => visit.limit(Limit::ShaderCallMemory, inst),
            (ScopeOf::Other, _) if inst.code() == op::ReadClockKHR => {
                let has_clock = matches!(scope, Scope::Subgroup | Scope::Device);
                require_by!(
                    self,
                    "OpReadClockKHR-04652",
                    has_clock,
                    "needs scope Subgroup or Device"
                );
            }
            _ => {}
        }
        Ok(())
    }
}
