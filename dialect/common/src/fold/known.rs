//! Asking what constant a value is.

use tessir_engine::number::{Float, Int};
use tessir_engine::{Attr, AttrKind, Bits, Context, Folder, Ir, Value};

use crate::ub;

/// Questions about constants, for folds and patterns alike. A splat counts as its element.
pub trait Known {
    /// The constant that `value` is, and the context to read it in.
    fn lookup(&self, value: Value) -> Option<(Attr, &Context)>;

    /// The integer that `value`, or each of its elements, is.
    #[inline(always)]
    fn int(&self, value: Value) -> Option<Int> {
        let (attr, cx) = self.lookup(value)?;
        int_element(cx, attr)
    }

    /// The float that `value`, or each of its elements, is.
    #[inline(always)]
    fn float(&self, value: Value) -> Option<Float> {
        let (attr, cx) = self.lookup(value)?;
        float_element(cx, attr)
    }

    /// The integer that `value` is, if it is no vector or tensor.
    #[inline(always)]
    fn scalar_int(&self, value: Value) -> Option<Int> {
        let (attr, cx) = self.lookup(value)?;
        attr.as_integer(cx)
    }

    /// Whether all bits of each element are 0.
    #[inline(always)]
    fn is_zero(&self, value: Value) -> bool {
        self.lookup(value).is_some_and(|(attr, cx)| has_bits(cx, attr, 0))
    }

    /// Whether each element is the integer 1.
    #[inline(always)]
    fn is_one(&self, value: Value) -> bool {
        self.lookup(value).is_some_and(|(attr, cx)| has_bits(cx, attr, 1))
    }

    /// Whether all bits of each element are 1.
    #[inline(always)]
    fn is_all_ones(&self, value: Value) -> bool {
        self.int(value).is_some_and(|it| it.is_all_ones())
    }

    /// Whether it is the constant poison.
    #[inline(always)]
    fn is_poison(&self, value: Value) -> bool {
        self.lookup(value).is_some_and(|(attr, cx)| ub::is_poison(cx, attr))
    }
}

// Most values are not constants. Only finding that out is inlined into each fold.

#[inline(never)]
fn has_bits(cx: &Context, attr: Attr, bits: u64) -> bool {
    match *attr.kind(cx) {
        AttrKind::Integer(_, Bits::Word(word)) => word == bits,
        _ => int_element(cx, attr).is_some_and(|it| it.to_u64() == Some(bits)),
    }
}

#[inline(never)]
fn int_element(cx: &Context, attr: Attr) -> Option<Int> {
    element(cx, attr)?.as_integer(cx)
}

#[inline(never)]
fn float_element(cx: &Context, attr: Attr) -> Option<Float> {
    element(cx, attr)?.as_float(cx)
}

/// A scalar itself, or the element of a splat.
#[inline(always)]
fn element(cx: &Context, attr: Attr) -> Option<Attr> {
    match attr.kind(cx) {
        AttrKind::Integer(..) | AttrKind::Float(..) => Some(attr),
        _ => attr.as_dense(cx)?.splat_value(),
    }
}

impl Known for Ir {
    #[inline(always)]
    fn lookup(&self, value: Value) -> Option<(Attr, &Context)> {
        Some((value.constant(self)?, self))
    }
}

impl Known for Folder<'_> {
    #[inline(always)]
    fn lookup(&self, value: Value) -> Option<(Attr, &Context)> {
        Some((self.constant(value)?, self))
    }
}
