//! The assembler.

mod ids;
mod instruction;
mod lexer;
mod literals;
mod name_map;
mod plain;
mod source_map;

use std::ops::Range;

use tessir_dialect_spirv::Version;
use tessir_dialect_spirv::binary::words::{Instruction, MAGIC};
use tessir_engine::{Diagnostic, Place, RangeEnd, Result, Severity, suggestion};

use crate::operands::Declarations;
use ids::Ids;
use instruction::{Encoder, Mistake};
use lexer::Lexer;
pub use source_map::SourceMap;

/// About how much text there is for each word.
const BYTES_PER_WORD: usize = 8;
/// The most of a token that a message shows.
const QUOTED_BYTES: usize = 64;

/// How to read assembly.
#[derive(Clone, Debug)]
pub struct AssembleOptions {
    /// What errors call the text.
    pub name: String,
    /// The number of its first line.
    pub first_line: u32,
    /// The binary's version. Without one, it is that of a `; Version: 1.3` among the comments at
    /// the top.
    pub version: Option<Version>,
    /// The version if neither gives one. By default, the newest.
    pub default_version: Version,
    /// Whether an id such as `%7` gets that number. Otherwise ids are numbered as they are met.
    pub preserve_numeric_ids: bool,
}

impl Default for AssembleOptions {
    fn default() -> Self {
        Self {
            name: "<assembly>".into(),
            first_line: 1,
            version: None,
            default_version: Version::V1_6,
            preserve_numeric_ids: false,
        }
    }
}

/// The binary of the assembly `text`. It fits the grammar, and is not validated.
///
/// ```
/// let words = tessir_spirv_tools::assemble(b"%bool = OpTypeBool", &Default::default())?;
/// assert_eq!(words[5..], [2 << 16 | 20, 1]);
/// # Ok::<(), tessir_engine::Error>(())
/// ```
pub fn assemble(text: &[u8], options: &AssembleOptions) -> Result<Vec<u32>> {
    Ok(encode(text, options, None)?.words)
}

/// Whether `text` starts as assembly does, and as MLIR cannot: with a `;` comment or an instruction.
pub fn is_assembly(text: &[u8]) -> bool {
    // A token of another language can be as long as the file.
    let mut lexer = Lexer::new(&text[..text.len().min(4096)]);
    if text[..lexer.token.start].contains(&b';') {
        return true;
    }
    if lexer.is_at_result() {
        lexer.take();
        lexer.take();
    }
    lexer.token.is_opcode() && lexer.token.text.iter().all(u8::is_ascii_alphanumeric)
}

/// Encodes all of `text`, and adds to `starts` where each instruction is, in words and in bytes.
fn encode<'a>(
    text: &'a [u8],
    options: &AssembleOptions,
    mut starts: Option<&mut Vec<(usize, usize)>>,
) -> Result<Encoder<'a>> {
    let located = |Mistake { range, message }| Lines::new(text, options).error(range, message);
    if text.trim_ascii().is_empty() {
        return Err(located(Mistake { range: 0..0, message: "the input is empty".into() }).into());
    }
    let version = match options.version {
        Some(version) => version,
        None => stated_version(text).map_err(located)?.unwrap_or(options.default_version),
    };
    let size = text.len() / BYTES_PER_WORD;
    let mut words = Vec::with_capacity(size);
    words.extend([MAGIC, 1 << 16 | (version as u32) << 8, 0, 0, 0]);
    let mut encoder = Encoder::new(text, Ids::new(text, size, options.preserve_numeric_ids), words);
    let mut known = Declarations::new(size);
    loop {
        if starts.is_none() {
            plain::encode_lines(text, &mut encoder, &mut known);
        }
        if encoder.lexer.token.text.is_empty() {
            break;
        }
        let start = encoder.words.len();
        if let Some(starts) = &mut starts {
            starts.push((start, encoder.lexer.token.start));
        }
        encoder.instruction(&known).map_err(|mistake| located(*mistake))?;
        if let Some(inst) = Instruction::whole_at(&encoder.words, start) {
            known.note(inst);
        }
    }
    encoder.words[3] = encoder.ids.bound();
    Ok(encoder)
}

/// The version that the comments at the top of `text` give, as the disassembler writes it.
fn stated_version(text: &[u8]) -> Result<Option<Version>, Mistake> {
    use Version::*;

    let mut start = 0;
    for line in text[..Lexer::new(text).token.start].split_inclusive(|byte| b"\r\n".contains(byte))
    {
        let comment = line.splitn(2, |&byte| byte == b';').nth(1).unwrap_or_default();
        if let Some(number) = String::from_utf8_lossy(comment).trim().strip_prefix("Version:")
            && let [b'1', b'.', minor @ b'0'..=b'9', rest @ ..] = number.trim().as_bytes()
            && rest.first().is_none_or(|&next| !next.is_ascii_digit() && next != b'.')
        {
            let version = [V1_0, V1_1, V1_2, V1_3, V1_4, V1_5, V1_6].get(usize::from(minor - b'0'));
            let Some(&version) = version else {
                let message = format!("unknown version of SPIR-V, 1.{}", char::from(*minor));
                return Err(Mistake { range: start..start, message });
            };
            return Ok(Some(version));
        }
        start += line.len();
    }
    Ok(None)
}

/// A token, for a message.
#[cold]
fn quote(token: &[u8]) -> String {
    if token.is_empty() {
        return "the end of the text".into();
    }
    let shown = String::from_utf8_lossy(&token[..token.len().min(QUOTED_BYTES)]);
    // What cannot be seen, such as a no-break space, is spelled out.
    let show = |char: char| match char {
        ' '..='~' => char.to_string(),
        _ => char.escape_default().to_string(),
    };
    let more = if token.len() > QUOTED_BYTES { "..." } else { "" };
    format!("'{}{more}'", shown.chars().map(show).collect::<String>())
}

/// The same, with a suggestion if one of `names` is close to it.
#[cold]
fn quote_among<'a>(token: &[u8], names: impl Iterator<Item = &'a str>) -> String {
    quote(token) + &suggestion(&String::from_utf8_lossy(token), names)
}

/// Turns positions in a text into lines and columns.
struct Lines<'a> {
    options: &'a AssembleOptions,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    fn new(text: &[u8], options: &'a AssembleOptions) -> Self {
        let after_breaks = memchr::memchr_iter(b'\n', text).map(|end| end + 1);
        Self { options, starts: [0].into_iter().chain(after_breaks).collect() }
    }

    fn position(&self, byte: usize) -> RangeEnd {
        let index = self.starts.partition_point(|&start| start <= byte) - 1;
        let line = self.options.first_line.saturating_add(index as u32);
        RangeEnd { line, column: (byte - self.starts[index] + 1) as u32 }
    }

    fn error(&self, range: Range<usize>, message: String) -> Diagnostic {
        let RangeEnd { line, column } = self.position(range.start);
        let place = Place::File { file: self.options.name.clone(), line, column };
        let end = if range.is_empty() { None } else { Some(self.position(range.end)) };
        Diagnostic { end, ..Diagnostic::at(Severity::Error, place, message) }
    }
}
