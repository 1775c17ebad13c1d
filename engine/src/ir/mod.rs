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
mod module;
mod op;
mod outline;
mod parallel;
mod parsing;
mod pool;
mod range;
mod records;
mod sketch;
mod value;
mod walk;

use std::ops::Deref;
use std::sync::Arc;

pub(crate) use absorb::Shift;
pub(crate) use arena::Arena;

pub use builder::{Builder, OpState};
pub use clone::Mapping;
pub use components::Components;
pub use entities::{Block, Entity, Op, Region, Value};
pub(crate) use entities::{Handle, MAX_ARENAS};
pub use layout::InsertPoint;
pub use module::Module;
pub(crate) use outline::{Outline, OutlineCache};
pub use range::{ValueRange, Values};
pub(crate) use records::{Extras, Node};
pub(crate) use sketch::Sketch;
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
    /// The arenas that can be changed, numbered from `first`.
    arenas: Vec<Arena>,
    first: u32,
    /// While this is one arena lent to a worker: the module's table, less all lent arenas.
    lender: Option<Arc<Vec<Arena>>>,
    /// The arena that new guests go to, and how many it has taken.
    guest_arena: Option<(u32, u32)>,
    changes: u64,
    header_changes: u64,
    /// While a driver listens: the ops that were touched.
    journal: Vec<Op>,
    is_journaling: bool,
    /// While a driver wants them: the ops that have lost the op before them, and the last ops of
    /// the blocks that have lost a predecessor.
    pub(crate) bereft: Option<Vec<Op>>,
    /// While a pipeline runs: the resources of the module.
    pub(crate) shared_resources: Option<Arc<Resources>>,
}

impl Ir {
    pub(crate) fn new(cx: &Context, arena: Arena) -> Self {
        Self {
            cx: cx.clone(),
            first: arena.number(),
            arenas: vec![arena],
            lender: None,
            guest_arena: None,
            changes: 0,
            header_changes: 0,
            journal: Vec::new(),
            is_journaling: false,
            bereft: None,
            shared_resources: None,
        }
    }

    /// The context that this IR's types and attributes belong to.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.cx
    }

    /// For a pass: the data that the module has for a `dense_resource` attribute with this key.
    pub fn blob(&self, key: &[u8]) -> Option<&crate::Blob> {
        self.shared_resources.as_ref()?.blobs.get(key)
    }

    /// A count that grows with every change, so that equal counts mean an unchanged IR.
    #[inline]
    pub fn change_count(&self) -> u64 {
        self.changes
    }

    /// A count that grows when a symbol's kind or attributes change.
    pub(crate) fn header_change_count(&self) -> u64 {
        self.header_changes
    }

    /// Whether the entity exists in this IR: it was made here and has not been erased.
    #[inline]
    pub fn contains<E: Entity>(&self, entity: E) -> bool {
        self.try_arena(entity.handle().arena()).is_some_and(|arena| entity.is_in(arena))
    }

    #[inline(always)]
    fn try_arena(&self, number: u32) -> Option<&Arena> {
        let own = self.arenas.get(number.wrapping_sub(self.first) as usize);
        own.or_else(|| self.lenders_arena(number))
    }

    #[cold]
    fn lenders_arena(&self, number: u32) -> Option<&Arena> {
        self.lender.as_ref()?.get(number.wrapping_sub(ROOT_ARENA) as usize)
    }

    /// The arena of a live entity, and its index there.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn locate<E: Entity>(&self, entity: E) -> (&Arena, u32) {
        match self.try_arena(entity.handle().arena()) {
            Some(arena) if entity.is_in(arena) => (arena, entity.handle().index()),
            _ => unknown_entity(E::NOUN),
        }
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
        match self.arenas.get_mut(entity.handle().arena().wrapping_sub(self.first) as usize) {
            Some(arena) if entity.is_in(arena) => (arena, entity.handle().index(), journal),
            _ => unknown_entity(E::NOUN),
        }
    }

    #[inline]
    #[track_caller]
    pub(crate) fn arena(&self, number: u32) -> &Arena {
        self.try_arena(number).unwrap_or_else(|| unknown_entity("entity"))
    }

    #[inline]
    #[track_caller]
    pub(crate) fn arena_mut(&mut self, number: u32) -> &mut Arena {
        self.changes += 1;
        match self.arenas.get_mut(number.wrapping_sub(self.first) as usize) {
            Some(arena) => arena,
            None => unknown_entity("entity"),
        }
    }

    /// Starts loading the node of an op, which may be erased.
    #[inline(always)]
    pub(crate) fn prefetch(&self, op: Op) {
        self.arena(op.arena_number()).nodes.prefetch(op.0.index());
    }

    /// Starts loading the operands of an op whose node is loaded.
    #[inline(always)]
    pub(crate) fn prefetch_operands(&self, op: Op) {
        let arena = self.arena(op.arena_number());
        arena.operands.prefetch(arena.nodes[op.0.index()].operands.start);
    }

    /// The number that the next arena must have.
    pub(crate) fn next_arena(&self) -> u32 {
        self.first + self.arenas.len() as u32
    }

    pub(crate) fn push_arena(&mut self, arena: Arena) {
        assert_eq!(arena.number(), self.next_arena(), "arenas are numbered in order");
        self.arenas.push(arena);
    }

    pub(crate) fn into_arena(mut self) -> Arena {
        self.arenas.pop().expect("an IR has an arena")
    }

    /// Whether the arena of `op` holds all of `op` and nothing of `parent`, so that it can be lent.
    pub(crate) fn can_lend(&self, op: Op, parent: Op) -> bool {
        let number = op.handle().arena();
        self.lender.is_none() && number != parent.handle().arena() && !self.arena(number).is_host()
    }

    /// Runs `work` on each job in parallel, with the arena that the job names to itself.
    pub(crate) fn lend<J: Send, S: Default, R: Send>(
        &mut self,
        jobs: Vec<(u32, J)>,
        work: impl Fn(&mut Ir, &mut S, J) -> R + Sync,
    ) -> Vec<R> {
        let slot = |number: u32| (number - ROOT_ARENA) as usize;
        let mut table = std::mem::take(&mut self.arenas);
        let take = |(number, job)| (std::mem::take(&mut table[slot(number)]), job);
        let loans: Vec<(Arena, J)> = jobs.into_iter().map(take).collect();
        let table = Arc::new(table);
        let returns = self.cx.par_map_with(loans, S::default, |scratch, (arena, job)| {
            let mut ir = Ir { lender: Some(table.clone()), ..Ir::new(&self.cx, arena) };
            ir.shared_resources = self.shared_resources.clone();
            let result = work(&mut ir, scratch, job);
            ([ir.changes, ir.header_changes], ir.into_arena(), result)
        });
        self.arenas = Arc::into_inner(table).expect("every loan has ended");
        let put_back = |([changes, header_changes], arena, result): ([u64; 2], Arena, R)| {
            self.changes += changes;
            self.header_changes += header_changes;
            let at = slot(arena.number());
            self.arenas[at] = arena;
            result
        };
        returns.into_iter().map(put_back).collect()
    }
}

#[cold]
#[track_caller]
fn unknown_entity(noun: &str) -> ! {
    panic!("this {noun} was erased, or belongs to another module or to another worker's function")
}

impl Deref for Ir {
    type Target = Context;

    #[inline]
    fn deref(&self) -> &Context {
        &self.cx
    }
}
