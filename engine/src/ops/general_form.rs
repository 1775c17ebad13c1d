//! Ops that take more than their own syntax does.

use super::{OpDef, Outline};
use crate::attributes::Attr;
use crate::ir::{Builder, Op, Value};
use crate::text::OpPrinter;

/// A second spelling for an op without regions or successors, which has looser rules than its own.
///
/// The op's declaration then describes its own spelling. The number of its operands, the constraints
/// on types, the traits that relate them, `verify_outline` and any
/// [`SpellingCheck`](crate::Trait::SpellingCheck) bind only text under the op's own name. Any other op
/// is also valid if [`admits`](Self::admits) says so, and is then written under the name of an
/// [alias](crate::Trait::Alias). The constraints on attributes and the op's other checks always hold,
/// so those checks must cope with all that is admitted.
pub struct GeneralForm {
    /// Whether an op that its own spelling refuses is valid.
    pub admits: fn(Outline<'_>) -> bool,
    /// The alias for ops of this kind. It has the same operands and results.
    pub alias: fn(&OpDef) -> &'static OpDef,
    /// The alias's one attribute, for the generic form.
    pub attribute: fn(Outline<'_>) -> Option<Attr>,
    /// Writes what follows the alias's name.
    pub print: fn(Outline<'_>, &mut OpPrinter<'_>),
    /// Makes a value that the op has folded to, and that has another type, fit to be its result.
    pub cast: fn(Op, Value, &mut Builder<'_>) -> Value,
}

impl OpDef {
    /// The op's [`Trait::GeneralForm`](super::Trait::GeneralForm).
    #[inline(always)]
    pub(crate) fn general_form(&self) -> Option<&'static GeneralForm> {
        if !self.has(super::Flags::GENERAL_FORM) {
            return None;
        }
        self.traits().find_map(|it| {
            if let super::Trait::GeneralForm(form) = *it { Some(form) } else { None }
        })
    }
}
