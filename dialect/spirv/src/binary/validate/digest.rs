//! What the passes over all instructions ask about an opcode, in a few bytes.

use std::sync::OnceLock;

use super::limits::models_of;
use super::memo::Keying;
use super::sections::Part;
use crate::Version;
use crate::availability::Declared;
use crate::grammar::{self, COMMON_OPCODES, Class, IdCounts};
use crate::typing::{Signature, signature};

/// The grammar's entry for an opcode, as it applies to one version.
#[derive(Clone, Copy)]
pub(super) struct Digest {
    pub class: Class,
    pub part: Part,
    pub keying: Keying,
    pub has_type: bool,
    pub has_result: bool,
    /// Whether a module can use it without declaring anything.
    pub is_available: bool,
    /// Whether only some execution models have it.
    pub is_limited: bool,
    pub signature: Signature,
    /// With these numbers of words, its operands need no walk by the grammar.
    pub ids: IdCounts,
}

/// The digests of the common opcodes.
pub(super) struct Digests {
    version: Version,
    common: [Digest; COMMON_OPCODES],
}

impl Digests {
    pub fn of(version: Version) -> &'static Self {
        static ALL: [OnceLock<Box<Digests>>; Version::V1_6 as usize + 1] =
            [const { OnceLock::new() }; _];
        ALL[version as usize].get_or_init(|| {
            let declared = Declared::new(version);
            Box::new(Self {
                version,
                common: std::array::from_fn(|code| Digest::new(code as u32, &declared)),
            })
        })
    }

    #[inline(always)]
    pub fn get(&self, code: u32) -> Digest {
        self.common.get(code as usize).copied().unwrap_or_else(|| self.rare(code))
    }

    #[cold]
    fn rare(&self, code: u32) -> Digest {
        Digest::new(code, &Declared::new(self.version))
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
        ids: IdCounts::NONE,
    };

    #[inline(never)]
    fn new(code: u32, declared: &Declared) -> Self {
        let Some(entry) = grammar::instruction(code) else { return Self::UNKNOWN };
        Self {
            class: entry.class,
            part: Part::of(entry),
            keying: Keying::of(entry),
            has_type: entry.has_type,
            has_result: entry.has_result,
            is_available: declared.has_instruction(entry),
            is_limited: models_of(code, declared.version()).is_some(),
            signature: signature(code),
            ids: entry.id_counts(),
        }
    }

    /// The position of the first operand after the result.
    pub fn first_input(self) -> usize {
        usize::from(self.has_type) + usize::from(self.has_result)
    }
}
