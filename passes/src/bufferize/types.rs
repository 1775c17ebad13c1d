//! The types of buffers.

use tessir_dialect::memref::{self, MemRefType, Strides};
use tessir_engine::{Attr, Context, DYNAMIC, Shape, Type, TypeKind};

use super::{Layout, MemorySpaces, Options};

/// The memref type with the shape and the elements of `shaped`.
pub(super) fn buffer(
    cx: &Context,
    shaped: Type,
    layout: Layout,
    space: Option<Attr>,
) -> Result<Type, String> {
    let element = shaped.element_or_self(cx);
    let Some(shape) = shaped.shape(cx) else { return Type::unranked_memref(cx, element, space) };
    let dynamic =
        || Strides { offset: DYNAMIC, strides: Shape::from_elem(DYNAMIC, shape.len()) }.to_attr(cx);
    Type::memref(cx, shape, element, (layout != Layout::Identity).then(dynamic), space)
}

/// The memref type `ty` with another layout.
pub(super) fn with_layout(cx: &Context, ty: Type, layout: Layout) -> Type {
    buffer(cx, ty, layout, memref::memory_space(cx, ty)).expect("a memref can have any layout")
}

/// The memory space for a tensor of type `ty` if nothing else gives one, unless that is an error.
pub(super) fn memory_space(cx: &Context, ty: Type, options: &Options) -> Option<Option<Attr>> {
    match (options.memory_spaces, ty.kind(cx)) {
        (MemorySpaces::MustInfer, _) => None,
        (MemorySpaces::FromEncoding, &TypeKind::Tensor { encoding, .. }) => Some(encoding),
        _ => Some(None),
    }
}

pub(super) fn is_packed(cx: &Context, ty: Type) -> bool {
    MemRefType::of(cx, ty).is_some_and(|it| it.layout.is_none())
}

/// Whether a `memref.cast` from one type to the other is valid, and holds for any strides.
pub(super) fn always_casts(cx: &Context, from: Type, to: Type) -> bool {
    let layout = |ty| MemRefType::of(cx, ty).and_then(|it| it.strides(cx));
    let follows = |(from, to): (Strides, Strides)| {
        let mut pairs = from.strides.iter().zip(&to.strides).chain([(&from.offset, &to.offset)]);
        pairs.all(|(&from, &to)| to == DYNAMIC || from == to)
    };
    memref::can_cast(cx, from, to)
        && match is_packed(cx, to) {
            true if is_packed(cx, from) => true,
            // The strides that its type leaves open still follow from its sizes.
            true => {
                MemRefType::of(cx, from).is_some_and(|it| is_contiguous(cx, it, 0..it.shape.len()))
                    && layout(from).zip(layout(to)).is_some_and(follows)
            }
            false => layout(from).zip(layout(to)).is_none_or(follows),
        }
}

/// Whether the type shows that the dimensions `dims` can be indexed as one.
pub(super) fn is_contiguous(
    cx: &Context,
    ty: MemRefType<'_>,
    dims: std::ops::Range<usize>,
) -> bool {
    if ty.layout.is_none() {
        return true;
    }
    let Some(Strides { strides, .. }) = ty.strides(cx) else { return false };
    let long: tessir_dialect::views::Dims = dims.filter(|&dim| ty.shape[dim] != 1).collect();
    long.windows(2).all(|pair| {
        let span = tessir_dialect::views::static_product(strides[pair[1]], ty.shape[pair[1]]);
        span != DYNAMIC && strides[pair[0]] == span
    })
}

/// A type that buffers of both types can be cast to, if they are in one memory space. They have the
/// same shape and elements.
pub(super) fn common(cx: &Context, a: Type, b: Type) -> Option<Type> {
    if a == b {
        return Some(a);
    }
    (memref::memory_space(cx, a) == memref::memory_space(cx, b))
        .then(|| with_layout(cx, a, Layout::FullyDynamic))
}
