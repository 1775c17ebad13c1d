//! Ops that every invocation of a workgroup or subgroup must reach together.
//!
//! None is `Pure`: to run one early could make only some invocations reach it.

use tessir_engine::constraints::EnumAttr;
use tessir_engine::{Outline, Result, define_ops};

use super::fields::case;
use crate::constraints::*;
use crate::instructions::INSTRUCTION;
use crate::{GroupOperation, Scope, opcode};

define_ops! {
    pub(super) const OPS;

    /// Gives every invocation the `value` of the one whose local id is `localid`.
    pub struct GroupBroadcast = "spirv.GroupBroadcast" {
        operands: { value: SPIRV_TYPE, localid: INTEGER_LIKE },
        inferred_results: { result: SPIRV_TYPE },
        attributes: { execution_scope: EnumAttr<Scope> },
        format: "$execution_scope operands attr-dict `:` type($value) `,` type($localid)",
        traits: [INSTRUCTION, Convergent, NoEffects, SameTypes(&["value", "result"])],
        opcode: opcode::GroupBroadcast,
        verify_outline: verify_broadcast,
    }

    /// Reduces or scans a float across the group.
    pub struct GroupFloatReduction {
        operands: { x: FLOAT_LIKE },
        inferred_results: { result: FLOAT_LIKE },
        attributes: { execution_scope: EnumAttr<Scope>, group_operation: EnumAttr<GroupOperation> },
        format: "$execution_scope $group_operation operands attr-dict `:` type($x)",
        traits: [INSTRUCTION, Convergent, NoEffects, SameTypes(&["x", "result"])],
        verify_outline: check_group_scope,
    } for {
        /// The sum.
        GroupFAdd = "spirv.GroupFAdd" { opcode: opcode::GroupFAdd },
        /// The product.
        GroupFMulKHR = "spirv.KHR.GroupFMul" { opcode: opcode::GroupFMulKHR },
        /// The greatest.
        GroupFMax = "spirv.GroupFMax" { opcode: opcode::GroupFMax },
        /// The least.
        GroupFMin = "spirv.GroupFMin" { opcode: opcode::GroupFMin },
    }

    /// Reduces or scans an integer across the group.
    pub struct GroupIntegerReduction {
        operands: { x: INTEGER_LIKE },
        inferred_results: { result: INTEGER_LIKE },
        attributes: { execution_scope: EnumAttr<Scope>, group_operation: EnumAttr<GroupOperation> },
        format: "$execution_scope $group_operation operands attr-dict `:` type($x)",
        traits: [INSTRUCTION, Convergent, NoEffects, SameTypes(&["x", "result"])],
        verify_outline: check_group_scope,
    } for {
        /// The sum.
        GroupIAdd = "spirv.GroupIAdd" { opcode: opcode::GroupIAdd },
        /// The product.
        GroupIMulKHR = "spirv.KHR.GroupIMul" { opcode: opcode::GroupIMulKHR },
        /// The greatest, as signed.
        GroupSMax = "spirv.GroupSMax" { opcode: opcode::GroupSMax },
        /// The least, as signed.
        GroupSMin = "spirv.GroupSMin" { opcode: opcode::GroupSMin },
        /// The greatest, as unsigned.
        GroupUMax = "spirv.GroupUMax" { opcode: opcode::GroupUMax },
        /// The least, as unsigned.
        GroupUMin = "spirv.GroupUMin" { opcode: opcode::GroupUMin },
    }
}

pub(super) fn check_group_scope(op: Outline<'_>) -> Result {
    let is_group = matches!(case(op, "execution_scope"), Some(Scope::Workgroup | Scope::Subgroup));
    op.require(is_group, "execution scope must be 'Workgroup' or 'Subgroup'")
}

fn verify_broadcast(op: Outline<'_>) -> Result {
    check_group_scope(op)?;
    let count = op.ty("localid").element_count(&op).unwrap_or(1);
    let expected = "localid is a vector and can be with only  2 or 3 components";
    op.require(count <= 3, format_args!("{expected}, actual number is {count}"))
}
