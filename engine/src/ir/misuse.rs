//! Saying why a handle is not valid. Nothing here runs until a panic is certain.

use super::{Arena, Entity, Ir, slot};

/// What a table can tell of a handle that it does not hold.
pub enum Absence {
    Erased,
    Foreign,
    /// The handle names an arena that was merged, and what had been erased there left no trace.
    Untraced,
}

impl Ir {
    #[cold]
    #[inline(never)]
    #[track_caller]
    pub(super) fn misused<E: Entity>(&self, entity: E) -> ! {
        let number = self.arena_number(entity);
        let is_lent = self.lender.as_ref().is_some_and(|table| slot(number) < table.len())
            && self.arena(number).number() != number;
        assert!(!is_lent, "this {} is in a function that another worker is changing", E::NOUN);
        self.arena(number).misused(entity)
    }
}

impl Arena {
    #[cold]
    #[inline(never)]
    #[track_caller]
    pub(super) fn misused<E: Entity>(&self, entity: E) -> ! {
        let cause = match entity.absence_from(self) {
            Absence::Erased => "was erased",
            Absence::Foreign => "belongs to another module",
            Absence::Untraced => "was erased, or belongs to another module",
        };
        panic!("this {} {cause}", E::NOUN)
    }
}

/// Panics for an op or a block that has fewer parts of some kind than the caller thought.
#[cold]
#[inline(never)]
#[track_caller]
pub(super) fn no_such(owner: &str, part: &str, position: usize) -> ! {
    panic!("this {owner} has no {part} #{position}")
}
