//! The IR: ops, blocks, regions and values.
//!
//! All four are entities, named by `Copy` handles ([`Op`], [`Block`], [`Region`], [`Value`]).
//! Their data lives in an [`Ir`]. A handle reads it (`op.operands(ir)`), the `Ir` changes it
//! (`ir.erase_op(op)`), and a [`Builder`] adds to it. Every use of a handle is checked, so one that
//! is stale, or from another module, panics instead of reading something else. The panic has the
//! caller's line, so no handle is used in a closure here: that would give the closure's.
//!
//! # Arenas
//!
//! An `Ir` is a flat table of arenas, which are the unit of parallelism. Every link inside an
//! arena is a 32-bit index. An op that refers to nothing outside itself, such as a function, can
//! live in another arena than its block: it is then a *guest*, and a stub keeps its place in the
//! block. A change that would link two arenas in any other way first [merges](merge) them.
//!
//! No caller can tell which arena an entity is in, and no other module sees a [record](records).
//! Hot loops elsewhere in the engine use [`data`].

mod absorb;
mod arena;
mod block;
mod builder;
mod clone;
mod components;
mod cuts;
mod data;
mod edit;
mod elements;
mod entities;
mod erase;
mod fill;
mod journal;
mod layout;
mod limits;
mod merge;
mod misuse;
mod module;
mod op;
mod outline_key;
mod parallel;
mod pool;
mod range;
mod read_ahead;
mod reading;
mod records;
mod slots;
mod state;
mod sweep;
mod table;
mod value;
mod walk;

use std::hint::cold_path;
use std::ops::Deref;
use std::sync::Arc;

pub(crate) use absorb::Shift;
pub(crate) use arena::Arena;

pub use builder::Builder;
pub use clone::Mapping;
pub use components::Components;
pub(crate) use cuts::{Cut, TASK_OPS};
pub(crate) use data::{Entry, OpData, ValueData};
pub(crate) use entities::MAX_ARENAS;
pub use entities::{Block, Entity, Op, Region, Value};
pub use fill::Filled;
pub use layout::InsertPoint;
pub use module::Module;
pub(crate) use op::without_op_notes;
pub(crate) use outline_key::{OutlineCache, OutlineKey};
pub(crate) use parallel::Share;
pub use range::{ValueRange, Values};
pub(crate) use read_ahead::ReadAhead;
pub(crate) use reading::{Head, is_nearly_all};
pub(crate) use slots::{OpSet, Slot, SlotTables};
pub use state::OpState;
pub use value::{Definition, Use};
pub use walk::Walk;

use entities::Handle;
use records::Node;

use crate::attributes::Resources;
use crate::context::Context;

/// The number of the arena that holds a module's root.
pub(crate) const ROOT_ARENA: u32 = 1;

/// The storage of ops, blocks, regions and values. It dereferences to its [`Context`].
///
/// A pass that runs in parallel gets an `Ir` that can change the functions of one arena, and read
/// the ops around them.
pub struct Ir {
    cx: Context,
    /// The root arena of a module, or the one that a worker has.
    home: Arena,
    home_number: u32,
    /// The table of a module that has several arenas, with a blank in the place of the root.
    others: Vec<Arena>,
    /// For a worker: the module's table, with blanks in the places of all lent arenas.
    lender: Option<Arc<Vec<Arena>>>,
    /// The arena that new guests go to, and how many it has taken.
    guest_arena: Option<(u32, u32)>,
    /// Whether new functions stay in the arena of their block instead.
    keeps_functions: bool,
    changes: u64,
    header_changes: u64,
    /// While a driver listens: the ops that were touched.
    journal: Vec<Op>,
    is_journaling: bool,
    /// While a pipeline runs: the resources of the module.
    pub(crate) shared_resources: Option<Arc<Resources>>,
}

impl Ir {
    pub(crate) fn new(cx: &Context, arena: Arena) -> Self {
        Self {
            cx: cx.clone(),
            home_number: arena.number(),
            home: arena,
            others: Vec::new(),
            lender: None,
            guest_arena: None,
            keeps_functions: false,
            changes: 0,
            header_changes: 0,
            journal: Vec::new(),
            is_journaling: false,
            shared_resources: None,
        }
    }

    /// The context that this IR's types and attributes belong to.
    pub fn context(&self) -> &Context {
        &self.cx
    }

    /// Goes on with the dialects, attachments and options that `cx` has now.
    ///
    /// # Panics
    ///
    /// Unless `cx` [shares its storage](Context::shares_storage_with) with this IR.
    pub fn update_context(&mut self, cx: &Context) {
        assert!(self.shares_storage_with(cx), "the context is a clone of the IR's");
        self.cx = cx.clone();
    }

    /// For a pass: the data that the module has for a `dense_resource` attribute with this key.
    pub fn blob(&self, key: &[u8]) -> Option<&crate::Blob> {
        self.shared_resources.as_ref()?.blobs.get(key)
    }

    /// A count that grows with every change, so that equal counts mean an unchanged IR.
    pub fn change_count(&self) -> u64 {
        self.changes
    }

    /// A count that grows when a symbol's kind or attributes change.
    pub(crate) fn header_change_count(&self) -> u64 {
        self.header_changes
    }

    /// Whether the entity exists in this IR: it was made here and has not been erased.
    pub fn contains<E: Entity>(&self, entity: E) -> bool {
        self.find(entity).is_some()
    }

    /// The arena with this number, or else one that no handle with this number is in.
    #[inline(always)]
    pub(crate) fn arena(&self, number: u32) -> &Arena {
        if number == self.home_number { &self.home } else { self.other_arena(number) }
    }

    #[inline(always)]
    fn other_arena(&self, number: u32) -> &Arena {
        self.lender.as_deref().unwrap_or(&self.others).get(slot(number)).unwrap_or(&self.home)
    }

    /// The number of the arena that an entity is in, if it is alive. This does not read the entity.
    #[inline(always)]
    pub(crate) fn arena_number(&self, entity: impl Entity) -> u32 {
        let mut number = entity.handle().arena();
        while let Some(successor) = self.arena(number).successor {
            number = successor;
        }
        number
    }

    /// The arena of an entity and its index there, unless it has been erased.
    #[inline(always)]
    fn find<E: Entity>(&self, entity: E) -> Option<(&Arena, u32)> {
        if entity.is_in(&self.home) {
            return Some((&self.home, entity.handle().index()));
        }
        let arena = self.arena(self.arena_number(entity));
        Some((arena, arena.find(entity)?))
    }

    /// The arena of a live entity, and its index there.
    ///
    /// A tag names its arena, so the check of a handle also shows whether it is of the home arena,
    /// as nearly all are that a pass sees.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn locate<E: Entity>(&self, entity: E) -> (&Arena, u32) {
        if entity.is_in(&self.home) {
            return (&self.home, entity.handle().index());
        }
        self.locate_elsewhere(entity)
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn locate_elsewhere<E: Entity>(&self, entity: E) -> (&Arena, u32) {
        let arena = self.other_arena(entity.handle().arena());
        if entity.is_in(arena) {
            return (arena, entity.handle().index());
        }
        match self.find(entity) {
            Some(found) => found,
            None => self.misused(entity),
        }
    }

    /// Like [`locate`](Self::locate) for an op or a value, with the node in place of its index.
    #[inline(always)]
    #[track_caller]
    fn node_of<E: Entity>(&self, entity: E) -> (&Arena, &Node) {
        match self.home.nodes.get(entity.handle()) {
            Some(node) => (&self.home, node),
            None => self.node_elsewhere(entity),
        }
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn node_elsewhere<E: Entity>(&self, entity: E) -> (&Arena, &Node) {
        let arena = self.other_arena(entity.handle().arena());
        if let Some(node) = arena.nodes.get(entity.handle()) {
            return (arena, node);
        }
        let (arena, index) = self.locate_elsewhere(entity);
        (arena, &arena.nodes[index])
    }

    /// Like [`locate`](Self::locate), for a change.
    #[inline(always)]
    #[track_caller]
    fn locate_mut<E: Entity>(&mut self, entity: E) -> (&mut Arena, u32) {
        let (arena, index, _) = self.locate_with_journal(entity);
        (arena, index)
    }

    /// Like [`locate_mut`](Self::locate_mut), with the journal if a driver listens.
    #[inline(always)]
    #[track_caller]
    fn locate_with_journal<E: Entity>(
        &mut self,
        entity: E,
    ) -> (&mut Arena, u32, Option<&mut Vec<Op>>) {
        self.changes += 1;
        let (arena, index) = if entity.is_in(&self.home) {
            (&mut self.home, entity.handle().index())
        } else {
            cold_path();
            let (arena, index) = self.locate_elsewhere(entity);
            match arena.number() {
                number if number == self.home_number => (&mut self.home, index),
                number => match self.others.get_mut(slot(number)) {
                    Some(arena) => (arena, index),
                    None => parallel::out_of_bounds(),
                },
            }
        };
        (arena, index, self.is_journaling.then_some(&mut self.journal))
    }

    #[track_caller]
    fn arena_mut(&mut self, number: u32) -> &mut Arena {
        self.changes += 1;
        if number == self.home_number {
            return &mut self.home;
        }
        let Some(arena) = self.others.get_mut(slot(number)) else { parallel::out_of_bounds() };
        arena
    }

    /// The number that the next arena must have.
    pub(crate) fn next_arena(&self) -> u32 {
        self.home_number + self.others.len().max(1) as u32
    }

    /// Whether this is the IR of a module, which can have more arenas.
    pub(super) fn is_whole(&self) -> bool {
        self.home_number == ROOT_ARENA && self.lender.is_none()
    }

    pub(crate) fn push_arena(&mut self, arena: Arena) {
        assert!(
            self.is_whole() && arena.number() == self.next_arena(),
            "arenas are numbered in order"
        );
        self.others.resize_with(slot(arena.number()), Arena::default);
        self.others.push(arena);
    }
}

/// The place in a module's table of the arena with this number.
#[inline(always)]
fn slot(number: u32) -> usize {
    (number as usize).wrapping_sub(ROOT_ARENA as usize)
}

impl Deref for Ir {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.cx
    }
}
