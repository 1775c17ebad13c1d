//! What running an op does besides computing its results.

use super::{Flags, OpDef, Trait};
use crate::ir::{Ir, Op, Value};

/// The effects on memory that an op may have.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Effects {
    /// It may read.
    pub reads: bool,
    /// It may write.
    pub writes: bool,
    /// It may allocate.
    pub allocates: bool,
    /// It may free.
    pub frees: bool,
}

impl Effects {
    /// No effects.
    pub const NONE: Self = Self { reads: false, writes: false, allocates: false, frees: false };
    /// Reading and nothing else.
    pub const READS: Self = Self { reads: true, ..Self::NONE };
    /// Every effect, which is what must be assumed of an op that declares nothing.
    pub const ALL: Self = Self { reads: true, writes: true, allocates: true, frees: true };
}

impl Op {
    /// The effects of the op, with those of the ops that it runs.
    #[cfg_attr(feature = "inline-more", inline(always))]
    pub fn effects(self, ir: &Ir) -> Effects {
        let def = self.def(ir);
        let any = Flags::READS | Flags::WRITES | Flags::ALLOCATES | Flags::FREES;
        match def.has(Flags::KNOWN_EFFECTS) && !def.has(any | Flags::RECURSIVE_EFFECTS) {
            true => Effects::NONE,
            false => self.any_effects(ir),
        }
    }

    fn any_effects(self, ir: &Ir) -> Effects {
        let mut effects = Effects::NONE;
        let is_known = self.all_nested(ir, Flags::RECURSIVE_EFFECTS, |op| {
            let def = op.def(ir);
            effects.reads |= def.has(Flags::READS);
            effects.writes |= def.has(Flags::WRITES);
            effects.allocates |= def.has(Flags::ALLOCATES);
            effects.frees |= def.has(Flags::FREES);
            def.has(Flags::KNOWN_EFFECTS)
        });
        if is_known { effects } else { Effects::ALL }
    }

    /// Whether the op could be erased if its results were unused.
    #[cfg_attr(feature = "inline-more", inline(always))]
    pub fn is_removable(self, ir: &Ir) -> bool {
        let is_harmless =
            |def: &OpDef| def.has(Flags::KNOWN_EFFECTS) && !def.has(Flags::WRITES | Flags::FREES);
        let def = self.def(ir);
        !def.has(Flags::TERMINATOR | Flags::SYMBOL)
            && is_harmless(def)
            && (!def.has(Flags::RECURSIVE_EFFECTS)
                || self.all_within(ir, Flags::RECURSIVE_EFFECTS, |op| is_harmless(op.def(ir))))
    }

    /// Whether the op's results are unused and it can be erased.
    #[cfg_attr(feature = "inline-more", inline(always))]
    pub fn is_dead(self, ir: &Ir) -> bool {
        !self.is_used(ir) && self.is_removable(ir)
    }

    /// Whether `holds` is true of the op, and of each op nested in it by way of ops that have `through`.
    #[inline(always)]
    pub(crate) fn all_nested(
        self,
        ir: &Ir,
        through: Flags,
        mut holds: impl FnMut(Op) -> bool,
    ) -> bool {
        holds(self) && (!self.has(ir, through) || self.all_within(ir, through, holds))
    }

    #[inline(never)]
    fn all_within(self, ir: &Ir, through: Flags, mut holds: impl FnMut(Op) -> bool) -> bool {
        let mut walk = self.walk(ir);
        while let Some(op) = walk.next() {
            if !holds(op) {
                return false;
            }
            if !op.has(ir, through) {
                walk.skip_regions();
            }
        }
        true
    }

    /// The operand or result that a memory trait of the op names, if it names one.
    pub fn affected_value(self, ir: &Ir, effect: &Trait) -> Option<Value> {
        let (Trait::Reads(name)
        | Trait::Writes(name)
        | Trait::Allocates(name)
        | Trait::Frees(name)) = effect
        else {
            return None;
        };
        self.named_values(ir, name)?.next()
    }
}
