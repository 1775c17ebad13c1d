//! The rules that compare the widths of numbers.

use super::rule::NUMBERS;
use super::{Check, Id, Instance, Shape, Types};
use crate::opcode as op;

pub(super) fn check_resize(it: &impl Instance) -> Check {
    let (from, to) = (it.input(0), it.result());
    // A cooperative matrix can change just its use, and a float just its encoding.
    let is_exempt = to.count == 0 || from.is_encoded || to.is_encoded;
    require!(is_exempt || from.width != to.width, "needs a result of another width");
    Ok(())
}

/// Whether `shape` is a pointer, or a vector of them.
fn is_address<I: Instance>(it: &I, shape: &Shape<Id<I>>) -> bool {
    it.types().shape(shape.component()).is_pointer()
}

pub(super) fn check_address<I: Instance>(it: &I, pointer: Shape<Id<I>>) -> Check {
    require!(is_address(it, &pointer), "converts between a pointer and an integer");
    Ok(())
}

pub(super) fn check_bitcast(it: &impl Instance) -> Check {
    let (from, to) = (it.input(0), it.result());
    for (shape, other, role) in [(&to, &from, "its result"), (&from, &to, "its operand")] {
        if !is_address(it, shape) {
            NUMBERS.or_cooperative().check(shape, role)?;
            let is_integer = shape.scalar == op::TypeInt;
            require!(
                is_integer || !is_address(it, other),
                "can cast a pointer only to or from integers"
            );
        }
    }
    let [from, to] = [from, to].map(|shape| u64::from(shape.width) * u64::from(shape.count));
    require!(from == to || from == 0 || to == 0, "cannot cast {from} bits to {to}");
    Ok(())
}

pub(super) fn check_integer_dot(it: &impl Instance) -> Check {
    let second = it.input(1);
    if !second.is_vector() {
        let format = if it.opcode() < op::SDotAccSat { 2 } else { 3 };
        require!(
            second.width == 32 && it.len() > format,
            "needs 32 bits and a format to pack them"
        );
        return Ok(());
    }
    require!(it.result().width >= second.width, "needs a result as wide as a component");
    let is_signed = matches!(it.opcode(), op::SDot | op::SDotAccSat);
    require!(is_signed || second.is_unsigned(), "needs a second vector without a sign");
    Ok(())
}
