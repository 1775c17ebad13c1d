//! The dataflow analysis that bounds integers.

use super::Analysis;
use super::dataflow::{self, Fact, Facts, ForwardAnalysis, Lattice, Solution};
use crate::attributes::Attr;
use crate::interfaces::{InferIntRange, Ranges};
use crate::ir::{Ir, Op, Value};
use crate::number::IntRange;
use crate::types::Type;

/// Signed and unsigned bounds on the integers in an op, on a target whose indices have `INDEX_WIDTH`
/// bits. Ops take part through [`InferIntRange`].
///
/// A range holds wherever its value is used: a branch's condition does not narrow it.
pub struct IntRanges<const INDEX_WIDTH: u32>(Solution<IntRange>);

impl<const INDEX_WIDTH: u32> Analysis for IntRanges<INDEX_WIDTH> {
    fn new(ir: &Ir, op: Op) -> Self {
        const { assert!(0 < INDEX_WIDTH && INDEX_WIDTH <= IntRange::MAX_WIDTH) };
        Self(dataflow::solve(ir, op, &Inference { index_width: INDEX_WIDTH }))
    }
}

impl<const INDEX_WIDTH: u32> IntRanges<INDEX_WIDTH> {
    /// The range of `value` or of its elements, if they are indices or integers of 1 to 64 bits. It
    /// is full if nothing is known.
    pub fn get(&self, ir: &Ir, value: Value) -> Option<IntRange> {
        Ranges::new(ir, INDEX_WIDTH, &|value| self.0.fact(value).known().copied()).range(value)
    }

    /// All that the solver has found, with the blocks and edges that the ranges rule out.
    pub fn solution(&self) -> &Solution<IntRange> {
        &self.0
    }
}

impl Lattice for IntRange {
    fn join(&self, other: &Self) -> Option<Self> {
        (self.width() == other.width()).then(|| self.union(*other))
    }

    fn widen(&self, next: Self) -> Option<Self> {
        Some(IntRange::widen(*self, next))
    }
}

struct Inference {
    index_width: u32,
}

impl ForwardAnalysis for Inference {
    type Lattice = IntRange;

    fn transfer(&self, op: Op, facts: &Facts<'_, Self>, results: &mut Vec<Fact<IntRange>>) {
        results.extend(op.results(facts).map(|result| self.generate(op, result, facts)));
    }

    fn generate(&self, op: Op, value: Value, facts: &Facts<'_, Self>) -> Fact<IntRange> {
        let known = |value| facts.get(value).known().copied();
        let ir = Ranges::new(facts, self.index_width, &known);
        let Some(width) = ir.width(value) else { return Fact::Unknown };
        let range = match value.constant(&ir) {
            Some(constant) => range_of(&ir, constant).map(|range| range.resize(width, true)),
            None => op.interface::<InferIntRange>(&ir).and_then(|it| it.infer(op, value, &ir)),
        };
        let is_misfit = range.is_some_and(|range| range.width() != width);
        assert!(!is_misfit, "'{}' has inferred a range of the wrong width", op.name(&ir));
        range.into()
    }

    fn constant(&self, ir: &Ir, value: Value, known: &IntRange) -> Option<Attr> {
        let (ty, constant) = (value.ty(ir), known.as_constant()?);
        let width = if ty == Type::INDEX { IntRange::MAX_WIDTH } else { ty.as_integer(ir)?.0 };
        Some(Attr::integer(ir, ty, &constant.sext(width)))
    }
}

fn range_of(ir: &Ir, constant: Attr) -> Option<IntRange> {
    let Some(dense) = constant.as_dense(ir) else {
        return IntRange::only(&constant.as_integer(ir)?);
    };
    let distinct = dense.ints()?.take(if dense.is_splat() { 1 } else { dense.len() });
    let mut ranges = distinct.map(|element| IntRange::only(&element));
    let first = ranges.next()??;
    ranges.try_fold(first, |all, range| Some(all.union(range?)))
}
