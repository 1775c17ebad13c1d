//! Rules for the strided slices.

use tessir_engine::{Folded, Folder};

use super::{MAX_INSERTED_INTO, dense, of_uniform, tabulate};
use crate::vector::indexing::{flatten, shifted, unflatten, within};
use crate::vector::{ExtractStridedSlice, InsertStridedSlice, VectorType};

/// A box is all of the vector, or the one that was just put there, or part of a constant.
pub fn fold_extract(op: ExtractStridedSlice, ir: &Folder<'_>) -> Option<Folded> {
    let (source, result, offsets) = (op.source(ir), op.result(ir), op.offsets(ir));
    if source.ty(ir) == result.ty(ir) {
        return Some(source.into());
    }
    if let Some(insert) = source.defined_by::<InsertStridedSlice>(ir)
        && insert.value(ir).ty(ir) == result.ty(ir)
        && insert.offsets(ir) == offsets
    {
        return Some(insert.value(ir).into());
    }
    of_uniform(ir, source, result).or_else(|| {
        let elements = dense(ir, source)?;
        let [whole, part] = [source, result].map(|it| VectorType::of_value(ir, it).shape);
        let index = |at| flatten(&shifted(unflatten(at, part), &offsets), whole);
        Some(tabulate(ir, result, |at| elements.get(index(at) as usize)))
    })
}

/// Replacing all of a vector gives the new value, putting a box back changes nothing, and a
/// constant in a constant is a constant.
pub fn fold_insert(op: InsertStridedSlice, ir: &Folder<'_>) -> Option<Folded> {
    let (value, dest, offsets) = (op.value(ir), op.dest(ir), op.offsets(ir));
    if value.ty(ir) == dest.ty(ir) {
        return Some(value.into());
    }
    if let Some(extract) = value.defined_by::<ExtractStridedSlice>(ir)
        && extract.source(ir) == dest
        && extract.offsets(ir) == offsets
    {
        return Some(dest.into());
    }
    let (old, new) = (dense(ir, dest)?, dense(ir, value)?);
    let [whole, part] = [dest, value].map(|it| VectorType::of_value(ir, it));
    if !whole.is_fixed() || whole.count() > MAX_INSERTED_INTO {
        return None;
    }
    let element = |at| match within(&unflatten(at, whole.shape), &offsets, part.shape) {
        Some(inner) => new.get(flatten(&inner, part.shape) as usize),
        None => old.get(at as usize),
    };
    Some(tabulate(ir, op.result(ir), element))
}
