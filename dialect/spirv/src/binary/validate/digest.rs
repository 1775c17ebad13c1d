//! What the passes over all instructions ask about an opcode, in a few bytes.

use super::features::Features;
use super::limits::models_of;
use super::memo::Keying;
use super::sections::Part;
use crate::grammar::{self, Class, Kind, Operand, Quantifier};
use crate::typing::{Signature, signature};

/// Nearly every instruction of a module has a lower opcode than this.
const COMMON: u32 = 384;

/// The grammar's entry for an opcode, as it applies to one module.
#[derive(Clone, Copy)]
pub(super) struct Digest {
    pub class: Class,
    pub part: Part,
    pub keying: Keying,
    pub has_type: bool,
    pub has_result: bool,
    /// Whether the module can use it.
    pub is_available: bool,
    /// Whether only some execution models have it.
    pub is_limited: bool,
    pub signature: Signature,
    /// With this many words or more, up to `most_ids`, its operands are all there and are all ids.
    least_ids: u8,
    most_ids: u16,
}

/// The digests of the common opcodes.
pub(super) struct Digests([Digest; COMMON as usize]);

impl Digests {
    pub fn new(features: &Features) -> Self {
        Self(std::array::from_fn(|code| Digest::new(code as u32, features)))
    }

    #[inline(always)]
    pub fn get(&self, code: u32, features: &Features) -> Digest {
        self.0.get(code as usize).copied().unwrap_or_else(|| Digest::new(code, features))
    }
}

impl Digest {
    /// Stands for an opcode that the grammar does not have.
    const UNKNOWN: Self = Self {
        class: Class::Other,
        part: Part::Unknown,
        keying: Keying::None,
        has_type: false,
        has_result: false,
        is_available: false,
        is_limited: false,
        signature: &[],
        least_ids: 0,
        most_ids: 0,
    };

    #[inline(never)]
    fn new(code: u32, features: &Features) -> Self {
        let Some(entry) = grammar::instruction(code) else { return Self::UNKNOWN };
        let is_id = |operand: &Operand| {
            matches!(operand.kind, Kind::IdResultType | Kind::IdResult | Kind::IdRef)
        };
        let required = entry.operands.iter().take_while(|it| it.quantifier == Quantifier::One);
        let (required, rest) = entry.operands.split_at(required.count());
        let most_ids = match rest {
            _ if !required.iter().all(is_id) => 0,
            [last] if is_id(last) && last.quantifier == Quantifier::Many => u16::MAX,
            _ => required.len() as u16,
        };
        Self {
            class: entry.class,
            part: Part::of(entry),
            keying: Keying::of(entry),
            has_type: entry.has_type,
            has_result: entry.has_result,
            is_available: features.has_instruction(entry),
            is_limited: models_of(code, features.version()).is_some(),
            signature: signature(code),
            least_ids: required.len() as u8,
            most_ids,
        }
    }

    /// The position of the first operand after the result.
    pub fn first_input(self) -> usize {
        usize::from(self.has_type) + usize::from(self.has_result)
    }

    /// Whether an instruction with this many words of operands needs no walk by the grammar.
    pub fn is_only_ids(self, words: usize) -> bool {
        (usize::from(self.least_ids)..=usize::from(self.most_ids)).contains(&words)
    }
}
