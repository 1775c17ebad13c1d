//! Printing the IR before and after passes, for the `--mlir-print-ir-*` flags.

use clap::Args;

use crate::cli::console::Stream;
use crate::text::PrintOptions;
use crate::{Error, Instrumentation, PassEvent, PassManager, PassRegistry, Result};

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
}

/// Writes the IR to the pass manager's log.
struct Dumper {
    flags: DumpFlags,
    options: PrintOptions,
}

impl DumpFlags {
    /// Has `manager` print to `stream` whatever the flags ask for.
    pub fn install(
        &self,
        manager: &mut PassManager,
        passes: &PassRegistry,
        options: PrintOptions,
        stream: &Stream,
    ) -> Result {
        let mut names = self.before.iter().chain(&self.after);
        if let Some(name) = names.find(|name| passes.get(name).is_none()) {
            return Err(Error::unlocated(format!("'{name}' does not refer to a registered pass")));
        }
        if *self != Self::default() {
            let stream = stream.clone();
            manager.instrument(Dumper { flags: self.clone(), options });
            manager.on_log(move |text| stream.say(text));
        }
        Ok(())
    }
}

impl Dumper {
    fn dump(&self, event: &mut PassEvent, when: &str, outcome: &str) {
        let (title, name) = (event.pass.title, event.pass.name);
        let banner = format!("// -----// IR Dump {when} {title}{outcome} ({name}) //----- //\n");
        event.log.extend(banner.as_bytes());
        event.log.extend(event.op.to_text(event.ir, &self.options));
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
