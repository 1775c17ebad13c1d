//! What the ops that return from a function share.

use tessir_engine::{Type, ValueRange};

/// The position of the first of `values` that lacks its `expected` type, its own type, and that one.
pub fn first_mismatch(values: ValueRange<'_>, expected: &[Type]) -> Option<(usize, [Type; 2])> {
    let pairs = values.types().zip(expected).map(|(own, &expected)| [own, expected]);
    pairs.enumerate().find(|(_, [own, expected])| own != expected)
}
