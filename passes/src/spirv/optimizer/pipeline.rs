//! The order of the optimizer's parts.

use tessir_dialect::spirv::{Func, Module, control_flow};
use tessir_engine::rewrite::Greedy;
use tessir_engine::{Ir, Result};

use super::{Level, Options, Specialization};
use crate::cse::Cse;
use crate::strip_debuginfo::strip_debuginfo;

/// Optimizes `module`.
pub(super) fn run(ir: &mut Ir, module: Module, options: &Options) -> Result {
    if options.specialization != Specialization::default() {
        return Err(module.error(ir, "cannot be specialized by this version"));
    }
    if options.strip_debug {
        strip_debuginfo(ir, *module);
    }
    if options.level == Level::None {
        return Ok(());
    }
    let functions: Vec<Func> = module.body(ir).ops(ir).filter_map(|op| op.cast(ir)).collect();
    for function in functions {
        let body = function.body(ir);
        control_flow::flatten(ir, body);
        Greedy::default().run(ir, *function);
        Cse::default().eliminate(ir, *function, None);
    }
    Ok(())
}
