//! Reductions, products and scans.
//!
//! All but a scan are a nest of loops, in which each trip combines an element of the result with
//! one element of a vector or with the product of two. The order is the accumulator first, and then
//! the trips in row-major order.

use std::ops::Range;

use tessir_dialect::arith::{ExtF, ExtSI, FastMath};
use tessir_dialect::math;
use tessir_dialect::vector::indexing::unflatten;
use tessir_dialect::vector::*;
use tessir_engine::convert::Outcome;
use tessir_engine::{Builder, Ir, Op, Shape, Type, Value, Values};

use super::pieces::{Lane, Lanes, Pieces, assemble, spans, tabulate};
use super::{Results, Unroller};
use crate::vector::emit::Emit;

/// The most trips in a nest, so that a short text cannot ask for all memory.
const MAX_TRIPS: i64 = 1 << 22;

const NO_ARITHMETIC: &str = "'arith' has no op that combines its elements";

pub(super) fn unroll(
    op: Op,
    mask: Option<Mask>,
    rw: &mut Unroller<'_>,
) -> Option<Outcome<Results>> {
    if let Some(op) = op.cast::<Scan>(rw) {
        return Some(scan(op, rw));
    }
    let (nest, mask) = (Nest::of(op, rw)?, mask.map(|it| it.mask(rw)));
    Some(nest.unroll(rw, mask).map(|it| vec![it]))
}

struct Nest {
    trips: Shape,
    /// One vector, or two to multiply, each with the loops of its dimensions.
    factors: Vec<(Value, Loops)>,
    acc: Option<Value>,
    result: Value,
    result_loops: Loops,
    kind: CombiningKind,
    flags: FastMath,
}

impl Nest {
    fn of(op: Op, ir: &Ir) -> Option<Self> {
        let (first, result) = (op.operands(ir).get(0)?, op.results(ir).get(0)?);
        let shape = |value| Shape::from_slice(VectorType::of_value(ir, value).shape);
        let all = |value| Loops::from_iter(0..shape(value).len());
        let reduction = |kind, acc, result_loops| Self {
            trips: shape(first),
            factors: vec![(first, all(first))],
            acc,
            result,
            result_loops,
            kind,
            flags: FastMath::NONE,
        };
        Some(if let Some(op) = op.cast::<Reduction>(ir) {
            Self { flags: op.fastmath(ir), ..reduction(op.kind(ir), op.acc(ir), Loops::new()) }
        } else if let Some(op) = op.cast::<MultiReduction>(ir) {
            let reduced = op.reduced(ir);
            let kept = all(first).into_iter().filter(|&dim| !reduced[dim]).collect();
            reduction(op.kind(ir), Some(op.acc(ir)), kept)
        } else if let Some(op) = op.cast::<OuterProduct>(ir) {
            let factors = vec![(first, all(first)), (op.rhs(ir), all(result)[1..].into())];
            Self {
                trips: shape(result),
                factors,
                ..reduction(op.kind(ir), op.acc(ir), all(result))
            }
        } else {
            let op = op.cast::<Contract>(ir)?;
            let [lhs, rhs, kept] = op.loops(ir);
            let trips = op.extents(ir).iter().map(|it| it.size).collect();
            let factors = vec![(first, lhs), (op.rhs(ir), rhs)];
            Self { trips, factors, ..reduction(op.kind(ir), Some(op.acc(ir)), kept) }
        })
    }

    fn unroll(&self, rw: &mut Unroller<'_>, mask: Option<Value>) -> Outcome<Values> {
        let [from, to] = [self.factors[0].0, self.result].map(|it| it.ty(rw).element_or_self(rw));
        if !self.kind.has_op_for(rw, to) {
            return Err(NO_ARITHMETIC.into());
        }
        let widens = from.is_float(rw) == to.is_float(rw)
            && ![from, to].contains(&Type::INDEX)
            && from.width(rw) < to.width(rw);
        if from != to && !widens {
            return Err("its accumulator is not a wider form of its factors".into());
        }
        if self.trips.iter().fold(1, |all: i64, &it| all.saturating_mul(it)) > MAX_TRIPS {
            return Err(format!("it takes over {MAX_TRIPS} steps").into());
        }

        let all = Loops::from_iter(0..self.trips.len());
        let inner: Loops =
            all.iter().copied().filter(|it| !self.result_loops.contains(it)).collect();
        let mut operand = |value, loops: &[usize]| Operand {
            pieces: Pieces::of(rw, value),
            outer: self.offsets(loops, &self.result_loops),
            inner: self.offsets(loops, &inner),
        };
        let factors: Vec<_> = self.factors.iter().map(|it| operand(it.0, &it.1)).collect();
        // A product that is combined with nothing has no lanes to keep.
        let mask = mask.filter(|_| self.acc.is_some() || factors.len() == 1);
        let mask = mask.map(|it| operand(it, &all));
        let acc = self.acc.map(|it| Pieces::of(rw, it).values);

        let mut pieces = Values::new();
        for (at, span) in spans(rw, self.result).enumerate() {
            let mut sum = acc.as_ref().map(|it| it[at]);
            if sum.is_none() && mask.is_some() {
                let identity = self.kind.identity(rw, to);
                sum = Some(rw.constant(identity));
            }
            for trip in 0..factors[0].inner.len() {
                let mut terms = Values::new();
                for factor in &factors {
                    let piece = factor.piece(rw, span.clone(), trip);
                    terms.push(widened(rw, piece, to));
                }
                let mut next = self.step(rw, sum, &terms);
                if let Some((mask, old)) = mask.as_ref().zip(sum) {
                    let is_on = mask.piece(rw, span.clone(), trip);
                    next = rw.select(is_on, next, old);
                }
                sum = Some(next);
            }
            pieces.extend(sum);
        }
        Ok(pieces)
    }

    /// For each trip of the nest of `walked`, how far it goes in a vector with the loops `own`.
    fn offsets(&self, own: &[usize], walked: &[usize]) -> Vec<i64> {
        let (mut strides, mut stride) = (Shape::from_elem(0, self.trips.len()), 1);
        for &it in own.iter().rev() {
            (strides[it], stride) = (stride, stride * self.trips[it]);
        }
        let shape: Shape = walked.iter().map(|&it| self.trips[it]).collect();
        let offset = |flat| {
            unflatten(flat, &shape).iter().zip(walked).map(|(at, &it)| at * strides[it]).sum()
        };
        (0..shape.iter().product()).map(offset).collect()
    }

    fn step(&self, b: &mut Builder<'_>, sum: Option<Value>, terms: &[Value]) -> Value {
        let ty = terms[0].ty(b);
        let is_fused = self.kind == CombiningKind::Add && ty.element_or_self(b).is_float(b);
        let term = match (terms, sum) {
            (&[x, y], Some(sum)) if is_fused && ty.is_vector(b) => {
                return Fma::build(b, x, y, sum).result(b);
            }
            (&[x, y], Some(sum)) if is_fused => return math::Fma::build(b, x, y, sum).result(b),
            (&[x, y], _) => CombiningKind::Mul.combine(b, x, y, self.flags),
            _ => terms[0],
        };
        sum.map_or(term, |sum| self.kind.combine(b, sum, term, self.flags))
    }
}

/// A vector that a [`Nest`] reads. A trip's lane is at the sum of two offsets.
struct Operand {
    pieces: Pieces,
    /// The offset for each lane of the result.
    outer: Vec<i64>,
    /// The offset for each trip of the loops that the result lacks.
    inner: Vec<i64>,
}

impl Operand {
    fn piece(&self, rw: &mut Unroller<'_>, span: Range<i64>, trip: usize) -> Value {
        let lane = |flat| self.pieces.lane(self.outer[flat as usize] + self.inner[trip]);
        assemble(rw, &span.map(lane).collect::<Lanes>())
    }
}

fn widened(b: &mut Builder<'_>, piece: Value, element: Type) -> Value {
    let ty = if piece.ty(b).is_vector(b) { piece.ty(b).with_element(b, element) } else { element };
    if ty == piece.ty(b) {
        piece
    } else if element.is_float(b) {
        ExtF::build(b, ty, piece).output(b)
    } else {
        ExtSI::build(b, ty, piece).output(b)
    }
}

fn scan(op: Scan, rw: &mut Unroller<'_>) -> Outcome<Results> {
    let (source, initial, kind) = (op.source(rw), op.initial_value(rw), op.kind(rw));
    let (ty, dim) = (VectorType::of_value(rw, source), op.reduction_dim(rw) as usize);
    if !kind.has_op_for(rw, ty.element) {
        return Err(NO_ARITHMETIC.into());
    }
    let (count, length, stride) = (ty.count(), ty.shape[dim], ty.inner(dim + 1).count());
    let (is_inclusive, [inputs, starts]) =
        (op.inclusive(rw), [source, initial].map(|it| Pieces::of(rw, it)));
    let mut sums: Vec<Lane> = Vec::new();
    for flat in 0..count {
        let is_first = flat / stride % length == 0;
        sums.push(match is_inclusive {
            true if is_first => inputs.lane(flat),
            false if is_first => starts.lane(flat / stride / length * stride + flat % stride),
            _ => {
                let before = sums[(flat - stride) as usize].scalar(rw);
                let term = inputs.scalar(rw, if is_inclusive { flat } else { flat - stride });
                kind.combine(rw, before, term, FastMath::NONE).into()
            }
        });
    }
    let last = |flat: i64| (flat / stride * length + length - 1) * stride + flat % stride;
    Ok(vec![
        tabulate(rw, source, &mut |_, flat| sums[flat as usize]),
        tabulate(rw, initial, &mut |_, flat| sums[last(flat) as usize]),
    ])
}
