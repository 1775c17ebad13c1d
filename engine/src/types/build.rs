//! Making builtin types: each constructor checks its parts and picks the canonical form.
//!
//! An `Err` holds the message that the parser reports for the same mistake.

use crate::attributes::{Attr, AttrKind};
use crate::context::Context;
use crate::number::Int;
use crate::types::{DYNAMIC, Signedness, Type, TypeKind};

/// `1, 2, 3`, for messages about shapes.
pub(crate) fn list_of(numbers: impl IntoIterator<Item = impl ToString>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(", ")
}

fn require(holds: bool, message: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(message.to_owned()) }
}

fn has_valid_sizes(shape: &[i64]) -> bool {
    shape.iter().all(|&size| size >= 0 || size == DYNAMIC)
}

impl Type {
    /// The width of the widest integer type.
    pub const MAX_INTEGER_WIDTH: u32 = Int::MAX_WIDTH;

    /// The signless integer type of this width.
    ///
    /// # Panics
    ///
    /// If `width` is above [`MAX_INTEGER_WIDTH`](Self::MAX_INTEGER_WIDTH).
    pub fn integer(cx: &Context, width: u32) -> Type {
        match width {
            1 => Self::I1,
            8 => Self::I8,
            16 => Self::I16,
            32 => Self::I32,
            64 => Self::I64,
            _ => Self::integer_with(cx, width, Signedness::Signless),
        }
    }

    /// The integer type of this width and signedness.
    ///
    /// # Panics
    ///
    /// If `width` is above [`MAX_INTEGER_WIDTH`](Self::MAX_INTEGER_WIDTH).
    pub fn integer_with(cx: &Context, width: u32, signedness: Signedness) -> Type {
        assert!(width <= Self::MAX_INTEGER_WIDTH, "no integer type is {width} bits wide");
        Type::new(cx, TypeKind::Integer { width, signedness })
    }

    /// `(inputs) -> results`
    pub fn function(cx: &Context, inputs: &[Type], results: &[Type]) -> Type {
        Type::new(cx, TypeKind::Function { inputs, results })
    }

    /// `tuple<types>`
    pub fn tuple(cx: &Context, types: &[Type]) -> Type {
        Type::new(cx, TypeKind::Tuple(types))
    }

    /// `complex<element>`, of an integer or float type.
    pub fn complex(cx: &Context, element: Type) -> Result<Type, String> {
        let valid = element.is_integer(cx) || element.is_float(cx);
        require(valid, "invalid element type for complex")?;
        Ok(Type::new(cx, TypeKind::Complex(element)))
    }

    /// A vector of fixed size.
    pub fn vector(cx: &Context, shape: &[i64], element: Type) -> Result<Type, String> {
        Self::scalable_vector(cx, shape, &[], element)
    }

    /// A vector whose dimensions are multiples of their size where `scalable` says so.
    /// An empty `scalable` means that none is.
    pub fn scalable_vector(
        cx: &Context,
        shape: &[i64],
        scalable: &[bool],
        element: Type,
    ) -> Result<Type, String> {
        require(
            element.is_vector_element(cx),
            "failed to verify 'elementType': VectorElementTypeInterface instance",
        )?;
        if shape.iter().any(|&size| size <= 0) {
            let sizes = list_of(shape);
            return Err(format!("vector types must have positive constant sizes but got {sizes}"));
        }
        if !scalable.is_empty() && scalable.len() != shape.len() {
            let (flags, rank) = (scalable.len(), shape.len());
            return Err(format!("number of dims must match, got {flags} and {rank}"));
        }
        let scalable = if scalable.contains(&true) { scalable } else { &[] };
        Ok(Type::new(cx, TypeKind::Vector { shape, scalable, element }))
    }

    /// A ranked tensor without an encoding.
    pub fn tensor(cx: &Context, shape: &[i64], element: Type) -> Result<Type, String> {
        Self::encoded_tensor(cx, shape, element, None)
    }

    /// A ranked tensor.
    pub fn encoded_tensor(
        cx: &Context,
        shape: &[i64],
        element: Type,
        encoding: Option<Attr>,
    ) -> Result<Type, String> {
        require(has_valid_sizes(shape), "invalid tensor dimension size")?;
        element.check_tensor_element(cx)?;
        Ok(Type::new(cx, TypeKind::Tensor { shape, element, encoding }))
    }

    /// `tensor<*xelement>`
    pub fn unranked_tensor(cx: &Context, element: Type) -> Result<Type, String> {
        element.check_tensor_element(cx)?;
        Ok(Type::new(cx, TypeKind::UnrankedTensor { element }))
    }

    /// A ranked memref. An identity `layout` and a `memory_space` of zero are the same as `None`.
    pub fn memref(
        cx: &Context,
        shape: &[i64],
        element: Type,
        layout: Option<Attr>,
        memory_space: Option<Attr>,
    ) -> Result<Type, String> {
        element.check_memref_element(cx)?;
        require(has_valid_sizes(shape), "invalid memref size")?;
        let layout = canonical_layout(cx, layout, shape.len())?;
        let memory_space = canonical_memory_space(cx, memory_space)?;
        Ok(Type::new(cx, TypeKind::MemRef { shape, element, layout, memory_space }))
    }

    /// `memref<*xelement, memory_space>`
    pub fn unranked_memref(
        cx: &Context,
        element: Type,
        memory_space: Option<Attr>,
    ) -> Result<Type, String> {
        element.check_memref_element(cx)?;
        let memory_space = canonical_memory_space(cx, memory_space)?;
        Ok(Type::new(cx, TypeKind::UnrankedMemRef { element, memory_space }))
    }

    /// Whether a vector can hold this type.
    pub(crate) fn is_vector_element(self, cx: &Context) -> bool {
        match self.kind(cx) {
            TypeKind::Dialect(def, _) => def.is_element,
            _ => self.width(cx).is_some(),
        }
    }

    fn check_tensor_element(self, cx: &Context) -> Result<(), String> {
        use TypeKind::*;
        let valid = matches!(
            self.kind(cx),
            Integer { .. }
                | Index
                | Float(_)
                | Complex(_)
                | Vector { .. }
                | Opaque { .. }
                | Dialect(..)
        );
        require(valid, "invalid tensor element type")
    }

    pub(crate) fn check_memref_element(self, cx: &Context) -> Result<(), String> {
        use TypeKind::*;
        let valid = self.is_vector_element(cx)
            || matches!(
                self.kind(cx),
                Complex(_) | Vector { .. } | MemRef { .. } | UnrankedMemRef { .. }
            );
        require(valid, "invalid memref element type")
    }
}

fn canonical_layout(
    cx: &Context,
    layout: Option<Attr>,
    rank: usize,
) -> Result<Option<Attr>, String> {
    match layout.map(|layout| layout.kind(cx)) {
        None => Ok(None),
        Some(AttrKind::AffineMap(map)) if map.dims as usize != rank => Err(format!(
            "memref layout mismatch between rank and affine map: {rank} != {}",
            map.dims
        )),
        Some(AttrKind::AffineMap(map)) => Ok(layout.filter(|_| !map.is_identity())),
        Some(AttrKind::Strided { strides, .. }) if strides.len() != rank => {
            Err("expected the number of strides to match the rank".to_owned())
        }
        Some(AttrKind::Strided { .. }) => Ok(layout),
        Some(_) => Err("expected an affine map or a strided layout".to_owned()),
    }
}

fn canonical_memory_space(cx: &Context, space: Option<Attr>) -> Result<Option<Attr>, String> {
    use AttrKind::*;
    match space.map(|space| space.kind(cx)) {
        Some(Integer(_, bits)) if bits.words().iter().all(|&word| word == 0) => Ok(None),
        None | Some(Integer(..) | String(..) | Dictionary(_) | Enum(..) | Dialect(..)) => Ok(space),
        Some(_) => Err("unsupported memory space Attribute".to_owned()),
    }
}
