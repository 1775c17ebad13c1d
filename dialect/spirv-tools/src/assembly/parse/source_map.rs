//! Finding in assembly what a message about its binary refers to.

use hashbrown::HashMap;
use tessir_dialect_spirv::binary::Fault;
use tessir_engine::{Diagnostic, Result};

use super::lexer::Lexer;
use super::{AssembleOptions, Lines, encode};
use crate::assembly::plain_number;

/// Where each instruction of a binary is in its assembly, and what each id is called there.
///
/// ```
/// use tessir_dialect_spirv::binary::Fault;
/// use tessir_spirv_tools::SourceMap;
///
/// let options = Default::default();
/// let map = SourceMap::new(b"OpNop\n  OpBranch %exit", &options)?;
/// let diagnostic = map.locate(&Fault::new(6, "%1 is not defined"));
/// assert_eq!(diagnostic.to_string(), "<assembly>:2:3: error: %exit is not defined");
/// # Ok::<(), tessir_engine::Error>(())
/// ```
pub struct SourceMap<'a> {
    lines: Lines<'a>,
    /// Where each instruction starts, in the binary and in the text.
    starts: Vec<(usize, usize)>,
    names: HashMap<u32, &'a [u8]>,
}

impl<'a> SourceMap<'a> {
    /// Assembles `text` again, so that only a binary with a fault pays for the map.
    pub fn new(text: &'a [u8], options: &'a AssembleOptions) -> Result<Self> {
        let mut starts = Vec::new();
        let mut ids = encode(text, options, Some(&mut starts))?.ids;
        let (mut lexer, mut names) = (Lexer::new(text), HashMap::new());
        while let token @ [_, ..] = lexer.take().text {
            names.extend(ids.get(token).map(|id| (id, token)));
        }
        Ok(Self { lines: Lines::new(text, options), starts, names })
    }

    /// The error that `fault` is, at its instruction and with the names of the ids that it mentions.
    pub fn locate(&self, fault: &Fault) -> Diagnostic {
        let before = self.starts.partition_point(|&(word, _)| word <= fault.word_offset);
        let start = self.starts[..before].last().map_or(0, |&(_, byte)| byte);
        let mut parts = fault.message.split('%');
        let mut message = String::from(parts.next().unwrap_or_default());
        for part in parts {
            let (digits, rest) = part.split_at(part.bytes().take_while(u8::is_ascii_digit).count());
            match plain_number(digits.as_bytes()).and_then(|id| self.names.get(&id)) {
                Some(name) => message.extend([&String::from_utf8_lossy(name), rest]),
                None => message.extend(["%", part]),
            }
        }
        self.lines.error(start..start, message)
    }
}
