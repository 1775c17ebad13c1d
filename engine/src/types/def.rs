//! Declaring a dialect's type.

use crate::attributes::Param;
use crate::context::Context;
use crate::diagnostic::Result;
use crate::text::{Parser, Printer};
use crate::types::{Type, TypeKind};

type ShapeHook = fn(Type, &Context) -> (Option<&[i64]>, Type);

/// The declaration of a dialect's type, kept in a `static`.
///
/// An instance is this declaration and a list of [`Param`]s, whose meaning is up to the dialect.
pub struct TypeDef {
    /// The full name, such as `spirv.ptr`.
    pub name: &'static str,
    /// Reads what follows the name.
    pub parse: fn(&mut Parser<'_>) -> Result<Type>,
    /// Writes what follows the name.
    pub print: fn(Type, &mut Printer<'_>),
    /// For a type that dense constants can have: its shape, if it is ranked, and element type.
    pub shaped: Option<ShapeHook>,
    /// Whether vectors and memrefs can hold it.
    pub is_element: bool,
}

crate::compare_by_address!(TypeDef);

impl TypeDef {
    /// A type that is neither shaped nor an element.
    pub const fn new(
        name: &'static str,
        parse: fn(&mut Parser<'_>) -> Result<Type>,
        print: fn(Type, &mut Printer<'_>),
    ) -> Self {
        Self { name, parse, print, shaped: None, is_element: false }
    }

    /// The instance with these parameters.
    pub fn get(&'static self, cx: &Context, params: &[Param]) -> Type {
        Type::new(cx, TypeKind::Dialect(self, params))
    }

    /// The parameters of `ty`, if it is an instance of this declaration.
    pub fn params<'c>(&self, cx: &'c Context, ty: Type) -> Option<&'c [Param]> {
        match *ty.kind(cx) {
            TypeKind::Dialect(def, params) if def == self => Some(params),
            _ => None,
        }
    }
}
