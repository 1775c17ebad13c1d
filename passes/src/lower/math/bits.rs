//! The ops on one integer.

use tessir_dialect::spirv::*;
use tessir_engine::convert::Outcome;
use tessir_engine::{Op, Type, Value};

use super::Formula;
use crate::lower::integers::{resize, widened};
use crate::lower::one_to_one::{check_computable, library};
use crate::lower::{Emit, Emulate, Lowerer, Sign};

/// Computes with a [`widened`] value that stands for an integer of the given width.
type Compute = fn(&mut Lowerer<'_>, Value, u32) -> Outcome<Value>;

/// How many bits each element of `value` has on the target, without those that emulation adds.
pub(super) fn width(rw: &Lowerer<'_>, value: Value) -> u32 {
    let element = value.ty(rw).element_or_self(rw);
    let element = if element == Type::INDEX { rw.state.env.index_type() } else { element };
    element.width(rw).expect("it is made of integers")
}

/// `x`, extended or truncated to 32 bits.
fn word(rw: &mut Lowerer<'_>, x: Value, sign: Sign) -> Value {
    let words = x.ty(rw).with_element(rw, Type::I32);
    resize(rw, x, words, sign)
}

/// Replaces `op` with what `compute` makes of its operand, in an integer of any width.
pub(super) fn lower(op: Op, rw: &mut Lowerer<'_>, sign: Sign, compute: Compute) -> Outcome {
    let operand = op.operand(rw, 0);
    check_computable(rw, operand)?;
    let (ty, width, x) =
        (rw.converted_type(operand)?, width(rw, operand), widened(rw, operand, sign)?);
    let result = compute(rw, x, width)?;
    let result = resize(rw, result, ty, Sign::Unsigned);
    rw.replace(op, &[result]);
    Ok(())
}

pub(super) fn magnitude(rw: &mut Lowerer<'_>, x: Value, _: u32) -> Outcome<Value> {
    Ok(library::<gl::SAbs, cl::SAbs>(rw, &[x]))
}

/// Vulkan counts the bits only of 32-bit integers.
pub(super) fn ones(rw: &mut Lowerer<'_>, x: Value, width: u32) -> Outcome<Value> {
    rw.beyond_mlir()?;
    let low = word(rw, x, Sign::Unsigned);
    let count = rw.unary::<BitCount>(low);
    if width <= 32 {
        return Ok(count);
    }
    let half = rw.int_like(x, 32);
    let high = rw.binary::<ShiftRightLogical>(x, half);
    let high = ones(rw, high, 32)?;
    Ok(rw.binary::<IAdd>(count, high))
}

/// `~x & (x - 1)` has a one for each trailing zero.
pub(super) fn trailing_zeros(rw: &mut Lowerer<'_>, x: Value, width: u32) -> Outcome<Value> {
    let (flipped, one) = (rw.unary::<Not>(x), rw.int_like(x, 1));
    let less = rw.binary::<ISub>(x, one);
    let trailing = rw.binary::<BitwiseAnd>(flipped, less);
    let trailing = rw.extend_from(trailing, width, Sign::Unsigned);
    ones(rw, trailing, width)
}

pub(super) fn leading_zeros(rw: &mut Lowerer<'_>, x: Value, width: u32) -> Outcome<Value> {
    if self::width(rw, x) == 32 && !rw.state.env.is_opencl() {
        let [one, top, all] = [1, width - 1, width].map(|it| rw.int_like(x, it.into()));
        let highest = rw.unary::<gl::FindUMsb>(x);
        let (count, small_count) = (rw.binary::<ISub>(top, highest), rw.binary::<ISub>(all, x));
        // Some drivers get the highest bit of 0 wrong.
        let is_small = rw.compare::<ULessThanEqual>(x, one);
        return Ok(rw.select(is_small, small_count, count));
    }
    // Copying the highest one into all lower bits leaves only the leading zeros.
    let filled = (0..width.next_power_of_two().ilog2()).fold(x, |filled, step| {
        let amount = rw.int_like(x, 1 << step);
        let shifted = rw.binary::<ShiftRightLogical>(filled, amount);
        rw.binary::<BitwiseOr>(filled, shifted)
    });
    let significant = ones(rw, filled, width)?;
    let all = rw.int_like(significant, width.into());
    Ok(rw.binary::<ISub>(all, significant))
}
