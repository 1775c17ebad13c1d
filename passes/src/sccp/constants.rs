//! The dataflow analysis that finds constants, by folding ops.

use tessir_engine::analysis::dataflow::{Fact, Facts, ForwardAnalysis, Lattice};
use tessir_engine::{Attr, Folded, Ir, Op, OpDef, Value};

/// What a value always is.
#[derive(Clone, Copy, PartialEq)]
pub struct Constant {
    pub attr: Attr,
    /// The kind of the op that folded to it, whose dialect makes the constant op.
    pub origin: &'static OpDef,
}

impl Lattice for Constant {
    fn join(&self, other: &Self) -> Option<Self> {
        (self.attr == other.attr).then_some(*self)
    }
}

pub struct Folding<'a>(pub super::Fold<'a>);

impl ForwardAnalysis for Folding<'_> {
    type Lattice = Constant;

    fn transfer(&self, op: Op, facts: &Facts<'_, Self>, results: &mut Vec<Fact<Constant>>) {
        let Some(folded) = facts.with_folder(|folder| (self.0)(op, folder)) else { return };
        for (result, folded) in op.results(facts).zip(folded.each()) {
            results.push(match *folded {
                Folded::Constant(attr) => Fact::Known(Constant { attr, origin: op.def(facts) }),
                Folded::Value(value) if value != result => *facts.get(value),
                _ => Fact::Unknown,
            });
        }
    }

    fn constant(&self, _: &Ir, _: Value, known: &Constant) -> Option<Attr> {
        Some(known.attr)
    }
}
