//! What unrolling asks of loops.

use crate::ir::{Builder, Ir, Op, Value};
use crate::ops::Interface;

/// The interface of a loop that [carries values](super::CarriesValues), and whose one region is one
/// block. The first argument of that counts, the others are carried, and its terminator has only
/// their next values. The results are the last of those.
pub struct CountedLoop {
    /// How many times the body runs, if that is a constant.
    pub trip_count: fn(Op, &Ir) -> Option<u64>,
    /// Makes the value that the first argument has after this many trips.
    pub variable: fn(Op, u64, &mut Builder<'_>) -> Value,
}

/// The interface of a loop, or of the marker of its header, that can say how it wants to be treated.
pub struct UnrollHint {
    /// Whether the loop asks to be unrolled, or not to be. `None` leaves that open.
    pub wants_unrolling: fn(Op, &Ir) -> Option<bool>,
}

without_checks!(CountedLoop, UnrollHint);
