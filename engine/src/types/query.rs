//! Questions about builtin types.

use crate::context::Context;
use crate::number::FloatKind;
use crate::types::{DYNAMIC, Signedness, Type, TypeKind};

/// The product of the sizes in `shape`, saturating, unless one is dynamic.
pub(crate) fn element_count(shape: &[i64]) -> Option<u64> {
    let times = |count: u64, &size: &i64| {
        (size != DYNAMIC).then(|| count.saturating_mul(size.unsigned_abs()))
    };
    shape.iter().try_fold(1, times)
}

impl Type {
    /// The width that `index` constants are stored at.
    pub const INDEX_WIDTH: u32 = 64;

    /// The width and signedness of an integer type. `index` is not one.
    pub fn as_integer(self, cx: &Context) -> Option<(u32, Signedness)> {
        match *self.kind(cx) {
            TypeKind::Integer { width, signedness } => Some((width, signedness)),
            _ => None,
        }
    }

    /// Whether this is an integer type, of any signedness.
    pub fn is_integer(self, cx: &Context) -> bool {
        self.as_integer(cx).is_some()
    }

    /// Whether this is a signless integer type.
    pub fn is_signless_integer(self, cx: &Context) -> bool {
        matches!(self.as_integer(cx), Some((_, Signedness::Signless)))
    }

    /// The format of a float type.
    pub fn as_float(self, cx: &Context) -> Option<FloatKind> {
        match *self.kind(cx) {
            TypeKind::Float(kind) => Some(kind),
            _ => None,
        }
    }

    /// Whether this is a float type.
    pub fn is_float(self, cx: &Context) -> bool {
        self.as_float(cx).is_some()
    }

    /// The width of an integer or float type, or [`INDEX_WIDTH`](Self::INDEX_WIDTH) for `index`.
    pub fn width(self, cx: &Context) -> Option<u32> {
        match *self.kind(cx) {
            TypeKind::Integer { width, .. } => Some(width),
            TypeKind::Index => Some(Self::INDEX_WIDTH),
            TypeKind::Float(kind) => Some(kind.width()),
            _ => None,
        }
    }

    /// The inputs and results of a function type.
    pub fn as_function(self, cx: &Context) -> Option<(&[Type], &[Type])> {
        match *self.kind(cx) {
            TypeKind::Function { inputs, results } => Some((inputs, results)),
            _ => None,
        }
    }

    /// The shape, if it is ranked, and the element type of a vector, tensor, memref or shaped
    /// dialect type.
    pub fn as_shaped(self, cx: &Context) -> Option<(Option<&[i64]>, Type)> {
        match *self.kind(cx) {
            TypeKind::Vector { shape, element, .. }
            | TypeKind::Tensor { shape, element, .. }
            | TypeKind::MemRef { shape, element, .. } => Some((Some(shape), element)),
            TypeKind::UnrankedTensor { element } | TypeKind::UnrankedMemRef { element, .. } => {
                Some((None, element))
            }
            TypeKind::Dialect(def, _) => def.shaped.map(|shaped| shaped(self, cx)),
            _ => None,
        }
    }

    /// The shape of a ranked type.
    pub fn shape(self, cx: &Context) -> Option<&[i64]> {
        self.as_shaped(cx)?.0
    }

    /// The element type of a shaped type, and otherwise the type itself.
    pub fn element_or_self(self, cx: &Context) -> Type {
        self.as_shaped(cx).map_or(self, |(_, element)| element)
    }

    /// The number of elements of a static shape, saturating at `u64::MAX`.
    pub fn element_count(self, cx: &Context) -> Option<u64> {
        element_count(self.shape(cx)?)
    }

    /// Whether this is a vector type.
    pub fn is_vector(self, cx: &Context) -> bool {
        matches!(self.kind(cx), TypeKind::Vector { .. })
    }

    /// Whether this is a tensor type, ranked or not.
    pub fn is_tensor(self, cx: &Context) -> bool {
        matches!(self.kind(cx), TypeKind::Tensor { .. } | TypeKind::UnrankedTensor { .. })
    }

    /// Whether this is a memref type, ranked or not.
    pub fn is_memref(self, cx: &Context) -> bool {
        matches!(self.kind(cx), TypeKind::MemRef { .. } | TypeKind::UnrankedMemRef { .. })
    }

    /// The same builtin container with another element type, or `element` for any other type.
    pub fn with_element(self, cx: &Context, element: Type) -> Type {
        let mut kind = *self.kind(cx);
        match &mut kind {
            TypeKind::Vector { element: own, .. }
            | TypeKind::Tensor { element: own, .. }
            | TypeKind::UnrankedTensor { element: own }
            | TypeKind::MemRef { element: own, .. }
            | TypeKind::UnrankedMemRef { element: own, .. } => *own = element,
            _ => return element,
        }
        Type::new(cx, kind)
    }

    /// Whether both types could have the same shape at run time. Two scalars do.
    pub fn has_compatible_shape(self, cx: &Context, other: Type) -> bool {
        let agree = |(&a, &b): (&i64, &i64)| a == b || a == DYNAMIC || b == DYNAMIC;
        match (self.as_shaped(cx), other.as_shaped(cx)) {
            (Some((Some(a), _)), Some((Some(b), _))) => {
                a.len() == b.len() && a.iter().zip(b).all(agree)
            }
            (a, b) => a.is_some() == b.is_some(),
        }
    }
}
