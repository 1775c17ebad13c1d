//! Integer arithmetic. A division that is undefined behaviour is left as it is.

use tessir_engine::number::Int;
use tessir_engine::{Folded, Folder, Rewriter};

use super::forward;
use crate::{
    IAdd, IMul, ISub, IntegerArithmetic, IntegerRemainder, SDiv, SMod, SNegate, SRem, UDiv, UMod,
};
use tessir_dialect_common::fold::{self, Known};

/// `x + 0 = x`
pub fn fold_add(op: IAdd, ir: &Folder<'_>) -> Option<Folded> {
    if ir.is_zero(op.operand2(ir)) {
        return forward(*op, ir, op.operand1(ir));
    }
    fold::ints(op, ir, Int::wrapping_add)
}

/// `x - x = 0`
pub fn fold_sub(op: ISub, ir: &Folder<'_>) -> Option<Folded> {
    if op.operand1(ir) == op.operand2(ir) {
        return fold::zero(ir, op.result(ir));
    }
    fold::ints(op, ir, Int::wrapping_sub)
}

/// `x * 0 = 0` and `x * 1 = x`
pub fn fold_mul(op: IMul, ir: &Folder<'_>) -> Option<Folded> {
    match ir.int(op.operand2(ir)) {
        Some(c) if c.is_zero() => forward(*op, ir, op.operand2(ir)),
        Some(c) if c.is_one() => forward(*op, ir, op.operand1(ir)),
        _ => fold::ints(op, ir, Int::wrapping_mul),
    }
}

/// `-(-x) = x`
pub fn fold_negate(op: SNegate, ir: &Folder<'_>) -> Option<Folded> {
    if let Some(inner) = op.operand(ir).defined_by::<SNegate>(ir) {
        return forward(*op, ir, inner.operand(ir));
    }
    fold::int(op, ir, Int::wrapping_neg)
}

/// A division or remainder, which gives `None` where it is undefined.
type Division = fn(&Int, &Int) -> Option<Int>;

pub fn fold_sdiv(op: SDiv, ir: &Folder<'_>) -> Option<Folded> {
    fold_quotient(op.family(), ir, Int::sdiv)
}

pub fn fold_udiv(op: UDiv, ir: &Folder<'_>) -> Option<Folded> {
    fold_quotient(op.family(), ir, Int::udiv)
}

/// `x / 1 = x`
fn fold_quotient(op: IntegerArithmetic, ir: &Folder<'_>, divide: Division) -> Option<Folded> {
    if ir.is_one(op.operand2(ir)) {
        return forward(*op, ir, op.operand1(ir));
    }
    fold::ints(op, ir, divide)
}

// In SPIR-V a signed remainder is undefined wherever its quotient overflows.

pub fn fold_smod(op: SMod, ir: &Folder<'_>) -> Option<Folded> {
    fold_remainder(op.family(), ir, |a, b| a.sdiv(b).and(a.smod(b)))
}

pub fn fold_srem(op: SRem, ir: &Folder<'_>) -> Option<Folded> {
    fold_remainder(op.family(), ir, |a, b| a.sdiv(b).and(a.srem(b)))
}

pub fn fold_umod(op: UMod, ir: &Folder<'_>) -> Option<Folded> {
    fold_remainder(op.family(), ir, Int::urem)
}

/// `x % 1 = 0`
fn fold_remainder(op: IntegerRemainder, ir: &Folder<'_>, remainder: Division) -> Option<Folded> {
    if ir.is_one(op.operand2(ir)) {
        return fold::zero(ir, op.result(ir));
    }
    fold::ints(op, ir, remainder)
}

/// `(x % a) % b = x % b`, if `b` divides `a`.
pub fn skip_inner_remainder(op: UMod, r: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.operand1(r).defined_by::<UMod>(r)?;
    let (a, b) = (inner.operand2(r).constant(r)?, op.operand2(r).constant(r)?);
    let divides = |a: &Int, b: &Int| a.urem(b).filter(Int::is_zero);
    fold::zip(r, a, b, op.result(r).ty(r), divides)?;
    let x = inner.operand1(r);
    r.set_operand(op, 0, x);
    Some(())
}
