//! Declaring a dialect's attribute.

use crate::attributes::{Attr, AttrKind, Element};
use crate::context::Context;
use crate::diagnostic::Result;
use crate::text::{Parser, Printer};
use crate::types::Type;

/// One parameter of a dialect's type or attribute.
///
/// Strings and nested lists are attributes. Because the engine can see every type and attribute
/// in a parameter list, it needs no hook to unique or walk them.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Param {
    /// A type.
    Type(Type),
    /// An attribute.
    Attr(Attr),
    /// A number, or the value of an enum.
    Int(i64),
    /// An optional parameter that is left out.
    Absent,
}

impl Param {
    /// The type, if this is one.
    pub fn as_type(self) -> Option<Type> {
        if let Self::Type(ty) = self { Some(ty) } else { None }
    }

    /// The attribute, if this is one.
    pub fn as_attr(self) -> Option<Attr> {
        if let Self::Attr(attr) = self { Some(attr) } else { None }
    }

    /// The number, if this is one.
    pub fn as_int(self) -> Option<i64> {
        if let Self::Int(value) = self { Some(value) } else { None }
    }

    pub(crate) fn element(&self) -> Option<Element> {
        self.as_type().map(Element::Type).or(self.as_attr().map(Element::Attr))
    }
}

/// The declaration of a dialect's attribute, kept in a `static`. For an enum, use
/// [`define_enum!`](crate::define_enum) instead.
///
/// An instance is this declaration and a list of [`Param`]s, whose meaning is up to the dialect.
pub struct AttrDef {
    /// The full name, such as `spirv.vce`.
    pub name: &'static str,
    /// Reads what follows the name.
    pub parse: fn(&mut Parser<'_>) -> Result<Attr>,
    /// Writes what follows the name.
    pub print: fn(Attr, &mut Printer<'_>),
}

crate::compare_by_address!(AttrDef);

impl AttrDef {
    /// The instance with these parameters.
    pub fn get(&'static self, cx: &Context, params: &[Param]) -> Attr {
        Attr::new(cx, AttrKind::Dialect(self, params))
    }

    /// The parameters of `attr`, if it is an instance of this declaration.
    pub fn params<'c>(&self, cx: &'c Context, attr: Attr) -> Option<&'c [Param]> {
        match *attr.kind(cx) {
            AttrKind::Dialect(def, params) if def == self => Some(params),
            _ => None,
        }
    }
}
