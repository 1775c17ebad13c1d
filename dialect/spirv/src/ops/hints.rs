//! What a program tells the optimizer.

use tessir_engine::define_ops;

use crate::constraints::BOOL;
use crate::opcode;

define_ops! {
    pub(super) const OPS;

    /// Promises that `condition` is true.
    pub struct AssumeTrueKHR = "spirv.KHR.AssumeTrue" {
        operands: { condition: BOOL },
        format: "$condition attr-dict",
        traits: [],
        opcode: opcode::AssumeTrueKHR,
    }
}
