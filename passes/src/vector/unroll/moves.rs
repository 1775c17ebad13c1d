//! Ops that only move lanes.

use tessir_dialect::Mixed;
use tessir_dialect::arith::IntPredicate;
use tessir_dialect::vector::indexing::{broadcast_origin, flatten, shifted, unflatten, within};
use tessir_dialect::vector::*;
use tessir_engine::convert::Outcome;
use tessir_engine::{Attr, Ir, Op, Shape, Value, Values};

use super::pieces::{Lane, Pieces, tabulate};
use super::{Results, Unroller};
use crate::vector::emit::Emit;

/// Takes a result's position and the row-major index of one of its lanes to an operand's position
/// and the index of a lane in that, or to `None` for poison.
type Origin = Box<dyn Fn(i64, i64) -> Option<(usize, i64)>>;

pub(super) fn unroll(op: Op, _: Option<Mask>, rw: &mut Unroller<'_>) -> Option<Outcome<Results>> {
    if let Some(op) = op.cast::<Extract>(rw) {
        return Some(Ok(vec![extract(op, rw)]));
    }
    if let Some(op) = op.cast::<Insert>(rw) {
        return Some(Ok(vec![insert(op, rw)]));
    }
    let (origin, operands) = (origin(op, rw)?, op.operands(rw).to_vec());
    let sources: Vec<_> = operands.into_iter().map(|it| Pieces::of(rw, it)).collect();
    let mut results = Results::new();
    for (result, position) in op.results(rw).to_vec().into_iter().zip(0..) {
        results.push(tabulate(rw, result, &mut |rw, flat| match origin(position, flat) {
            Some((operand, flat)) => sources[operand].lane(flat),
            None => poison_lane(rw, result),
        }));
    }
    Some(Ok(results))
}

fn shape_of(ir: &Ir, value: Value) -> Shape {
    VectorType::of_value(ir, value).shape.into()
}

fn poison_lane(rw: &mut Unroller<'_>, like: Value) -> Lane {
    let element = like.ty(rw).element_or_self(rw);
    rw.poison(element).into()
}

fn origin(op: Op, ir: &Ir) -> Option<Origin> {
    let (from, to) = (shape_of(ir, op.operands(ir).get(0)?), shape_of(ir, op.results(ir).get(0)?));
    Some(if op.is::<ShapeCast>(ir) {
        Box::new(|_, flat| Some((0, flat)))
    } else if op.is::<FromElements>(ir) {
        Box::new(|_, flat| Some((flat as usize, 0)))
    } else if op.is::<ToElements>(ir) {
        Box::new(|result, _| Some((0, result)))
    } else if op.is::<Interleave>(ir) {
        Box::new(|_, flat| Some((flat as usize % 2, flat / 2)))
    } else if op.is::<Deinterleave>(ir) {
        Box::new(|result, flat| Some((0, 2 * flat + result)))
    } else if op.is::<Broadcast>(ir) {
        Box::new(move |_, flat| Some((0, broadcast_origin(flat, &from, &to))))
    } else if let Some(op) = op.cast::<Transpose>(ir) {
        let permutation = op.permutation(ir);
        Box::new(move |_, flat| {
            let mut indices = from.clone();
            for (index, &dim) in unflatten(flat, &to).into_iter().zip(&permutation) {
                indices[dim as usize] = index;
            }
            Some((0, flatten(&indices, &from)))
        })
    } else if let Some(op) = op.cast::<Shuffle>(ir) {
        let (mask, [first, _]) = (op.mask(ir), op.row_counts(ir));
        let length: i64 = to[1..].iter().product();
        Box::new(move |_, flat| match mask[(flat / length) as usize] {
            POISON_INDEX => None,
            row if row < first => Some((0, row * length + flat % length)),
            row => Some((1, (row - first) * length + flat % length)),
        })
    } else if let Some(op) = op.cast::<ExtractStridedSlice>(ir) {
        let offsets = op.offsets(ir);
        Box::new(move |_, flat| Some((0, flatten(&shifted(unflatten(flat, &to), &offsets), &from))))
    } else {
        let offsets = op.cast::<InsertStridedSlice>(ir)?.offsets(ir);
        Box::new(move |_, flat| match within(&unflatten(flat, &to), &offsets, &from) {
            Some(inner) => Some((0, flatten(&inner, &from))),
            None => Some((1, flat)),
        })
    })
}

/// Each part of `vector` that `position` can be: the row-major index of its first lane, and the
/// condition for that. A poison position is none.
fn candidates(rw: &mut Unroller<'_>, vector: Value, position: &[Mixed]) -> Vec<(i64, Value)> {
    let shape = shape_of(rw, vector);
    let mut found = vec![(0, rw.constant(Attr::bool(true)))];
    for (dim, &index) in position.iter().enumerate() {
        let stride: i64 = shape[dim + 1..].iter().product();
        match index {
            Mixed::Static(POISON_INDEX) => found.clear(),
            Mixed::Static(index) => found.iter_mut().for_each(|it| it.0 += index * stride),
            Mixed::Dynamic(index) => {
                for (start, outer) in std::mem::take(&mut found) {
                    for at in 0..shape[dim] {
                        let number = rw.index(at);
                        let is_equal = rw.compare(IntPredicate::Eq, index, number);
                        found.push((start + at * stride, rw.and(outer, is_equal)));
                    }
                }
            }
        }
    }
    found
}

fn choose(rw: &mut Unroller<'_>, condition: Value, yes: Lane, no: Lane) -> Lane {
    if let Some(holds) = condition.constant(rw).and_then(Attr::as_bool) {
        return if holds { yes } else { no };
    }
    let (yes, no) = (yes.scalar(rw), no.scalar(rw));
    rw.select(condition, yes, no).into()
}

fn extract(op: Extract, rw: &mut Unroller<'_>) -> Values {
    let (source, result, position) = (op.source(rw), op.result(rw), op.position(rw));
    let (parts, source) = (candidates(rw, source, &position), Pieces::of(rw, source));
    tabulate(rw, result, &mut |rw, flat| {
        let Some(((first, _), others)) = parts.split_first() else {
            return poison_lane(rw, result);
        };
        others.iter().fold(source.lane(first + flat), |lane, &(start, condition)| {
            choose(rw, condition, source.lane(start + flat), lane)
        })
    })
}

fn insert(op: Insert, rw: &mut Unroller<'_>) -> Values {
    let (value, dest, position) = (op.value(rw), op.dest(rw), op.position(rw));
    let (count, parts) = (VectorType::of_value(rw, value).count(), candidates(rw, dest, &position));
    let [new, old] = [value, dest].map(|it| Pieces::of(rw, it));
    tabulate(rw, dest, &mut |rw, flat| match parts
        .binary_search_by_key(&(flat - flat % count), |it| it.0)
    {
        Ok(at) => choose(rw, parts[at].1, new.lane(flat % count), old.lane(flat)),
        Err(_) => old.lane(flat),
    })
}
