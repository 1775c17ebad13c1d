//! The dialect's types, and which builtin types are SPIR-V types.
//!
//! Each has a `Copy` view with its parameters already read: `new` makes the type, `of` recognises
//! it, and `ty` or `into` gives the plain [`Type`] back. Constructors take their parts as given;
//! it is the parser that checks them.
//!
//! An identified struct can contain itself, types can nest thousands deep, and a type that is
//! small in memory can be exponentially large as a tree. A walk over a type must therefore be a
//! loop that remembers what it has seen.

mod array;
mod composite;
mod image;
mod matrix;
mod pointer;
mod structure;
mod syntax;
mod tensor;

use tessir_engine::{Context, Param, Type, TypeDef, TypeKind};

pub use array::{ArrayType, RuntimeArrayType};
pub use composite::{CompositeType, constituents};
pub use image::{ImageProperties, ImageType, SampledImageType};
pub use matrix::{CooperativeMatrixType, MatrixType};
pub use pointer::PointerType;
pub use structure::{StructBody, StructDecoration, StructType};
pub use tensor::TensorArmType;

pub(super) const ALL: &[&TypeDef] = &[
    &pointer::POINTER,
    &array::ARRAY,
    &array::RUNTIME_ARRAY,
    &structure::STRUCT,
    &matrix::MATRIX,
    &matrix::COOPERATIVE_MATRIX,
    &image::IMAGE,
    &image::SAMPLED_IMAGE,
    &tensor::TENSOR,
    &super::instructions::GRAMMAR_TYPE,
    &super::instructions::SAMPLER,
    &super::instructions::NAMED_BARRIER,
];

/// Lets each view be turned back into the type in its `ty` field.
macro_rules! views {
    ($($view:ty),*) => {$(
        impl $view {
            /// The type that this is a view of.
            pub fn ty(self) -> Type {
                self.ty
            }
        }

        impl From<$view> for Type {
            fn from(view: $view) -> Type {
                view.ty
            }
        }
    )*};
}

views!(ArrayType, RuntimeArrayType, PointerType, StructType<'_>, CompositeType<'_>);
views!(MatrixType, CooperativeMatrixType, ImageType, SampledImageType, TensorArmType<'_>);

/// Whether `ty` is an integer of 8, 16, 32 or 64 bits, of any signedness.
pub fn is_integer(ty: Type, cx: &Context) -> bool {
    ty == Type::I32 || matches!(ty.as_integer(cx), Some((8 | 16 | 32 | 64, _)))
}

/// Whether `ty` is `f16`, `f32` or `f64`.
pub fn is_float(ty: Type, _: &Context) -> bool {
    ty == Type::F32 || ty == Type::F16 || ty == Type::F64
}

/// Whether `ty` is `f16`, `f32`, `f64` or `bf16`.
pub(crate) fn is_any_float(ty: Type, cx: &Context) -> bool {
    is_float(ty, cx) || ty == Type::BF16
}

/// Whether `ty` is `i1`, or an integer or float that SPIR-V has.
pub fn is_scalar(ty: Type, cx: &Context) -> bool {
    is_any_float(ty, cx) || ty == Type::I1 || is_integer(ty, cx)
}

/// The length and element type of a fixed, one-dimensional vector of 2, 3, 4, 8 or 16 of anything.
#[inline]
pub fn as_vector(ty: Type, cx: &Context) -> Option<(u32, Type)> {
    match *ty.kind(cx) {
        TypeKind::Vector { shape: &[length @ (2 | 3 | 4 | 8 | 16)], scalable: [], element } => {
            Some((length as u32, element))
        }
        _ => None,
    }
}

/// Whether `ty` is a vector that SPIR-V has.
pub fn is_vector(ty: Type, cx: &Context) -> bool {
    as_vector(ty, cx).is_some_and(|(_, element)| is_scalar(element, cx))
}

/// Whether `ty` is one of the types that this dialect declares.
pub fn is_dialect_type(ty: Type, cx: &Context) -> bool {
    matches!(ty.kind(cx), TypeKind::Dialect(def, _) if ALL.contains(def))
}

/// Whether `ty` is a scalar or vector that SPIR-V has, a vector of pointers, or a type of this dialect.
pub fn is_spirv_type(ty: Type, cx: &Context) -> bool {
    let is_element = |(_, element)| is_scalar(element, cx) || PointerType::is(element, cx);
    is_dialect_type(ty, cx) || is_scalar(ty, cx) || as_vector(ty, cx).is_some_and(is_element)
}

/// The bytes that a number takes, or a vector, matrix, array or tensor of numbers. An array's
/// stride counts. Other types have no size of their own, and nor does one whose size overflows.
pub fn size_in_bytes(mut ty: Type, cx: &Context) -> Option<u64> {
    let mut count = 1_u64;
    while !is_scalar(ty, cx) {
        let composite = CompositeType::of(cx, ty)?;
        count = count.checked_mul(composite.count()?)?;
        if let Some(stride) = ArrayType::of(cx, ty).and_then(ArrayType::stride) {
            return count.checked_mul(stride.into());
        }
        ty = composite.uniform_element()?;
    }
    count.checked_mul(u64::from(ty.width(cx).filter(|&width| width > 1)? / 8))
}

fn u32_in(param: Param) -> Option<u32> {
    Some(param.as_int()? as u32)
}
