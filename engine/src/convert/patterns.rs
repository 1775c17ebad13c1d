//! A set of conversion patterns, indexed by the kind of op that each matches.

use hashbrown::HashMap;

use super::{Converter, Outcome};
use crate::ir::Op;
use crate::ops::{OpDef, OpKind, OpView};

type Boxed = Box<dyn Fn(Op, &mut Converter<'_>) -> Outcome + Send>;
type Matches = fn(&OpDef) -> bool;

/// The patterns of a conversion.
///
/// A pattern replaces its op, erases it, or changes it in place. One that returns a
/// [`Reason`](super::Reason) must have changed nothing, though it may have asked for
/// [converted](Converter::converted) values.
#[derive(Default)]
pub struct ConversionPatterns {
    by_kind: HashMap<&'static OpDef, Vec<Boxed>>,
    general: Vec<(Matches, Boxed)>,
}

impl ConversionPatterns {
    /// Adds a pattern for one kind of op. Patterns are tried in the order they were added.
    pub fn add<T: OpKind + OpView>(
        &mut self,
        pattern: impl Fn(T, &mut Converter<'_>) -> Outcome + Send + 'static,
    ) -> &mut Self {
        self.by_kind.entry(T::def()).or_default().push(boxed(pattern));
        self
    }

    /// Adds a pattern for a family of ops, or for any op. These are tried after the others.
    pub fn add_general<T: OpView>(
        &mut self,
        pattern: impl Fn(T, &mut Converter<'_>) -> Outcome + Send + 'static,
    ) -> &mut Self {
        self.general.push((T::matches, boxed(pattern)));
        self
    }

    /// The patterns for this kind of op, in the order to try them.
    pub(super) fn of(&self, def: &'static OpDef) -> impl Iterator<Item = &Boxed> {
        let general = self.general.iter().filter(move |(matches, _)| matches(def));
        self.by_kind.get(def).into_iter().flatten().chain(general.map(|(_, pattern)| pattern))
    }
}

fn boxed<T: OpView>(pattern: impl Fn(T, &mut Converter<'_>) -> Outcome + Send + 'static) -> Boxed {
    Box::new(move |op, rw| pattern(T::wrap(op), rw))
}
