//! Reading a text as a [`Stream`]: first its [frame](super::frame), and then each batch.
//!
//! If the frame was cut wrongly, the real functions differ from their sketches, or something else
//! follows them, and the stream gives up.

use super::frame::{Frame, Source, Window};
use super::{Argument, Caches, MAX_TEXT_BYTES, Miss, OpParser, ParseOptions, Parser};
use crate::context::Context;
use crate::ir::{Arena, Region, Sketch};
use crate::ops::Flags;
use crate::stream::{Bodies, Loader, Stream};

/// How a worker tells which regions to skip, and how far.
#[derive(Clone, Copy)]
pub(super) struct Skipping<'a> {
    depth: u32,
    indentation: &'a [u8],
}

/// What it takes to read the functions that were sketched.
pub(super) struct Sketched<'a> {
    /// As it was at the first of them, so that it knows no alias that is defined later.
    parser: Parser<'a>,
    default_dialect: &'static str,
    /// For each batch, how many ops it starts with, and the text after them.
    runs: Vec<(usize, &'a [u8])>,
}

impl Stream<'_> {
    /// If `source` is the text of many large functions, lets `consume` try to do its job on them as
    /// a stream. Only some pieces of the text are in memory at a time.
    pub fn parse<R>(
        cx: &Context,
        source: &dyn Source,
        options: &ParseOptions,
        consume: impl for<'a> FnOnce(Stream<'a>) -> Option<R>,
    ) -> Option<R> {
        let is_possible =
            options.verify && options.first_column == 1 && source.size() <= MAX_TEXT_BYTES;
        let frame = is_possible.then(|| Frame::cut(cx, source, options.first_line))??;
        let mut parser = OpParser::of_file(cx, &frame.text, options).ok()?;
        (parser.ahead.frame, parser.parts_end) = (Some(&frame), 0);
        let module = parser.module(options).ok()?;
        let sketched =
            parser.ahead.sketched.take().filter(|_| parser.ahead.taken == frame.batches.len())?;
        consume(Stream::new(
            module,
            &Text { source, frame: &frame, sketched, file: parser.fork() },
        )?)
    }
}

struct Text<'a> {
    source: &'a dyn Source,
    frame: &'a Frame,
    sketched: Sketched<'a>,
    /// This has read all of the frame, and so knows the aliases of locations.
    file: Parser<'a>,
}

impl Bodies for Text<'_> {
    fn loader(&self) -> Loader<'_> {
        let Self { source, frame, sketched: Sketched { parser, default_dialect, runs }, file } =
            self;
        let (mut window, mut idle) = (Window::default(), None);
        Box::new(move |number, ir, block| {
            let (batch, (count, after)) = (&frame.batches[number], runs[number]);
            let (text, line) = (window.read(*source, batch.bytes.clone())?, batch.window[0].line);
            let caches: Caches = idle.take().unwrap_or_default();
            let mut worker = OpParser::with(
                parser.fork_onto(text, line),
                Arena::default(),
                default_dialect,
                caches,
            );
            std::mem::swap(&mut worker.ir, ir);
            for _ in 0..count {
                worker
                    .operation(Some(block), Miss::Other)
                    .ok()
                    .filter(|_| worker.forward.is_empty())?;
            }
            worker.resolve_deferred(&file.fork_onto(text, line)).ok()?;
            std::mem::swap(&mut worker.ir, ir);
            let is_as_sketched = worker.rest() == after && worker.release.is_none();
            idle = Some(worker.into_caches());
            is_as_sketched.then_some(())
        })
    }
}

impl<'a> OpParser<'a> {
    /// Reads all batches of `frame` ahead as sketches, if the first is next.
    pub(super) fn sketch_ahead(&mut self, frame: &'a Frame) {
        let is_next = |start| self.offset == start + frame.indentation.len();
        if !frame.batches.first().is_some_and(|first| is_next(first.window[0].offset)) {
            return;
        }
        let skipping = Skipping { depth: self.depth, indentation: &frame.indentation };
        let mut read = self.read_runs(frame.batches.iter().map(|it| it.window), Some(skipping));
        let mut runs = Vec::with_capacity(read.len());
        for (batch, (arena, run)) in read.iter_mut().enumerate() {
            let [start, end] = frame.batches[batch].window;
            let bytes = frame.batches[batch].bytes.len();
            arena.sketch =
                Some(Sketch { batch, ops: ((end.line - start.line) as usize).min(bytes / 8) });
            runs.push((
                run.ops.len(),
                frame.text.get(run.end.offset..end.offset).unwrap_or_default(),
            ));
        }
        self.await_runs(read);
        let (parser, default_dialect) = (self.fork(), self.default_dialect);
        self.ahead.sketched = Some(Sketched { parser, default_dialect, runs });
    }

    /// If the `{` that is next starts a body that was cut out, skips that and gives its sketch.
    #[inline(never)]
    pub(super) fn sketched_region(&mut self, arguments: &[Argument<'a>]) -> Option<Region> {
        let Skipping { indentation, .. } = self.skipping.filter(|it| it.depth == self.depth)?;
        let rest = self.rest();
        let opens_line = matches!(rest, [b'{', b'\n', ..] | [b'{', b'\r', b'\n', ..]);
        (opens_line && self.current.0.has(Flags::FUNCTION)).then_some(())?;
        let is_end = |&at: &usize| {
            rest[..at].strip_suffix(indentation).is_some_and(|it| it.ends_with(b"\n"))
        };
        let end = super::Position(
            (self.offset + memchr::memchr_iter(b'}', rest).find(is_end)? + 1) as u32,
        );
        self.seek(end);
        self.advance(0);
        let region = self.empty_region();
        let entry = self.ir.append_block(region);
        arguments.iter().for_each(|it| _ = self.ir.add_argument(entry, it.ty, Default::default()));
        Some(region)
    }
}
