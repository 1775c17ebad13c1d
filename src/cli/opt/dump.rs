//! Printing the IR before and after passes, for the `--mlir-print-ir-*` flags.

use clap::Args;

use crate::cli::console::Stream;
use crate::text::PrintOptions;
use crate::{Instrumentation, PassEvent, PassManager, PassRegistry, Result};

// When to print.
#[derive(Args, Clone, Default, PartialEq)]
pub(super) struct DumpFlags {
    /// Print the IR before these passes
    #[arg(long = "mlir-print-ir-before", value_name = "PASS,...", value_delimiter = ',')]
    before: Vec<String>,
    /// Print the IR after these passes
    #[arg(long = "mlir-print-ir-after", value_name = "PASS,...", value_delimiter = ',')]
    after: Vec<String>,
    /// Print the IR before each pass
    #[arg(long = "mlir-print-ir-before-all")]
    before_all: bool,
    /// Print the IR after each pass
    #[arg(long = "mlir-print-ir-after-all")]
    after_all: bool,
    /// Do not print after a pass that changed nothing
    #[arg(long = "mlir-print-ir-after-change")]
    after_change: bool,
    /// Print after a pass only if it failed
    #[arg(long = "mlir-print-ir-after-failure")]
    after_failure: bool,
    /// Print the whole module, not only the pass's op
    #[arg(long = "mlir-print-ir-module-scope")]
    module_scope: bool,
}

/// Writes the IR to the pass manager's log.
struct Dumper {
    flags: DumpFlags,
    options: PrintOptions,
}

impl DumpFlags {
    /// Whether any of the flags is given.
    pub fn is_on(&self) -> bool {
        *self != Self::default()
    }

    /// Has `manager` print to `stream` whatever the flags ask for.
    pub fn install(
        &self,
        manager: &mut PassManager,
        passes: &PassRegistry,
        options: PrintOptions,
        stream: &Stream,
    ) -> Result {
        for name in self.before.iter().chain(&self.after) {
            passes.require(name)?;
        }
        if self.is_on() {
            manager.keeps_module_whole = self.module_scope;
            let stream = stream.clone();
            manager.instrument(Dumper { flags: self.clone(), options });
            manager.on_log(move |text| stream.say(text));
        }
        Ok(())
    }
}

impl Dumper {
    fn dump(&self, event: &mut PassEvent, when: &str, outcome: &str) {
        let &mut PassEvent { pass, mut op, ir, .. } = event;
        let mut subject = format!("{}{outcome} ({})", pass.title, pass.name);
        if self.flags.module_scope {
            let symbol = op.symbol_name(ir).and_then(|name| name.as_text(ir));
            let symbol = symbol.map(|name| format!(": @{name}")).unwrap_or_default();
            subject += &format!(" ('{}' operation{symbol})", op.name(ir));
            while let Some(parent) = op.parent(ir) {
                op = parent;
            }
        }
        event.log.extend(format!("// -----// IR Dump {when} {subject} //----- //\n").as_bytes());
        event.log.extend(op.to_text(ir, &self.options));
        event.log.extend(b"\n\n");
    }
}

impl Instrumentation for Dumper {
    fn before_pass(&self, event: &mut PassEvent) {
        if self.flags.before_all || self.flags.before.iter().any(|name| name == event.pass.name) {
            self.dump(event, "Before", "");
        }
    }

    fn after_pass(&self, event: &mut PassEvent, succeeded: bool) {
        let DumpFlags { ref after, after_all, after_change, after_failure, .. } = self.flags;
        let is_chosen = after_all || after.iter().any(|name| name == event.pass.name);
        if !succeeded && (is_chosen || after_failure) {
            self.dump(event, "After", " Failed");
        } else if succeeded && is_chosen && !after_failure && (event.changed || !after_change) {
            self.dump(event, "After", "");
        }
    }
}
