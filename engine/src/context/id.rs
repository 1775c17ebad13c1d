//! The 32 bits behind a type or an attribute.

use std::num::NonZeroU32;
use std::sync::{Mutex, PoisonError};

const STAMP_BITS: u32 = 6;

/// A 26-bit index, and a 6-bit stamp that tells apart contexts, and the times between sweeps.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Id(NonZeroU32);

impl Id {
    /// The number of indices.
    pub const LIMIT: usize = 1 << (32 - STAMP_BITS);
    /// The stamp of the values that every context starts with.
    const UNIVERSAL: u32 = (1 << STAMP_BITS) - 1;

    pub(super) const fn new(index: usize, stamp: u32) -> Self {
        assert!(index < Self::LIMIT, "a context holds at most 2^26 types or attributes");
        Self::from_bits((index as u32) << STAMP_BITS | stamp).expect("index 0 is universal")
    }

    /// The id of the `index`th value that every context starts with.
    pub const fn universal(index: usize) -> Self {
        Self::new(index, Self::UNIVERSAL)
    }

    pub const fn index(self) -> usize {
        (self.0.get() >> STAMP_BITS) as usize
    }

    /// Whether the id is valid in every context.
    pub const fn is_universal(self) -> bool {
        self.stamp() == Self::UNIVERSAL
    }

    pub(super) const fn stamp(self) -> u32 {
        self.0.get() & Self::UNIVERSAL
    }

    pub const fn bits(self) -> u32 {
        self.0.get()
    }

    pub const fn from_bits(bits: u32) -> Option<Self> {
        match NonZeroU32::new(bits) {
            Some(bits) => Some(Self(bits)),
            None => None,
        }
    }
}

/// A context's claim on a stamp. Up to 63 live contexts all have different ones.
pub(super) struct Stamp(pub u32);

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
