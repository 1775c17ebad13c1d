//! What the type of an operand or result can be.

use crate::context::Context;
use crate::types::Type;

/// A set of types.
#[derive(Clone, Copy)]
pub struct TypeConstraint {
    /// What follows "must be" in a message.
    pub summary: &'static str,
    /// Whether a type is in the set.
    pub admits: fn(Type, &Context) -> bool,
    /// The one type in the set, if there is just one. Formats and builders need not be told it.
    pub only: Option<Type>,
    /// The kind of all types in the set, if a format is to refuse any other as soon as it reads it.
    pub class: Option<&'static TypeClass>,
}

/// One kind of type.
pub struct TypeClass {
    /// Its name in messages.
    pub name: &'static str,
    /// Whether a type is of this kind.
    pub contains: fn(Type, &Context) -> bool,
}

impl TypeClass {
    /// Integers of any width and signedness.
    pub const INTEGER: &Self = &Self { name: "builtin.integer", contains: Type::is_integer };
    /// Vectors of anything.
    pub const VECTOR: &Self = &Self { name: "builtin.vector", contains: Type::is_vector };
}

impl TypeConstraint {
    /// The types that `admits` accepts.
    pub const fn new(summary: &'static str, admits: fn(Type, &Context) -> bool) -> Self {
        Self { summary, admits, only: None, class: None }
    }

    /// Just `ty`, which is one of the constants that every context has.
    pub const fn only(summary: &'static str, ty: Type) -> Self {
        Self { summary, admits: |_, _| true, only: Some(ty), class: None }
    }

    /// The same set, whose types are all of `class`.
    pub const fn of_class(self, class: &'static TypeClass) -> Self {
        Self { class: Some(class), ..self }
    }

    /// Whether `ty` is in the set.
    pub fn contains(&self, cx: &Context, ty: Type) -> bool {
        self.only.map_or_else(|| (self.admits)(ty, cx), |only| ty == only)
    }
}

/// The element type of a vector or tensor, and otherwise the type itself. The constraints whose
/// names end in `_LIKE` test this.
pub fn scalar_of(ty: Type, cx: &Context) -> Type {
    if ty.is_memref(cx) { ty } else { ty.element_or_self(cx) }
}

/// Any type.
pub const ANY: TypeConstraint = TypeConstraint::new("any type", |_, _| true);
/// `i1`
pub const I1: TypeConstraint = TypeConstraint::only("1-bit signless integer", Type::I1);
/// `i32`
pub const I32: TypeConstraint = TypeConstraint::only("32-bit signless integer", Type::I32);
/// `i64`
pub const I64: TypeConstraint = TypeConstraint::only("64-bit signless integer", Type::I64);
/// `index`
pub const INDEX: TypeConstraint = TypeConstraint::only("index", Type::INDEX);
/// An integer of any width and signedness.
pub const INTEGER: TypeConstraint = TypeConstraint::new("integer", Type::is_integer);
/// A signless integer or `index`.
pub const SIGNLESS_INTEGER_OR_INDEX: TypeConstraint =
    TypeConstraint::new("signless integer or index", |ty, cx| {
        ty == Type::INDEX || ty.is_signless_integer(cx)
    });
/// `i1`, or a vector or tensor of it.
pub const BOOL_LIKE: TypeConstraint =
    TypeConstraint::new("bool-like", |ty, cx| scalar_of(ty, cx) == Type::I1);
/// A float, or a vector or tensor of floats.
pub const FLOAT_LIKE: TypeConstraint =
    TypeConstraint::new("floating-point-like", |ty, cx| scalar_of(ty, cx).is_float(cx));
