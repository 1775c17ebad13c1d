//! Conversions to and from floats.

use tessir_engine::number::{Float, FloatKind, Rounding};
use tessir_engine::{Folded, Folder, Ir, Op, Rewriter, Value};

use super::{build, width_of};
use crate::arith::{ExtF, FPToSI, FastMath, FloatToInt, IntToFloat, SIToFP, TruncF};
use tessir_dialect_common::fold;

pub fn fold_from_int(op: IntToFloat, ir: &Folder<'_>) -> Option<Folded> {
    fold::int(op, ir, |x| {
        Float::from_int(kind_of(ir, op.output(ir)), x, op.is::<SIToFP>(ir), Rounding::NearestEven).0
    })
}

pub fn fold_to_int(op: FloatToInt, ir: &Folder<'_>) -> Option<Folded> {
    fold::float(op, ir, |x| {
        let width = width_of(ir, op.output(ir));
        x.to_int(width, op.is::<FPToSI>(ir), Rounding::TowardZero).map(|(int, _)| int)
    })
}

pub fn fold_extension(op: ExtF, ir: &Folder<'_>) -> Option<Folded> {
    // ext(trunc(x)) = x, back to its type, if both allow a rounding to be skipped
    let contracts =
        |flags: Option<FastMath>| flags.is_some_and(|it| it.contains(FastMath::CONTRACT));
    if let Some(inner) = op.input(ir).defined_by::<TruncF>(ir)
        && inner.input(ir).ty(ir) == op.output(ir).ty(ir)
        && contracts(op.fastmath(ir))
        && contracts(inner.fastmath(ir))
    {
        return Some(inner.input(ir).into());
    }
    fold_if_exact(*op, ir)
}

pub fn fold_trunc(op: TruncF, ir: &Folder<'_>) -> Option<Folded> {
    // trunc(ext(x)) = x, back to its type
    let original = losslessly_extended(ir, op.input(ir));
    let original = original.filter(|x| x.ty(ir) == op.output(ir).ty(ir));
    original.map(Folded::Value).or_else(|| fold_if_exact(*op, ir))
}

/// Converts a constant that needs no rounding.
fn fold_if_exact(op: Op, ir: &Folder<'_>) -> Option<Folded> {
    fold::float(op, ir, |x| {
        let (value, is_exact) = x.convert(kind_of(ir, op.result(ir, 0)), Rounding::NearestEven);
        is_exact.then_some(value)
    })
}

/// `trunc(ext(x)) = trunc(x)`, to a type narrower than that of `x`.
pub fn truncate_extension(op: TruncF, rw: &mut Rewriter<'_>) -> Option<()> {
    let x = losslessly_extended(rw, op.input(rw))?;
    (width_of(rw, x) > width_of(rw, op.output(rw))).then(|| rw.set_operand(op, 0, x))
}

/// `trunc(float(x)) = float(x)`, if the wide float is exact. Rounding twice can give another result.
pub fn convert_directly(op: TruncF, rw: &mut Rewriter<'_>) -> Option<()> {
    let conversion = op.input(rw).defined_by::<IntToFloat>(rw)?;
    let (x, wide) = (conversion.input(rw), kind_of(rw, op.input(rw)));
    let bits = width_of(rw, x);
    let is_exact =
        bits <= wide.precision() && bits as i32 <= wide.max_exponent() && wide.has_zero();
    if !is_exact || op.rounding(rw).is_some() {
        return None;
    }
    let direct = build(rw, conversion.def(rw), &[x], op.output(rw).ty(rw));
    rw.replace(op, &[direct]);
    Some(())
}

/// `x`, if `value` is `ext(x)` in a type that has every value of `x`. More bits do not imply that.
fn losslessly_extended(ir: &Ir, value: Value) -> Option<Value> {
    let x = value.defined_by::<ExtF>(ir)?.input(ir);
    let (from, to) = (kind_of(ir, x), kind_of(ir, value));
    let has_range = from.precision() <= to.precision()
        && from.min_exponent() >= to.min_exponent()
        && from.max_exponent() <= to.max_exponent();
    // Only the formats with infinities also have NaNs and both zeros.
    (has_range && to.has_infinity()).then_some(x)
}

fn kind_of(ir: &Ir, value: Value) -> FloatKind {
    value.ty(ir).element_or_self(ir).as_float(ir).expect("the value is of floats")
}
