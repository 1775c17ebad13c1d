//! Following an instruction's operands through the grammar.

use smallvec::SmallVec;
use tessir_engine::{Attr, AttrKind, Context, Enum};

use crate::grammar::{self, Category, Instruction, Kind, Operand, Quantifier};
use crate::{Decoration, opcode};

/// The extended set that has `spirv.ExperimentalML.Call`.
pub(super) const ML_OPERATIONS: &str = "Arm.ExperimentalMLOperations.1";

/// The operands of each instruction of the sets that have literals: `i` for an id and
/// `w` for a word, with the last repeated. Any other set outside the grammar has only ids.
const LITERAL_SETS: [(&str, &[&str]); 3] = [
    (ML_OPERATIONS, &["wi"]),
    (
        "DebugInfo",
        &[
            "i",
            "iww",
            "iiw",
            "iww",
            "iw",
            "ii",
            "iw",
            "iiiwwi",
            "ii",
            "iiiwwiiwi",
            "iwiwwiiwi",
            "iiiwwiiiwi",
            "iiiiw",
            "ii",
            "ii",
            "iiiiww",
            "iiiww",
            "iiwwi",
            "iiiwwiiiwi",
            "iiiwwiiw",
            "iiiwwiiwwii",
            "iwwii",
            "iwi",
            "ii",
            "i",
            "wii",
            "iiiwwiw",
            "ii",
            "iii",
            "iii",
            "ww",
            "i",
            "iwii",
            "iwi",
        ],
    ),
    (
        "OpenCL.DebugInfo.100",
        &[
            "i",
            "wwiw",
            "iiw",
            "iww",
            "iw",
            "ii",
            "iw",
            "iiiwwi",
            "wii",
            "iiiwwiiwi",
            "iwiwwiiiwi",
            "iiiwwiiiwi",
            "iiiiw",
            "ii",
            "ii",
            "iiiiww",
            "iiiww",
            "iiwwi",
            "iiiwwiiiwi",
            "iiiwwiiw",
            "iiiwwiiwwii",
            "iwwii",
            "iwi",
            "ii",
            "i",
            "wii",
            "iiiwwiww",
            "ii",
            "iii",
            "iiii",
            "ww",
            "i",
            "iwii",
            "iwi",
            "iwiiwwi",
            "ii",
            "iiiwiiiw",
        ],
    ),
];

/// Whether `opcode` is that of an instruction which names an extended set and a number in it.
pub fn is_extended(opcode: u32) -> bool {
    matches!(opcode, opcode::ExtInst | opcode::ExtInstWithForwardRefsKHR)
}

/// What an operand is, as far as its encoding goes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Slot {
    /// The id of anything but an extended set.
    Id(Kind),
    /// The id of an extended set.
    Set,
    /// A literal string.
    String,
    /// One word of a number, or an enumerant.
    Word(Kind),
}

impl Slot {
    /// The word that `argument` stands for where a `kind` is expected. That is an integer, an
    /// enum attribute, or an enumerant's name as a string.
    pub fn word_in(cx: &Context, kind: Kind, argument: Attr) -> Option<u32> {
        match *argument.kind(cx) {
            AttrKind::Enum(def, value) => (kind.info().def == Some(def)).then_some(value),
            AttrKind::String(name, _) => kind.info().def?.value_of(name),
            _ => argument
                .as_i64(cx)
                .filter(|word| (-(1 << 31)..1 << 32).contains(word))
                .map(|word| word as u32),
        }
    }
}

/// The operands that an instruction can still have. An enumerant can bring more.
#[derive(Clone, Default)]
pub struct Slots {
    /// The next is last.
    pending: SmallVec<[Operand; 12]>,
    starts_with_set: bool,
    /// The entry of [`LITERAL_SETS`] for the instruction's set.
    literal_set: &'static [&'static str],
}

impl Slots {
    /// The operands of `instruction` after its result.
    pub fn of(instruction: &Instruction) -> Self {
        let starts_with_set = is_extended(instruction.opcode);
        let mut slots = Self { starts_with_set, ..Self::default() };
        slots.expect(instruction.operands);
        slots
    }

    /// The parameters of `decoration`.
    pub fn of_decoration(decoration: Decoration) -> Self {
        let mut slots = Self::default();
        slots.expect_parameters(Kind::Decoration, decoration.bits());
        slots
    }

    fn expect(&mut self, operands: &[Operand]) {
        let is_input = |it: &&Operand| !matches!(it.kind, Kind::IdResultType | Kind::IdResult);
        self.pending.extend(operands.iter().rev().filter(is_input).copied());
    }

    /// Takes note of the `argument` in the latest `slot`, which can decide what follows.
    pub fn fill(&mut self, cx: &Context, slot: Slot, argument: Attr) {
        match slot {
            Slot::Set => {
                let set =
                    LITERAL_SETS.iter().find(|it| Some(it.0.as_bytes()) == argument.as_bytes(cx));
                self.literal_set = set.map_or(&[], |it| it.1);
            }
            Slot::Word(kind) => {
                Slot::word_in(cx, kind, argument)
                    .inspect(|&word| self.expect_parameters(kind, word));
            }
            Slot::Id(_) | Slot::String => {}
        }
    }

    fn expect_parameters(&mut self, kind: Kind, word: u32) {
        if kind == Kind::LiteralSpecConstantOpInteger {
            return self.expect(grammar::instruction(word).map_or(&[], |it| it.operands));
        }
        if let (Kind::LiteralExtInstInteger, Some(letters)) =
            (kind, self.literal_set.get(word as usize))
        {
            let operand = |(from_end, letter)| Operand {
                kind: if letter == b'i' { Kind::IdRef } else { Kind::LiteralInteger },
                quantifier: if from_end == 0 { Quantifier::Many } else { Quantifier::Optional },
            };
            self.pending = letters.bytes().rev().enumerate().map(operand).collect();
        }
        let known: SmallVec<[_; 4]> = kind.enumerants(word).flatten().collect();
        known.iter().rev().for_each(|enumerant| self.expect(enumerant.parameters));
    }

    /// Whether the instruction can end here.
    pub fn is_complete(&self) -> bool {
        self.pending.iter().all(|operand| operand.quantifier != Quantifier::One)
    }
}

impl Iterator for Slots {
    type Item = Slot;

    fn next(&mut self) -> Option<Slot> {
        let Operand { kind, quantifier } = self.pending.pop()?;
        if quantifier == Quantifier::Many || kind == Kind::LiteralContextDependentNumber {
            self.pending.push(Operand { kind, quantifier: Quantifier::Many });
        }
        match kind.category() {
            Category::Id if std::mem::take(&mut self.starts_with_set) => Some(Slot::Set),
            Category::Id => Some(Slot::Id(kind)),
            Category::Composite => {
                let parts = kind.info().bases.iter().rev();
                self.pending
                    .extend(parts.map(|&kind| Operand { kind, quantifier: Quantifier::One }));
                self.next()
            }
            _ if kind == Kind::LiteralString => Some(Slot::String),
            _ => Some(Slot::Word(kind)),
        }
    }
}
