//! Reading text.

mod cursor;

use crate::attributes::{Attr, Location, LocationKind};
use crate::context::Context;
use crate::depth::{MAX_NESTING, recurse};
use crate::diagnostic::Result;

pub use cursor::Position;

/// Reads types, attributes and the tokens they are made of.
///
/// There is no token stream: the parser always rests on the first byte of the next token, and
/// each method looks at the bytes there for what it wants.
pub struct Parser<'a> {
    cx: &'a Context,
    text: &'a [u8],
    /// The offset of the next token.
    offset: usize,
    /// The line that `offset` is on, and the offset at which that line starts.
    line: u32,
    line_start: usize,
    /// The name of the source, as a string attribute.
    file: Attr,
    depth: u32,
    /// Whether this parser works ahead of the one that reads the file in order. If so it must not
    /// change what the file has defined, and may fail instead: the other then reads that op.
    speculative: bool,
}

impl<'a> Parser<'a> {
    /// A parser at the start of `text`, which begins on line `first_line` of the file `name`.
    pub(crate) fn new(cx: &'a Context, text: &'a [u8], name: &str, first_line: u32) -> Self {
        let file = Attr::string(cx, name);
        let mut parser = Self {
            cx,
            text,
            offset: 0,
            line: first_line,
            line_start: 0,
            file,
            depth: 0,
            speculative: false,
        };
        parser.advance(0);
        parser
    }

    /// A speculative parser that knows what this one knows, at the start of another line.
    pub(crate) fn fork(&self, line_start: usize, line: u32) -> Self {
        let mut fork = Self { offset: line_start, line, line_start, speculative: true, ..*self };
        fork.advance(0);
        fork
    }

    /// The context that types and attributes are interned in.
    #[inline]
    pub fn context(&self) -> &'a Context {
        self.cx
    }

    /// The location of a position in the text.
    #[inline]
    pub fn location(&self, at: Position) -> Location {
        let (line, column) = self.line_and_column(at);
        Location::new(self.cx, LocationKind::File { file: self.file, line, column })
    }

    /// Runs `body` one level of nesting deeper, unless that passes [`MAX_NESTING`].
    #[inline]
    pub fn nested<T: Send>(&mut self, body: impl FnOnce(&mut Self) -> Result<T> + Send) -> Result<T> {
        let depth = self.deeper()?;
        let result = recurse(depth, || body(self));
        self.depth -= 1;
        result
    }

    #[inline]
    fn deeper(&mut self) -> Result<u32> {
        if self.depth == MAX_NESTING {
            return Err(self.error(format_args!("nesting is deeper than {MAX_NESTING} levels")));
        }
        self.depth += 1;
        Ok(self.depth)
    }
}
