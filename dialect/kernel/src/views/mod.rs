//! What ops that view a part of a shaped value, or view it in another shape, have in common.
//!
//! Nothing here knows whether the value is a buffer or a tensor.

mod reassociation;
mod slice;

pub use reassociation::{Reassociation, ReassociationAttr};
pub use slice::{Dims, List, Slice, kept_dims};
use smallvec::SmallVec;
use tessir_dialect_core::arith::MulI;
use tessir_dialect_core::mixed::Mixed;
use tessir_engine::{Builder, DYNAMIC, Ir, Shape};

/// A list of indices in which each is a number or a value.
pub type MixedList = SmallVec<[Mixed; 4]>;

/// The numbers of `list`, with [`DYNAMIC`] for each value.
pub fn static_numbers(list: &[Mixed]) -> Shape {
    list.iter().map(|&it| if let Mixed::Static(number) = it { number } else { DYNAMIC }).collect()
}

/// Turns each value in `list` that is a constant of at least `least` into a number. Says whether
/// there was one.
pub fn embed_constants(ir: &Ir, list: &mut [Mixed], least: i64) -> bool {
    let mut changed = false;
    for item in list.iter_mut().filter(|it| matches!(it, Mixed::Dynamic(_))) {
        if let Some(number) = item.constant(ir).filter(|&it| it >= least && it != DYNAMIC) {
            (*item, changed) = (Mixed::Static(number), true);
        }
    }
    changed
}

/// The product of `sizes`, which makes ops only for those that are values.
pub fn product(b: &mut Builder<'_>, sizes: &[Mixed]) -> Mixed {
    let mut number = 1_i64;
    let mut factors = MixedList::new();
    for &size in sizes {
        match size {
            Mixed::Static(size) => number = number.saturating_mul(size),
            value => factors.push(value),
        }
    }
    if number != 1 || factors.is_empty() {
        factors.push(Mixed::Static(number));
    }
    factors[1..].iter().fold(factors[0], |total, factor| {
        let (total, factor) = (total.to_value(b), factor.to_value(b));
        Mixed::Dynamic(MulI::build(b, total, factor).result(b))
    })
}

/// `a + b`, which is [`DYNAMIC`] if either is or if it overflows.
pub fn static_sum(a: i64, b: i64) -> i64 {
    a.checked_add(b).filter(|_| a != DYNAMIC && b != DYNAMIC).unwrap_or(DYNAMIC)
}

/// `a * b`, which is zero if either is, and otherwise [`DYNAMIC`] if either is or if it overflows.
pub fn static_product(a: i64, b: i64) -> i64 {
    a.checked_mul(b).filter(|&it| it == 0 || a != DYNAMIC && b != DYNAMIC).unwrap_or(DYNAMIC)
}
