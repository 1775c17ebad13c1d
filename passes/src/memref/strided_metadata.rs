//! `expand-strided-metadata`: spells out the offset, sizes and strides of each view.
//!
//! A view becomes a `memref.reinterpret_cast` of the memory behind it, and asking for the layout of
//! such a cast gives its operands. A chain of views so ends as one cast and some `affine.apply`s.

use std::ops::Range;

use tessir_dialect::Mixed;
use tessir_dialect::affine::ValueMap;
use tessir_dialect::arith::{CmpI, IntPredicate, Select};
use tessir_dialect::memref::*;
use tessir_dialect::views::{MixedList, Slice, static_numbers, static_product};
use tessir_engine::affine::AffineOp;
use tessir_engine::{Builder, DYNAMIC, Ir, Op, PassDef, Rewriter, Value, Values};

use crate::greedy::GreedyPass;

/// Rewrites subviews, expansions and collapses as arithmetic on the layouts of their sources.
pub static EXPAND_STRIDED_METADATA: PassDef = PassDef {
    title: "ExpandStridedMetadataPass",
    is_divisible: true,
    ..PassDef::new("expand-strided-metadata", "Spell out the layout of each view", |_| {
        let mut patterns = super::folds_in_place();
        patterns.add(expand_subview).add(expand_expansion).add(expand_collapse);
        patterns.add(resolve_metadata).add(resolve_address);
        Ok(GreedyPass::boxed(patterns))
    })
};

/// `values`, but with each number that a type has in `numbers`.
fn prefer_static(numbers: &[i64], values: impl Iterator<Item = Mixed>) -> MixedList {
    numbers
        .iter()
        .zip(values)
        .map(|(&it, value)| if it == DYNAMIC { value } else { Mixed::Static(it) })
        .collect()
}

/// `layout`, but with each number that the type of `memref` has.
fn refine(ir: &Ir, memref: Value, layout: Slice) -> Slice {
    let ty = MemRefType::expect(ir, memref.ty(ir));
    let Strides { offset, strides } = ty.strides(ir).expect("a view is strided");
    Slice {
        offsets: prefer_static(&[offset], layout.offsets.into_iter()),
        sizes: prefer_static(ty.shape, layout.sizes.into_iter()),
        strides: prefer_static(&strides, layout.strides.into_iter()),
    }
}

/// The memory of a strided buffer, and its layout.
pub(super) fn describe(b: &mut Builder<'_>, memref: Value) -> (Value, Slice) {
    let op = ExtractStridedMetadata::build(b, memref);
    let layout = Slice {
        offsets: MixedList::from_elem(Mixed::Dynamic(op.offset(b)), 1),
        sizes: op.sizes(b).map(Mixed::Dynamic).collect(),
        strides: op.strides(b).map(Mixed::Dynamic).collect(),
    };
    (op.base(b), refine(b, memref, layout))
}

/// The source of the view `op`, unless the view's type has a negative offset, which no cast can give.
fn source_of(ir: &Ir, op: Op) -> Option<Value> {
    let offset = MemRefType::expect(ir, op.result(ir, 0).ty(ir)).strides(ir)?.offset;
    (offset >= 0 || offset == DYNAMIC).then(|| op.operand(ir, 0))
}

fn replace_view(rw: &mut Rewriter<'_>, op: Op, base: Value, layout: Slice) -> Option<()> {
    let result = op.result(rw, 0);
    let (ty, mut layout) = (result.ty(rw), refine(rw, result, layout));
    // A cast cannot have a negative number here, but can have such an operand.
    for item in layout.offsets.iter_mut().chain(&mut layout.sizes) {
        if matches!(item, Mixed::Static(..0)) {
            *item = Mixed::Dynamic(item.to_value(rw));
        }
    }
    let view = ReinterpretCast::with_layout(rw, ty, base, &layout);
    rw.replace_with(op, view);
    Some(())
}

fn expand_subview(op: SubView, rw: &mut Rewriter<'_>) -> Option<()> {
    let (source, slice, kept) = (source_of(rw, *op)?, op.slice(rw), op.kept_dims(rw));
    let (base, outer) = describe(rw, source);
    let strides = kept
        .iter()
        .map(|&dim| ValueMap::product(rw, &[slice.strides[dim], outer.strides[dim]]))
        .collect();
    let pairs: Vec<_> = slice.offsets.into_iter().zip(outer.strides).collect();
    let offsets = MixedList::from_elem(ValueMap::sum_of_products(rw, outer.offsets[0], &pairs), 1);
    let sizes = kept.iter().map(|&dim| slice.sizes[dim]).collect();
    replace_view(rw, *op, base, Slice { offsets, sizes, strides })
}

/// `(size * times floordiv over) * stride`
fn scaled(b: &mut Builder<'_>, size: Mixed, (times, over): (i64, i64), stride: Mixed) -> Mixed {
    let mut map = ValueMap::new();
    let (size, stride) = (map.symbol(size), map.symbol(stride));
    let multiple = map.exprs.with_constant(AffineOp::Mul, size, times);
    let quotient = map.exprs.with_constant(AffineOp::FloorDiv, multiple, over);
    let total = map.exprs.mul(quotient, stride);
    map.apply(b, total)
}

/// Gives the strides of the dimensions `sizes` that make up one of this size and stride. If only one
/// of them is dynamic, it is worked out from the whole.
fn split_dimension(
    b: &mut Builder<'_>,
    sizes: &mut [Mixed],
    size: Mixed,
    stride: Mixed,
) -> MixedList {
    let numbers = static_numbers(sizes);
    let known = |from: usize| {
        numbers[from..].iter().copied().filter(|&it| it != DYNAMIC).fold(1, static_product)
    };
    let mut dynamic = (0..sizes.len()).filter(|&dim| numbers[dim] == DYNAMIC);
    let only = dynamic.next().filter(|_| dynamic.next().is_none() && known(0) > 0);
    if let Some(dim) = only {
        sizes[dim] = scaled(b, size, (1, known(0)), Mixed::Static(1));
    }
    let stride_of = |dim: usize| match only {
        Some(only) if dim < only => scaled(b, size, (known(dim + 1), known(0)), stride),
        _ => ValueMap::product(b, &[&[stride], &sizes[dim + 1..]].concat()),
    };
    (0..sizes.len()).map(stride_of).collect()
}

fn expand_expansion(op: ExpandShape, rw: &mut Rewriter<'_>) -> Option<()> {
    let (source, groups, mut sizes) = (source_of(rw, *op)?, op.groups(rw), op.mixed_sizes(rw));
    let (base, outer) = describe(rw, source);
    let mut strides = MixedList::new();
    for (dim, group) in groups.groups().enumerate() {
        strides.extend(split_dimension(
            rw,
            &mut sizes[group],
            outer.sizes[dim],
            outer.strides[dim],
        ));
    }
    strides.resize(sizes.len(), Mixed::Static(1));
    replace_view(rw, *op, base, Slice { sizes, strides, ..outer })
}

/// The stride of a group is that of its last dimension whose size is not 1. Unless the buffer is
/// packed, a dimension of size 1 can have any stride.
fn merged_stride(
    b: &mut Builder<'_>,
    layout: &Slice,
    group: Range<usize>,
    is_packed: bool,
) -> Mixed {
    let is_long = |dim: &usize| matches!(layout.sizes[*dim], Mixed::Static(size) if size != 1);
    let first = group.clone().rfind(is_long).unwrap_or(group.start);
    let mut candidates = (first..group.end).filter(|&dim| layout.sizes[dim] != Mixed::Static(1));
    let first = if is_packed { candidates.by_ref().last() } else { candidates.next() };
    candidates.fold(layout.strides[first.unwrap_or(group.start)], |outer, dim| {
        let [size, one, outer, own] =
            [layout.sizes[dim], Mixed::Static(1), outer, layout.strides[dim]]
                .map(|it| it.to_value(b));
        let is_unit = CmpI::build(b, size, one, IntPredicate::Eq).result(b);
        Mixed::Dynamic(Select::build(b, is_unit, outer, own).result(b))
    })
}

fn expand_collapse(op: CollapseShape, rw: &mut Rewriter<'_>) -> Option<()> {
    let (source, groups) = (source_of(rw, *op)?, op.groups(rw));
    let is_packed = MemRefType::expect(rw, source.ty(rw)).has_identity_layout(rw);
    let (base, inner) = describe(rw, source);
    let sizes = groups.groups().map(|group| ValueMap::product(rw, &inner.sizes[group])).collect();
    let strides =
        groups.groups().map(|group| merged_stride(rw, &inner, group, is_packed)).collect();
    replace_view(rw, *op, base, Slice { sizes, strides, ..inner })
}

/// The memory and the layout of a packed buffer that `op` asks about, which starts at its first element.
fn describe_new(b: &mut Builder<'_>, op: ExtractStridedMetadata) -> Option<(Value, Slice)> {
    let (source, ty) = (op.source(b), op.base(b).ty(b));
    let parts = Some(MemRefType::expect(b, source.ty(b))).filter(|it| it.has_identity_layout(b))?;
    let size = |(dim, &size)| {
        if size == DYNAMIC { size_operand(b, source, dim) } else { Some(Mixed::Static(size)) }
    };
    let sizes: MixedList = parts.shape.iter().enumerate().map(size).collect::<Option<_>>()?;
    let strides = (1..=sizes.len()).map(|next| ValueMap::product(b, &sizes[next..])).collect();
    let start = Slice { offsets: MixedList::from_elem(Mixed::Static(0), 1), ..Slice::default() };
    let is_base = ty == source.ty(b);
    let base = if is_base {
        source
    } else {
        ReinterpretCast::with_layout(b, ty, source, &start).result(b)
    };
    Some((base, Slice { sizes, strides, ..start }))
}

/// Answers `op` from the op that made its source.
fn resolve_metadata(op: ExtractStridedMetadata, rw: &mut Rewriter<'_>) -> Option<()> {
    let maker = op.source(rw).defining_op(rw)?;
    let inner = maker.operands(rw).next().filter(|it| STRIDED.contains(rw, it.ty(rw)));
    let (base, layout) = if maker.is::<Allocation>(rw)
        || maker.is::<GetGlobal>(rw)
        || maker.is::<ExtractStridedMetadata>(rw)
    {
        describe_new(rw, op)?
    } else if let Some(cast) = maker.cast::<ReinterpretCast>(rw) {
        (describe(rw, inner?).0, cast.layout(rw))
    } else if maker.is::<AssumeAlignment>(rw) {
        describe(rw, inner?)
    } else if maker.is::<MemorySpaceCast>(rw) {
        let (ty, (base, layout)) = (op.base(rw).ty(rw), describe(rw, inner?));
        (MemorySpaceCast::build(rw, ty, base).dest(rw), layout)
    } else {
        return None;
    };
    let numbers = [layout.offsets, layout.sizes, layout.strides].into_iter().flatten();
    let results: Values = [base].into_iter().chain(numbers.map(|it| it.to_value(rw))).collect();
    rw.replace(op, &results);
    Some(())
}

/// A view is in the memory of its source.
fn resolve_address(op: ExtractAlignedPointerAsIndex, rw: &mut Rewriter<'_>) -> Option<()> {
    let view = op.source(rw).defining_op(rw)?;
    let is_view = view.is::<ReinterpretCast>(rw)
        || view.is::<Cast>(rw)
        || view.is::<Transpose>(rw)
        || view.is::<Reshape>(rw)
        || view.is::<AssumeAlignment>(rw)
        || view.is::<ExtractStridedMetadata>(rw);
    let source = view.operands(rw).next().filter(|&it| is_view && it != op.source(rw))?;
    rw.set_operands(op, &[source]);
    Some(())
}
