//! Finding instructions and enumerants. The indexes are computed at compile time.

use tessir_engine::{EnumDef, EnumStorage};

use super::tables::core::CORE;
use super::tables::enumerants::CAPABILITY;
use super::tables::extended::{CL_SET, GL_SET};
use super::tables::kinds::KINDS;
use super::{Category, Enumerant, Instruction, Kind, KindInfo, Operand, Quantifier};
use crate::Capability;
use crate::opcode::{CL, GL};

/// For each number, the position in `$table` of the entry that has it, or `u16::MAX`.
macro_rules! positions {
    ($table:ident.$key:ident) => {
        &const {
            let mut positions = [u16::MAX; $table[$table.len() - 1].$key as u16 as usize + 1];
            let mut position = 0;
            while position < $table.len() {
                positions[$table[position].$key as u16 as usize] = position as u16;
                position += 1;
            }
            positions
        }
    };
}

/// The instructions of each set and their positions, by the upper half of the opcode.
static SETS: [(&[Instruction], &[u16]); 3] = [
    (&CORE, positions!(CORE.opcode)),
    (&GL_SET, positions!(GL_SET.opcode)),
    (&CL_SET, positions!(CL_SET.opcode)),
];

/// Nearly every instruction of a module has a lower opcode than this.
pub const COMMON_OPCODES: usize = 384;

/// The instruction with this [opcode](crate::opcode).
#[inline]
pub fn instruction(opcode: u32) -> Option<&'static Instruction> {
    let (table, positions) = SETS.get((opcode >> 16) as usize)?;
    table.get(usize::from(*positions.get(opcode as u16 as usize)?))
}

/// Every instruction, in order of opcode.
pub fn instructions() -> impl Iterator<Item = &'static Instruction> {
    SETS.iter().flat_map(|set| set.0)
}

/// Where `capability` is among the enumerants of its kind.
pub fn capability_position(capability: Capability) -> usize {
    static POSITIONS: &[u16] = positions!(CAPABILITY.value);
    POSITIONS[capability as usize].into()
}

/// `#spirv.opcode<OpIAdd>`
pub static OPCODE: EnumDef = EnumDef {
    name: "::mlir::spirv::Opcode",
    summary: "valid SPIR-V instructions",
    cases: &{
        let (mut cases, mut position) = ([("", 0); CORE.len()], 0);
        while position < CORE.len() {
            cases[position] = (CORE[position].name, CORE[position].opcode);
            position += 1;
        }
        cases
    },
    separator: None,
    storage: EnumStorage::Named("spirv.opcode"),
    attr_class: Some("SPIRV_OpcodeAttr"),
};

/// An extended instruction set that the grammar describes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum ExtendedSet {
    /// `GLSL.std.450`
    Gl,
    /// `OpenCL.std`
    Cl,
}

impl ExtendedSet {
    /// The set that `OpExtInstImport` imports by this name.
    pub fn named(name: &[u8]) -> Option<Self> {
        [Self::Gl, Self::Cl].into_iter().find(|set| set.name().as_bytes() == name)
    }

    /// The name that imports the set.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gl => "GLSL.std.450",
            Self::Cl => "OpenCL.std",
        }
    }

    /// The set of an opcode and the instruction's number in it, unless it is a core opcode.
    pub fn split(opcode: u32) -> Option<(Self, u32)> {
        match opcode & !0xffff {
            GL => Some((Self::Gl, opcode - GL)),
            CL => Some((Self::Cl, opcode - CL)),
            _ => None,
        }
    }

    /// The instruction with this number in the set.
    pub fn instruction(self, number: u32) -> Option<&'static Instruction> {
        let base = if self == Self::Gl { GL } else { CL };
        instruction(base + u32::from(u16::try_from(number).ok()?))
    }
}

/// The numbers of words with which an instruction's operands are all there, and are all ids.
#[derive(Clone, Copy, Debug)]
pub struct IdCounts {
    least: u8,
    /// The bits that the number of further words can have.
    more: u16,
}

impl IdCounts {
    /// Those of an instruction that always has other operands.
    pub const NONE: Self = Self { least: u8::MAX, more: 0 };

    /// Whether this number of words is one of them.
    #[inline(always)]
    pub fn contains(self, words: usize) -> bool {
        words.wrapping_sub(self.least.into()) & !usize::from(self.more) == 0
            && self.least != u8::MAX
    }
}

impl Instruction {
    /// When it can be read without a walk by its operands.
    pub fn id_counts(&self) -> IdCounts {
        let is_id =
            |it: &Operand| matches!(it.kind, Kind::IdResultType | Kind::IdResult | Kind::IdRef);
        let required = self.operands.iter().take_while(|it| it.quantifier == Quantifier::One);
        let (required, rest) = self.operands.split_at(required.count());
        let more = match rest {
            _ if !required.iter().all(is_id) => return IdCounts::NONE,
            [Operand { kind: Kind::IdRef, quantifier: Quantifier::Many }] => !0,
            [Operand { kind: Kind::PairIdRefIdRef, quantifier: Quantifier::Many }] => !1,
            _ => 0,
        };
        IdCounts { least: required.len() as u8, more }
    }
}

impl Enumerant {
    /// The one with this encoding among `all`, which are in rising order.
    #[inline]
    pub fn among(all: &[Self], value: u32) -> Option<&Self> {
        let direct = all.get(value as usize).filter(|guess| guess.value == value);
        direct.or_else(|| Some(&all[all.binary_search_by_key(&value, |entry| entry.value).ok()?]))
    }
}

impl Kind {
    /// Every kind.
    pub fn all() -> impl Iterator<Item = Self> {
        KINDS.iter().map(|info| info.kind)
    }

    /// The kind whose values are those of `def`. This is a search.
    pub fn of(def: &EnumDef) -> Option<Self> {
        KINDS.iter().find(|info| info.def.is_some_and(|own| own == def)).map(|info| info.kind)
    }

    /// What the grammar says of this kind.
    pub fn info(self) -> &'static KindInfo {
        &KINDS[self as usize]
    }

    /// How this kind is encoded.
    pub fn category(self) -> Category {
        self.info().category
    }

    /// The value of an enum, or the single member of a bit set, that has this encoding.
    pub fn enumerant(self, value: u32) -> Option<&'static Enumerant> {
        Enumerant::among(self.info().enumerants, value)
    }

    /// The enumerants that an operand's word stands for: its value, or each member of a bit set
    /// from the lowest up. What the grammar does not have is an `Err` with its encoding.
    pub fn enumerants(self, word: u32) -> impl Iterator<Item = Result<&'static Enumerant, u32>> {
        let is_set = self.category() == Category::BitEnum;
        let mut rest = Some(word).filter(|&word| !is_set || word != 0);
        std::iter::from_fn(move || {
            let word = rest?;
            let value = if is_set { word & word.wrapping_neg() } else { word };
            rest = Some(word ^ value).filter(|&rest| rest != 0);
            Some(self.enumerant(value).ok_or(value))
        })
    }
}
