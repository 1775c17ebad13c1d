//! A concurrent table that keeps one copy of each value and names it with a 32-bit id.
//!
//! Reading an id takes no lock. Interning first tries a small cache that belongs to the thread,
//! then locks one shard of the index. Ids depend on scheduling, so nothing may be ordered by them.
//!
//! Nothing is ever removed. A sweep makes a new table, in which the survivors keep their ids and the
//! indices of the others are used again under a new stamp.

use std::cell::Cell;
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use bumpalo_herd::{Herd, Member};
use hashbrown::{HashSet, HashTable};

const STAMP_BITS: u32 = 6;
const SHARDS: usize = 32;
const CACHE_SLOTS: usize = 2048;

/// A 26-bit index, and a 6-bit stamp that tells apart contexts, and the times between sweeps.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Id(NonZeroU32);

impl Id {
    /// The stamp of the values that every context starts with.
    const UNIVERSAL: u32 = (1 << STAMP_BITS) - 1;

    const fn new(index: usize, stamp: u32) -> Self {
        assert!(index < 1 << (32 - STAMP_BITS), "a context holds at most 2^26 types or attributes");
        Self::from_bits((index as u32) << STAMP_BITS | stamp).expect("index 0 is universal")
    }

    /// The id of the `index`th value that every context starts with.
    pub const fn universal(index: usize) -> Self {
        Self::new(index, Self::UNIVERSAL)
    }

    #[inline]
    pub const fn index(self) -> usize {
        (self.0.get() >> STAMP_BITS) as usize
    }

    /// Whether the id is valid in every context.
    #[inline]
    pub const fn is_universal(self) -> bool {
        self.stamp() == Self::UNIVERSAL
    }

    #[inline]
    const fn stamp(self) -> u32 {
        self.0.get() & Self::UNIVERSAL
    }

    #[inline]
    pub const fn bits(self) -> u32 {
        self.0.get()
    }

    #[inline]
    pub const fn from_bits(bits: u32) -> Option<Self> {
        match NonZeroU32::new(bits) {
            Some(bits) => Some(Self(bits)),
            None => None,
        }
    }
}

/// A context's claim on a stamp. Up to 63 live contexts all have different ones.
pub(super) struct Stamp(u32);

/// For each stamp, how many live contexts have it and how many ever did.
static CLAIMS: Mutex<[(u32, u64); Id::UNIVERSAL as usize]> = Mutex::new([(0, 0); _]);

impl Stamp {
    /// The stamp for a new context.
    pub fn claim() -> Self {
        Self::claim_least(|_, claims| claims)
    }

    /// The stamp to go on with after a sweep. They are taken in turn, so that one comes back as
    /// late as it can.
    pub fn claim_next(&self) -> Self {
        let turn = |stamp| (stamp + Id::UNIVERSAL - self.0 - 1) % Id::UNIVERSAL;
        Self::claim_least(|stamp, (live, _)| (stamp == self.0, live, turn(stamp)))
    }

    fn claim_least<K: Ord>(key: impl Fn(u32, (u32, u64)) -> K) -> Self {
        let mut claims = CLAIMS.lock().unwrap_or_else(PoisonError::into_inner);
        let stamps = 0..claims.len();
        let stamp = stamps.min_by_key(|&stamp| key(stamp as u32, claims[stamp])).unwrap_or(0);
        claims[stamp].0 += 1;
        claims[stamp].1 += 1;
        Self(stamp as u32)
    }
}

impl Drop for Stamp {
    fn drop(&mut self) {
        CLAIMS.lock().unwrap_or_else(PoisonError::into_inner)[self.0 as usize].0 -= 1;
    }
}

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

fn shard_of(hash: u64) -> usize {
    (hash >> 32) as usize % SHARDS
}

/// A lock on a cache line of its own.
#[derive(Default)]
#[repr(align(64))]
struct Lock<T>(Mutex<T>);

impl<T> Lock<T> {
    #[inline]
    fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Uniquer<'a, T> {
    /// The values that the table started with, and the gaps between them.
    first: Box<[OnceLock<(Id, T)>]>,
    /// The indices of those gaps, and how many of them are filled.
    gaps: Box<[u32]>,
    filled: AtomicUsize,
    /// The values whose indices come after those of `first`.
    rest: boxcar::Vec<(Id, T)>,
    /// Swept ids that must not be given out again at the next turn of their stamp.
    swept: Box<[Id]>,
    shards: [Lock<HashTable<Key>>; SHARDS],
    /// By thread and not by shard, so that what is parsed together is stored together.
    bumps: [Lock<Option<Member<'a>>>; SHARDS],
    herd: &'a Herd,
    stamp: u32,
}

impl<'a, T> Uniquer<'a, T> {
    /// A table that starts with the values that `start` allocates, each after its id and hash.
    /// After a sweep, it takes the [`old_ids`](Self::old_ids) of the table that it follows.
    pub fn new(
        herd: &'a Herd,
        stamp: &Stamp,
        old_ids: Vec<Id>,
        start: impl FnOnce(&Member<'a>) -> Vec<(Id, u64, T)>,
    ) -> Self {
        let (first, gaps, filled, rest, swept, shards, bumps) = Default::default();
        let stamp = stamp.0;
        let mut table = Self { first, gaps, filled, rest, swept, shards, bumps, herd, stamp };
        let values = start(table.bumps[0].lock().insert(herd.get()));

        let mut first = Vec::new();
        for (id, hash, value) in values {
            first.resize_with(first.len().max(id.index() + 1), OnceLock::new);
            first[id.index()] = OnceLock::from((id, value));
            add_key(&mut table.shard(hash), hash, id);
        }

        let is_swept = |&id: &Id| {
            first.get(id.index()).and_then(OnceLock::get).is_none_or(|(own, _)| *own != id)
        };
        table.swept = old_ids.into_iter().filter(is_swept).collect();
        let barred = table.swept.iter().filter(|id| id.stamp() == stamp);
        let barred: HashSet<usize> = barred.map(|id| id.index()).collect();
        let bound = barred.iter().map(|index| index + 1).fold(first.len(), usize::max);
        first.resize_with(bound, OnceLock::new);

        let is_gap = |index: &usize| first[*index].get().is_none() && !barred.contains(index);
        table.gaps = (0..bound).filter(is_gap).map(|index| index as u32).collect();
        table.first = first.into();
        table
    }

    /// The ids, live or swept, that have another stamp than the table. Unlike the table's own,
    /// which has a whole round to wait, such a stamp can have its next turn at any sweep.
    pub fn old_ids(&self) -> Vec<Id> {
        let live = self.first.iter().filter_map(OnceLock::get).map(|(id, _)| *id);
        live.chain(self.swept.iter().copied()).filter(|id| id.stamp() != self.stamp).collect()
    }

    /// The value with this id, or `None` if the id was swept or belongs to another table.
    #[inline]
    pub fn get(&self, id: Id) -> Option<&T> {
        let (own, value) = match self.first.get(id.index()) {
            Some(slot) => slot.get()?,
            None => self.rest.get(id.index() - self.first.len())?,
        };
        (*own == id).then_some(value)
    }

    /// The number of values.
    pub fn len(&self) -> usize {
        self.first.iter().filter_map(OnceLock::get).count() + self.rest.count()
    }

    /// About how much memory the table and its payloads take.
    pub fn bytes(&self) -> usize {
        let slots = size_of_val(&*self.first) + self.rest.count() * size_of::<(Id, T)>();
        let index = self.shards.iter().map(|shard| shard.lock().allocation_size());
        let payloads = self.bumps.iter().filter_map(|bump| {
            bump.lock().as_ref().map(|member| member.as_bump().allocated_bytes())
        });
        let ids = size_of_val(&*self.gaps) + size_of_val(&*self.swept);
        size_of::<Self>() + slots + ids + index.chain(payloads).sum::<usize>()
    }

    /// The id of the value that `is_it` recognizes, which `make` allocates if it is new.
    #[inline]
    pub fn intern(
        &self,
        hash: u64,
        is_it: impl Fn(&T) -> bool,
        make: impl FnOnce(&Member<'a>) -> T,
    ) -> Id {
        let matches = |key: &Key| key.hash == hash as u32 && self.get(key.id).is_some_and(&is_it);
        let slot = (hash >> 40) as usize % CACHE_SLOTS;
        if let Some(key) = RECENT.with(|recent| recent[slot].get()).filter(matches) {
            return key.id;
        }
        let mut shard = self.shard(hash);
        let key = match shard.find(spread(hash as u32), matches) {
            Some(&key) => key,
            None => {
                let bump = &self.bumps[rayon::current_thread_index().unwrap_or(0) % SHARDS];
                let value = make(bump.lock().get_or_insert_with(|| self.herd.get()));
                add_key(&mut shard, hash, self.store(value))
            }
        };
        RECENT.with(|recent| recent[slot].set(Some(key)));
        key.id
    }

    /// Whether the table is too large for the cache.
    #[inline]
    pub fn is_large(&self) -> bool {
        self.first.len() + self.rest.count() > 1 << 14
    }

    /// Brings into the cache what interning values with these hashes would look at, and gives the
    /// ids that may be theirs. A lock makes the processor wait for all earlier loads, so looking for
    /// many values under each is several times quicker than interning one after another.
    pub fn prefetch(&self, mut hashes: Vec<u64>) -> Vec<Id> {
        let mut found = Vec::with_capacity(hashes.len());
        hashes.sort_unstable_by_key(|&hash| shard_of(hash));
        for hashes in hashes.chunk_by(|&a, &b| shard_of(a) == shard_of(b)) {
            let shard = self.shard(hashes[0]);
            for &hash in hashes {
                let key = shard.find(spread(hash as u32), |key| key.hash == hash as u32);
                found.extend(key.map(|key| key.id));
            }
        }
        found
    }

    fn shard(&self, hash: u64) -> MutexGuard<'_, HashTable<Key>> {
        self.shards[shard_of(hash)].lock()
    }

    /// Gives an id to a value that [`intern`](Self::intern) will never be asked for.
    pub fn store(&self, value: T) -> Id {
        let Some(index) = self.take_gap() else {
            let id_at = |position| Id::new(self.first.len() + position, self.stamp);
            return id_at(self.rest.push_with(|position| (id_at(position), value)));
        };
        self.first[index].get_or_init(|| (Id::new(index, self.stamp), value)).0
    }

    fn take_gap(&self) -> Option<usize> {
        let next = |filled| (filled < self.gaps.len()).then_some(filled + 1);
        let taken = self.filled.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next).ok()?;
        Some(self.gaps[taken] as usize)
    }
}

fn add_key(shard: &mut HashTable<Key>, hash: u64, id: Id) -> Key {
    let key = Key { hash: hash as u32, id };
    shard.insert_unique(spread(key.hash), key, |key| spread(key.hash));
    key
}
