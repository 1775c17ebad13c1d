//! What a program tells the optimizer.

use tessir_engine::constraints::I32Attr;
use tessir_engine::{Outline, Result, define_ops};

use super::fields::pointer_named;
use crate::constraints::{BOOL, INTEGER_OR_BOOL_LIKE, POINTER};
use crate::instructions::INSTRUCTION;
use crate::{StorageClass, opcode};

define_ops! {
    pub(super) const OPS;

    /// Promises that `condition` is true.
    pub struct AssumeTrueKHR = "spirv.KHR.AssumeTrue" {
        operands: { condition: BOOL },
        format: "$condition attr-dict",
        traits: [INSTRUCTION],
        opcode: opcode::AssumeTrueKHR,
    }

    /// Gives `value`, and says that it is probably `expected`.
    pub struct ExpectKHR = "spirv.KHR.Expect" {
        operands: { value: INTEGER_OR_BOOL_LIKE, expected: INTEGER_OR_BOOL_LIKE },
        inferred_results: { result: INTEGER_OR_BOOL_LIKE },
        format: "operands attr-dict `:` type($value)",
        traits: [INSTRUCTION, Pure, SameTypes(&["value", "expected", "result"])],
        opcode: opcode::ExpectKHR,
    }

    /// Says from when or until when what `pointer` points to matters.
    pub struct Lifetime {
        operands: { pointer: POINTER },
        attributes: { size: I32Attr },
        format: "$pointer `,` $size attr-dict `:` type($pointer)",
        traits: [INSTRUCTION],
        verify_outline: verify_lifetime,
    } for {
        /// It is undefined before this.
        LifetimeStart = "spirv.LifetimeStart" { opcode: opcode::LifetimeStart },
        /// It is undefined after this.
        LifetimeStop = "spirv.LifetimeStop" { opcode: opcode::LifetimeStop },
    }
}

fn verify_lifetime(op: Outline<'_>) -> Result {
    let message = "attribute 'size' failed to satisfy constraint: 32-bit signless integer attribute \
                   whose value is one of {0}";
    op.require(op.attr("size").and_then(|it| it.as_i64(&op)) == Some(0), message)?;
    let is_own = pointer_named(op, "pointer").storage_class() == StorageClass::Function;
    op.require(is_own, "pointer must have the Function storage class")
}
