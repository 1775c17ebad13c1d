//! The types, attributes and locations that an IR holds.

use super::{Arena, Ir};
use crate::attributes::Element;
use crate::context::Context;

impl Ir {
    /// Visits every handle into the context, those of ops and blocks that are detached too.
    pub(crate) fn for_each_element(&self, mut visit: impl FnMut(Element)) {
        self.others.iter().chain([&self.home]).for_each(|arena| arena.for_each_element(&mut visit));
    }

    pub(crate) fn context_mut(&mut self) -> &mut Context {
        &mut self.cx
    }
}

impl Arena {
    /// A vacant record is the default, which holds nothing that can be swept.
    fn for_each_element(&self, visit: &mut impl FnMut(Element)) {
        for index in 0..self.nodes.bound() as u32 {
            let (node, extras) = (&self.nodes[index], self.extras_of(index));
            let attrs = [node.attr, extras.dictionary];
            let attrs = attrs.iter().chain(&self.attrs[extras.attrs]).flatten();
            attrs.for_each(|&attr| visit(attr.into()));
            if let Some(ty) = node.ty {
                visit(ty.into());
            }
            visit(node.location.into());
        }
    }
}
