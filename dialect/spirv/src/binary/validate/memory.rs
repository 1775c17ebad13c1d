//! Loads, stores, copies and access chains.

use hashbrown::HashSet;
use tessir_engine::Enum;

use super::index::Index;
use super::limits::Limit;
use super::shapes::{Holds, Shape};
use super::visit::Visit;
use super::{Check, require};
use crate::Capability::*;
use crate::StorageClass::*;
use crate::binary::words::Instruction;
use crate::grammar::Kind;
use crate::{Decoration, MemoryAccess, RawAccessChainOperands, Version, opcode as op};

/// What an instruction does through a pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Read,
    Write,
    /// Its memory operands are for both ends of a copy.
    Both,
}

/// The position after the memory operands whose mask is at `mask`.
pub(super) fn after_access(inst: Instruction<'_>, mask: usize) -> usize {
    let members = Kind::MemoryAccess.enumerants(inst.word(mask)).flatten();
    mask + 1 + members.map(|member| member.parameters.len()).sum::<usize>()
}

impl Index<'_> {
    pub fn check_memory(&self, inst: Instruction<'_>, visit: &mut Visit) -> Check {
        match inst.code() {
            op::Load => {
                let value = self.shape(inst.word(0));
                self.check_transfer(value)?;
                self.check_access(inst, 2, 3, Direction::Read, value)
            }
            op::Store => {
                let value = self.shape(inst.word(1));
                self.check_writable(inst, visit)?;
                self.check_transfer(value)?;
                self.check_access(inst, 0, 2, Direction::Write, value)
            }
            op::CopyMemory | op::CopyMemorySized => self.check_copy(inst),
            op::Variable | op::UntypedVariableKHR => self.check_variable(inst),
            op::AccessChain | op::InBoundsAccessChain => self.check_chain(inst, 2, 3),
            op::PtrAccessChain | op::InBoundsPtrAccessChain => {
                self.check_element(inst, 2, self.shape(self.shape(inst.word(2)).element))?;
                self.check_chain(inst, 2, 4)
            }
            op::UntypedAccessChainKHR | op::UntypedInBoundsAccessChainKHR => {
                self.check_untyped_chain(inst, 4)
            }
            op::UntypedPtrAccessChainKHR | op::UntypedInBoundsPtrAccessChainKHR => {
                self.check_element(inst, 3, self.shape(inst.word(2)))?;
                self.check_untyped_chain(inst, 5)
            }
            op::ArrayLength | op::UntypedArrayLengthKHR => self.check_array_length(inst),
            op::BufferPointerEXT => {
                let storage = self.shape(inst.word(0)).storage;
                require!(
                    matches!(storage, Some(Uniform | StorageBuffer)),
                    "needs a pointer to a buffer as its result"
                );
                let is_untyped = self.shape(inst.word(2)).code == op::TypeUntypedPointerKHR;
                require!(is_untyped, "needs an untyped pointer into a heap");
                Ok(())
            }
            op::RawAccessChainNV => self.check_raw_chain(inst),
            op::ImageTexelPointer | op::UntypedImageTexelPointerEXT => {
                self.check_texel_pointer(inst)
            }
            op::PtrEqual | op::PtrNotEqual | op::PtrDiff => self.check_pointer_comparison(inst),
            _ => self.check_cooperative_access(inst),
        }
    }

    fn check_writable(&self, inst: Instruction<'_>, visit: &mut Visit) -> Check {
        match self.shape(inst.word(0)).storage.unwrap_or_default() {
            storage @ (UniformConstant | Input | PushConstant | ShaderRecordBufferKHR) => {
                return Err(format!("cannot write to storage class {storage:?}"));
            }
            HitAttributeKHR => visit.limit(Limit::HitAttributeWrite, inst),
            _ => {}
        }
        Ok(())
    }

    /// The rules for the type of what is loaded or stored.
    fn check_transfer(&self, value: &Shape) -> Check {
        require!(value.code != op::TypeVoid, "cannot move a void value");
        require!(
            !value.holds.has(Holds::RUNTIME_ARRAY) || self.options.before_hlsl_legalization,
            "cannot move a runtime array"
        );
        let is_plain = value.is_number() || value.is_vector() || value.code == op::TypeMatrix;
        if is_plain { Ok(()) } else { self.check_computable(value) }
    }

    /// Whether `inst` stores a struct as another of the same layout, and the options allow that.
    #[inline(always)]
    pub fn is_relaxed_store(&self, inst: Instruction<'_>) -> bool {
        self.options.relax_struct_store && inst.code() == op::Store && {
            let target = self.shape(self.shape(inst.word(0)).element);
            let offsets =
                |ty| self.decorations.on(ty, Decoration::Offset).map(|it| (it.member, it.value));
            let have_one_layout =
                |a, b| offsets(a).zip(offsets(b)).all(|(a, b)| a.0 != b.0 || a == b);
            target.code == op::TypeStruct
                && self.match_with(target.id, self.shape(inst.word(1)).id, have_one_layout)
        }
    }

    /// Whether two types differ at most in their decorations.
    pub fn match_logically(&self, a: u32, b: u32) -> bool {
        self.match_with(a, b, |_, _| true)
    }

    /// Like [`match_logically`](Self::match_logically), where all structs that correspond `agree`.
    fn match_with(&self, a: u32, b: u32, agree: impl Fn(u32, u32) -> bool) -> bool {
        let (mut pending, mut seen) = (vec![(a, b)], HashSet::new());
        while let Some(pair) = pending.pop() {
            if pair.0 == pair.1 || !seen.insert(pair) {
                continue;
            }
            let (a, b) = (self.shape(pair.0), self.shape(pair.1));
            let (left, right) = (self.members(a), self.members(b));
            let length =
                |array: &Shape| self.array_length(array).ok_or(self.source(array.id).word(2));
            match (a.code, b.code) {
                (op::TypeStruct, op::TypeStruct)
                    if left.len() == right.len() && agree(a.id, b.id) =>
                {
                    pending.extend(left.iter().copied().zip(right.iter().copied()));
                }
                (op::TypeArray, op::TypeArray) if length(a) == length(b) => {
                    pending.push((a.element, b.element));
                }
                _ => return false,
            }
        }
        true
    }

    /// The rules for a pointer and its memory operands, which are at these positions.
    pub fn check_access(
        &self,
        inst: Instruction<'_>,
        pointer: usize,
        mask: usize,
        direction: Direction,
        value: &Shape,
    ) -> Check {
        let storage = self.shape(inst.word(pointer)).storage.unwrap_or_default();
        let access = inst.case(mask).unwrap_or(MemoryAccess::NONE);
        let is_physical = storage == PhysicalStorageBuffer;
        if access.contains(MemoryAccess::ALIGNED) {
            let alignment = inst.word(mask + 1);
            require!(alignment.is_power_of_two(), "needs an alignment that is a power of two");
            require_by!(
                self,
                "PhysicalStorageBuffer64-06314",
                !is_physical || alignment >= value.widest,
                "needs an alignment of {} bytes or more, for its widest number",
                value.widest
            );
        } else {
            require_by!(
                self,
                "PhysicalStorageBuffer64-04708",
                !is_physical,
                "of PhysicalStorageBuffer needs Aligned"
            );
        }
        if access == MemoryAccess::NONE {
            return Ok(());
        }
        let forbidden = access
            & match direction {
                Direction::Read => MemoryAccess::MAKE_POINTER_AVAILABLE,
                Direction::Write => MemoryAccess::MAKE_POINTER_VISIBLE,
                Direction::Both => MemoryAccess::NONE,
            };
        require!(forbidden == MemoryAccess::NONE, "cannot have {}", forbidden.spelling());
        if access.contains(MemoryAccess::NON_PRIVATE_POINTER) {
            let is_shared = is_physical
                || matches!(
                    storage,
                    Uniform | Workgroup | CrossWorkgroup | Generic | Image | StorageBuffer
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
        let [target, source] = [0, 1].map(|position| self.shape(inst.word(position)));
        let (mut value, mut mask) = (self.shape(0), 3);
        if inst.code() == op::CopyMemory {
            let pointee = target.pointee().or(source.pointee());
            (value, mask) = (self.shape(pointee.ok_or("needs a typed pointer")?), 2);
            require!(value.code != op::TypeVoid, "cannot move a void value");
            self.check_computable(value)?;
        } else if let Some(size) = self.integer(inst.word(2)) {
            require!(size > 0, "needs a size above zero");
        }
        let second = after_access(inst, mask);
        if second >= inst.operands.len() {
            self.check_access(inst, 0, mask, Direction::Both, value)?;
            return self.check_access(inst, 1, mask, Direction::Both, value);
        }
        require!(
            self.features.version() >= Version::V1_4,
            "with two memory accesses needs version v1.4"
        );
        self.check_access(inst, 0, mask, Direction::Write, value)?;
        self.check_access(inst, 1, second, Direction::Read, value)
    }

    /// The rules for an access chain with its base and its first index at these positions.
    fn check_chain(&self, inst: Instruction<'_>, base: usize, first: usize) -> Check {
        let (result, base) = (self.shape(inst.word(0)), self.shape(inst.word(base)));
        let is_untyped = inst.code() >= op::UntypedAccessChainKHR;
        require!(
            is_untyped || result.code == op::TypePointer && base.code == op::TypePointer,
            "needs typed pointers"
        );
        if base.is_logical_pointer {
            let is_negative = |&index: &u32| self.integer(index).is_some_and(|it| it < 0);
            require!(
                !inst.words_from(first).iter().any(is_negative),
                "cannot have a negative index"
            );
        }
        Ok(())
    }

    fn check_untyped_chain(&self, inst: Instruction<'_>, first: usize) -> Check {
        let (result, mut reached) = (self.shape(inst.word(0)), self.shape(inst.word(2)));
        require!(
            result.code == op::TypeUntypedPointerKHR,
            "needs an untyped pointer as its result"
        );
        require!(!reached.is_pointer(), "needs a base type that is not a pointer");
        let is_in_one_class = result.storage == self.shape(inst.word(3)).storage;
        require!(is_in_one_class, "needs a result in the storage class of its base");
        let is_integer = |&index: &u32| self.shape(index).code == op::TypeInt;
        require!(inst.words_from(4).iter().all(is_integer), "needs an integer as each index");
        for &index in inst.words_from(first) {
            reached = self.part_at(reached, index).ok_or("has an index that selects no part")?;
        }
        self.check_chain(inst, 3, first)
    }

    /// The type of the part of `whole` at `index`, which for a struct must be a constant.
    pub fn part_at(&self, whole: &Shape, index: u32) -> Option<&Shape> {
        Some(self.shape(match whole.code {
            op::TypeStruct => *self.members(whole).get(self.constant(index)? as usize)?,
            _ if whole.has_elements() => whole.element,
            _ => return None,
        }))
    }

    /// The rules for the first index of a chain that steps from one `pointee` to another.
    fn check_element(&self, inst: Instruction<'_>, base: usize, pointee: &Shape) -> Check {
        if pointee.is_block {
            let element = self.constant(inst.word(base + 1));
            require!(element.is_none_or(|it| it == 0), "cannot step over a block");
        }
        let base = self.shape(inst.word(base));
        let is_laid_out = match base.storage.unwrap_or_default() {
            Uniform | StorageBuffer | PhysicalStorageBuffer | PushConstant => true,
            Workgroup => self.features.has(WorkgroupMemoryExplicitLayoutKHR),
            _ => false,
        };
        require!(
            !(is_laid_out && self.features.has(Shader))
                || inst.code() == op::InBoundsPtrAccessChain
                || self.has_stride(base.id),
            "needs a base whose pointer type has an ArrayStride"
        );
        Ok(())
    }

    /// Whether a literal or an id gives the stride of the type `id`.
    pub fn has_stride(&self, id: u32) -> bool {
        self.decorations.has(id, Decoration::ArrayStride)
            || self.decorations.has(id, Decoration::ArrayStrideIdEXT)
    }

    fn check_array_length(&self, inst: Instruction<'_>) -> Check {
        let width = self.shape(inst.word(0)).width;
        require!(width == 32 || width == 64, "needs a result of 32 or 64 bits");
        if inst.code() == op::UntypedArrayLengthKHR {
            let members = self.members(self.shape(inst.word(2)));
            require!(
                members.last().is_some_and(|&last| self.shape(last).code == op::TypeRuntimeArray)
                    && inst.word(4) as usize == members.len() - 1,
                "needs the last member of a struct, which must be a runtime array"
            );
        }
        Ok(())
    }

    fn check_raw_chain(&self, inst: Instruction<'_>) -> Check {
        use RawAccessChainOperands as Robustness;
        let result = self.shape(inst.word(0));
        let is_physical = result.storage == Some(PhysicalStorageBuffer);
        require!(
            is_physical || matches!(result.storage, Some(StorageBuffer | Uniform)),
            "needs a pointer into a buffer as its result"
        );
        let pointee = self.shape(result.element).code;
        require!(
            !matches!(pointee, op::TypeArray | op::TypeMatrix | op::TypeStruct),
            "cannot point to an array, a matrix or a struct"
        );
        let stride = self.constant(inst.word(3)).ok_or("needs a constant stride")?;
        let robustness = inst.case(6).unwrap_or(Robustness::NONE);
        let is_per_element = robustness.contains(Robustness::ROBUSTNESS_PER_ELEMENT_NV);
        require!(robustness.bits().count_ones() <= 1, "can have only one kind of robustness");
        require!(!is_physical || robustness == Robustness::NONE, "of an address cannot be robust");
        require!(!is_per_element || stride != 0, "that is robust for each element needs a stride");
        Ok(())
    }
}
