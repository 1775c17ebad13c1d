//! Where the elements of a memref are.

use smallvec::smallvec;
use tessir_engine::affine::{AffineBuilder, AffineExpr, AffineKind, AffineOp};
use tessir_engine::{Attr, AttrKind, Context, DYNAMIC, Shape, Type, TypeKind};

/// The parts of a ranked memref type.
#[derive(Clone, Copy)]
pub struct MemRefType<'c> {
    /// The size of each dimension, or [`DYNAMIC`].
    pub shape: &'c [i64],
    /// The type of the elements.
    pub element: Type,
    /// An affine map or a strided layout, unless the elements are packed in row-major order.
    pub layout: Option<Attr>,
    /// The memory space, unless it is the default one.
    pub memory_space: Option<Attr>,
}

/// A layout in which an element is at `offset` plus the sum of each index times its stride.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Strides {
    /// In elements, or [`DYNAMIC`].
    pub offset: i64,
    /// One for each dimension: in elements, or [`DYNAMIC`].
    pub strides: Shape,
}

impl<'c> MemRefType<'c> {
    /// The parts of `ty`, if it is a ranked memref.
    pub fn of(cx: &'c Context, ty: Type) -> Option<Self> {
        let TypeKind::MemRef { shape, element, layout, memory_space } = *ty.kind(cx) else {
            return None;
        };
        Some(Self { shape, element, layout, memory_space })
    }

    /// The parts of `ty`.
    ///
    /// # Panics
    ///
    /// If it is not a ranked memref.
    #[track_caller]
    pub fn expect(cx: &'c Context, ty: Type) -> Self {
        Self::of(cx, ty).expect("the type is a ranked memref")
    }

    /// The type that has these parts.
    pub fn ty(&self, cx: &Context) -> Type {
        Type::memref(cx, self.shape, self.element, self.layout, self.memory_space)
            .expect("the parts are those of a memref type")
    }

    /// The type of the same elements and memory in another shape. Without a layout, it is packed.
    pub fn with(&self, cx: &Context, shape: &[i64], layout: Option<&Strides>) -> Type {
        MemRefType { shape, layout: layout.map(|it| it.to_attr(cx)), ..*self }.ty(cx)
    }

    /// Whether the layout maps the indices to themselves. `strided<[1]>` is another way to say so.
    pub fn has_identity_layout(&self, cx: &Context) -> bool {
        self.layout
            .is_none_or(|it| matches!(it.kind(cx), AttrKind::Strided { offset: 0, strides: [1] }))
    }

    /// Whether the type gives the sizes, the strides and the offset.
    pub fn is_static(&self, cx: &Context) -> bool {
        self.strides(cx).is_some_and(|Strides { offset, strides }| {
            self.shape.iter().chain(&strides).chain([&offset]).all(|&it| it != DYNAMIC)
        })
    }

    /// How many values the layout depends on, besides the indices.
    pub fn symbol_count(&self, cx: &Context) -> usize {
        match self.layout.map(|layout| *layout.kind(cx)) {
            Some(AttrKind::AffineMap(map)) => map.symbols as usize,
            Some(AttrKind::Strided { offset, strides }) => {
                strides.iter().chain([&offset]).filter(|&&it| it == DYNAMIC).count()
            }
            _ => 0,
        }
    }

    /// The layout as strides, if it is linear in the indices.
    pub fn strides(&self, cx: &Context) -> Option<Strides> {
        match self.layout.map(|layout| *layout.kind(cx)) {
            None => Some(Strides::packed(self.shape)),
            Some(AttrKind::Strided { offset, strides }) => {
                Some(Strides { offset, strides: strides.into() })
            }
            Some(AttrKind::AffineMap(map)) if map.results().len() == 1 => {
                Strides::linear(map.results().next()?, self.shape.len())
            }
            Some(_) => None,
        }
    }
}

/// The memory space of a memref type, ranked or not, unless it is the default one.
pub fn memory_space(cx: &Context, ty: Type) -> Option<Attr> {
    match *ty.kind(cx) {
        TypeKind::MemRef { memory_space, .. } | TypeKind::UnrankedMemRef { memory_space, .. } => {
            memory_space
        }
        _ => None,
    }
}

/// `a op b`, which is dynamic if either is or if it overflows.
fn combine(op: AffineOp, a: i64, b: i64) -> i64 {
    op.apply(a, b).filter(|_| a != DYNAMIC && b != DYNAMIC).unwrap_or(DYNAMIC)
}

impl Strides {
    /// `strided<[strides], offset: offset>`
    pub fn to_attr(&self, cx: &Context) -> Attr {
        Attr::new(cx, AttrKind::Strided { offset: self.offset, strides: &self.strides })
    }

    /// The same layout as an affine map, with a symbol for each dynamic number.
    pub(super) fn to_map(&self, cx: &Context) -> Attr {
        let (mut exprs, mut symbols) = (AffineBuilder::new(), 0);
        let mut number = |exprs: &mut AffineBuilder, value| {
            symbols += u32::from(value == DYNAMIC);
            if value == DYNAMIC { exprs.symbol(symbols - 1) } else { exprs.constant(value) }
        };
        let mut address = number(&mut exprs, self.offset);
        for (dim, &stride) in (0..).zip(&self.strides) {
            let (index, stride) = (exprs.dim(dim), number(&mut exprs, stride));
            let term = exprs.mul(index, stride);
            address = exprs.add(address, term);
        }
        let address = exprs.normalize(address);
        Attr::affine_map(cx, exprs.map(self.strides.len() as u32, symbols, &[address]))
    }

    fn packed(shape: &[i64]) -> Self {
        let (mut strides, mut stride): (Shape, _) = (shape.into(), 1);
        for size in strides.iter_mut().rev() {
            // Nothing is outside an empty dimension, so any stride describes it.
            let factor = if *size == 0 { DYNAMIC } else { *size };
            *size = stride;
            stride = combine(AffineOp::Mul, stride, factor);
        }
        Self { offset: 0, strides }
    }

    fn linear(address: AffineExpr<'_>, rank: usize) -> Option<Self> {
        let mut layout = Self { offset: 0, strides: smallvec![0; rank] };
        let value = |expr: AffineExpr<'_>| expr.as_constant().unwrap_or(DYNAMIC);
        let mut terms = vec![(address, 1)];
        while let Some((term, factor)) = terms.pop() {
            let times = |expr| combine(AffineOp::Mul, factor, value(expr));
            let add = |sum: &mut i64, amount| *sum = combine(AffineOp::Add, *sum, amount);
            match term.kind() {
                AffineKind::Dim(dim) => add(&mut layout.strides[dim as usize], factor),
                AffineKind::Symbol(_) | AffineKind::Constant(_) => {
                    add(&mut layout.offset, times(term))
                }
                AffineKind::Binary(AffineOp::Add, a, b) => terms.extend([(a, factor), (b, factor)]),
                AffineKind::Binary(AffineOp::Mul, a, b) if b.is_symbolic_or_constant() => {
                    terms.push((a, times(b)))
                }
                AffineKind::Binary(AffineOp::Mul, a, b) => terms.push((b, times(a))),
                AffineKind::Binary(..) => return None,
            }
        }
        Some(layout)
    }
}
