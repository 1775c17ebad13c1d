//! Which loops of a structured op each value in its body changes with.

use hashbrown::HashMap;
use tessir_dialect::linalg::{self, StructuredOp, map_of};
use tessir_dialect::{memref, tensor};
use tessir_engine::affine::AffineExpr;
use tessir_engine::{Ir, Op, Value};

/// A set of loops, with a bit for each.
pub type LoopSet = u64;

pub fn set_of(loops: &[usize]) -> LoopSet {
    loops.iter().fold(0, |set, at| set | 1 << at)
}

fn loops_in_expr(expr: AffineExpr<'_>) -> LoopSet {
    expr.walk().filter_map(AffineExpr::as_dim).fold(0, |set, at| set | 1 << at)
}

#[derive(Clone, Copy, Default)]
pub struct Dependence {
    pub loops: LoopSet,
    /// Whether the value is computed from an element of an init.
    pub is_carried: bool,
    /// Of all that it reads, the loops that the largest changes with.
    largest: LoopSet,
    /// Those of them that step along the last dimension, and so from an element to the next.
    pub adjacent: LoopSet,
}

impl Dependence {
    /// That of an element, from the loops of each index.
    fn of_element(indices: impl Iterator<Item = LoopSet>) -> Self {
        let (loops, adjacent) =
            indices.filter(|&it| it != 0).fold((0, 0), |all, it| (all.0 | it, it));
        Self { loops, is_carried: false, largest: loops, adjacent }
    }

    pub fn join(self, other: Self) -> Self {
        let main =
            if other.largest.count_ones() > self.largest.count_ones() { other } else { self };
        Self {
            loops: self.loops | other.loops,
            is_carried: self.is_carried | other.is_carried,
            ..main
        }
    }
}

/// A loop of one iteration changes nothing.
pub struct Dependences(HashMap<Value, Dependence>);

impl Dependences {
    /// There are none for an op with more loops than a set can hold.
    pub fn of(op: StructuredOp, ir: &Ir) -> Option<Self> {
        let shape = op.static_loop_sizes(ir);
        if shape.len() > LoopSet::BITS as usize {
            return None;
        }
        let long = (0..shape.len()).filter(|&at| shape[at] != 1).fold(0, |set, at| set | 1 << at);
        let (mut all, body, inits) = (Self(HashMap::new()), op.body(ir), op.inits(ir).positions());
        for (position, (argument, map)) in body.arguments(ir).zip(op.indexing_maps(ir)).enumerate()
        {
            let own = Dependence::of_element(
                map_of(ir, map).results().map(|it| loops_in_expr(it) & long),
            );
            all.0.insert(argument, Dependence { is_carried: inits.contains(&position), ..own });
        }
        for inner in body.ops(ir) {
            let own = match inner.cast::<linalg::Index>(ir) {
                Some(index) => {
                    Dependence { loops: long & 1 << index.dim(ir), ..Default::default() }
                }
                None => all.of_op(inner, ir),
            };
            all.0.extend(inner.results(ir).map(|it| (it, own)));
        }
        Some(all)
    }

    pub fn get(&self, value: Value) -> Dependence {
        self.0.get(&value).copied().unwrap_or_default()
    }

    fn of_op(&self, op: Op, ir: &Ir) -> Dependence {
        super::with_nested(op, ir).fold(Dependence::default(), |mut all, inner| {
            if inner.is::<memref::Load>(ir) || inner.is::<tensor::Extract>(ir) {
                all = all
                    .join(Dependence::of_element(inner.operands(ir).map(|it| self.get(it).loops)));
            }
            inner.operands(ir).fold(all, |all, it| all.join(self.get(it)))
        })
    }
}
