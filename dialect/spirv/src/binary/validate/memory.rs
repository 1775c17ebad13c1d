//! Variables, loads, stores and access chains.

use super::index::Index;
use super::types::{Holds, NARROW, Shape};
use super::{Check, require};
use crate::Capability::{self, *};
use crate::StorageClass::{self, *};
use crate::availability::storing;
use crate::binary::words::Instruction;
use crate::{Decoration, MemoryAccess, Version, opcode as op};

impl Index<'_> {
    pub fn check_memory(&self, inst: Instruction<'_>) -> Check {
        match inst.code() {
            op::Load => {
                self.check_transfer(self.shape(inst.word(0)))?;
                self.check_access(inst, 2, 3, MemoryAccess::MAKE_POINTER_AVAILABLE)
            }
            op::Store => {
                let pointer = self.shape(inst.word(0));
                if let Some(storage @ (UniformConstant | Input | PushConstant)) = pointer.storage {
                    return Err(format!("cannot write to storage class {storage:?}"));
                }
                self.check_transfer(self.shape(inst.word(1)))?;
                self.check_access(inst, 0, 2, MemoryAccess::MAKE_POINTER_VISIBLE)
            }
            op::CopyMemory => self.check_copy(inst),
            op::Variable => self.check_variable(inst),
            op::AccessChain | op::InBoundsAccessChain => self.check_chain(inst, 3),
            op::PtrAccessChain | op::InBoundsPtrAccessChain => {
                self.check_element(inst)?;
                self.check_chain(inst, 4)
            }
            op::PtrEqual | op::PtrNotEqual | op::PtrDiff => self.check_pointer_comparison(inst),
            op::CooperativeMatrixLoadKHR => self.check_matrix_access(inst, 2, 5),
            op::CooperativeMatrixStoreKHR => self.check_matrix_access(inst, 0, 4),
            _ => Ok(()),
        }
    }

    /// The rules for the type of what is loaded or stored.
    fn check_transfer(&self, value: &Shape) -> Check {
        require!(!value.holds.has(Holds::RUNTIME_ARRAY), "cannot move a runtime array");
        let is_plain =
            matches!(value.code, op::TypeInt | op::TypeFloat | op::TypeVector | op::TypeMatrix);
        if is_plain { Ok(()) } else { self.check_computable(value) }
    }

    /// The rules for a pointer and its memory operands, which are at these positions.
    fn check_access(
        &self,
        inst: Instruction<'_>,
        pointer: usize,
        mask: usize,
        forbidden: MemoryAccess,
    ) -> Check {
        let storage = self.shape(inst.word(pointer)).storage.unwrap_or_default();
        let access = inst.case(mask).unwrap_or(MemoryAccess::NONE);
        if access.contains(MemoryAccess::ALIGNED) {
            let alignment = inst.word(mask + 1);
            require!(alignment.is_power_of_two(), "needs an alignment that is a power of two");
        } else {
            require!(storage != PhysicalStorageBuffer, "of PhysicalStorageBuffer needs Aligned");
        }
        if access == MemoryAccess::NONE {
            return Ok(());
        }
        let forbidden = access & forbidden;
        require!(
            forbidden == MemoryAccess::NONE,
            "cannot have {}",
            tessir_engine::Enum::spelling(forbidden)
        );
        if access.contains(MemoryAccess::NON_PRIVATE_POINTER) {
            let is_shared = matches!(
                storage,
                Uniform
                    | Workgroup
                    | CrossWorkgroup
                    | Generic
                    | Image
                    | StorageBuffer
                    | PhysicalStorageBuffer
            );
            require!(is_shared, "cannot have NonPrivatePointer in storage class {storage:?}");
        } else {
            let ordering =
                MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE;
            require!(access & ordering == MemoryAccess::NONE, "needs NonPrivatePointer");
        }
        Ok(())
    }

    fn check_copy(&self, inst: Instruction<'_>) -> Check {
        self.check_computable(self.shape(self.shape(inst.word(0)).element))?;
        self.check_access(inst, 0, 2, MemoryAccess::NONE)?;
        let first = crate::grammar::Kind::MemoryAccess.enumerants(inst.word(2)).flatten();
        let second = 3 + first.map(|member| member.parameters.len()).sum::<usize>();
        if second >= inst.operands.len() {
            return self.check_access(inst, 1, 2, MemoryAccess::NONE);
        }
        require!(
            self.features.version >= Version::V1_4,
            "with two memory accesses needs version v1.4"
        );
        self.check_access(inst, 1, second, MemoryAccess::MAKE_POINTER_AVAILABLE)
    }

    fn check_matrix_access(&self, inst: Instruction<'_>, pointer: usize, mask: usize) -> Check {
        if mask < inst.operands.len() {
            self.check_access(inst, pointer, mask, MemoryAccess::NONE)?;
        }
        Ok(())
    }

    /// The rules for an access chain whose indices start at `first`.
    fn check_chain(&self, inst: Instruction<'_>, first: usize) -> Check {
        if !self.shape(inst.word(2)).is_logical_pointer {
            return Ok(());
        }
        for &index in inst.words_from(first) {
            let number = self.shape(index);
            let is_negative = number.is_signed
                && number.width <= 32
                && self.constant(index).is_some_and(|it| it.cast_signed() < 0);
            require!(!is_negative, "cannot have a negative index");
        }
        Ok(())
    }

    /// The type of the part of `whole` at `index`, which for a struct must be a constant.
    pub fn part_at(&self, whole: &Shape, index: u32) -> Option<&Shape> {
        Some(self.shape(match whole.code {
            op::TypeStruct => self.source(whole.id).word(1 + self.constant(index)? as usize),
            _ => whole.element,
        }))
    }

    /// The rules for the first index of a chain that steps from one pointee to another.
    fn check_element(&self, inst: Instruction<'_>) -> Check {
        let base = self.shape(inst.word(2));
        if self.is_block(base.element) {
            require!(
                self.constant(inst.word(3)).is_none_or(|it| it == 0),
                "cannot step over a block"
            );
        }
        let is_laid_out = match base.storage.unwrap_or_default() {
            Uniform | StorageBuffer | PhysicalStorageBuffer | PushConstant => true,
            Workgroup => self.features.has(WorkgroupMemoryExplicitLayoutKHR),
            _ => false,
        };
        require!(
            !(is_laid_out && self.features.has(Shader))
                || inst.code() == op::InBoundsPtrAccessChain
                || self.decorations.has(base.id, Decoration::ArrayStride),
            "needs a base whose pointer type has an ArrayStride"
        );
        Ok(())
    }

    fn check_variable(&self, inst: Instruction<'_>) -> Check {
        let (id, storage) = (inst.word(1), inst.case(2).unwrap_or(Function));
        let pointee = self.shape(self.shape(id).element);
        require!(
            !matches!(storage, Generic | PhysicalStorageBuffer),
            "cannot be in storage class {storage:?}"
        );
        let is_global = inst.offset < self.globals().end;
        require!(
            is_global != (storage == Function),
            "has storage class Function exactly if it is in a function"
        );
        if let Some(&initializer) = inst.operands.get(3) {
            self.check_initializer(id, storage, initializer)?;
        }

        let is_own = matches!(storage, Function | Private);
        require!(
            !pointee.holds.has(Holds::OTHER_POINTER),
            "can hold only StorageBuffer and Workgroup pointers, unless they have addresses"
        );
        for (pointer, capability) in [
            (Holds::BUFFER_POINTER, VariablePointersStorageBuffer),
            (Holds::WORKGROUP_POINTER, VariablePointers),
        ] {
            if pointee.holds.has(pointer) {
                self.features.need_for("that holds a pointer", &[capability])?;
                require!(
                    is_own,
                    "that holds a pointer must be in storage class Function or Private"
                );
            }
        }
        require!(
            is_own || !pointee.holds.has(Holds::COOPERATIVE_MATRIX),
            "that holds a cooperative matrix must be in storage class Function or Private"
        );
        if pointee.holds.has(Holds::BOOL) {
            let can_hold_bool = match storage {
                Input | Output => self.is_built_in(id),
                Uniform | StorageBuffer | PushConstant | AtomicCounter | Image => false,
                _ => true,
            };
            require!(can_hold_bool, "in storage class {storage:?} cannot hold a boolean");
        }
        if pointee.is_storage_only {
            self.check_narrow_storage(storage, pointee)?;
        }
        if is_global { self.check_layout(storage, pointee) } else { Ok(()) }
    }

    fn check_initializer(&self, variable: u32, storage: StorageClass, initializer: u32) -> Check {
        let source = self.source(initializer);
        let is_global = source.code() == op::Variable && source.offset < self.globals().end;
        require!(
            is_global || self.is_constant(initializer),
            "needs an initializer that is a constant or a global variable"
        );
        require!(
            !matches!(storage, Input | TaskPayloadWorkgroupEXT),
            "in storage class {storage:?} cannot have an initializer"
        );
        require!(!self.is_imported(variable), "that is imported cannot have an initializer");
        Ok(())
    }

    /// The rule for the payload of `OpEmitMeshTasksEXT`.
    pub fn check_payload(&self, inst: Instruction<'_>) -> Check {
        let is_variable = |&payload: &u32| self.source(payload).code() == op::Variable;
        require!(
            inst.operands.get(3).is_none_or(is_variable),
            "needs a payload that is a variable"
        );
        Ok(())
    }

    /// Whether a variable, or a member of its struct, is a built-in.
    fn is_built_in(&self, variable: u32) -> bool {
        let pointee = self.without_arrays(self.shape(variable).element);
        self.decorations.has(variable, Decoration::BuiltIn)
            || self.decorations.members_with(pointee.id, Decoration::BuiltIn) > 0
    }

    /// Requires the capabilities to keep 8- and 16-bit numbers in `storage`.
    fn check_narrow_storage(&self, storage: StorageClass, pointee: &Shape) -> Check {
        let block = self.without_arrays(pointee.id).id;
        let is_buffer = storage == Uniform && self.decorations.has(block, Decoration::BufferBlock);
        let storage_as = if is_buffer { StorageBuffer } else { storage };
        for (number, computing) in NARROW.into_iter().filter(|it| pointee.holds.has(it.0)) {
            let width = if number.has(Holds::INT8) { 8 } else { 16 };
            let storing: &[Capability] = match (storage_as, width) {
                (Workgroup, 8) => &[WorkgroupMemoryExplicitLayout8BitAccessKHR],
                (Workgroup, _) => &[WorkgroupMemoryExplicitLayout16BitAccessKHR],
                _ => storing(width, storage_as).unwrap_or_default(),
            };
            let choices = [&[computing], storing].concat();
            let what = format!("with 8- or 16-bit numbers in storage class {storage:?}");
            self.features.need_for(&what, &choices)?;
        }
        Ok(())
    }
}
