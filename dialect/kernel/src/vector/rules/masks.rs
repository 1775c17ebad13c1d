//! Rules for masks, which stay boxes when they are transposed, sliced or indexed.

use tessir_dialect_common::fold::Known;
use tessir_dialect_core::arith::{self, MulI, SubI};
use tessir_dialect_core::mixed::Mixed;
use tessir_engine::{Attr, Folded, Folder, Ir, Op, Rewriter, Shape, Value, Values};

use crate::vector::{
    ConstantMask, CreateMask, Extent, Extract, ExtractStridedSlice, POISON_INDEX, Position,
    ShapeCast, Transpose, VScale, VectorType,
};

/// Whether each lane of `mask` is known to be set, or each to be clear.
pub fn uniform_mask(ir: &Ir, mask: Value) -> Option<bool> {
    if let Some(op) = mask.defined_by::<ConstantMask>(ir) {
        return uniform_constant(op, ir);
    }
    if let Some(op) = mask.defined_by::<CreateMask>(ir) {
        let is_empty = |size| Mixed::Dynamic(size).constant(ir).is_some_and(|it| it <= 0);
        return op.sizes(ir).any(is_empty).then_some(false);
    }
    mask.constant(ir)?.as_dense(ir)?.splat_value()?.as_bool()
}

fn uniform_constant(op: ConstantMask, ir: &Ir) -> Option<bool> {
    let (sizes, shape) = (op.sizes(ir), VectorType::of_value(ir, op.result(ir)).shape);
    if sizes[0] == 0 {
        return Some(false);
    }
    (shape.is_empty() || sizes[..] == *shape).then_some(true)
}

/// A mask that is all set or all clear is a splat.
pub fn fold_constant(op: ConstantMask, ir: &Folder<'_>) -> Option<Folded> {
    let lane = Attr::bool(uniform_constant(op, ir)?);
    Some(Attr::splat(ir, op.result(ir).ty(ir), lane).into())
}

/// The `n` of a value that is `n * vscale`.
fn scale_factor(ir: &Ir, value: Value) -> Option<i64> {
    if value.defined_by::<VScale>(ir).is_some() {
        return Some(1);
    }
    let product = value.defined_by::<MulI>(ir)?;
    let factor = |scale: Value, factor| scale.defined_by::<VScale>(ir).and(ir.scalar_int(factor));
    factor(product.lhs(ir), product.rhs(ir)).or(factor(product.rhs(ir), product.lhs(ir)))?.to_i64()
}

/// `create_mask` of constants is `constant_mask`.
pub fn of_constants(op: CreateMask, rw: &mut Rewriter<'_>) -> Option<()> {
    let mut extents = VectorType::of_value(rw, op.result(rw)).extents();
    extents.resize(op.sizes(rw).len(), Extent::UNIT);
    let size = |(size, extent): (Value, Extent)| {
        let known = match Mixed::Dynamic(size).constant(rw) {
            Some(size) => Some(size).filter(|&it| !extent.is_scalable || it < 0),
            None => scale_factor(rw, size).filter(|&it| it >= extent.size),
        };
        Some(Mixed::Static(known?.clamp(0, extent.size)))
    };
    let sizes: Position = op.sizes(rw).zip(extents).map(size).collect::<Option<_>>()?;
    replace_with_box(*op, &sizes, rw)
}

/// The sizes of the box that `mask` is. They are all static, or all operands.
fn box_sizes(ir: &Ir, mask: Value) -> Option<Position> {
    match mask.defined_by::<ConstantMask>(ir) {
        Some(op) => Some(op.sizes(ir).into_iter().map(Mixed::Static).collect()),
        None => Some(mask.defined_by::<CreateMask>(ir)?.sizes(ir).map(Mixed::Dynamic).collect()),
    }
}

fn replace_with_box(op: Op, sizes: &[Mixed], rw: &mut Rewriter<'_>) -> Option<()> {
    let ty = op.result(rw, 0).ty(rw);
    let mask = if let Mixed::Static(_) = sizes.first()? {
        let mut sizes: Shape = sizes.iter().filter_map(|it| it.constant(rw)).collect();
        if sizes.contains(&0) {
            sizes.fill(0);
        }
        *ConstantMask::build(rw, ty, sizes)
    } else {
        let sizes: Values = sizes.iter().map(|it| it.to_value(rw)).collect();
        *CreateMask::build(rw, ty, &sizes)
    };
    rw.replace_with(op, mask);
    Some(())
}

/// A transposed box has its sizes in that order.
pub fn transposed(op: Transpose, rw: &mut Rewriter<'_>) -> Option<()> {
    let sizes = box_sizes(rw, op.vector(rw))?;
    let sizes: Position = op.permutation(rw).iter().map(|&dim| sizes[dim as usize]).collect();
    replace_with_box(*op, &sizes, rw)
}

/// A slice of a box is a box that is shorter by the offsets.
pub fn sliced(op: ExtractStridedSlice, rw: &mut Rewriter<'_>) -> Option<()> {
    let mut sizes = box_sizes(rw, op.source(rw))?;
    for ((size, offset), length) in sizes.iter_mut().zip(op.offsets(rw)).zip(op.sizes(rw)) {
        *size = match *size {
            Mixed::Static(size) => Mixed::Static((size - offset).clamp(0, length)),
            Mixed::Dynamic(size) => {
                let offset = Mixed::Static(offset).to_value(rw);
                Mixed::Dynamic(SubI::build(rw, size, offset).result(rw))
            }
        };
    }
    replace_with_box(*op, &sizes, rw)
}

/// A box does not need its last dimensions of one lane, if that is set.
pub fn reshaped(op: ShapeCast, rw: &mut Rewriter<'_>) -> Option<()> {
    let sizes = box_sizes(rw, op.source(rw))?;
    let [from, to] =
        [op.source(rw), op.result(rw)].map(|it| VectorType::of_value(rw, it).extents());
    let dropped = from.strip_prefix(&to[..]).filter(|_| !to.is_empty())?;
    let is_set = |size: &Mixed| size.constant(rw).is_some_and(|it| it >= 1);
    if dropped.iter().any(|&it| it != Extent::UNIT) || !sizes[to.len()..].iter().all(is_set) {
        return None;
    }
    replace_with_box(*op, &sizes[..to.len()], rw)
}

/// An inner vector of a box is clear if it is outside, and the box of the inner sizes if it is inside.
pub fn indexed(op: Extract, rw: &mut Rewriter<'_>) -> Option<()> {
    let (mask, position, ty) = (op.source(rw), op.position(rw), op.result(rw).ty(rw));
    let (sizes, whole) = (box_sizes(rw, mask)?, VectorType::of_value(rw, mask));
    if VectorType::of(rw, ty)?.rank() + position.len() != whole.rank() {
        return None;
    }
    let is_inside = |dim: usize| match (position[dim], sizes[dim].constant(rw)?) {
        (Mixed::Static(POISON_INDEX), _) => None,
        (Mixed::Static(index), size) => Some(index < size),
        (_, size) => (size >= whole.shape[dim] && !whole.is_scalable(dim)).then_some(true),
    };
    let verdicts: Vec<_> = (0..position.len()).map(is_inside).collect();
    if verdicts.contains(&Some(false)) || uniform_mask(rw, mask) == Some(false) {
        let clear = Attr::splat(rw, ty, Attr::bool(false));
        let clear = arith::Constant::build(rw, clear);
        rw.replace_with(op, clear);
        return Some(());
    }
    if verdicts.contains(&None) {
        return None;
    }
    replace_with_box(*op, &sizes[position.len()..], rw)
}
