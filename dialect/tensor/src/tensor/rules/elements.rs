//! Elements and sizes that are known from the op that made a tensor.

use tessir_dialect_core::arith::IndexCast;
use tessir_dialect_core::mixed::Mixed;
use tessir_engine::{Attr, DYNAMIC, Effects, Folded, Folder, Ir, Mapping, Rewriter, Type, Value};

use super::loops::shared_init;
use super::{before_cast, replace_with_cast, splat_like, splat_value};
use crate::Destinations;
use crate::shaped::{dynamic_count, is_ranked, shape_of};
use crate::tensor::{
    Cast, Dim, Empty, Extract, ExtractSlice, FromElements, Gather, Generate, Insert, Rank, Reshape,
    Splat, Yield,
};

/// The position in row-major order of the element that `op` reads, if that is constant and exists.
fn position(op: Extract, ir: &Folder<'_>) -> Option<usize> {
    let mut indices = op.indices(ir).zip(shape_of(ir, op.tensor(ir)));
    let flat = indices.try_fold(0_i64, |outer, (index, &size)| {
        let index = ir.constant(index)?.as_i64(ir).filter(|it| (0..size).contains(it))?;
        outer.checked_mul(size)?.checked_add(index)
    });
    usize::try_from(flat?).ok()
}

/// An element is that of a constant, or what was put there. Resources are never read.
pub(crate) fn fold_extract(op: Extract, ir: &Folder<'_>) -> Option<Folded> {
    let tensor = op.tensor(ir);
    if let Some(dense) = ir.constant(tensor).and_then(|it| it.as_dense(ir)) {
        let element = dense.splat_value().or_else(|| Some(dense.get(position(op, ir)?)))?;
        return (element.ty(ir) == Some(op.result(ir).ty(ir))).then(|| element.into());
    }
    if let Some(insert) = tensor.defined_by::<Insert>(ir) {
        return insert.indices(ir).eq(op.indices(ir)).then(|| insert.scalar(ir).into());
    }
    Some(tensor.defined_by::<FromElements>(ir)?.elements(ir).get(position(op, ir)?)?.into())
}

/// `extract(cast(x)) = extract(x)` if `x` is ranked
pub(crate) fn extract_uncast(op: Extract, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.tensor(rw).defined_by::<Cast>(rw)?.source(rw);
    (is_ranked(source.ty(rw), rw) && source != op.tensor(rw)).then(|| rw.set_operand(op, 0, source))
}

/// `extract(generate(f), i) = f(i)` if `f` has no effects
pub(crate) fn extract_generated(op: Extract, rw: &mut Rewriter<'_>) -> Option<()> {
    let generate = op.tensor(rw).defined_by::<Generate>(rw)?;
    if generate.effects(rw) != Effects::NONE || generate.contains(rw, *op) {
        return None;
    }
    let (body, point, mut mapping) = (generate.body(rw), rw.point, Mapping::default());
    for (argument, index) in body.arguments(rw).zip(op.indices(rw)) {
        mapping.map_value(argument, index);
    }
    for inner in body.ops(rw).filter(|it| !it.is::<Yield>(rw)).collect::<Vec<_>>() {
        rw.clone_op(inner, point, &mut mapping);
    }
    let element = mapping.value(Yield::value_of(body, rw));
    rw.replace(op, &[element]);
    Some(())
}

/// `extract(index_cast(x)) = index_cast(extract(x))`
pub(crate) fn extract_before_index_cast(op: Extract, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.tensor(rw).defined_by::<IndexCast>(rw)?.input(rw);
    let (indices, ty) = (op.indices(rw).to_vec(), op.result(rw).ty(rw));
    let element = Extract::build(rw, source, &indices).result(rw);
    let cast = IndexCast::build(rw, ty, element);
    rw.replace_with(op, cast);
    Some(())
}

/// `insert(c, splat(c)) = splat(c)`
pub(crate) fn fold_insert(op: Insert, ir: &Folder<'_>) -> Option<Folded> {
    (splat_value(ir, op.dest(ir))? == ir.constant(op.scalar(ir))?).then(|| op.dest(ir).into())
}

/// `insert(x, cast(t)) = cast(insert(x, t))`
pub(crate) fn insert_uncast(op: Insert, rw: &mut Rewriter<'_>) -> Option<()> {
    let dest = before_cast(rw, op.dest(rw))?;
    let (scalar, indices) = (op.scalar(rw), op.indices(rw).to_vec());
    let new = Insert::build(rw, scalar, dest, &indices).result(rw);
    replace_with_cast(rw, *op, new);
    Some(())
}

/// A tensor of constants is one.
pub(crate) fn fold_from_elements(op: FromElements, ir: &Folder<'_>) -> Option<Folded> {
    let number =
        |it| ir.constant(it).filter(|it| it.as_integer(ir).is_some() || it.as_float(ir).is_some());
    let elements = op.elements(ir).map(number).collect::<Option<Vec<_>>>()?;
    (!elements.is_empty()).then(|| Attr::dense(ir, op.result(ir).ty(ir), &elements).into())
}

/// A splat of a constant is one, if its shape is static.
pub(crate) fn fold_splat(op: Splat, ir: &Folder<'_>) -> Option<Folded> {
    Some(splat_like(ir, op.result(ir), ir.constant(op.input(ir))?)?.into())
}

/// `gather(splat(c)) = splat(c)`
pub(crate) fn fold_gather(op: Gather, ir: &Folder<'_>) -> Option<Folded> {
    Some(splat_like(ir, op.result(ir), splat_value(ir, op.source(ir))?)?.into())
}

pub(crate) fn fold_rank(op: Rank, ir: &Folder<'_>) -> Option<Folded> {
    Some(Attr::int(ir, Type::INDEX, op.tensor(ir).ty(ir).shape(ir)?.len() as i64).into())
}

/// What the op that made `tensor` was given for the dimension `dim`, whose size is dynamic.
fn size_operand(ir: &Ir, tensor: Value, dim: usize) -> Option<Value> {
    let (op, earlier) = (tensor.defining_op(ir)?, dynamic_count(&shape_of(ir, tensor)[..dim]));
    if let Some(slice) = op.cast::<ExtractSlice>(ir) {
        // Only static sizes are dropped.
        return slice.sizes(ir).get(earlier);
    }
    (op.is::<Empty>(ir) || op.is::<Generate>(ir)).then(|| op.operand(ir, earlier))
}

/// A size is what the type says, or what the tensor was made with.
pub(crate) fn fold_dim(op: Dim, ir: &Folder<'_>) -> Option<Folded> {
    let (source, dim) =
        (op.source(ir), usize::try_from(ir.constant(op.index(ir))?.as_i64(ir)?).ok()?);
    Some(match *shape_of(ir, source).get(dim)? {
        DYNAMIC => size_operand(ir, source, dim)?.into(),
        size => Attr::int(ir, Type::INDEX, size).into(),
    })
}

/// `dim(cast(x)) = dim(x)`, and what an op writes into a tensor has that tensor's sizes
pub(crate) fn measure_origin(op: Dim, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.source(rw);
    let origin = match source.defined_by::<Cast>(rw) {
        Some(cast) => cast.source(rw),
        None => Destinations::init_of(source, rw).or_else(|| shared_init(rw, source))?,
    };
    (origin != source && origin.ty(rw).shape(rw) != Some(&[]))
        .then(|| rw.set_operand(op, 0, origin))
}

/// `dim(reshape(x, s), i) = s[i]`
pub(crate) fn read_reshaped_size(op: Dim, rw: &mut Rewriter<'_>) -> Option<()> {
    let (shape, index) = (op.source(rw).defined_by::<Reshape>(rw)?.shape(rw), op.index(rw));
    let mut size = Extract::build(rw, shape, &[index]).result(rw);
    if size.ty(rw) != Type::INDEX {
        size = IndexCast::build(rw, Type::INDEX, size).output(rw);
    }
    rw.replace(op, &[size]);
    Some(())
}

/// Whether `size` is plainly that of the dimension `dim` of `tensor`.
pub(crate) fn is_size_of(ir: &Ir, size: Mixed, tensor: Value, dim: usize) -> bool {
    let is_query = |size: Value| {
        size.defined_by::<Dim>(ir)
            .is_some_and(|it| it.source(ir) == tensor && it.known_dim(ir) == Some(dim))
    };
    let own = shape_of(ir, tensor)[dim];
    own != DYNAMIC && size.constant(ir) == Some(own)
        || matches!(size, Mixed::Dynamic(it) if is_query(it))
}
