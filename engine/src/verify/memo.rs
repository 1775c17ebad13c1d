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
        let (op, def) = (arena.op(index), arena.nodes[index].def);
        let check = |is_known| {
            before_regions(ir, op, is_known).and_then(|()| after_regions(ir, op, is_known))
        };
        match known {
            Some(true) => assert!(check(false).is_ok(), "'{}' is wrongly `Local`", def.name),
            Some(false) if def.plan().checks.are_local => {
                def.verify.map_or(Ok(()), |verify| verify(op, ir))?
            }
            Some(false) => check(true)?,
            None => {
                check(false)?;
                self.remember(arena, index);
            }
        }
        Ok(())
    }

    /// Whether the local checks are known to hold for an op.
    #[inline]
    pub fn knows(&self, arena: &Arena, op: u32) -> bool {
        Outline::of(arena, &arena.nodes[op]).is_some_and(|it| self.0.get(&it).is_some())
    }

    /// Notes that an op has passed all six steps.
    pub fn remember(&mut self, arena: &Arena, op: u32) {
        let node = &arena.nodes[op];
        // A dialect's check of a discardable attribute can look anywhere.
        let outline = Outline::of(arena, node).filter(|_| arena.extras_of(op).dictionary.is_none());
        if let Some(outline) = outline.filter(|outline| self.0.is_repeated(outline)) {
            let is_all_local = node.def.verify.is_none() || node.def.has(Flags::LOCAL);
            self.0.insert(outline, node.def.plan().checks.are_local && is_all_local);
        }
    }
}
