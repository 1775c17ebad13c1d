//! Fetching the records of a large arena into the cache, before a walk comes to them.
//!
//! Ops lie in memory roughly in order, but a walk skips erased ones and jumps back and forth in
//! nested regions, and waits for memory at each jump. A plain loop over the same records does not
//! wait, since no step of it depends on the one before. It only reads, so a wrong guess costs only
//! time.

use std::ops::Range;

use super::{Arena, OpData, Slot};

/// How many nodes are fetched at a time. With all that they refer to, a core's cache holds many more.
const WINDOW: u32 = 1024;
/// After this many steps that were not in the last window, fetching starts anew.
const PATIENCE: u32 = 2 * WINDOW;
/// How many records say where the ones are that a window refers to.
const SAMPLE: usize = 16;
const CACHE_LINE: usize = 64;

/// Follows a walk, and fetches ahead of it while it goes forward through memory.
pub(crate) struct ReadAhead {
    /// The start of the last window. When the walk enters that, the next is due.
    last: Slot,
    steps: u32,
}

impl Default for ReadAhead {
    fn default() -> Self {
        Self { last: Slot::MAX / 2, steps: 0 }
    }
}

impl ReadAhead {
    /// Notes that the walk has come to `op`.
    #[inline(always)]
    pub fn visit(&mut self, op: OpData<'_>) {
        self.step(op.arena, op.slot);
    }

    #[inline(always)]
    pub(super) fn step(&mut self, arena: &Arena, slot: Slot) {
        self.steps += 1;
        if slot.wrapping_sub(self.last) < WINDOW || self.steps == PATIENCE {
            self.advance(arena, slot);
        }
    }

    #[inline(never)]
    fn advance(&mut self, arena: &Arena, slot: Slot) {
        self.last = if self.steps == PATIENCE { slot } else { self.last + WINDOW };
        self.steps = 0;
        arena.fetch(self.last..self.last + WINDOW);
    }
}

impl OpData<'_> {
    /// Fetches the ops from this one to `last`, if they are near each other.
    pub fn fetch_until(self, last: Self) {
        if std::ptr::eq(self.arena, last.arena) && last.slot.wrapping_sub(self.slot) < 8 * WINDOW {
            self.arena.fetch(self.slot..last.slot);
        }
    }
}

impl Arena {
    fn fetch(&self, slots: Range<Slot>) {
        if self.fits_cache() {
            return;
        }
        let share = slots.len() as f32 / self.slot_count() as f32;
        let nodes = sweep(self.nodes.onwards(0), slots.end, share, |it| it.extras);
        let operands = newest(nodes, |it| it.operands.start);
        sweep(self.operands.all(), operands, share, |it| it.target);
        let blocks = newest(nodes, |it| it.links.parent);
        let blocks = sweep(self.blocks.onwards(0), blocks, share, |it| it.first_use);
        sweep(self.regions.onwards(0), newest(blocks, |it| it.links.parent), share, |it| it.parent);
        let extras = newest(nodes, |it| it.extras);
        let extras = sweep(self.extras.all(), extras, share, |it| it.attrs.start);
        sweep(self.indices.all(), newest(extras, |it| it.regions.start), share, |&it| it);
        let successors = newest(extras, |it| it.successors.start);
        sweep(self.successors.all(), successors, share, |it| it.target);
    }
}

/// The highest index that the last of `records` refer to.
#[inline(always)]
fn newest<T>(records: &[T], index: impl Fn(&T) -> u32) -> u32 {
    records.iter().rev().take(SAMPLE).map(index).max().unwrap_or(0)
}

/// Reads a `field` in each cache line of a `share` of `table`, which ends at `end`, and gives that part.
#[inline(always)]
fn sweep<T>(table: &[T], end: u32, share: f32, field: impl Fn(&T) -> u32) -> &[T] {
    let (end, count) = (end as usize, (table.len() as f32 * share) as usize + 1);
    let part = &table[end.saturating_sub(count).min(table.len())..end.min(table.len())];
    let lines = part.iter().step_by((CACHE_LINE / size_of::<T>()).max(1));
    std::hint::black_box(lines.fold(0, |sum, it| sum ^ field(it)));
    part
}
