//! Rules for `insert`.

use tessir_dialect_core::mixed::Mixed;
use tessir_engine::{Folded, Folder, Rewriter, Values};

use super::positions::{fixed, with_constants};
use super::splats::replace_with_broadcast;
use super::{MAX_INSERTED_INTO, MAX_STEPS, dense, poison, tabulate};
use crate::vector::indexing::flatten;
use crate::vector::{FromElements, Insert, POISON_INDEX, ToElements, VectorType};
use tessir_dialect_common::fold::Known;

/// Replacing all of a vector gives the new value, and a constant in a constant is a constant.
pub fn fold(op: Insert, ir: &Folder<'_>) -> Option<Folded> {
    let (value, dest, position) = (op.value(ir), op.dest(ir), op.position(ir));
    if value.ty(ir) == dest.ty(ir) {
        return Some(value.into());
    }
    if position.contains(&Mixed::Static(POISON_INDEX)) {
        return Some(poison(ir));
    }
    let (old, new, whole) = (dense(ir, dest)?, ir.constant(value)?, VectorType::of_value(ir, dest));
    if !whole.is_fixed() || whole.count() > MAX_INSERTED_INTO || ir.is_poison(value) {
        return None;
    }
    let part = if value.ty(ir).is_vector(ir) { Some(new.as_dense(ir)?) } else { None };
    let start = flatten(&fixed(&position)?, whole.shape);
    let written = start..start + VectorType::of_value(ir, value).count();
    Some(tabulate(ir, op.result(ir), |at| match written.contains(&at) {
        true => part.map_or(new, |part| part.get((at - start) as usize)),
        false => old.get(at as usize),
    }))
}

/// A constant index is a static one.
pub fn with_constant_indices(op: Insert, rw: &mut Rewriter<'_>) -> Option<()> {
    let position = with_constants(rw, op.position(rw), op.dest(rw))?;
    let insert = Insert::at(rw, op.value(rw), op.dest(rw), &position);
    rw.replace_with(op, insert);
    Some(())
}

/// `insert(b, insert(a, v)[i])[i] = insert(b, v)[i]`
pub fn skip_overwritten(op: Insert, rw: &mut Rewriter<'_>) -> Option<()> {
    let earlier = op.dest(rw).defined_by::<Insert>(rw)?;
    let dest = earlier.dest(rw);
    (earlier.position(rw) == op.position(rw) && dest != op.dest(rw))
        .then(|| rw.set_operand(op, 1, dest))
}

/// `insert(x, v) = broadcast(x)`, if `v` has no other elements.
pub fn to_broadcast(op: Insert, rw: &mut Rewriter<'_>) -> Option<()> {
    let whole = VectorType::of_value(rw, op.dest(rw));
    let is_unit = |dim| whole.shape[dim] == 1 && !whole.is_scalable(dim);
    if !(0..op.static_position(rw).len()).all(is_unit) {
        return None;
    }
    replace_with_broadcast(*op, op.value(rw), rw)
}

/// A chain of insertions that sets each element is `from_elements` of what they insert.
pub fn to_elements(op: Insert, rw: &mut Rewriter<'_>) -> Option<()> {
    let (result, whole) = (op.result(rw), VectorType::of_value(rw, op.dest(rw)));
    let is_last =
        !result.users(rw).any(|it| it.cast::<Insert>(rw).is_some_and(|it| it.dest(rw) == result));
    if !is_last || !whole.is_fixed() || whole.count() > MAX_INSERTED_INTO {
        return None;
    }

    // What is inserted and where, last first, back to the insertion that leaves nothing unset.
    let (mut parts, mut is_set) = (Vec::new(), vec![false; whole.count() as usize]);
    let mut insert = op;
    loop {
        let (value, start) =
            (insert.value(rw), flatten(&fixed(&insert.position(rw))?, whole.shape) as usize);
        is_set[start..][..VectorType::of_value(rw, value).count() as usize].fill(true);
        parts.push((value, start));
        if !is_set.contains(&false) {
            break;
        }
        insert.dest(rw).single_use(rw).filter(|_| parts.len() < MAX_STEPS)?;
        insert = insert.dest(rw).defined_by::<Insert>(rw)?;
    }

    let mut elements = vec![result; is_set.len()];
    for (value, start) in parts.into_iter().rev() {
        let own = match value.ty(rw).is_vector(rw) {
            true => ToElements::build(rw, value).elements(rw).to_vec(),
            false => Values::from_elem(value, 1),
        };
        elements[start..][..own.len()].copy_from_slice(&own);
    }
    let vector = FromElements::build(rw, result.ty(rw), &elements);
    rw.replace_with(op, vector);
    Some(())
}
