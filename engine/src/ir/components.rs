//! Data that analyses and passes attach to entities.

use std::marker::PhantomData;
use std::num::NonZeroU32;

use super::{Entity, Handle};

const PAGE: usize = 128;

/// Each entry has the tag of the entity that it belongs to.
type Page<T> = Box<[Option<(NonZeroU32, T)>; PAGE]>;

/// A table from entities to values of `T`, indexed like the arenas and so without hashing.
///
/// What was attached to an erased entity is never seen by the one that takes its slot. Memory is
/// taken in small pages, so a table for one function of a large module is small.
pub struct Components<E, T> {
    /// The pages of each arena from `first_arena` on.
    arenas: Vec<Vec<Option<Page<T>>>>,
    first_arena: u32,
    entity: PhantomData<E>,
}

impl<E: Entity, T> Components<E, T> {
    /// An empty table.
    pub const fn new() -> Self {
        Self { arenas: Vec::new(), first_arena: 0, entity: PhantomData }
    }

    #[inline(always)]
    fn address(&self, handle: Handle) -> (usize, usize, usize) {
        let (arena, index) = (handle.arena().wrapping_sub(self.first_arena), handle.index());
        (arena as usize, index as usize / PAGE, index as usize % PAGE)
    }

    /// The entity's component.
    #[inline(always)]
    pub fn get(&self, entity: E) -> Option<&T> {
        let (arena, page, slot) = self.address(entity.handle());
        let (tag, value) = self.arenas.get(arena)?.get(page)?.as_ref()?[slot].as_ref()?;
        (tag.get() == entity.handle().tag()).then_some(value)
    }

    /// The entity's component, to change.
    #[inline(always)]
    pub fn get_mut(&mut self, entity: E) -> Option<&mut T> {
        let (tag, value) = self.slot(entity.handle())?.as_mut()?;
        (tag.get() == entity.handle().tag()).then_some(value)
    }

    /// Whether the entity has a component.
    #[inline(always)]
    pub fn contains(&self, entity: E) -> bool {
        self.get(entity).is_some()
    }

    /// Attaches `value` to the entity, and returns what it had before.
    #[inline(always)]
    pub fn insert(&mut self, entity: E, value: T) -> Option<T> {
        let handle = entity.handle();
        let tag = NonZeroU32::new(handle.tag()).expect("a tag names an arena");
        let old = match self.slot(handle) {
            Some(slot) => slot.replace((tag, value)),
            None => self.add_page(handle).replace((tag, value)),
        };
        old.filter(|old| old.0 == tag).map(|old| old.1)
    }

    /// Takes the entity's component away.
    #[inline(always)]
    pub fn remove(&mut self, entity: E) -> Option<T> {
        let slot = self.slot(entity.handle())?;
        slot.take_if(|entry| entry.0.get() == entity.handle().tag()).map(|entry| entry.1)
    }

    /// Takes every component away.
    pub fn clear(&mut self) {
        self.arenas.clear();
    }

    #[inline(always)]
    fn slot(&mut self, handle: Handle) -> Option<&mut Option<(NonZeroU32, T)>> {
        let (arena, page, slot) = self.address(handle);
        Some(&mut self.arenas.get_mut(arena)?.get_mut(page)?.as_mut()?[slot])
    }

    #[cold]
    fn add_page(&mut self, handle: Handle) -> &mut Option<(NonZeroU32, T)> {
        let (_, page, slot) = self.address(handle);
        let pages = self.pages(handle.arena());
        pages.resize_with(pages.len().max(page + 1), || None);
        &mut pages[page].insert(Box::new([const { None }; PAGE]))[slot]
    }

    fn pages(&mut self, arena: u32) -> &mut Vec<Option<Page<T>>> {
        if self.arenas.is_empty() {
            self.first_arena = arena;
        }
        if let Some(missing @ 1..) = self.first_arena.checked_sub(arena) {
            let later = std::mem::take(&mut self.arenas);
            self.arenas.resize_with(missing as usize, Vec::new);
            self.arenas.extend(later);
            self.first_arena = arena;
        }
        let at = (arena - self.first_arena) as usize;
        self.arenas.resize_with(self.arenas.len().max(at + 1), Vec::new);
        &mut self.arenas[at]
    }
}

impl<E: Entity, T> Default for Components<E, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<E: Entity, T> std::ops::Index<E> for Components<E, T> {
    type Output = T;

    #[track_caller]
    fn index(&self, entity: E) -> &T {
        self.get(entity).expect("the entity has this component")
    }
}
