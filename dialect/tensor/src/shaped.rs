//! Constraints on tensors and buffers, and questions about their shapes.

use tessir_dialect_core::mixed;
use tessir_engine::constraints::{TypeClass, TypeConstraint};
use tessir_engine::{Attr, Context, DYNAMIC, Ir, Outline, Result, Shape, Type, TypeKind, Value};

pub(crate) const RANKED: TypeClass = TypeClass { name: "builtin.tensor", contains: is_ranked };

/// A ranked tensor.
pub const TENSOR: TypeConstraint =
    TypeConstraint::new("ranked tensor of any type values", is_ranked).of_class(&RANKED);

/// A tensor, ranked or not.
pub const ANY_TENSOR: TypeConstraint =
    TypeConstraint::new("tensor of any type values", Type::is_tensor)
        .of_class(&TypeClass { name: "tensor", contains: Type::is_tensor });

/// A tensor, a memref or a vector.
pub(crate) const SHAPED: TypeConstraint =
    TypeConstraint::new("shaped of any type values", |ty, cx| ty.as_shaped(cx).is_some());

pub(crate) fn is_ranked(ty: Type, cx: &Context) -> bool {
    matches!(ty.kind(cx), TypeKind::Tensor { .. })
}

/// The sizes of a ranked type, and none for any other.
pub(crate) fn sizes(cx: &Context, ty: Type) -> &[i64] {
    ty.shape(cx).unwrap_or_default()
}

/// The sizes of a value of a ranked type.
pub(crate) fn shape_of(ir: &Ir, value: Value) -> &[i64] {
    sizes(ir, value.ty(ir))
}

/// The sizes of the operand or result that `op` calls `name`.
pub(crate) fn shape_in<'a>(op: Outline<'a>, name: &str) -> &'a [i64] {
    sizes(op.context(), op.ty(name))
}

/// The numbers in the dense array that `op` calls `name`, and none if it is absent.
pub(crate) fn numbers_in(op: Outline<'_>, name: &str) -> Shape {
    op.attr(name).map(|array| mixed::numbers(&op, array).collect()).unwrap_or_default()
}

pub(crate) fn encoding(cx: &Context, ty: Type) -> Option<Attr> {
    if let TypeKind::Tensor { encoding, .. } = *ty.kind(cx) { encoding } else { None }
}

/// A tensor of another shape, with the elements and the encoding of `ty`.
pub(crate) fn with_shape(cx: &Context, ty: Type, shape: &[i64]) -> Result<Type, String> {
    Type::encoded_tensor(cx, shape, ty.element_or_self(cx), encoding(cx, ty))
}

/// How a message spells a tensor type, which need not be valid.
pub(crate) fn spell_tensor(cx: &Context, shape: &[i64], element: Type) -> String {
    let size = |&size: &i64| if size == DYNAMIC { "?x".into() } else { format!("{size}x") };
    format!("'tensor<{}{}>'", shape.iter().map(size).collect::<String>(), element.display(cx))
}

/// How a message spells a list of numbers.
pub(crate) fn spell_list(numbers: &[i64]) -> String {
    numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(", ")
}

pub(crate) fn dynamic_count(shape: &[i64]) -> usize {
    shape.iter().filter(|&&size| size == DYNAMIC).count()
}

/// Whether the shapes are equal wherever both are static.
pub(crate) fn agree(a: &[i64], b: &[i64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| a == b || a == DYNAMIC || b == DYNAMIC)
}

/// Whether `dims` are distinct dimensions of a shape of this rank.
pub(crate) fn are_distinct_dims(dims: &[i64], rank: usize) -> bool {
    let mut sorted = Shape::from(dims);
    sorted.sort_unstable();
    sorted.is_sorted_by(|a, b| a < b) && sorted.iter().all(|dim| (0..rank as i64).contains(dim))
}

/// Checks that the operand group `name` has a value for each dynamic size of the result.
pub(crate) fn verify_dynamic_sizes(op: Outline<'_>, name: &str) -> Result {
    let (found, expected) = (op.types(name).len(), dynamic_count(shape_in(op, "result")));
    op.require(
        found == expected,
        format_args!("incorrect number of dynamic sizes, has {found}, expected {expected}"),
    )
}
