//! Short lists packed into one vector, and the use lists that are threaded through them.

use std::hint::select_unpredictable;
use std::ops::{Index, IndexMut};

use super::table::Table;

/// A list in a [`Pool`].
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub start: u32,
    pub len: u32,
}

impl Span {
    #[inline(always)]
    pub fn slots(self) -> std::ops::Range<u32> {
        self.start..self.start + self.len
    }

    /// The list's size class, and the room that every list of that class has.
    #[inline(always)]
    fn class(len: u32) -> (usize, u32) {
        let room = if len <= 4 { len } else { len.next_power_of_two() };
        (if len <= 4 { len } else { room.ilog2() + 2 } as usize, room)
    }
}

/// Many lists in one vector, with a free list for each size class. Slot 0 belongs to no list and
/// holds the default, so that index 0 can stand for "none".
#[derive(Clone, Default)]
pub(super) struct Pool<T> {
    items: Vec<T>,
    free: Vec<Vec<u32>>,
}

impl<T: Copy + Default> Pool<T> {
    pub fn new() -> Self {
        Self { items: vec![T::default()], free: Vec::new() }
    }

    /// Makes room for `count` more items.
    pub fn make_room(&mut self, count: usize) {
        self.items.reserve(count);
    }

    /// A list of `len` items, which the caller must fill.
    #[inline(always)]
    fn reserve(&mut self, len: usize) -> Span {
        if len == 0 {
            return Span::default();
        }
        let len = u32::try_from(len).expect("a list has fewer than 2^32 items");
        let (class, room) = Span::class(len);
        if let Some(start) = self.free.get_mut(class).and_then(Vec::pop) {
            return Span { start, len };
        }
        let end = self.items.len();
        if room <= 4 {
            // A fixed size takes a few wide stores and no loop.
            self.items.extend_from_slice(&[T::default(); 4]);
            self.items.truncate(end + room as usize);
        } else {
            self.items.resize(end + room as usize, T::default());
        }
        Span { start: u32::try_from(end).expect("a pool has fewer than 2^32 items"), len }
    }

    /// Adds a list of one item, and gives its slot.
    #[inline(always)]
    pub fn add_one(&mut self, item: T) -> u32 {
        if !self.free.is_empty() {
            return self.add_any(&[item]).start;
        }
        self.items.push(item);
        self.last_slot()
    }

    #[inline(always)]
    pub fn add(&mut self, items: &[T]) -> Span {
        match *items {
            [] => Span::default(),
            [item] => Span { start: self.add_one(item), len: 1 },
            _ => self.add_any(items),
        }
    }

    fn add_any(&mut self, items: &[T]) -> Span {
        let span = self.reserve(items.len());
        self[span].iter_mut().zip(items).for_each(|(slot, &item)| *slot = item);
        span
    }

    #[inline(always)]
    pub fn release(&mut self, span: Span) {
        let (class, _) = Span::class(span.len);
        match self.free.get_mut(class) {
            _ if span.len == 0 => {}
            Some(list) if list.len() < list.capacity() => list.push(span.start),
            _ => self.release_with_more_room(class, span.start),
        }
    }

    #[cold]
    fn release_with_more_room(&mut self, class: usize, start: u32) {
        self.free.resize_with(self.free.len().max(class + 1), Vec::new);
        // Where one list is freed, many are.
        self.free[class].reserve(64);
        self.free[class].push(start);
    }

    pub fn all(&self) -> &[T] {
        &self.items
    }

    /// The highest slot.
    pub fn last_slot(&self) -> u32 {
        u32::try_from(self.items.len()).expect("a pool has fewer than 2^32 items") - 1
    }

    /// Adds what `copy` makes of each item of `other`. Its free lists are lost.
    #[inline(always)]
    pub fn append(&mut self, other: &Self, copy: impl Fn(T) -> T) {
        self.items.extend(other.items[1..].iter().map(|&item| copy(item)));
        assert!(u32::try_from(self.items.len()).is_ok(), "a pool has fewer than 2^32 items");
    }

    /// The list cut or padded with defaults to `len` items. It moves if its size class changes.
    pub fn resize(&mut self, old: Span, len: usize) -> Span {
        let mut new = Span { start: old.start, len: len as u32 };
        let kept = old.len.min(new.len) as usize;
        if Span::class(old.len) != Span::class(new.len) {
            new = self.reserve(len);
            let from = old.start as usize;
            self.items.copy_within(from..from + kept, new.start as usize);
            self.release(old);
        }
        self[new][kept..].fill(T::default());
        new
    }

    pub fn push(&mut self, old: Span, item: T) -> Span {
        if old.len == 0 {
            return self.add(&[item]);
        }
        let new = self.resize(old, old.len as usize + 1);
        self[new.start + old.len] = item;
        new
    }
}

impl<T> Index<Span> for Pool<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, span: Span) -> &[T] {
        &self.items[span.start as usize..span.start as usize + span.len as usize]
    }
}

impl<T> IndexMut<Span> for Pool<T> {
    #[inline(always)]
    fn index_mut(&mut self, span: Span) -> &mut [T] {
        &mut self.items[span.start as usize..span.start as usize + span.len as usize]
    }
}

impl<T> Index<u32> for Pool<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, slot: u32) -> &T {
        &self.items[slot as usize]
    }
}

impl<T> IndexMut<u32> for Pool<T> {
    #[inline(always)]
    fn index_mut(&mut self, slot: u32) -> &mut T {
        &mut self.items[slot as usize]
    }
}

/// An op's reference to a value or a block, and its place in that target's list of uses.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub target: u32,
    pub owner: u32,
    pub previous: u32,
    pub next: u32,
}

/// A record that heads a list of uses. The newest use is first.
pub(super) trait Used {
    fn first_use(&mut self) -> &mut u32;
}

impl Pool<Edge> {
    /// A list of edges from `owner` to each of `targets`.
    #[inline(always)]
    pub fn connect(
        &mut self,
        table: &mut Table<impl Used>,
        owner: u32,
        targets: impl ExactSizeIterator<Item = u32>,
    ) -> Span {
        if self.free.is_empty() && targets.len() <= 4 {
            return self.connect_at_end(table, owner, targets);
        }
        let span = self.reserve(targets.len());
        span.slots().zip(targets).for_each(|(slot, target)| self.link(table, slot, owner, target));
        span
    }

    /// Does the same for a short list in a pool that has only ever grown, as most have.
    #[inline(always)]
    fn connect_at_end(
        &mut self,
        table: &mut Table<impl Used>,
        owner: u32,
        targets: impl ExactSizeIterator<Item = u32>,
    ) -> Span {
        let start =
            u32::try_from(self.items.len() + 4).expect("a pool has fewer than 2^32 items") - 4;
        let span = Span { start, len: targets.len() as u32 };
        for (target, slot) in targets.zip(start..) {
            let next = std::mem::replace(table[target].first_use(), slot);
            self[next].previous = slot;
            self.items.push(Edge { target, owner, previous: 0, next });
        }
        span
    }

    #[inline(always)]
    pub fn disconnect(&mut self, table: &mut Table<impl Used>, span: Span) {
        span.slots().for_each(|slot| _ = self.unlink(table, slot));
        self.release(span);
    }

    pub fn retarget(&mut self, table: &mut Table<impl Used>, slot: u32, target: u32) {
        self.unlink(table, slot);
        self.link(table, slot, self[slot].owner, target);
    }

    /// Makes the uses of `from` the newest of `to`, in the order that they have.
    pub fn transfer(&mut self, table: &mut Table<impl Used>, from: u32, to: u32) {
        let first = std::mem::take(table[from].first_use());
        let (mut last, mut slot) = (0, first);
        while slot != 0 {
            self[slot].target = to;
            (last, slot) = (slot, self[slot].next);
        }
        if first != 0 {
            let older = std::mem::replace(table[to].first_use(), first);
            (self[last].next, self[older].previous) = (older, last);
        }
    }

    /// The slots of the use list that starts at `first`.
    pub fn chain(&self, first: u32) -> impl Iterator<Item = u32> + Clone {
        let live = |slot: u32| (slot != 0).then_some(slot);
        std::iter::successors(live(first), move |&slot| live(self[slot].next))
    }

    /// Whether the use list that starts at `first` is short, and has no two owners.
    #[inline(always)]
    pub fn has_one_owner(&self, first: u32) -> bool {
        let (Edge { owner, mut next, .. }, mut steps) = (self[first], 0..64);
        while next != 0 && self[next].owner == owner && steps.next().is_some() {
            next = self[next].next;
        }
        next == 0
    }

    // Both of these write to slot 0 where a list ends, which saves a branch. Its `next` stays 0.

    #[inline(always)]
    pub fn link(&mut self, table: &mut Table<impl Used>, slot: u32, owner: u32, target: u32) {
        let next = std::mem::replace(table[target].first_use(), slot);
        self[slot] = Edge { target, owner, previous: 0, next };
        self[next].previous = slot;
    }

    /// Gives the edge's target, and the first of its remaining uses.
    #[inline(always)]
    pub fn unlink(&mut self, table: &mut Table<impl Used>, slot: u32) -> (u32, u32) {
        let Edge { target, previous, next, .. } = self[slot];
        let first = table[target].first_use();
        *first = select_unpredictable(previous == 0, next, *first);
        self[previous].next = select_unpredictable(previous == 0, 0, next);
        self[next].previous = previous;
        (target, *first)
    }
}
