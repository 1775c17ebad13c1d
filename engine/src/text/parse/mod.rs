//! Reading text.

mod affine;
mod aliases;
mod attributes;
mod chunk;
mod cursor;
mod dense_array;
mod dialect;
mod elements;
mod enums;
mod hints;
mod locations;
mod numbers;
mod older;
mod ops;
mod resources;
mod shaped;
mod spellings;
mod strings;
mod types;

use std::sync::Arc;

use spin::mutex::SpinMutex;

use crate::affine::AffineBuilder;
use crate::attributes::{Attr, Location, LocationKind};
use crate::context::Context;
use crate::depth::{MAX_NESTING, MAX_REGION_DEPTH, recurse};
use crate::diagnostic::{Error, Result};
use crate::text::Release;
use crate::types::{Type, Types};
use aliases::Definitions;
use numbers::Literal;
use spellings::Spellings;

pub(crate) use cursor::is_keyword;
pub use cursor::{Position, line_finder};
pub(crate) use locations::TrailingLocation;
pub use ops::*;

/// How deep a speculative parser goes. Each would otherwise follow one deep nest to the limit.
const MAX_NESTING_AHEAD: u32 = 60;
/// How deep a type or an attribute goes, with the levels that an op's own syntax puts around it.
const MAX_ELEMENT_DEPTH: u32 = MAX_NESTING + 8;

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
    /// The last place whose line had to be counted.
    last_located: SpinMutex<Option<cursor::Cursor>>,
    /// The column of the text's first byte.
    first_column: u32,
    /// The name of the source, as a string attribute.
    file: Attr,
    /// How many regions, types and attributes are open, and how many of those are regions.
    depth: u32,
    region_depth: u32,
    /// Whether this parser works ahead of the one that reads the file in order. If so it must not
    /// change what the file has defined, and may fail instead: the other then reads that op.
    speculative: bool,
    /// Forks share these, and only a parser that is not speculative adds to them.
    definitions: Arc<Definitions<'a>>,
    type_spellings: Spellings<'a, Type>,
    attr_spellings: Spellings<'a, Attr>,
    /// The identified types whose bodies are being read, outermost first.
    open_types: Types,
    /// Room for the elements of a dense literal, which come before their type.
    literals: Vec<Literal>,
    /// Empty between affine maps, but keeps its memory.
    affine: AffineBuilder,
    /// The extents of the `<..>` in the last dialect type or attribute that was in no other.
    bodies: Vec<std::ops::Range<usize>>,
    /// The oldest release whose spelling has been read.
    release: Option<&'static Release>,
    /// The full name of the dialect's type or attribute whose hook was called last.
    pub(crate) declaration: &'static str,
}

impl<'a> Parser<'a> {
    /// A parser at the start of `text`, which begins at this line and column of the file `name`.
    pub(crate) fn new(
        cx: &'a Context,
        text: &'a [u8],
        name: &str,
        (line, first_column): (u32, u32),
    ) -> Self {
        let file = Attr::string(cx, name);
        let mut parser = Self {
            cx,
            text,
            offset: 0,
            line,
            first_column,
            line_start: 0,
            last_located: SpinMutex::new(None),
            file,
            depth: 0,
            region_depth: 0,
            speculative: false,
            definitions: Arc::default(),
            type_spellings: Spellings::default(),
            attr_spellings: Spellings::default(),
            open_types: Types::new(),
            literals: Vec::new(),
            affine: AffineBuilder::new(),
            bodies: Vec::new(),
            release: None,
            declaration: "",
        };
        parser.advance(0);
        parser
    }

    /// A speculative parser that knows what this one knows.
    pub(crate) fn fork(&self) -> Self {
        Self {
            speculative: true,
            last_located: SpinMutex::new(None),
            definitions: Arc::clone(&self.definitions),
            type_spellings: self.type_spellings.fork(),
            attr_spellings: self.attr_spellings.fork(),
            open_types: Types::new(),
            literals: Vec::new(),
            affine: AffineBuilder::new(),
            bodies: Vec::new(),
            ..*self
        }
    }

    /// Moves to the first token from `line_start` on, which is the start of `line`.
    fn go_to_line(&mut self, line_start: usize, line: u32) {
        (self.offset, self.line, self.line_start) = (line_start, line, line_start);
        self.advance(0);
    }

    /// The context that types and attributes are interned in.
    pub fn context(&self) -> &'a Context {
        self.cx
    }

    /// The location of a position in the text.
    pub fn location(&self, at: Position) -> Location {
        let (line, column) = self.line_and_column(at);
        Location::new(self.cx, LocationKind::File { file: self.file, line, column })
    }

    /// The location of the next token.
    #[inline(always)]
    fn location_here(&self) -> Location {
        self.location_ahead(0)
    }

    /// The location of what comes this many bytes further on the line.
    #[inline(always)]
    fn location_ahead(&self, bytes: usize) -> Location {
        let column = self.column(self.offset + bytes, self.line_start);
        Location::new(self.cx, LocationKind::File { file: self.file, line: self.line, column })
    }

    /// Runs `body` one level of nesting deeper, unless that passes [`MAX_NESTING`].
    pub fn nested<T: Send>(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<T> + Send,
    ) -> Result<T> {
        let depth = self.deeper()?;
        let result = recurse(depth, || body(self));
        self.depth -= 1;
        result
    }

    fn deeper(&mut self) -> Result<u32> {
        if self.depth >= MAX_NESTING_AHEAD
            && (self.speculative || self.depth - self.region_depth >= MAX_ELEMENT_DEPTH)
        {
            return Err(self.too_deep());
        }
        self.depth += 1;
        Ok(self.depth)
    }

    /// Regions have a limit of their own, so that an attribute can be as deep in any op.
    fn enter_region(&mut self) -> Result<u32> {
        if self.region_depth >= MAX_REGION_DEPTH {
            return Err(self.too_deep());
        }
        let depth = self.deeper()?;
        self.region_depth += 1;
        Ok(depth)
    }

    fn leave_region(&mut self) {
        self.depth -= 1;
        self.region_depth -= 1;
    }

    #[cold]
    fn too_deep(&self) -> Error {
        self.error(format_args!("nesting is deeper than {MAX_NESTING} levels"))
    }

    /// Reads all of `text` with `read`.
    pub(crate) fn read_all<T>(
        cx: &'a Context,
        text: &'a [u8],
        read: fn(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut parser = Parser::new(cx, text, "<string>", (1, 1));
        let value = read(&mut parser)?;
        if !parser.at_end() {
            let rest = String::from_utf8_lossy(parser.rest());
            return Err(parser.error(format_args!("found trailing characters: '{rest}'")));
        }
        Ok(value)
    }
}

impl Type {
    /// The type that `text` spells.
    ///
    /// ```
    /// use tessir_engine::{Context, Type};
    ///
    /// let cx = Context::new();
    /// let ty = Type::parse(&cx, "vector<4 x f32>")?;
    /// assert_eq!(ty.element_or_self(&cx), Type::F32);
    /// assert_eq!(ty.display(&cx).to_string(), "vector<4xf32>");
    /// # Ok::<(), tessir_engine::Error>(())
    /// ```
    pub fn parse(cx: &Context, text: &str) -> Result<Type> {
        Parser::read_all(cx, text.as_bytes(), Parser::ty)
    }
}

impl Attr {
    /// The attribute that `text` spells.
    pub fn parse(cx: &Context, text: &str) -> Result<Attr> {
        Parser::read_all(cx, text.as_bytes(), Parser::attr)
    }
}
