//! Variables: their storage classes, their initializers and what they can hold.

use super::definition::Flag;
use super::index::Index;
use super::shapes::{Holds, NARROW, Shape};
use super::{Check, require};
use crate::Capability::{self, *};
use crate::StorageClass::{self, *};
use crate::availability::storing;
use crate::binary::words::Instruction;
use crate::{Decoration, opcode as op};

/// The initializer of the variable that `inst` declares.
pub(super) fn initializer_of(inst: Instruction<'_>) -> Option<u32> {
    inst.operands.get(if inst.code() == op::Variable { 3 } else { 4 }).copied()
}

/// The capabilities that each let `storage` hold numbers of `width` bits, which is 8 or 16.
pub(super) fn storing_in(width: u32, storage: StorageClass) -> &'static [Capability] {
    match (storage, width) {
        (Workgroup, 8) => &[WorkgroupMemoryExplicitLayout8BitAccessKHR],
        (Workgroup, _) => &[WorkgroupMemoryExplicitLayout16BitAccessKHR],
        (PhysicalStorageBuffer, _) => storing_in(width, StorageBuffer),
        _ => storing(width, storage).unwrap_or_default(),
    }
}

impl Index<'_> {
    pub fn is_global_variable(&self, id: u32) -> bool {
        self.definition(id).is(Flag::GlobalVariable)
    }

    /// The type of what `variable` holds. It is blank for an untyped one that does not say.
    pub fn pointee_of(&self, variable: u32) -> &Shape {
        match self.shape(variable) {
            pointer if pointer.code == op::TypePointer => self.shape(pointer.element),
            _ => self.shape(self.source(variable).word(3)),
        }
    }

    pub fn check_variable(&self, inst: Instruction<'_>) -> Check {
        let (id, storage) = (inst.word(1), inst.case(2).unwrap_or(Function));
        let (pointer, pointee) = (self.shape(id), self.pointee_of(id));
        let is_own = matches!(storage, Function | Private);
        if inst.code() == op::Variable {
            require!(pointer.code == op::TypePointer, "needs the type of a typed pointer");
        } else {
            require!(pointer.storage == Some(storage), "needs a result in its own storage class");
            require!(
                pointee.id != 0 || !is_own && storage != Workgroup,
                "in storage class {storage:?} needs the type of its data"
            );
        }
        require!(
            !matches!(storage, Generic | PhysicalStorageBuffer),
            "cannot be in storage class {storage:?}"
        );
        require!(
            self.is_global_variable(id) != (storage == Function),
            "has storage class Function exactly if it is in a function"
        );
        if let Some(initializer) = initializer_of(inst) {
            self.check_initializer(id, storage, initializer)?;
        }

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
            match storage {
                Input | Output => {
                    let is_built_in = self.is_built_in(id);
                    require_by!(
                        self,
                        "Input-07290",
                        is_built_in,
                        "in storage class {storage:?} cannot hold a boolean"
                    );
                }
                Uniform
                | StorageBuffer
                | PushConstant
                | ShaderRecordBufferKHR
                | AtomicCounter
                | Image => {
                    return Err(format!("in storage class {storage:?} cannot hold a boolean"));
                }
                _ => {}
            }
        }
        if pointee.is_storage_only { self.check_narrow_storage(storage, pointee) } else { Ok(()) }
    }

    fn check_initializer(&self, variable: u32, storage: StorageClass, initializer: u32) -> Check {
        require!(
            self.is_global_variable(initializer) || self.is_constant(initializer),
            "needs an initializer that is a constant or a global variable"
        );
        require!(
            self.shape(initializer).id == self.pointee_of(variable).id,
            "needs an initializer of the type of its data"
        );
        require!(
            !matches!(
                storage,
                Input | TaskPayloadWorkgroupEXT | HitObjectAttributeNV | HitObjectAttributeEXT
            ),
            "in storage class {storage:?} cannot have an initializer"
        );
        require!(!self.is_imported(variable), "that is imported cannot have an initializer");
        Ok(())
    }

    /// Whether a variable, or a member of its struct, is a built-in.
    pub fn is_built_in(&self, variable: u32) -> bool {
        let pointee = self.without_arrays(self.pointee_of(variable).id);
        self.decorations.has(variable, Decoration::BuiltIn)
            || self.decorations.has_member(pointee.id, Decoration::BuiltIn)
    }

    /// Requires the capabilities to keep 8- and 16-bit numbers in `storage`.
    fn check_narrow_storage(&self, storage: StorageClass, pointee: &Shape) -> Check {
        let block = self.without_arrays(pointee.id).id;
        let is_buffer = storage == Uniform && self.decorations.has(block, Decoration::BufferBlock);
        let storage_as = if is_buffer { StorageBuffer } else { storage };
        for (number, computing) in NARROW.into_iter().filter(|it| pointee.holds.has(it.0)) {
            let width = if number.has(Holds::INT8) { 8 } else { 16 };
            let storing = storing_in(width, storage_as);
            if !self.features.has_any(storing) {
                let what = format!("with 8- or 16-bit numbers in storage class {storage:?}");
                self.features.need_for(&what, &[&[computing], storing].concat())?;
            }
        }
        Ok(())
    }
}
