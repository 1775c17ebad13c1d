//! Limiting what an alias stands for.
//!
//! An alias can be made of earlier ones, so a few lines can name a value that is deeper than text
//! may be, or that doubles with each line. Printing it would never end.

use hashbrown::HashMap;

use crate::attributes::{AttrKind, Element, LocationKind};
use crate::context::Context;
use crate::depth::{MAX_GROWTH, MAX_NESTING, recurse};

/// A value no longer than this is quicker to measure again than to remember.
const SHORT: usize = 96;

/// The extent of each long value that has an alias.
#[derive(Clone, Default)]
pub(super) struct Expansions(HashMap<Element, Extent>);

/// How large a value is when it is spelled out.
#[derive(Clone, Copy, Default)]
struct Extent {
    depth: u32,
    /// An estimate, which has at least a byte for each part.
    bytes: usize,
}

impl Expansions {
    /// Takes in the value of an alias whose definition is `written` bytes of a file of `whole`
    /// bytes, or says what is wrong with it.
    pub fn add(
        &mut self,
        cx: &Context,
        value: Element,
        written: usize,
        whole: usize,
    ) -> Result<(), String> {
        let mut extent = self.measure(cx, value, 0);
        extent.bytes = extent.bytes.saturating_add(written);
        if extent.depth > MAX_NESTING {
            return Err(format!("is nested deeper than {MAX_NESTING} levels"));
        }
        if extent.bytes.saturating_sub(whole) > MAX_GROWTH {
            return Err(format!("expands to over {} MiB more than the file", MAX_GROWTH >> 20));
        }
        if extent.bytes > SHORT {
            self.0.entry(value).or_insert(extent);
        }
        Ok(())
    }

    /// Looks only at what a definition has in its own text, and at short aliases.
    fn measure(&self, cx: &Context, value: Element, level: u32) -> Extent {
        if let Some(&known) = self.0.get(&value) {
            return known;
        }
        let mut inner = Extent::default();
        let visit = |child| {
            let child =
                if let Element::Attr(attr) = child { Element::of_attr(cx, attr) } else { child };
            let Extent { depth, bytes } = recurse(level, || self.measure(cx, child, level + 1));
            inner.depth = inner.depth.max(depth);
            inner.bytes = inner.bytes.saturating_add(bytes);
        };
        match value {
            Element::Type(ty) => ty.kind(cx).for_each_child(visit),
            Element::Attr(attr) => attr.kind(cx).for_each_child(visit),
            Element::Location(location) => match location.kind(cx) {
                LocationKind::File { .. } => {}
                kind => AttrKind::Location(kind).for_each_child(visit),
            },
        }
        // Inlining makes chains of call sites of any length, and they are printed as aliases.
        let own_depth = u32::from(!matches!(value, Element::Location(_)));
        Extent { depth: inner.depth + own_depth, bytes: inner.bytes.saturating_add(1) }
    }
}
