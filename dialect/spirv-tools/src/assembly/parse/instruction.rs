//! Encoding one instruction.

use std::ops::Range;
use std::sync::LazyLock;

use tessir_dialect_spirv::{grammar, opcode as op};

use super::ids::Ids;
use super::lexer::{Lexer, Token, line_ending};
use super::literals::{encode_number, encode_string, guess_type};
use super::name_map::{Name, NameMap};
use super::{quote, quote_among};
use crate::operands::{
    Declarations, Enumeration, ExtendedInstruction, NumberType, Set, Source, is_operation, walk,
};

/// The core instructions, by their names and aliases.
pub static OPCODES: LazyLock<NameMap<'_, &grammar::Instruction>> = LazyLock::new(|| {
    let mut opcodes = NameMap::with_capacity(1024);
    for entry in grammar::instructions().take_while(|entry| entry.opcode < op::GL) {
        for name in [&entry.name].into_iter().chain(entry.aliases) {
            opcodes.insert(Name::new(name.as_bytes()), entry);
        }
    }
    opcodes
});

/// The operation that `OpSpecConstantOp` calls `name`.
pub fn operation_named(name: &[u8]) -> Option<&'static grammar::Instruction> {
    let mut buffer = [0; 128];
    let whole = buffer.get_mut(.."Op".len() + name.len())?;
    let (prefix, rest) = whole.split_at_mut("Op".len());
    prefix.copy_from_slice(b"Op");
    rest.copy_from_slice(name);
    OPCODES.get(Name::new(whole)).filter(|entry| is_operation(entry))
}

/// Something wrong at some bytes of the text.
pub struct Mistake {
    pub range: Range<usize>,
    pub message: String,
}

/// Why the grammar's operands are not all read.
pub enum Stop {
    Mistake(Box<Mistake>),
    /// The next token is a word, such as `!7`. From there on the grammar does not apply.
    Immediate,
}

/// Turns tokens into words.
pub struct Encoder<'a> {
    pub lexer: Lexer<'a>,
    pub ids: Ids<'a>,
    pub words: Vec<u32>,
    pub line_ending: &'static [u8],
    /// Where the instruction starts in `words`.
    start: usize,
    opcode: Token<'a>,
    /// The name of its result, until that is encoded.
    result: Option<Token<'a>>,
}

#[cold]
fn mistake(token: Token<'_>, message: String) -> Box<Mistake> {
    Box::new(Mistake { range: token.range(), message })
}

impl<'a> Encoder<'a> {
    /// An encoder that appends to `words`.
    pub fn new(text: &'a [u8], ids: Ids<'a>, words: Vec<u32>) -> Self {
        let lexer = Lexer::new(text);
        let line_ending = line_ending(text);
        Self { opcode: lexer.token, lexer, ids, words, line_ending, start: 0, result: None }
    }

    /// Appends the words of the next instruction.
    pub fn instruction(&mut self, known: &Declarations) -> Result<(), Box<Mistake>> {
        self.start = self.words.len();
        self.result = None;
        if self.lexer.is_at_result() {
            self.result = Some(self.lexer.take());
            self.lexer.take();
        } else if self.lexer.token.text.starts_with(b"!") {
            self.opcode = self.lexer.token;
            return self.raw_operands();
        }
        self.opcode = self.lexer.take();
        let Some(entry) = OPCODES.get(Name::new(self.opcode.text)) else { return self.unknown() };
        if entry.has_result != self.result.is_some() {
            let message = if entry.has_result {
                "needs a result: put '%name =' before it"
            } else {
                "has no result"
            };
            return Err(self.about(self.result.unwrap_or(self.opcode), message));
        }

        self.words.push(entry.opcode);
        match walk(self, known, entry.operands) {
            Ok(()) if self.is_at_end() || self.lexer.token.text.starts_with(b"!") => {}
            Ok(()) => {
                let message =
                    format!("takes no more operands, but has {}", quote(self.lexer.token.text));
                return Err(self.about(self.lexer.token, &message));
            }
            Err(Stop::Mistake(mistake)) => return Err(mistake),
            Err(Stop::Immediate) => self.raw_operands()?,
        }
        let Ok(count) = u16::try_from(self.words.len() - self.start) else {
            return Err(self.about(self.opcode, "is longer than the limit of 65535 words"));
        };
        self.words[self.start] |= u32::from(count) << 16;
        Ok(())
    }

    /// Encodes `OpUnknown(opcode, words)` and its operands, or says that there is no such opcode.
    #[cold]
    fn unknown(&mut self) -> Result<(), Box<Mistake>> {
        let token = self.opcode;
        let Some(first) = token.text.strip_prefix(b"OpUnknown(") else {
            let message = match token.is_opcode() {
                true => {
                    let names = grammar::instructions().map(|entry| entry.name);
                    format!("unknown instruction {}", quote_among(token.text, names))
                }
                false => format!("expected an instruction, not {}", quote(token.text)),
            };
            return Err(mistake(token, message));
        };
        let mut arguments = first.to_vec();
        while !arguments.ends_with(b")") && !self.is_at_end() {
            arguments.extend(self.lexer.take().text);
        }
        let arguments = arguments.strip_suffix(b")").unwrap_or_default();
        for argument in arguments.split(|&byte| byte == b',') {
            let u16 = NumberType { width: 16, ..NumberType::U32 };
            encode_number(&mut self.words, u16, argument).map_err(|why| self.about(token, &why))?;
        }
        let (&[opcode, count], None) = (&self.words[self.start..], self.result) else {
            return Err(mistake(
                token,
                "expected 'OpUnknown(opcode, words)', with no result".into(),
            ));
        };
        self.words.splice(self.start.., [count << 16 | opcode]);
        self.raw_operands()?;
        match self.words.len() - self.start {
            words if words == count as usize => Ok(()),
            words => Err(mistake(token, format!("OpUnknown has {words} words, not {count}"))),
        }
    }

    /// Encodes the rest of the instruction by the look of each token.
    #[cold]
    fn raw_operands(&mut self) -> Result<(), Box<Mistake>> {
        while !self.is_at_end() {
            let token = self.lexer.take();
            match token.text {
                [b'!', number @ ..] => encode_number(&mut self.words, NumberType::U32, number),
                [b'%', ..] => self.push_id(token).map(Ok)?,
                [b'"', ..] => encode_string(&mut self.words, token.text, self.line_ending),
                number => encode_number(&mut self.words, guess_type(number), number),
            }
            .map_err(|why| self.about(token, &why))?;
            // If it is yet to come, the word above was its type.
            if let Some(result) = self.result.take() {
                self.push_id(result)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn push_id(&mut self, token: Token<'a>) -> Result<(), Box<Mistake>> {
        let Some(id) = self.ids.get(token.text) else {
            let message = format!("expects an id, such as %a_1, not {}", quote(token.text));
            return Err(self.about(token, &message));
        };
        self.words.push(id);
        Ok(())
    }

    /// The next operand, which is to be a `what`.
    #[inline]
    fn operand(&mut self, what: &str) -> Result<Token<'a>, Stop> {
        if self.is_at_end() {
            return Err(self.about(self.opcode, &format!("lacks an operand: {what}")).into());
        }
        if self.lexer.token.text.starts_with(b"!") {
            Err(Stop::Immediate)
        } else {
            Ok(self.lexer.take())
        }
    }

    /// A mistake at `token`, in a message that starts with the instruction's name.
    #[cold]
    fn about(&self, token: Token<'_>, message: &str) -> Box<Mistake> {
        let name =
            self.opcode.text.split(|&byte| byte == b'(').next().filter(|_| self.opcode.is_opcode());
        let name = String::from_utf8_lossy(name.unwrap_or(b"the instruction"));
        mistake(token, format!("{name} {message}"))
    }

    /// Stops at a `token` that has the `quoted` name, which is not that of a `what`.
    #[cold]
    fn unknown_name(&self, token: Token<'_>, what: &str, quoted: String) -> Stop {
        self.about(token, &format!("has an unknown {what}, {quoted}")).into()
    }
}

impl From<Box<Mistake>> for Stop {
    fn from(mistake: Box<Mistake>) -> Self {
        Self::Mistake(mistake)
    }
}

impl Source for Encoder<'_> {
    type Stop = Stop;

    #[inline]
    fn is_at_end(&self) -> bool {
        self.lexer.is_between_instructions()
    }

    fn word(&self, position: usize) -> u32 {
        self.words[self.start + 1 + position]
    }

    fn refuse(&self, message: String) -> Stop {
        if self.lexer.token.text.starts_with(b"!") {
            return Stop::Immediate;
        }
        self.about(self.opcode, &message).into()
    }

    #[inline]
    fn result(&mut self) -> Result<(), Stop> {
        let result = self.result.take().expect("the instruction has been seen to have one");
        Ok(self.push_id(result)?)
    }

    #[inline]
    fn id(&mut self) -> Result<(), Stop> {
        let token = self.operand("an id")?;
        Ok(self.push_id(token)?)
    }

    fn number(&mut self, ty: NumberType) -> Result<(), Stop> {
        let token = self.operand("a number")?;
        encode_number(&mut self.words, ty, token.text).map_err(|why| self.about(token, &why).into())
    }

    fn string(&mut self) -> Result<(), Stop> {
        let token = self.operand("a string")?;
        let encoded = encode_string(&mut self.words, token.text, self.line_ending);
        encoded.map_err(|why| self.about(token, &why).into())
    }

    fn enumerant(&mut self, of: Enumeration) -> Result<u32, Stop> {
        let token = self.operand(of.name)?;
        let word = of.word_of(token.text).map_err(|name| {
            let names = of.enumerants.iter().map(|entry| entry.name);
            self.unknown_name(token, of.name, quote_among(name, names))
        })?;
        self.words.push(word);
        Ok(word)
    }

    fn extended(&mut self, set: Set) -> Result<Option<&'static ExtendedInstruction>, Stop> {
        if set.is_non_semantic() && self.lexer.token.text.first().is_some_and(u8::is_ascii_digit) {
            return self.number(NumberType::U32).map(|()| None);
        }
        let token = self.operand("an extended instruction")?;
        let entry = set.instruction_named(token.text).ok_or_else(|| {
            let quoted = quote_among(token.text, set.instructions().iter().map(|entry| entry.name));
            self.unknown_name(token, &format!("instruction of {}", set.name()), quoted)
        })?;
        self.words.push(entry.number);
        Ok(Some(entry))
    }

    fn operation(&mut self) -> Result<&'static grammar::Instruction, Stop> {
        let token = self.operand("an operation")?;
        let entry = operation_named(token.text);
        let entry =
            entry.ok_or_else(|| self.unknown_name(token, "operation", quote(token.text)))?;
        self.words.push(entry.opcode);
        Ok(entry)
    }
}
