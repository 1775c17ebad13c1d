//! The optimizer and each of its parts as a pass.

use tessir_dialect::spirv::Module;
use tessir_engine::{
    Error, Ir, Op, Pass, PassContext, PassDef, PassOption, PassOptions, Region, Result,
};

use super::call_graph::CallGraph;
use super::constants::Constants;
use super::flow::{Flow, Steps};
use super::inline::{Inliner, Policy};
use super::simplify::Simplify;
use super::target::Target;
use super::{
    Freeze, Key, Level, Options, Specialization, copies, dead_globals, functions, modules,
    optimize_module, pipeline, private,
};

pub(crate) static PASSES: &[&PassDef] = &[
    &SPIRV_ELIMINATE_DEAD_BRANCHES,
    &SPIRV_ELIMINATE_DEAD_GLOBALS,
    &SPIRV_IF_CONVERSION,
    &SPIRV_INLINE,
    &SPIRV_MERGE_BLOCKS,
    &SPIRV_OPTIMIZE,
    &SPIRV_PRIVATE_TO_LOCAL,
    &SPIRV_PROPAGATE_COPIES,
    &SPIRV_SIMPLIFY,
    &SPIRV_SPECIALIZE,
];

const EXACT_FLOATS: PassOption = PassOption {
    name: "exact-floats",
    default: "false",
    summary: "Leave all arithmetic on floats as it is",
};
const PRESERVE_BINDINGS: PassOption = PassOption {
    name: "preserve-bindings",
    default: "true",
    summary: "Keep the resources and push constants that nothing uses",
};
const SET: PassOption = PassOption {
    name: "set",
    default: "",
    summary: "New default values of specialization constants: ID=VALUE or NAME=VALUE, with commas",
};
const FREEZE: PassOption = PassOption {
    name: "freeze",
    default: "false",
    summary: "Whether to make all specialization constants plain, or the ids and names of some",
};

/// The whole optimizer. [`Options`] is an instance of it.
pub static SPIRV_OPTIMIZE: PassDef = PassDef {
    title: "SPIRVOptimize",
    options: &[
        PassOption {
            name: "level",
            default: "speed",
            summary: "What to aim for: speed, size, legalize or none",
        },
        PRESERVE_BINDINGS,
        PassOption { name: "strip-debug", default: "false", summary: "Remove debug information" },
        EXACT_FLOATS,
        SET,
        FREEZE,
    ],
    ..PassDef::new("spirv-optimize", "Optimize SPIR-V modules, as -O and -Os do", |options| {
        Ok(Box::new(Options {
            level: level(options)?,
            preserve_bindings: options.flag(PRESERVE_BINDINGS.name)?,
            strip_debug: options.flag("strip-debug")?,
            exact_floats: options.flag(EXACT_FLOATS.name)?,
            specialization: specialization(options, false)?,
        }))
    })
};

/// Sets, freezes and folds specialization constants.
pub static SPIRV_SPECIALIZE: PassDef = PassDef {
    title: "SPIRVSpecialize",
    options: &[
        SET,
        FREEZE,
        PassOption {
            name: "fold",
            default: "true",
            summary: "Compute the operations on plain constants",
        },
    ],
    ..PassDef::new("spirv-specialize", "Set, freeze and fold specialization constants", |options| {
        let specialization = specialization(options, options.flag("fold")?)?;
        Ok(Box::new(Options { level: Level::None, specialization, ..Options::default() }))
    })
};

/// Inlines calls, passes small arguments of the others by value, and removes what is no longer used.
pub static SPIRV_INLINE: PassDef = PassDef {
    title: "SPIRVInline",
    options: &[PassOption {
        name: "calls",
        default: "wanted",
        summary: "Which calls: all, wanted (all but DontInline), or shrink (where that saves instructions)",
    }],
    ..PassDef::new(
        "spirv-inline",
        "Inline SPIR-V functions, whatever their control flow",
        |options| {
            let choices =
                [("all", Policy::All), ("wanted", Policy::Wanted), ("shrink", Policy::Shrink)];
            let policy = options.choice("calls", &choices)?;
            Ok(on_modules(false, move |ir, module, target| {
                let graph = CallGraph::new(ir, module);
                Inliner::new(&graph, target, policy, &mut |_, _| {}).run(ir);
                sweep(ir, module, target, Steps::default());
                dead_globals::erase(ir, module, true);
            }))
        },
    )
};

/// Folds and simplifies instructions and phis, and the branches that depend on them.
pub static SPIRV_SIMPLIFY: PassDef = PassDef {
    title: "SPIRVSimplify",
    options: &[EXACT_FLOATS],
    ..PassDef::new("spirv-simplify", "Fold and simplify SPIR-V instructions", |options| {
        Ok(on_modules(options.flag(EXACT_FLOATS.name)?, |ir, module, target| {
            let mut simplify = Simplify::default();
            bodies(ir, module).into_iter().for_each(|body| _ = simplify.run(ir, body, target));
        }))
    })
};

/// Folds branches on constants, and removes the blocks that cannot run.
pub static SPIRV_ELIMINATE_DEAD_BRANCHES: PassDef = PassDef {
    title: "SPIRVEliminateDeadBranches",
    ..PassDef::new(
        "spirv-eliminate-dead-branches",
        "Remove SPIR-V branches that are never taken",
        |_| Ok(on_modules(false, |ir, module, target| sweep(ir, module, target, Steps::default()))),
    )
};

/// Merges blocks, and removes the blocks and constructs that are not needed.
pub static SPIRV_MERGE_BLOCKS: PassDef = PassDef {
    title: "SPIRVMergeBlocks",
    ..PassDef::new(
        "spirv-merge-blocks",
        "Merge SPIR-V blocks, and remove needless constructs",
        |_| {
            let steps = Steps { merges: true, speculation: None };
            Ok(on_modules(false, move |ir, module, target| sweep(ir, module, target, steps)))
        },
    )
};

/// Turns selections whose arms only compute a little into selects.
pub static SPIRV_IF_CONVERSION: PassDef = PassDef {
    title: "SPIRVIfConversion",
    options: &[PassOption {
        name: "limit",
        default: "8",
        summary: "The most instructions that an arm can have",
    }],
    ..PassDef::new("spirv-if-conversion", "Turn small SPIR-V selections into selects", |options| {
        let steps = Steps { merges: true, speculation: Some(options.get::<u16>("limit")?.into()) };
        Ok(on_modules(false, move |ir, module, target| sweep(ir, module, target, steps)))
    })
};

/// Makes `Private` variables local or constant, and removes stores that nothing reads.
pub static SPIRV_PRIVATE_TO_LOCAL: PassDef = PassDef {
    title: "SPIRVPrivateToLocal",
    ..PassDef::new(
        "spirv-private-to-local",
        "Move private variables into their entry points",
        |_| {
            Ok(on_modules(false, |ir, module, target| {
                let (constants, graph) =
                    (Constants::of(ir, module, target), CallGraph::new(ir, module));
                private::simplify(ir, module, &graph, &constants);
            }))
        },
    )
};

/// Replaces variables that are copies of constants, or of memory that does not change.
pub static SPIRV_PROPAGATE_COPIES: PassDef = PassDef {
    title: "SPIRVPropagateCopies",
    ..PassDef::new("spirv-propagate-copies", "Read arrays from where they were copied", |_| {
        Ok(on_modules(false, |ir, module, _| {
            bodies(ir, module).into_iter().for_each(|body| copies::propagate(ir, body));
        }))
    })
};

/// Removes the functions, variables and constants that nothing needs.
pub static SPIRV_ELIMINATE_DEAD_GLOBALS: PassDef = PassDef {
    title: "SPIRVEliminateDeadGlobals",
    options: &[PRESERVE_BINDINGS],
    ..PassDef::new(
        "spirv-eliminate-dead-globals",
        "Remove unused SPIR-V functions, variables and constants",
        |options| {
            let preserves_bindings = options.flag(PRESERVE_BINDINGS.name)?;
            Ok(on_modules(false, move |ir, module, _| {
                dead_globals::erase(ir, module, preserves_bindings)
            }))
        },
    )
};

/// A pass that flattens each `spirv.module` in its op, and gives it to `part`.
fn on_modules(
    exact_floats: bool,
    part: impl Fn(&mut Ir, Module, &Target) + Send + 'static,
) -> Box<dyn Pass> {
    Box::new(move |root: Op, ir: &mut Ir, _: &mut PassContext<'_>| {
        for module in modules(ir, root)? {
            pipeline::flatten(ir, module);
            let target = Target::of(ir, module, exact_floats);
            part(ir, module, &target);
        }
        Ok(())
    })
}

fn bodies(ir: &Ir, module: Module) -> Vec<Region> {
    functions(ir, module).map(|function| function.body(ir)).collect()
}

fn sweep(ir: &mut Ir, module: Module, target: &Target, steps: Steps) {
    let mut flow = Flow::default();
    for body in bodies(ir, module) {
        flow.run(ir, body, target, steps);
        // Going past empty arms can leave a branch with one target twice, which version 1.6 forbids.
        flow.run(ir, body, target, Steps::default());
    }
}

impl Pass for Options {
    fn run(&mut self, root: Op, ir: &mut Ir, _: &mut PassContext<'_>) -> Result {
        optimize_module(ir, root, self)
    }
}

fn level(options: &PassOptions) -> Result<Level> {
    use Level::*;
    options.choice(
        "level",
        &[("speed", Speed), ("size", Size), ("legalize", Legalize), ("none", None)],
    )
}

fn specialization(options: &PassOptions, fold: bool) -> Result<Specialization> {
    let set = options.list(SET.name).into_iter().map(|it| it.parse().map_err(Error::unlocated));
    let freeze = match options.list(FREEZE.name)[..] {
        ["false"] => Freeze::None,
        [] | ["true"] => Freeze::All,
        ref keys => Freeze::Only(keys.iter().map(|&it| Key::from(it)).collect()),
    };
    Ok(Specialization { set: set.collect::<Result<_>>()?, freeze, fold })
}
