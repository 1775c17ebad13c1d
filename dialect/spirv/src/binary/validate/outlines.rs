//! Skipping the rules that an instruction like this one has passed.
//!
//! The rules for most instructions see only the opcode, the literals and the types of the ids. Those
//! are its *outline*, and a large module has few.

use std::hint::select_unpredictable;

use super::Check;
use super::functions::Summary;
use super::index::Index;
use crate::binary::words::Instruction;
use crate::grammar::{self, Class, ExtendedSet, Kind, Quantifier};
use crate::opcode as op;

const SLOTS: usize = 256;
/// An outline has 16 bits for the opcode, the type and each of this many more words.
const MOST_INPUTS: usize = 5;

/// The outlines that have passed lately.
pub(super) struct Passed([u128; SLOTS]);

impl Default for Passed {
    fn default() -> Self {
        Self([0; SLOTS])
    }
}

impl Passed {
    fn slot(&mut self, outline: u128) -> &mut u128 {
        let hash = (outline as u64 ^ (outline >> 61) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        &mut self.0[(hash >> (64 - SLOTS.ilog2())) as usize]
    }
}

/// A bit for each word after the result that is an id, if rules see only the types of those.
/// Otherwise zero.
pub(super) fn typed_inputs(entry: &grammar::Instruction) -> u8 {
    use Class::*;
    match (entry.opcode, entry.class) {
        (op::ExtInst, _) => !0b11,
        (op::Load | op::Store, _)
        | (_, Arithmetic | Bit | RelationalAndLogical | Conversion | Composite) => {
            let inputs = &entry.operands[if entry.has_result { 2 } else { 0 }..];
            let ids = inputs.iter().take_while(|input| input.kind == Kind::IdRef);
            ids.fold(
                0,
                |bits, id| if id.quantifier == Quantifier::Many { !0 } else { bits << 1 | 1 },
            )
        }
        _ => 0,
    }
}

impl Index<'_> {
    /// Like [`check`](Self::check), for an instruction of a function.
    pub fn check_once(
        &self,
        inst: Instruction<'_>,
        summary: &mut Summary,
        passed: &mut Passed,
    ) -> Check {
        let known = self.outline(inst).map(|outline| (outline, passed.slot(outline)));
        if known.as_ref().is_some_and(|(outline, slot)| **slot == *outline) {
            debug_assert_eq!(self.check(inst, &mut Summary::default()), Ok(()));
            return Ok(());
        }
        let variables = summary.variables.len();
        self.check(inst, summary)?;
        // Other sets have literals among their operands, which an outline would take for ids.
        if let Some((outline, slot)) = known
            && summary.variables.len() == variables
            && (inst.code() != op::ExtInst
                || self.extended_set(inst.word(2)) == Some(ExtendedSet::Gl))
        {
            *slot = outline;
        }
        Ok(())
    }

    fn outline(&self, inst: Instruction<'_>) -> Option<u128> {
        let digest = self.digest(inst).filter(|digest| digest.typed_inputs != 0)?;
        let (ty, inputs) = match *inst.operands {
            [ty, _, ref inputs @ ..] if digest.has_result => {
                (self.definition(ty).outline(), inputs)
            }
            _ => (0, inst.operands),
        };
        if inputs.len() > MOST_INPUTS {
            return None;
        }
        // The highest bit tells how many parts there are.
        let mut outline = u128::from(1 << 16 | inst.code()) << 16 | u128::from(ty);
        let (mut typed, mut all_bits) = (digest.typed_inputs, ty);
        for &word in inputs {
            let part = select_unpredictable(typed & 1 != 0, self.definition(word).outline(), word);
            outline = outline << 16 | u128::from(part);
            (typed, all_bits) = (typed >> 1, all_bits | part);
        }
        (all_bits <= u16::MAX.into()).then_some(outline)
    }
}
