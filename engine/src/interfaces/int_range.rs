//! Ops that can bound the integers that they compute.

use std::ops::Deref;

use crate::ir::{Ir, Op, Value};
use crate::number::IntRange;
use crate::ops::Interface;
use crate::types::Type;

/// The interface of an op that knows the ranges of its values from those of its operands. See
/// [`IntRanges`](crate::analysis::IntRanges). Constant ops need none.
///
/// A range of a vector or a tensor covers all its elements. It need not cover poison.
pub enum InferIntRange {
    /// The range of the result, given those of the two operands.
    Binary(fn(IntRange, IntRange) -> IntRange),
    /// The range of the result, given that of the operand and the width of the result.
    Cast(fn(IntRange, u32) -> IntRange),
    /// The range of a value, if one is known. The value is a result of the op, or an argument of one
    /// of its regions that no edge passes anything to, such as a loop's variable.
    Custom(fn(Op, Value, &Ranges<'_>) -> Option<IntRange>),
}

impl InferIntRange {
    /// The range of `value`, which `op` makes.
    pub fn infer(&self, op: Op, value: Value, ir: &Ranges<'_>) -> Option<IntRange> {
        let operand = |position| ir.range(op.operands(ir).get(position)?);
        match self {
            Self::Binary(infer) => Some(infer(operand(0)?, operand(1)?)),
            Self::Cast(infer) => Some(infer(operand(0)?, ir.width(value)?)),
            Self::Custom(infer) => infer(op, value, ir),
        }
    }
}

impl Interface for InferIntRange {
    fn has_checks(&self) -> bool {
        false
    }
}

/// What [`InferIntRange`] reads: the IR, to which it dereferences, and the ranges so far.
pub struct Ranges<'a> {
    ir: &'a Ir,
    index_width: u32,
    known: &'a dyn Fn(Value) -> Option<IntRange>,
}

impl<'a> Ranges<'a> {
    /// The ranges that are `known`, on a target whose indices have `index_width` bits.
    pub fn new(ir: &'a Ir, index_width: u32, known: &'a dyn Fn(Value) -> Option<IntRange>) -> Self {
        Self { ir, index_width, known }
    }

    /// The range of `value`, if it has a [width](Self::width). It is full if nothing is known.
    pub fn range(&self, value: Value) -> Option<IntRange> {
        (self.known)(value).or_else(|| self.width(value).map(IntRange::full))
    }

    /// The width of `value` or of its elements, if they are indices or integers of 1 to 64 bits.
    pub fn width(&self, value: Value) -> Option<u32> {
        let ty = value.ty(self);
        let element = if ty.is_memref(self) { ty } else { ty.element_or_self(self) };
        let width =
            if element == Type::INDEX { self.index_width } else { element.as_integer(self)?.0 };
        (1..=IntRange::MAX_WIDTH).contains(&width).then_some(width)
    }
}

impl Deref for Ranges<'_> {
    type Target = Ir;

    fn deref(&self) -> &Ir {
        self.ir
    }
}
