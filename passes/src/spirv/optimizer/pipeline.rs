//! The order of the parts that need a whole module.

use tessir_dialect::spirv::{Func, Module, control_flow};
use tessir_engine::{InsertPoint, Ir, Mapping, Op, OpView, Result};

use super::call_graph::CallGraph;
use super::constants::Constants;
use super::function::{Effort, FunctionOptimizer};
use super::inline::{Inliner, Policy};
use super::legalize::needs_legalization;
use super::target::Target;
use super::{Freeze, Level, Options, dead_globals, functions, private, size, specialize};
use crate::strip_debuginfo::strip_debuginfo;

/// Optimizes `module`.
pub(super) fn run(ir: &mut Ir, module: Module, options: &Options) -> Result {
    let &Options { level, preserve_bindings, ref specialization, .. } = options;
    // Names go only after they have found their constants.
    specialize::set(ir, module, &specialization.set)?;
    specialize::freeze(ir, module, &specialization.freeze)?;
    if options.strip_debug {
        strip_debuginfo(ir, *module);
    }
    let target = &Target::of(ir, module, options.exact_floats || level == Level::Legalize);
    let is_frozen = specialization.freeze != Freeze::None;
    if level == Level::None {
        if specialization.fold {
            fold_constants(ir, module, target, is_frozen)?;
        }
        if !preserve_bindings {
            dead_globals::erase(ir, module, false);
        }
        return Ok(());
    }
    let constants = fold_constants(ir, module, target, is_frozen)?;
    flatten(ir, module);
    if needs_legalization(ir, module, target) {
        optimize(ir, module, target, &constants, Policy::All, Effort::Legality);
    } else if level == Level::Size {
        shrink(ir, module, target, &constants);
    } else {
        optimize(ir, module, target, &constants, Policy::Wanted, Effort::Speed);
    }
    dead_globals::erase(ir, module, preserve_bindings);
    Ok(())
}

/// Computes all that specialization cannot change. If anything `is_frozen`, that can change types.
fn fold_constants(
    ir: &mut Ir,
    module: Module,
    target: &Target,
    is_frozen: bool,
) -> Result<Constants> {
    let mut constants = Constants::of(ir, module, target);
    if is_frozen {
        specialize::update_types(ir, module, &constants)?;
        constants = Constants::of(ir, module, target);
    }
    constants.substitute(ir, module, target);
    Ok(constants)
}

/// Gives the functions of `module` the flat form.
pub(super) fn flatten(ir: &mut Ir, module: Module) {
    for function in functions(ir, module).collect::<Vec<_>>() {
        control_flow::flatten(ir, function.body(ir));
    }
}

fn optimize(
    ir: &mut Ir,
    module: Module,
    target: &Target,
    constants: &Constants,
    policy: Policy,
    effort: Effort,
) {
    let (graph, mut optimizer) = (CallGraph::new(ir, module), FunctionOptimizer::default());
    let mut optimize = |ir: &mut Ir, function| optimizer.run(ir, function, target, effort);
    let mut unoptimized = Inliner::new(&graph, target, policy, &mut optimize).run(ir);
    if private::simplify(ir, module, &graph, constants) {
        unoptimized = with_bodies(ir, module);
    }
    optimize_each(ir, &unoptimized, &mut optimizer, target, effort);
}

fn with_bodies(ir: &Ir, module: Module) -> Vec<Func> {
    functions(ir, module).filter(|it| !it.body(ir).is_empty(ir)).collect()
}

fn optimize_each(
    ir: &mut Ir,
    functions: &[Func],
    optimizer: &mut FunctionOptimizer,
    target: &Target,
    effort: Effort,
) {
    if let &[only] = functions {
        return optimizer.run(ir, only, target, effort);
    }
    let ops: Vec<Op> = functions.iter().map(|it| **it).collect();
    ir.change_in_parallel(&ops, optimizer, |ir, optimizer, op| {
        optimizer.run(ir, Func::wrap(op), target, effort)
    });
}

/// Turning variables into values nearly always shrinks a shader, but can take more phis than it saves
/// loads and stores. Then the shader gets only the parts that add nothing.
fn shrink(ir: &mut Ir, module: Module, target: &Target, constants: &Constants) {
    let (before, mut backup) = (size::of_module(ir, module), tessir_engine::Module::new(ir));
    let end = InsertPoint::End(backup.body());
    let original = backup.import_op(ir, *module, end, &mut Mapping::default());
    optimize(ir, module, target, constants, Policy::Shrink, Effort::Size);
    if size::of_module(ir, module) > before {
        super::replace_contents(ir, module, &backup, original);
        let functions = with_bodies(ir, module);
        optimize_each(ir, &functions, &mut FunctionOptimizer::default(), target, Effort::Removing);
    }
}
