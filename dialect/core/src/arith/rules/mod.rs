//! The folds and patterns, by topic.
//!
//! Each keeps the result for all operands, or gives some value where there was poison or undefined
//! behaviour. The driver moves a commutative op's constant to the right, so none looks on the left.

pub(super) mod additive;
pub(super) mod bitwise;
pub(super) mod comparisons;
pub(super) mod extended;
pub(super) mod float_casts;
pub(super) mod floats;
pub(super) mod int_casts;
pub(super) mod multiplicative;
pub(super) mod ranges;
pub(super) mod reassociation;
pub(super) mod selection;

use tessir_engine::number::Int;
use tessir_engine::{Attr, Ir, Op, OpDef, OpView, Rewriter, Type, Value};

use super::{Constant, Extension, XOrI};
use tessir_dialect_common::fold::Known;

/// The two operands of the `T` that defines `value`.
#[inline(always)]
fn operands_of<T: OpView>(ir: &Ir, value: Value) -> Option<(Value, Value)> {
    let op: Op = value.defined_by::<T>(ir)?.into();
    Some((op.operand(ir, 0), op.operand(ir, 1)))
}

/// The other of a pair, if `one` is in it.
fn other_than(one: Value, (a, b): (Value, Value)) -> Option<Value> {
    if b == one { Some(a) } else { (a == one).then_some(b) }
}

/// `x`, if `value` is `~x`.
fn complemented(ir: &Ir, value: Value) -> Option<Value> {
    operands_of::<XOrI>(ir, value).filter(|&(_, mask)| ir.is_all_ones(mask)).map(|(x, _)| x)
}

/// The ops that define `lhs` and `rhs`, if they extend the same way from the same type.
fn extended_alike(ir: &Ir, lhs: Value, rhs: Value) -> Option<(Extension, Extension)> {
    let (a, b) = (lhs.defined_by::<Extension>(ir)?, rhs.defined_by::<Extension>(ir)?);
    (a.def(ir) == b.def(ir) && a.input(ir).ty(ir) == b.input(ir).ty(ir)).then_some((a, b))
}

/// The width of the elements of `value`, with `index` as wide as its constants.
fn width_of(ir: &Ir, value: Value) -> u32 {
    value.ty(ir).element_or_self(ir).width(ir).expect("arithmetic is on numbers")
}

fn constant(rw: &mut Rewriter<'_>, value: Attr) -> Value {
    Constant::build(rw, value).result(rw)
}

/// A scalar constant of the type of `like`.
fn int_constant(rw: &mut Rewriter<'_>, like: Value, value: &Int) -> Value {
    let value = Attr::integer(rw, like.ty(rw), value);
    constant(rw, value)
}

/// Builds an op without attributes, of a kind that is known only when the pattern runs.
fn build(rw: &mut Rewriter<'_>, def: &'static OpDef, operands: &[Value], ty: Type) -> Value {
    let mut state = rw.state(def);
    state.operands.extend_from_slice(operands);
    state.result_types.push(ty);
    rw.create(&state).result(rw, 0)
}
