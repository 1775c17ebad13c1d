//! What can be done with a pointer that has no address.

use super::index::Index;
use super::shapes::Shape;
use super::visit::Summary;
use super::{Check, require};
use crate::Capability::{VariablePointers, VariablePointersStorageBuffer};
use crate::StorageClass::{self, *};
use crate::binary::words::Instruction;
use crate::opcode as op;

/// Whether a logical pointer that this opcode gives is a *variable pointer*: one that is known only
/// at run time.
pub(super) fn makes_variable_pointer(code: u32) -> bool {
    matches!(
        code,
        op::Select | op::Phi | op::FunctionCall | op::PtrAccessChain | op::Load | op::ConstantNull
    )
}

impl Index<'_> {
    /// The rules for an instruction that takes a logical pointer.
    pub fn check_pointer_operand(&self, inst: Instruction<'_>, pointer: &Shape) -> Check {
        match inst.code() {
            op::ReturnValue
            | op::PtrAccessChain
            | op::PtrEqual
            | op::PtrNotEqual
            | op::PtrDiff
            | op::Select
            | op::Phi
            | op::Variable => self.check_variable_pointer(pointer),
            op::Bitcast
            | op::ConvertPtrToU
            | op::PtrCastToGeneric
            | op::GenericCastToPtr
            | op::GenericCastToPtrExplicit
            | op::InBoundsPtrAccessChain
            | op::CompositeConstruct
            | op::CompositeInsert
            | op::ConstantComposite
            | op::SpecConstantComposite
            | op::LifetimeStart
            | op::LifetimeStop
            | op::SizeOf
            | op::GenericPtrMemSemantics
            | op::GroupAsyncCopy
            | op::GroupWaitEvents
            | op::SubgroupBlockReadINTEL
            | op::SubgroupBlockWriteINTEL
                if !self.is_untyped_cast(inst) =>
            {
                Err("of a pointer needs a physical addressing model".into())
            }
            _ => Ok(()),
        }
    }

    /// The rules for an instruction that gives a logical pointer.
    pub fn check_pointer_result(&self, inst: Instruction<'_>, summary: &mut Summary) -> Check {
        match inst.code() {
            code if makes_variable_pointer(code) => {
                summary.has_unfixed_pointer = true;
                self.check_variable_pointer(self.shape(inst.word(0)))
            }
            op::Undef => {
                summary.has_unfixed_pointer = true;
                Ok(())
            }
            op::Function => self.check_variable_pointer(self.shape(inst.word(0))),
            op::Bitcast | op::ConvertUToPtr | op::CompositeExtract | op::SpecConstantOp
                if !self.is_untyped_cast(inst) =>
            {
                Err("to a pointer needs a physical addressing model".into())
            }
            _ => Ok(()),
        }
    }

    fn is_untyped_cast(&self, inst: Instruction<'_>) -> bool {
        inst.code() == op::Bitcast && self.features.has(crate::Capability::UntypedPointersKHR)
    }

    /// Requires that a logical pointer can be chosen at run time.
    fn check_variable_pointer(&self, pointer: &Shape) -> Check {
        let capability = match pointer.storage.unwrap_or_default() {
            StorageBuffer => VariablePointersStorageBuffer,
            Workgroup => VariablePointers,
            other => {
                return Err(format!("with a {other:?} pointer needs a physical addressing model"));
            }
        };
        self.features.need_for("with a pointer", &[capability])
    }

    /// The rules for `OpPtrEqual`, `OpPtrNotEqual` and `OpPtrDiff`.
    pub fn check_pointer_comparison(&self, inst: Instruction<'_>) -> Check {
        let [left, right] = [2, 3].map(|position| self.shape(inst.word(position)));
        let is_untyped = [left, right].iter().any(|it| it.code == op::TypeUntypedPointerKHR);
        require!(
            left.id == right.id || is_untyped && left.storage == right.storage,
            "needs two pointers of one type"
        );
        require!(
            left.storage != Some(PhysicalStorageBuffer),
            "cannot take PhysicalStorageBuffer pointers"
        );
        Ok(())
    }

    /// The rules for a logical pointer that is passed to a function.
    pub fn check_pointer_argument(&self, argument: u32, storage: StorageClass) -> Check {
        let features = &self.features;
        match storage {
            UniformConstant => return Ok(()),
            Function | Private | Workgroup | AtomicCounter | TileImageEXT | TileAttachmentQCOM => {}
            StorageBuffer => {
                let what = "with a StorageBuffer pointer";
                return features.need_for(what, &[VariablePointersStorageBuffer]);
            }
            _ => {
                return Err(format!(
                    "with a {storage:?} pointer needs a physical addressing model"
                ));
            }
        }
        let source = self.source(argument).code();
        require!(
            matches!(source, op::Variable | op::UntypedVariableKHR | op::FunctionParameter)
                || storage == Workgroup && features.has(VariablePointers),
            "can pass a pointer to a whole variable, but not to a part of one"
        );
        Ok(())
    }
}
