//! Reading a file as a [`Stream`]: first with the bodies of functions skipped, and then those.
//!
//! A body is guessed to end at the first later line that has a `}` where the function's own line
//! starts. If the guess is wrong, the real functions differ from their sketches, or do not end
//! where those did, and the stream gives up.

use std::ops::ControlFlow;

use super::super::cursor::Cursor;
use super::{Argument, OpParser, ParseOptions, Parser};
use crate::context::Context;
use crate::diagnostic::Result;
use crate::ir::{Arena, Module, Region};
use crate::ops::Flags;
use crate::stream::{Bodies, Loader, Stream};

/// How a worker tells which regions to skip, and how far.
pub(super) struct Skipping {
    depth: u32,
    /// A line break and the indentation, which come before the `}` that ends one.
    before_end: Vec<u8>,
}

/// What it takes to read the functions that were sketched.
pub(super) struct Sketched<'a> {
    /// As it was at the first of them, so that it knows no alias that is defined later.
    pub parser: Parser<'a>,
    pub default_dialect: &'static str,
    /// Where each batch starts and ends.
    pub batches: Vec<(Cursor, Cursor)>,
}

impl Module {
    /// Like [`parse`](Self::parse), but if the text has many large functions, first lets `consume`
    /// try to do its job on a [`Stream`]. The result is what that returns, or else the module.
    pub fn parse_or_stream<R>(
        cx: &Context,
        text: &[u8],
        options: &ParseOptions,
        consume: impl for<'a> FnOnce(Stream<'a>) -> Option<R>,
    ) -> Result<ControlFlow<R, Module>> {
        let mut parser = OpParser::of_file(cx, text, options)?;
        parser.ahead.may_sketch = options.verify;
        let frame = parser.module(options);
        let Some(sketched) = parser.ahead.sketched.take() else {
            return frame.map(ControlFlow::Continue);
        };
        let bodies = Text { sketched, file: parser.fork() };
        match frame.ok().and_then(|frame| consume(Stream::new(frame, &bodies)?)) {
            Some(result) => Ok(ControlFlow::Break(result)),
            None => Self::parse(cx, text, options).map(ControlFlow::Continue),
        }
    }
}

struct Text<'a> {
    sketched: Sketched<'a>,
    /// This has read all of the text, and so knows the aliases of locations.
    file: Parser<'a>,
}

impl Bodies for Text<'_> {
    fn loader(&self) -> Loader<'_> {
        let Self { sketched: Sketched { parser, default_dialect, batches }, file } = self;
        let mut worker = OpParser::new(parser.fork(), Arena::default(), default_dialect);
        Box::new(move |batch, ir, block| {
            let (start, end) = batches[batch];
            std::mem::swap(&mut worker.ir, ir);
            worker.set_cursor(start);
            while worker.offset < end.offset {
                worker.operation(Some(block)).ok().filter(|_| worker.forward.is_empty())?;
            }
            worker.resolve_deferred(file).ok()?;
            std::mem::swap(&mut worker.ir, ir);
            (worker.cursor() == end && worker.release.is_none()).then_some(())
        })
    }
}

impl Skipping {
    /// For functions at this depth, whose lines start with `indentation`.
    pub fn new(depth: u32, indentation: &[u8]) -> Self {
        Self { depth, before_end: [b"\n", indentation].concat() }
    }
}

impl<'a> OpParser<'a> {
    /// If the `{` that is next starts a body that is to be skipped, does that and gives its sketch.
    #[inline(never)]
    pub(super) fn sketched_region(&mut self, arguments: &[Argument<'a>]) -> Option<Region> {
        let skipping = self.skipping.as_ref().filter(|skipping| skipping.depth == self.depth)?;
        let opens_line = matches!(self.rest(), [b'{', b'\n', ..] | [b'{', b'\r', b'\n', ..]);
        (opens_line && self.current.0.has(Flags::FUNCTION)).then_some(())?;
        let is_end = |&at: &usize| self.rest()[..at].ends_with(&skipping.before_end);
        let length = memchr::memchr_iter(b'}', self.rest()).find(is_end)? + 1;
        let end = super::Position((self.offset + length) as u32);
        self.seek(end);
        self.advance(0);
        let region = self.empty_region();
        let entry = self.ir.append_block(region);
        arguments.iter().for_each(|it| _ = self.ir.add_argument(entry, it.ty, Default::default()));
        Some(region)
    }
}
