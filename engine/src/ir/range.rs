//! A borrowed list of values.

use std::ops::Range;

use smallvec::SmallVec;

use super::arena::Arena;
use super::pool::Span;
use super::{Slot, Value};
use crate::types::Type;

/// An owned list of values, which allocates only when it is long.
pub type Values = SmallVec<[Value; 4]>;

/// Operands, results or block arguments. It is an iterator that can also be indexed and cut.
#[derive(Clone)]
pub struct ValueRange<'a> {
    arena: &'a Arena,
    list: List,
    /// Where the owner's list starts.
    start: u32,
    range: Range<u32>,
}

/// Where a list is.
#[derive(Clone, Copy)]
pub(super) enum List {
    Operands,
    Indices,
    /// It is at most one node: that of an op, which is its only result.
    Nodes,
}

impl<'a> ValueRange<'a> {
    #[inline(always)]
    pub(super) fn new(arena: &'a Arena, list: List, Span { start, len }: Span) -> Self {
        Self { arena, list, start, range: 0..len }
    }

    #[inline(always)]
    fn slot_at(&self, position: u32) -> Slot {
        match self.list {
            List::Operands => self.arena.operands[self.start + position].target,
            List::Indices => self.arena.indices[self.start + position],
            List::Nodes => self.start,
        }
    }

    /// Whether no values are left.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.range.is_empty()
    }

    /// The value at `position`, if there is one.
    #[inline(always)]
    pub fn get(&self, position: usize) -> Option<Value> {
        self.clone().nth(position)
    }

    /// The values in `range`.
    ///
    /// # Panics
    ///
    /// If the range is out of bounds.
    #[inline(always)]
    #[track_caller]
    pub fn slice(&self, range: Range<usize>) -> Self {
        assert!(range.start <= range.end && range.end <= self.len(), "the range is in bounds");
        let [start, end] = [range.start, range.end].map(|it| self.range.start + it as u32);
        Self { range: start..end, ..*self }
    }

    /// The values after the first `count`, if there are any.
    #[inline(always)]
    pub(crate) fn after(mut self, count: usize) -> Self {
        self.range.start += count.min(self.len()) as u32;
        self
    }

    /// Where these values are among all of their owner's operands, results or arguments.
    #[inline(always)]
    pub fn positions(&self) -> Range<usize> {
        self.range.start as usize..self.range.end as usize
    }

    /// The values' types.
    #[inline(always)]
    pub fn types(
        &self,
    ) -> impl ExactSizeIterator<Item = Type> + DoubleEndedIterator + Clone + use<'a> {
        let all = self.clone();
        self.range.clone().map(move |position| all.type_at(position))
    }

    #[cfg_attr(feature = "inline-more", inline(always))]
    fn type_at(&self, position: u32) -> Type {
        self.arena.nodes[self.slot_at(position)].value_type()
    }

    /// A copy of the values, which does not borrow the IR.
    pub fn to_vec(&self) -> Values {
        let mut values = Values::new();
        self.clone().for_each(|value| values.push(value));
        values
    }

    #[cfg_attr(feature = "inline-more", inline(always))]
    fn value_at(&self, position: u32) -> Value {
        self.arena.value(self.slot_at(position))
    }
}

impl Iterator for ValueRange<'_> {
    type Item = Value;

    #[inline(always)]
    fn next(&mut self) -> Option<Value> {
        self.range.next().map(|position| self.value_at(position))
    }

    #[inline(always)]
    fn nth(&mut self, skipped: usize) -> Option<Value> {
        self.range.nth(skipped).map(|position| self.value_at(position))
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.range.size_hint()
    }
}

impl DoubleEndedIterator for ValueRange<'_> {
    #[inline(always)]
    fn next_back(&mut self) -> Option<Value> {
        self.range.next_back().map(|position| self.value_at(position))
    }
}

impl ExactSizeIterator for ValueRange<'_> {}
