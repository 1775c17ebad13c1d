//! The IR: ops, blocks, regions and values.
//!
//! All four are entities, named by `Copy` handles ([`Op`], [`Block`], [`Region`], [`Value`]).
//! Their data lives in an [`Ir`]. A handle reads it (`op.operands(ir)`), the `Ir` changes it
//! (`ir.erase_op(op)`), and a [`Builder`] adds to it. Every use of a handle is checked, so one that
//! is stale, or from another module, panics instead of reading something else.
//!
//! # Arenas
//!
//! An `Ir` is a flat table of arenas, which are the unit of parallelism. Every link inside an
//! arena is a 32-bit index. An op that refers to nothing outside itself, such as a function, can
//! live in another arena than its block: it is then a *guest*, and a stub keeps its place in the
//! block. Handles hide this, with one exception. A value can be used only in its own arena, so
//! code that goes from one function to another is copied, and gets new handles.

mod absorb;
mod arena;
mod block;
mod builder;
mod clone;
mod components;
mod edit;
mod elements;
mod entities;
mod erase;
mod journal;
mod layout;
mod limits;
mod module;
mod op;
mod outline;
mod parallel;
mod parsing;
mod pool;
mod range;
mod records;
mod state;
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
pub use entities::{Block, Entity, Op, Region, Value};
pub(crate) use entities::{Handle, MAX_ARENAS};
pub use layout::InsertPoint;
pub use module::Module;
pub(crate) use outline::{Outline, OutlineCache};
pub use range::{ValueRange, Values};
pub(crate) use records::{Extras, Links, Node};
pub use state::OpState;
pub use value::{Definition, Use};
pub use walk::Walk;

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
        entity.is_in(&self.home) || entity.is_in(self.other_arena(entity.handle().arena()))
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
        (self.other_arena_of(entity), entity.handle().index())
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn other_arena_of<E: Entity>(&self, entity: E) -> &Arena {
        let arena = self.other_arena(entity.handle().arena());
        if entity.is_in(arena) { arena } else { unknown_entity(E::NOUN) }
    }

    /// Like [`locate`](Self::locate) for an op or a value, with the node in place of its index.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn node_of<E: Entity>(&self, entity: E) -> (&Arena, &Node) {
        match self.home.nodes.get(entity.handle()) {
            Some(node) => (&self.home, node),
            None => self.other_node_of(entity),
        }
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn other_node_of<E: Entity>(&self, entity: E) -> (&Arena, &Node) {
        let arena = self.other_arena(entity.handle().arena());
        match arena.nodes.get(entity.handle()) {
            Some(node) => (arena, node),
            None => unknown_entity(E::NOUN),
        }
    }

    /// Like [`node_of`](Self::node_of), for an op that may have been erased.
    #[inline(always)]
    pub(crate) fn find_node(&self, op: Op) -> Option<(&Arena, &Node)> {
        if let Some(node) = self.home.nodes.get(op.handle()) {
            return Some((&self.home, node));
        }
        let arena = self.other_arena(op.arena_number());
        Some((arena, arena.nodes.get(op.handle())?))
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
        let journal = self.is_journaling.then_some(&mut self.journal);
        if entity.is_in(&self.home) {
            return (&mut self.home, entity.handle().index(), journal);
        }
        cold_path();
        match self.others.get_mut(slot(entity.handle().arena())) {
            Some(arena) if entity.is_in(arena) => (arena, entity.handle().index(), journal),
            _ => unknown_entity(E::NOUN),
        }
    }

    #[track_caller]
    pub(crate) fn arena_mut(&mut self, number: u32) -> &mut Arena {
        self.changes += 1;
        match number == self.home_number {
            true => &mut self.home,
            false => self.others.get_mut(slot(number)).unwrap_or_else(|| unknown_entity("entity")),
        }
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

    pub(crate) fn into_arena(self) -> Arena {
        self.home
    }

    /// Makes all arenas read-only, so that other IRs can read them too.
    fn share(&mut self) {
        self.others.resize_with(self.others.len().max(1), Arena::default);
        self.others[slot(ROOT_ARENA)] = std::mem::take(&mut self.home);
        (self.home_number, self.lender) = (0, Some(Arc::new(std::mem::take(&mut self.others))));
    }

    fn unshare(&mut self) {
        self.others = self.lender.take().and_then(Arc::into_inner).expect("no other IR reads them");
        (self.home_number, self.home) =
            (ROOT_ARENA, std::mem::take(&mut self.others[slot(ROOT_ARENA)]));
    }

    /// An IR that has `arena` to itself, and can read all that this one shares.
    fn borrower(&self, arena: Arena) -> Self {
        let (lender, shared_resources) = (self.lender.clone(), self.shared_resources.clone());
        Self { lender, shared_resources, ..Self::new(&self.cx, arena) }
    }

    /// Whether the arena of `op` holds all of `op` and nothing of `parent`, so that it can be lent.
    pub(crate) fn can_lend(&self, op: Op, parent: Op) -> bool {
        let number = op.handle().arena();
        self.is_whole()
            && ![parent.handle().arena(), ROOT_ARENA].contains(&number)
            && !self.arena(number).is_host()
    }

    /// Runs `work` on each job in parallel, with the arena that the job names to itself.
    pub(crate) fn lend<J: Send, S: Default, R: Send>(
        &mut self,
        jobs: Vec<(u32, J)>,
        work: impl Fn(&mut Ir, &mut S, J) -> R + Sync,
    ) -> Vec<R> {
        let take = |(number, job)| (std::mem::take(&mut self.others[slot(number)]), job);
        let loans: Vec<(Arena, J)> = jobs.into_iter().map(take).collect();
        self.share();
        let returns = self.cx.par_map_with(loans, S::default, |scratch, (arena, job)| {
            let mut ir = self.borrower(arena);
            let result = work(&mut ir, scratch, job);
            ([ir.changes, ir.header_changes], ir.into_arena(), result)
        });
        self.unshare();
        let put_back = |([changes, header_changes], arena, result): ([u64; 2], Arena, R)| {
            self.changes += changes;
            self.header_changes += header_changes;
            let at = slot(arena.number());
            self.others[at] = arena;
            result
        };
        returns.into_iter().map(put_back).collect()
    }
}

/// The place in a module's table of the arena with this number.
#[inline(always)]
fn slot(number: u32) -> usize {
    (number as usize).wrapping_sub(ROOT_ARENA as usize)
}

#[cold]
#[track_caller]
fn unknown_entity(noun: &str) -> ! {
    panic!("this {noun} was erased, or belongs to another module or to another worker's function")
}

impl Deref for Ir {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.cx
    }
}
