//! Encoding lines as a disassembler writes them: one instruction, with one space between its tokens.
//!
//! That needs no look ahead. Anything else, and any mistake, is left to the [`Encoder`], which would
//! give the same words for these lines too.

use tessir_dialect_spirv::binary::words::Instruction;
use tessir_dialect_spirv::grammar;
use wide::u8x16;

use super::ids::Ids;
use super::instruction::{Encoder, OPCODES, operation_named};
use super::lexer::{Lexer, leading_spaces, string_end};
use super::literals::{encode_number, encode_string};
use super::name_map::{HEAD_BYTES, Name};
use crate::operands::{
    Declarations, Enumeration, ExtendedInstruction, NumberType, Set, Source, walk,
};

/// Why a line is left to the encoder.
struct NotPlain;

/// A position in the text.
struct Cursor<'e, 'a> {
    /// The text after the last token.
    rest: &'a [u8],
    ids: &'e mut Ids<'a>,
    words: Vec<u32>,
    line_ending: &'static [u8],
    /// Where the instruction starts in `words`.
    start: usize,
    result: Spelling<'a>,
}

/// How an id is written.
#[derive(Clone, Copy)]
enum Spelling<'a> {
    Number(u32),
    /// The text from its name on.
    Name(&'a [u8]),
}

/// Encodes the plain lines of `text` from where the encoder is, and moves it past them.
pub fn encode_lines<'a>(text: &'a [u8], encoder: &mut Encoder<'a>, known: &mut Declarations) {
    let mut cursor = Cursor {
        rest: &text[encoder.lexer.token.start..],
        ids: &mut encoder.ids,
        words: std::mem::take(&mut encoder.words),
        line_ending: encoder.line_ending,
        start: 0,
        result: Spelling::Number(0),
    };
    // Where two lines start: how much text is left, and how many words there are.
    let mut next = (cursor.rest.len(), cursor.words.len());
    let mut last = next;
    while cursor.line(known).is_ok() {
        (last, next) = (next, (cursor.rest.len(), cursor.words.len()));
    }
    encoder.words = cursor.words;
    encoder.lexer = Lexer::at(text, text.len() - next.0);
    if !encoder.lexer.is_between_instructions() || encoder.lexer.token.text == b"=" {
        // The last instruction goes on in the next line.
        next = last;
        encoder.lexer = Lexer::at(text, text.len() - next.0);
    }
    encoder.words.truncate(next.1);
}

/// The number from 1 to 9,999,999 that `text` starts with, and its length, if a space or a control
/// character follows. Its digits are read side by side.
#[inline(always)]
fn short_number(text: &[u8; 8]) -> Option<(u32, usize)> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    if !matches!(text[0], b'1'..=b'9') {
        return None;
    }
    let digits = u64::from_le_bytes(*text) ^ (ONES * u64::from(b'0'));
    let others = (digits | digits.wrapping_add(ONES * (0x80 - 10))) & (ONES * 0x80);
    let length = others.trailing_zeros() as usize / 8;
    if *text.get(length)? > b' ' {
        return None;
    }
    let digits = digits.wrapping_shl(64 - 8 * length as u32);
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let quads = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    Some(((quads.wrapping_mul(10_000 << 32 | 1) >> 32) as u32, length))
}

/// The number of the id that `text` starts with, if it is a short one, and the text after it.
#[inline(always)]
fn numbered(text: &[u8]) -> Option<(u32, &[u8])> {
    let [b'%', digits @ ..] = text.first_chunk::<9>()? else { return None };
    short_number(digits).map(|(number, length)| (number, &text[1 + length..]))
}

/// `text` up to its first space or control character, and the rest.
#[inline(always)]
fn split_name(text: &[u8]) -> (Name<'_>, &[u8]) {
    #[cold]
    fn long_name(text: &[u8]) -> Name<'_> {
        Name::new(text.split(|&byte| byte <= b' ').next().unwrap_or_default())
    }
    let ends = |bytes| {
        let bytes = u8x16::new(bytes);
        bytes.cmp_eq(bytes.min(u8x16::splat(b' '))).move_mask()
    };
    if let Some(head) = text.first_chunk::<HEAD_BYTES>()
        && let (&[first, second], _) = head.as_chunks()
        && let length @ ..HEAD_BYTES = (ends(first) | ends(second) << 16).trailing_zeros() as usize
    {
        return (Name::start_of(head, length), &text[length..]);
    }
    let name = long_name(text);
    (name, &text[name.text.len()..])
}

impl<'a> Cursor<'_, 'a> {
    #[inline(always)]
    fn line(&mut self, known: &mut Declarations) -> Result<(), NotPlain> {
        let mut text = self.rest;
        while let [b' ', ..] = text {
            text = &text[leading_spaces(text)..];
        }
        let has_result = text.first() == Some(&b'%');
        if has_result {
            (self.result, text) = match numbered(text) {
                Some((number, rest)) => (Spelling::Number(number), rest),
                None => (Spelling::Name(text), split_name(text).1),
            };
            text = text.strip_prefix(b" = ").ok_or(NotPlain)?;
        }
        let (opcode, rest) = split_name(text);
        let entry = OPCODES.get(opcode).filter(|it| it.has_result == has_result).ok_or(NotPlain)?;
        (self.rest, self.start) = (rest, self.words.len());
        self.words.push(entry.opcode);
        walk(self, known, entry.operands)?;
        let ([b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..]) = self.rest else {
            return Err(NotPlain);
        };
        self.rest = rest;

        let words = &mut self.words[self.start..];
        words[0] |= u32::from(u16::try_from(words.len()).or(Err(NotPlain))?) << 16;
        let (offset, opcode) = (self.start, entry.opcode as u16);
        known.note_as(entry, Instruction { offset, opcode, operands: &words[1..] });
        Ok(())
    }

    /// The text from the next operand on.
    #[inline(always)]
    fn operand(&self) -> Result<&'a [u8], NotPlain> {
        self.rest.strip_prefix(b" ").ok_or(NotPlain)
    }

    #[inline(always)]
    fn take(&mut self) -> Result<Name<'a>, NotPlain> {
        let name;
        (name, self.rest) = split_name(self.operand()?);
        Ok(name)
    }

    /// Takes an id that may be new.
    #[inline(never)]
    fn any_id(&mut self) -> Result<u32, NotPlain> {
        let name = self.take()?;
        // The result of the next instruction must not get its number yet.
        match self.rest.trim_ascii_start() {
            [b'=' | b';' | ..=b' ' | 0x80.., ..] => Err(NotPlain),
            _ => self.ids.get_name(name).ok_or(NotPlain),
        }
    }
}

impl Source for Cursor<'_, '_> {
    type Stop = NotPlain;

    #[inline(always)]
    fn is_at_end(&self) -> bool {
        self.operand().is_err()
    }

    fn word(&self, position: usize) -> u32 {
        self.words[self.start + 1 + position]
    }

    fn refuse(&self, _: String) -> NotPlain {
        NotPlain
    }

    #[inline(always)]
    fn result(&mut self) -> Result<(), NotPlain> {
        let id = match self.result {
            Spelling::Number(number) => self.ids.get_numbered(number),
            Spelling::Name(text) => self.ids.get_name(split_name(text).0).ok_or(NotPlain)?,
        };
        self.words.push(id);
        Ok(())
    }

    #[inline(always)]
    fn id(&mut self) -> Result<(), NotPlain> {
        let text = self.operand()?;
        let (known, rest) = match numbered(text) {
            Some((number, rest)) => (self.ids.known_number(number), rest),
            None => {
                let (name, rest) = split_name(text);
                (self.ids.known_name(name), rest)
            }
        };
        let id = match known {
            Some(id) => {
                self.rest = rest;
                id
            }
            None => self.any_id()?,
        };
        self.words.push(id);
        Ok(())
    }

    fn number(&mut self, ty: NumberType) -> Result<(), NotPlain> {
        let text = self.take()?.text;
        encode_number(&mut self.words, ty, text).or(Err(NotPlain))
    }

    fn string(&mut self) -> Result<(), NotPlain> {
        let text @ [b'"', ..] = self.operand()? else { return Err(NotPlain) };
        let string;
        (string, self.rest) = text.split_at(string_end(text, 1).ok_or(NotPlain)?);
        encode_string(&mut self.words, string, self.line_ending).or(Err(NotPlain))
    }

    fn enumerant(&mut self, of: Enumeration) -> Result<u32, NotPlain> {
        let word = of.word_of(self.take()?.text).or(Err(NotPlain))?;
        self.words.push(word);
        Ok(word)
    }

    fn extended(&mut self, set: Set) -> Result<Option<&'static ExtendedInstruction>, NotPlain> {
        let entry = set.instruction_named(self.take()?.text).ok_or(NotPlain)?;
        self.words.push(entry.number);
        Ok(Some(entry))
    }

    fn operation(&mut self) -> Result<&'static grammar::Instruction, NotPlain> {
        let entry = operation_named(self.take()?.text).ok_or(NotPlain)?;
        self.words.push(entry.opcode);
        Ok(entry)
    }
}

#[cfg(test)]
mod tests {
    use super::super::{AssembleOptions, encode};

    const SAMPLE: &str = r#"OpCapability Shader
          %1 = OpExtInstImport "GLSL.std.450"
               OpName %a_name_that_is_longer_than_a_head "a; b = c"
               OpDecorate %9999999 Offset 16
      %float = OpTypeFloat 32
       %long = OpTypeInt 64 1
         %10 = OpTypeStruct %float %later %12345678
       %half = OpConstant %float 0.5
         %07 = OpConstant %long -3
         %20 = OpSpecConstantOp %long IAdd %07 %07
         %21 = OpExtInst %float %1 FMax %half %30
         %22 = OpLoad %float %31 Volatile|Aligned 4
         %23 = OpPhi %float %21 %32 %22 %33
               OpSwitch %20 %34 5000000000 %35
         %36 = OpLabel
               OpReturn
"#;

    #[test]
    fn the_encoder_alone_gives_the_same() {
        let pieces =
            [" ", "\n", "\r\n", "\t", "\u{b}", "\u{a0}", "\0", "=", " = ", ";", "\"", "%", "0"];
        let (mut random, options) = (fastrand::Rng::with_seed(1), AssembleOptions::default());
        for round in 0..4000 {
            let mut text = SAMPLE.as_bytes().to_vec();
            for _ in 0..round % 4 {
                let gaps = (0..text.len()).filter(|&at| round % 5 == 0 || text[at] <= b' ');
                let at = random.choice(gaps.collect::<Vec<_>>()).unwrap();
                text.splice(at..at + random.usize(..2), random.choice(pieces).unwrap().bytes());
            }
            let [plain, general] = [None, Some(&mut Vec::new())].map(|starts| {
                encode(&text, &options, starts).map(|it| it.words).map_err(|it| it.to_string())
            });
            assert!(round > 0 || plain.is_ok());
            assert_eq!(plain, general, "{}", String::from_utf8_lossy(&text));
        }
    }
}
