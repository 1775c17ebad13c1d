//! Skipping the checks that an op like this one has passed.
//!
//! A check is *local* if it looks only at an op's kind, attributes, types and counts. A large
//! module has few different combinations of those, so local checks run once for each.

use super::checks::{after_regions, before_regions};
use crate::attributes::Attr;
use crate::diagnostic::Result;
use crate::ir::{Arena, Ir};
use crate::ops::OpDef;

const SLOTS: usize = 512;
/// How many ops are checked before the table is worth making.
const WARM_UP: usize = 16;

/// All that the local checks can see of a small op: the bits of its attributes and types.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Signature {
    def: &'static OpDef,
    attr: u32,
    second_attr: u32,
    successors: u32,
    result: u32,
    operands: [u32; 4],
}

impl Signature {
    #[inline(always)]
    fn of(arena: &Arena, op: u32) -> Option<Self> {
        let (record, bits) =
            (&arena.ops[op], |attr: Option<Attr>| attr.map_or(0, |it| it.0.bits()));
        let (mut operands, mut second_attr, mut successors) = ([0; _], 0, 0);
        if record.extras != 0 {
            let extras = &arena.extras[record.extras];
            if extras.results.len > 0 || extras.attrs.len > 1 || extras.dictionary.is_some() {
                return None;
            }
            (second_attr, successors) = (bits(arena.attr_of(op, 1)), extras.successors.len);
        }
        let edges = &arena.operands[record.operands];
        for (slot, edge) in operands.get_mut(..edges.len())?.iter_mut().zip(edges) {
            *slot = arena.values[edge.target].ty.0.bits();
        }
        let result = if record.result == 0 { 0 } else { arena.values[record.result].ty.0.bits() };
        Some(Self {
            def: record.def,
            attr: bits(record.attr),
            second_attr,
            successors,
            result,
            operands,
        })
    }

    #[inline(always)]
    fn slot(&self) -> usize {
        let types =
            self.result ^ self.operands[0].rotate_left(9) ^ self.operands[1].rotate_left(18);
        let word = u64::from(types ^ self.second_attr) << 32 | u64::from(self.attr);
        let mixed =
            (word ^ std::ptr::from_ref(self.def).addr() as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed >> (64 - SLOTS.ilog2())) as usize
    }
}

/// Some of the signatures that have passed, each with whether that leaves nothing else to check.
#[derive(Default)]
pub(super) struct Memo {
    passed: Vec<Option<(Signature, bool)>>,
    checked: usize,
}

impl Memo {
    /// All six steps for an op without regions.
    #[inline(always)]
    pub fn check(&mut self, ir: &Ir, arena: &Arena, op: u32) -> Result {
        let signature = Signature::of(arena, op);
        let known = signature.and_then(|own| self.passed.get(own.slot())?.filter(|it| it.0 == own));
        match known {
            Some((_, true)) => Ok(()),
            _ => self.check_rest(ir, arena, op, known.is_some()),
        }
    }

    #[inline(never)]
    fn check_rest(&mut self, ir: &Ir, arena: &Arena, index: u32, is_known: bool) -> Result {
        let (op, def) = (arena.op(index), arena.ops[index].def);
        let are_local = def.plan().checks.are_local;
        if is_known && are_local {
            return def.verify.map_or(Ok(()), |verify| verify(op, ir));
        }
        before_regions(ir, op, is_known)?;
        after_regions(ir, op, is_known)?;
        self.checked += 1;
        if !is_known
            && self.checked > WARM_UP
            && let Some(signature) = Signature::of(arena, index)
        {
            self.passed.resize(SLOTS, None);
            self.passed[signature.slot()] = Some((signature, are_local && def.verify.is_none()));
        }
        Ok(())
    }
}
