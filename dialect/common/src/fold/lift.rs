//! Applying a function of numbers to constants: scalars, splats and dense elements.
//!
//! A splat is computed once, whatever its shape. If an operand is poison, so is the result. If the
//! function gives `None` for any element, nothing is folded.

use tessir_engine::number::{Float, Int};
use tessir_engine::{Attr, Context, Dense, Folded, Folder, Op, Type};

use crate::ub;

/// Folds an op of one integer.
#[inline(always)]
pub fn int<R: Outcome>(
    op: impl Into<Op>,
    ir: &Folder<'_>,
    f: impl Fn(&Int) -> R,
) -> Option<Folded> {
    unary(op.into(), ir, f)
}

/// Folds an op of two integers.
#[inline(always)]
pub fn ints<R: Outcome>(
    op: impl Into<Op>,
    ir: &Folder<'_>,
    f: impl Fn(&Int, &Int) -> R,
) -> Option<Folded> {
    binary(op.into(), ir, f)
}

/// Folds an op of one float.
#[inline(always)]
pub fn float<R: Outcome>(
    op: impl Into<Op>,
    ir: &Folder<'_>,
    f: impl Fn(Float) -> R,
) -> Option<Folded> {
    unary(op.into(), ir, |&a| f(a))
}

/// Folds an op of two floats.
#[inline(always)]
pub fn floats<R: Outcome>(
    op: impl Into<Op>,
    ir: &Folder<'_>,
    f: impl Fn(Float, Float) -> R,
) -> Option<Folded> {
    binary(op.into(), ir, |&a, &b| f(a, b))
}

#[inline(always)]
fn unary<N: Number, R: Outcome>(op: Op, ir: &Folder<'_>, f: impl Fn(&N) -> R) -> Option<Folded> {
    let operand = ir.constant(op.operand(ir, 0))?;
    fold_pair(op, ir, [operand; 2], &|a, _| f(a).number())
}

#[inline(always)]
fn binary<N: Number, R: Outcome>(
    op: Op,
    ir: &Folder<'_>,
    f: impl Fn(&N, &N) -> R,
) -> Option<Folded> {
    match [ir.constant(op.operand(ir, 0)), ir.constant(op.operand(ir, 1))] {
        [Some(lhs), Some(rhs)] => fold_pair(op, ir, [lhs, rhs], &|a, b| f(a, b).number()),
        [lhs, rhs] => lhs.or(rhs).filter(|&only| ub::is_poison(ir, only)).map(Folded::Constant),
    }
}

/// A function of two numbers. It goes by reference, so that the code that applies it is compiled
/// for each kind of number and not for each fold.
type Lifted<'a, N, R> = &'a dyn Fn(&N, &N) -> Option<R>;

#[inline(never)]
fn fold_pair<N: Number, R: Number>(
    op: Op,
    ir: &Folder<'_>,
    [lhs, rhs]: [Attr; 2],
    f: Lifted<'_, N, R>,
) -> Option<Folded> {
    zip_numbers(ir, lhs, rhs, op.result(ir, 0).ty(ir), f).map(Folded::Constant)
}

/// The constant of type `ty` that has `f` of each pair of elements of `lhs` and `rhs`.
pub fn zip<N: Number, R: Outcome>(
    cx: &Context,
    lhs: Attr,
    rhs: Attr,
    ty: Type,
    f: impl Fn(&N, &N) -> R,
) -> Option<Attr> {
    zip_numbers(cx, lhs, rhs, ty, &|a, b| f(a, b).number())
}

#[inline(never)]
fn zip_numbers<N: Number, R: Number>(
    cx: &Context,
    lhs: Attr,
    rhs: Attr,
    ty: Type,
    f: Lifted<'_, N, R>,
) -> Option<Attr> {
    match (N::read(cx, lhs), N::read(cx, rhs)) {
        (Some(a), Some(b)) => Some(f(&a, &b)?.to_attr(cx, ty)),
        _ => zip_elements(cx, lhs, rhs, ty, f),
    }
}

#[cold]
fn zip_elements<N: Number, R: Number>(
    cx: &Context,
    lhs: Attr,
    rhs: Attr,
    ty: Type,
    f: Lifted<'_, N, R>,
) -> Option<Attr> {
    if let Some(poison) = [lhs, rhs].into_iter().find(|&it| ub::is_poison(cx, it)) {
        return Some(poison);
    }
    let has_shape = |dense: &Dense<'_>| dense.ty().shape(cx) == ty.shape(cx);
    let (lhs, rhs) = (lhs.as_dense(cx).filter(has_shape)?, rhs.as_dense(cx).filter(has_shape)?);
    if let (Some(a), Some(b)) = (lhs.splat_value(), rhs.splat_value()) {
        let element = f(&N::read(cx, a)?, &N::read(cx, b)?)?;
        return Some(Attr::splat(cx, ty, element.to_attr(cx, ty.element_or_self(cx))));
    }
    let elements = N::elements(lhs)?.zip(N::elements(rhs)?).map(|(a, b)| f(&a, &b));
    Some(R::to_dense(cx, ty, elements.collect::<Option<_>>()?))
}

/// What a constant's elements are read as.
pub trait Number: Sized {
    fn read(cx: &Context, attr: Attr) -> Option<Self>;
    fn elements(dense: Dense<'_>) -> Option<impl Iterator<Item = Self>>;
    fn to_attr(&self, cx: &Context, ty: Type) -> Attr;
    fn to_dense(cx: &Context, ty: Type, elements: Vec<Self>) -> Attr;
}

impl Number for Int {
    fn read(cx: &Context, attr: Attr) -> Option<Self> {
        attr.as_integer(cx)
    }

    fn elements(dense: Dense<'_>) -> Option<impl Iterator<Item = Self>> {
        dense.ints()
    }

    fn to_attr(&self, cx: &Context, ty: Type) -> Attr {
        Attr::integer(cx, ty, self)
    }

    fn to_dense(cx: &Context, ty: Type, elements: Vec<Self>) -> Attr {
        Attr::dense_ints(cx, ty, elements)
    }
}

impl Number for Float {
    fn read(cx: &Context, attr: Attr) -> Option<Self> {
        attr.as_float(cx)
    }

    fn elements(dense: Dense<'_>) -> Option<impl Iterator<Item = Self>> {
        dense.floats()
    }

    fn to_attr(&self, cx: &Context, _: Type) -> Attr {
        Attr::float(cx, *self)
    }

    fn to_dense(cx: &Context, ty: Type, elements: Vec<Self>) -> Attr {
        Attr::dense_floats(cx, ty, elements)
    }
}

/// What a lifted function can give: a number, a `bool`, or an `Option` of either.
pub trait Outcome {
    type Number: Number;

    fn number(self) -> Option<Self::Number>;
}

impl<N: Number> Outcome for N {
    type Number = N;

    fn number(self) -> Option<N> {
        Some(self)
    }
}

impl Outcome for bool {
    type Number = Int;

    fn number(self) -> Option<Int> {
        Some(Int::from_bool(self))
    }
}

impl<R: Outcome> Outcome for Option<R> {
    type Number = R::Number;

    fn number(self) -> Option<R::Number> {
        self?.number()
    }
}
