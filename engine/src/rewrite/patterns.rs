//! A set of patterns, indexed by the kind of op that each matches.

use hashbrown::HashMap;

use crate::ir::Op;
use crate::ops::{OpDef, OpKind, OpView, Rewriter};

type Boxed = Box<dyn Fn(Op, &mut Rewriter<'_>) -> Option<()> + Send + Sync>;

/// Patterns to apply besides, or instead of, those that ops declare.
///
/// A pattern returns `None` if it does not apply, and must then have changed nothing.
#[derive(Default)]
pub struct Patterns {
    by_kind: HashMap<&'static OpDef, Vec<Boxed>>,
    general: Vec<Boxed>,
}

impl Patterns {
    /// Adds a pattern for one kind of op. Patterns are tried in the order they were added.
    pub fn add<T: OpKind + OpView>(
        &mut self,
        pattern: impl Fn(T, &mut Rewriter<'_>) -> Option<()> + Send + Sync + 'static,
    ) -> &mut Self {
        let boxed: Boxed = Box::new(move |op, rewriter| pattern(T::wrap(op), rewriter));
        self.by_kind.entry(T::def()).or_default().push(boxed);
        self
    }

    /// Adds a pattern for a family of ops, or for any op. These are tried after the others.
    pub fn add_general<T: OpView>(
        &mut self,
        pattern: impl Fn(T, &mut Rewriter<'_>) -> Option<()> + Send + Sync + 'static,
    ) -> &mut Self {
        self.general.push(Box::new(move |op, rewriter| pattern(op.cast(rewriter)?, rewriter)));
        self
    }

    /// Whether there are no patterns.
    pub fn is_empty(&self) -> bool {
        self.by_kind.is_empty() && self.general.is_empty()
    }

    /// Applies the first pattern that matches `op`.
    pub fn apply(&self, op: Op, rewriter: &mut Rewriter<'_>) -> Option<()> {
        let own = self.by_kind.get(op.def(rewriter));
        own.into_iter().flatten().chain(&self.general).find_map(|pattern| pattern(op, rewriter))
    }
}
