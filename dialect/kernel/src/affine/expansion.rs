//! Computing affine expressions with the `arith` dialect.
//!
//! `arith` divides towards zero, so each division is corrected for a negative dividend. Divisors are
//! positive.

use smallvec::{SmallVec, smallvec};
use tessir_dialect_core::arith::{
    AddI, CmpI, DivSI, FloorDivSI, IntPredicate, MulI, Overflow, RemSI, Select, SubI,
};
use tessir_dialect_core::mixed::Mixed;
use tessir_engine::affine::{AffineExpr, AffineKind, AffineOp};
use tessir_engine::interfaces::Loop;
use tessir_engine::{Builder, Ir, Op, Value, Values};

use super::{DelinearizeIndex, LinearizeIndex};

fn constant(b: &mut Builder<'_>, number: i64) -> Value {
    Mixed::Static(number).to_value(b)
}

fn select(b: &mut Builder<'_>, condition: Value, chosen: Value, other: Value) -> Value {
    Select::build(b, condition, chosen, other).result(b)
}

fn sub(b: &mut Builder<'_>, lhs: Value, rhs: Value) -> Value {
    SubI::build(b, lhs, rhs).result(b)
}

fn add(b: &mut Builder<'_>, lhs: Value, rhs: Value, flags: Overflow) -> Value {
    AddI::build(b, lhs, rhs).set_overflow(b, flags).result(b)
}

fn mul(b: &mut Builder<'_>, lhs: Value, rhs: Value, flags: Overflow) -> Value {
    MulI::build(b, lhs, rhs).set_overflow(b, flags).result(b)
}

/// Makes the ops that compute `expr`, whose dimensions and symbols are these values.
pub fn expand(
    b: &mut Builder<'_>,
    expr: AffineExpr<'_>,
    dims: &[Value],
    symbols: &[Value],
) -> Value {
    let (mut pending, mut values): (SmallVec<[_; 8]>, _) =
        (smallvec![(expr, false)], Values::new());
    while let Some((expr, has_operands)) = pending.pop() {
        let value = match expr.kind() {
            AffineKind::Dim(at) => dims[at as usize],
            AffineKind::Symbol(at) => symbols[at as usize],
            AffineKind::Constant(number) => constant(b, number),
            AffineKind::Binary(_, lhs, rhs) if !has_operands => {
                pending.extend([(expr, true), (rhs, false), (lhs, false)]);
                continue;
            }
            AffineKind::Binary(op, ..) => {
                let (rhs, lhs) = values.pop().zip(values.pop()).expect("operands come first");
                expand_operator(b, op, lhs, rhs)
            }
        };
        values.push(value);
    }
    values[0]
}

fn expand_operator(b: &mut Builder<'_>, op: AffineOp, lhs: Value, rhs: Value) -> Value {
    match op {
        AffineOp::Add => add(b, lhs, rhs, Overflow::NONE),
        AffineOp::Mul => mul(b, lhs, rhs, Overflow::NSW),
        AffineOp::Mod => {
            let (remainder, zero) = (RemSI::build(b, lhs, rhs).result(b), constant(b, 0));
            make_positive(b, remainder, rhs, zero, Overflow::NONE)
        }
        // Below zero, `x floordiv d = -1 - (-1 - x) / d`.
        AffineOp::FloorDiv => {
            let (zero, minus_one) = (constant(b, 0), constant(b, -1));
            let is_negative = CmpI::build(b, lhs, zero, IntPredicate::Slt).result(b);
            let mirrored = sub(b, minus_one, lhs);
            let dividend = select(b, is_negative, mirrored, lhs);
            let quotient = DivSI::build(b, dividend, rhs).result(b);
            let mirrored = sub(b, minus_one, quotient);
            select(b, is_negative, mirrored, quotient)
        }
        // Above zero, `x ceildiv d = (x - 1) / d + 1`. Otherwise it is `-(-x / d)`.
        AffineOp::CeilDiv => {
            let (zero, one) = (constant(b, 0), constant(b, 1));
            let is_low = CmpI::build(b, lhs, zero, IntPredicate::Sle).result(b);
            let (negated, lowered) = (sub(b, zero, lhs), sub(b, lhs, one));
            let dividend = select(b, is_low, negated, lowered);
            let quotient = DivSI::build(b, dividend, rhs).result(b);
            let (negated, raised) = (sub(b, zero, quotient), add(b, quotient, one, Overflow::NONE));
            select(b, is_low, negated, raised)
        }
    }
}

fn make_positive(
    b: &mut Builder<'_>,
    remainder: Value,
    modulus: Value,
    zero: Value,
    flags: Overflow,
) -> Value {
    let is_negative = CmpI::build(b, remainder, zero, IntPredicate::Slt).result(b);
    let raised = add(b, remainder, modulus, flags);
    select(b, is_negative, raised, remainder)
}

/// The product of each tail of `extents`, the longest first.
fn strides(b: &mut Builder<'_>, extents: &[Mixed], flags: Overflow) -> Values {
    let (mut number, mut value, mut strides) = (1_i64, None, Values::new());
    for &extent in extents.iter().rev() {
        match extent {
            Mixed::Static(extent) => number = number.wrapping_mul(extent),
            Mixed::Dynamic(extent) => {
                value = Some(value.map_or(extent, |it| mul(b, it, extent, flags)))
            }
        }
        strides.push(match value {
            Some(value) if number == 1 => value,
            _ => {
                let number = constant(b, number);
                value.map_or(number, |value| mul(b, value, number, flags))
            }
        });
    }
    strides.reverse();
    strides
}

/// How many of the loops around `op`, from the inside out, `value` is defined outside.
fn invariant_depth(ir: &Ir, op: Op, value: Value) -> usize {
    let home = value.region(ir).and_then(|it| it.parent(ir));
    let outer = op.ancestors(ir).take_while(|&it| Some(it) != home);
    outer.filter(|it| it.interface::<Loop>(ir).is_some()).count()
}

impl DelinearizeIndex {
    /// Makes `arith` ops that compute the same, and gives their results.
    pub fn expand(self, b: &mut Builder<'_>) -> Values {
        let (linear, extents) = (self.linear(b), self.inner_extents(b));
        if extents.is_empty() {
            return Values::from_elem(linear, self.indices(b).len());
        }
        let (strides, zero) = (strides(b, &extents, Overflow::NSW | Overflow::NUW), constant(b, 0));
        let mut indices = Values::from_elem(FloorDivSI::build(b, linear, strides[0]).result(b), 1);
        for (at, &stride) in strides.iter().enumerate() {
            let remainder = RemSI::build(b, linear, stride).result(b);
            let rest = make_positive(b, remainder, stride, zero, Overflow::NSW);
            indices
                .push(strides.get(at + 1).map_or(rest, |&it| DivSI::build(b, rest, it).result(b)));
        }
        indices
    }
}

impl LinearizeIndex {
    /// Makes `arith` ops that compute the same, and gives their result.
    pub fn expand(self, b: &mut Builder<'_>) -> Value {
        let (indices, extents) = (self.indices(b).to_vec(), self.inner_extents(b));
        let flags = if self.is_disjoint(b) { Overflow::NSW | Overflow::NUW } else { Overflow::NSW };
        let (strides, mut terms) = (strides(b, &extents, flags), Vec::new());
        for (at, &index) in indices.iter().enumerate() {
            let term = strides.get(at).map_or(index, |&it| mul(b, index, it, Overflow::NSW));
            terms.push((invariant_depth(b, *self, index), term));
        }
        // What changes least often is added first, so that those sums can leave loops.
        terms.sort_by_key(|term| std::cmp::Reverse(term.0));
        let sum = terms.into_iter().map(|it| it.1).reduce(|sum, it| add(b, sum, it, Overflow::NSW));
        sum.unwrap_or_else(|| constant(b, 0))
    }
}
