//! Ops with a [general form](GeneralForm), and the aliases that they are then written under.

use super::{Verifier, checks, declared};
use crate::diagnostic::Result;
use crate::ir::{Builder, Ir, Module, Op, without_op_notes};
use crate::ops::{Arity, GeneralForm, Trait};

impl Op {
    /// The op's general form, if only that can spell it.
    #[inline(always)]
    pub(crate) fn needed_form(self, ir: &Ir) -> Option<&'static GeneralForm> {
        let form = self.def(ir).general_form()?;
        (!fits_own_spelling(ir, self) && is_admitted(ir, self, form)).then_some(form)
    }

    /// Like [`verify`](Self::verify), for what has just been read. Then replaces each alias with the
    /// op that it stands for. If `as_written`, an op under its own name must fit its own spelling.
    pub(crate) fn accept(self, ir: &mut Ir, as_written: bool) -> Result {
        let mut verifier = Verifier::reading(as_written);
        verifier.verify(ir, self).map(drop)?;
        let mut has_changed = false;
        for alias in verifier.memo.aliases.unwrap_or_default() {
            let resolve = alias
                .traits(ir)
                .find_map(|it| if let Trait::Alias(resolve) = *it { Some(resolve) } else { None });
            has_changed |= resolve
                .and_then(|resolve| resolve(alias, &mut Builder::before(ir, alias)))
                .is_some();
        }
        if has_changed { self.verify(ir) } else { Ok(()) }
    }
}

impl Module {
    /// Does what parsing leaves out without [`ParseOptions::verify`](crate::text::ParseOptions::verify):
    /// verifies the module as it is written, and replaces each [alias](Trait::Alias) with its op.
    pub fn accept(&mut self) -> Result {
        self.root().accept(self, true)
    }
}

pub(super) fn fits_own_spelling(ir: &Ir, op: Op) -> bool {
    without_op_notes(|| checks::own_spelling(ir, op).is_ok())
}

#[inline(never)]
pub(super) fn is_admitted(ir: &Ir, op: Op, form: &GeneralForm) -> bool {
    let def = op.def(ir);
    let required = def.operands.iter().filter(|it| it.arity == Arity::One).count();
    op.region_count(ir) + op.successor_count(ir) == 0
        && op.results(ir).len() == def.results.len()
        && op.operands(ir).len() >= required
        && without_op_notes(|| declared::check_attributes(ir, op, def).is_ok())
        && (form.admits)(op.outline(ir))
}
