//! Making ops.

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use super::layout::Gap;
use super::{Arena, Block, Entity, InsertPoint, Ir, MAX_ARENAS, Node, Op, OpState, Region, Value};
use crate::attributes::{Attr, Location};
use crate::ops::{Arity, Flags, OpDef, groups_are_even};
use crate::types::Type;

/// An arena for new functions is full once it has this many of them, or this many ops.
const GUESTS_PER_ARENA: u32 = 64;
const OPS_PER_ARENA: usize = 2048;

impl Ir {
    /// Makes an op that is in no block, in the arena numbered `arena`, from `state` as it is.
    #[track_caller]
    pub(super) fn create_in(&mut self, arena: u32, state: &OpState) -> Op {
        let arena = self.arena_mut(arena);
        let index = arena.add_op(state);
        arena.op(index)
    }

    /// Makes an op that is in no block, until [`move_op`](Self::move_op) puts it in one.
    pub fn create_detached(&mut self, mut state: OpState) -> Op {
        let operands = std::mem::take(&mut state.operands);
        let successors = std::mem::take(&mut state.successors);
        let op = self.create_in(self.home_number, &state);
        if !operands.is_empty() || !successors.is_empty() {
            self.set_operands(op, &operands);
            self.set_successors(op, &successors);
        }
        self.add_declared_regions(op);
        op
    }

    /// Makes an op at `at`.
    ///
    /// # Panics
    ///
    /// If anything in `state` is stale, or belongs to another module or context.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn create_op(&mut self, state: &OpState, at: InsertPoint) -> Op {
        if state.has_extras() || !state.def.regions.is_empty() {
            return self.create_any_op(state, at);
        }
        let Node { def, location, ty, attr, .. } = state.node();
        self.create_plain_op(def, location, (ty, attr), &state.operands, at)
    }

    /// Panics if a type or an attribute is not of this context.
    #[inline(always)]
    #[track_caller]
    pub(super) fn check_elements(&self, types: &[Type], attrs: &[Option<Attr>]) {
        for ty in types.iter().filter(|ty| !ty.0.is_universal()) {
            ty.kind(self);
        }
        for attr in attrs.iter().flatten() {
            attr.kind(self);
        }
    }

    #[track_caller]
    fn create_plain_op(
        &mut self,
        def: &'static OpDef,
        location: Location,
        (ty, attr): (Option<Type>, Option<Attr>),
        operands: &[Value],
        at: InsertPoint,
    ) -> Op {
        self.check_elements(ty.as_slice(), &[attr]);
        let gap = self.gap_for(operands, at);
        let arena = self.arena_mut(gap.arena);
        let index =
            arena.add_checked_op(Node { def, location, ty, attr, ..Node::default() }, operands);
        arena.link_op(index, gap.block, gap.next);
        let op = arena.op(index);
        self.touch(op);
        op
    }

    #[track_caller]
    fn create_any_op(&mut self, state: &OpState, at: InsertPoint) -> Op {
        self.check_elements(&state.result_types, &state.attrs);
        self.gap_for(&state.successors, at);
        self.gap_for(&state.regions, at);
        let gap = self.gap_for(&state.operands, at);
        let arena =
            if state.def.regions.is_empty() { gap.arena } else { self.arena_for(state, gap) };
        let op = self.create_in(arena, state);
        self.add_declared_regions(op);
        self.place(op, at);
        op
    }

    /// The gap at `at`, in an arena that also holds what a new op will refer to.
    #[inline(always)]
    #[track_caller]
    fn gap_for(&mut self, targets: &[impl Entity], at: InsertPoint) -> Gap {
        let gap = self.gap(at);
        if targets.iter().all(|target| target.handle().arena() == gap.arena) {
            return gap;
        }
        std::hint::cold_path();
        self.unite_all(at.block(self), targets);
        self.gap(at)
    }

    fn add_declared_regions(&mut self, op: Op) {
        let declared = op.def(self).regions.iter().filter(|spec| spec.arity == Arity::One).count();
        (op.region_count(self)..declared).for_each(|_| _ = self.append_region(op));
    }

    /// The arena for a new op. Functions are spread over arenas, so that passes run in parallel.
    pub(super) fn arena_for(&mut self, state: &OpState, gap: Gap) -> u32 {
        let is_guest = state.def.has(Flags::ISOLATED)
            && self.is_whole()
            && !self.keeps_functions
            && state.operands.is_empty()
            && state.result_types.is_empty()
            && state.successors.is_empty()
            && state.regions.is_empty();
        if is_guest { self.arena_for_guest(gap.arena) } else { gap.arena }
    }

    fn arena_for_guest(&mut self, host: u32) -> u32 {
        let has_room = |&(number, guests): &(u32, u32)| {
            guests < GUESTS_PER_ARENA && self.arena(number).nodes.len() < OPS_PER_ARENA
        };
        let (number, guests) = match self.guest_arena.filter(has_room) {
            Some(open) => open,
            None if self.next_arena() == MAX_ARENAS => return host,
            None => {
                let number = self.next_arena();
                self.push_arena(Arena::new(number, 0));
                (number, 0)
            }
        };
        self.guest_arena = Some((number, guests + 1));
        number
    }
}

/// An [`Ir`] with a place to put new ops and a location to give them. It dereferences to the IR.
///
/// Each op's `build` function takes one.
pub struct Builder<'a> {
    ir: &'a mut Ir,
    /// Where the next op goes. Ops appear in the order they are made.
    pub point: InsertPoint,
    /// The location that new ops get.
    pub location: Location,
}

impl<'a> Builder<'a> {
    /// A builder at `point`, whose ops have an unknown location.
    pub fn new(ir: &'a mut Ir, point: InsertPoint) -> Self {
        Self { ir, point, location: Location::UNKNOWN }
    }

    /// A builder just before `op`, whose ops get the location of `op`.
    #[track_caller]
    pub fn before(ir: &'a mut Ir, op: Op) -> Self {
        Self { location: op.location(ir), ir, point: InsertPoint::Before(op) }
    }

    /// A builder at another point, for as long as it is borrowed.
    pub fn at(&mut self, point: InsertPoint) -> Builder<'_> {
        Builder { ir: self.ir, point, location: self.location }
    }

    /// An empty state for an op of this kind, at the builder's location.
    pub fn state(&self, def: &'static OpDef) -> OpState {
        OpState::new(def, self.location)
    }

    /// Makes an op. See [`Ir::create_op`].
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn create(&mut self, state: &OpState) -> Op {
        let op = self.ir.create_op(state, self.point);
        self.step_past(op)
    }

    /// Makes an op of the kind `def` that has nothing but operands and at most one result. This is
    /// quicker than filling in an [`OpState`].
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn create_plain(
        &mut self,
        def: &'static OpDef,
        operands: &[Value],
        ty: Option<Type>,
    ) -> Op {
        let op = self.ir.create_plain_op(def, self.location, (ty, None), operands, self.point);
        self.step_past(op)
    }

    /// Keeps the ops that are made in order, now that `op` is the last of them.
    #[inline(always)]
    fn step_past(&mut self, op: Op) -> Op {
        if let InsertPoint::After(_) | InsertPoint::Start(_) = self.point {
            self.point = InsertPoint::After(op);
        }
        op
    }

    /// What a `build` function does with its groups, and with its op's required attributes.
    #[doc(hidden)]
    #[track_caller]
    pub fn create_from_groups(
        &mut self,
        def: &'static OpDef,
        result_types: &[&[Type]],
        operands: &[&[Value]],
        attrs: &[Option<Attr>],
        successors: &[&[Block]],
    ) -> Op {
        let is_plain = attrs.len() <= 1
            && successors.is_empty()
            && def.regions.is_empty()
            && def.segments_slot().is_none();
        let attr = attrs.first().copied().flatten();
        let made = match *operands {
            _ if !is_plain => None,
            [] => self.create_with_one_result(def, result_types, &[], attr),
            [only] => self.create_with_one_result(def, result_types, only, attr),
            [&[a], &[b]] => self.create_with_one_result(def, result_types, &[a, b], attr),
            _ => None,
        };
        if let Some(op) = made {
            return op;
        }
        if def.has(Flags::SAME_VARIADIC_OPERAND_SIZE | Flags::SAME_VARIADIC_RESULT_SIZE) {
            let is_even = groups_are_even(def.results, result_types.iter().map(|it| it.len()))
                && (def.segments_slot().is_some()
                    || groups_are_even(def.operands, operands.iter().map(|it| it.len())));
            assert!(is_even, "the variadic groups of `{}` must have one size", def.name);
        }
        let mut state = self.state(def);
        append(&mut state.result_types, result_types);
        append(&mut state.operands, operands);
        append(&mut state.successors, successors);
        attrs.iter().enumerate().for_each(|(slot, &attr)| state.store(slot, attr));
        if def.segments_slot().is_some() {
            let sizes: Vec<i32> = operands.iter().map(|group| group.len() as i32).collect();
            state.set_operand_group_sizes(self, &sizes);
        }
        if def.infers_results {
            state.infer_result_types(self);
        }
        self.create(&state)
    }

    /// Makes a plain op with no [`OpState`], if the type of its one result is given or obvious.
    #[track_caller]
    fn create_with_one_result(
        &mut self,
        def: &'static OpDef,
        result_types: &[&[Type]],
        operands: &[Value],
        attr: Option<Attr>,
    ) -> Option<Op> {
        let ty = match *result_types {
            [&[ty]] if !def.infers_results => ty,
            [] if def.infers_results => def.obvious_result_type(self, operands, attr)?,
            _ => return None,
        };
        let op =
            self.ir.create_plain_op(def, self.location, (Some(ty), attr), operands, self.point);
        Some(self.step_past(op))
    }

    /// Adds a block with arguments of these types at the end of `region`.
    #[track_caller]
    pub fn append_block_with(&mut self, region: Region, argument_types: &[Type]) -> Block {
        let block = self.ir.append_block(region);
        for &ty in argument_types {
            self.ir.add_argument(block, ty, self.location);
        }
        block
    }

    /// Makes an op like `op` but with results of these types, and moves the blocks of `op` into its
    /// regions. The caller then replaces `op`.
    #[track_caller]
    pub fn rebuild(&mut self, op: Op, result_types: &[Type]) -> Op {
        let new =
            self.create(&OpState { result_types: result_types.into(), ..OpState::of(self, op) });
        for position in 0..op.region_count(self) {
            if position == new.region_count(self) {
                self.ir.append_region(new);
            }
            self.ir.move_blocks(op.region(self.ir, position), new.region(self.ir, position), None);
        }
        new
    }

    /// Replaces the results of `op` with `values` and erases it. If the builder was just before
    /// `op`, it stays in that place.
    #[track_caller]
    pub fn replace(&mut self, op: impl Into<Op>, values: &[Value]) {
        let op = op.into();
        self.step_aside(op);
        self.ir.replace_op(op, values);
    }

    /// Replaces the results of `op` with those of `new`, and erases it.
    #[track_caller]
    pub fn replace_with(&mut self, op: impl Into<Op>, new: impl Into<Op>) {
        let results = new.into().results(self);
        match results.get(0).filter(|_| results.len() == 1) {
            Some(only) => self.replace(op, &[only]),
            None => self.replace(op, &results.to_vec()),
        }
    }

    /// Erases `op`. If the builder was just before it, it stays in that place.
    #[track_caller]
    pub fn erase(&mut self, op: impl Into<Op>) {
        let op = op.into();
        self.step_aside(op);
        self.ir.erase_op(op);
    }

    #[track_caller]
    fn step_aside(&mut self, op: Op) {
        if self.point == InsertPoint::Before(op) || self.point == InsertPoint::After(op) {
            let end = || op.block(self).map(InsertPoint::End);
            self.point = op.next(self).map(InsertPoint::Before).or_else(end).unwrap_or(self.point);
        }
    }
}

#[inline(always)]
fn append<T: Copy, const N: usize>(list: &mut SmallVec<[T; N]>, groups: &[&[T]]) {
    groups.iter().for_each(|group| group.iter().for_each(|&item| list.push(item)));
}

impl Deref for Builder<'_> {
    type Target = Ir;

    fn deref(&self) -> &Ir {
        self.ir
    }
}

impl DerefMut for Builder<'_> {
    fn deref_mut(&mut self) -> &mut Ir {
        self.ir
    }
}
