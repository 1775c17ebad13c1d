//! `canonicalize`: applies the folds and patterns that ops declare.

use tessir_engine::rewrite::{Greedy, GreedyConfig, RegionSimplification};
use tessir_engine::{Error, Ir, Op, Pass, PassContext, PassDef, PassOption, PassOptions, Result};

/// Folds constants, erases dead code and applies each op's canonical rewrites.
pub static CANONICALIZE: PassDef = PassDef {
    title: "Canonicalizer",
    options: &[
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
        PassOption { name: "region-simplify", default: "normal", summary: "disabled or normal" },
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
}

fn create(options: &PassOptions) -> Result<Box<dyn Pass>> {
    use RegionSimplification::*;
    let limit = |name| options.get::<i64>(name).map(|limit| u64::try_from(limit).ok());
    let config = GreedyConfig {
        top_down: options.flag("top-down")?,
        max_rounds: limit("max-iterations")?,
        max_rewrites: limit("max-num-rewrites")?,
        regions: options
            .choice("region-simplify", &[("disabled", Disabled), ("normal", Normal)])?,
        ..GreedyConfig::default()
    };
    Ok(Box::new(Canonicalize {
        driver: Greedy::new(config),
        must_converge: options.flag("test-convergence")?,
    }))
}

impl Pass for Canonicalize {
    fn run(&mut self, op: Op, ir: &mut Ir, cx: &mut PassContext<'_>) -> Result {
        self.driver.config.skip_isolated = cx.skips_isolated();
        if !self.driver.run(ir, op) && self.must_converge {
            return Err(Error::new(ir, op.location(ir), "canonicalization did not converge"));
        }
        Ok(())
    }
}
