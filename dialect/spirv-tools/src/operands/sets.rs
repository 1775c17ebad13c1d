//! Extended instruction sets, and the enums that they and the core grammar have.

use tessir_dialect_spirv::grammar::{Category, Enumerant, Kind, Needs, Operand, Quantifier};

use super::set_tables::SETS;

const NON_SEMANTIC: &str = "NonSemantic.";

/// An extended instruction set.
#[derive(Clone, Copy)]
pub struct Set(&'static SetTable);

/// What the grammar says of a set.
pub struct SetTable {
    /// The name that imports it. If that ends in a dot, anything can follow.
    pub name: &'static str,
    /// In rising order of number.
    pub instructions: &'static [ExtendedInstruction],
}

/// What the grammar says of an instruction of an extended set.
pub struct ExtendedInstruction {
    pub number: u32,
    pub name: &'static str,
    pub operands: &'static [Slot],
}

/// An operand of an extended instruction.
pub enum Slot {
    Core(Operand),
    /// An enum that only the set has.
    Own(&'static Enumeration),
}

/// An enum or a bit set.
#[derive(Clone, Copy)]
pub struct Enumeration {
    pub name: &'static str,
    pub is_set: bool,
    /// In rising order.
    pub enumerants: &'static [Enumerant],
}

impl Set {
    /// The set that `OpExtInstImport` imports by this name.
    pub fn named(name: &[u8]) -> Option<Self> {
        static ANY_NON_SEMANTIC: SetTable = SetTable { name: NON_SEMANTIC, instructions: &[] };
        let matches = |set: &&SetTable| {
            let rest = name.strip_prefix(set.name.as_bytes());
            rest.is_some_and(|rest| rest.is_empty() || set.name.ends_with('.'))
        };
        SETS.iter().chain([&ANY_NON_SEMANTIC]).find(matches).map(Self)
    }

    pub fn name(self) -> &'static str {
        self.0.name.trim_end_matches('.')
    }

    /// Whether its instructions take only ids, so that they can be read without the grammar.
    pub fn is_non_semantic(self) -> bool {
        self.0.name.starts_with(NON_SEMANTIC)
    }

    pub fn instructions(self) -> &'static [ExtendedInstruction] {
        self.0.instructions
    }

    pub fn instruction_named(self, name: &[u8]) -> Option<&'static ExtendedInstruction> {
        self.instructions().iter().find(|entry| is_same(entry.name, name))
    }

    pub fn instruction(self, number: u32) -> Option<&'static ExtendedInstruction> {
        let all = self.instructions();
        Some(&all[all.binary_search_by_key(&number, |entry| entry.number).ok()?])
    }
}

impl From<Kind> for Enumeration {
    fn from(kind: Kind) -> Self {
        let info = kind.info();
        let is_set = info.category == Category::BitEnum;
        Self { name: info.name, is_set, enumerants: info.enumerants }
    }
}

impl Enumeration {
    /// The enumerant with this value.
    pub fn get(self, value: u32) -> Option<&'static Enumerant> {
        Enumerant::among(self.enumerants, value)
    }

    /// The word for an enumerant's name, or for names with `|` between them if this is a set. An error
    /// is the first unknown name.
    #[inline]
    pub fn word_of(self, text: &[u8]) -> Result<u32, &[u8]> {
        let value = |name| {
            let all = || self.enumerants.iter();
            let by_alias = || all().find(|entry| entry.aliases.iter().any(|it| is_same(it, name)));
            let entry = all().find(|entry| is_same(entry.name, name)).or_else(by_alias);
            entry.map(|entry| entry.value).ok_or(name)
        };
        if !self.is_set {
            return value(text);
        }
        text.split(|&byte| byte == b'|').try_fold(0, |word, name| Ok(word | value(name)?))
    }

    /// The enumerant that `word` is, or each member of the set from the lowest up. An empty set has
    /// the member for zero.
    pub fn members(self, word: u32) -> impl Iterator<Item = Option<&'static Enumerant>> {
        let mut rest = Some(word);
        std::iter::from_fn(move || {
            let word = rest?;
            let value = if self.is_set { word & word.wrapping_neg() } else { word };
            rest = if word == value { None } else { Some(word ^ value) };
            Some(self.get(value))
        })
    }
}

/// Compares two names. Most differ at the start, which takes no call to see.
#[inline(always)]
fn is_same(known: &str, name: &[u8]) -> bool {
    known.len() == name.len()
        && known.as_bytes().first() == name.first()
        && known.as_bytes() == name
}

// The words that the tables are written in.

pub const ID: Slot = one(Kind::IdRef);

pub const fn one(kind: Kind) -> Slot {
    Slot::Core(Operand { kind, quantifier: Quantifier::One })
}

pub const fn optional(kind: Kind) -> Slot {
    Slot::Core(Operand { kind, quantifier: Quantifier::Optional })
}

pub const fn many(kind: Kind) -> Slot {
    Slot::Core(Operand { kind, quantifier: Quantifier::Many })
}

pub const fn row(
    number: u32,
    name: &'static str,
    operands: &'static [Slot],
) -> ExtendedInstruction {
    ExtendedInstruction { number, name, operands }
}

/// An enumerant that is followed by this many integers.
pub const fn enumerant(value: u32, name: &'static str, integers: usize) -> Enumerant {
    const INTEGER: Operand = Operand { kind: Kind::LiteralInteger, quantifier: Quantifier::One };
    let parameters = [INTEGER; 2].as_slice().split_at(integers).0;
    Enumerant { value, name, parameters, needs: Needs::NOTHING, aliases: &[] }
}
