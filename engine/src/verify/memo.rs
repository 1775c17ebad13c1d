//! Skipping the checks that an op like this one has passed.
//!
//! A check is *local* if it is given only an op's [outline](crate::Outline), or is the engine's own
//! and looks at no more. It runs once for each outline.

use super::checks::{after_regions, any_spelling, before_regions};
use super::spellings::{fits_own_spelling, is_admitted};
use crate::attributes::Attr;
use crate::context::{Contents, Context, Spare};
use crate::diagnostic::Result;
use crate::ir::{Ir, Op, OpData, OutlineCache, OutlineKey};
use crate::ops::Flags;

#[derive(Default)]
pub(super) struct Memo {
    /// Outlines that have passed, each with whether that leaves nothing else to check.
    passed: Spare<OutlineCache<bool>, [bool; 2]>,
    /// Whether an op with a general form must still fit its own spelling.
    pub as_written: bool,
    /// The ops that are aliases, if they are wanted.
    pub aliases: Option<Vec<Op>>,
}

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
    /// An empty memo with the same settings.
    pub fn fork(&self) -> Self {
        let aliases = self.aliases.as_ref().map(|_| Vec::new());
        Self { as_written: self.as_written, aliases, ..Self::default() }
    }

    /// Goes on from what this thread has verified in `cx` before, unless the memo is in use.
    pub fn resume(&mut self, cx: &Context) {
        if !self.passed.is_kept() {
            self.passed = cx.spare([self.as_written, self.aliases.is_some()]);
        }
    }

    /// All six steps for an op whose regions, if it has any, are valid.
    #[inline(always)]
    pub fn check(&mut self, ir: &Ir, op: OpData<'_>) -> Result {
        match key(ir, op).and_then(|key| self.passed.get(&key)) {
            Some(true) => Ok(()),
            known => self.check_rest(ir, op, known.is_some()),
        }
    }

    #[inline(never)]
    fn check_rest(&mut self, ir: &Ir, op: OpData<'_>, is_known: bool) -> Result {
        let (handle, def) = (op.op(), op.def());
        let is_spelled = |form| {
            is_known && !def.has(Flags::SPELLING_CHECK)
                || fits_own_spelling(ir, handle)
                || is_admitted(ir, handle, form)
        };
        if !self.as_written && def.general_form().is_some_and(is_spelled) {
            any_spelling(ir, handle, def, is_known)?;
        } else {
            before_regions(ir, handle, def, is_known)?;
            after_regions(ir, handle, def, is_known)?;
        }
        if let Some(aliases) = self.aliases.as_mut().filter(|_| def.has(Flags::ALIAS)) {
            aliases.push(handle);
        }
        if !is_known {
            self.remember(ir, op);
        }
        Ok(())
    }

    /// Whether the local checks are known to hold for an op.
    pub fn knows(&self, ir: &Ir, op: OpData<'_>) -> bool {
        key(ir, op).is_some_and(|key| self.passed.get(&key).is_some())
    }

    /// Notes that an op has passed all six steps.
    pub fn remember(&mut self, ir: &Ir, op: OpData<'_>) {
        // A dialect's check of a discardable attribute can look anywhere.
        let has_dialect = |it: Attr| ir.storage.contents_of(it.into()).has(Contents::DIALECT_ENTRY);
        if !op.dictionary().is_some_and(has_dialect)
            && let Some(key) = key(ir, op)
            && (self.passed.has_room() || self.passed.is_repeated(&key))
        {
            let is_wanted = self.aliases.is_some() && op.def().has(Flags::ALIAS);
            self.passed.insert(key, op.def().checks_in(ir).are_local() && !is_wanted);
        }
    }
}
