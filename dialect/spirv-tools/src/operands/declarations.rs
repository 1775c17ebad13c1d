//! What the encoding of an operand can depend on: the width of a number, and the set of an
//! extended instruction.

use tessir_dialect_spirv::binary::words::{HEADER_WORDS, Instruction, whole_instructions};
use tessir_dialect_spirv::{FPEncoding, grammar, opcode as op};
use tessir_engine::Enum;

use super::{Operands, Set, string_bytes};
use crate::id_map::IdMap;

/// The type of a literal number.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct NumberType {
    pub width: u32,
    pub encoding: Encoding,
}

/// What the bits of a number mean.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Encoding {
    Unsigned,
    Signed,
    Ieee,
    BFloat16,
    E4M3,
    E5M2,
}

impl NumberType {
    pub const U32: Self = Self { width: 32, encoding: Encoding::Unsigned };
    pub const I32: Self = Self { width: 32, encoding: Encoding::Signed };
    pub const F32: Self = Self { width: 32, encoding: Encoding::Ieee };

    /// The type that an `OpTypeInt` or an `OpTypeFloat` declares.
    pub fn declared_by(inst: Instruction<'_>) -> Option<Self> {
        let encoding = match (inst.code(), inst.words_from(2)) {
            (op::TypeInt, [0]) => Encoding::Unsigned,
            (op::TypeInt, [_]) => Encoding::Signed,
            (op::TypeFloat, []) => Encoding::Ieee,
            (op::TypeFloat, &[encoding]) => match FPEncoding::from_bits(encoding)? {
                FPEncoding::BFloat16KHR => Encoding::BFloat16,
                FPEncoding::Float8E4M3EXT => Encoding::E4M3,
                FPEncoding::Float8E5M2EXT => Encoding::E5M2,
            },
            _ => return None,
        };
        Some(Self { width: inst.word(1), encoding })
    }

    pub fn is_integer(self) -> bool {
        matches!(self.encoding, Encoding::Unsigned | Encoding::Signed)
    }

    /// How many words a literal takes.
    pub fn words(self) -> usize {
        self.width.div_ceil(32) as usize
    }
}

/// What is known of the ids of a module.
pub struct Declarations {
    /// The type of each value.
    types: IdMap<u32>,
    numbers: IdMap<Option<NumberType>>,
    sets: IdMap<Option<Set>>,
}

impl Declarations {
    /// Those of a module of about this many words, before its first instruction.
    pub fn new(words: usize) -> Self {
        Self { types: IdMap::new(words), numbers: IdMap::new(words), sets: IdMap::new(0) }
    }

    /// Those of all of `binary`.
    pub fn of(binary: &[u32]) -> Self {
        Self::among(binary, whole_instructions(binary, HEADER_WORDS))
    }

    /// Those of some of its instructions.
    pub fn among<'a>(binary: &[u32], instructions: impl Iterator<Item = Instruction<'a>>) -> Self {
        let mut known = Self::new(binary.len());
        for inst in instructions {
            known.note(inst);
        }
        known
    }

    /// Adds what `inst` declares.
    #[inline(always)]
    pub fn note(&mut self, inst: Instruction<'_>) {
        if let Some(entry) = grammar::instruction(inst.code()) {
            self.note_as(entry, inst);
        }
    }

    /// The same, given the grammar's entry for it.
    #[inline(always)]
    pub fn note_as(&mut self, entry: &grammar::Instruction, inst: Instruction<'_>) {
        match inst.code() {
            _ if entry.has_type => self.types.set(inst.word(1), inst.word(0)),
            op::TypeInt | op::TypeFloat => self.note_number_type(inst),
            op::ExtInstImport => self.note_set(inst),
            _ => {}
        }
    }

    #[cold]
    fn note_number_type(&mut self, inst: Instruction<'_>) {
        self.numbers.set(inst.word(0), NumberType::declared_by(inst));
    }

    #[cold]
    fn note_set(&mut self, inst: Instruction<'_>) {
        let name: Vec<u8> = string_bytes(inst.words_from(1)).collect();
        self.sets.set(inst.word(0), Set::named(&name));
    }

    /// The type of a value, or zero.
    pub fn type_of(&self, value: u32) -> u32 {
        self.types.get(value)
    }

    pub fn number_type(&self, ty: u32) -> Option<NumberType> {
        self.numbers.get(ty)
    }

    pub fn set(&self, import: u32) -> Option<Set> {
        self.sets.get(import)
    }
}
