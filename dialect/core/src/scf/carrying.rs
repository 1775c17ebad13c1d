//! What general passes need to pass more values through each op, and to unroll a loop.

use tessir_engine::interfaces::{CarriesValues, CountedLoop};
use tessir_engine::number::Int;
use tessir_engine::{Attr, Builder, InsertPoint, Ir, Op, OpView, Value};

use super::{For, If, Yield};
use crate::arith::Constant;

pub(super) const ONCE: CarriesValues = CarriesValues::ONCE;
pub(super) const IF: CarriesValues = CarriesValues { complete: add_else, ..ONCE };
pub(super) const LOOP: CarriesValues = CarriesValues::looping("inits");
pub(super) const COUNTED: CountedLoop = CountedLoop { trip_count, variable };

fn add_else(op: Op, ir: &mut Ir) {
    let region = If::wrap(op).else_region(ir);
    if region.is_empty(ir) {
        let end = InsertPoint::End(ir.append_block(region));
        Yield::build(&mut Builder::before(ir, op).at(end), &[]);
    }
}

/// The lower bound, the upper bound and the step, if they are constants.
fn bounds(op: For, ir: &Ir) -> Option<[Int; 3]> {
    let number = |value: Value| value.constant(ir)?.as_integer(ir);
    Some([number(op.lower(ir))?, number(op.upper(ir))?, number(op.step(ir))?])
}

fn trip_count(op: Op, ir: &Ir) -> Option<u64> {
    let op = For::wrap(op);
    let ([lower, upper, step], is_signed) = (bounds(op, ir)?, !op.is_unsigned(ir));
    if step.is_zero() || is_signed && step.is_negative() {
        return None;
    }
    if if is_signed { lower.scmp(&upper) } else { lower.ucmp(&upper) }.is_ge() {
        return Some(0);
    }
    upper.wrapping_sub(&lower).to_u128()?.div_ceil(step.to_u128()?).try_into().ok()
}

fn variable(op: Op, trips: u64, b: &mut Builder<'_>) -> Value {
    let op = For::wrap(op);
    let [lower, _, step] = bounds(op, b).expect("a loop with a trip count has constant bounds");
    let number = lower.wrapping_add(&step.wrapping_mul(&Int::new(step.width(), trips)));
    let number = Attr::integer(b, op.lower(b).ty(b), &number);
    Constant::build(b, number).result(b)
}
