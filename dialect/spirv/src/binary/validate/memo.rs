//! Remembers which types an instruction has passed with.
//!
//! Most instructions are judged by their types alone, and a module has few of those. A key holds
//! all that the rules can see of such an instruction. Whatever they ask more of is marked
//! [`Particular`](Flag::Particular), and has no key.

use super::definition::Flag;
use super::digest::Digest;
use super::index::Index;
use super::visit::Visit;
use crate::binary::words::Instruction;
use crate::grammar::{self, Class};
use crate::opcode::{self as op, gl};

/// What the rules see of an instruction's inputs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keying {
    /// More than a key holds.
    None,
    /// The type of each.
    Types,
    /// The type of each, or which constant it is.
    Constants,
    /// The types of so many, and then literals.
    Literals(u8),
    /// A set and a number, and then types.
    Extended,
}

impl Keying {
    pub fn of(entry: &grammar::Instruction) -> Self {
        match (entry.opcode, entry.class) {
            (op::Load | op::CompositeExtract, _) => Self::Literals(1),
            (op::Store | op::CompositeInsert | op::VectorShuffle, _) => Self::Literals(2),
            (op::AccessChain | op::InBoundsAccessChain, _) => Self::Constants,
            (op::Label, _) => Self::Types,
            (op::ExtInst, _) => Self::Extended,
            (op::GenericCastToPtrExplicit | op::CopyLogical.., _) => Self::None,
            (_, Class::Arithmetic | Class::Bit | Class::RelationalAndLogical)
            | (_, Class::Conversion | Class::Composite) => Self::Types,
            _ => Self::None,
        }
    }
}

/// An opcode, a result type and up to four inputs, in as many fields. The first is never zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key(u128);

const FIELD_BITS: u32 = 21;
const MOST_INPUTS: usize = 4;

/// The keys that passed last, by their hash.
pub(super) struct Memo([Key; 512]);

impl Memo {
    pub fn new() -> Self {
        Self([Key(0); _])
    }

    /// The one place where `key` can be.
    #[inline(always)]
    pub fn slot(&mut self, key: Key) -> &mut Key {
        let folded = key.0 as u64 ^ ((key.0 >> 64) as u64).wrapping_mul(0x9e37_79b9);
        &mut self.0[(folded.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 55) as usize]
    }
}

impl Index<'_> {
    /// The key of `inst`, if it has one. `visit` then has taken note of its uses of values.
    #[inline(always)]
    pub fn key(&self, digest: Digest, inst: Instruction<'_>, visit: &mut Visit) -> Option<Key> {
        let (mut code, mut inputs) = (inst.code(), inst.operands.get(digest.first_input()..)?);
        let mut literals: &[u32] = &[];
        match digest.keying {
            Keying::None => return None,
            Keying::Types | Keying::Constants => {}
            Keying::Literals(values) => {
                (inputs, literals) = inputs.split_at_checked(values.into())?;
                // Memory operands can hold ids.
                if digest.class == Class::Memory && !literals.is_empty() {
                    return None;
                }
            }
            Keying::Extended => {
                let &[set, number, ref operands @ ..] = inputs else { return None };
                if set != self.gl_set || number >= gl::InterpolateAtCentroid - op::GL {
                    return None;
                }
                (code, inputs) = (op::GL + number, operands);
            }
        }
        if inputs.len() + literals.len() > MOST_INPUTS {
            return None;
        }
        let (mut key, mut all_fields) = (u128::from(code), 0);
        let mut push = |field: u32| {
            key = key << FIELD_BITS | u128::from(field);
            all_fields |= field;
        };
        push(if digest.has_type { inst.word(0) } else { 0 });
        for &id in inputs {
            let definition = self.definition(id);
            let is_plain = definition.is(Flag::Value) & !definition.is(Flag::Particular);
            if !is_plain || !visit.note_use(id, definition, inst) {
                return None;
            }
            let is_by_id = (digest.keying == Keying::Constants) & definition.is(Flag::Constant);
            push(if is_by_id { id << 1 | 1 } else { (definition.shape() as u32) << 1 });
        }
        literals.iter().for_each(|&literal| push(literal));
        (all_fields >> FIELD_BITS == 0).then_some(Key(key))
    }
}
