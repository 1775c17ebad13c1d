//! Typed views of ops.

use std::any::TypeId;
use std::marker::PhantomData;

use super::constraints::{AnyAttr, StringAttr};
use super::{Arity, AttrSpec, Flags, OpDef};
use crate::attributes::Attr;
use crate::ir::{Ir, Op};

/// A handle to an op that is known to be of some kind, or of some family of kinds.
/// [`Op::cast`] makes one. [`Op`] is the view of any op.
pub trait OpView: Copy + Into<Op> {
    /// Whether ops with this declaration have this view.
    fn matches(def: &OpDef) -> bool;

    /// The view of `op`, which the caller knows to match.
    fn wrap(op: Op) -> Self;
}

/// One kind of op.
pub trait OpKind {
    /// Its declaration.
    fn def() -> &'static OpDef;
}

/// Stands for every member in the view of a family of ops.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum AnyMember {}

/// Stands for one member in the view of a family of ops.
///
/// It has the traits that a view derives, so that hundreds of kinds need not derive them too.
pub type Only<Kind> = PhantomData<Kind>;

impl<Kind: OpKind> OpKind for Only<Kind> {
    #[inline(always)]
    fn def() -> &'static OpDef {
        Kind::def()
    }
}

/// What the view of a family is restricted to: [`Only`] one member, or [`AnyMember`].
pub trait Member: Copy {
    /// Whether `def` is this member of the family.
    fn is(def: &OpDef, family: TypeId) -> bool;
}

impl Member for AnyMember {
    #[inline(always)]
    fn is(def: &OpDef, family: TypeId) -> bool {
        def.family == Some(family)
    }
}

impl<Kind: OpKind + Copy> Member for Kind {
    #[inline(always)]
    fn is(def: &OpDef, _: TypeId) -> bool {
        def == Kind::def()
    }
}

impl OpView for Op {
    #[inline(always)]
    fn matches(_: &OpDef) -> bool {
        true
    }

    #[inline(always)]
    fn wrap(op: Op) -> Self {
        op
    }
}

/// An op of a kind that the context does not know. It can have anything in it, and is assumed
/// to do anything.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Unregistered(Op);

static UNREGISTERED: OpDef = {
    const ANY: &[super::ValueSpec] = &[super::ValueSpec {
        name: "values",
        arity: Arity::Variadic,
        constraint: &super::constraints::ANY,
    }];
    let mut def = OpDef::new("<unregistered>");
    (def.operands, def.results) = (ANY, ANY);
    // No attribute in text has an empty name, so none is taken for one of these two.
    def.attributes =
        const { &[AttrSpec::new::<StringAttr>("", true), AttrSpec::new::<AnyAttr>("", false)] };
    def.add_flags(Flags::UNREGISTERED);
    def
};

impl Unregistered {
    pub(crate) const NAME: usize = 0;
    pub(crate) const PROPERTIES: usize = 1;

    /// The op's full name.
    pub fn op_name(self, ir: &Ir) -> &[u8] {
        self.stored_attr(ir, Self::NAME).and_then(|name| name.as_bytes(ir)).unwrap_or_default()
    }

    /// What the text has between `<` and `>`.
    pub fn properties(self, ir: &Ir) -> Option<Attr> {
        self.stored_attr(ir, Self::PROPERTIES)
    }
}

impl OpKind for Unregistered {
    #[inline(always)]
    fn def() -> &'static OpDef {
        &UNREGISTERED
    }
}

crate::__view!([] Unregistered, |def| def == &UNREGISTERED, |op| Self(op));

/// Makes a wrapper of an `Op` a view.
#[doc(hidden)]
#[macro_export]
macro_rules! __view {
    ([$($generics:tt)*] $view:ty, |$def:ident| $matches:expr, |$op:ident| $wrapped:expr) => {
        impl<$($generics)*> $crate::OpView for $view {
            #[inline(always)]
            fn matches($def: &$crate::OpDef) -> bool {
                $matches
            }

            #[inline(always)]
            fn wrap($op: $crate::Op) -> Self {
                $wrapped
            }
        }

        impl<$($generics)*> ::std::ops::Deref for $view {
            type Target = $crate::Op;

            #[inline(always)]
            fn deref(&self) -> &$crate::Op {
                &self.0
            }
        }

        impl<$($generics)*> From<$view> for $crate::Op {
            #[inline(always)]
            fn from(view: $view) -> Self {
                view.0
            }
        }
    };
}
