//! Handles.
//!
//! A handle is an index and a *tag*. The tag holds the arena's number, and the slot's generation
//! plus a salt that is different in each arena. Each record stores the tag of the entity that
//! lives in it, so checking a handle is one comparison on a cache line that is about to be read.

use std::fmt;
use std::hash::Hash;
use std::num::{NonZeroU32, NonZeroU64};
use std::sync::atomic::{AtomicU32, Ordering};

use super::Arena;
use super::misuse::Absence;

pub(super) const ARENA_BITS: u32 = 14;

/// One more than the highest number of an arena.
pub(crate) const MAX_ARENAS: u32 = 1 << ARENA_BITS;

/// Which entity lives in a slot: its salted generation above its arena's number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Tag(NonZeroU32);

impl Tag {
    /// The tag of an empty slot. No arena has the number 0.
    pub const VACANT: Self = Self(NonZeroU32::new(MAX_ARENAS).unwrap());
    /// The tag of an entity that has come from another arena, and has kept its handle.
    pub const MERGED: Self = Self(NonZeroU32::new(2 * MAX_ARENAS).unwrap());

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
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle(NonZeroU64);

impl Handle {
    #[inline(always)]
    pub(super) fn new(tag: Tag, index: u32) -> Self {
        Self(NonZeroU64::from(tag.0) | u64::from(index) << 32)
    }

    #[inline(always)]
    pub(super) fn index(self) -> u32 {
        (self.0.get() >> 32) as u32
    }

    /// The bits of the tag.
    #[inline(always)]
    pub(super) fn tag(self) -> u32 {
        self.0.get() as u32
    }

    /// The arena that the entity was made in.
    #[inline(always)]
    pub(super) fn arena(self) -> u32 {
        self.tag() % MAX_ARENAS
    }
}

/// An op, a block, a region or a value.
pub trait Entity: Copy + Eq + Hash + fmt::Debug {
    #[doc(hidden)]
    const NOUN: &'static str;

    #[doc(hidden)]
    fn handle(self) -> Handle;

    /// Whether it is alive in the arena that it was made in.
    #[doc(hidden)]
    fn is_in(self, arena: &Arena) -> bool;

    /// Its index, if it is alive in an arena that its own was merged into.
    #[doc(hidden)]
    fn merged_into(self, arena: &Arena) -> Option<u32>;

    /// Why it is not alive in the arena that its handle leads to.
    #[doc(hidden)]
    fn absence_from(self, arena: &Arena) -> Absence;
}

macro_rules! entities {
    ($($(#[$doc:meta])* $name:ident, $noun:ident in $table:ident;)*) => {$(
        $(#[$doc])*
        ///
        /// The order of handles means nothing, and can differ from run to run.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

            fn merged_into(self, arena: &Arena) -> Option<u32> {
                arena.$table.find_merged(self.0)
            }

            fn absence_from(self, arena: &Arena) -> Absence {
                arena.$table.absence_of(self.0)
            }
        }

        impl Arena {
            /// The handle of the live entity at `index`.
            #[inline(always)]
            pub(crate) fn $noun(&self, index: u32) -> $name {
                $name(self.$table.handle(index))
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
