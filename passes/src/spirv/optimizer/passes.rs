//! The optimizer and each of its parts as a pass.

use tessir_engine::{Error, Ir, Op, Pass, PassContext, PassDef, PassOption, PassOptions, Result};

use super::{Freeze, Key, Level, Options, Specialization, optimize_module};

pub(crate) static PASSES: &[&PassDef] = &[&SPIRV_OPTIMIZE];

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
