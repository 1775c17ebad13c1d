//! Arithmetic that gives a struct of two halves. A constant struct is built from its members, so
//! these are patterns and not folds.

use tessir_engine::number::Int;
use tessir_engine::{Rewriter, Value};

use crate::{
    CompositeConstruct, CompositeInsert, Constant, ExtendedArithmetic, IAddCarry, SMulExtended,
    UMulExtended, Undef, i32_list,
};
use tessir_dialect_common::fold::{self, Known};

/// `x + 0 = (x, 0)`
pub fn simplify_sum(op: IAddCarry, r: &mut Rewriter<'_>) -> Option<()> {
    let (x, y) = (op.operand1(r), op.operand2(r));
    if r.is_zero(y) {
        return replace_with_pair(op.family(), r, [x, y]);
    }
    let carry = |a: &Int, b: &Int| Int::new(a.width(), a.overflowing_uadd(b).1.into());
    evaluate(op.family(), r, [Int::wrapping_add, carry])
}

pub fn simplify_signed_product(op: SMulExtended, r: &mut Rewriter<'_>) -> Option<()> {
    simplify_product(op.family(), r, Int::smul_high)
}

/// `x * 1 = (x, 0)`
pub fn simplify_unsigned_product(op: UMulExtended, r: &mut Rewriter<'_>) -> Option<()> {
    if !r.is_one(op.operand2(r)) {
        return simplify_product(op.family(), r, Int::umul_high);
    }
    let x = op.operand1(r);
    let ty = x.ty(r);
    let zero = Constant::int(r, ty, 0);
    replace_with_pair(op.family(), r, [x, zero])
}

/// Gives one half of a result.
type Half = fn(&Int, &Int) -> Int;

/// `x * 0 = (0, 0)`
fn simplify_product(op: ExtendedArithmetic, r: &mut Rewriter<'_>, high: Half) -> Option<()> {
    let y = op.operand2(r);
    if r.is_zero(y) {
        return replace_with_pair(op, r, [y, y]);
    }
    evaluate(op, r, [Int::wrapping_mul, high])
}

fn replace_with_pair(
    op: ExtendedArithmetic,
    r: &mut Rewriter<'_>,
    halves: [Value; 2],
) -> Option<()> {
    let ty = op.result(r).ty(r);
    let pair = CompositeConstruct::build(r, ty, &halves);
    r.replace_with(op, pair);
    Some(())
}

/// Replaces an op of two constants with its halves, inserted into an undefined struct.
fn evaluate(op: ExtendedArithmetic, r: &mut Rewriter<'_>, halves: [Half; 2]) -> Option<()> {
    let (x, y) = (op.operand1(r), op.operand2(r));
    let known = |value: Value| value.constant(r).filter(|_| !r.is_poison(value));
    let (a, b, ty, pair_type) = (known(x)?, known(y)?, x.ty(r), op.result(r).ty(r));
    let [low, high] = halves.map(|half| fold::zip(r, a, b, ty, half));
    let members = [low?, high?].map(|value| Constant::build(r, ty, value).constant(r));

    let mut pair = Undef::build(r, pair_type).value(r);
    for (index, member) in (0..).zip(members) {
        let indices = i32_list(r, [index]);
        pair = CompositeInsert::build(r, pair_type, member, pair, indices).updated(r);
    }
    r.replace(op, &[pair]);
    Some(())
}
