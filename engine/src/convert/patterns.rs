//! A set of conversion patterns, indexed by the kind of op that each matches.

use std::sync::Arc;

use hashbrown::HashMap;

use super::{Converter, Outcome};
use crate::ir::Op;
use crate::ops::{OpDef, OpKind, OpView};

type Shared<S> = Arc<dyn Fn(Op, &mut Converter<'_, S>) -> Outcome + Send + Sync>;
type Matches = fn(&OpDef) -> bool;

/// The patterns of a conversion whose state is an `S`. Clones share their tables.
///
/// A pattern replaces its op, erases it, or changes it in place. One that returns a
/// [`Reason`](super::Reason) must have done no more than add ops without regions.
pub struct ConversionPatterns<S = ()> {
    by_kind: Arc<HashMap<&'static OpDef, Vec<Shared<S>>>>,
    general: Arc<Vec<(Matches, Shared<S>)>>,
}

impl<S> ConversionPatterns<S> {
    /// Adds a pattern for one kind of op. Patterns are tried in the order they were added.
    pub fn add<T: OpKind + OpView>(
        &mut self,
        pattern: impl Fn(T, &mut Converter<'_, S>) -> Outcome + Send + Sync + 'static,
    ) -> &mut Self {
        let shared: Shared<S> = Arc::new(move |op, rw| pattern(T::wrap(op), rw));
        self.add_shared(T::def(), shared)
    }

    #[inline(never)]
    fn add_shared(&mut self, def: &'static OpDef, pattern: Shared<S>) -> &mut Self {
        Arc::make_mut(&mut self.by_kind).entry(def).or_default().push(pattern);
        self
    }

    /// Adds a pattern for a family of ops, or for any op. These are tried after the others.
    pub fn add_general<T: OpView>(
        &mut self,
        pattern: impl Fn(T, &mut Converter<'_, S>) -> Outcome + Send + Sync + 'static,
    ) -> &mut Self {
        let shared: Shared<S> = Arc::new(move |op, rw| pattern(T::wrap(op), rw));
        Arc::make_mut(&mut self.general).push((T::matches, shared));
        self
    }

    /// The patterns for this kind of op, in the order to try them.
    pub(super) fn of(&self, def: &'static OpDef) -> impl Iterator<Item = &Shared<S>> {
        let general = self.general.iter().filter(move |(matches, _)| matches(def));
        self.by_kind.get(def).into_iter().flatten().chain(general.map(|(_, pattern)| pattern))
    }
}

impl<S> Default for ConversionPatterns<S> {
    fn default() -> Self {
        Self { by_kind: Arc::default(), general: Arc::default() }
    }
}

impl<S> Clone for ConversionPatterns<S> {
    fn clone(&self) -> Self {
        Self { by_kind: self.by_kind.clone(), general: self.general.clone() }
    }
}
