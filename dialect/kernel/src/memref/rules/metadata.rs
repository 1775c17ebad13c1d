//! Taking a buffer's layout apart, and putting it together again.

use tessir_dialect_core::arith::IndexCast;
use tessir_dialect_core::mixed::Mixed;
use tessir_engine::{DYNAMIC, Flags, InsertPoint, Ir, Rewriter, Shape, Type, Value, Values};

use super::replace_with_cast;
use crate::memref::{
    Cast, Dim, ExtractStridedMetadata, Load, MemRefType, ReinterpretCast, Reshape, STRIDED,
    can_cast,
};

/// The offset, sizes and strides in the type of `memref`.
fn numbers_of(ir: &Ir, memref: Value) -> Shape {
    let ty = MemRefType::expect(ir, memref.ty(ir));
    let layout = ty.strides(ir).expect("the buffer is strided");
    [layout.offset].iter().chain(ty.shape).chain(&layout.strides).copied().collect()
}

/// Each number that the type of the source has is a constant.
pub(crate) fn use_static_metadata(op: ExtractStridedMetadata, rw: &mut Rewriter<'_>) -> Option<()> {
    let (results, mut changed): (Values, _) = (op.results(rw).skip(1).collect(), None);
    for (result, number) in results.into_iter().zip(numbers_of(rw, op.source(rw))) {
        if number != DYNAMIC && result.is_used(rw) {
            let constant = Mixed::Static(number).to_value(rw);
            rw.replace_uses(result, constant);
            changed = Some(());
        }
    }
    changed
}

/// `extract_strided_metadata(cast(x)) = extract_strided_metadata(x)`
pub(crate) fn describe_cast_source(
    op: ExtractStridedMetadata,
    rw: &mut Rewriter<'_>,
) -> Option<()> {
    let source = op.source(rw).defined_by::<Cast>(rw)?.source(rw);
    let is_strided = STRIDED.contains(rw, source.ty(rw));
    (is_strided && source != op.source(rw)).then(|| rw.set_operands(op, &[source]))
}

/// The memory of `x` with the layout of `x` is `x`. With any other, it can still be taken from `x`.
pub(crate) fn reassemble(op: ReinterpretCast, rw: &mut Rewriter<'_>) -> Option<()> {
    let parts = op.source(rw).defined_by::<ExtractStridedMetadata>(rw)?;
    let (source, layout) = (parts.source(rw), op.layout(rw));
    let own = layout.offsets.iter().chain(&layout.sizes).chain(&layout.strides);
    let theirs = parts.results(rw).skip(1).zip(numbers_of(rw, source));
    let is_same = layout.sizes.len() == parts.sizes(rw).len()
        && own.zip(theirs).all(|(&own, (value, number))| {
            own == Mixed::Dynamic(value) || number != DYNAMIC && own.constant(rw) == Some(number)
        });
    if is_same && can_cast(rw, source.ty(rw), op.result(rw).ty(rw)) {
        replace_with_cast(rw, *op, source);
        return Some(());
    }
    (source != op.source(rw)).then(|| rw.set_operand_group(op, "source", &[source]))
}

/// `dim(reshape(x, shape), i) = shape[i]`, as it was at the reshape. That read would be out of
/// bounds for a `dim` that does not run, so both ops must be in one block.
pub(crate) fn read_reshaped_size(op: Dim, rw: &mut Rewriter<'_>) -> Option<()> {
    let reshape =
        op.source(rw).defined_by::<Reshape>(rw).filter(|it| it.block(rw) == op.block(rw))?;
    let (shape, index) = (reshape.shape(rw), op.index(rw));
    let maker = index.defining_op(rw).filter(|it| it.block(rw) == op.block(rw));
    let is_late = |maker| reshape.onwards(rw).take_while(|&it| it != *op).any(|it| it == maker);
    let is_in_graph = op.parent(rw).is_none_or(|it| it.has(rw, Flags::GRAPH_REGIONS));
    if is_in_graph || maker.is_some_and(is_late) {
        return None;
    }
    let b = &mut rw.at(InsertPoint::After(*reshape));
    let mut size = Load::build(b, shape, &[index]).result(b);
    if size.ty(b) != Type::INDEX {
        size = IndexCast::build(b, Type::INDEX, size).output(b);
    }
    rw.replace(op, &[size]);
    Some(())
}
