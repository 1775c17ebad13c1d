//! Ops among those invocations of a group that are active.
//!
//! Which are active depends on where the op is, so none of these can move. One that is said to
//! read memory can still be erased if it is unused.

use tessir_engine::{Flags, Ir, Op, Result, Signedness, Trait, Value, define_ops};

use super::group::{check_group_scope, execution_scope};
use crate::attributes::TargetEnvAttr;
use crate::constraints::*;
use crate::{Constant, GroupOperation, Module, ReferenceOf, Scope, Version, opcode};

const IN_SUBGROUP: Trait =
    Trait::Holds("execution_scope must be Scope of value Subgroup", |op, ir| {
        execution_scope(op, ir) == Some(Scope::Subgroup)
    });

define_ops! {
    pub(super) const OPS;

    /// True in just the active invocation with the lowest id.
    pub struct GroupNonUniformElect = "spirv.GroupNonUniformElect" {
        inferred_results: { result: BOOL },
        attributes: { execution_scope: Scope },
        format: "$execution_scope attr-dict `:` type($result)",
        traits: [Convergent],
        opcode: opcode::GroupNonUniformElect,
        verify: check_group_scope,
    }

    /// Combines the `predicate` of each active invocation.
    pub struct GroupNonUniformVote {
        operands: { predicate: BOOL },
        inferred_results: { result: BOOL },
        attributes: { execution_scope: Scope },
        format: "$execution_scope $predicate attr-dict `:` type($result)",
        traits: [Convergent, IN_SUBGROUP],
    } for {
        /// Whether all are true.
        GroupNonUniformAll = "spirv.GroupNonUniformAll" { opcode: opcode::GroupNonUniformAll },
        /// Whether any is true.
        GroupNonUniformAny = "spirv.GroupNonUniformAny" { opcode: opcode::GroupNonUniformAny },
    }

    /// Whether `value` is the same in every active invocation.
    pub struct GroupNonUniformAllEqual = "spirv.GroupNonUniformAllEqual" {
        operands: { value: FLOAT_INTEGER_OR_BOOL_LIKE },
        inferred_results: { result: BOOL },
        attributes: { execution_scope: Scope },
        format: "$execution_scope $value attr-dict `:` type($value) `,` type($result)",
        traits: [Convergent, IN_SUBGROUP],
        opcode: opcode::GroupNonUniformAllEqual,
    }

    /// A bit for each invocation, which is set if it is active and its `predicate` is true.
    pub struct GroupNonUniformBallot = "spirv.GroupNonUniformBallot" {
        operands: { predicate: BOOL },
        results: { result: UNSIGNED_VEC4 },
        attributes: { execution_scope: Scope },
        format: "$execution_scope $predicate attr-dict `:` type($result)",
        traits: [Convergent],
        opcode: opcode::GroupNonUniformBallot,
        verify: check_group_scope,
    }

    /// [`GroupNonUniformBallot`] for a subgroup, from the extension that came before it.
    pub struct SubgroupBallotKHR = "spirv.KHR.SubgroupBallot" {
        operands: { predicate: BOOL },
        results: { result: INT32_VEC4 },
        format: "$predicate attr-dict `:` type($result)",
        traits: [Convergent],
        opcode: opcode::SubgroupBallotKHR,
    }

    /// Counts the bits that are set in a ballot.
    pub struct GroupNonUniformBallotBitCount = "spirv.GroupNonUniformBallotBitCount" {
        operands: { value: UNSIGNED32_VEC4 },
        results: { result: UNSIGNED },
        attributes: { execution_scope: Scope, group_operation: GroupOperation },
        format: "$execution_scope $group_operation $value attr-dict `:` type($value) `->` type($result)",
        traits: [Convergent, IN_SUBGROUP],
        opcode: opcode::GroupNonUniformBallotBitCount,
    }

    /// The position of a bit that is set in a ballot.
    pub struct GroupNonUniformBallotFind {
        operands: { value: UNSIGNED_VEC4 },
        results: { result: UNSIGNED },
        attributes: { execution_scope: Scope },
        format: "$execution_scope $value attr-dict `:` type($value) `,` type($result)",
        traits: [Convergent],
        verify: check_group_scope,
    } for {
        /// The lowest.
        GroupNonUniformBallotFindLSB = "spirv.GroupNonUniformBallotFindLSB" { opcode: opcode::GroupNonUniformBallotFindLSB },
        /// The highest.
        GroupNonUniformBallotFindMSB = "spirv.GroupNonUniformBallotFindMSB" { opcode: opcode::GroupNonUniformBallotFindMSB },
    }

    /// Gives every active invocation the `value` of invocation `id`.
    pub struct GroupNonUniformBroadcast = "spirv.GroupNonUniformBroadcast" {
        operands: { value: SPIRV_TYPE, id: INTEGER },
        inferred_results: { result: SPIRV_TYPE },
        attributes: { execution_scope: Scope },
        format: "$execution_scope operands attr-dict `:` type($value) `,` type($id)",
        traits: [Convergent, NoEffects, SameTypes(&["value", "result"])],
        opcode: opcode::GroupNonUniformBroadcast,
        verify: verify_broadcast,
    }

    /// The `value` of another invocation, which `id` picks.
    pub struct GroupNonUniformExchange {
        operands: { value: SCALAR_OR_VECTOR, id: INTEGER },
        inferred_results: { result: SCALAR_OR_VECTOR },
        attributes: { execution_scope: Scope },
        format: "$execution_scope operands attr-dict `:` type($value) `,` type($id)",
        traits: [Convergent, NoEffects, SameTypes(&["value", "result"])],
        verify: verify_shuffle,
    } for {
        /// From invocation `id`.
        GroupNonUniformShuffle = "spirv.GroupNonUniformShuffle" { opcode: opcode::GroupNonUniformShuffle },
        /// From the invocation whose id is this one's xor `id`.
        GroupNonUniformShuffleXor = "spirv.GroupNonUniformShuffleXor" { opcode: opcode::GroupNonUniformShuffleXor },
        /// From the invocation whose id is this one's minus `id`.
        GroupNonUniformShuffleUp = "spirv.GroupNonUniformShuffleUp" { opcode: opcode::GroupNonUniformShuffleUp },
        /// From the invocation whose id is this one's plus `id`.
        GroupNonUniformShuffleDown = "spirv.GroupNonUniformShuffleDown" { opcode: opcode::GroupNonUniformShuffleDown },
    }

    /// The `value` of the invocation `delta` further on, wrapping within the group or cluster.
    pub struct GroupNonUniformRotateKHR = "spirv.GroupNonUniformRotateKHR" {
        operands: { value: FLOAT_INTEGER_OR_BOOL_LIKE, delta: UNSIGNED, cluster_size: Optional<UNSIGNED> },
        inferred_results: { result: FLOAT_INTEGER_OR_BOOL_LIKE },
        attributes: { execution_scope: Scope },
        format: "$execution_scope $value `,` $delta (`,` `cluster_size` `(` $cluster_size^ `)`)? attr-dict \
                 `:` type($value) `,` type($delta) (`,` type($cluster_size)^)? `->` type(results)",
        traits: [Convergent, NoEffects, SameTypes(&["value", "result"])],
        opcode: opcode::GroupNonUniformRotateKHR,
        verify: verify_rotate,
    }

    /// The `value` of the invocation across a quad: 0 is horizontal, 1 vertical and 2 diagonal.
    pub struct GroupNonUniformQuadSwap = "spirv.GroupNonUniformQuadSwap" {
        operands: { value: FLOAT_INTEGER_OR_BOOL_LIKE, direction: UNSIGNED },
        inferred_results: { result: FLOAT_INTEGER_OR_BOOL_LIKE },
        attributes: { execution_scope: Scope },
        format: "$execution_scope $value $direction attr-dict `:` type($value) `,` type($direction)",
        traits: [Convergent, IN_SUBGROUP, SameTypes(&["value", "result"])],
        opcode: opcode::GroupNonUniformQuadSwap,
    }

    /// Reduces or scans a float across the active invocations of a group or cluster.
    pub struct NonUniformFloatReduction {
        operands: { value: FLOAT_LIKE, cluster_size: Optional<INTEGER> },
        inferred_results: { result: FLOAT_LIKE },
        attributes: { execution_scope: Scope, group_operation: GroupOperation },
        format: "$execution_scope $group_operation $value (`cluster_size` `(` $cluster_size^ `)`)? attr-dict \
                 `:` type($value) (`,` type($cluster_size)^)? `->` type(results)",
        traits: [Convergent, SameTypes(&["value", "result"])],
        verify: |op: NonUniformFloatReduction, ir| check_reduction(*op, ir, op.group_operation(ir), op.cluster_size(ir)),
    } for {
        /// The sum.
        GroupNonUniformFAdd = "spirv.GroupNonUniformFAdd" { opcode: opcode::GroupNonUniformFAdd },
        /// The product.
        GroupNonUniformFMul = "spirv.GroupNonUniformFMul" { opcode: opcode::GroupNonUniformFMul },
        /// The greatest.
        GroupNonUniformFMax = "spirv.GroupNonUniformFMax" { opcode: opcode::GroupNonUniformFMax },
        /// The least.
        GroupNonUniformFMin = "spirv.GroupNonUniformFMin" { opcode: opcode::GroupNonUniformFMin },
    }

    /// Reduces or scans an integer across the active invocations of a group or cluster.
    pub struct NonUniformIntegerReduction {
        operands: { value: INTEGER_LIKE, cluster_size: Optional<INTEGER> },
        inferred_results: { result: INTEGER_LIKE },
        attributes: { execution_scope: Scope, group_operation: GroupOperation },
        format: "$execution_scope $group_operation $value (`cluster_size` `(` $cluster_size^ `)`)? attr-dict \
                 `:` type($value) (`,` type($cluster_size)^)? `->` type(results)",
        traits: [Convergent, SameTypes(&["value", "result"])],
        verify: |op: NonUniformIntegerReduction, ir| check_reduction(*op, ir, op.group_operation(ir), op.cluster_size(ir)),
    } for {
        /// The sum.
        GroupNonUniformIAdd = "spirv.GroupNonUniformIAdd" { opcode: opcode::GroupNonUniformIAdd },
        /// The product.
        GroupNonUniformIMul = "spirv.GroupNonUniformIMul" { opcode: opcode::GroupNonUniformIMul },
        /// The greatest, as signed.
        GroupNonUniformSMax = "spirv.GroupNonUniformSMax" { opcode: opcode::GroupNonUniformSMax },
        /// The least, as signed.
        GroupNonUniformSMin = "spirv.GroupNonUniformSMin" { opcode: opcode::GroupNonUniformSMin },
        /// The greatest, as unsigned.
        GroupNonUniformUMax = "spirv.GroupNonUniformUMax" { opcode: opcode::GroupNonUniformUMax },
        /// The least, as unsigned.
        GroupNonUniformUMin = "spirv.GroupNonUniformUMin" { opcode: opcode::GroupNonUniformUMin },
        /// The bits that are set in all.
        GroupNonUniformBitwiseAnd = "spirv.GroupNonUniformBitwiseAnd" { opcode: opcode::GroupNonUniformBitwiseAnd },
        /// The bits that are set in any.
        GroupNonUniformBitwiseOr = "spirv.GroupNonUniformBitwiseOr" { opcode: opcode::GroupNonUniformBitwiseOr },
        /// The bits that are set in an odd number.
        GroupNonUniformBitwiseXor = "spirv.GroupNonUniformBitwiseXor" { opcode: opcode::GroupNonUniformBitwiseXor },
    }

    /// Reduces or scans a boolean across the active invocations of a group or cluster.
    pub struct NonUniformLogicalReduction {
        operands: { value: BOOL_LIKE, cluster_size: Optional<INTEGER> },
        inferred_results: { result: BOOL_LIKE },
        attributes: { execution_scope: Scope, group_operation: GroupOperation },
        format: "$execution_scope $group_operation $value (`cluster_size` `(` $cluster_size^ `)`)? attr-dict \
                 `:` type($value) (`,` type($cluster_size)^)? `->` type(results)",
        traits: [Convergent, SameTypes(&["value", "result"])],
        verify: |op: NonUniformLogicalReduction, ir| check_reduction(*op, ir, op.group_operation(ir), op.cluster_size(ir)),
    } for {
        /// Whether all are true.
        GroupNonUniformLogicalAnd = "spirv.GroupNonUniformLogicalAnd" { opcode: opcode::GroupNonUniformLogicalAnd },
        /// Whether any is true.
        GroupNonUniformLogicalOr = "spirv.GroupNonUniformLogicalOr" { opcode: opcode::GroupNonUniformLogicalOr },
        /// Whether an odd number are true.
        GroupNonUniformLogicalXor = "spirv.GroupNonUniformLogicalXor" { opcode: opcode::GroupNonUniformLogicalXor },
    }
}

fn verify_broadcast(op: GroupNonUniformBroadcast, ir: &Ir) -> Result {
    check_group_scope(*op, ir)?;
    let id = op.id(ir).defining_op(ir);
    let is_constant = id.is_some_and(|id| id.is::<Constant>(ir) || id.is::<ReferenceOf>(ir));
    op.require(ir, is_constant || allows_any_id(*op, ir), "id must be the result of a constant op")
}

/// Whether the op is for SPIR-V 1.5 or later. That cannot be told from a function alone.
fn allows_any_id(op: Op, ir: &Ir) -> bool {
    op.ancestors(ir).any(|parent| {
        let target = || Some(TargetEnvAttr::of(ir, parent.attr(ir, TargetEnvAttr::NAME)?)?.vce);
        let vce = parent.cast::<Module>(ir).and_then(|it| it.vce_triple(ir)).or_else(target);
        let is_alone = parent.has(ir, Flags::FUNCTION) && parent.parent(ir).is_none();
        is_alone || vce.is_some_and(|vce| vce.version >= Version::V1_5)
    })
}

fn verify_shuffle(op: GroupNonUniformExchange, ir: &Ir) -> Result {
    check_group_scope(*op, ir)?;
    let is_signed = matches!(op.id(ir).ty(ir).as_integer(ir), Some((_, Signedness::Signed)));
    op.require(ir, !is_signed, "second operand must be a singless/unsigned integer")
}

fn verify_rotate(op: GroupNonUniformRotateKHR, ir: &Ir) -> Result {
    check_group_scope(*op, ir)?;
    op.cluster_size(ir).map_or(Ok(()), |size| check_cluster_size(*op, ir, size))
}

fn check_reduction(op: Op, ir: &Ir, operation: GroupOperation, size: Option<Value>) -> Result {
    check_group_scope(op, ir)?;
    let Some(size) = size else {
        let message = "cluster size operand must be provided for 'ClusteredReduce' group operation";
        return op.require(ir, operation != GroupOperation::ClusteredReduce, message);
    };
    check_cluster_size(op, ir, size)
}

fn check_cluster_size(op: Op, ir: &Ir, size: Value) -> Result {
    let size = size.defined_by::<Constant>(ir).and_then(|_| size.constant(ir)?.as_integer(ir));
    let size =
        size.ok_or_else(|| op.error(ir, "cluster size operand must come from a constant op"))?;
    op.require(ir, size.is_power_of_two(), "cluster size operand must be a power of two")
}
