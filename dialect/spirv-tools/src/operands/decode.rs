//! Telling what each word of an instruction is.

use tessir_dialect_spirv::binary::words::Instruction;
use tessir_dialect_spirv::grammar;

use super::{
    Declarations, Enumeration, ExtendedInstruction, NumberType, Operands, Set, Source,
    is_operation, walk,
};

/// An operand of an instruction in a binary.
#[derive(Clone, Copy)]
pub enum Field<'a> {
    Result(u32),
    Id(u32),
    Number(NumberType, &'a [u32]),
    String(&'a [u32]),
    Enumerant(Enumeration, u32),
    /// An extended instruction, or the operation of an `OpSpecConstantOp`.
    Operation(&'static str),
    /// The number of a non-semantic instruction that the grammar lacks.
    UnknownOperation(u32),
}

struct Decoder<'a, F> {
    operands: &'a [u32],
    position: usize,
    visit: F,
}

/// Calls `visit` with each operand of `inst` and its position. An error says what keeps the
/// instruction from fitting the grammar.
#[inline(always)]
pub fn decode<'a>(
    inst: Instruction<'a>,
    known: &Declarations,
    visit: impl FnMut(usize, Field<'a>),
) -> Result<(), String> {
    let Some(entry) = grammar::instruction(inst.code()) else {
        return Err(format!("opcode {} is not in the grammar", inst.opcode));
    };
    let mut decoder = Decoder { operands: inst.operands, position: 0, visit };
    match walk(&mut decoder, known, entry.operands) {
        Ok(()) if decoder.is_at_end() => Ok(()),
        Ok(()) => Err(format!("{} has too many operands", entry.name)),
        Err(message) => Err(format!("{} {message}", entry.name)),
    }
}

#[cold]
fn too_few() -> String {
    "has too few operands".into()
}

impl<'a, F: FnMut(usize, Field<'a>)> Decoder<'a, F> {
    /// The next `count` words.
    #[inline(always)]
    fn peek(&self, count: usize) -> Result<&'a [u32], String> {
        self.operands.get(self.position..self.position + count).ok_or_else(too_few)
    }

    #[inline(always)]
    fn next(&self) -> Result<u32, String> {
        self.operands.get(self.position).copied().ok_or_else(too_few)
    }

    /// Passes on `field`, which takes the next `count` words.
    #[inline(always)]
    fn take(&mut self, count: usize, field: Field<'a>) {
        (self.visit)(self.position, field);
        self.position += count;
    }
}

impl<'a, F: FnMut(usize, Field<'a>)> Source for Decoder<'a, F> {
    type Stop = String;

    fn is_at_end(&self) -> bool {
        self.position == self.operands.len()
    }

    fn word(&self, position: usize) -> u32 {
        self.operands[position]
    }

    fn refuse(&self, message: String) -> String {
        message
    }

    #[inline(always)]
    fn result(&mut self) -> Result<(), String> {
        self.take(1, Field::Result(self.next()?));
        Ok(())
    }

    #[inline(always)]
    fn id(&mut self) -> Result<(), String> {
        self.take(1, Field::Id(self.next()?));
        Ok(())
    }

    fn number(&mut self, ty: NumberType) -> Result<(), String> {
        if ty.width == 0 {
            return Err("has a number of no bits".into());
        }
        self.take(ty.words(), Field::Number(ty, self.peek(ty.words())?));
        Ok(())
    }

    fn string(&mut self) -> Result<(), String> {
        self.next()?;
        let rest = &self.operands[self.position..];
        let last = rest.iter().position(|word| word.to_le_bytes().contains(&0));
        self.take(last.ok_or("has an endless string")? + 1, Field::String(rest));
        Ok(())
    }

    fn enumerant(&mut self, of: Enumeration) -> Result<u32, String> {
        let word = self.next()?;
        let is_empty_set = of.is_set && word == 0;
        if !is_empty_set && of.members(word).any(|member| member.is_none()) {
            return Err(format!("has an unknown {}, {word}", of.name));
        }
        self.take(1, Field::Enumerant(of, word));
        Ok(word)
    }

    fn extended(&mut self, set: Set) -> Result<Option<&'static ExtendedInstruction>, String> {
        let number = self.next()?;
        let entry = set.instruction(number);
        match entry {
            Some(entry) => self.take(1, Field::Operation(entry.name)),
            None if set.is_non_semantic() => self.take(1, Field::UnknownOperation(number)),
            None => return Err(format!("has the number {number}, which {} lacks", set.name())),
        }
        Ok(entry)
    }

    fn operation(&mut self) -> Result<&'static grammar::Instruction, String> {
        let opcode = self.next()?;
        let entry = grammar::instruction(opcode).filter(|entry| is_operation(entry));
        let entry = entry.ok_or_else(|| format!("cannot have the operation {opcode}"))?;
        self.take(1, Field::Operation(&entry.name["Op".len()..]));
        Ok(entry)
    }
}
