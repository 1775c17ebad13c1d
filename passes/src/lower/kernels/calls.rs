//! Inlining. A shader's function cannot take a buffer, give two results or ask for the workgroup's
//! size.

use tessir_dialect::func;
use tessir_dialect::spirv::attributes::EntryPointAbi;
use tessir_engine::analysis::Visibility;
use tessir_engine::analysis::symbol_graph::SymbolGraph;
use tessir_engine::{Attr, Ir, Op, PassContext, Pipeline, Result};

use crate::INLINE;
use crate::inline::cycles;

/// Inlines the calls in each of the GPU `modules`, even those marked `no_inline`, and fails if a
/// function is recursive.
pub(super) fn inline_calls(ir: &mut Ir, modules: &[Op], cx: &mut PassContext<'_>) -> Result {
    let mut callers = Vec::new();
    for &module in modules {
        let mut callees: Vec<Op> =
            module.region(ir, 0).ops(ir).filter(|op| op.is::<func::Func>(ir)).collect();
        if !callees.is_empty() {
            callers.push(module);
            for op in module.post_order(ir) {
                if op.is::<func::Func>(ir) || op.is::<func::Call>(ir) {
                    ir.set_attr(op, "no_inline", None);
                }
            }
        }
        callees.retain(|callee| callee.attr(ir, EntryPointAbi::NAME).is_none());
        for callee in callees {
            let private = Attr::string(ir, Visibility::Private.keyword());
            ir.set_attr(callee, "sym_visibility", private);
        }
    }
    let mut pipeline = Pipeline::new("gpu.module");
    pipeline.add(&INLINE, "default-pipeline=")?;
    super::run_on_each(ir, &callers, &pipeline, cx)?;
    callers.iter().try_for_each(|&module| refuse_recursion(ir, module))
}

fn refuse_recursion(ir: &Ir, module: Op) -> Result {
    let graph = SymbolGraph::new(ir, module);
    let (ranks, _) = cycles::rank(ir, &graph);
    let mut members = graph.members.iter().zip(ranks);
    match members.find(|(_, rank)| rank.is_recursive) {
        Some((member, _)) => Err(member.op.error(ir, "is recursive, which SPIR-V does not allow")),
        None => Ok(()),
    }
}
