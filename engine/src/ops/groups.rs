//! Finding a declared group among an op's operands or results.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Arity, ValueSpec};
use crate::ir::{Ir, Op, ValueRange};

/// Where group number `group` is among `total` values. `sizes` gives each group's size if the op
/// stores that; otherwise what the fixed groups leave is shared equally by the others.
#[inline(always)]
pub(crate) fn positions(
    specs: &[ValueSpec],
    group: usize,
    total: usize,
    sizes: impl FnOnce() -> Option<Range<usize>>,
) -> Range<usize> {
    let varying =
        |specs: &[ValueSpec]| specs.iter().filter(|spec| spec.arity != Arity::One).count();
    let (all, before) = (varying(specs), varying(&specs[..group]));
    let is_fixed = specs[group].arity == Arity::One;
    if before == 0 && is_fixed {
        return group..group + 1;
    }
    (all > 1).then(sizes).flatten().unwrap_or_else(|| {
        let each = total.saturating_sub(specs.len() - all) / all;
        let start = group - before + before * each;
        start..start + if is_fixed { 1 } else { each }
    })
}

/// The positions of a group, from a stored list of sizes.
pub(super) fn from_sizes(
    ir: &Ir,
    sizes: Option<crate::Attr>,
    group: usize,
) -> Option<Range<usize>> {
    let sizes = sizes?.as_dense_array(ir)?;
    let start = sizes.iter().take(group).sum::<i64>() as usize;
    Some(start..start + sizes.iter().nth(group)? as usize)
}

impl Op {
    /// The operands of the group at this position of the op's declaration.
    #[inline]
    pub fn operand_group(self, ir: &Ir, group: usize) -> ValueRange<'_> {
        self.operands_in(ir, self.def(ir).operands, group)
    }

    /// The results of the group at this position of the op's declaration.
    #[inline]
    pub fn result_group(self, ir: &Ir, group: usize) -> ValueRange<'_> {
        self.results_in(ir, self.def(ir).results, group)
    }

    /// The operands or results that the op's declaration calls `name`.
    pub fn named_values<'a>(self, ir: &'a Ir, name: &str) -> Option<ValueRange<'a>> {
        let def = self.def(ir);
        let result = || def.results.iter().position(|spec| spec.name == name);
        let operands = def.operand_group(name).map(|group| self.operand_group(ir, group));
        operands.or_else(|| result().map(|group| self.result_group(ir, group)))
    }

    // Accessors pass their op's `specs` as a constant, so that the search folds away.

    #[doc(hidden)]
    #[inline(always)]
    #[track_caller]
    pub fn operands_in<'a>(self, ir: &'a Ir, specs: &[ValueSpec], group: usize) -> ValueRange<'a> {
        let sizes = || from_sizes(ir, self.stored_attr(ir, self.def(ir).segments_slot()?), group);
        let all = self.operands(ir);
        all.slice(positions(specs, group, all.len(), sizes))
    }

    #[doc(hidden)]
    #[inline(always)]
    #[track_caller]
    pub fn results_in<'a>(self, ir: &'a Ir, specs: &[ValueSpec], group: usize) -> ValueRange<'a> {
        let all = self.results(ir);
        all.slice(positions(specs, group, all.len(), || None))
    }
}

/// What a `build` function takes for a group of `T`: one, an optional one, or a slice.
pub trait Group<T: Copy> {
    /// The group's members.
    fn items(&self) -> &[T];

    /// Adds the members to `list`, and says how many there are.
    #[inline(always)]
    fn append_to<const N: usize>(&self, list: &mut SmallVec<[T; N]>) -> i32 {
        self.items().iter().for_each(|&item| list.push(item));
        self.items().len() as i32
    }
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
