//! Finding a declared group among an op's operands or results.

use std::ops::Range;

use super::{Arity, ValueSpec};
use crate::attributes::{Attr, AttrKind};
use crate::ir::{Ir, Op, Value, ValueRange};
use crate::types::Type;

/// How many of the groups are optional or variadic.
pub(crate) const fn varying_groups(mut specs: &[ValueSpec]) -> usize {
    let mut count = 0;
    while let [first, rest @ ..] = specs {
        count += !matches!(first.arity, Arity::One) as usize;
        specs = rest;
    }
    count
}

/// Whether the optional and variadic groups have one size, given the `sizes` of all.
pub(crate) fn are_even(specs: &[ValueSpec], sizes: impl Iterator<Item = usize>) -> bool {
    let mut varying = sizes.zip(specs).filter(|it| it.1.arity != Arity::One).map(|it| it.0);
    varying.next().is_none_or(|first| varying.all(|size| size == first))
}

/// Where group number `group` is among `total` values. `sizes` gives each group's size if the op
/// stores that; otherwise what the fixed groups leave is shared equally by the others.
#[inline(always)]
pub(crate) fn positions(
    specs: &[ValueSpec],
    group: usize,
    total: usize,
    sizes: impl FnOnce() -> Option<Range<usize>>,
) -> Range<usize> {
    let is_fixed = specs[group].arity == Arity::One;
    if is_fixed && specs[..group].iter().all(|spec| spec.arity == Arity::One) {
        return group..group + 1;
    }
    if specs.len() == 1 {
        return 0..total;
    }
    sizes().unwrap_or_else(|| {
        let (all, before) = (varying_groups(specs), varying_groups(&specs[..group]));
        let each = total.saturating_sub(specs.len() - all) / all;
        let start = group - before + before * each;
        start..start + if is_fixed { 1 } else { each }
    })
}

/// The positions of a group, from a stored list of sizes.
#[inline(always)]
pub(super) fn from_sizes(ir: &Ir, sizes: Option<Attr>, group: usize) -> Option<Range<usize>> {
    let AttrKind::DenseArray { element: Type::I32, data } = *sizes?.kind(ir) else { return None };
    let (sizes, size) = (data.as_chunks().0, |&bytes| u32::from_le_bytes(bytes) as usize);
    let start = sizes.get(..group)?.iter().map(size).sum();
    Some(start..start + size(sizes.get(group)?))
}

impl Op {
    /// The operands of the group at this position of the op's declaration.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn operand_group(self, ir: &Ir, group: usize) -> ValueRange<'_> {
        let (def, all) = (self.def(ir), self.operands(ir));
        let sizes = || from_sizes(ir, self.stored_attr(ir, def.segments_slot()?), group);
        all.slice(positions(def.operands, group, all.len(), sizes))
    }

    /// The results of the group at this position of the op's declaration.
    #[track_caller]
    pub fn result_group(self, ir: &Ir, group: usize) -> ValueRange<'_> {
        let all = self.results(ir);
        all.slice(positions(self.def(ir).results, group, all.len(), || None))
    }

    /// The operands or results that the op's declaration calls `name`.
    pub(crate) fn named_values<'a>(self, ir: &'a Ir, name: &str) -> Option<ValueRange<'a>> {
        let def = self.def(ir);
        let result = || def.results.iter().position(|spec| spec.name == name);
        let operands = def.operand_group(name).map(|group| self.operand_group(ir, group));
        operands.or_else(|| result().map(|group| self.result_group(ir, group)))
    }

    // Accessors pass constants to these, so that each is one of the two branches.

    #[doc(hidden)]
    #[inline(always)]
    #[track_caller]
    pub fn operand_in(self, ir: &Ir, shape: GroupShape, group: usize) -> Value {
        match group < shape.singles {
            true => self.operand(ir, group),
            false => self.operand_group(ir, group).get(0).expect("the group has a value"),
        }
    }

    #[doc(hidden)]
    #[inline(always)]
    #[track_caller]
    pub fn result_in(self, ir: &Ir, shape: GroupShape, group: usize) -> Value {
        match group < shape.singles {
            true => self.result(ir, group),
            false => self.result_group(ir, group).get(0).expect("the group has a value"),
        }
    }

    #[doc(hidden)]
    #[inline(always)]
    #[track_caller]
    pub fn operands_in(self, ir: &Ir, shape: GroupShape, group: usize) -> ValueRange<'_> {
        if shape.has_tail { self.operands(ir).after(group) } else { self.operand_group(ir, group) }
    }

    #[doc(hidden)]
    #[inline(always)]
    #[track_caller]
    pub fn results_in(self, ir: &Ir, shape: GroupShape, group: usize) -> ValueRange<'_> {
        if shape.has_tail { self.results(ir).after(group) } else { self.result_group(ir, group) }
    }
}

/// What a declaration alone says about where its groups of operands, or of results, are.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct GroupShape {
    /// How many groups at the start have one value each.
    singles: usize,
    /// Whether only one group follows those.
    has_tail: bool,
}

impl GroupShape {
    pub const fn of(specs: &[ValueSpec]) -> Self {
        let mut singles = 0;
        while singles < specs.len() && matches!(specs[singles].arity, Arity::One) {
            singles += 1;
        }
        Self { singles, has_tail: singles + 1 == specs.len() }
    }
}

/// What a `build` function takes for a group of `T`: one, an optional one, or a slice.
pub trait Group<T: Copy> {
    /// The group's members.
    fn items(&self) -> &[T];
}

impl<T: Copy> Group<T> for T {
    #[inline(always)]
    fn items(&self) -> &[T] {
        std::slice::from_ref(self)
    }
}

impl<T: Copy> Group<T> for Option<T> {
    #[inline(always)]
    fn items(&self) -> &[T] {
        self.as_slice()
    }
}

impl<T: Copy> Group<T> for &[T] {
    #[inline(always)]
    fn items(&self) -> &[T] {
        self
    }
}
