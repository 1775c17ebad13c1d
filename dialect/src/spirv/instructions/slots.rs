//! Following an instruction's operands through the grammar.

use smallvec::SmallVec;
use tessir_engine::{Attr, AttrKind, Context, Enum};

use crate::spirv::grammar::{self, Category, Instruction, Kind, Operand, Quantifier};
use crate::spirv::{Decoration, opcode};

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
#[derive(Clone)]
pub struct Slots {
    /// The next is last.
    pending: SmallVec<[Operand; 12]>,
    starts_with_set: bool,
}

impl Slots {
    /// The operands of `instruction` after its result.
    pub fn of(instruction: &Instruction) -> Self {
        let starts_with_set =
            matches!(instruction.opcode, opcode::ExtInst | opcode::ExtInstWithForwardRefsKHR);
        let mut slots = Self { pending: SmallVec::new(), starts_with_set };
        slots.expect(instruction.operands);
        slots
    }

    /// The parameters of `decoration`.
    pub fn of_decoration(decoration: Decoration) -> Self {
        let mut slots = Self { pending: SmallVec::new(), starts_with_set: false };
        slots.expect_parameters(Kind::Decoration, decoration.bits());
        slots
    }

    fn expect(&mut self, operands: &[Operand]) {
        let is_input = |it: &&Operand| !matches!(it.kind, Kind::IdResultType | Kind::IdResult);
        self.pending.extend(operands.iter().rev().filter(is_input).copied());
    }

    /// Takes note of the `word` in a [`Slot::Word`], which decides what follows.
    pub fn expect_parameters(&mut self, kind: Kind, word: u32) {
        if kind == Kind::LiteralSpecConstantOpInteger {
            return self.expect(grammar::instruction(word).map_or(&[], |it| it.operands));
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
