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
use std::sync::atomic::{AtomicU16, AtomicU32, AtomicUsize, Ordering};

use bumpalo_herd::{Herd, Member};
use hashbrown::{HashSet, HashTable};
use spin::mutex::{SpinMutex, SpinMutexGuard};
use spin::relax::Yield;

use super::Contents;
use super::id::{Id, Stamp};
use super::pages::{PAGE, Pages};

pub(super) const SHARDS: usize = 32;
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
    /// The first dictionary, array or location to be found through this attribute.
    pub parent: Link,
    /// Part of that one's hash, or 0. It rules out most others without a look at it.
    pub parent_tag: AtomicU16,
}

impl<K> Entry<K> {
    fn new(id: Id, (kind, contents): (K, Contents)) -> Self {
        let (partner, parent, parent_tag) = Default::default();
        Self { kind, contents, id, partner, parent, parent_tag }
    }
}

/// The keys of values that are stored and not yet in the index.
pub(crate) struct Staged {
    keys: Vec<Key>,
    /// Where each shard's keys start.
    starts: [usize; SHARDS + 1],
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

    /// Starts to bring an entry into the cache.
    pub fn prefetch(&self, id: Id) {
        self.entries.prefetch(id.index());
    }

    /// The number of values.
    pub fn len(&self) -> usize {
        let unused: usize = self.writers.iter().map(|writer| writer.lock().tickets.len()).sum();
        self.first.len() + self.tickets.load(Ordering::Relaxed) - unused
    }

    /// Whether the table is too large for the cache.
    pub fn is_large(&self) -> bool {
        self.first.len() + self.tickets.load(Ordering::Relaxed) > 1 << 14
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

    /// The first half of [`intern`](Self::intern) for each of `hashes`, whose position the closures
    /// are given. New values are stored, in order, but no one finds them until they are
    /// [published](Self::publish).
    pub fn stage(
        &self,
        hashes: &[u64],
        is_it: impl Fn(usize, &K) -> bool,
        make: impl Fn(usize, &Member<'a>) -> (K, Contents),
    ) -> (Vec<Id>, Staged) {
        let (order, mut known) = (by_shard(hashes), vec![None; hashes.len()]);
        self.visit_shards(hashes, &order, |shard, at| {
            known[at] = self.find(shard, hashes[at] as u32, |kind| is_it(at, kind));
        });
        let mut writer = self.writer();
        let mut store = |at| self.store_with(&mut writer, |bump| make(at, bump));
        let ids: Vec<_> =
            known.iter().enumerate().map(|(at, id)| id.unwrap_or_else(|| store(at))).collect();

        let (mut keys, mut starts) = (Vec::with_capacity(order.len()), [0; SHARDS + 1]);
        for at in order.into_iter().filter(|&at| known[at].is_none()) {
            keys.push(Key { hash: hashes[at] as u32, id: ids[at] });
            starts[shard_of(hashes[at]) + 1] += 1;
        }
        (0..SHARDS).for_each(|shard| starts[shard + 1] += starts[shard]);
        (ids, Staged { keys, starts })
    }

    /// Adds one shard's part of what has been staged to the index, while that shard stays in the
    /// cache. Returns each id whose value turned out to have one already, with that one.
    pub fn publish(&self, shard: usize, staged: &[Staged]) -> Vec<(Id, Id)>
    where
        K: PartialEq,
    {
        let parts = staged.iter().map(|it| &it.keys[it.starts[shard]..it.starts[shard + 1]]);
        let keys = parts.collect::<Vec<_>>().concat();
        let (shard, mut repeats) = (&mut self.shards[shard].lock(), Vec::new());
        shard.reserve(keys.len(), |key| spread(key.hash));
        for key in keys {
            let is_it = |kind: &K| self.get(key.id).is_some_and(|new| new.kind == *kind);
            match self.find(shard, key.hash, is_it) {
                Some(earlier) => repeats.push((key.id, earlier)),
                None => _ = add_key(shard, key.hash, key.id),
            }
        }
        repeats
    }

    /// Brings into the cache what interning values with these hashes would look at, and gives the
    /// ids that may be theirs.
    pub fn candidates(&self, hashes: &[u64]) -> Vec<Id> {
        let mut found = Vec::with_capacity(hashes.len());
        self.visit_shards(hashes, &by_shard(hashes), |shard, at| {
            let hash = hashes[at] as u32;
            found.extend(shard.find(spread(hash), |key| key.hash == hash).map(|key| key.id));
        });
        found
    }

    /// Does what [`intern`](Self::intern) does for each of `hashes`, whose position the closures are
    /// given, with one lock for each shard. This thread then finds most of them as recent.
    pub fn intern_all(
        &self,
        hashes: &[u64],
        is_it: impl Fn(usize, &K) -> bool,
        make: impl Fn(usize, &Member<'a>) -> (K, Contents),
    ) {
        self.visit_shards(hashes, &by_shard(hashes), |shard, at| {
            let known = self.find(shard, hashes[at] as u32, |kind| is_it(at, kind));
            let add = || add_key(shard, hashes[at] as u32, self.store(|bump| make(at, bump)));
            note_recent(hashes[at], known.unwrap_or_else(add));
        });
    }

    /// Visits each position in `order` with the shard of its hash. A lock makes the processor wait
    /// for all earlier loads, so many visits under one are several times quicker than one by one.
    fn visit_shards(
        &self,
        hashes: &[u64],
        order: &[usize],
        mut visit: impl FnMut(&mut HashTable<Key>, usize),
    ) {
        for group in order.chunk_by(|&a, &b| shard_of(hashes[a]) == shard_of(hashes[b])) {
            let shard = &mut self.shards[shard_of(hashes[group[0]])].lock();
            group.iter().for_each(|&at| visit(shard, at));
        }
    }

    #[inline(always)]
    fn find(&self, shard: &HashTable<Key>, hash: u32, is_it: impl Fn(&K) -> bool) -> Option<Id> {
        shard.find(spread(hash), |key| self.matches(key, hash, &is_it)).map(|key| key.id)
    }

    /// Gives an id to a value, and leaves it out of the index.
    pub fn store(&self, make: impl FnOnce(&Member<'a>) -> (K, Contents)) -> Id {
        self.store_with(&mut self.writer(), make)
    }

    fn writer(&self) -> SpinMutexGuard<'_, Writer<'a>, Yield> {
        self.writers[rayon_core::current_thread_index().unwrap_or(0) % WRITERS].lock()
    }

    fn store_with(
        &self,
        writer: &mut Writer<'a>,
        make: impl FnOnce(&Member<'a>) -> (K, Contents),
    ) -> Id {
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

/// The positions in `hashes`, sorted by shard.
fn by_shard(hashes: &[u64]) -> Vec<usize> {
    let (mut next, mut order) = ([0; SHARDS + 1], vec![0; hashes.len()]);
    hashes.iter().for_each(|&hash| next[shard_of(hash) + 1] += 1);
    (1..SHARDS).for_each(|shard| next[shard] += next[shard - 1]);
    for (at, &hash) in hashes.iter().enumerate() {
        order[next[shard_of(hash)]] = at;
        next[shard_of(hash)] += 1;
    }
    order
}
