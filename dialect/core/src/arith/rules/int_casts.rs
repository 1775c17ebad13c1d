//! Conversions between integer types, and bitcasts.

use tessir_engine::number::{Float, Int};
use tessir_engine::{Folded, Folder, Rewriter, Type};

use super::{build, width_of};
use crate::arith::{
    Bitcast, ExtSI, ExtUI, Extension, IndexCast, IndexConversion, Overflow, ShRSI, ShRUI, TruncI,
};
use tessir_dialect_common::fold::{self, Known, NARROW_INDEX};

pub fn fold_extension(op: Extension, ir: &Folder<'_>) -> Option<Folded> {
    fold::int(op, ir, |x| x.resize(width_of(ir, op.output(ir)), op.is::<ExtSI>(ir)))
}

/// `ext(ext(x)) = ext(x)` the inner way, unless zeros follow a sign.
pub fn merge_extensions(op: Extension, rw: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.input(rw).defined_by::<Extension>(rw)?;
    let x = inner.input(rw);
    if inner.def(rw) == op.def(rw) {
        rw.set_operand(op, 0, x);
        return Some(());
    }
    inner.cast::<ExtUI>(rw)?;
    let ty = op.output(rw).ty(rw);
    let merged = ExtUI::build(rw, ty, x);
    rw.replace_with(op, merged);
    Some(())
}

pub fn fold_trunc(op: TruncI, ir: &Folder<'_>) -> Option<Folded> {
    // trunc(ext(x)) = x, back to its type
    if let Some(extension) = op.input(ir).defined_by::<Extension>(ir)
        && extension.input(ir).ty(ir) == op.output(ir).ty(ir)
    {
        return Some(extension.input(ir).into());
    }
    fold::int(op, ir, |x| x.trunc(width_of(ir, op.output(ir))))
}

/// `trunc(ext(x))` is `trunc(x)` or `ext(x)`, as the widths have it.
pub fn truncate_extension(op: TruncI, rw: &mut Rewriter<'_>) -> Option<()> {
    let extension = op.input(rw).defined_by::<Extension>(rw)?;
    let (x, output) = (extension.input(rw), op.output(rw));
    let (from, to) = (width_of(rw, x), width_of(rw, output));
    if from >= to {
        return (from > to).then(|| rw.set_operand(op, 0, x));
    }
    let shorter = build(rw, extension.def(rw), &[x], output.ty(rw));
    rw.replace(op, &[shorter]);
    Some(())
}

/// `trunc(trunc(x)) = trunc(x)`, which promises only what both did.
pub fn merge_truncations(op: TruncI, rw: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.input(rw).defined_by::<TruncI>(rw)?;
    let (x, flags) = (inner.input(rw), op.overflow(rw) & inner.overflow(rw));
    op.set_overflow(rw, flags);
    rw.set_operand(op, 0, x);
    Some(())
}

/// `trunc(shrsi(x, n)) = trunc(shrui(x, n))`, if it drops the `n` bits that come in. They then no
/// longer match the sign, so `nsw` goes.
pub fn truncate_signed_shift(op: TruncI, rw: &mut Rewriter<'_>) -> Option<()> {
    let shift = op.input(rw).defined_by::<ShRSI>(rw)?;
    let (x, amount, is_exact) = (shift.lhs(rw), shift.rhs(rw), shift.is_exact(rw));
    let dropped = width_of(rw, x) - width_of(rw, op.output(rw));
    rw.int(amount)?.to_u64().filter(|&amount| amount == u64::from(dropped))?;
    let shifted = ShRUI::build(rw, x, amount).set_is_exact(rw, is_exact).result(rw);
    let flags = op.overflow(rw) & Overflow::NUW;
    op.set_overflow(rw, flags);
    rw.set_operand(op, 0, shifted);
    Some(())
}

pub fn fold_index_cast(op: IndexConversion, ir: &Folder<'_>) -> Option<Folded> {
    let output = op.output(ir);
    // cast(cast(x)) = x, if the type in between is wide enough on any target
    if let Some(inner) = op.input(ir).defined_by::<IndexConversion>(ir)
        && inner.def(ir) == op.def(ir)
        && inner.input(ir).ty(ir) == output.ty(ir)
    {
        let via_index = output.ty(ir).element_or_self(ir) != Type::INDEX;
        let room = if via_index { NARROW_INDEX } else { width_of(ir, op.input(ir)) };
        if width_of(ir, output) <= room {
            return Some(inner.input(ir).into());
        }
    }
    fold::int(op, ir, |x| x.resize(width_of(ir, output), op.is::<IndexCast>(ir)))
}

/// `index_cast(ext(x)) = index_cast(x)`, if both extend the same way.
pub fn skip_extension(op: IndexConversion, rw: &mut Rewriter<'_>) -> Option<()> {
    let extension = op.input(rw).defined_by::<Extension>(rw)?;
    let x = extension.input(rw);
    (extension.is::<ExtSI>(rw) == op.is::<IndexCast>(rw)).then(|| rw.set_operand(op, 0, x))
}

pub fn fold_bitcast(op: Bitcast, ir: &Folder<'_>) -> Option<Folded> {
    let (from, to) = (op.input(ir).ty(ir), op.output(ir).ty(ir));
    // bitcast(x) = x, to its own type
    if from == to {
        return Some(op.input(ir).into());
    }
    match (from.element_or_self(ir).is_float(ir), to.element_or_self(ir).as_float(ir)) {
        (true, Some(kind)) => fold::float(op, ir, |x| Float::from_bits(kind, x.bits())),
        (true, None) => fold::float(op, ir, |x| Int::from_u128(x.kind().width(), x.bits())),
        (false, Some(kind)) => fold::int(op, ir, |x| Some(Float::from_bits(kind, x.to_u128()?))),
        (false, None) => None,
    }
}

/// `bitcast(bitcast(x)) = bitcast(x)`
pub fn merge_bitcasts(op: Bitcast, rw: &mut Rewriter<'_>) -> Option<()> {
    let x = op.input(rw).defined_by::<Bitcast>(rw)?.input(rw);
    rw.set_operand(op, 0, x);
    Some(())
}
