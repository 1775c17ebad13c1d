//! Which ops may remain after a conversion.

use std::sync::Arc;

use hashbrown::HashMap;

use super::TypeConverter;
use crate::ir::{Ir, Op};
use crate::ops::{Dialect, OpDef, OpKind};

type Test = dyn Fn(Op, &Ir, &TypeConverter) -> bool + Send + Sync;

/// Whether an op may remain.
#[derive(Clone)]
pub enum Legality {
    /// It may.
    Legal,
    /// It must be converted.
    Illegal,
    /// It may if [`TypeConverter::has_legal_types`] says so.
    IfTypesAreLegal,
    /// It may if it passes this test. See [`Legality::when`].
    Dynamic(Arc<Test>),
}

impl Legality {
    /// Legal for the ops that pass `test`, and illegal for the others.
    pub fn when(test: impl Fn(Op, &Ir, &TypeConverter) -> bool + Send + Sync + 'static) -> Self {
        Self::Dynamic(Arc::new(test))
    }
}

/// The legality of ops. What is said of an op comes before what is said of its dialect.
///
/// An op that nothing is said of is converted if a pattern applies. If none does, a partial
/// conversion leaves it and a full one fails.
#[derive(Clone, Default)]
pub struct Target {
    by_kind: HashMap<&'static OpDef, Legality>,
    /// Has an entry for each op of a dialect, so that no lookup goes by name.
    by_dialect: HashMap<&'static OpDef, Legality>,
    others: Option<Legality>,
}

impl Target {
    /// Sets the legality of one kind of op.
    pub fn op<T: OpKind>(&mut self, legality: Legality) -> &mut Self {
        self.by_kind.insert(T::def(), legality);
        self
    }

    /// Sets the legality of a dialect's ops.
    pub fn dialect(&mut self, dialect: &Dialect, legality: Legality) -> &mut Self {
        self.by_dialect.extend(dialect.op_defs().map(|def| (def, legality.clone())));
        self
    }

    /// Sets the legality of the ops that nothing else is said of, unregistered ones included.
    pub fn others(&mut self, legality: Legality) -> &mut Self {
        self.others = Some(legality);
        self
    }

    /// Whether `op` may remain, if the target says.
    pub fn allows(&self, ir: &Ir, op: Op, types: &TypeConverter) -> Option<bool> {
        let def = op.def(ir);
        let named = self.by_kind.get(def).or_else(|| self.by_dialect.get(def));
        Some(match named.or(self.others.as_ref())? {
            Legality::Legal => true,
            Legality::Illegal => false,
            Legality::IfTypesAreLegal => types.has_legal_types(ir, op),
            Legality::Dynamic(test) => test(op, ir, types),
        })
    }
}
