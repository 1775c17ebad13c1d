//! Watching passes run.

use super::{PassDef, StepId};
use crate::ir::{Ir, Op};

/// One run of one pass on one op.
pub struct PassEvent<'a> {
    /// The pass.
    pub pass: &'static PassDef,
    /// Its place in its pipeline.
    pub step: StepId,
    /// The op that it runs on.
    pub op: Op,
    /// The IR, as far as the pass can see it.
    pub ir: &'a Ir,
    /// After the pass, whether it changed anything.
    pub changed: bool,
    /// Text for [`PassManager::on_log`](super::PassManager::on_log), which gets it in the order of
    /// the input.
    pub log: &'a mut Vec<u8>,
}

/// Hooks around each run of a pass. They are called on the thread that runs it.
pub trait Instrumentation: Send + Sync {
    /// Called before the pass.
    fn before_pass(&self, _event: &mut PassEvent<'_>) {}

    /// Called after the pass, and after the verifier if that runs.
    fn after_pass(&self, _event: &mut PassEvent<'_>, _succeeded: bool) {}
}
