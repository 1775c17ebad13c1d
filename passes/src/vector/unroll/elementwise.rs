//! Ops in which each lane of the result depends only on that lane of the operands, or on its place.

use std::ops::Range;

use tessir_dialect::arith::{self, IntPredicate};
use tessir_dialect::math;
use tessir_dialect::vector::indexing::unflatten;
use tessir_dialect::vector::*;
use tessir_engine::convert::Outcome;
use tessir_engine::{Attr, Op, OpKind, OpState, Shape, Value, Values};

use super::pieces::{Pieces, piece_type, spans, tabulate};
use super::{Results, Unroller, bitcast, is_generic};
use crate::vector::emit::Emit;

pub(super) fn unroll(op: Op, _: Option<Mask>, rw: &mut Unroller<'_>) -> Option<Outcome<Results>> {
    let result = op.results(rw).get(0)?;
    let pieces = if let Some(op) = op.cast::<arith::Constant>(rw) {
        constant(op, rw)
    } else if is_generic(op, rw) {
        return Some(Ok(piece_by_piece(op, rw)));
    } else if let Some(op) = op.cast::<BitCast>(rw) {
        return Some(bitcast::unroll(op, rw).map(|it| vec![it]));
    } else if op.is::<Step>(rw) {
        tabulate(rw, result, &mut |rw, flat| rw.index(flat).into())
    } else if let Some(op) = op.cast::<ConstantMask>(rw) {
        let sizes: Values = op.sizes(rw).into_iter().map(|size| rw.index(size)).collect();
        mask(rw, result, &sizes)
    } else {
        let sizes = op.cast::<CreateMask>(rw)?.sizes(rw).to_vec();
        mask(rw, result, &sizes)
    };
    Some(Ok(vec![pieces]))
}

fn constant(op: arith::Constant, rw: &mut Unroller<'_>) -> Values {
    let whole = op.value(rw);
    let spans = spans(rw, op.result(rw));
    let piece = |span: Range<i64>| {
        let dense = whole.as_dense(rw).expect("other constants stay");
        let ty = piece_type(rw, dense.element(), span.end - span.start);
        let elements: Vec<_> = span.map(|flat| dense.get(flat as usize)).collect();
        let value = if let [only] = elements[..] { only } else { Attr::dense(rw, ty, &elements) };
        rw.constant(value)
    };
    spans.map(piece).collect()
}

/// A copy of `op` for each piece. An operand or a result that is a scalar is the same for all.
fn piece_by_piece(op: Op, rw: &mut Unroller<'_>) -> Results {
    let (operands, results) = (op.operands(rw).to_vec(), op.results(rw).to_vec());
    let inputs: Vec<_> = operands.iter().map(|&it| Pieces::of(rw, it).values).collect();
    let mut outputs = vec![Values::new(); results.len()];
    for (at, span) in spans(rw, results[0]).enumerate() {
        let (mut state, count) = (OpState::of(rw, op), span.end - span.start);
        state.operands = inputs.iter().map(|it| *it.get(at).unwrap_or(&it[0])).collect();
        for ty in state.result_types.iter_mut().filter(|it| it.is_vector(rw)) {
            *ty = piece_type(rw, ty.element_or_self(rw), count);
        }
        if count == 1 && op.is::<Fma>(rw) {
            state.def = math::Fma::def();
        }
        let copy = rw.create(&state);
        for ((pieces, old), new) in outputs.iter_mut().zip(&results).zip(copy.results(rw)) {
            if at == 0 || old.ty(rw).is_vector(rw) {
                pieces.push(new);
            }
        }
    }
    outputs
}

fn mask(rw: &mut Unroller<'_>, result: Value, sizes: &[Value]) -> Values {
    let mut shape = Shape::from_slice(VectorType::of_value(rw, result).shape);
    shape.resize(sizes.len(), 1);
    let mut is_below: Vec<Values> = Vec::new();
    for (&whole, &size) in shape.iter().zip(sizes) {
        let test = |at| {
            let at = rw.index(at);
            rw.compare(IntPredicate::Sgt, size, at)
        };
        is_below.push((0..whole).map(test).collect());
    }
    tabulate(rw, result, &mut |rw, flat| {
        let tests =
            unflatten(flat, &shape).into_iter().zip(&is_below).map(|(at, it)| it[at as usize]);
        tests.reduce(|all, next| rw.and(all, next)).expect("a mask has a size").into()
    })
}
