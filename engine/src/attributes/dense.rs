//! Constants of shaped types: dense and sparse elements.
//!
//! A dense attribute whose elements are all equal is a *splat*, and stores one of them whatever
//! its shape. Every constructor finds splats, so equal values have equal handles.

use std::borrow::{Borrow, Cow};

use crate::attributes::packed::{Layout, Packed, pack, pack_float, unpack_float};
use crate::attributes::{Attr, AttrKind};
use crate::context::Context;
use crate::number::{Float, Int};
use crate::types::{Type, list_of};

/// The elements of a dense attribute of numbers, in row-major order.
///
/// The iterators repeat a splat's value for its whole shape, which can be enormous: check
/// [`is_splat`](Self::is_splat) first.
#[derive(Clone, Copy)]
pub struct Dense<'a> {
    cx: &'a Context,
    ty: Type,
    len: usize,
    splat: bool,
    pub(crate) layout: Layout,
    pub(crate) data: &'a [u8],
}

fn static_count(cx: &Context, ty: Type) -> u64 {
    ty.element_count(cx).expect("a dense attribute has a type of static shape")
}

fn layout_of(cx: &Context, ty: Type) -> Layout {
    Layout::of(cx, ty.element_or_self(cx)).expect("the elements are numbers")
}

impl Attr {
    /// The dense attribute of type `ty` whose elements are all `value`.
    ///
    /// # Panics
    ///
    /// As [`Attr::dense`] does.
    pub fn splat(cx: &Context, ty: Type, value: Attr) -> Attr {
        Self::dense(cx, ty, &[value])
    }

    /// A dense attribute of integer, float or string attributes. A complex element is an array
    /// of two numbers.
    ///
    /// # Panics
    ///
    /// Unless `ty` has a static shape, and `values` has its element type and is either one value
    /// or one for each element.
    pub fn dense(cx: &Context, ty: Type, values: &[Attr]) -> Attr {
        let Some(Layout { scalar, .. }) = Layout::of(cx, ty.element_or_self(cx)) else {
            let splat = values.windows(2).all(|pair| pair[0] == pair[1]);
            let complete = values.len() == 1 || values.len() as u64 == static_count(cx, ty);
            assert!(complete, "a dense attribute has one value, or one for each element");
            let strings = if splat { &values[..values.len().min(1)] } else { values };
            return Attr::new(cx, AttrKind::DenseStrings { ty, strings });
        };
        let mut data = Packed::new();
        let parts = values.iter().flat_map(|v| v.as_array(cx).unwrap_or(std::slice::from_ref(v)));
        for part in parts {
            match part.kind(cx) {
                AttrKind::Integer(own, bits) | AttrKind::Float(own, bits) if *own == scalar.ty => {
                    pack(bits.words(), scalar.append(&mut data))
                }
                _ => panic!("a dense attribute's values have its element type"),
            }
        }
        Self::dense_packed(cx, ty, &data)
    }

    /// A dense attribute of integers. A complex element takes two in a row.
    ///
    /// # Panics
    ///
    /// As [`Attr::dense`] does.
    pub fn dense_ints(
        cx: &Context,
        ty: Type,
        values: impl IntoIterator<Item = impl Borrow<Int>>,
    ) -> Attr {
        let (scalar, mut data) = (layout_of(cx, ty).scalar, Packed::new());
        for value in values {
            let fits = scalar.float.is_none() && value.borrow().width() == scalar.width;
            assert!(fits, "a dense attribute's values have its element type");
            pack(value.borrow().words(), scalar.append(&mut data));
        }
        Self::dense_packed(cx, ty, &data)
    }

    /// A dense attribute of floats. A complex element takes two in a row.
    ///
    /// # Panics
    ///
    /// As [`Attr::dense`] does.
    pub fn dense_floats(cx: &Context, ty: Type, values: impl IntoIterator<Item = Float>) -> Attr {
        let (scalar, mut data) = (layout_of(cx, ty).scalar, Packed::new());
        for value in values {
            let fits = scalar.float == Some(value.kind());
            assert!(fits, "a dense attribute's values have its element type");
            pack_float(value, scalar.append(&mut data));
        }
        Self::dense_packed(cx, ty, &data)
    }

    /// A dense attribute from the bytes that MLIR's hexadecimal form and bytecode hold: each
    /// number little-endian in whole bytes, except that `i1` takes one bit. `None` unless `ty`
    /// has a static shape of numbers, and `raw` holds one of them or all.
    pub fn dense_raw(cx: &Context, ty: Type, raw: &[u8]) -> Option<Attr> {
        let (layout, count) = Layout::of_elements(cx, ty)?;
        Some(Attr::new(cx, layout.dense(ty, &layout.decode_raw(raw, count)?)))
    }

    pub(crate) fn dense_packed(cx: &Context, ty: Type, data: &[u8]) -> Attr {
        let (layout, count) =
            Layout::of_elements(cx, ty).expect("a dense attribute has a static shape of numbers");
        let whole = count.checked_mul(layout.size() as u64) == Some(data.len() as u64);
        assert!(
            whole || data.len() == layout.size(),
            "a dense attribute has one value, or one for each element"
        );
        Attr::new(cx, layout.dense(ty, data))
    }

    /// The elements of a dense attribute of numbers.
    pub fn as_dense(self, cx: &Context) -> Option<Dense<'_>> {
        let AttrKind::Dense { ty, splat, data } = *self.kind(cx) else { return None };
        let (layout, count) = Layout::of_elements(cx, ty)?;
        let len = usize::try_from(count).unwrap_or(usize::MAX);
        Some(Dense { cx, ty, len, splat, layout, data })
    }

    /// The zero of an integer, index or float type, or a splat of it for a vector or a tensor of
    /// static shape.
    pub fn zero(cx: &Context, ty: Type) -> Option<Attr> {
        if ty.is_vector(cx) || ty.is_tensor(cx) {
            let size = Layout::of(cx, ty.element_or_self(cx))?.size();
            return ty.element_count(cx).map(|_| Self::dense_packed(cx, ty, &vec![0; size]));
        }
        match ty.as_float(cx) {
            Some(kind) => Float::zero(kind).map(|zero| Attr::float(cx, zero)),
            None => ty.width(cx).map(|_| Attr::int(cx, ty, 0)),
        }
    }

    /// Elements that are zero except at `indices`, a dense attribute of `i64` with a row for each
    /// of the dense `values`.
    pub fn sparse(cx: &Context, ty: Type, indices: Attr, values: Attr) -> Result<Attr, String> {
        let shape_of = |attr: Attr| attr.ty(cx)?.shape(cx);
        let parts = (ty.shape(cx), indices.as_dense(cx), shape_of(indices), shape_of(values));
        let (Some(shape), Some(coordinates), Some(indices_shape), Some(values_shape)) = parts
        else {
            return Err("expected a ranked type, and dense indices and values".to_owned());
        };
        let &[count] = values_shape else {
            return Err("expected 1-d tensor for sparse element values".to_owned());
        };
        let rank = shape.len();
        if indices_shape != [count, rank as i64] && (rank != 1 || indices_shape != [count]) {
            let [shape, indices, values] = [shape, indices_shape, values_shape].map(list_of);
            return Err(format!(
                "expected shape ([{shape}]); inferred shape of indices literal ([{indices}]); \
                 inferred shape of values literal ([{values}])"
            ));
        }
        let rows = if coordinates.is_splat() || rank == 0 { count.min(1) } else { count };
        for row in 0..rows as usize {
            let index = (row * rank..(row + 1) * rank).map(|at| coordinates.i64(at) as u64);
            if index.clone().zip(shape).any(|(at, &size)| at >= size as u64) {
                return Err(format!(
                    "sparse index #{row} is not contained within the value shape, \
                     with index=[{}], and type='{}'",
                    list_of(index),
                    ty.display(cx)
                ));
            }
        }
        Ok(Attr::new(cx, AttrKind::Sparse { ty, indices, values }))
    }
}

impl<'a> Dense<'a> {
    /// The shaped type.
    pub fn ty(self) -> Type {
        self.ty
    }

    /// The type of each element.
    pub fn element(self) -> Type {
        self.ty.element_or_self(self.cx)
    }

    /// The number of elements in the shape, saturating at `usize::MAX`.
    pub fn len(self) -> usize {
        self.len
    }

    /// Whether the shape has no elements.
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// Whether one value stands for all elements.
    pub fn is_splat(self) -> bool {
        self.splat
    }

    /// The value of a splat.
    pub fn splat_value(self) -> Option<Attr> {
        self.splat.then(|| self.get(0))
    }

    /// An element as an integer or float attribute, or as an array of two if it is complex.
    ///
    /// # Panics
    ///
    /// If `index` is out of bounds, and this is not a splat.
    pub fn get(self, index: usize) -> Attr {
        let number = |bytes| self.layout.scalar.unpack_attr(self.cx, bytes);
        match self.bytes(index).split_at(self.layout.scalar.size()) {
            (only, []) => number(only),
            (real, imaginary) => Attr::array(self.cx, &[number(real), number(imaginary)]),
        }
    }

    /// Each element, as [`get`](Self::get) reads it.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Attr> + Clone + 'a {
        (0..self.len).map(move |index| self.get(index))
    }

    /// The elements, if they are integers.
    pub fn ints(self) -> Option<impl ExactSizeIterator<Item = Int> + Clone + 'a> {
        let Layout { scalar, complex } = self.layout;
        (scalar.float.is_none() && !complex)
            .then(|| (0..self.len).map(move |index| scalar.unpack_int(self.bytes(index))))
    }

    /// The elements, if they are floats.
    pub fn floats(self) -> Option<impl ExactSizeIterator<Item = Float> + Clone + 'a> {
        let kind = self.layout.scalar.float.filter(|_| !self.layout.complex)?;
        Some((0..self.len).map(move |index| unpack_float(kind, self.bytes(index))))
    }

    /// The same elements in another type with as many, of the same element type.
    ///
    /// # Panics
    ///
    /// If the element types differ, or if this is not a splat and the counts do.
    pub fn reshape(self, ty: Type) -> Attr {
        assert_eq!(ty.element_or_self(self.cx), self.element(), "reshaping keeps the elements");
        Attr::dense_packed(self.cx, ty, self.data)
    }

    /// The constant of the type `ty` that has the elements at `positions`, in that order.
    ///
    /// # Panics
    ///
    /// If the element types differ, or there is not one position within bounds for each element.
    pub fn gather(self, ty: Type, positions: impl Iterator<Item = usize>) -> Attr {
        assert_eq!(ty.element_or_self(self.cx), self.element(), "the elements keep their type");
        let mut data = Vec::with_capacity(self.data.len());
        positions.for_each(|position| data.extend_from_slice(self.bytes(position)));
        Attr::dense_packed(self.cx, ty, &data)
    }

    /// The bytes that [`Attr::dense_raw`] takes.
    pub fn raw(self) -> Cow<'a, [u8]> {
        self.layout.encode_raw(self.data, self.splat)
    }

    fn i64(self, index: usize) -> i64 {
        self.layout.scalar.unpack_i64(self.bytes(index))
    }

    pub(crate) fn bytes(self, index: usize) -> &'a [u8] {
        let size = self.layout.size();
        if self.splat { self.data } else { &self.data[index * size..][..size] }
    }
}
