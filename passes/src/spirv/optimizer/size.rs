//! How many instructions a function has in a binary.

use tessir_dialect::spirv::instructions::Marker;
use tessir_dialect::spirv::{Func, Module};
use tessir_engine::Ir;

use super::declarations::is_declaration;

/// Those of the flat `function`, from its `OpFunction` to its `OpFunctionEnd`.
pub(super) fn of_function(ir: &Ir, function: Func) -> usize {
    let blocks = function.body(ir).blocks(ir).map(|block| {
        let ops = block.ops(ir).filter(|&op| !is_declaration(op, ir) && !op.is::<Marker>(ir));
        1 + block.arguments(ir).len() + ops.count()
    });
    2 + blocks.sum::<usize>()
}

/// Those of all functions of `module`.
pub(super) fn of_module(ir: &Ir, module: Module) -> usize {
    super::functions(ir, module)
        .filter(|it| !it.body(ir).is_empty(ir))
        .map(|function| of_function(ir, function))
        .sum()
}
