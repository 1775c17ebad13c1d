//! `canonicalize`: applies the folds and patterns that ops declare.

use tessir_engine::rewrite::{Greedy, GreedyConfig, RegionSimplification};
use tessir_engine::{Error, Ir, Op, Pass, PassContext, PassDef, PassOption, PassOptions, Result};

/// Folds constants, erases dead code and applies each op's canonical rewrites.
pub static CANONICALIZE: PassDef = PassDef {
    title: "Canonicalizer",
    options: &[
        PassOption {
            name: "disable-patterns",
            default: "",
            summary: "The ops and dialects whose patterns are not applied",
        },
        PassOption {
            name: "enable-patterns",
            default: "",
            summary: "If there are any, the only ops and dialects whose patterns are applied",
        },
        PassOption {
            name: "max-iterations",
            default: "10",
            summary: "The most rounds, or -1 for no limit",
        },
        PassOption {
            name: "max-num-rewrites",
            default: "-1",
            summary: "The most rewrites in a round, or -1",
        },
        PassOption {
            name: "region-simplify",
            default: "normal",
            summary: "disabled, normal or aggressive",
        },
        PassOption {
            name: "test-convergence",
            default: "false",
            summary: "Fail if the rounds run out",
        },
        PassOption {
            name: "top-down",
            default: "true",
            summary: "Visit ops in the order of the text",
        },
    ],
    is_divisible: true,
    ..PassDef::new("canonicalize", "Simplify ops to their canonical forms", create)
};

struct Canonicalize {
    driver: Greedy,
    must_converge: bool,
    is_limited: bool,
    /// The ops and dialects that the options name.
    filtered: Vec<String>,
}

fn create(options: &PassOptions) -> Result<Box<dyn Pass>> {
    use RegionSimplification::*;
    let limit = |name| options.get::<i64>(name).map(|limit| u64::try_from(limit).ok());
    let config = GreedyConfig {
        top_down: options.flag("top-down")?,
        max_rounds: limit("max-iterations")?,
        max_rewrites: limit("max-num-rewrites")?,
        regions: options.choice(
            "region-simplify",
            &[("disabled", Disabled), ("normal", Normal), ("aggressive", Aggressive)],
        )?,
        ..GreedyConfig::default()
    };
    let is_limited =
        config.max_rewrites.is_some() || config.max_rounds < GreedyConfig::default().max_rounds;
    let names = |option| options.list(option).into_iter().map(String::from).collect::<Vec<_>>();
    let (disabled, enabled) = (names("disable-patterns"), names("enable-patterns"));
    let (filtered, mut driver) = ([&*disabled, &*enabled].concat(), Greedy::new(config));
    if !filtered.is_empty() {
        filter_patterns(&mut driver, disabled, enabled);
    }
    Ok(Box::new(Canonicalize {
        driver,
        must_converge: options.flag("test-convergence")?,
        is_limited,
        filtered,
    }))
}

/// Patterns have no names, so they are chosen by the op or the dialect that declares them.
fn filter_patterns(driver: &mut Greedy, disabled: Vec<String>, enabled: Vec<String>) {
    driver.config.declared_patterns = false;
    driver.patterns.add_general(move |op: Op, rewriter| {
        let def = op.def(rewriter);
        let is_in = |names: &[String]| names.iter().any(|it| it == def.name || it == def.dialect());
        let applies = !is_in(&disabled) && (enabled.is_empty() || is_in(&enabled));
        if applies { def.apply_patterns(op, rewriter) } else { None }
    });
}

impl Pass for Canonicalize {
    fn run(&mut self, op: Op, ir: &mut Ir, cx: &mut PassContext<'_>) -> Result {
        let is_unknown = |name: &&String| ir.op_def(name).is_none() && ir.dialect(name).is_none();
        if let Some(name) = self.filtered.iter().find(is_unknown) {
            let message =
                format!("patterns are chosen by op or by dialect, and '{name}' is neither");
            return Err(Error::new(ir, op.location(ir), message));
        }
        self.driver.config.skip_isolated = cx.skips_isolated();
        match self.driver.try_run(ir, op)? {
            Some(warning) if self.must_converge => {
                let message =
                    format_args!("canonicalization did not converge: {}", warning.message);
                return Err(Error::new(ir, op.location(ir), message));
            }
            // Whoever sets a lower limit does not expect a fixed point.
            Some(warning) if !self.is_limited => cx.report(warning),
            _ => {}
        }
        Ok(())
    }
}
