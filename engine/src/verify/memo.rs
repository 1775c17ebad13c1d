//! Skipping the checks that an op like this one has passed.
//!
//! A check is *local* if it looks only at an op's [outline](crate::ir::Outline), and so runs once
//! for each.

use super::checks::{after_regions, before_regions};
use crate::diagnostic::Result;
use crate::ir::{Arena, Ir, Node, Outline, OutlineCache};
use crate::ops::Flags;

/// Outlines that have passed, each with whether that leaves nothing else to check.
#[derive(Default)]
pub(super) struct Memo(OutlineCache<bool>);

/// The outline under which an op is remembered.
#[inline]
fn outline(ir: &Ir, arena: &Arena, node: &Node) -> Option<Outline> {
    // A dialect's check of a discardable attribute can look anywhere.
    let outline =
        Outline::of(arena, node).filter(|_| arena.extras[node.extras].dictionary.is_none())?;
    match node.attr.filter(|_| node.def.plan().is_named) {
        Some(name) => (node.def.attributes[0].admits)(ir, name).then(|| outline.nameless()),
        None => Some(outline),
    }
}

impl Memo {
    /// All six steps for an op without regions.
    #[inline(always)]
    pub fn check(&mut self, ir: &Ir, arena: &Arena, op: u32, node: &Node) -> Result {
        match Outline::of(arena, node).and_then(|outline| self.0.get(&outline)) {
            Some(true) if !cfg!(debug_assertions) => Ok(()),
            known => self.check_rest(ir, arena, op, known.copied()),
        }
    }

    #[inline(never)]
    fn check_rest(&mut self, ir: &Ir, arena: &Arena, index: u32, known: Option<bool>) -> Result {
        let (op, node) = (arena.op(index), &arena.nodes[index]);
        let check = |is_known| {
            before_regions(ir, op, is_known).and_then(|()| after_regions(ir, op, is_known))
        };
        match known.or_else(|| self.get(ir, arena, node)) {
            Some(true) => debug_assert!(check(false).is_ok(), "{:?} is not `Local`", node.def),
            Some(false) if node.def.plan().checks.are_local => {
                node.def.verify.map_or(Ok(()), |verify| verify(op, ir))?
            }
            Some(false) => check(true)?,
            None => {
                check(false)?;
                self.remember(ir, arena, node);
            }
        }
        Ok(())
    }

    /// Whether nothing is left to check, if the local checks are known to hold for an op.
    pub fn get(&self, ir: &Ir, arena: &Arena, node: &Node) -> Option<bool> {
        self.0.get(&outline(ir, arena, node)?).copied()
    }

    /// Notes that an op has passed all six steps.
    pub fn remember(&mut self, ir: &Ir, arena: &Arena, node: &Node) {
        if let Some(outline) = outline(ir, arena, node).filter(|it| self.0.is_repeated(it)) {
            let is_all_local = node.def.verify.is_none() || node.def.has(Flags::LOCAL);
            self.0.insert(outline, node.def.plan().checks.are_local && is_all_local);
        }
    }
}
