//! A pass that is just a set of patterns.

use tessir_engine::rewrite::{Greedy, GreedyConfig, Patterns};
use tessir_engine::{Ir, Op, Pass, PassContext, Result};

/// Applies some patterns and all folds, last op first, until nothing changes.
pub(crate) struct GreedyPass(Greedy);

impl GreedyPass {
    pub fn boxed(patterns: Patterns) -> Box<dyn Pass> {
        let config =
            GreedyConfig { top_down: false, declared_patterns: false, ..Default::default() };
        let mut driver = Greedy::new(config);
        driver.patterns = patterns;
        Box::new(Self(driver))
    }
}

impl Pass for GreedyPass {
    fn run(&mut self, op: Op, ir: &mut Ir, cx: &mut PassContext<'_>) -> Result {
        self.0.config.skip_isolated = cx.skips_isolated();
        if let Some(warning) = self.0.try_run(ir, op)? {
            cx.report(warning);
        }
        Ok(())
    }
}
