//! Skipping the checks that an op like this one has passed.
//!
//! A check is *local* if it is given only an op's [outline](crate::Outline), or is the engine's own
//! and looks at no more. It runs once for each outline.

use super::checks::{after_regions, before_regions};
use crate::diagnostic::Result;
use crate::ir::{Ir, OpData, OutlineCache, OutlineKey};

/// Outlines that have passed, each with whether that leaves nothing else to check.
#[derive(Default)]
pub(super) struct Memo(OutlineCache<bool>);

/// The key under which an op is remembered.
#[inline(always)]
fn key(ir: &Ir, op: OpData<'_>) -> Option<OutlineKey> {
    let key = OutlineKey::of(op)?;
    match op.attr(0).filter(|_| op.def().plan().is_named) {
        Some(name) => (op.def().attributes[0].admits)(ir, name).then(|| key.nameless()),
        None => Some(key),
    }
}

impl Memo {
    /// All six steps for an op whose regions, if it has any, are valid.
    #[inline(always)]
    pub fn check(&mut self, ir: &Ir, op: OpData<'_>) -> Result {
        match key(ir, op).and_then(|key| self.0.get(&key)) {
            Some(true) => Ok(()),
            known => self.check_rest(ir, op, known.is_some()),
        }
    }

    #[inline(never)]
    fn check_rest(&mut self, ir: &Ir, op: OpData<'_>, is_known: bool) -> Result {
        before_regions(ir, op.op(), op.def(), is_known)?;
        after_regions(ir, op.op(), op.def(), is_known)?;
        if !is_known {
            self.remember(ir, op);
        }
        Ok(())
    }

    /// Whether the local checks are known to hold for an op.
    pub fn knows(&self, ir: &Ir, op: OpData<'_>) -> bool {
        key(ir, op).is_some_and(|key| self.0.get(&key).is_some())
    }

    /// Notes that an op has passed all six steps.
    pub fn remember(&mut self, ir: &Ir, op: OpData<'_>) {
        // A dialect's check of a discardable attribute can look anywhere.
        if op.dictionary().is_none()
            && let Some(key) = key(ir, op).filter(|key| self.0.is_repeated(key))
        {
            self.0.insert(key, op.def().checks_in(ir).are_local());
        }
    }
}
