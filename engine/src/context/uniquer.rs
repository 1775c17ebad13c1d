//! A concurrent table that keeps one copy of each value and names it with a 32-bit id.
//!
//! Reading an id takes no lock. Interning first tries a small cache that belongs to the thread,
//! then locks one shard of the index. Ids depend on scheduling, so nothing may be ordered by them.

use std::cell::Cell;
use std::num::NonZeroU32;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bumpalo_herd::{Herd, Member};
use hashbrown::HashTable;

const STAMP_BITS: u32 = 6;
const SHARDS: usize = 32;
const CACHE_SLOTS: usize = 2048;

/// A 26-bit index, and a 6-bit stamp that tells contexts apart.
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
    pub fn claim() -> Self {
        let mut claims = CLAIMS.lock().unwrap_or_else(PoisonError::into_inner);
        let stamp = (0..claims.len()).min_by_key(|&stamp| claims[stamp]).unwrap_or(0);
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
    values: boxcar::Vec<(Id, T)>,
    shards: [Lock<HashTable<Key>>; SHARDS],
    /// By thread and not by shard, so that what is parsed together is stored together.
    bumps: [Lock<Option<Member<'a>>>; SHARDS],
    herd: &'a Herd,
    stamp: u32,
}

impl<'a, T> Uniquer<'a, T> {
    /// A table that starts with the `universal` values, given with their hashes.
    pub fn new(herd: &'a Herd, stamp: &Stamp, universal: impl Iterator<Item = (u64, T)>) -> Self {
        let (shards, bumps) = Default::default();
        let uniquer = Self { values: boxcar::Vec::new(), shards, bumps, herd, stamp: stamp.0 };
        for (hash, value) in universal {
            uniquer.insert(&mut uniquer.shard(hash), hash, Id::UNIVERSAL, value);
        }
        uniquer
    }

    /// The value with this id, or `None` if the id belongs to another table.
    #[inline]
    pub fn get(&self, id: Id) -> Option<&T> {
        self.values.get(id.index()).filter(|(own, _)| *own == id).map(|(_, value)| value)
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
                self.insert(&mut shard, hash, self.stamp, value)
            }
        };
        RECENT.with(|recent| recent[slot].set(Some(key)));
        key.id
    }

    fn shard(&self, hash: u64) -> MutexGuard<'_, HashTable<Key>> {
        self.shards[(hash >> 32) as usize % SHARDS].lock()
    }

    fn insert(&self, shard: &mut HashTable<Key>, hash: u64, stamp: u32, value: T) -> Key {
        let index = self.values.push_with(|index| (Id::new(index, stamp), value));
        let key = Key { hash: hash as u32, id: Id::new(index, stamp) };
        shard.insert_unique(spread(key.hash), key, |key| spread(key.hash));
        key
    }
}
