//! Adding to an op, a type or an attribute from outside its declaration.

use std::any::Any;

use super::{Interface, Rewriter, Trait};
use crate::attributes::{Attr, AttrKind};
use crate::context::Context;
use crate::ir::Op;
use crate::types::{Type, TypeKind};

/// Something that one [`Context`] adds to the op, type or attribute with this full name.
///
/// List it in [`Dialect::attachments`](crate::Dialect::attachments), or give it to
/// [`Context::attach`]. It takes effect once the dialect in the name is registered.
#[derive(Clone, Copy)]
pub enum Attachment {
    /// A trait, which is verified and relied on as a declared one is, but gives no types to a
    /// format or a builder. Those that shape an op's storage or syntax are refused.
    Trait(&'static str, &'static Trait),
    /// An interface that the op does not have yet.
    Interface(&'static str, &'static dyn Interface),
    /// A canonicalization [pattern](crate::Pattern), which is tried after the declared ones.
    Pattern(&'static str, AttachedPattern),
    /// An interface of a type. The builtin kinds are `builtin.` and one of `integer`, `index`,
    /// `float`, `none`, `complex`, `tuple`, `function`, `vector`, `tensor`, `unranked_tensor`,
    /// `memref` and `unranked_memref`.
    TypeInterface(&'static str, &'static dyn TypeInterface),
    /// An interface of a dialect's attribute, which can be an enum.
    AttrInterface(&'static str, &'static dyn AttrInterface),
}

/// A reference to a [`Pattern`](crate::Pattern), or to a closure like one.
pub type AttachedPattern = &'static (dyn Fn(Op, &mut Rewriter<'_>) -> Option<()> + Sync);

impl Attachment {
    /// The full name of what it is attached to.
    pub fn target(&self) -> &'static str {
        match *self {
            Self::Trait(name, _)
            | Self::Interface(name, _)
            | Self::Pattern(name, _)
            | Self::TypeInterface(name, _)
            | Self::AttrInterface(name, _) => name,
        }
    }
}

/// A struct of functions or data that [`Type::interface`] finds by its type.
pub trait TypeInterface: Any + Sync {}

/// A struct of functions or data that [`Attr::interface`] finds by its type.
pub trait AttrInterface: Any + Sync {}

macro_rules! builtin_types {
    ($($kind:ident $name:literal,)*) => {
        /// The names of the builtin kinds of type.
        pub(crate) const BUILTIN_TYPES: &[&str] = &[$($name),*];

        fn name_of(kind: &TypeKind<'_>) -> Option<&'static str> {
            match kind {
                $(TypeKind::$kind { .. } => Some($name),)*
                TypeKind::Dialect(def, _) => Some(def.name),
                TypeKind::Opaque { .. } => None,
            }
        }
    };
}

builtin_types! {
    Integer "builtin.integer",
    Index "builtin.index",
    Float "builtin.float",
    None "builtin.none",
    Complex "builtin.complex",
    Tuple "builtin.tuple",
    Function "builtin.function",
    Vector "builtin.vector",
    Tensor "builtin.tensor",
    UnrankedTensor "builtin.unranked_tensor",
    MemRef "builtin.memref",
    UnrankedMemRef "builtin.unranked_memref",
}

impl Type {
    /// The implementation of an interface that is [attached](Attachment) to this kind of type.
    pub fn interface<I: TypeInterface>(self, cx: &Context) -> Option<&'static I> {
        cx.attachments().of_type(name_of(self.kind(cx))?)
    }
}

impl Attr {
    /// The implementation of an interface that is [attached](Attachment) to this kind of attribute.
    pub fn interface<I: AttrInterface>(self, cx: &Context) -> Option<&'static I> {
        let name = match *self.kind(cx) {
            AttrKind::Dialect(def, _) => def.name,
            AttrKind::Enum(def, _) => def.attr_name()?,
            _ => return None,
        };
        cx.attachments().of_attr(name)
    }
}
