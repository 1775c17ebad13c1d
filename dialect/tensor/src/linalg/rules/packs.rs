//! Packing and unpacking.

use tessir_dialect_core::mixed::{self, Mixed};
use tessir_dialect_kernel::views::embed_constants;
use tessir_engine::{DYNAMIC, Folded, Folder, Ir, Op, Rewriter, Shape};

use crate::Destinations;
use crate::linalg::{Pack, Tiling, Unpack};
use crate::shaped::{agree, shape_of};
use crate::tensor::ExtractSlice;
use crate::tensor::rules::{
    before_cast, cast_to_shape, join, reshape_result, splat_like, splat_value,
};

/// `pack(splat(c)) = splat(c)` if any padding is `c` too
pub(crate) fn fold_pack(op: Pack, ir: &Folder<'_>) -> Option<Folded> {
    let value = splat_value(ir, op.source(ir))?;
    let is_uniform = op.padding_value(ir).is_none_or(|it| ir.constant(it) == Some(value));
    splat_like(ir, op.result(ir), value).filter(|_| is_uniform).map(Folded::from)
}

/// `unpack(splat(c)) = splat(c)`
pub(crate) fn fold_unpack(op: Unpack, ir: &Folder<'_>) -> Option<Folded> {
    Some(splat_like(ir, op.result(ir), splat_value(ir, op.source(ir))?)?.into())
}

fn have_same_tiling(ir: &Ir, a: Op, b: Op) -> bool {
    let [a, b] = [a, b].map(|op| {
        let mut tiling = Tiling::of(op, ir);
        embed_constants(ir, &mut tiling.tiles, 1);
        if tiling.outer_dims.is_sorted() {
            tiling.outer_dims.clear();
        }
        tiling
    });
    a == b
}

/// `pack(unpack(x)) = x` if that adds no padding
pub(crate) fn pack_unpacked(op: Pack, rw: &mut Rewriter<'_>) -> Option<()> {
    let inner =
        op.source(rw).defined_by::<Unpack>(rw).filter(|_| op.padding_value(rw).is_none())?;
    let source = inner.source(rw);
    let is_same = source.ty(rw) == op.result(rw).ty(rw) && have_same_tiling(rw, *inner, *op);
    (is_same && source != op.result(rw)).then(|| rw.replace(op, &[source]))
}

/// `unpack(pack(x)) = x` if that has the same sizes. A dynamic one could be less by part of a tile.
pub(crate) fn unpack_packed(op: Unpack, rw: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.source(rw).defined_by::<Pack>(rw).filter(|it| it.padding_value(rw).is_none())?;
    let (source, tiled) = (inner.source(rw), Tiling::of(*op, rw).inner_dims);
    let is_same = source.ty(rw) == op.result(rw).ty(rw)
        && tiled.iter().all(|&dim| shape_of(rw, source)[dim as usize] != DYNAMIC)
        && have_same_tiling(rw, *inner, *op);
    (is_same && source != op.result(rw)).then(|| rw.replace(op, &[source]))
}

/// Static tiles that divide static sizes need no padding.
pub(crate) fn drop_padding(op: Pack, rw: &mut Rewriter<'_>) -> Option<()> {
    op.padding_value(rw)?;
    let (tiling, shape) = (Tiling::of(*op, rw), shape_of(rw, op.source(rw)));
    let is_full = |(&dim, &tile): (&i64, &Mixed)| matches!((shape[dim as usize], tile), (size @ 0.., Mixed::Static(tile)) if size % tile == 0);
    let are_full = tiling.inner_dims.iter().zip(&tiling.tiles).all(is_full);
    are_full.then(|| rw.set_operand_group(op, "padding_value", &[]))
}

/// Both tensors get the static sizes that casts of them have, and those of the other's dimensions
/// that are not tiled.
pub(crate) fn refine_tensors(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let operands = [0, 1].map(|at| op.operand(rw, at));
    let old = operands.map(|it| Shape::from(shape_of(rw, it)));
    let mut shapes =
        operands.map(|it| Shape::from(shape_of(rw, before_cast(rw, it).unwrap_or(it))));
    let (mut tiling, [source, dest]) = (Tiling::of(op, rw), &mut shapes);
    let (unpacked, packed) = if op.is::<Pack>(rw) { (source, dest) } else { (dest, source) };
    for dim in (0..unpacked.len()).filter(|&dim| !tiling.inner_dims.contains(&(dim as i64))) {
        let outer = &mut packed[tiling.outer_position(dim)];
        *outer = join(&[*outer], &[unpacked[dim]])?[0];
        unpacked[dim] = *outer;
    }
    for (tile, &size) in tiling.tiles.iter_mut().zip(&packed[unpacked.len()..]) {
        if size != DYNAMIC {
            *tile = Some(Mixed::Static(size)).filter(|_| size > 0)?;
        }
    }
    let must_divide = op.cast::<Pack>(rw).is_some_and(|it| it.padding_value(rw).is_none());
    let is_valid = agree(&tiling.packed_shape(unpacked), packed)
        && !(must_divide && tiling.needs_padding(rw, unpacked, packed));
    if shapes == old || !is_valid {
        return None;
    }
    for position in (0..2).filter(|&at| shapes[at] != old[at]) {
        let operand = cast_to_shape(rw, operands[position], &shapes[position]);
        rw.set_operand(op, position, operand);
    }
    let ((numbers, tiles), result) = (mixed::split(rw, tiling.tiles), op.result(rw, 0));
    rw.set_attr(op, "static_inner_tiles", numbers);
    rw.set_operand_group(op, "inner_tiles", &tiles);
    reshape_result(rw, result, &shapes[1]);
    Some(())
}

/// `unpack` writes all of its destination, so that can be the init of the op that made it.
pub(crate) fn overwrite_dest(op: Unpack, rw: &mut Rewriter<'_>) -> Option<()> {
    let init = Destinations::init_of(op.dest(rw), rw).filter(|&it| it != op.dest(rw))?;
    rw.set_operand(op, 1, init);
    Some(())
}

/// `extract(unpack(x, t)) = unpack(x, extract(t))` if the slice only cuts off part of the last tiles
pub(crate) fn absorb_slice(op: Unpack, rw: &mut Rewriter<'_>) -> Option<()> {
    let user = op.result(rw).single_use(rw)?.op.cast::<ExtractSlice>(rw)?;
    let (slice, dest, part) = (user.slice(rw), op.dest(rw), user.result(rw));
    let shape = shape_of(rw, part);
    if !slice.is_prefix(rw) || shape.len() != slice.sizes.len() || shape.contains(&DYNAMIC) {
        return None;
    }
    let packed = Tiling::of(*op, rw).packed_shape(shape);
    if packed[..] != *shape_of(rw, op.source(rw))
        || packed.contains(&DYNAMIC)
        || user.operands(rw).len() > 1
    {
        return None;
    }
    let (ty, result) = (part.ty(rw), op.result(rw));
    let dest = ExtractSlice::with_type(rw, ty, dest, &slice).result(rw);
    rw.set_operand(op, 1, dest);
    rw.set_type(result, ty);
    rw.replace(user, &[result]);
    Some(())
}
