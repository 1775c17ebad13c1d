//! Rules for `from_elements` and `to_elements`.

use tessir_dialect_common::fold::Known;
use tessir_engine::{Attr, Folded, Folder, Rewriter, Value, Values};

use super::poison;
use super::positions::fixed;
use super::splats::scalar;
use crate::vector::indexing::{broadcast_origin, flatten, unflatten};
use crate::vector::{Broadcast, Extract, FromElements, ShapeCast, ToElements, VectorType};

/// `from_elements(to_elements(v)) = v`, and constants make a constant, as all poison makes poison.
pub fn fold_from_elements(op: FromElements, ir: &Folder<'_>) -> Option<Folded> {
    let (elements, ty) = (op.elements(ir), op.dest(ir).ty(ir));
    if let Some(parts) = elements.get(0)?.defined_by::<ToElements>(ir)
        && parts.source(ir).ty(ir) == ty
        && parts.elements(ir).eq(op.elements(ir))
    {
        return Some(parts.source(ir).into());
    }
    if op.elements(ir).all(|it| ir.is_poison(it)) {
        return Some(poison(ir));
    }
    let number = |value: Value| ir.constant(value).filter(|it| it.ty(ir) == Some(value.ty(ir)));
    let constants: Vec<_> = elements.map(number).collect::<Option<_>>()?;
    Some(Attr::dense(ir, ty, &constants).into())
}

/// `to_elements(from_elements(a, b, ..)) = a, b, ..` and `to_elements(broadcast(x)) = x, x, ..`
pub fn fold_to_elements(op: ToElements, ir: &Folder<'_>) -> Option<Folded> {
    let source = op.source(ir);
    Some(Folded::Each(match source.defined_by::<FromElements>(ir) {
        Some(whole) => whole.elements(ir).map(Folded::from).collect(),
        None => vec![scalar(ir, source)?.into(); op.elements(ir).len()],
    }))
}

/// `from_elements(v[i, 0], v[i, 1], ..) = shape_cast(v[i])`, if these are all of `v[i]`.
pub fn of_extracts(op: FromElements, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.elements(rw).get(0)?.defined_by::<Extract>(rw)?.source(rw);
    let (whole, count) = (VectorType::of_value(rw, source), op.elements(rw).len() as i64);
    let flat_index = |element: Value| {
        let extract = element.defined_by::<Extract>(rw).filter(|it| it.source(rw) == source)?;
        Some(flatten(&fixed(&extract.position(rw))?, whole.shape))
    };
    let depth = (0..=whole.rank()).rfind(|&depth| whole.inner(depth).count() == count)?;
    let first = flat_index(op.elements(rw).get(0)?).filter(|it| it % count == 0)?;
    let is_run = op.elements(rw).zip(0..).all(|(it, at)| flat_index(it) == first.checked_add(at));
    if !is_run || !whole.is_fixed() || count <= 1 {
        return None;
    }

    let ty = whole.inner(depth).vector_or_scalar(rw);
    let position = unflatten(first, whole.shape)[..depth].into();
    let part = Extract::build(rw, ty, source, &[], position).result(rw);
    let cast = ShapeCast::build(rw, op.dest(rw).ty(rw), part);
    rw.replace_with(op, cast);
    Some(())
}

/// The elements of a broadcast vector are among those of its source.
pub fn of_broadcast(op: ToElements, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.source(rw).defined_by::<Broadcast>(rw)?.source(rw);
    let (from, to) = (VectorType::of(rw, source.ty(rw))?, VectorType::of_value(rw, op.source(rw)));
    if !to.is_fixed() || source == op.source(rw) {
        return None;
    }
    let origins: Vec<_> =
        (0..to.count()).map(|it| broadcast_origin(it, from.shape, to.shape)).collect();
    let own = ToElements::build(rw, source).elements(rw).to_vec();
    rw.replace(op, &origins.into_iter().map(|it| own[it as usize]).collect::<Values>());
    Some(())
}
