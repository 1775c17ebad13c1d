//! Finding a declared group among an op's operands or results.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Arity, ValueSpec};
use crate::attributes::{Attr, AttrKind};
use crate::ir::{Ir, Op, ValueRange};
use crate::types::Type;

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
        let varying =
            |specs: &[ValueSpec]| specs.iter().filter(|spec| spec.arity != Arity::One).count();
        let (all, before) = (varying(specs), varying(&specs[..group]));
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
    pub(crate) fn named_values<'a>(self, ir: &'a Ir, name: &str) -> Option<ValueRange<'a>> {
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
