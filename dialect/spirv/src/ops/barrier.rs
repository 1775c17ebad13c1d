//! Ops that order memory accesses, or make invocations wait for each other.

use tessir_engine::{Ir, Op, Result, define_ops};

use crate::{MemorySemantics, Scope, opcode};

define_ops! {
    pub(super) const OPS;

    /// Waits until every invocation in `execution_scope` gets here, and orders memory accesses.
    pub struct ControlBarrier = "spirv.ControlBarrier" {
        attributes: { execution_scope: Scope, memory_scope: Scope, memory_semantics: MemorySemantics },
        format: "$execution_scope `,` $memory_scope `,` $memory_semantics attr-dict",
        traits: [Convergent],
        opcode: opcode::ControlBarrier,
        verify: |op: ControlBarrier, ir| check_ordering(*op, ir, op.memory_semantics(ir)),
    }

    /// Orders the memory accesses before it and after it.
    pub struct MemoryBarrier = "spirv.MemoryBarrier" {
        attributes: { memory_scope: Scope, memory_semantics: MemorySemantics },
        format: "$memory_scope `,` $memory_semantics attr-dict",
        traits: [],
        opcode: opcode::MemoryBarrier,
        verify: |op: MemoryBarrier, ir| check_ordering(*op, ir, op.memory_semantics(ir)),
    }
}

/// Checks that `semantics` asks for at most one ordering.
pub(super) fn check_ordering(op: Op, ir: &Ir, semantics: MemorySemantics) -> Result {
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
    Err(op.bare_error(ir, message))
}
