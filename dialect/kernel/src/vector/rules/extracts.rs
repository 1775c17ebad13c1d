//! Rules for `extract`.

use tessir_dialect_core::mixed::Mixed;
use tessir_engine::{Folded, Folder, Ir, Rewriter, Shape, Value};

use super::positions::{fixed, with_constants};
use super::splats::{repeated, replace_with_broadcast};
use super::{MAX_STEPS, dense, of_uniform, poison, tabulate};
use crate::vector::indexing::{flatten, shifted, unflatten, within};
use crate::vector::{
    Extent, Extract, ExtractStridedSlice, FromElements, Insert, InsertStridedSlice, POISON_INDEX,
    Position, ShapeCast, Shuffle, Transpose, VectorType,
};

/// A search that has looked through this many is not repeated for the extracts after it.
const LONG_SEARCH: usize = 64;

/// The part of a vector at a position, or a scalar at the empty one.
type Part = (Value, Position);

fn part(value: Value, indices: &[i64]) -> Option<Part> {
    Some((value, indices.iter().map(|&index| Mixed::Static(index)).collect()))
}

/// Whether the parts at two positions are known not to overlap.
fn are_apart(one: &[Mixed], other: &[Mixed]) -> bool {
    let differ = |(a, b)| matches!((a, b), (&Mixed::Static(a), &Mixed::Static(b)) if a != b);
    one.iter().zip(other).any(differ)
}

/// The same part, in an operand of the op that made `vector`.
fn look_through(ir: &Ir, vector: Value, position: &[Mixed]) -> Option<Part> {
    let (op, whole) = (vector.defining_op(ir)?, VectorType::of(ir, vector.ty(ir))?);
    let rank = |value| VectorType::of_value(ir, value).rank();
    if let Some(op) = op.cast::<Extract>(ir) {
        let mut outer = op.position(ir);
        let is_static = outer.iter().chain(position).all(|it| matches!(it, Mixed::Static(_)));
        if !is_static || outer.len() + whole.rank() != rank(op.source(ir)) {
            return None;
        }
        outer.extend_from_slice(position);
        return Some((op.source(ir), outer));
    }
    if op.is::<Transpose>(ir) {
        return look_through_transposes(ir, vector, position);
    }
    if let Some(source) = repeated(ir, vector) {
        let from = VectorType::of_value(ir, source);
        let own = position.get(whole.rank() - from.rank()..)?;
        let is_unit = |dim| from.shape[dim] == 1 && !from.is_scalable(dim);
        let index = |dim| if is_unit(dim) { Mixed::Static(0) } else { own[dim] };
        let (rest, expected) = (from.inner(own.len()), whole.inner(position.len()));
        if rest.vector_or_scalar(ir) != expected.vector_or_scalar(ir) {
            return None;
        }
        return Some((source, (0..own.len()).map(index).collect()));
    }
    if let Some(op) = op.cast::<Insert>(ir) {
        let written = op.position(ir);
        if let Some(inner) = position.strip_prefix(&written[..]) {
            return Some((op.value(ir), inner.into()));
        }
        return are_apart(position, &written).then(|| (op.dest(ir), position.into()));
    }
    look_through_at_fixed(ir, vector, fixed(position).filter(|_| whole.is_fixed())?)
}

/// [`look_through`] transpositions and the inserts elsewhere between them, until the part has its
/// dimensions last and in order again.
fn look_through_transposes(ir: &Ir, mut vector: Value, position: &[Mixed]) -> Option<Part> {
    // Which dimension of the first vector each one of the current vector is.
    let mut dims: Shape = (0..VectorType::of_value(ir, vector).rank() as i64).collect();
    let depth = position.len();
    for _ in 0..LONG_SEARCH {
        if let Some(op) = vector.defined_by::<Transpose>(ir) {
            for (&from, dim) in op.permutation(ir).iter().zip(dims.clone()) {
                dims[from as usize] = dim;
            }
            vector = op.vector(ir);
            if dims[depth..].iter().copied().eq(depth as i64..dims.len() as i64) {
                return Some((
                    vector,
                    dims[..depth].iter().map(|&it| position[it as usize]).collect(),
                ));
            }
        } else {
            let op = vector.defined_by::<Insert>(ir)?;
            let differs = |(&dim, written)| {
                position.get(dim as usize).is_some_and(|&it| are_apart(&[it], &[written]))
            };
            if !dims.iter().zip(op.position(ir)).any(differs) {
                return None;
            }
            vector = op.dest(ir);
        }
    }
    None
}

/// [`look_through`], for the ops that take arithmetic on the indices.
fn look_through_at_fixed(ir: &Ir, vector: Value, indices: Shape) -> Option<Part> {
    let (op, whole) = (vector.defining_op(ir)?, VectorType::of_value(ir, vector));
    let rest = whole.inner(indices.len());
    let depth_of_rest = |value| {
        let shape = VectorType::of_value(ir, value).shape;
        shape.strip_suffix(rest.shape).map(|outer| (shape, outer.len()))
    };
    if let Some(op) = op.cast::<FromElements>(ir) {
        let element = op.elements(ir).get(flatten(&indices, whole.shape) as usize)?;
        return part(element, &[]).filter(|_| rest.rank() == 0);
    }
    if let Some(op) = op.cast::<ShapeCast>(ir) {
        let (shape, depth) = depth_of_rest(op.source(ir)).filter(|_| whole.count() < i64::MAX)?;
        return part(op.source(ir), &unflatten(flatten(&indices, whole.shape), shape)[..depth]);
    }
    if let Some(op) = op.cast::<ExtractStridedSlice>(ir) {
        depth_of_rest(op.source(ir))?;
        return part(op.source(ir), &shifted(indices, &op.offsets(ir)));
    }
    if let Some(op) = op.cast::<InsertStridedSlice>(ir) {
        let (shape, depth) = depth_of_rest(op.value(ir))?;
        return match within(&indices, &op.offsets(ir)[..indices.len()], &shape[..depth]) {
            Some(inner) => part(op.value(ir), &inner),
            None => part(op.dest(ir), &indices),
        };
    }
    let op = op.cast::<Shuffle>(ir)?;
    let (mut indices, [first, _]) = (indices, op.row_counts(ir));
    let row = op.mask(ir)[*indices.first()? as usize];
    let (source, row) = if row < first { (op.v1(ir), row) } else { (op.v2(ir), row - first) };
    indices[0] = row;
    let has_rows = VectorType::of_value(ir, source).rank() > 0;
    part(source, if has_rows { &indices } else { &[] })
}

/// The part that `op` reads, in the earliest value that is known to have it, and how many ops back
/// that is.
fn origin(op: Extract, ir: &Ir) -> (Part, usize) {
    let (mut part, mut steps) = ((op.source(ir), op.position(ir)), 0);
    while steps < MAX_STEPS
        && let Some(earlier) = look_through(ir, part.0, &part.1)
    {
        (part, steps) = (earlier, steps + 1);
    }
    (part, steps)
}

/// The extracts that read the part that `op` does, from its source or after inserts elsewhere in that.
fn readers_of_same_part(op: Extract, ir: &Ir) -> Vec<Extract> {
    let (first, position) = (op.source(ir), op.position(ir));
    let (mut vectors, mut readers) = (vec![first], Vec::new());
    while let Some(vector) = vectors.pop() {
        for user in vector.users(ir) {
            readers.extend(user.cast::<Extract>(ir).filter(|it| it.position(ir) == position));
            let keeps_part =
                |it: &Insert| it.dest(ir) == vector && are_apart(&position, &it.position(ir));
            let later = user.cast::<Insert>(ir).filter(keeps_part).map(|it| it.result(ir));
            vectors.extend(later.filter(|&it| it != first));
        }
    }
    readers
}

/// A part is the value that was put there, or poison, or part of a constant.
pub fn fold(op: Extract, ir: &Folder<'_>) -> Option<Folded> {
    let ((source, position), result) = (origin(op, ir).0, op.result(ir));
    let is_poison = |position: &[Mixed]| position.contains(&Mixed::Static(POISON_INDEX));
    if is_poison(&op.position(ir)) || is_poison(&position) {
        return Some(poison(ir));
    }
    if position.is_empty() && source.ty(ir) == result.ty(ir) {
        return Some(source.into());
    }
    of_uniform(ir, source, result).or_else(|| {
        let elements = dense(ir, source)?;
        let start = flatten(&fixed(&position)?, VectorType::of_value(ir, source).shape);
        Some(tabulate(ir, result, |at| elements.get((start + at) as usize)))
    })
}

fn replace(op: Extract, (source, position): Part, rw: &mut Rewriter<'_>) -> Option<()> {
    let extract = Extract::at(rw, op.result(rw).ty(rw), source, &position);
    rw.replace_with(op, extract);
    Some(())
}

/// A constant index is a static one.
pub fn with_constant_indices(op: Extract, rw: &mut Rewriter<'_>) -> Option<()> {
    let position = with_constants(rw, op.position(rw), op.source(rw))?;
    replace(op, (op.source(rw), position), rw)
}

/// A part is read from the earliest vector that has it.
pub fn from_origin(op: Extract, rw: &mut Rewriter<'_>) -> Option<()> {
    let ((source, position), steps) = origin(op, rw);
    if source == op.source(rw) || !source.ty(rw).is_vector(rw) {
        return None;
    }
    if steps < LONG_SEARCH {
        return replace(op, (source, position), rw);
    }
    for reader in readers_of_same_part(op, rw) {
        replace(reader, (source, position.clone()), &mut Rewriter::before(rw, *reader));
    }
    Some(())
}

/// `broadcast(x)[i] = broadcast(x)`, if `i` is only into dimensions that `x` lacks.
pub fn of_broadcast(op: Extract, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = repeated(rw, op.source(rw))?;
    let rank = VectorType::of(rw, op.result(rw).ty(rw))?.rank();
    let depth = op.static_position(rw).len();
    let [from, whole] = [source, op.source(rw)].map(|it| VectorType::of_value(rw, it).rank());
    if from > rank || depth + rank != whole {
        return None;
    }
    replace_with_broadcast(*op, source, rw)
}

/// An inner vector of `from_elements` is `from_elements` of a run of its operands.
pub fn of_elements(op: Extract, rw: &mut Rewriter<'_>) -> Option<()> {
    let (whole, ty) = (op.source(rw).defined_by::<FromElements>(rw)?, op.result(rw).ty(rw));
    let count = VectorType::of(rw, ty).filter(|it| it.is_fixed())?.count() as usize;
    let shape = VectorType::of_value(rw, op.source(rw)).shape;
    let start = flatten(&fixed(&op.position(rw))?, shape) as usize;
    let elements = whole.elements(rw).slice(start..start + count).to_vec();
    let part = FromElements::build(rw, ty, &elements);
    rw.replace_with(op, part);
    Some(())
}

/// `shape_cast(x)[0, ..] = shape_cast(x)`, if that is all of it.
pub fn of_shape_cast(op: Extract, rw: &mut Rewriter<'_>) -> Option<()> {
    let (source, ty) =
        (op.source(rw).defined_by::<ShapeCast>(rw)?.source(rw), op.result(rw).ty(rw));
    let outer = &VectorType::of_value(rw, op.source(rw)).extents()[..op.static_position(rw).len()];
    if !ty.is_vector(rw) || outer.iter().any(|&it| it != Extent::UNIT) {
        return None;
    }
    let cast = ShapeCast::build(rw, ty, source);
    rw.replace_with(op, cast);
    Some(())
}
