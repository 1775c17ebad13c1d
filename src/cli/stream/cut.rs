//! Cutting the bodies of functions out of a text, without parsing it or holding all of it.
//!
//! All of this is guesswork. A function starts on a line that starts as the first one does, and its
//! body ends at the next line that has a `}` in that column. After a wrong guess, the frame or a
//! shard does not parse, or has other ops than were counted.

use std::ops::Range;

use memchr::memmem::{self, Finder};

use crate::Context;
use crate::cli::input::Contents;
use crate::text::line_finder;

/// Streaming pays if no function fills much memory, and most are far longer than their headers.
const LONGEST_FUNCTION: usize = 2 << 20;
const SHORTEST_AVERAGE: usize = 512;
/// How many shards one task cuts.
const SHARDS_PER_WINDOW: usize = 2;
/// How much more is read at a time, in search of the next function.
const STEP_BYTES: usize = 64 << 10;

/// The attribute that marks a placeholder.
pub(super) const MARK: &str = "streamed_body";
/// Each kind of function, and an op that is a valid body of any function of that kind.
const PLACEHOLDERS: [(&str, &str); 2] =
    [("func.func", "ub.unreachable"), ("spirv.func", "spirv.Kill")];

/// A text that has been cut.
pub(super) struct Cut {
    /// The name of the ops that have lost their bodies.
    pub kind: &'static str,
    /// The text, with placeholders.
    pub frame: Vec<u8>,
    /// The lines before the first function that define aliases.
    aliases: Vec<u8>,
    /// Where the functions are in the text.
    functions: Vec<Range<usize>>,
    shard_bytes: usize,
}

/// Some consecutive functions.
pub(super) struct Shard<'a> {
    /// Their positions among all functions.
    pub numbers: Range<usize>,
    bytes: &'a [Range<usize>],
    aliases: &'a [u8],
}

/// Where a function is in some text.
pub(super) struct Function {
    /// From the start of its line to its closing brace.
    pub whole: Range<usize>,
    /// The lines between its braces.
    pub body: Range<usize>,
}

/// Finds the functions of one kind that have one indentation.
pub(super) struct Cutter {
    /// A line break, and the start of a function's line.
    opening: Finder<'static>,
    /// A line break, and the line that ends a body.
    closing: Finder<'static>,
}

impl Cutter {
    pub fn new(indentation: &[u8], kind: &str) -> Self {
        Self {
            opening: line_finder(&[b"\n", indentation, kind.as_bytes(), b" "].concat()),
            closing: line_finder(&[b"\n", indentation, b"}"].concat()),
        }
    }

    /// The start of the first function's line after the line break at or after `from`.
    fn next_line(&self, text: &[u8], from: usize) -> Option<usize> {
        Some(from + self.opening.find(text.get(from..)?)? + 1)
    }

    /// The functions in `text` that have a body on lines of its own.
    pub fn functions(&self, text: &[u8]) -> impl Iterator<Item = Function> {
        let is_first_line = text.starts_with(&self.opening.needle()[1..]);
        let mut next = if is_first_line { Some(0) } else { self.next_line(text, 0) };
        std::iter::from_fn(move || {
            loop {
                let start = next?;
                let line_end = start + memchr::memchr(b'\n', &text[start..])?;
                if text[start..line_end].trim_ascii_end().ends_with(b"{") {
                    let body_end = line_end + self.closing.find(&text[line_end..])?;
                    let end = body_end + self.closing.needle().len();
                    next = self.next_line(text, end);
                    return Some(Function { whole: start..end, body: line_end + 1..body_end + 1 });
                }
                next = self.next_line(text, line_end);
            }
        })
    }

    /// Whether the first functions of `source`, which starts with `head`, are neither too short nor
    /// too long. This needs no large buffer, which the allocator would later have to clear.
    fn finds_usual_functions(&self, source: &Contents, mut head: Vec<u8>) -> bool {
        if self.functions(&head).count() > head.len() / SHORTEST_AVERAGE {
            return false;
        }
        let (size, mut starts) = (source.size().min(LONGEST_FUNCTION), 0);
        (0..size).step_by(STEP_BYTES).any(|offset| {
            head.truncate(size - offset);
            if source.read_at(offset, &mut head).is_ok() {
                starts += self.opening.find_iter(&head).take(2).count();
            }
            starts >= 2
        })
    }

    /// Reads `source` from the start of `range` up to the first function after its end.
    fn read_past(
        &self,
        source: &Contents,
        range: Range<usize>,
        buffer: &mut Vec<u8>,
    ) -> Option<usize> {
        let (size, mut read) = (source.size() - range.start, 0);
        for wanted in (range.len() + STEP_BYTES..range.len() + LONGEST_FUNCTION).step_by(STEP_BYTES)
        {
            let (searched, end) =
                (range.len().max(read - read.min(self.opening.needle().len())), wanted.min(size));
            buffer.resize(buffer.len().max(end), 0);
            source.read_at(range.start + read, &mut buffer[read..end]).ok()?;
            read = end;
            if let Some(end) =
                self.next_line(&buffer[..read], searched).or((read == size).then_some(size))
            {
                return Some(end);
            }
        }
        None
    }
}

/// A buffer that need not grow for any shard. Room that is never used costs nothing.
pub(super) fn buffer(shard_bytes: usize) -> Vec<u8> {
    Vec::with_capacity(shard_bytes + LONGEST_FUNCTION)
}

/// The indentation, the kind and the placeholder of the first function in `head`. This adds the
/// aliases of types before it to `aliases`. Those of attributes are mostly of maps and locations,
/// which a stream cannot print or will not find.
fn first_function<'t>(
    head: &'t [u8],
    aliases: &mut Vec<u8>,
) -> Option<(&'t [u8], &'static str, &'static str)> {
    for line in head.split_inclusive(|&byte| byte == b'\n') {
        let (indentation, rest) = line.split_at(line.len() - line.trim_ascii_start().len());
        match PLACEHOLDERS.into_iter().find(|(kind, _)| rest.starts_with(kind.as_bytes())) {
            Some((kind, placeholder)) => return Some((indentation, kind, placeholder)),
            None if line.starts_with(b"#") => break,
            None if line.starts_with(b"!") => aliases.extend_from_slice(line),
            None => {}
        }
    }
    None
}

impl Cut {
    /// Cuts `source`, if a stream is likely to pay.
    pub fn of(cx: &Context, source: &Contents, shard_bytes: usize) -> Option<Self> {
        let mut head = vec![0; source.size().min(STEP_BYTES)];
        source.read_at(0, &mut head).ok()?;
        // Affine maps and sets print as aliases, which would end the stream only after the cut.
        if memmem::find(&head, b"affine_").is_some() {
            return None;
        }
        let mut aliases = Vec::new();
        let (indentation, kind, placeholder) = first_function(&head, &mut aliases)?;
        let (cutter, placeholder) =
            (Cutter::new(indentation, kind), format!("{placeholder} {{{MARK}}}\n"));

        if !cutter.finds_usual_functions(source, head) {
            return None;
        }

        let window = SHARDS_PER_WINDOW * shard_bytes;
        let cut_window = |buffer: &mut Vec<u8>, offset: usize| {
            let end = cutter.read_past(source, offset..offset + window, buffer)?;
            let text = &buffer[..end];
            // What comes before the first function belongs to an earlier window.
            let start = if offset == 0 { 0 } else { cutter.next_line(text, 0).unwrap_or(end) };
            let (text, offset) = (&text[start..], offset + start);
            let (mut frame, mut functions, mut copied) = (Vec::new(), Vec::new(), 0);
            for Function { whole, body } in cutter.functions(text) {
                frame.extend_from_slice(&text[copied..body.start]);
                frame.extend_from_slice(placeholder.as_bytes());
                functions.push(offset + whole.start..offset + whole.end);
                copied = body.end;
            }
            frame.extend_from_slice(&text[copied..]);
            Some((frame, functions))
        };
        let mut offsets = (0..source.size()).step_by(window);
        let (mut frame, mut functions) = cut_window(&mut buffer(window), offsets.next()?)?;
        for cut in cx.par_map_with(offsets.collect(), || buffer(window), cut_window) {
            let (part, mut more) = cut?;
            frame.extend_from_slice(&part);
            functions.append(&mut more);
        }
        Some(Self { kind, frame, aliases, functions, shard_bytes })
    }

    /// How many bodies were cut out.
    pub fn function_count(&self) -> usize {
        self.functions.len()
    }

    /// The shards, in order.
    pub fn shards(&self) -> impl Iterator<Item = Shard<'_>> + Send {
        let together = |a: &Range<usize>, b: &Range<usize>| {
            a.start / self.shard_bytes == b.start / self.shard_bytes
        };
        self.functions.chunk_by(together).scan(0, |first, bytes| {
            let numbers = *first..*first + bytes.len();
            *first = numbers.end;
            Some(Shard { numbers, bytes, aliases: &self.aliases })
        })
    }
}

impl Shard<'_> {
    /// Reads the aliases and the functions into `buffer`, with blanks for whatever is between them.
    pub fn read<'b>(&self, source: &Contents, buffer: &'b mut Vec<u8>) -> Option<&'b [u8]> {
        let all = self.bytes.first()?.start..self.bytes.last()?.end;
        let length = self.aliases.len() + all.len();
        buffer.resize(buffer.len().max(length), 0);
        let (aliases, text) = buffer[..length].split_at_mut(self.aliases.len());
        aliases.copy_from_slice(self.aliases);
        source.read_at(all.start, text).ok()?;
        for [before, after] in self.bytes.array_windows() {
            text[before.end - all.start..after.start - all.start - 1].fill(b' ');
        }
        Some(&buffer[..length])
    }

    /// The text of each function, in what has been [read](Self::read).
    pub fn functions<'t>(&self, text: &'t [u8]) -> impl Iterator<Item = &'t [u8]> {
        let (text, start) = (&text[self.aliases.len()..], self.bytes[0].start);
        self.bytes.iter().map(move |it| &text[it.start - start..it.end - start])
    }
}
