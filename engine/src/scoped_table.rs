//! A hash table whose entries come and go like a stack.

/// A table with this many entries is not worth keeping for its memory, which takes long to clear.
const HUGE: usize = 1 << 16;

/// A hash table that forgets its newest entries first, as a walk does when it leaves a scope.
///
/// Entries are kept in order, and each bucket chains them newest first. So a newer entry shadows an
/// older one, hiding or forgetting a scope needs no search, and what was added lately is in cache.
/// Buckets come from the low bits of a hash.
#[derive(Clone)]
pub(crate) struct ScopedTable<T> {
    /// For each bucket, the length of the table just after its newest entry was added, or 0.
    buckets: Vec<u32>,
    entries: Vec<Entry<T>>,
}

#[derive(Clone)]
struct Entry<T> {
    hash: u32,
    /// What its bucket held before.
    older: u32,
    item: T,
}

impl<T> Default for ScopedTable<T> {
    fn default() -> Self {
        Self { buckets: Vec::new(), entries: Vec::new() }
    }
}

impl<T> ScopedTable<T> {
    /// The number of entries.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    fn bucket(&self, hash: u32) -> usize {
        hash as usize & self.buckets.len().wrapping_sub(1)
    }

    /// The newest item with this hash that `is_it` accepts, other than the `hidden` oldest.
    #[inline(always)]
    pub fn find(&self, hash: u32, hidden: usize, is_it: impl Fn(&T) -> bool) -> Option<&T> {
        self.position(hash, hidden, is_it).map(|position| &self.entries[position].item)
    }

    /// The newest item with this hash that `is_it` accepts, for a change that keeps its hash.
    pub fn find_mut(&mut self, hash: u32, is_it: impl Fn(&T) -> bool) -> Option<&mut T> {
        self.position(hash, 0, is_it).map(|position| &mut self.entries[position].item)
    }

    #[inline(always)]
    fn position(&self, hash: u32, hidden: usize, is_it: impl Fn(&T) -> bool) -> Option<usize> {
        let mut link = *self.buckets.get(self.bucket(hash))? as usize;
        while link > hidden {
            let entry = &self.entries[link - 1];
            if entry.hash == hash && is_it(&entry.item) {
                return Some(link - 1);
            }
            link = entry.older as usize;
        }
        None
    }

    /// Adds an item.
    #[inline(always)]
    pub fn push(&mut self, hash: u32, item: T) {
        if 2 * self.len() >= self.buckets.len() {
            self.grow(self.len());
        }
        let (bucket, link) = (self.bucket(hash), self.len() as u32 + 1);
        let older = std::mem::replace(&mut self.buckets[bucket], link);
        self.entries.push(Entry { hash, older, item });
    }

    /// Makes room for `count` more items.
    pub fn reserve(&mut self, count: usize) {
        // The count is a guess. Room that is never used costs nothing, and too little costs a copy.
        self.entries.reserve(count + count / 4);
        if 2 * (self.len() + count) > self.buckets.len() {
            self.grow(self.len() + count);
        }
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        // Many buckets spare a small table most of its collisions.
        let buckets = if count < 1 << 13 { 8 * count } else { 2 * count + 1 };
        // Memory that is read before it is written is faulted in twice, so this is no `vec![0; n]`.
        self.buckets.clear();
        self.buckets.resize(buckets.next_power_of_two().max(64), 0);
        let mask = self.buckets.len() - 1;
        for (entry, link) in self.entries.iter_mut().zip(1..) {
            entry.older = std::mem::replace(&mut self.buckets[entry.hash as usize & mask], link);
        }
    }

    /// Forgets all but the `kept` oldest items.
    pub fn truncate(&mut self, kept: usize) {
        let mask = self.buckets.len().wrapping_sub(1);
        if kept == 0 && self.len() >= HUGE {
            *self = Self::default();
        } else if kept == 0 && self.len() > self.buckets.len() / 32 {
            self.buckets.fill(0);
        } else {
            for entry in self.entries.iter().skip(kept).rev() {
                self.buckets[entry.hash as usize & mask] = entry.older;
            }
        }
        self.entries.truncate(kept);
    }

    /// The items other than the `skipped` oldest, oldest first.
    pub fn since(&self, skipped: usize) -> impl Iterator<Item = &T> {
        self.entries.iter().skip(skipped).map(|entry| &entry.item)
    }
}

#[test]
fn newer_items_shadow_older_ones_until_they_are_forgotten() {
    let mut table = ScopedTable::default();
    (0..1000).for_each(|item| table.push(item % 300, item));
    let newest = |table: &ScopedTable<u32>, hidden| table.find(7, hidden, |_| true).copied();
    assert_eq!([0, 907, 908].map(|hidden| newest(&table, hidden)), [Some(907), Some(907), None]);
    table.truncate(907);
    assert_eq!(newest(&table, 0), Some(607));
    assert_eq!(table.find(7, 0, |&item| item < 300), Some(&7));
    table.truncate(0);
    assert_eq!(newest(&table, 0), None);
    (0..HUGE as u32).for_each(|item| table.push(item, item));
    table.truncate(0);
    assert_eq!(newest(&table, 0), None);
}
