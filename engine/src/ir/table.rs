//! The generational tables that hold records and hand out their handles.

use std::ops::{Index, IndexMut};

use hashbrown::HashMap;
use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use super::entities::{ARENA_BITS, Handle, Tag};
use super::misuse::Absence;

const GENERATIONS: u32 = 1 << (32 - ARENA_BITS);
/// One in this many new records may be retired, before their slots are worth keeping track of.
const RECORDS_PER_RETIRED: usize = 256;

/// The data of an entity. The default is a vacant record.
pub(super) trait Record: Default {
    fn tag(&self) -> Tag;
}

/// The records of one kind of entity in one arena. Index 0 is vacant, and stands for "none".
#[derive(Clone, Default)]
pub(super) struct Table<R> {
    /// Hands out freed slots again. It learns of new ones only when slots are freed, so a table that
    /// only grows does not pay for it.
    slots: SlotMap<DefaultKey, ()>,
    /// How many of its slots are free. If any is, it knows all.
    free: u32,
    /// How many records were retired since it last caught up.
    spared: u32,
    records: Vec<R>,
    /// The tag of generation 0.
    first_tag: Tag,
    merged: Option<Box<Merged>>,
}

/// The handles of the records that have the tag [`Tag::MERGED`].
#[derive(Clone, Default)]
struct Merged {
    /// By the number of the arena that they were made in, how far their indices have moved.
    shifts: HashMap<u32, u32>,
    /// By index.
    handles: Vec<Option<Handle>>,
}

/// What becomes of the handles of records that go to another table.
#[derive(Clone, Copy)]
pub(super) enum Handles {
    Kept,
    /// No one has any, so the records get new ones, which are quicker to use.
    Dropped,
}

impl<R: Record> Table<R> {
    pub fn new(first_tag: Tag) -> Self {
        Self { records: vec![R::default()], first_tag, ..Self::default() }
    }

    /// Makes room for `count` more records.
    pub fn reserve(&mut self, count: usize) {
        self.records.reserve(count);
    }

    /// The record of an entity that was made here and is alive.
    #[inline(always)]
    pub fn get(&self, handle: Handle) -> Option<&R> {
        self.records.get(handle.index() as usize).filter(|it| it.tag().bits() == handle.tag())
    }

    /// The index of a live entity that was made in another arena.
    pub fn find_merged(&self, handle: Handle) -> Option<u32> {
        let Merged { shifts, handles } = self.merged.as_deref()?;
        let index = handle.index().checked_add(*shifts.get(&handle.arena())?)?;
        let is_it =
            handles.get(index as usize) == Some(&Some(handle)) && self[index].tag() == Tag::MERGED;
        is_it.then_some(index)
    }

    /// Why an entity is not here. This takes time in proportion to the table.
    #[cold]
    pub fn absence_of(&self, handle: Handle) -> Absence {
        if let Some(Merged { shifts, handles }) = self.merged.as_deref()
            && let Some(&shift) = shifts.get(&handle.arena())
        {
            let came = handles.get(handle.index() as usize + shift as usize);
            return if came == Some(&Some(handle)) { Absence::Erased } else { Absence::Untraced };
        }
        // A free slot shows its generation only to the key that takes it.
        let mut slots = self.slots.clone();
        (slots.len() + 1..self.bound()).for_each(|_| _ = slots.insert(()));
        let mut keys = slots.keys().map(|key| key.data().as_ffi());
        let reached = keys.find(|&key| key as u32 == handle.index()).map(|key| (key >> 33) as u32);
        let generation = handle.tag().wrapping_sub(self.first_tag.bits()) >> ARENA_BITS;
        let was_here = handle.arena() == self.first_tag.arena() && Some(generation) <= reached;
        if was_here { Absence::Erased } else { Absence::Foreign }
    }

    /// The handle of the live entity at `index`.
    #[inline(always)]
    pub fn handle(&self, index: u32) -> Handle {
        self.handle_of(&self[index], index)
    }

    /// The same, given its record.
    #[inline(always)]
    pub fn handle_of(&self, record: &R, index: u32) -> Handle {
        match record.tag() {
            Tag::MERGED => self.merged_handle(index),
            tag => Handle::new(tag, index),
        }
    }

    #[cold]
    #[inline(never)]
    fn merged_handle(&self, index: u32) -> Handle {
        let handle = self.merged.as_ref().and_then(|merged| merged.handles[index as usize]);
        handle.expect("a merged record has a handle")
    }

    /// Adds the record that `make` builds from its tag, and returns its index.
    #[inline(always)]
    pub fn insert(&mut self, make: impl FnOnce(Tag) -> R) -> u32 {
        if self.free == 0 {
            let index = u32::try_from(self.bound()).expect("a table has fewer than 2^32 records");
            self.records.push(make(self.first_tag));
            return index;
        }
        self.free -= 1;
        // A key is a version above an index, and a slot's versions are 1, 3, 5 and so on.
        let key = self.slots.insert(()).data().as_ffi();
        let (generation, index) = ((key >> 33) as u32, key as u32);
        let tag = self.first_tag.bits().wrapping_add(generation << ARENA_BITS);
        self[index] = make(Tag::from_bits(tag));
        index
    }

    #[inline(always)]
    pub fn remove(&mut self, index: u32) -> R {
        let record = std::mem::take(&mut self[index]);
        let generation = match record.tag() {
            Tag::MERGED => 0,
            tag => tag.bits().wrapping_sub(self.first_tag.bits()) >> ARENA_BITS,
        };
        // A slot that has run out of generations stays taken, so that no tag ever comes back.
        if generation < GENERATIONS - 1 && (self.free > 0 || self.catch_up()) {
            self.free += 1;
            let key = u64::from(generation) << 33 | 1 << 32 | u64::from(index);
            self.slots.remove(KeyData::from_ffi(key).into());
        }
        record
    }

    /// Tells the slot map of all records, unless that is too much work for the few that have gone.
    #[inline(never)]
    fn catch_up(&mut self) -> bool {
        let unknown = self.len() - self.slots.len();
        if unknown > RECORDS_PER_RETIRED * (self.spared as usize + 1) {
            self.spared += 1;
            return false;
        }
        self.spared = 0;
        self.slots.reserve(unknown);
        (0..unknown).for_each(|_| _ = self.slots.insert(()));
        true
    }

    /// Adds what `copy` makes of each record of `other`, given its new tag, at the end. Slots that are
    /// vacant in either table are never used again.
    #[inline(always)]
    pub fn append(&mut self, other: &Self, handles: Handles, copy: impl Fn(&R, Tag) -> R) {
        let tag = match handles {
            Handles::Kept => self.keep_handles_of(other),
            Handles::Dropped => self.first_tag,
        };
        let copy = |it: &R| if it.tag() == Tag::VACANT { R::default() } else { copy(it, tag) };
        self.records.extend(other.records[1..].iter().map(copy));
        (0..std::mem::take(&mut self.free)).for_each(|_| _ = self.slots.insert(()));
    }

    /// Prepares for the records of `other` to be appended, and gives their tag.
    fn keep_handles_of(&mut self, other: &Self) -> Tag {
        let (bound, merged) = (self.bound(), self.merged.get_or_insert_default());
        let earlier =
            other.merged.iter().flat_map(|it| &it.shifts).map(|(&arena, &shift)| (arena, shift));
        let shifts = earlier.chain([(other.first_tag.arena(), 0)]);
        merged.shifts.extend(shifts.map(|(arena, shift)| (arena, shift + bound as u32 - 1)));
        merged.handles.resize(bound, None);
        merged.handles.extend((1..other.bound() as u32).map(|index| Some(other.handle(index))));
        Tag::MERGED
    }

    /// Like [`remove`](Self::remove), but the slot is never used again.
    pub fn retire(&mut self, index: u32) -> R {
        std::mem::take(&mut self[index])
    }

    /// The records from `index` on.
    #[inline(always)]
    pub fn onwards(&self, index: u32) -> &[R] {
        &self.records[index as usize..]
    }

    /// The number of slots that are not free.
    pub fn len(&self) -> usize {
        self.bound().saturating_sub(1 + self.free as usize)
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
