//! The exact remainder of two floats. Vulkan's `FRem` may be `x - y * trunc(x / y)`, all rounded.

use tessir_dialect::arith::FloatPredicate::{Oge, Ogt, Ole, Olt};
use tessir_dialect::arith::{self, FastMath, IntPredicate};
use tessir_dialect::{math, scf};
use tessir_engine::{Builder, InsertPoint, Type, Types, Value, Values};

use super::{compare, constant, each_lane, select};
use crate::lower::Emit;

pub(super) fn expand(b: &mut Builder<'_>, op: arith::RemF) {
    let (operands, ty) = ([op.lhs(b), op.rhs(b)], op.result(b).ty(b));
    let width = ty.element_or_self(b).width(b);
    if op.fastmath(b).contains(FastMath::AFN) || width < Some(16) {
        return;
    }
    let result = if width < Some(32) {
        let wide = ty.with_element(b, Type::F32);
        let operands = operands.map(|it| b.emit::<arith::ExtF>(wide, &[it]));
        let result = each_lane(b, operands, remainder);
        b.emit::<arith::TruncF>(ty, &[result])
    } else {
        each_lane(b, operands, remainder)
    };
    b.replace(op, &[result]);
}

/// Long division: doubles the divisor up to `|x|`, and halves it again, taking it off where it fits.
/// It is then at least half of what it is taken from, so no difference is rounded.
fn remainder(b: &mut Builder<'_>, x: Value, y: Value) -> Value {
    let ty = x.ty(b);
    let [dividend, divisor] = [x, y].map(|it| b.unary::<math::AbsF>(it));
    let [zero, half, infinity, nan] =
        [0.0, 0.5, f64::INFINITY, f64::NAN].map(|it| constant(b, ty, it));
    let [none, one] = [0.0, 1.0].map(|it| constant(b, Type::I32, it));

    let doubled = repeat(
        b,
        &[divisor, one],
        |b, now| {
            let twice = b.binary::<arith::AddF>(now[0], now[0]);
            let (grows, fits) = (compare(b, twice, Ogt, now[0]), compare(b, twice, Ole, dividend));
            b.binary::<arith::AndI>(grows, fits)
        },
        |b, now| {
            [b.binary::<arith::AddF>(now[0], now[0]), b.binary::<arith::AddI>(now[1], one)][..]
                .into()
        },
    );
    let rest = repeat(
        b,
        &[doubled[0], doubled[1], dividend],
        |b, now| arith::CmpI::build(b, now[1], none, IntPredicate::Ne).result(b),
        |b, now| {
            let (fits, less) =
                (compare(b, now[2], Oge, now[0]), b.binary::<arith::SubF>(now[2], now[0]));
            let (halved, steps) =
                (b.binary::<arith::MulF>(now[0], half), b.binary::<arith::SubI>(now[1], one));
            [halved, steps, select(b, fits, less, now[2])][..].into()
        },
    )[2];

    let signed = b.binary::<math::CopySign>(rest, x);
    let (is_finite, divides) =
        (compare(b, dividend, Olt, infinity), compare(b, divisor, Ogt, zero));
    let is_defined = b.binary::<arith::AndI>(is_finite, divides);
    let result = select(b, is_defined, signed, nan);
    // A device that flushes subnormals would take one for a zero.
    let is_small = compare(b, dividend, Olt, divisor);
    select(b, is_small, x, result)
}

/// A loop that takes `step` from `start` on while `goes_on`, and the values that it ends with.
fn repeat(
    b: &mut Builder<'_>,
    start: &[Value],
    goes_on: impl FnOnce(&mut Builder<'_>, &[Value]) -> Value,
    step: impl FnOnce(&mut Builder<'_>, &[Value]) -> Values,
) -> Values {
    let types: Types = start.iter().map(|it| it.ty(b)).collect();
    let op = scf::While::build(b, &types, start);
    let [before, after] = [op.before(b), op.after(b)].map(|it| b.append_block_with(it, &types));

    let (now, b) = (before.arguments(b).to_vec(), &mut b.at(InsertPoint::End(before)));
    let condition = goes_on(b, &now);
    scf::Condition::build(b, condition, &now);

    b.point = InsertPoint::End(after);
    let now = after.arguments(b).to_vec();
    let next = step(b, &now);
    scf::Yield::build(b, &next);
    op.results(b).to_vec()
}
