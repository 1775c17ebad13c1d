//! The sets of types that SPIR-V ops take. A name that ends in `_LIKE` is a scalar or a vector of it.

use tessir_engine::constraints::{TypeClass, TypeConstraint};
use tessir_engine::{Context, Signedness, Type};

use super::types::{
    CompositeType, CooperativeMatrixType, ImageType, MatrixType, PointerType, SampledImageType,
    StructType, TensorArmType, as_vector, is_any_float, is_float, is_integer, is_scalar,
    is_spirv_type, is_vector,
};
use crate::opcode;
use crate::typing::Types;

/// The text of a summary, from the names of its parts. `|` is "or".
#[rustfmt::skip]
macro_rules! summary {
    (integer) => { "8/16/32/64-bit integer" };
    (unsigned) => { "8/16/32/64-bit signless/unsigned integer" };
    (unsigned32) => { "32-bit signless/unsigned integer" };
    (float) => { "16/32/64-bit float" };
    (any_float) => { summary!(float | "BFloat16") };
    (scalar) => { summary!(integer | any_float | "bool") };
    (vector) => { summary!((vector ("bool" | integer | any_float), "2/3/4/8/16")) };
    (pointer) => { summary!((any "pointer")) };
    (aggregate) => {
        summary!((any "array") | (any "runtime array") | (any "struct") | (any "cooperative matrix") | (any "matrix"))
    };
    ((any $name:literal)) => { concat!("any SPIR-V ", $name, " type") };
    ((vector $element:tt, $lengths:literal)) => {
        concat!("vector of ", summary!($element), " values of length ", $lengths)
    };
    ((fixed $element:tt)) => { concat!("fixed-length ", summary!((vector $element, "2/3/4/8/16"))) };
    ((like $element:tt)) => { summary!($element | (fixed $element)) };
    ((cooperative $element:tt)) => { concat!("Cooperative Matrix of ", summary!($element), " values") };
    (($($alternatives:tt)+)) => { summary!($($alternatives)+) };
    ($text:literal) => { $text };
    ($first:tt $(| $rest:tt)+) => { concat!(summary!($first) $(, " or ", summary!($rest))+) };
}

macro_rules! constraints {
    ($($(#[$doc:meta])* $name:ident $(in $class:ident)? = $summary:tt, $admits:expr;)*) => {
        $($(#[$doc])* pub const $name: TypeConstraint =
            TypeConstraint::new(summary!($summary), $admits)$(.of_class(TypeClass::$class))?;)*
    };
}

/// `i1`
pub const BOOL: TypeConstraint =
    TypeConstraint::only("bool", Type::I1).of_class(TypeClass::INTEGER);
/// `i32`
pub const INT32: TypeConstraint =
    TypeConstraint::only("Int32", Type::I32).of_class(TypeClass::INTEGER);
/// `f32`
pub const FLOAT32: TypeConstraint = TypeConstraint::only("Float32", Type::F32);

constraints! {
    /// An integer of 8, 16, 32 or 64 bits.
    INTEGER in INTEGER = integer, is_integer;
    /// An [`INTEGER`] that is not signed.
    UNSIGNED = unsigned, is_unsigned;
    /// `i32` or `ui32`.
    UNSIGNED32 = unsigned32, is_unsigned32;
    /// `f16`, `f32` or `f64`.
    FLOAT = float, is_float;
    /// A [`FLOAT`] or `bf16`.
    ANY_FLOAT = any_float, is_any_float;
    /// An [`INTEGER`] or a [`FLOAT`].
    INTEGER_OR_FLOAT = (integer | float), |ty, cx| is_integer(ty, cx) || is_float(ty, cx);
    /// An [`INTEGER`] or [`ANY_FLOAT`].
    NUMERICAL = (integer | any_float), |ty, cx| is_integer(ty, cx) || is_any_float(ty, cx);
    /// A [`NUMERICAL`] or a [`BOOL`].
    SCALAR = scalar, is_scalar;

    /// A vector of [`SCALAR`]s.
    VECTOR in VECTOR = vector, is_vector;
    /// A vector of [`BOOL`]s.
    BOOL_VECTOR in VECTOR = (fixed "bool"), |ty, cx| is_vector_of(ty, cx, |ty, _| ty == Type::I1);
    /// A vector of pointers.
    POINTER_VECTOR = (fixed pointer), |ty, cx| {
        let shape = cx.shape(ty);
        shape.is_vector() && cx.shape(shape.element).is_pointer()
    };
    /// A vector of [`FLOAT`]s.
    FLOAT_VECTOR in VECTOR = (fixed float), |ty, cx| is_vector_of(ty, cx, is_float);
    /// A vector of [`ANY_FLOAT`]s.
    ANY_FLOAT_VECTOR in VECTOR = (fixed any_float), |ty, cx| is_vector_of(ty, cx, is_any_float);
    /// A vector that can be a column of a matrix.
    COLUMN in VECTOR = (vector float, "2/3/4"),
        |ty, cx| matches!(as_vector(ty, cx), Some((..=4, element)) if is_float(element, cx));
    /// `vector<2xf32>`
    FLOAT32_VEC2 in VECTOR = (vector "Float32", "2"), |ty, cx| as_vector(ty, cx) == Some((2, Type::F32));
    /// `vector<4xf32>`
    FLOAT32_VEC4 in VECTOR = (vector "Float32", "4"), |ty, cx| as_vector(ty, cx) == Some((4, Type::F32));
    /// Four 32-bit integers of any signedness.
    INT32_VEC4 in VECTOR = (vector "32-bit integer", "4"),
        |ty, cx| is_vec4_of(ty, cx, |ty, cx| matches!(ty.as_integer(cx), Some((32, _))));
    /// Four [`UNSIGNED`]s.
    UNSIGNED_VEC4 in VECTOR = (vector unsigned, "4"), |ty, cx| is_vec4_of(ty, cx, is_unsigned);
    /// Four [`UNSIGNED32`]s.
    UNSIGNED32_VEC4 in VECTOR = (vector unsigned32, "4"), |ty, cx| is_vec4_of(ty, cx, is_unsigned32);
    /// Four [`INTEGER`]s or four [`FLOAT`]s.
    INTEGER_OR_FLOAT_VEC4 = ((vector integer, "4") | (vector float, "4")),
        |ty, cx| is_vec4_of(ty, cx, INTEGER_OR_FLOAT.admits);
    /// [`INTEGER_OR_FLOAT_VEC4`], for the ops whose messages name floats first.
    FLOAT_OR_INTEGER_VEC4 = ((vector float, "4") | (vector integer, "4")),
        INTEGER_OR_FLOAT_VEC4.admits;

    /// A [`BOOL`] or a vector of them.
    BOOL_LIKE = (like "bool"), |ty, cx| component(ty, cx) == Type::I1;
    /// An [`INTEGER`] or a vector of them.
    INTEGER_LIKE = (like integer), |ty, cx| is_integer(component(ty, cx), cx);
    /// [`INTEGER_LIKE`] or [`BOOL_LIKE`].
    INTEGER_OR_BOOL_LIKE = (like (integer | "bool")),
        |ty, cx| INTEGER_LIKE.contains(cx, ty) || BOOL_LIKE.contains(cx, ty);
    /// A 32-bit integer of any signedness, or a vector of them.
    ANY_INT32_LIKE = (like "32-bit integer"),
        |ty, cx| matches!(component(ty, cx).as_integer(cx), Some((32, _)));
    /// `i16` or a vector of it.
    INT16_LIKE = (like "Int16"), |ty, cx| component(ty, cx) == Type::I16;
    /// `i32` or a vector of it.
    INT32_LIKE = (like "Int32"), |ty, cx| component(ty, cx) == Type::I32;
    /// A [`FLOAT`] or a vector of them.
    FLOAT_LIKE = (like float), |ty, cx| is_float(component(ty, cx), cx);
    /// `f32` or a vector of it.
    FLOAT32_LIKE = (like "Float32"), |ty, cx| component(ty, cx) == Type::F32;
    /// `f16`, `f32` or a vector of either.
    FLOAT16_OR_32_LIKE = (like "16/32-bit float"),
        |ty, cx| [Type::F16, Type::F32].contains(&component(ty, cx));
    /// [`FLOAT_LIKE`] or [`INTEGER_LIKE`].
    FLOAT_OR_INTEGER_LIKE = ((like float) | (like integer)),
        |ty, cx| INTEGER_OR_FLOAT.contains(cx, component(ty, cx));
    /// [`FLOAT_LIKE`], [`INTEGER_LIKE`] or [`BOOL_LIKE`].
    FLOAT_INTEGER_OR_BOOL_LIKE = ((like float) | (like integer) | (like "bool")),
        |ty, cx| FLOAT_OR_INTEGER_LIKE.contains(cx, ty) || BOOL_LIKE.contains(cx, ty);
    /// A [`SCALAR`] or a [`VECTOR`].
    SCALAR_OR_VECTOR = (scalar | vector), |ty, cx| is_scalar(component(ty, cx), cx);
    /// A [`SCALAR`], a [`VECTOR`] or a [`POINTER`].
    SCALAR_VECTOR_OR_POINTER = (scalar | vector | pointer),
        |ty, cx| is_scalar(component(ty, cx), cx) || PointerType::is(ty, cx);

    /// [`INTEGER_LIKE`], or a cooperative matrix of [`INTEGER`]s.
    INTEGER_LIKE_OR_COOPERATIVE = ((like integer) | (cooperative integer)),
        |ty, cx| is_like_or_cooperative(ty, cx, is_integer);
    /// [`FLOAT_LIKE`], or a cooperative matrix of [`FLOAT`]s.
    FLOAT_LIKE_OR_COOPERATIVE = ((like float) | (cooperative float)),
        |ty, cx| is_like_or_cooperative(ty, cx, is_float);
    /// [`ANY_FLOAT`], or a vector or cooperative matrix of them.
    ANY_FLOAT_LIKE_OR_COOPERATIVE = ((like any_float) | (cooperative any_float)),
        |ty, cx| is_like_or_cooperative(ty, cx, is_any_float);
    /// A matrix of [`FLOAT`]s.
    FLOAT_MATRIX = "Matrix of 16/32/64-bit float values",
        |ty, cx| MatrixType::of(cx, ty).is_some_and(|it| is_float(it.element(), cx));
    /// Any matrix, or a cooperative matrix of [`FLOAT`]s.
    MATRIX_OR_FLOAT_COOPERATIVE = ((any "matrix") | (cooperative float)),
        |ty, cx| MATRIX.contains(cx, ty) || is_cooperative_of(ty, cx, is_float);

    /// A [`PointerType`].
    POINTER = pointer, PointerType::is;
    /// A [`StructType`].
    STRUCT = (any "struct"), |ty, cx| StructType::of(cx, ty).is_some();
    /// A [`MatrixType`].
    MATRIX = (any "matrix"), |ty, cx| MatrixType::of(cx, ty).is_some();
    /// A [`CooperativeMatrixType`].
    COOPERATIVE_MATRIX = (any "cooperative matrix"),
        |ty, cx| CooperativeMatrixType::of(cx, ty).is_some();
    /// An [`ImageType`].
    IMAGE = (any "image"), |ty, cx| ImageType::of(cx, ty).is_some();
    /// A [`SampledImageType`].
    SAMPLED_IMAGE = (any "sampled image"), |ty, cx| SampledImageType::of(cx, ty).is_some();
    /// `!spirv.sampler`
    SAMPLER = (any "sampler"), |ty, cx| cx.shape(ty).code == opcode::TypeSampler;
    /// `!spirv.named_barrier`
    NAMED_BARRIER = (any "named barrier"), |ty, cx| cx.shape(ty).code == opcode::TypeNamedBarrier;
    /// A [`TensorArmType`].
    TENSOR = (any "tensorArm"), |ty, cx| TensorArmType::of(cx, ty).is_some();
    /// A [`CompositeType`].
    COMPOSITE = (vector | aggregate | (any "tensorArm")),
        |ty, cx| CompositeType::of(cx, ty).is_some();
    /// Any type that SPIR-V has. Its void is `none`.
    SPIRV_TYPE = ("void" | "bool" | integer | any_float | vector | pointer | aggregate
            | (any "sampled image") | (any "image") | (any "tensorArm")),
        |ty, cx| is_spirv_type(ty, cx) || ty == Type::NONE;
}

/// The element type of a vector of a length that SPIR-V has, and otherwise the type itself.
fn component(ty: Type, cx: &Context) -> Type {
    as_vector(ty, cx).map_or(ty, |(_, element)| element)
}

fn is_unsigned(ty: Type, cx: &Context) -> bool {
    is_integer(ty, cx) && !matches!(ty.as_integer(cx), Some((_, Signedness::Signed)))
}

fn is_unsigned32(ty: Type, cx: &Context) -> bool {
    is_unsigned(ty, cx) && ty.width(cx) == Some(32)
}

fn is_vector_of(ty: Type, cx: &Context, admits: impl Fn(Type, &Context) -> bool) -> bool {
    as_vector(ty, cx).is_some_and(|(_, element)| admits(element, cx))
}

fn is_vec4_of(ty: Type, cx: &Context, admits: impl Fn(Type, &Context) -> bool) -> bool {
    matches!(as_vector(ty, cx), Some((4, element)) if admits(element, cx))
}

fn is_cooperative_of(ty: Type, cx: &Context, admits: impl Fn(Type, &Context) -> bool) -> bool {
    CooperativeMatrixType::of(cx, ty).is_some_and(|it| admits(it.element(), cx))
}

fn is_like_or_cooperative(ty: Type, cx: &Context, admits: impl Fn(Type, &Context) -> bool) -> bool {
    admits(component(ty, cx), cx) || is_cooperative_of(ty, cx, admits)
}
