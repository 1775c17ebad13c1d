//! Ops that order memory accesses, or make invocations wait for each other.

use tessir_engine::constraints::EnumAttr;
use tessir_engine::{Outline, Result, define_ops};

use super::fields::case;
use crate::constraints::{INT32, NAMED_BARRIER};
use crate::instructions::INSTRUCTION;
use crate::{MemorySemantics, Scope, opcode};

define_ops! {
    pub(super) const OPS;

    /// Waits until every invocation in `execution_scope` gets here, and orders memory accesses.
    pub struct ControlBarrier = "spirv.ControlBarrier" {
        attributes: {
            execution_scope: EnumAttr<Scope>,
            memory_scope: EnumAttr<Scope>,
            memory_semantics: EnumAttr<MemorySemantics>,
        },
        format: "$execution_scope `,` $memory_scope `,` $memory_semantics attr-dict",
        traits: [INSTRUCTION, Convergent],
        opcode: opcode::ControlBarrier,
        verify_outline: |op| check_ordering(op, "memory_semantics"),
    }

    /// Orders the memory accesses before it and after it.
    pub struct MemoryBarrier = "spirv.MemoryBarrier" {
        attributes: { memory_scope: EnumAttr<Scope>, memory_semantics: EnumAttr<MemorySemantics> },
        format: "$memory_scope `,` $memory_semantics attr-dict",
        traits: [INSTRUCTION],
        opcode: opcode::MemoryBarrier,
        verify_outline: |op| check_ordering(op, "memory_semantics"),
    }

    /// Makes a barrier for `subgroup_count` subgroups.
    pub struct NamedBarrierInitialize = "spirv.NamedBarrierInitialize" {
        operands: { subgroup_count: INT32 },
        results: { result: NAMED_BARRIER },
        format: "$subgroup_count attr-dict `:` type($subgroup_count) `->` type($result)",
        traits: [INSTRUCTION, Convergent],
        opcode: opcode::NamedBarrierInitialize,
    }

    /// Waits until the subgroups of `named_barrier` get here, and orders memory accesses.
    pub struct MemoryNamedBarrier = "spirv.MemoryNamedBarrier" {
        operands: { named_barrier: NAMED_BARRIER },
        attributes: { memory_scope: EnumAttr<Scope>, memory_semantics: EnumAttr<MemorySemantics> },
        format: "$named_barrier `,` $memory_scope `,` $memory_semantics attr-dict `:` type($named_barrier)",
        traits: [INSTRUCTION, Convergent],
        opcode: opcode::MemoryNamedBarrier,
        verify_outline: |op| check_ordering(op, "memory_semantics"),
    }
}

/// Checks that the semantics in the attribute `name` ask for at most one ordering.
pub(super) fn check_ordering(op: Outline<'_>, name: &str) -> Result {
    let semantics: MemorySemantics = case(op, name).unwrap_or_default();
    let orderings = [
        MemorySemantics::ACQUIRE,
        MemorySemantics::RELEASE,
        MemorySemantics::ACQUIRE_RELEASE,
        MemorySemantics::SEQUENTIALLY_CONSISTENT,
    ];
    if orderings.into_iter().filter(|&it| semantics.contains(it)).count() <= 1 {
        return Ok(());
    }
    let message = "expected at most one of these four memory constraints to be set: `Acquire`, \
                   `Release`,`AcquireRelease` or `SequentiallyConsistent`";
    Err(op.bare_error(message))
}
