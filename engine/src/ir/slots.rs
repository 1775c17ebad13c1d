//! Scratch data for every op or value, where even [`Components`] would be too slow.

use super::{Arena, Components, Op};

/// The place of an op or a value, or else of a block, in its arena. Slots are dense, and hold until
/// the IR is changed.
pub(crate) type Slot = u32;

/// A `T` for each slot of the arenas that have been asked for.
pub(crate) struct SlotTables<T> {
    /// One for each arena from `first_arena` on.
    tables: Vec<Vec<T>>,
    first_arena: u32,
}

impl<T> Default for SlotTables<T> {
    fn default() -> Self {
        Self { tables: Vec::new(), first_arena: 0 }
    }
}

impl<T: Clone + Default> SlotTables<T> {
    /// The table of `arena`, which is empty unless it has been [made](Self::get_mut).
    #[inline(always)]
    pub fn get(&self, arena: &Arena) -> &[T] {
        self.tables.get(self.position(arena)).map_or(&[], Vec::as_slice)
    }

    /// The table of `arena`, which starts with defaults.
    #[inline(always)]
    pub fn get_mut(&mut self, arena: &Arena) -> &mut [T] {
        if self.get(arena).is_empty() {
            self.add(arena);
        }
        let position = self.position(arena);
        &mut self.tables[position]
    }

    pub fn clear(&mut self) {
        self.tables.clear();
    }

    #[inline(always)]
    fn position(&self, arena: &Arena) -> usize {
        arena.number().wrapping_sub(self.first_arena) as usize
    }

    #[cold]
    fn add(&mut self, arena: &Arena) {
        let first = if self.tables.is_empty() { arena.number() } else { self.first_arena };
        self.first_arena = first.min(arena.number());
        self.tables.splice(..0, (self.first_arena..first).map(|_| Vec::new()));
        let position = self.position(arena);
        self.tables.resize_with(self.tables.len().max(position + 1), Vec::new);
        self.tables[position] = vec![T::default(); arena.slot_count()];
    }
}

/// A set of ops, of which nearly all were made in one arena.
#[derive(Default)]
pub(crate) struct OpSet {
    arena: u32,
    /// By index, the tag of the member from that arena, or 0.
    tags: Vec<u32>,
    others: Components<Op, ()>,
}

impl OpSet {
    /// Prepares an empty set for the ops in `root`.
    pub fn expect(&mut self, root: Op) {
        self.arena = root.0.arena();
        self.others.clear();
    }

    /// Says whether `op` is new. It replaces any erased op whose place it has taken.
    #[inline(always)]
    pub fn insert(&mut self, op: Op) -> bool {
        match self.tags.get_mut(op.0.index() as usize) {
            Some(tag) if op.0.arena() == self.arena => {
                std::mem::replace(tag, op.0.tag()) != op.0.tag()
            }
            _ => self.insert_elsewhere(op),
        }
    }

    #[cold]
    fn insert_elsewhere(&mut self, op: Op) -> bool {
        if op.0.arena() != self.arena {
            return self.others.insert(op, ()).is_none();
        }
        self.tags.resize((op.0.index() as usize + 1).next_multiple_of(4096), 0);
        self.insert(op)
    }

    /// Takes out an op that was inserted, and may have been erased since.
    #[inline(always)]
    pub fn remove(&mut self, op: Op) {
        if op.0.arena() == self.arena {
            let tag = &mut self.tags[op.0.index() as usize];
            *tag = if *tag == op.0.tag() { 0 } else { *tag };
        } else {
            std::hint::cold_path();
            self.others.remove(op);
        }
    }
}
