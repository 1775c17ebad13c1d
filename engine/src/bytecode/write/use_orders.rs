//! Encoding the order of a value's uses, where it is not the one that reading gives: the last in the
//! text first.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::buffer::Buffer;
use crate::ir::{Components, Ir, Op, Value, ValueRange};

/// Encodes the orders of the uses of `values`, and says whether any needs one. `places` has the
/// order of the ops.
#[inline(always)]
pub fn encode(
    out: &mut Buffer<'_>,
    ir: &Ir,
    places: &Components<Op, u32>,
    values: ValueRange<'_>,
) -> bool {
    let has_several = |value: Value| value.uses(ir).nth(1).is_some();
    let is_needed = values.clone().any(|it| has_several(it) && !keys(ir, places, it).is_sorted());
    if is_needed {
        encode_all(out, ir, places, values);
    }
    is_needed
}

/// For each use of `value`, a key that sorts it as reading would.
#[inline(always)]
fn keys(
    ir: &Ir,
    places: &Components<Op, u32>,
    value: Value,
) -> impl Iterator<Item = Reverse<(Option<u32>, usize)>> {
    value.uses(ir).map(|it| Reverse((places.get(it.op).copied(), it.position)))
}

#[inline(never)]
fn encode_all(out: &mut Buffer<'_>, ir: &Ir, places: &Components<Op, u32>, values: ValueRange<'_>) {
    let is_only = values.len() == 1;
    let disordered = values.enumerate().filter(|&(_, value)| !keys(ir, places, value).is_sorted());
    let disordered: SmallVec<[_; 4]> = disordered.collect();
    if !is_only {
        out.count(disordered.len());
    }
    for (position, value) in disordered {
        if !is_only {
            out.count(position);
        }
        // An op that is in no block has no place, and is not written.
        let written = keys(ir, places, value).filter(|Reverse((place, _))| place.is_some());
        let mut uses: SmallVec<[_; 8]> = written.zip(0..).collect();
        uses.sort();
        // The flag for a list of only the uses that move stays clear. MLIR 22 misreads those.
        out.flagged(uses.len(), false);
        uses.into_iter().for_each(|(_, place)| out.count(place));
    }
}
