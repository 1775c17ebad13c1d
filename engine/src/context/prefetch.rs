//! Fetching types and attributes into the cache before they are read.
//!
//! Reading one in a large context misses twice in a row: on its structure, and then on its slices.
//! In loops as short as these the processor waits for many of them at once.

use prefetch_index::prefetch_index;

use super::storage::Storage;
use crate::attributes::{Attr, AttrKind, Element};
use crate::types::TypeKind;

/// How many elements ahead of a reader their slices are fetched. Structures come twice as early.
const AHEAD: usize = 8;

/// Fetches the first `LINES` cache lines of `items`, and the last.
#[inline(always)]
fn prefetch_slice<const LINES: usize, T>(items: &[T]) {
    let last = items.len().saturating_sub(1);
    (0..LINES).for_each(|line| prefetch_index(items, last.min(line * 64 / size_of::<T>())));
    prefetch_index(items, last);
}

impl Storage {
    /// Starts to bring the slices of an element into the cache. This reads its structure.
    #[inline(always)]
    fn prefetch_slices(&self, element: Element) {
        match element {
            Element::Attr(attr) => match *self.attr_kind(attr) {
                AttrKind::String(text, _) => prefetch_slice::<1, _>(text),
                AttrKind::Dense { data, .. } => prefetch_slice::<4, _>(data),
                AttrKind::Dictionary(entries) => prefetch_slice::<1, _>(entries),
                AttrKind::Array(elements) => prefetch_slice::<1, _>(elements),
                _ => {}
            },
            Element::Type(ty) => match *self.type_kind(ty) {
                TypeKind::Tensor { shape, .. } | TypeKind::MemRef { shape, .. } => {
                    prefetch_slice::<1, _>(shape)
                }
                _ => {}
            },
            Element::Location(_) => {}
        }
    }

    /// For a reader that goes through a list, of which `upcoming` is left. Called at each step.
    #[inline(always)]
    pub fn prefetch_ahead<T: Copy>(&self, upcoming: &[T], element: impl Fn(T) -> Element) {
        if let Some(&far) = upcoming.get(2 * AHEAD) {
            self.prefetch(element(far));
            self.prefetch_slices(element(upcoming[AHEAD]));
        }
    }

    /// Brings elements into the cache, with the values of those that are dictionaries.
    /// `in_full` asks for the slices of those values too.
    pub fn prefetch_with_values(&self, elements: &[Element], in_full: bool) {
        elements.iter().for_each(|&element| self.prefetch(element));
        elements.iter().for_each(|&element| self.prefetch_slices(element));
        let for_each_value = |visit: fn(&Self, Element)| {
            for &element in elements {
                if let Element::Attr(attr) = element
                    && let AttrKind::Dictionary(entries) = *self.attr_kind(attr)
                {
                    entries.iter().for_each(|entry| visit(self, entry.value.into()));
                }
            }
        };
        for_each_value(Self::prefetch);
        if in_full {
            for_each_value(Self::prefetch_slices);
        }
    }

    /// Brings attributes into the cache, with the text of those that are names or references.
    pub fn prefetch_attrs(&self, mut attrs: Vec<Attr>) {
        attrs.iter().for_each(|&attr| self.prefetch(attr.into()));
        for attr in &mut attrs {
            if let AttrKind::SymbolRef { root, .. } = *self.attr_kind(*attr) {
                self.prefetch(root.into());
                *attr = root;
            }
        }
        attrs.into_iter().for_each(|attr| self.prefetch_slices(attr.into()));
    }
}
