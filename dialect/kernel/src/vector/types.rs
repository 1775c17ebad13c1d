//! Vector types, and the constraints that the ops put on them and on lists of integers.

use smallvec::SmallVec;
use tessir_engine::constraints::*;
use tessir_engine::{Attr, Context, Ir, Op, Shape, Type, TypeKind, Value, attr_constraints};

/// The parts of a vector type.
#[derive(Clone, Copy)]
pub struct VectorType<'c> {
    /// The size of each dimension. For a scalable one, that is its least size.
    pub shape: &'c [i64],
    /// Which dimensions are scalable. It can be empty if none is.
    scalable: &'c [bool],
    /// The type of the elements.
    pub element: Type,
}

/// The length of one dimension of a vector.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Extent {
    /// The size, which for a scalable dimension is its least.
    pub size: i64,
    /// Whether the size is multiplied by [`VScale`](super::VScale).
    pub is_scalable: bool,
}

impl Extent {
    /// The extent of a dimension with just one element.
    pub const UNIT: Self = Self::fixed(1);

    /// An extent that is not scalable.
    pub const fn fixed(size: i64) -> Self {
        Self { size, is_scalable: false }
    }
}

/// The extents of all dimensions of a vector.
pub type Extents = SmallVec<[Extent; 4]>;

/// The type of vectors of `element`, which they must be able to hold, with these extents.
pub fn vector_of(cx: &Context, extents: &[Extent], element: Type) -> Type {
    let shape: Shape = extents.iter().map(|it| it.size).collect();
    let scalable: SmallVec<[bool; 4]> = extents.iter().map(|it| it.is_scalable).collect();
    Type::scalable_vector(cx, &shape, &scalable, element)
        .expect("the sizes are positive, and a vector can hold the element")
}

impl<'c> VectorType<'c> {
    /// The parts of `ty`, if it is a vector.
    pub fn of(cx: &'c Context, ty: Type) -> Option<Self> {
        let TypeKind::Vector { shape, scalable, element } = *ty.kind(cx) else { return None };
        Some(Self { shape, scalable, element })
    }

    /// The type of `value`. A scalar counts as a vector of no dimensions.
    pub fn of_value(ir: &'c Ir, value: Value) -> Self {
        let element = value.ty(ir);
        Self::of(ir, element).unwrap_or(Self { shape: &[], scalable: &[], element })
    }

    /// The number of dimensions.
    pub fn rank(self) -> usize {
        self.shape.len()
    }

    /// The number of elements, with each scalable dimension at its least.
    pub fn count(self) -> i64 {
        self.shape.iter().fold(1, |count, &size| size.saturating_mul(count))
    }

    /// Whether no dimension is scalable.
    pub fn is_fixed(self) -> bool {
        !self.scalable.contains(&true)
    }

    /// Whether the dimension `dim` is scalable.
    pub fn is_scalable(self, dim: usize) -> bool {
        self.scalable.get(dim) == Some(&true)
    }

    /// The extent of the dimension `dim`.
    pub fn extent(self, dim: usize) -> Extent {
        Extent { size: self.shape[dim], is_scalable: self.is_scalable(dim) }
    }

    /// The extent of each dimension.
    pub fn extents(self) -> Extents {
        (0..self.rank()).map(|dim| self.extent(dim)).collect()
    }

    /// The vector of `i1` with the same dimensions.
    pub fn mask(self, cx: &Context) -> Type {
        Self { element: Type::I1, ..self }.resized(cx, self.shape)
    }

    /// The type without its first `count` dimensions.
    pub fn inner(self, count: usize) -> Self {
        let scalable = self.scalable.get(count..).unwrap_or_default();
        Self { shape: &self.shape[count..], scalable, ..self }
    }

    /// The vector with other positive sizes for the same dimensions.
    pub fn resized(self, cx: &Context, shape: &[i64]) -> Type {
        Type::scalable_vector(cx, shape, self.scalable, self.element)
            .expect("the sizes are positive, and one for each dimension")
    }

    /// The type, or its element if it has no dimensions.
    pub fn vector_or_scalar(self, cx: &Context) -> Type {
        if self.shape.is_empty() { self.element } else { self.resized(cx, self.shape) }
    }
}

pub(super) const VECTOR: TypeConstraint =
    TypeConstraint::new("vector of any type values", Type::is_vector).of_class(TypeClass::VECTOR);

/// A vector of at least one dimension.
pub(super) const RANKED_VECTOR: TypeConstraint = TypeConstraint::new(VECTOR.summary, |ty, cx| {
    VectorType::of(cx, ty).is_some_and(|it| it.rank() > 0)
})
.of_class(TypeClass::VECTOR);

pub(super) const FIXED_VECTOR: TypeConstraint =
    TypeConstraint::new("fixed-length vector of any type values", |ty, cx| {
        VectorType::of(cx, ty).is_some_and(VectorType::is_fixed)
    })
    .of_class(TypeClass::VECTOR);

/// A vector of `i1` with at least one dimension.
pub(super) const MASK: TypeConstraint =
    TypeConstraint::new("vector of 1-bit signless integer values", |ty, cx| {
        VectorType::of(cx, ty).is_some_and(|it| it.rank() > 0 && it.element == Type::I1)
    })
    .of_class(TypeClass::VECTOR);

pub(super) const RANKED_TENSOR: TypeConstraint =
    TypeConstraint::new("ranked tensor of any type values", |ty, cx| {
        ty.is_tensor(cx) && ty.shape(cx).is_some()
    });

/// Whether the operand at `OPERAND` has the elements of the first result.
pub(super) fn keeps_element<const OPERAND: usize>(op: Op, ir: &Ir) -> bool {
    let element = |value: Value| value.ty(ir).element_or_self(ir);
    element(op.operand(ir, OPERAND)) == element(op.result(ir, 0))
}

attr_constraints! {
    /// `array<i64: ..>`, which a format spells `[..]`.
    pub struct DenseIndices(Shape) {
        summary: DenseI64ArrayAttr::SUMMARY,
        syntax: DenseI64ArrayAttr::SYNTAX,
        read: |cx, attr| Some(DenseI64ArrayAttr::read(cx, attr)?.as_dense_array(cx)?.iter().collect()),
        make: |cx, values| Attr::i64_array(cx, &values),
    }

    /// An array of `i64` attributes.
    pub struct Indices(Shape) {
        summary: "64-bit integer array attribute",
        read: |cx, attr| attr.as_array(cx)?.iter().map(|&it| I64Attr::read(cx, it)).collect(),
        make: |cx, values| {
            let values: Vec<_> = values.iter().map(|&it| Attr::int(cx, Type::I64, it)).collect();
            Attr::array(cx, &values)
        },
    }
}
