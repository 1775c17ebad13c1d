//! Ops that have one map, whose operands are their last.

use smallvec::SmallVec;
use tessir_engine::affine::{AffineMap, AffineNode, AffineOp};
use tessir_engine::{Attr, Folded, Folder, Ir, Op, Rewriter, Type, Value, ValueRange};

use crate::affine::inputs::is_variable;
use crate::affine::{Apply, Scope, ValueMap, map_of};

/// What a result of a map is, as far as the constants among the operands say.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Unknown,
    Number(i64),
    /// It divides by zero, or takes a modulus that is not positive.
    Poison,
}

/// The outcome of each result of `map`.
pub(super) fn evaluate(
    ir: &Folder<'_>,
    map: AffineMap<'_>,
    operands: ValueRange<'_>,
) -> SmallVec<[Outcome; 4]> {
    use Outcome::*;
    let input = |at: u32| {
        let constant = operands.get(at as usize).and_then(|it| ir.constant(it)?.as_i64(ir));
        constant.map_or(Unknown, Number)
    };
    let (mut parts, mut results) = (SmallVec::<[Outcome; 16]>::new(), SmallVec::new());
    for &node in map.nodes {
        parts.push(match node {
            AffineNode::Dim(at) => input(at),
            AffineNode::Symbol(at) => input(map.dims + at),
            AffineNode::Constant(number) => Number(number),
            AffineNode::Binary(op, lhs, rhs) => {
                match (op, parts[lhs as usize], parts[rhs as usize]) {
                    (_, Poison, _) | (_, _, Poison) => Poison,
                    (AffineOp::FloorDiv | AffineOp::CeilDiv, Number(_), Number(0)) => Poison,
                    (AffineOp::Mod, Number(_), Number(..=0)) => Poison,
                    (_, Number(a), Number(b)) => op.apply(a, b).map_or(Unknown, Number),
                    _ => Unknown,
                }
            }
            AffineNode::Result(at) | AffineNode::Constraint(at, _) => {
                results.push(parts[at as usize]);
                continue;
            }
        });
    }
    results
}

/// The operand that the one result of `map` is, if it is one.
pub(super) fn forwarded(map: AffineMap<'_>, operands: ValueRange<'_>) -> Option<Value> {
    match *map.nodes {
        [AffineNode::Dim(at), AffineNode::Result(_)] => operands.get(at as usize),
        [AffineNode::Symbol(at), AffineNode::Result(_)] => operands.get((map.dims + at) as usize),
        _ => None,
    }
}

/// `apply(x) = x` for the identity, and a map of constants is a constant.
pub(crate) fn fold_apply(op: Apply, ir: &Folder<'_>) -> Option<Folded> {
    let map = map_of(ir, op.map(ir));
    if let Some(operand) = forwarded(map, op.inputs(ir)) {
        return Some(operand.into());
    }
    match evaluate(ir, map, op.inputs(ir))[0] {
        Outcome::Unknown => None,
        Outcome::Number(number) => Some(Attr::int(ir, Type::INDEX, number).into()),
        Outcome::Poison => Some(tessir_dialect_common::ub::poison(ir).into()),
    }
}

/// Whether `map` only arranges constants and distinct loop variables, as most maps do.
pub(super) fn is_plain(ir: &Ir, map: AffineMap<'_>, operands: ValueRange<'_>) -> bool {
    let count = |wanted: fn(&AffineNode) -> bool| map.nodes.iter().filter(|it| wanted(it)).count();
    operands.len() <= 8
        && count(|it| matches!(it, AffineNode::Dim(_))) == operands.len()
        && count(|it| matches!(it, AffineNode::Binary(..))) == 0
        && operands.clone().enumerate().all(|(at, value)| {
            is_variable(ir, value) && operands.slice(0..at).all(|earlier| earlier != value)
        })
}

/// Gives `op` the map in `slot` and the operands in `group`, unless it has them.
pub(super) fn update(
    op: Op,
    rw: &mut Rewriter<'_>,
    (slot, group): (usize, usize),
    map: &mut ValueMap,
) -> Option<()> {
    let (attr, operands) = (Some(map.to_map(rw)), map.operands());
    if attr == op.declared_attr(rw, slot)
        && op.operand_group(rw, group).eq(operands.iter().copied())
    {
        return None;
    }
    let name = op.def(rw).operands[group].name;
    rw.set_declared_attr(op, slot, attr);
    rw.set_operand_group(op, name, &operands);
    Some(())
}

/// A map takes its [canonical form](ValueMap::compose).
pub(crate) fn simplify_map(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let group = op.def(rw).operands.len() - 1;
    let (attr, operands) = (op.declared_attr(rw, 0)?, op.operand_group(rw, group));
    if is_plain(rw, map_of(rw, attr), operands.clone()) {
        return None;
    }
    let mut map = ValueMap::of(rw, attr, operands);
    map.compose(Scope::of(rw, op));
    map.simplify_divisions(rw);
    // A fold can turn a symbol of an apply into a loop's variable, where no dimension can stand.
    if op.is::<Apply>(rw) && map.symbols.iter().any(|&it| Scope::of(rw, op).is_only_dim(it)) {
        let result = map.apply_only_result(rw).to_value(rw);
        rw.replace(op, &[result]);
        return Some(());
    }
    update(op, rw, (0, group), &mut map)
}
