//! Merging two integer ops that each have a constant operand.
//!
//! A flag that both ops have says that the exact result fits. The merged op has the same exact
//! result, and so keeps the flag, only if the merged constant did not itself wrap.

use tessir_engine::number::Int;
use tessir_engine::{Ir, Rewriter, Value};

use super::int_constant;
use crate::arith::{AddI, MulI, Overflow, SubI, Wrapping};
use tessir_dialect_common::fold::Known;

/// How an op combines a value `x` with a constant `c`.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `x + c`
    Plus,
    /// `x - c`
    Minus,
    /// `c - x`
    From,
}

/// A merged constant, and the flags that its computation did not violate.
struct Merged(Int, Overflow);

impl Merged {
    fn new((value, signed_wrap): (Int, bool), (_, unsigned_wrap): (Int, bool)) -> Self {
        let unless = |wraps, flag| if wraps { Overflow::NONE } else { flag };
        Self(value, unless(signed_wrap, Overflow::NSW) | unless(unsigned_wrap, Overflow::NUW))
    }

    fn sum(a: &Int, b: &Int) -> Self {
        Self::new(a.overflowing_sadd(b), a.overflowing_uadd(b))
    }

    fn difference(a: &Int, b: &Int) -> Self {
        Self::new(a.overflowing_ssub(b), a.overflowing_usub(b))
    }

    /// For `(a - b) - x`. If `a - b` borrows then so did the ops, whatever `x` is, so `nuw` stays.
    fn minuend(a: &Int, b: &Int) -> Self {
        let Self(value, flags) = Self::difference(a, b);
        Self(value, flags | Overflow::NUW)
    }
}

fn offset(op: Wrapping, ir: &Ir) -> Option<(Form, Value, Int)> {
    let (lhs, rhs) = (op.lhs(ir), op.rhs(ir));
    if op.is::<AddI>(ir) {
        Some((Form::Plus, lhs, ir.scalar_int(rhs)?))
    } else if !op.is::<SubI>(ir) {
        None
    } else if let Some(c) = ir.scalar_int(rhs) {
        Some((Form::Minus, lhs, c))
    } else {
        Some((Form::From, rhs, ir.scalar_int(lhs)?))
    }
}

/// `(x + a) + b = x + (a + b)`, and likewise wherever either op is a subtraction.
pub fn merge_offsets(op: Wrapping, rw: &mut Rewriter<'_>) -> Option<()> {
    use Form::{From, Minus, Plus};
    // This is quicker to rule out than the constants are to read.
    op.operands(rw).find_map(|it| it.defined_by::<Wrapping>(rw))?;
    let (outer_form, operand, b) = offset(op, rw)?;
    let inner = operand.defined_by::<Wrapping>(rw)?;
    let (inner_form, x, a) = offset(inner, rw)?;
    let (form, Merged(c, intact)) = match (inner_form, outer_form) {
        (Plus, Plus) => (Plus, Merged::sum(&a, &b)),
        (Plus, Minus) => (Plus, Merged::difference(&a, &b)),
        (Plus, From) => (From, Merged::minuend(&b, &a)),
        (Minus, Plus) | (From, From) => (Plus, Merged::difference(&b, &a)),
        (Minus, Minus) => (Minus, Merged::sum(&a, &b)),
        (Minus, From) | (From, Plus) => (From, Merged::sum(&a, &b)),
        (From, Minus) => (From, Merged::minuend(&a, &b)),
    };
    let c = int_constant(rw, x, &c);
    let merged = match form {
        Plus => AddI::build(rw, x, c).family(),
        Minus => SubI::build(rw, x, c).family(),
        From => SubI::build(rw, c, x).family(),
    };
    replace(rw, [op, inner], merged, intact)
}

/// `(x * a) * b = x * (a * b)`
pub fn merge_factors(op: MulI, rw: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.lhs(rw).defined_by::<MulI>(rw)?;
    let (x, a, b) = (inner.lhs(rw), rw.scalar_int(inner.rhs(rw))?, rw.scalar_int(op.rhs(rw))?);
    let Merged(c, intact) = Merged::new(a.overflowing_smul(&b), a.overflowing_umul(&b));
    let c = int_constant(rw, x, &c);
    let merged = MulI::build(rw, x, c);
    replace(rw, [op.family(), inner.family()], merged.family(), intact)
}

fn replace(
    rw: &mut Rewriter<'_>,
    [outer, inner]: [Wrapping; 2],
    merged: Wrapping,
    intact: Overflow,
) -> Option<()> {
    let flags = outer.overflow(rw) & inner.overflow(rw) & intact;
    if flags != Overflow::NONE {
        merged.set_overflow(rw, flags);
    }
    rw.replace_with(outer, merged);
    Some(())
}
