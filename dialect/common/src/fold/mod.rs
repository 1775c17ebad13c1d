//! What the folds of every arithmetic dialect share.
//!
//! [`Int`](tessir_engine::number::Int) and [`Float`](tessir_engine::number::Float) have the
//! arithmetic. This module applies it to an op's constant operands, whether they are scalars,
//! splats or dense, and [`Known`] asks what an operand is. A fold is then a list of identities:
//!
//! ```text
//! if ir.is_zero(rhs) { return Some(lhs.into()); }
//! fold::ints(op, ir, Int::wrapping_add)
//! ```

mod division;
mod known;
mod lift;

use tessir_engine::{Attr, Folded, Ir, Type, Value};

pub use division::{SIGNED_DIVISION, UNSIGNED_DIVISION};
pub use known::Known;
pub use lift::{float, floats, int, ints, zip};

/// The narrowest that an `index` is on any target. Its constants have the widest, 64 bits.
pub const NARROW_INDEX: u32 = 32;

/// The zero of the type of `like`, unless that has a dynamic shape.
pub fn zero(ir: &Ir, like: Value) -> Option<Folded> {
    Attr::zero(ir, like.ty(ir)).map(Folded::Constant)
}

/// The constant of type `ty` whose elements are all `element`, unless it has a dynamic shape.
pub fn uniform(ir: &Ir, ty: Type, element: Attr) -> Option<Attr> {
    match ty.as_shaped(ir) {
        None => Some(element),
        Some(_) => ty.element_count(ir).map(|_| Attr::splat(ir, ty, element)),
    }
}
