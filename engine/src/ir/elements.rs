//! The types, attributes and locations that an IR holds.

use super::{Arena, Ir};
use crate::attributes::Element;
use crate::context::Context;
use crate::ops::STUB;

impl Ir {
    /// Visits every handle into the context, those of ops and blocks that are detached too.
    pub(crate) fn for_each_element(&self, mut visit: impl FnMut(Element)) {
        self.arenas.iter().for_each(|arena| arena.for_each_element(&mut visit));
    }

    pub(crate) fn context_mut(&mut self) -> &mut Context {
        &mut self.cx
    }
}

impl Arena {
    /// A vacant record is the default, which holds nothing that can be swept.
    fn for_each_element(&self, visit: &mut impl FnMut(Element)) {
        for op in (0..self.ops.bound() as u32).filter(|&op| *self.ops[op].def != STUB) {
            let extras = self.extras_of(op);
            let attrs = [self.ops[op].attr, extras.dictionary];
            attrs
                .iter()
                .chain(&self.attrs[extras.attrs])
                .flatten()
                .for_each(|&it| visit(it.into()));
            visit(self.locations[op as usize].into());
        }
        for value in 0..self.values.bound() as u32 {
            visit(self.values[value].ty.into());
        }
        for block in 0..self.blocks.bound() as u32 {
            let arguments = &self.arguments[self.blocks[block].arguments];
            arguments.iter().for_each(|argument| visit(argument.location.into()));
        }
    }
}
