//! Putting the uses of values in the order that they had.
//!
//! Reading leaves a value's uses with the last in the file first. For any other order, the file has
//! the place that each of those uses goes to.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::cursor::Cursor;
use super::ops::OpReader;
use crate::diagnostic::Result;
use crate::ir::{Use, Value};

type List<T> = SmallVec<[T; 8]>;

/// A value whose uses have an order of their own, and where that is in the file.
pub struct UseOrder<'a> {
    value: Value,
    input: Cursor<'a>,
}

impl OpReader<'_> {
    /// Steps over the orders of some of the `values`, which have just been defined.
    #[inline(never)]
    pub fn note_use_orders(&mut self, values: Range<usize>) -> Result {
        let (input, values) = (&mut self.decoder.input, &self.values[values]);
        let is_only = values.len() == 1;
        let mut earlier = SmallVec::<[bool; 16]>::from_elem(false, values.len());
        for _ in 0..if is_only { 1 } else { input.count()? } {
            let position = if is_only { 0 } else { input.index(values.len(), "value")? };
            if std::mem::replace(&mut earlier[position], true) {
                return Err(input.error("a value has two orders of uses"));
            }
            let value = self.ir.home().value(values[position]);
            self.use_orders.push(UseOrder { value, input: *input });
            (0..input.flagged()?.0).try_for_each(|_| input.number().map(drop))?;
        }
        Ok(())
    }

    /// Applies the orders that have been noted, but for the first `kept`.
    pub fn apply_use_orders(&mut self, kept: usize) -> Result {
        while self.use_orders.len() > kept
            && let Some(order) = self.use_orders.pop()
        {
            self.apply(order)?;
        }
        Ok(())
    }

    fn apply(&mut self, UseOrder { value, input }: UseOrder<'_>) -> Result {
        let uses: List<Use> = value.uses(self.ir).collect();
        let mut ordered: List<Option<Use>> = smallvec![None; uses.len()];
        for (place, &it) in places(input, uses.len())?.into_iter().zip(&uses) {
            ordered[place] = Some(it);
        }
        let ordered: Option<List<Use>> = ordered.into_iter().collect();
        self.link(value, &ordered.ok_or_else(|| input.error("an order leaves out a use"))?);
        Ok(())
    }

    /// Moves the uses of `stand_in` to `value`, in their order, and frees it.
    #[cold]
    pub fn take_over_uses(&mut self, stand_in: Value, value: Value) {
        self.link(value, &stand_in.uses(self.ir).collect::<List<_>>());
        self.ir.replace_stand_in(stand_in, value);
    }

    /// Makes `uses` the first of those of `value`.
    fn link(&mut self, value: Value, uses: &[Use]) {
        uses.iter().rev().for_each(|it| self.ir.set_operand(it.op, it.position, value));
    }
}

/// Reads the place of each of `uses`, or else pairs of a place and a use for those that move.
fn places(mut input: Cursor<'_>, uses: usize) -> Result<List<usize>> {
    let (start, (count, is_sparse)) = (input, input.flagged()?);
    if if is_sparse { count % 2 != 0 } else { count != uses as u64 } {
        return Err(start.error(format_args!("expected an order of {uses} uses")));
    }
    let mut places: List<usize> = (0..uses).collect();
    for next in 0..count as usize >> u8::from(is_sparse) {
        let place = input.index(uses, "use")?;
        places[if is_sparse { input.index(uses, "use")? } else { next }] = place;
    }
    Ok(places)
}
