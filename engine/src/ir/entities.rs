//! Handles, and the generational tables that hand them out.
//!
//! A handle is an index and a *tag*. The tag holds the arena's number, and the slot's generation
//! plus a salt that is different in each arena. Each record stores the tag of the entity that
//! lives in it, so checking a handle is one comparison on a cache line that is about to be read.

use std::fmt;
use std::hash::Hash;
use std::num::{NonZeroU32, NonZeroU64};
use std::ops::{Index, IndexMut};
use std::sync::atomic::{AtomicU32, Ordering};

use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use super::Arena;

const ARENA_BITS: u32 = 14;
const GENERATIONS: u32 = 1 << (32 - ARENA_BITS);

/// One more than the highest number of an arena.
pub(crate) const MAX_ARENAS: u32 = 1 << ARENA_BITS;

/// Which entity lives in a slot: its salted generation above its arena's number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Tag(NonZeroU32);

impl Tag {
    /// The tag of an empty slot. No arena has the number 0.
    pub const VACANT: Self = Self(NonZeroU32::new(MAX_ARENAS).unwrap());

    /// The tag of generation 0 in a new arena with this number.
    pub(super) fn salted(arena: u32) -> Self {
        static ARENAS_MADE: AtomicU32 = AtomicU32::new(0);
        let arena = NonZeroU32::new(arena).filter(|arena| arena.get() < MAX_ARENAS);
        // An odd factor visits every salt, and sets neighbours many generations apart.
        let salt = ARENAS_MADE.fetch_add(1, Ordering::Relaxed).wrapping_mul(162_013);
        Self(arena.expect("an arena's number fits its handles") | salt << ARENA_BITS)
    }

    #[inline(always)]
    pub fn from_bits(bits: u32) -> Self {
        NonZeroU32::new(bits).map_or(Self::VACANT, Self)
    }

    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0.get()
    }

    #[inline(always)]
    pub fn arena(self) -> u32 {
        self.bits() % MAX_ARENAS
    }
}

impl Default for Tag {
    #[inline(always)]
    fn default() -> Self {
        Self::VACANT
    }
}

/// The untyped form of every handle: the index above the tag.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Handle(NonZeroU64);

impl Handle {
    #[inline(always)]
    pub(super) fn new(tag: Tag, index: u32) -> Self {
        Self(NonZeroU64::from(tag.0) | u64::from(index) << 32)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> u32 {
        (self.0.get() >> 32) as u32
    }

    /// The bits of the tag.
    #[inline(always)]
    pub(crate) fn tag(self) -> u32 {
        self.0.get() as u32
    }

    #[inline(always)]
    pub(crate) fn arena(self) -> u32 {
        self.tag() % MAX_ARENAS
    }
}

/// An op, a block, a region or a value.
pub trait Entity: Copy + Eq + Hash + fmt::Debug {
    #[doc(hidden)]
    const NOUN: &'static str;

    #[doc(hidden)]
    fn handle(self) -> Handle;

    #[doc(hidden)]
    fn is_in(self, arena: &Arena) -> bool;
}

macro_rules! entities {
    ($($(#[$doc:meta])* $name:ident, $noun:ident in $table:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name(pub(super) Handle);

        impl Entity for $name {
            const NOUN: &'static str = stringify!($noun);

            #[inline(always)]
            fn handle(self) -> Handle {
                self.0
            }

            #[inline(always)]
            fn is_in(self, arena: &Arena) -> bool {
                arena.$table.get(self.0).is_some()
            }
        }

        impl $name {
            #[inline(always)]
            #[allow(dead_code)]
            pub(crate) fn arena_number(self) -> u32 {
                self.0.arena()
            }
        }

        impl Arena {
            /// The handle of the live entity at `index`.
            #[inline(always)]
            pub(crate) fn $noun(&self, index: u32) -> $name {
                $name(Handle::new(self.$table[index].tag, index))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({}.{})", stringify!($name), self.0.arena(), self.0.index())
            }
        }
    )*};
}

entities! {
    /// An operation: operands in, results out, with attributes, successors and nested regions.
    Op, op in nodes;
    /// A list of ops, with arguments.
    Block, block in blocks;
    /// A list of blocks that belongs to an op.
    Region, region in regions;
    /// An SSA value: an op's result or a block's argument.
    Value, value in nodes;
}

/// The data of an entity. The default is a vacant record.
pub(crate) trait Record: Default {
    fn tag(&self) -> Tag;
}

/// The records of one kind of entity in one arena. Index 0 is vacant, and stands for "none".
#[derive(Clone, Default)]
pub(crate) struct Table<R> {
    slots: SlotMap<DefaultKey, ()>,
    records: Vec<R>,
    /// The tag of generation 0.
    first_tag: Tag,
}

impl<R: Record> Table<R> {
    pub fn new(first_tag: Tag, capacity: usize) -> Self {
        let mut records = Vec::with_capacity(capacity + 1);
        records.push(R::default());
        Self { slots: SlotMap::with_capacity(capacity), records, first_tag }
    }

    /// Makes room for `count` more records.
    pub fn reserve(&mut self, count: usize) {
        self.slots.reserve(count);
        self.records.reserve(count);
    }

    #[inline(always)]
    pub fn get(&self, handle: Handle) -> Option<&R> {
        self.records.get(handle.index() as usize).filter(|it| it.tag().bits() == handle.tag())
    }

    /// Adds the record that `make` builds from its tag, and returns its index.
    #[inline(always)]
    pub fn insert(&mut self, make: impl FnOnce(Tag) -> R) -> u32 {
        // A key is a version above an index, and a slot's versions are 1, 3, 5 and so on.
        let key = self.slots.insert(()).data().as_ffi();
        let (generation, index) = ((key >> 33) as u32, key as u32);
        match self.records.get_mut(index as usize) {
            Some(slot) => {
                let tag = self.first_tag.bits().wrapping_add(generation << ARENA_BITS);
                *slot = make(Tag::from_bits(tag));
            }
            None => self.records.push(make(self.first_tag)),
        }
        index
    }

    #[inline(always)]
    pub fn remove(&mut self, index: u32) -> R {
        let record = std::mem::take(&mut self[index]);
        let generation = record.tag().bits().wrapping_sub(self.first_tag.bits()) >> ARENA_BITS;
        // A slot that has run out of generations stays taken, so that no tag ever comes back.
        if generation < GENERATIONS - 1 {
            let key = u64::from(generation) << 33 | 1 << 32 | u64::from(index);
            self.slots.remove(KeyData::from_ffi(key).into());
        }
        record
    }

    /// Whether no slot is free, so that new records go at the end.
    pub fn is_dense(&self) -> bool {
        self.len() + 1 == self.bound()
    }

    /// Adds to a [dense](Self::is_dense) table what `copy` makes of each record of `other`, given
    /// its new tag. The slots that are vacant there are never used here.
    #[inline(always)]
    pub fn append(&mut self, other: &Self, copy: impl Fn(&R, Tag) -> R) {
        let (tag, others) = (self.first_tag, &other.records[1..]);
        let copy = |it: &R| if it.tag() == Tag::VACANT { R::default() } else { copy(it, tag) };
        self.records.extend(others.iter().map(copy));
        others.iter().for_each(|_| _ = self.slots.insert(()));
    }

    /// Like [`remove`](Self::remove), but the table stays dense.
    pub fn retire(&mut self, index: u32) -> R {
        std::mem::take(&mut self[index])
    }

    /// The records from `index` on.
    #[inline(always)]
    pub fn onwards(&self, index: u32) -> &[R] {
        &self.records[index as usize..]
    }

    /// The number of live entities.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// One more than the highest index that was ever used.
    pub fn bound(&self) -> usize {
        self.records.len()
    }

    #[inline(always)]
    pub fn first_tag(&self) -> Tag {
        self.first_tag
    }
}

impl<R> Index<u32> for Table<R> {
    type Output = R;

    #[inline(always)]
    fn index(&self, index: u32) -> &R {
        &self.records[index as usize]
    }
}

impl<R> IndexMut<u32> for Table<R> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut R {
        &mut self.records[index as usize]
    }
}
