//! One view of all the types that are made of numbered elements.

use tessir_engine::{Context, Param, Type, TypeKind};

use super::array::{ARRAY, RUNTIME_ARRAY};
use super::structure::STRUCT;
use super::{
    ArrayType, CooperativeMatrixType, MatrixType, PointerType, RuntimeArrayType, StructType,
    TensorArmType, as_vector, is_scalar,
};
use crate::instructions::GrammarType;
use crate::typing::Types;

/// A vector, array, runtime array, struct, matrix, cooperative matrix or tensor.
///
/// The elements of a matrix are its columns. One that is a [`GrammarType`], such as an array that
/// specialization gives its length, has no count.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct CompositeType<'c> {
    pub(super) ty: Type,
    elements: Elements<'c>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Elements<'c> {
    Uniform(Type, Option<u64>),
    Members(&'c [Param]),
}

impl<'c> CompositeType<'c> {
    /// `ty`, if it is a composite.
    #[inline]
    pub fn of(cx: &'c Context, ty: Type) -> Option<Self> {
        let elements = match *ty.kind(cx) {
            TypeKind::Dialect(def, _) if def == &STRUCT => {
                Elements::Members(StructType::of(cx, ty)?.members)
            }
            TypeKind::Dialect(def, _) if def == &ARRAY => {
                let array = ArrayType::of(cx, ty)?;
                Elements::Uniform(array.element(), Some(array.count().into()))
            }
            TypeKind::Dialect(def, _) if def == &RUNTIME_ARRAY => {
                Elements::Uniform(RuntimeArrayType::of(cx, ty)?.element(), None)
            }
            TypeKind::Dialect(..) | TypeKind::Vector { .. } => Self::other_elements(cx, ty)?,
            _ => return None,
        };
        Some(Self { ty, elements })
    }

    fn other_elements(cx: &'c Context, ty: Type) -> Option<Elements<'c>> {
        Some(if let Some((count, element)) = as_vector(ty, cx) {
            let is_element = is_scalar(element, cx) || PointerType::is(element, cx);
            is_element.then_some(Elements::Uniform(element, Some(count.into())))?
        } else if let Some(it) = MatrixType::of(cx, ty) {
            Elements::Uniform(it.column(), Some(it.columns().into()))
        } else if let Some(it) = CooperativeMatrixType::of(cx, ty) {
            Elements::Uniform(it.element(), None)
        } else if GrammarType::of(cx, ty).is_some() {
            Elements::Uniform(Some(cx.shape(ty)).filter(|it| it.has_elements())?.element, None)
        } else {
            Elements::Uniform(TensorArmType::of(cx, ty)?.element(), ty.element_count(cx))
        })
    }

    /// The number of elements, unless it is known only at run time. That includes a cooperative
    /// matrix, of which each invocation has a share.
    pub fn count(self) -> Option<u64> {
        match self.elements {
            Elements::Uniform(_, count) => count,
            Elements::Members(members) => Some(members.len() as u64),
        }
    }

    /// The type of the element at `index`, unless that is known to be out of bounds.
    pub fn element(self, index: u64) -> Option<Type> {
        match self.elements {
            Elements::Uniform(ty, count) => count.is_none_or(|count| index < count).then_some(ty),
            Elements::Members(members) => members.get(usize::try_from(index).ok()?)?.as_type(),
        }
    }

    /// The type of every element, unless this is a struct.
    pub fn uniform_element(self) -> Option<Type> {
        if let Elements::Uniform(ty, _) = self.elements { Some(ty) } else { None }
    }
}

/// How many constituents a constant of type `ty` lists, and the type of the first.
pub fn constituents(cx: &Context, ty: Type) -> Option<(u64, Type)> {
    let is_own = matches!(ty.kind(cx), TypeKind::Dialect(..));
    if is_own && let Some(tensor) = TensorArmType::of(cx, ty) {
        let (&count, rest) = tensor.shape()?.split_first()?;
        let slice = || TensorArmType::new(cx, Some(rest), tensor.element()).ty();
        return Some((
            count.try_into().ok()?,
            if rest.is_empty() { tensor.element() } else { slice() },
        ));
    }
    if is_own && let Some(matrix) = CooperativeMatrixType::of(cx, ty) {
        return Some((1, matrix.element()));
    }
    let composite = CompositeType::of(cx, ty)?;
    Some((composite.count()?, composite.element(0)?))
}
