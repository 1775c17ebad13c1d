//! Skipping the checks that an op like this one has passed.
//!
//! A check is *local* if it looks only at an op's [outline](crate::ir::Outline), and so runs once
//! for each.

use super::checks::{after_regions, before_regions};
use crate::diagnostic::Result;
use crate::ir::{Arena, Ir, Node, Outline, OutlineCache};

/// Outlines that have passed, each with whether that leaves nothing else to check.
#[derive(Default)]
pub(super) struct Memo(OutlineCache<bool>);

/// The outline under which an op is remembered.
#[inline(always)]
fn outline(ir: &Ir, arena: &Arena, node: &Node) -> Option<Outline> {
    let outline = Outline::of(arena, node)?;
    match node.attr.filter(|_| node.def.plan().is_named) {
        Some(name) => (node.def.attributes[0].admits)(ir, name).then(|| outline.nameless()),
        None => Some(outline),
    }
}

impl Memo {
    /// All six steps for an op whose regions, if it has any, are valid.
    #[inline(always)]
    pub fn check(&mut self, ir: &Ir, arena: &Arena, op: u32, node: &Node) -> Result {
        match outline(ir, arena, node).and_then(|outline| self.0.get(&outline)) {
            Some(true) if !cfg!(debug_assertions) => Ok(()),
            known => self.check_rest(ir, arena, op, known.copied()),
        }
    }

    #[inline(never)]
    fn check_rest(&mut self, ir: &Ir, arena: &Arena, index: u32, known: Option<bool>) -> Result {
        let (op, node) = (arena.op(index), &arena.nodes[index]);
        let check = |is_known| {
            before_regions(ir, op, node.def, is_known)?;
            after_regions(ir, op, node.def, is_known)
        };
        check(known.is_some())?;
        match known {
            Some(_) => debug_assert!(check(false).is_ok(), "{:?} is not `Local`", node.def),
            None => self.remember(ir, arena, node),
        }
        Ok(())
    }

    /// Whether the local checks are known to hold for an op.
    pub fn knows(&self, ir: &Ir, arena: &Arena, node: &Node) -> bool {
        outline(ir, arena, node).is_some_and(|outline| self.0.get(&outline).is_some())
    }

    /// Notes that an op has passed all six steps.
    pub fn remember(&mut self, ir: &Ir, arena: &Arena, node: &Node) {
        // A dialect's check of a discardable attribute can look anywhere.
        if arena.extras[node.extras].dictionary.is_none()
            && let Some(outline) = outline(ir, arena, node).filter(|it| self.0.is_repeated(it))
        {
            self.0.insert(outline, node.def.checks_in(ir).are_local());
        }
    }
}
