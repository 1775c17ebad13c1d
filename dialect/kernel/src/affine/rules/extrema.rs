//! The least and the greatest result of a map.

use tessir_engine::affine::AffineIds;
use tessir_engine::{Attr, Folded, Folder, Ir, Rewriter, Type, Value};

use super::maps::{Outcome, evaluate, forwarded, update};
use crate::affine::inputs::has_dim_as_symbol;
use crate::affine::{Apply, Extremum, Max, Scope, ValueMap, map_of};

fn map_with_operands(op: Extremum, ir: &Ir) -> ValueMap {
    ValueMap::of(ir, op.map(ir), op.inputs(ir))
}

/// `min(x) = x`, and the extremum of constants is one of them.
pub(crate) fn fold(op: Extremum, ir: &Folder<'_>) -> Option<Folded> {
    let map = map_of(ir, op.map(ir));
    if let Some(operand) = forwarded(map, op.inputs(ir)) {
        return Some(operand.into());
    }
    let numbers = evaluate(ir, map, op.inputs(ir)).into_iter().map(|outcome| match outcome {
        Outcome::Number(number) => Some(number),
        _ => None,
    });
    let pick = if op.is::<Max>(ir) { i64::max } else { i64::min };
    let number = numbers.reduce(|a, b| Some(pick(a?, b?)))??;
    Some(Attr::int(ir, Type::INDEX, number).into())
}

/// A result whose operands are all constant is a constant.
pub(super) fn embed_constant_results(op: Extremum, rw: &mut Rewriter<'_>) -> Option<()> {
    let outcomes = evaluate(&Folder::new(rw), map_of(rw, op.map(rw)), op.inputs(rw));
    let mut map = map_with_operands(op, rw);
    let old = map.results.clone();
    for (result, outcome) in map.results.iter_mut().zip(outcomes) {
        if let Outcome::Number(number) = outcome {
            *result = map.exprs.constant(number);
        }
    }
    if map.results == old { None } else { update(*op, rw, (0, 0), &mut map) }
}

/// The extremum of one result is that result.
pub(crate) fn apply_only_result(op: Extremum, rw: &mut Rewriter<'_>) -> Option<()> {
    let (map, inputs) = (op.map(rw), op.inputs(rw));
    if map_of(rw, map).results().len() > 1 || has_dim_as_symbol(map, inputs, Scope::of(rw, *op)) {
        return None;
    }
    let inputs = op.inputs(rw).to_vec();
    let apply = Apply::build(rw, &inputs, map);
    rw.replace_with(op, apply);
    Some(())
}

/// `min(x, x) = min(x)`
pub(crate) fn drop_repeats(op: Extremum, rw: &mut Rewriter<'_>) -> Option<()> {
    let mut map = map_with_operands(op, rw);
    if map.drop_repeats() { update(*op, rw, (0, 0), &mut map) } else { None }
}

/// `min(min(x, y), z) = min(z, x, y)`
pub(crate) fn merge_nested(op: Extremum, rw: &mut Rewriter<'_>) -> Option<()> {
    const MOST_RESULTS: usize = 64;
    let as_nested = |value: Value| {
        let inner = value.defined_by::<Extremum>(rw)?;
        let is_small = map_of(rw, inner.map(rw)).results().len() <= MOST_RESULTS;
        let is_cyclic = inner.inputs(rw).any(|it| it == value);
        (inner.def(rw) == op.def(rw) && is_small && !is_cyclic).then_some(inner)
    };
    op.inputs(rw).find_map(as_nested)?;
    let mut map = map_with_operands(op, rw);
    let nested = |result| as_nested(map.value_of(result)?);
    let inner: Vec<_> = map.results.iter().filter_map(|&it| nested(it)).collect();
    let own: AffineIds = map.results.iter().copied().filter(|&it| nested(it).is_none()).collect();
    inner.first()?;
    map.results = own;
    for inner in inner {
        let other = map_of(rw, inner.map(rw));
        let results = map.import(other.nodes, other.dims, &inner.inputs(rw).to_vec());
        map.results.extend(results);
    }
    update(*op, rw, (0, 0), &mut map)
}

/// Linear results are in the order of their coefficients, so that equal extrema look alike.
pub(crate) fn sort_results(op: Extremum, rw: &mut Rewriter<'_>) -> Option<()> {
    let mut map = map_with_operands(op, rw);
    let (dims, symbols) = (map.dims.len(), map.symbols.len());
    let keyed =
        map.results.iter().map(|&it| Some((map.exprs.coefficients(it, dims, symbols)?, it)));
    let mut keyed: Vec<_> = keyed.collect::<Option<_>>()?;
    if keyed.is_sorted_by_key(|it| &it.0) {
        return None;
    }
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    map.results = keyed.into_iter().map(|it| it.1).collect();
    update(*op, rw, (0, 0), &mut map)
}
