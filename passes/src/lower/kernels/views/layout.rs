//! The numbers that stand for a memref.

use smallvec::SmallVec;
use tessir_dialect::Mixed;
use tessir_dialect::arith::{self, IntPredicate};
use tessir_dialect::memref::{MemRefType, Strides};
use tessir_engine::{Builder, DYNAMIC, Ir, Shape, Type, Value};

use super::origins::Origin;
use crate::gpu::index;
use crate::lower::manifest::Extent;

pub(super) type Extents = SmallVec<[Mixed; 4]>;

/// Where the elements of a memref are in a buffer. Its offset and strides count such elements.
#[derive(Clone)]
pub(super) struct View {
    /// Which buffers it can be of.
    pub origin: Origin,
    /// The number of the one that it is of.
    pub buffer: Mixed,
    pub element: Type,
    /// The byte of the buffer that its memory starts at. Only `memref.view` moves that.
    pub start: Mixed,
    /// Where its first element is in that memory.
    pub offset: Mixed,
    pub sizes: Extents,
    pub strides: Extents,
}

/// The sizes and the layout of a ranked and strided memref type.
pub(super) fn layout_of(ir: &Ir, ty: Type) -> Option<(Shape, Strides)> {
    let memref = MemRefType::of(ir, ty)?;
    Some((memref.shape.into(), memref.strides(ir)?))
}

/// The numbers that a strided memref type leaves open: sizes, strides, and then the offset.
pub(super) fn dynamic_extents(ir: &Ir, ty: Type) -> SmallVec<[Extent; 8]> {
    let Some((shape, layout)) = layout_of(ir, ty) else { return SmallVec::new() };
    let sizes = shape.into_iter().zip((0..).map(Extent::Size));
    let strides = layout.strides.into_iter().zip((0..).map(Extent::Stride));
    let all = sizes.chain(strides).chain([(layout.offset, Extent::Offset)]);
    all.filter(|&(number, _)| number == DYNAMIC).map(|(_, extent)| extent).collect()
}

impl View {
    /// A view of the strided type `ty`. What the type leaves open is 0 until it is set.
    pub fn of_type(ir: &Ir, ty: Type, origin: Origin, buffer: Mixed) -> Self {
        let (zero, rank) = (Mixed::Static(0), ty.shape(ir).unwrap_or_default().len());
        let (element, zeros) = (ty.element_or_self(ir), Extents::from_elem(zero, rank));
        let (sizes, strides) = (zeros.clone(), zeros);
        Self { origin, buffer, element, start: zero, offset: zero, sizes, strides }.refined(ir, ty)
    }

    /// The view with the numbers that `ty` states, if that has its rank.
    pub fn refined(mut self, ir: &Ir, ty: Type) -> Self {
        let Some((shape, layout)) = layout_of(ir, ty) else { return self };
        self.sizes.resize(shape.len(), Mixed::Static(0));
        self.strides.resize(shape.len(), Mixed::Static(0));
        let own = self.sizes.iter_mut().chain(&mut self.strides).chain([&mut self.offset]);
        for (own, stated) in own.zip(shape.into_iter().chain(layout.strides).chain([layout.offset]))
        {
            if stated != DYNAMIC {
                *own = Mixed::Static(stated);
            }
        }
        self
    }

    pub fn extent(&mut self, extent: Extent) -> &mut Mixed {
        match extent {
            Extent::Size(dim) => &mut self.sizes[dim],
            Extent::Stride(dim) => &mut self.strides[dim],
            Extent::Offset => &mut self.offset,
        }
    }

    /// Leaves only the dimensions `dims`, in that order.
    pub fn keep(&mut self, dims: &[usize]) {
        for numbers in [&mut self.sizes, &mut self.strides] {
            *numbers = dims.iter().map(|&dim| numbers[dim]).collect();
        }
    }

    /// Gives the view the packed layout of `ty`, whose dynamic sizes are `dynamic`.
    pub fn set_sizes(&mut self, b: &mut Builder<'_>, ty: Type, dynamic: &[Value]) {
        let mut dynamic = dynamic.iter().copied().map(Mixed::Dynamic);
        let size =
            |&size: &i64| if size == DYNAMIC { dynamic.next() } else { Some(Mixed::Static(size)) };
        self.sizes = ty.shape(b).unwrap_or_default().iter().filter_map(size).collect();
        self.offset = Mixed::Static(0);
        self.pack(b);
    }

    /// Sets the strides to those of elements that are packed in row-major order.
    pub fn pack(&mut self, b: &mut Builder<'_>) {
        self.strides = row_major(b, &self.sizes, Mixed::Static(1));
    }

    /// Where the element at `indices` is in the view's memory.
    pub fn position(&self, b: &mut Builder<'_>, indices: &[Mixed]) -> Mixed {
        indices.iter().zip(&self.strides).fold(self.offset, |sum, (&index, &stride)| {
            let term = index::mul(b, index, stride);
            index::add(b, sum, term)
        })
    }

    /// The size of the dimension `dim`. Any will do for one that is out of bounds.
    pub fn size_at(&self, b: &mut Builder<'_>, dim: Mixed) -> Mixed {
        let mut size = self.sizes.first().copied().unwrap_or(Mixed::Static(0));
        for (at, &other) in (0..).zip(&self.sizes).skip(1) {
            size = if_equal(b, dim, at, other, size);
        }
        size
    }
}

/// The strides of dimensions of these sizes that lie one in the other, the last with `innermost`.
pub(super) fn row_major(b: &mut Builder<'_>, sizes: &[Mixed], innermost: Mixed) -> Extents {
    let mut strides = Extents::from_elem(innermost, sizes.len());
    for dim in (1..sizes.len()).rev() {
        strides[dim - 1] = index::mul(b, strides[dim], sizes[dim]);
    }
    strides
}

/// `yes` if `lhs` is `rhs`, and otherwise `no`.
pub(super) fn if_equal(b: &mut Builder<'_>, lhs: Mixed, rhs: i64, yes: Mixed, no: Mixed) -> Mixed {
    match lhs.constant(b) {
        Some(lhs) if lhs == rhs => yes,
        None if yes != no => {
            let [lhs, rhs, yes, no] = [lhs, Mixed::Static(rhs), yes, no].map(|it| it.to_value(b));
            let is_equal = arith::CmpI::build(b, lhs, rhs, IntPredicate::Eq).result(b);
            Mixed::Dynamic(arith::Select::build(b, is_equal, yes, no).result(b))
        }
        _ => no,
    }
}
