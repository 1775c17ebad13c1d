//! Arithmetic on indices that makes no op for what is known already.

use tessir_dialect::Mixed::{self, Dynamic, Static};
use tessir_dialect::arith;
use tessir_engine::{Builder, InsertPoint, Ir, OpDef, OpKind, Type, Value};

use crate::scf::nests::if_then;

/// `value`, as a number if it is a constant.
pub fn known(ir: &Ir, value: Value) -> Mixed {
    Dynamic(value).constant(ir).map_or(Dynamic(value), Static)
}

fn binary(
    b: &mut Builder<'_>,
    def: &'static OpDef,
    operands: [Mixed; 2],
    compute: fn(i64, i64) -> Option<i64>,
) -> Mixed {
    if let [Static(x), Static(y)] = operands
        && let Some(result) = compute(x, y)
    {
        return Static(result);
    }
    let operands = operands.map(|it| it.to_value(b));
    Dynamic(b.create_plain(def, &operands, Some(Type::INDEX)).result(b, 0))
}

pub fn add(b: &mut Builder<'_>, x: Mixed, y: Mixed) -> Mixed {
    match (x, y) {
        (Static(0), other) | (other, Static(0)) => other,
        _ => binary(b, arith::AddI::def(), [x, y], i64::checked_add),
    }
}

pub fn sub(b: &mut Builder<'_>, x: Mixed, y: Mixed) -> Mixed {
    if y == Static(0) { x } else { binary(b, arith::SubI::def(), [x, y], i64::checked_sub) }
}

pub fn mul(b: &mut Builder<'_>, x: Mixed, y: Mixed) -> Mixed {
    match (x, y) {
        (Static(1), other) | (other, Static(1)) => other,
        _ => binary(b, arith::MulI::def(), [x, y], i64::checked_mul),
    }
}

pub fn min(b: &mut Builder<'_>, x: Mixed, y: Mixed) -> Mixed {
    binary(b, arith::MinSI::def(), [x, y], |x, y| Some(x.min(y)))
}

pub fn max(b: &mut Builder<'_>, x: Mixed, y: Mixed) -> Mixed {
    binary(b, arith::MaxSI::def(), [x, y], |x, y| Some(x.max(y)))
}

/// `x / y`, where neither is negative.
pub fn div(b: &mut Builder<'_>, x: Mixed, y: Mixed) -> Mixed {
    if y == Static(1) { x } else { binary(b, arith::DivUI::def(), [x, y], i64::checked_div) }
}

/// `x % y`, where neither is negative.
pub fn rem(b: &mut Builder<'_>, x: Mixed, y: Mixed) -> Mixed {
    if y == Static(1) {
        Static(0)
    } else {
        binary(b, arith::RemUI::def(), [x, y], i64::checked_rem)
    }
}

/// `x / y` rounded up, where neither is negative.
pub fn ceil_div(b: &mut Builder<'_>, x: Mixed, y: Mixed) -> Mixed {
    let slack = sub(b, y, Static(1));
    let padded = add(b, x, slack);
    div(b, padded, y)
}

/// Whether `x < y`.
pub fn is_less(b: &mut Builder<'_>, x: Mixed, y: Mixed) -> Value {
    let [x, y] = [x, y].map(|it| it.to_value(b));
    arith::CmpI::build(b, x, y, arith::IntPredicate::Slt).result(b)
}

/// Makes an `scf.if` that runs if `x < y`, and returns where its ops go.
pub fn if_less(b: &mut Builder<'_>, x: Mixed, y: Mixed) -> InsertPoint {
    let condition = is_less(b, x, y);
    if_then(b, condition)
}
