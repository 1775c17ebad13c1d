//! What is known about the positions of `extract` and `insert`.

use tessir_dialect_core::mixed::Mixed;
use tessir_engine::{Ir, Shape, Value};

use crate::vector::{POISON_INDEX, Position, VectorType};
use tessir_dialect_common::fold::Known;

/// The indices of `position`, if each is static and none is poison.
pub(super) fn fixed(position: &[Mixed]) -> Option<Shape> {
    let number = |index: &Mixed| match *index {
        Mixed::Static(index) if index != POISON_INDEX => Some(index),
        _ => None,
    };
    position.iter().map(number).collect()
}

/// `position` in `vector` with the constants that are in bounds made static, if it has any.
pub(super) fn with_constants(ir: &Ir, mut position: Position, vector: Value) -> Option<Position> {
    let mut is_changed = false;
    for (index, &size) in position.iter_mut().zip(VectorType::of_value(ir, vector).shape) {
        if let Mixed::Dynamic(value) = *index
            && let Some(constant) = ir.scalar_int(value).and_then(|it| it.to_i64())
            && (POISON_INDEX..size).contains(&constant)
        {
            (*index, is_changed) = (Mixed::Static(constant), true);
        }
    }
    is_changed.then_some(position)
}
