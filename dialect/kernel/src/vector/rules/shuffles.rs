//! Rules for `shuffle`.

use tessir_engine::{Folded, Folder, Rewriter};

use super::splats::replace_with_broadcast;
use super::{dense, poison, tabulate};
use crate::vector::{Interleave, Shuffle, VectorType};
use tessir_dialect_common::fold::Known;

/// Picking all of one operand in order gives it, and picking from constants gives a constant.
pub fn fold(op: Shuffle, ir: &Folder<'_>) -> Option<Folded> {
    let (v1, v2, result, mask) = (op.v1(ir), op.v2(ir), op.vector(ir), op.mask(ir));
    let [first, _] = op.row_counts(ir);
    for (operand, start) in [(v1, 0), (v2, first)] {
        let in_order = || mask.iter().zip(0..).all(|(&row, at)| row - at == start);
        if operand.ty(ir) == result.ty(ir) && in_order() {
            return Some(operand.into());
        }
    }
    if ir.is_poison(v1) && ir.is_poison(v2) {
        return Some(poison(ir));
    }
    // Any element will do for poison, so it is the first that there is.
    let [a, b] = [v1, v2].map(|it| dense(ir, it));
    let filler = a.or(b)?.get(0);
    let is_known = (a.is_some() || ir.is_poison(v1)) && (b.is_some() || ir.is_poison(v2));
    if !is_known || VectorType::of_value(ir, v1).rank() != 1 {
        return None;
    }
    Some(tabulate(ir, result, |at| {
        let row = mask[at as usize];
        let (elements, index) = if row < first { (a, row) } else { (b, row - first) };
        elements.filter(|_| index >= 0).map_or(filler, |it| it.get(index as usize))
    }))
}

/// `shuffle(a, b)[0, n, 1, n + 1, ..] = interleave(a, b)`
pub fn to_interleave(op: Shuffle, rw: &mut Rewriter<'_>) -> Option<()> {
    let (v1, v2) = (op.v1(rw), op.v2(rw));
    let length = Some(VectorType::of_value(rw, v1)).filter(|it| it.rank() <= 1)?.count();
    let in_turn = (0..length).flat_map(|at| [at, at.saturating_add(length)]);
    if v1.ty(rw) != v2.ty(rw) || !op.mask(rw).into_iter().eq(in_turn) {
        return None;
    }
    let interleave = Interleave::build(rw, v1, v2);
    rw.replace_with(op, interleave);
    Some(())
}

/// Picking one of two vectors of no dimensions is a broadcast of it.
pub fn to_broadcast(op: Shuffle, rw: &mut Rewriter<'_>) -> Option<()> {
    let [row] = op.mask(rw)[..] else { return None };
    let source = if row == 0 { op.v1(rw) } else { op.v2(rw) };
    if VectorType::of_value(rw, source).rank() != 0 {
        return None;
    }
    replace_with_broadcast(*op, source, rw)
}
