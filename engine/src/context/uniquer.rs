//! A concurrent table that keeps one copy of each value and names it with a 32-bit id.
//!
//! Reading an id takes no lock. Interning first tries a small cache that belongs to the thread,
//! then locks one shard of the index. Each thread stores its values in pages and a bump arena of
//! its own, so that what is parsed together lies together. Ids depend on scheduling, so nothing may
//! be ordered by them.
//!
//! Nothing is ever removed. A sweep makes a new table, in which the survivors keep their ids and the
//! indices of the others are used again under a new stamp.

use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};

use bumpalo_herd::{Herd, Member};
use hashbrown::{HashSet, HashTable};
use spin::mutex::{SpinMutex, SpinMutexGuard};
use spin::relax::Yield;

use super::Contents;
use super::id::{Id, Stamp};
use super::pages::{PAGE, Pages};

const SHARDS: usize = 32;
const WRITERS: usize = 32;
const CACHE_SLOTS: usize = 4096;

thread_local! {
    /// The ids this thread interned lately, by hash. All tables share it: a hit counts only if
    /// the table being asked has an equal value under that id.
    static RECENT: [Cell<Option<Key>>; CACHE_SLOTS] = const { [const { Cell::new(None) }; _] };
}

/// An id with part of its value's hash, so that probing and growing touch no values.
#[derive(Clone, Copy)]
struct Key {
    hash: u32,
    id: Id,
}

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[inline(always)]
fn recent_slot(hash: u64) -> usize {
    (hash >> 40) as usize % CACHE_SLOTS
}

#[inline(always)]
fn note_recent(hash: u64, id: Id) -> Id {
    RECENT.with(|recent| recent[recent_slot(hash)].set(Some(Key { hash: hash as u32, id })));
    id
}

fn shard_of(hash: u64) -> usize {
    (hash >> 32) as usize % SHARDS
}

/// A lock on a cache line of its own. It is held briefly, and its release is a plain store, which
/// does not wait for the lines that were written under it to come from other cores.
#[derive(Default)]
#[repr(align(64))]
struct Lock<T>(SpinMutex<T, Yield>);

impl<T> Lock<T> {
    fn lock(&self) -> SpinMutexGuard<'_, T, Yield> {
        self.0.lock()
    }
}

/// An id that is set at most once.
#[derive(Default)]
pub(super) struct Link(AtomicU32);

impl Link {
    pub fn get(&self) -> Option<Id> {
        Id::from_bits(self.0.load(Ordering::Acquire))
    }

    /// Sets the link unless it is set, and returns what it holds.
    pub fn get_or_set(&self, id: Id) -> Id {
        let earlier = self.0.compare_exchange(0, id.bits(), Ordering::AcqRel, Ordering::Acquire);
        earlier.err().and_then(Id::from_bits).unwrap_or(id)
    }
}

/// A type or an attribute.
pub(super) struct Entry<K> {
    pub kind: K,
    pub contents: Contents,
    id: Id,
    /// The body of a type, or the flat reference to the symbol that a string names.
    pub partner: Link,
}

impl<K> Entry<K> {
    fn new(id: Id, (kind, contents): (K, Contents)) -> Self {
        Self { kind, contents, id, partner: Link::default() }
    }
}

/// Where one thread stores its values.
#[derive(Default)]
struct Writer<'a> {
    bump: Option<Member<'a>>,
    /// The tickets that it has taken and not used.
    tickets: Range<usize>,
}

pub(super) struct Uniquer<'a, K> {
    entries: Pages<Entry<K>>,
    /// The ids that the table started with.
    first: Box<[Id]>,
    /// The free indices below `bound`. A *ticket* counts through them, and then on from `bound`.
    gaps: Box<[u32]>,
    bound: usize,
    tickets: AtomicUsize,
    /// Swept ids that must not be given out again at the next turn of their stamp.
    swept: Box<[Id]>,
    shards: [Lock<HashTable<Key>>; SHARDS],
    writers: [Lock<Writer<'a>>; WRITERS],
    herd: &'a Herd,
    stamp: u32,
}

impl<'a, K> Uniquer<'a, K> {
    /// A table that starts with the values that `start` allocates, each after its id and hash.
    /// After a sweep, it takes the [`old_ids`](Self::old_ids) of the table that it follows.
    pub fn new(
        herd: &'a Herd,
        stamp: &Stamp,
        old_ids: Vec<Id>,
        start: impl FnOnce(&Member<'a>) -> Vec<(Id, u64, (K, Contents))>,
    ) -> Self {
        let (first, gaps, bound, tickets, swept, shards, writers) = Default::default();
        let (entries, stamp) = (Pages::new(), stamp.0);
        let mut table =
            Self { entries, first, gaps, bound, tickets, swept, shards, writers, herd, stamp };
        let values = start(table.writers[0].lock().bump.insert(herd.get()));
        table.first = values.iter().map(|value| value.0).collect();
        for (id, hash, value) in values {
            table.entries.set(id.index(), Entry::new(id, value));
            add_key(&mut table.shards[shard_of(hash)].lock(), hash as u32, id);
        }

        table.swept = old_ids.into_iter().filter(|&id| table.get(id).is_none()).collect();
        let barred = table.swept.iter().filter(|id| id.stamp() == stamp);
        let barred: HashSet<usize> = barred.map(|id| id.index()).collect();
        let taken = table.first.iter().map(|id| id.index()).chain(barred.iter().copied());
        table.bound = taken.max().map_or(0, |last| last + 1).next_multiple_of(PAGE);

        let is_gap = |index: &usize| table.entries.get(*index).is_none() && !barred.contains(index);
        table.gaps = (0..table.bound).filter(is_gap).map(|index| index as u32).collect();
        table
    }

    /// The ids, live or swept, that have another stamp than the table. Unlike the table's own,
    /// which has a whole round to wait, such a stamp can have its next turn at any sweep.
    pub fn old_ids(&self) -> Vec<Id> {
        let all = self.first.iter().chain(&self.swept).copied();
        all.filter(|id| id.stamp() != self.stamp).collect()
    }

    /// The entry with this id, or `None` if the id was swept or belongs to another table.
    #[inline(always)]
    pub fn get(&self, id: Id) -> Option<&Entry<K>> {
        self.entries.get(id.index()).filter(|entry| entry.id == id)
    }

    /// The number of values.
    pub fn len(&self) -> usize {
        let unused: usize = self.writers.iter().map(|writer| writer.lock().tickets.len()).sum();
        self.first.len() + self.tickets.load(Ordering::Relaxed) - unused
    }

    /// About how much memory the table and its payloads take.
    pub fn bytes(&self) -> usize {
        let beyond = self.tickets.load(Ordering::Relaxed).saturating_sub(self.gaps.len());
        let slots = (self.bound + beyond) * Pages::<Entry<K>>::SLOT_BYTES;
        let index = self.shards.iter().map(|shard| shard.lock().allocation_size());
        let payloads = self.writers.iter().filter_map(|writer| {
            writer.lock().bump.as_ref().map(|member| member.as_bump().allocated_bytes())
        });
        let ids = size_of_val(&*self.first) + size_of_val(&*self.gaps) + size_of_val(&*self.swept);
        size_of::<Self>() + slots + ids + index.chain(payloads).sum::<usize>()
    }

    #[inline(always)]
    fn matches(&self, key: &Key, hash: u32, is_it: impl Fn(&K) -> bool) -> bool {
        key.hash == hash && self.get(key.id).is_some_and(|entry| is_it(&entry.kind))
    }

    /// The id of the value that `is_it` recognizes, from `find` unless this thread asked lately.
    #[inline(always)]
    pub fn recent_or(&self, hash: u64, is_it: impl Fn(&K) -> bool, find: impl Fn() -> Id) -> Id {
        match RECENT.with(|recent| recent[recent_slot(hash)].get()) {
            Some(key) if self.matches(&key, hash as u32, is_it) => key.id,
            _ => note_recent(hash, find()),
        }
    }

    /// The id of the value that `is_it` recognizes, which `make` allocates if it is new.
    pub fn intern(
        &self,
        hash: u64,
        is_it: impl Fn(&K) -> bool,
        make: impl FnOnce(&Member<'a>) -> (K, Contents),
    ) -> Id {
        let shard = &mut self.shards[shard_of(hash)].lock();
        let known = self.find(shard, hash as u32, is_it);
        known.unwrap_or_else(|| add_key(shard, hash as u32, self.store(make)))
    }

    #[inline(always)]
    fn find(&self, shard: &HashTable<Key>, hash: u32, is_it: impl Fn(&K) -> bool) -> Option<Id> {
        shard.find(spread(hash), |key| self.matches(key, hash, &is_it)).map(|key| key.id)
    }

    /// Gives an id to a value, and leaves it out of the index.
    pub fn store(&self, make: impl FnOnce(&Member<'a>) -> (K, Contents)) -> Id {
        let thread = rayon_core::current_thread_index().unwrap_or(0);
        let writer = &mut *self.writers[thread % WRITERS].lock();
        let value = make(writer.bump.get_or_insert_with(|| self.herd.get()));
        if writer.tickets.is_empty() {
            writer.tickets = self.take_tickets();
        }
        let ticket = writer.tickets.start;
        writer.tickets.start += 1;
        let beyond = || self.bound + (ticket - self.gaps.len());
        let id =
            Id::new(self.gaps.get(ticket).map_or_else(beyond, |&gap| gap as usize), self.stamp);
        self.entries.set(id.index(), Entry::new(id, value));
        id
    }

    /// At most a page of tickets, which are a whole page once the gaps are filled.
    #[cold]
    fn take_tickets(&self) -> Range<usize> {
        let end = |start: usize| match start < self.gaps.len() {
            true => self.gaps.len().min(start + PAGE),
            false => start + PAGE,
        };
        let start = self.tickets.update(Ordering::Relaxed, Ordering::Relaxed, end);
        start..end(start)
    }
}

fn add_key(shard: &mut HashTable<Key>, hash: u32, id: Id) -> Id {
    shard.insert_unique(spread(hash), Key { hash, id }, |key| spread(key.hash));
    id
}
