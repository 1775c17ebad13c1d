//! What a hook sees of an op if its answer is to be reused.

use std::fmt::Display;
use std::ops::{Deref, Range};

use super::OpDef;
use crate::attributes::{Attr, NamedAttr};
use crate::context::Context;
use crate::diagnostic::{Error, Result};
use crate::ir::{Ir, Op};
use crate::types::Type;

/// An op's kind, attributes and types: all that there is to it, other than where it is and what it
/// refers to. It dereferences to the [`Context`].
///
/// A large module has few outlines. A hook that is given only this runs once for each, where one
/// that is given the op runs for every op. Parts go by their declared names, as in traits.
///
/// ```
/// use tessir_engine::constraints::INTEGER;
/// use tessir_engine::{Outline, Result, define_ops};
///
/// define_ops! {
///     const OPS;
///
///     /// Extends an integer.
///     pub struct Widen = "toy.widen" {
///         operands: { input: INTEGER },
///         results: { output: INTEGER },
///         traits: [Pure],
///         verify_outline: verify_widen,
///     }
/// }
///
/// fn verify_widen(op: Outline) -> Result {
///     op.require(op.ty("input").width(&op) < op.ty("output").width(&op), "must widen")
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Outline<'a> {
    pub(crate) op: Op,
    ir: &'a Ir,
}

impl Op {
    /// The op's outline.
    #[track_caller]
    pub fn outline(self, ir: &Ir) -> Outline<'_> {
        Outline { op: self, ir }
    }
}

impl<'a> Outline<'a> {
    /// The context, for longer than the outline is borrowed.
    pub fn context(self) -> &'a Context {
        self.ir
    }

    /// The op's declaration.
    pub fn def(self) -> &'static OpDef {
        self.op.def(self.ir)
    }

    /// The types of all operands.
    pub fn operand_types(
        self,
    ) -> impl ExactSizeIterator<Item = Type> + DoubleEndedIterator + Clone {
        self.op.operands(self.ir).types()
    }

    /// Where the group at this position of the op's declaration is among all operands.
    pub fn operand_group(self, group: usize) -> Range<usize> {
        self.op.operand_group(self.ir, group).positions()
    }

    /// The types of all results.
    pub fn result_types(self) -> impl ExactSizeIterator<Item = Type> + DoubleEndedIterator + Clone {
        self.op.results(self.ir).types()
    }

    /// The types of the operands or results with this name.
    ///
    /// # Panics
    ///
    /// If the op declares none such.
    #[track_caller]
    pub fn types(
        self,
        name: &str,
    ) -> impl ExactSizeIterator<Item = Type> + DoubleEndedIterator + Clone + use<'a> {
        self.op.named_values(self.ir, name).expect("the op declares values with this name").types()
    }

    /// The type of the operand or result with this name, which the op must have.
    #[track_caller]
    pub fn ty(self, name: &str) -> Type {
        self.types(name).next().expect("the op has a value with this name")
    }

    /// The attribute with this name, declared or discardable.
    pub fn attr(self, name: &str) -> Option<Attr> {
        self.op.attr(self.ir, name)
    }

    /// The attribute at `slot` of the op's declaration, or its default.
    pub fn declared_attr(self, slot: usize) -> Option<Attr> {
        self.op.declared_attr(self.ir, slot)
    }

    /// The attributes that the op does not declare, sorted by name.
    pub fn discardable_attrs(self) -> &'a [NamedAttr] {
        self.op.discardable_attrs(self.ir)
    }

    /// See [`Op::error`].
    pub fn error(self, message: impl Display) -> Error {
        self.op.error(self.ir, message)
    }

    /// See [`Op::bare_error`].
    pub fn bare_error(self, message: impl Display) -> Error {
        self.op.bare_error(self.ir, message)
    }

    /// See [`Op::require`].
    pub fn require(self, holds: bool, message: impl Display) -> Result {
        self.op.require(self.ir, holds, message)
    }
}

impl Deref for Outline<'_> {
    type Target = Context;

    fn deref(&self) -> &Context {
        self.ir
    }
}
