//! Which ops may remain after a conversion.

use std::sync::Arc;

use hashbrown::HashMap;

use super::{Outcome, Reason, TypeConverter};
use crate::ir::{Ir, Op};
use crate::ops::{Dialect, OpDef, OpKind};

/// Whether an op may remain, and perhaps why not.
type Verdict = Result<(), Option<Reason>>;

type Test<S> = dyn Fn(Op, &Ir, &TypeConverter, &S) -> Verdict + Send + Sync;

/// Whether an op may remain, in a conversion whose state is an `S`.
pub enum Legality<S = ()> {
    /// It may.
    Legal,
    /// It must be converted.
    Illegal,
    /// It may if [`TypeConverter::has_legal_types`] says so.
    IfTypesAreLegal,
    /// It may if it passes this test. See [`Legality::when`] and [`Legality::checked`].
    Dynamic(Arc<Test<S>>),
}

impl<S> Legality<S> {
    /// Legal for the ops that pass `test`, and illegal for the others.
    pub fn when(test: impl Fn(Op, &Ir, &TypeConverter) -> bool + Send + Sync + 'static) -> Self {
        Self::Dynamic(Arc::new(move |op, ir, types, _| {
            test(op, ir, types).then_some(()).ok_or(None)
        }))
    }

    /// Legal for the ops for which `check`, given the conversion's state, has no reason against.
    pub fn checked(check: impl Fn(Op, &Ir, &S) -> Outcome + Send + Sync + 'static) -> Self {
        Self::Dynamic(Arc::new(move |op, ir, _, state| check(op, ir, state).map_err(Some)))
    }
}

impl<S> Clone for Legality<S> {
    fn clone(&self) -> Self {
        match self {
            Self::Legal => Self::Legal,
            Self::Illegal => Self::Illegal,
            Self::IfTypesAreLegal => Self::IfTypesAreLegal,
            Self::Dynamic(test) => Self::Dynamic(test.clone()),
        }
    }
}

/// The legality of ops. What is said of an op comes before what is said of its dialect. Clones
/// share their table.
///
/// An op that nothing is said of is converted if a pattern applies. If none does, a partial
/// conversion leaves it and a full one fails.
pub struct Target<S = ()> {
    /// Each op's legality, and whether it was said of the op itself. There is an entry for each op
    /// of a dialect, so that no lookup goes by name.
    by_kind: Arc<HashMap<&'static OpDef, (Legality<S>, bool)>>,
    others: Option<Legality<S>>,
}

impl<S> Target<S> {
    /// Sets the legality of one kind of op.
    pub fn op<T: OpKind>(&mut self, legality: Legality<S>) -> &mut Self {
        Arc::make_mut(&mut self.by_kind).insert(T::def(), (legality, true));
        self
    }

    /// Sets the legality of a dialect's ops.
    pub fn dialect(&mut self, dialect: &Dialect, legality: Legality<S>) -> &mut Self {
        let by_kind = Arc::make_mut(&mut self.by_kind);
        for def in dialect.op_defs() {
            if !by_kind.get(def).is_some_and(|&(_, is_own)| is_own) {
                by_kind.insert(def, (legality.clone(), false));
            }
        }
        self
    }

    /// Sets the legality of the ops that nothing else is said of, unregistered ones included.
    pub fn others(&mut self, legality: Legality<S>) -> &mut Self {
        self.others = Some(legality);
        self
    }

    /// Whether `op` may remain, if the target says.
    pub(super) fn judge(
        &self,
        ir: &Ir,
        op: Op,
        types: &TypeConverter,
        state: &S,
    ) -> Option<Verdict> {
        let named = self.by_kind.get(op.def(ir)).map(|(legality, _)| legality);
        Some(match named.or(self.others.as_ref())? {
            Legality::Legal => Ok(()),
            Legality::IfTypesAreLegal if types.has_legal_types(ir, op) => Ok(()),
            Legality::Illegal | Legality::IfTypesAreLegal => Err(None),
            Legality::Dynamic(test) => test(op, ir, types, state),
        })
    }
}

impl<S> Default for Target<S> {
    fn default() -> Self {
        Self { by_kind: Arc::default(), others: None }
    }
}

impl<S> Clone for Target<S> {
    fn clone(&self) -> Self {
        Self { by_kind: self.by_kind.clone(), others: self.others.clone() }
    }
}
