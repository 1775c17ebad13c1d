//! What folds and patterns are given, and what they answer.

use std::ops::Deref;

use super::{Flags, OpDef, OpView};
use crate::attributes::Attr;
use crate::ir::{Builder, Ir, Op, Value};

/// What a pattern makes its changes through: a [`Builder`] just before the matched op, with that
/// op's location. The driver sees every change, so a pattern reports none.
pub type Rewriter<'a> = Builder<'a>;

/// A rewrite of one op. It returns `None` if it does not apply, and must then have changed
/// nothing; the `Option` lets it match with `?`.
pub type Pattern = fn(Op, &mut Rewriter<'_>) -> Option<()>;

/// What an op's result is equal to.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Folded {
    /// A value that exists.
    Value(Value),
    /// A constant.
    Constant(Attr),
    /// For an op with several results, one of the above for each.
    Each(Vec<Folded>),
}

impl From<Value> for Folded {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<Attr> for Folded {
    fn from(attr: Attr) -> Self {
        Self::Constant(attr)
    }
}

impl Folded {
    /// What each result is equal to.
    pub fn each(&self) -> &[Folded] {
        if let Self::Each(each) = self { each } else { std::slice::from_ref(self) }
    }
}

/// What a fold reads: the IR, to which it dereferences, and which operands are constant.
#[derive(Clone, Copy)]
pub struct Folder<'a> {
    ir: &'a Ir,
    assumed: Option<&'a dyn Fn(Value) -> Option<Attr>>,
    is_blind: bool,
}

impl<'a> Folder<'a> {
    /// A folder to which the constants are the results of constant ops.
    pub fn new(ir: &'a Ir) -> Self {
        Self { ir, assumed: None, is_blind: false }
    }

    /// A folder to which the constants are what an analysis says.
    pub fn assuming(ir: &'a Ir, constants: &'a dyn Fn(Value) -> Option<Attr>) -> Self {
        Self { ir, assumed: Some(constants), is_blind: false }
    }

    /// A folder that knows no constants, and asks what an op could do whatever it is given.
    pub fn blind(ir: &'a Ir) -> Self {
        Self { is_blind: true, ..Self::assuming(ir, &|_| None) }
    }

    /// Whether the folder is [`blind`](Self::blind). An op then rules out no edge by its attributes.
    pub fn is_blind(&self) -> bool {
        self.is_blind
    }

    /// The constant that `value` is known to be.
    #[cfg_attr(feature = "inline-more", inline(always))]
    pub fn constant(&self, value: Value) -> Option<Attr> {
        match self.assumed {
            None => value.constant(self.ir),
            Some(constants) => constants(value),
        }
    }

    /// What the results of `op` are equal to, by its own fold or by its traits.
    pub fn fold(&self, op: impl OpView) -> Option<Folded> {
        let op = op.into();
        let def = op.def(self);
        if def.has(Flags::CONSTANT) {
            return op.declared_attr(self, 0).map(Folded::Constant);
        }
        // Only a rewrite can make the cast that a general form may need.
        self.fold_unless_constant(op, def).filter(|folded| match *folded {
            Folded::Value(value) if def.has(Flags::GENERAL_FORM) => {
                value.ty(self) == op.result(self, 0).ty(self)
            }
            _ => true,
        })
    }

    /// The same for an op of the kind `def`, which is not that of a constant.
    #[inline(always)]
    pub(crate) fn fold_unless_constant(&self, op: Op, def: &OpDef) -> Option<Folded> {
        let own = def.fold.and_then(|fold| fold(op, self));
        own.or_else(|| {
            def.has_in(self, Flags::IDEMPOTENT | Flags::INVOLUTION).then(|| self.by_traits(op))?
        })
    }

    fn by_traits(&self, op: Op) -> Option<Folded> {
        let operand = op.operand(self, 0);
        if let Some(second) = op.operands(self).get(1) {
            return (second == operand && op.has(self, Flags::IDEMPOTENT))
                .then_some(operand.into());
        }
        let inner = operand.defining_op(self).filter(|inner| inner.def(self) == op.def(self))?;
        Some(if op.has(self, Flags::IDEMPOTENT) { operand } else { inner.operand(self, 0) }.into())
    }
}

impl Deref for Folder<'_> {
    type Target = Ir;

    #[inline(always)]
    fn deref(&self) -> &Ir {
        self.ir
    }
}
