//! Dense arrays: `array<i32: 1, 2>`.

use crate::attributes::packed::{Packed, Scalar, unpack_float};
use crate::attributes::{Attr, AttrKind};
use crate::context::Context;
use crate::number::Float;
use crate::types::Type;

/// The numbers of a dense array.
#[derive(Clone, Copy)]
pub struct DenseArray<'a> {
    pub(crate) scalar: Scalar,
    pub(crate) data: &'a [u8],
}

impl Attr {
    /// `array<i32: ...>`
    pub fn i32_array(cx: &Context, values: &[i32]) -> Attr {
        Self::packed_array(cx, Type::I32, values.iter().map(|value| value.to_le_bytes()))
    }

    /// `array<i64: ...>`
    pub fn i64_array(cx: &Context, values: &[i64]) -> Attr {
        Self::packed_array(cx, Type::I64, values.iter().map(|value| value.to_le_bytes()))
    }

    /// `array<i1: ...>`
    pub fn bool_array(cx: &Context, values: &[bool]) -> Attr {
        Self::packed_array(cx, Type::I1, values.iter().map(|&value| [u8::from(value)]))
    }

    fn packed_array<const N: usize>(
        cx: &Context,
        element: Type,
        values: impl Iterator<Item = [u8; N]>,
    ) -> Attr {
        let data: Packed = values.flatten().collect();
        Attr::new(cx, AttrKind::DenseArray { element, data: &data })
    }

    /// The numbers of a dense array.
    pub fn as_dense_array(self, cx: &Context) -> Option<DenseArray<'_>> {
        let AttrKind::DenseArray { element, data } = *self.kind(cx) else { return None };
        Some(DenseArray { scalar: Scalar::of(cx, element)?, data })
    }
}

impl<'a> DenseArray<'a> {
    /// The type of each element.
    pub fn element(self) -> Type {
        self.scalar.ty
    }

    /// The number of elements.
    pub fn len(self) -> usize {
        self.data.len() / self.scalar.size()
    }

    /// Whether there are no elements.
    pub fn is_empty(self) -> bool {
        self.data.is_empty()
    }

    /// An element of an array of integers, truncated if it is wider than 64 bits.
    ///
    /// # Panics
    ///
    /// If `index` is out of bounds.
    pub fn get(self, index: usize) -> i64 {
        let size = self.scalar.size();
        self.scalar.unpack_i64(&self.data[index * size..][..size])
    }

    /// The elements of an array of integers, as [`get`](Self::get) reads them.
    pub fn iter(self) -> impl ExactSizeIterator<Item = i64> + DoubleEndedIterator + Clone + 'a {
        self.data.chunks_exact(self.scalar.size()).map(move |bytes| self.scalar.unpack_i64(bytes))
    }

    /// The elements, if they are floats.
    pub fn floats(self) -> Option<impl ExactSizeIterator<Item = Float> + 'a> {
        let kind = self.scalar.float?;
        Some(self.data.chunks_exact(self.scalar.size()).map(move |bytes| unpack_float(kind, bytes)))
    }
}
