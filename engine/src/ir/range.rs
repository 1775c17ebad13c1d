//! A borrowed list of values.

use std::ops::Range;

use smallvec::SmallVec;

use super::Value;
use super::arena::Arena;
use super::pool::Edge;
use crate::types::Type;

/// An owned list of values, which allocates only when it is long.
pub type Values = SmallVec<[Value; 4]>;

/// Operands, results or block arguments. It is an iterator that can also be indexed and cut.
#[derive(Clone)]
pub struct ValueRange<'a> {
    arena: &'a Arena,
    list: List<'a>,
    range: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum List<'a> {
    Operands(&'a [Edge]),
    Nodes(&'a [u32]),
    /// The node of an op with at most one result, and how many it has.
    Op(u32, bool),
}

impl<'a> ValueRange<'a> {
    #[inline(always)]
    pub(super) fn new(arena: &'a Arena, list: List<'a>) -> Self {
        let len = match list {
            List::Operands(edges) => edges.len(),
            List::Nodes(nodes) => nodes.len(),
            List::Op(_, has_result) => has_result.into(),
        };
        Self { arena, list, range: 0..len }
    }

    #[inline(always)]
    fn index_at(list: List<'_>, position: usize) -> u32 {
        match list {
            List::Operands(edges) => edges[position].target,
            List::Nodes(nodes) => nodes[position],
            List::Op(op, _) => op,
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
        Self { range: self.range.start + range.start..self.range.start + range.end, ..*self }
    }

    /// The values after the first `count`, if there are any.
    #[inline(always)]
    pub(crate) fn after(mut self, count: usize) -> Self {
        self.range.start = self.range.end.min(self.range.start + count);
        self
    }

    /// Where these values are among all of their owner's operands, results or arguments.
    pub fn positions(&self) -> Range<usize> {
        self.range.clone()
    }

    /// The values' types.
    #[inline(always)]
    pub fn types(
        &self,
    ) -> impl ExactSizeIterator<Item = Type> + DoubleEndedIterator + Clone + use<'a> {
        let all = self.clone();
        self.positions().map(move |position| all.type_at(position))
    }

    #[cfg_attr(feature = "inline-more", inline(always))]
    fn type_at(&self, position: usize) -> Type {
        self.arena.nodes[Self::index_at(self.list, position)].value_type()
    }

    /// A copy of the values, which does not borrow the IR.
    pub fn to_vec(&self) -> Values {
        let mut values = Values::new();
        self.clone().for_each(|value| values.push(value));
        values
    }

    #[cfg_attr(feature = "inline-more", inline(always))]
    fn value_at(&self, position: usize) -> Value {
        self.arena.value(Self::index_at(self.list, position))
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
