//! Rules for `reduction`.

use tessir_engine::{Rewriter, Shape};

use crate::vector::{Extract, Reduction, VectorType};

/// Reducing one element gives it, combined with the accumulator if there is one.
pub fn of_one_element(op: Reduction, rw: &mut Rewriter<'_>) -> Option<()> {
    let ty = VectorType::of_value(rw, op.vector(rw));
    let (element, position) = (ty.element, Shape::from_elem(0, ty.rank()));
    let has_arithmetic = element.is_signless_integer(rw) || !element.is_integer(rw);
    if !ty.is_fixed() || ty.count() != 1 || !has_arithmetic {
        return None;
    }
    let only = Extract::build(rw, element, op.vector(rw), &[], position).result(rw);
    let result = op.acc(rw).map_or(only, |acc| op.combine(rw, only, acc));
    rw.replace(op, &[result]);
    Some(())
}
