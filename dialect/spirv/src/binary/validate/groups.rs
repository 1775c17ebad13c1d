//! The instructions that the invocations of a group run together.

use tessir_engine::Enum;

use super::index::Index;
use super::{Check, require};
use crate::StorageClass::{CrossWorkgroup, Workgroup};
use crate::binary::words::Instruction;
use crate::grammar::{Class, Kind};
use crate::{GroupOperation, Scope, Version, opcode as op};

/// Whether `inst` is a non-uniform instruction whose third operand is its scope.
pub(super) fn is_non_uniform(inst: Instruction<'_>) -> bool {
    let entry = inst.entry();
    (entry.class == Class::NonUniform || inst.code() == op::GroupNonUniformRotateKHR)
        && entry.operands.get(2).is_some_and(|operand| operand.kind == Kind::IdScope)
}

impl Index<'_> {
    pub fn check_group(&self, inst: Instruction<'_>) -> Check {
        if inst.code() == op::GroupAsyncCopy {
            return self.check_async_copy(inst);
        }
        if !is_non_uniform(inst) {
            return Ok(());
        }
        let scope = self.constant(inst.word(2)).and_then(Scope::from_bits);
        require!(
            matches!(scope, None | Some(Scope::Subgroup | Scope::Workgroup)),
            "needs scope Subgroup or Workgroup"
        );
        require!(!self.shape(inst.word(0)).is_encoded, "cannot take bf16 or 8-bit floats");
        match inst.code() {
            op::GroupNonUniformBroadcast | op::GroupNonUniformQuadBroadcast => {
                require!(
                    self.is_constant(inst.word(4)) || self.features.version() >= Version::V1_5,
                    "from an invocation that is not a constant needs version v1.5"
                );
            }
            op::GroupNonUniformQuadSwap => {
                require!(self.is_constant(inst.word(4)), "needs a constant direction");
            }
            op::GroupNonUniformRotateKHR if inst.operands.len() > 5 => {
                self.check_cluster_size(inst.word(5))?;
            }
            op::GroupNonUniformIAdd..=op::GroupNonUniformLogicalXor => {
                let operation = inst.case(3).unwrap_or(GroupOperation::Reduce);
                let is_partitioned = operation > GroupOperation::ClusteredReduce;
                match inst.operands.get(5) {
                    Some(&ballot) if is_partitioned => {
                        require!(
                            self.shape(ballot).count == 4,
                            "with {operation:?} needs a ballot"
                        );
                    }
                    Some(&size) => self.check_cluster_size(size)?,
                    None => {
                        let is_whole = operation < GroupOperation::ClusteredReduce;
                        require!(is_whole, "with {operation:?} needs its last operand");
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn check_cluster_size(&self, size: u32) -> Check {
        let shape = self.shape(size);
        require!(shape.is_unsigned() && shape.is_scalar(), "needs a cluster size without a sign");
        require!(self.is_constant(size), "needs a constant cluster size");
        Ok(())
    }

    fn check_async_copy(&self, inst: Instruction<'_>) -> Check {
        let [target, source, count, stride] =
            [3, 4, 5, 6].map(|position| self.shape(inst.word(position)));
        require!(
            matches!(
                (target.storage, source.storage),
                (Some(Workgroup), Some(CrossWorkgroup)) | (Some(CrossWorkgroup), Some(Workgroup))
            ),
            "copies between Workgroup and CrossWorkgroup"
        );
        require!(target.element == source.element, "needs pointers to one type");
        self.check_size_type(count).and_then(|()| self.check_size_type(stride))
    }
}
