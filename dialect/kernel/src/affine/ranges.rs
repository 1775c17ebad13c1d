//! The ranges of the indices that affine ops compute.

use smallvec::SmallVec;
use tessir_engine::affine::{AffineNode, AffineOp};
use tessir_engine::interfaces::Ranges;
use tessir_engine::number::{IntRange, NoWrap};
use tessir_engine::{Attr, Op, OpView, Value, ValueRange};

use super::{For, Max, map_of};

/// The range of the greatest result of `map`, or else of the least.
fn of_map(
    ir: &Ranges<'_>,
    width: u32,
    (map, operands): (Attr, ValueRange<'_>),
    is_max: bool,
) -> Option<IntRange> {
    let (map, mut parts, mut all) = (map_of(ir, map), SmallVec::<[IntRange; 8]>::new(), None);
    for &node in map.nodes {
        let range = match node {
            AffineNode::Dim(at) => ir.range(operands.get(at as usize)?)?,
            AffineNode::Symbol(at) => ir.range(operands.get((map.dims + at) as usize)?)?,
            AffineNode::Constant(number) => IntRange::new(width, number.into()..=number.into()),
            AffineNode::Binary(op, lhs, rhs) => {
                combine(op, parts[lhs as usize], parts[rhs as usize])
            }
            AffineNode::Result(at) | AffineNode::Constraint(at, _) => {
                let (own, pick) =
                    (parts[at as usize], if is_max { IntRange::max } else { IntRange::min });
                all = Some(all.map_or(own, |all| pick(all, own, true)));
                continue;
            }
        };
        parts.push(range);
    }
    all
}

fn combine(op: AffineOp, lhs: IntRange, rhs: IntRange) -> IntRange {
    let wrapping = NoWrap { signed: false, unsigned: false };
    match (op, rhs.bounds(true)) {
        (AffineOp::Add, _) => lhs.add(rhs, wrapping),
        (AffineOp::Mul, _) => lhs.mul(rhs, wrapping),
        (AffineOp::FloorDiv, _) => lhs.floor_div(rhs, true),
        (AffineOp::CeilDiv, _) => lhs.ceil_div(rhs, true),
        (AffineOp::Mod, (_, most @ 1..)) => IntRange::new(lhs.width(), 0..=most - 1),
        (AffineOp::Mod, _) => IntRange::full(lhs.width()),
    }
}

/// The range of the result of an op that has one map of all its operands.
pub(super) fn of_result(op: Op, result: Value, ir: &Ranges<'_>) -> Option<IntRange> {
    let is_max = op.is::<Max>(ir);
    of_map(ir, ir.width(result)?, (op.declared_attr(ir, 0)?, op.operands(ir)), is_max)
}

/// The variable of a loop is at least its lower bound, and stays below its upper bound.
pub(super) fn of_variable(op: Op, variable: Value, ir: &Ranges<'_>) -> Option<IntRange> {
    let (op, width) = (For::wrap(op), ir.width(variable)?);
    let (least, _) =
        of_map(ir, width, (op.lower_map(ir), op.lower_operands(ir)), true)?.bounds(true);
    let (_, end) =
        of_map(ir, width, (op.upper_map(ir), op.upper_operands(ir)), false)?.bounds(true);
    (variable == op.variable(ir) && least < end).then(|| IntRange::new(width, least..=end - 1))
}
