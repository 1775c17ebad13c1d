//! Loops and conditionals.

use tessir_dialect_core::scf::{block_of, terminator_of};
use tessir_engine::{Attr, AttrKind, Folded, Folder, InsertPoint, Ir, Rewriter, Value, ValueRange};

use super::maps::{is_plain, update};
use crate::affine::{Apply, For, If, Parallel, Scope, ValueMap, Yield, map_of};

/// A loop without trips gives what it started with, and one that does nothing gives what it yields.
pub(crate) fn fold_for(op: For, ir: &Folder<'_>) -> Option<Folded> {
    op.outputs(ir).next()?;
    let trips = op.trip_count(ir);
    if trips == Some(0) {
        return Some(Folded::Each(op.inits(ir).map(Folded::Value).collect()));
    }
    let only = block_of(op.body(ir), ir).first_op(ir)?.cast::<Yield>(ir)?;
    let result = |(at, value): (usize, Value)| match op.carried(ir).position(|it| it == value) {
        Some(from) if from == at || trips == Some(1) => op.inits(ir).get(from),
        None if value != op.variable(ir) && trips.is_some() => Some(value),
        _ => None,
    };
    let results = only.values(ir).enumerate().map(|it| result(it).map(Folded::Value));
    results.collect::<Option<_>>().map(Folded::Each)
}

/// Whether a bound is one constant, variable or value from the top of its scope.
fn is_simple(ir: &Ir, scope: Scope<'_>, map: Attr, mut operands: ValueRange<'_>) -> bool {
    let map = map_of(ir, map);
    let is_opaque = |it: Value| it.defining_op(ir).is_none() && scope.is_symbol(it);
    map.results().len() == 1
        && (is_plain(ir, map, operands.clone())
            || (map.dims, map.symbols, map.nodes.len()) == (0, 1, 2)
                && map.results().all(|it| it.as_constant().is_none())
                && operands.all(is_opaque))
}

/// Each bound takes its canonical form, without the results that cannot decide it.
pub(crate) fn simplify_bounds(op: For, rw: &mut Rewriter<'_>) -> Option<()> {
    let mut changed = None;
    for (side, is_max) in [(0, true), (1, false)] {
        let (attr, operands) = (op.declared_attr(rw, side)?, op.operand_group(rw, side));
        let scope = Scope::of(rw, *op);
        if is_simple(rw, scope, attr, operands.clone()) {
            continue;
        }
        let mut map = ValueMap::of(rw, attr, operands);
        map.compose(scope);
        map.drop_dominated(rw, is_max);
        map.drop_repeats();
        changed = update(*op, rw, (side, side), &mut map).or(changed);
    }
    changed
}

/// Both maps take their canonical form.
pub(crate) fn simplify_parallel_bounds(op: Parallel, rw: &mut Rewriter<'_>) -> Option<()> {
    let mut lower = ValueMap::of(rw, op.lower_map(rw), op.lower_operands(rw));
    let mut upper = ValueMap::of(rw, op.upper_map(rw), op.upper_operands(rw));
    lower.compose(Scope::of(rw, *op));
    upper.compose(Scope::of(rw, *op));
    let (maps, mut operands) = ([lower.to_map(rw), upper.to_map(rw)], lower.operands());
    operands.extend(upper.operands());
    if maps == [op.lower_map(rw), op.upper_map(rw)] && op.inputs(rw).eq(operands.iter().copied()) {
        return None;
    }
    op.set_lower_map(rw, maps[0]).set_upper_map(rw, maps[1]);
    rw.set_operands(op, &operands);
    Some(())
}

/// The operands of a set take their canonical form.
pub(crate) fn simplify_set(op: If, rw: &mut Rewriter<'_>) -> Option<()> {
    let (set, scope, mut map) = (op.set(rw), Scope::of(rw, *op), ValueMap::new());
    map.results = map.import(set.nodes, set.dims, &op.inputs(rw).to_vec());
    match op.inputs(rw).any(|it| it.defined_by::<Apply>(rw).is_some()) {
        true => map.compose(scope),
        false => map.canonicalize_inputs(scope),
    }
    let (operands, dims, symbols) = (map.operands(), map.dims.len(), map.symbols.len());
    let kinds = set.constraints().map(|(_, is_equality)| is_equality);
    let constraints: Vec<_> = map.results.iter().copied().zip(kinds).collect();
    let set = map.exprs.set(dims as u32, symbols as u32, &constraints);
    let set = Attr::new(rw, AttrKind::IntegerSet(set));
    if set == op.condition(rw) && op.inputs(rw).eq(operands.iter().copied()) {
        return None;
    }
    op.set_condition(rw, set);
    rw.set_operands(op, &operands);
    Some(())
}

/// An `else` that does nothing goes.
pub(crate) fn drop_empty_else(op: If, rw: &mut Rewriter<'_>) -> Option<()> {
    let block = op.else_region(rw).entry(rw)?;
    let is_empty = op.outputs(rw).is_empty() && block.first_op(rw) == block.last_op(rw);
    is_empty.then(|| rw.erase_block(block))
}

/// A conditional on `0 == 0` is its first region, and one on `1 == 0` is its second.
pub(crate) fn take_known_branch(op: If, rw: &mut Rewriter<'_>) -> Option<()> {
    let mut constraints = op.set(rw).constraints();
    let (expr, true) = constraints.next().filter(|_| constraints.len() == 0)? else { return None };
    let region = if expr.as_constant()? == 0 { op.then_region(rw) } else { op.else_region(rw) };
    drop(constraints);
    let Some(block) = region.entry(rw) else {
        rw.erase(op);
        return Some(());
    };
    let exit: Yield = terminator_of(region, rw);
    let results = exit.values(rw).to_vec();
    rw.erase(exit);
    rw.inline_block(block, InsertPoint::Before(*op), &[]);
    rw.replace(op, &results);
    Some(())
}
