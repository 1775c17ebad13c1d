//! Cutting the bodies of functions out of a text, without parsing it or holding all of it.
//!
//! All of this is guesswork. A function starts on a line that starts as the first one does, and its
//! body ends at the next line that has a `}` in that column. [Sketches](super::sketch) find out
//! whether that was so.

use std::io;
use std::ops::Range;

use memchr::memmem::Finder;

use super::super::cursor::{breaks, line_finder};
use super::ahead::{Start, window_bytes};
use crate::context::Context;
use crate::ops::Flags;

/// How many batches a worker cuts at a time.
const BATCHES_PER_TASK: usize = 4;
/// Streaming pays if no batch is too large for the cache, and functions are far longer than their
/// headers.
const LONGEST_BATCH: usize = 1 << 20;
const SHORTEST_FUNCTION: usize = 512;
/// How much more is read at a time, in search of the next function.
const STEP_BYTES: usize = 16 << 10;

/// Bytes that any thread can read a piece of, such as those of a file.
pub trait Source: Sync {
    /// How many there are.
    fn size(&self) -> usize;

    /// Fills `buffer` with those from `offset` on.
    fn read_at(&self, offset: usize, buffer: &mut [u8]) -> io::Result<()>;
}

impl Source for &[u8] {
    fn size(&self) -> usize {
        self.len()
    }

    fn read_at(&self, offset: usize, buffer: &mut [u8]) -> io::Result<()> {
        let bytes = self.get(offset..offset + buffer.len()).ok_or(io::ErrorKind::UnexpectedEof)?;
        buffer.copy_from_slice(bytes);
        Ok(())
    }
}

/// Memory that pieces of a source are read into, one after another.
#[derive(Default)]
pub(super) struct Window {
    buffer: Vec<u8>,
    range: Range<usize>,
}

impl Window {
    /// The bytes in `range`, as far as `source` has them.
    pub fn read(&mut self, source: &dyn Source, range: Range<usize>) -> Option<&[u8]> {
        let range = range.start..range.end.min(source.size());
        let kept =
            if range.start == self.range.start { self.range.len().min(range.len()) } else { 0 };
        self.buffer.resize(self.buffer.len().max(range.len()), 0);
        source.read_at(range.start + kept, &mut self.buffer[kept..range.len()]).ok()?;
        self.range = range;
        Some(&self.buffer[..self.range.len()])
    }
}

/// A text in which the body of each function is as many empty lines.
#[derive(Default)]
pub(super) struct Frame {
    pub text: Vec<u8>,
    /// The text from the first function on, in pieces that each start with one.
    pub batches: Vec<Batch>,
    /// What comes before a function on its line.
    pub indentation: Vec<u8>,
    lines: u32,
    functions: usize,
}

pub(super) struct Batch {
    /// Where it is in the source.
    pub bytes: Range<usize>,
    /// Where it starts and ends in the frame.
    pub window: [Start; 2],
}

struct Cutter<'a> {
    source: &'a dyn Source,
    indentation: &'a [u8],
    /// A line break, and the start of a function's line.
    opening: Finder<'a>,
    /// A line break, and the line that ends a body.
    closing: Finder<'a>,
    batch_bytes: usize,
}

/// Where the line of the first function in `text` starts, and that line up to the op's name's end.
fn first_function<'t>(cx: &Context, text: &'t [u8]) -> Option<(usize, &'t [u8])> {
    let starts = std::iter::once(0).chain(memchr::memchr_iter(b'\n', text).map(|at| at + 1));
    starts.into_iter().find_map(|start| {
        let indentation = text[start..].iter().take_while(|byte| b" \t".contains(byte)).count();
        let name = text[start + indentation..].split(u8::is_ascii_whitespace).next()?;
        let def = cx.op_def(str::from_utf8(name).ok()?)?;
        def.has(Flags::FUNCTION).then(|| (start, &text[start..][..indentation + name.len()]))
    })
}

impl Frame {
    /// The frame of `source`, whose first line has the number `line`, if a stream is likely to pay.
    pub fn cut(cx: &Context, source: &dyn Source, line: u32) -> Option<Self> {
        let batch_bytes = window_bytes(source.size());
        let (task_bytes, mut window) = (BATCHES_PER_TASK * batch_bytes, Window::default());
        let head = window.read(source, 0..task_bytes).filter(|it| it.len() == task_bytes)?;
        // These are printed as aliases, which come before any function.
        let is_hopeless = memchr::memmem::find(head, b"affine_").is_some();
        let (first, marker) = (!is_hopeless).then(|| first_function(cx, head))??;

        let indentation = &marker[..marker.len() - marker.trim_ascii_start().len()];
        let (opening, closing) =
            ([b"\n", marker, b" "].concat(), [b"\n", indentation, b"}"].concat());
        let (opening, closing) = (line_finder(&opening), line_finder(&closing));
        let cutter = Cutter { source, indentation, opening, closing, batch_bytes };
        let task =
            |window: &mut Window, from| cutter.task(window, from..from + task_bytes, from == first);
        let mut starts = (first..source.size()).step_by(task_bytes);
        let sample = task(&mut Window::default(), starts.next()?)?;
        let has_few_hosts = sample.batches.len() <= 2 * BATCHES_PER_TASK;
        (has_few_hosts && sample.functions * SHORTEST_FUNCTION < task_bytes).then_some(())?;

        let (text, indentation) = (head[..first].to_vec(), indentation.to_vec());
        let mut frame = Self { lines: line + breaks(&text), text, indentation, ..Self::default() };
        frame.append(sample);
        let parts = cx.par_map_lazily(starts, Window::default, task);
        frame.text.reserve(parts.iter().flatten().map(|part| part.text.len()).sum());
        for part in parts {
            frame.append(part?);
        }
        Some(frame)
    }

    fn end(&self) -> Start {
        Start { offset: self.text.len(), line: self.lines }
    }

    fn append(&mut self, other: Self) {
        let Start { offset, line } = self.end();
        let moved = |it: Start| Start { offset: offset + it.offset, line: line + it.line };
        let batches = other.batches.into_iter();
        self.batches.extend(batches.map(|it| Batch { window: it.window.map(moved), ..it }));
        self.text.extend_from_slice(&other.text);
        self.lines += other.lines;
    }
}

impl Cutter<'_> {
    /// The frame of the functions that follow a line break in `range`, and of the first of all.
    fn task(&self, window: &mut Window, range: Range<usize>, is_first: bool) -> Option<Frame> {
        let (mut length, mut searched) = (range.len(), range.len());
        let (text, end) = loop {
            length += STEP_BYTES;
            let text = window.read(self.source, range.start..range.start + length)?;
            match self.opening.find(text.get(searched..).unwrap_or_default()) {
                Some(at) => break (text, searched + at + 1),
                None if text.len() < length => break (text, text.len()),
                None if length > range.len() + LONGEST_BATCH => return None,
                None => searched = length - self.opening.needle().len().min(STEP_BYTES),
            }
        };
        let start = if is_first { 0 } else { self.opening.find(text).map_or(end, |at| at + 1) };
        self.cut(&text[start..end], range.start + start)
    }

    /// The frame of `text`, which starts with a function and is at `offset` of the source.
    fn cut(&self, text: &[u8], offset: usize) -> Option<Frame> {
        let (mut frame, mut at, mut is_batch_open) = (Frame::default(), 0, false);
        while at < text.len() {
            let rest = &text[at..];
            let line = memchr::memchr(b'\n', rest).map_or(rest, |end| &rest[..=end]);
            let is_function = line.starts_with(&self.opening.needle()[1..]);
            if is_function && !is_batch_open || frame.batches.is_empty() {
                let (start, window) = (offset + at, [frame.end(); 2]);
                frame.batches.push(Batch { bytes: start..start, window });
                is_batch_open = true;
            }
            let has_body = is_function && line.trim_ascii_end().ends_with(b"{");
            let body = if has_body { self.closing.find(&rest[line.len() - 1..])? } else { 0 };
            let lines = breaks(&rest[line.len()..][..body]);
            frame.text.extend_from_slice(line);
            frame.text.resize(frame.text.len() + lines as usize, b'\n');
            frame.lines += 1 + lines;
            frame.functions += usize::from(is_function);
            at += line.len() + body;

            let (end, batch) = (frame.end(), frame.batches.last_mut()?);
            (batch.bytes.end, batch.window[1]) = (offset + at, end);
            // The functions of a batch are in one block.
            let is_inside = line.starts_with(self.indentation) || line.trim_ascii().is_empty();
            is_batch_open &= is_inside && batch.bytes.len() < self.batch_bytes;
        }
        Some(frame)
    }
}
