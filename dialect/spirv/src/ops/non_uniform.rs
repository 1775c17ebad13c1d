//! Ops among those invocations of a group that are active.
//!
//! Which are active depends on where the op is, so none of these can move. As in MLIR, one that
//! votes or reduces stays even if it is unused.

use tessir_engine::constraints::EnumAttr;
use tessir_engine::{Flags, Ir, Op, Outline, Result, Signedness, Trait, Value, define_ops};

use super::fields::case;
use super::group::check_group_scope;
use super::spec_constants::is_constant;
use crate::attributes::TargetEnvAttr;
use crate::constraints::*;
use crate::instructions::INSTRUCTION;
use crate::{Constant, GroupOperation, Module, Scope, Version, opcode};

const IN_SUBGROUP: Trait =
    Trait::OutlineHolds("execution_scope must be Scope of value Subgroup", |op| {
        case(op, "execution_scope") == Some(Scope::Subgroup)
    });

define_ops! {
    pub(super) const OPS;

    /// True in just the active invocation with the lowest id.
    pub struct GroupNonUniformElect = "spirv.GroupNonUniformElect" {
        inferred_results: { result: BOOL },
        attributes: { execution_scope: EnumAttr<Scope> },
        format: "$execution_scope attr-dict `:` type($result)",
        traits: [INSTRUCTION, Convergent],
        opcode: opcode::GroupNonUniformElect,
        verify_outline: check_group_scope,
    }

    /// Combines the `predicate` of each active invocation.
    pub struct GroupNonUniformVote {
        operands: { predicate: BOOL },
        inferred_results: { result: BOOL },
        attributes: { execution_scope: EnumAttr<Scope> },
        format: "$execution_scope $predicate attr-dict `:` type($result)",
        traits: [INSTRUCTION, Convergent, IN_SUBGROUP],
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
        attributes: { execution_scope: EnumAttr<Scope> },
        format: "$execution_scope $value attr-dict `:` type($value) `,` type($result)",
        traits: [INSTRUCTION, Convergent, IN_SUBGROUP],
        opcode: opcode::GroupNonUniformAllEqual,
    }

    /// A bit for each invocation, which is set if it is active and its `predicate` is true.
    pub struct GroupNonUniformBallot = "spirv.GroupNonUniformBallot" {
        operands: { predicate: BOOL },
        results: { result: UNSIGNED_VEC4 },
        attributes: { execution_scope: EnumAttr<Scope> },
        format: "$execution_scope $predicate attr-dict `:` type($result)",
        traits: [INSTRUCTION, Convergent],
        opcode: opcode::GroupNonUniformBallot,
        verify_outline: check_group_scope,
    }

    /// [`GroupNonUniformBallot`] for a subgroup, from the extension that came before it.
    pub struct SubgroupBallotKHR = "spirv.KHR.SubgroupBallot" {
        operands: { predicate: BOOL },
        results: { result: INT32_VEC4 },
        format: "$predicate attr-dict `:` type($result)",
        traits: [INSTRUCTION, Convergent],
        opcode: opcode::SubgroupBallotKHR,
    }

    /// Counts the bits that are set in a ballot.
    pub struct GroupNonUniformBallotBitCount = "spirv.GroupNonUniformBallotBitCount" {
        operands: { value: UNSIGNED32_VEC4 },
        results: { result: UNSIGNED },
        attributes: { execution_scope: EnumAttr<Scope>, group_operation: EnumAttr<GroupOperation> },
        format: "$execution_scope $group_operation $value attr-dict `:` type($value) `->` type($result)",
        traits: [INSTRUCTION, Convergent, IN_SUBGROUP],
        opcode: opcode::GroupNonUniformBallotBitCount,
    }

    /// The position of a bit that is set in a ballot.
    pub struct GroupNonUniformBallotFind {
        operands: { value: UNSIGNED_VEC4 },
        results: { result: UNSIGNED },
        attributes: { execution_scope: EnumAttr<Scope> },
        format: "$execution_scope $value attr-dict `:` type($value) `,` type($result)",
        traits: [INSTRUCTION, Convergent],
        verify_outline: check_group_scope,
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
        attributes: { execution_scope: EnumAttr<Scope> },
        format: "$execution_scope operands attr-dict `:` type($value) `,` type($id)",
        traits: [INSTRUCTION, Convergent, NoEffects, SameTypes(&["value", "result"])],
        opcode: opcode::GroupNonUniformBroadcast,
        verify_outline: check_group_scope,
        verify: verify_broadcast,
    }

    /// Gives every active invocation the `value` of the one with the lowest id.
    pub struct GroupNonUniformBroadcastFirst = "spirv.GroupNonUniformBroadcastFirst" {
        operands: { value: SCALAR_OR_VECTOR },
        inferred_results: { result: SCALAR_OR_VECTOR },
        attributes: { execution_scope: EnumAttr<Scope> },
        format: "$execution_scope operands attr-dict `:` type($value)",
        traits: [INSTRUCTION, Convergent, NoEffects, IN_SUBGROUP, SameTypes(&["value", "result"])],
        opcode: opcode::GroupNonUniformBroadcastFirst,
    }

    /// The `value` of another invocation, which `id` picks.
    pub struct GroupNonUniformExchange {
        operands: { value: SCALAR_OR_VECTOR, id: INTEGER },
        inferred_results: { result: SCALAR_OR_VECTOR },
        attributes: { execution_scope: EnumAttr<Scope> },
        format: "$execution_scope operands attr-dict `:` type($value) `,` type($id)",
        traits: [INSTRUCTION, Convergent, NoEffects, SameTypes(&["value", "result"])],
        verify_outline: verify_shuffle,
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
        attributes: { execution_scope: EnumAttr<Scope> },
        format: "$execution_scope $value `,` $delta (`,` `cluster_size` `(` $cluster_size^ `)`)? attr-dict \
                 `:` type($value) `,` type($delta) (`,` type($cluster_size)^)? `->` type(results)",
        traits: [INSTRUCTION, Convergent, NoEffects, SameTypes(&["value", "result"]), HAS_PLAIN_CLUSTER_SIZE],
        opcode: opcode::GroupNonUniformRotateKHR,
        verify_outline: check_group_scope,
        verify: verify_cluster_size,
    }

    /// The `value` of the invocation across a quad: 0 is horizontal, 1 vertical and 2 diagonal.
    pub struct GroupNonUniformQuadSwap = "spirv.GroupNonUniformQuadSwap" {
        operands: { value: FLOAT_INTEGER_OR_BOOL_LIKE, direction: UNSIGNED },
        inferred_results: { result: FLOAT_INTEGER_OR_BOOL_LIKE },
        attributes: { execution_scope: EnumAttr<Scope> },
        format: "$execution_scope $value $direction attr-dict `:` type($value) `,` type($direction)",
        traits: [INSTRUCTION, Convergent, IN_SUBGROUP, SameTypes(&["value", "result"])],
        opcode: opcode::GroupNonUniformQuadSwap,
    }

    /// Reduces or scans a float across the active invocations of a group or cluster.
    pub struct NonUniformFloatReduction {
        operands: { value: FLOAT_LIKE, cluster_size: Optional<INTEGER> },
        inferred_results: { result: FLOAT_LIKE },
        attributes: { execution_scope: EnumAttr<Scope>, group_operation: EnumAttr<GroupOperation> },
        format: "$execution_scope $group_operation $value (`cluster_size` `(` $cluster_size^ `)`)? attr-dict \
                 `:` type($value) (`,` type($cluster_size)^)? `->` type(results)",
        traits: [INSTRUCTION, Convergent, SameTypes(&["value", "result"]), HAS_PLAIN_CLUSTER_SIZE],
        verify_outline: verify_reduction,
        verify: verify_cluster_size,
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
        attributes: { execution_scope: EnumAttr<Scope>, group_operation: EnumAttr<GroupOperation> },
        format: "$execution_scope $group_operation $value (`cluster_size` `(` $cluster_size^ `)`)? attr-dict \
                 `:` type($value) (`,` type($cluster_size)^)? `->` type(results)",
        traits: [INSTRUCTION, Convergent, SameTypes(&["value", "result"]), HAS_PLAIN_CLUSTER_SIZE],
        verify_outline: verify_reduction,
        verify: verify_cluster_size,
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
        attributes: { execution_scope: EnumAttr<Scope>, group_operation: EnumAttr<GroupOperation> },
        format: "$execution_scope $group_operation $value (`cluster_size` `(` $cluster_size^ `)`)? attr-dict \
                 `:` type($value) (`,` type($cluster_size)^)? `->` type(results)",
        traits: [INSTRUCTION, Convergent, SameTypes(&["value", "result"]), HAS_PLAIN_CLUSTER_SIZE],
        verify_outline: verify_reduction,
        verify: verify_cluster_size,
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
    let is_fixed = op.id(ir).defining_op(ir).is_some_and(|id| is_constant(id, ir));
    op.require(ir, is_fixed || allows_any_id(*op, ir), "id must be the result of a constant op")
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

fn verify_shuffle(op: Outline<'_>) -> Result {
    check_group_scope(op)?;
    let is_signed = matches!(op.ty("id").as_integer(&op), Some((_, Signedness::Signed)));
    op.require(!is_signed, "second operand must be a singless/unsigned integer")
}

fn verify_reduction(op: Outline<'_>) -> Result {
    check_group_scope(op)?;
    let is_clustered = case(op, "group_operation") == Some(GroupOperation::ClusteredReduce);
    let message = "cluster size operand must be provided for 'ClusteredReduce' group operation";
    op.require(!is_clustered || op.types("cluster_size").len() > 0, message)
}

fn cluster_size(op: Op, ir: &Ir) -> Option<Value> {
    op.operand_group(ir, op.def(ir).operand_group("cluster_size")?).next()
}

const NEEDS_CONSTANT_SIZE: &str = "cluster size operand must come from a constant op";

/// MLIR takes no specialization constant.
const HAS_PLAIN_CLUSTER_SIZE: Trait = Trait::SpellingCheck(|op, ir| {
    let Some(size) = cluster_size(op, ir) else { return Ok(()) };
    let size = size.defined_by::<Constant>(ir).and_then(|_| size.constant(ir)?.as_integer(ir));
    let size = size.ok_or_else(|| op.error(ir, NEEDS_CONSTANT_SIZE))?;
    op.require(ir, size.is_power_of_two(), "cluster size operand must be a power of two")
});

/// A partitioned operation has a ballot in the place of the size, and that is a vector.
fn verify_cluster_size(op: Op, ir: &Ir) -> Result {
    let size = cluster_size(op, ir).filter(|it| !it.ty(ir).is_vector(ir));
    let is_fixed = size.is_none_or(|it| it.defining_op(ir).is_some_and(|it| is_constant(it, ir)));
    op.require(ir, is_fixed, NEEDS_CONSTANT_SIZE)
}
