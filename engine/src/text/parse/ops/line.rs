//! Taking the line of an op apart, into its names and the rest: its *skeleton*.

use super::super::chunk::Chunk;
use super::Parser;
use super::names::Name;

const MOST_CHUNKS: usize = 24;
/// This many chunks are compared at once, with no branch on how many there are.
const USUAL_CHUNKS: usize = 5;
pub(super) const MOST_NAMES: usize = 8;

/// A line that is taken apart ends within this many bytes, and so does the next one's indentation.
const REACH: usize = 512;
/// How many bytes are searched for [`Marks`] at once.
const SPAN: usize = u64::BITS as usize;

/// The text from the start of an op on. Its size is fixed, so no look at it needs a check.
#[derive(Clone, Copy)]
struct View<'t>(&'t [u8; REACH + SPAN]);

impl<'t> View<'t> {
    /// Near the end of `text`, this is a copy in `padded`.
    #[inline(always)]
    fn new(text: &'t [u8], padded: &'t mut [u8; REACH + SPAN]) -> Self {
        Self(text.first_chunk().unwrap_or_else(|| {
            std::hint::cold_path();
            padded.fill(0);
            padded[..text.len()].copy_from_slice(text);
            padded
        }))
    }

    #[inline(always)]
    fn bytes<const N: usize>(self, offset: usize) -> &'t [u8; N] {
        self.0[offset % REACH..].first_chunk().expect("a view has a span beyond its reach")
    }

    #[inline(always)]
    fn chunk(self, offset: usize) -> Chunk {
        Chunk::new(self.bytes(offset))
    }
}

/// The places where a name can start or a line can end. They are found many at once, so that the
/// work on one name need not wait for the end of the name before it.
struct Marks {
    /// The place of the lowest bit.
    start: usize,
    bits: u64,
}

impl Marks {
    #[inline(always)]
    fn at(view: View<'_>, start: usize) -> Self {
        let chunks = view.bytes::<SPAN>(start).as_chunks().0.iter().map(Chunk::new);
        let add = |later, chunk: Chunk| later << Chunk::LEN | u64::from(chunk.any_of(b"%^@\n("));
        Self { start, bits: chunks.rfold(0, add) }
    }

    #[inline(always)]
    fn next(&mut self, view: View<'_>) -> Option<usize> {
        while self.bits == 0 {
            if self.start + 3 * SPAN > REACH {
                return None;
            }
            *self = Self::at(view, self.start + SPAN);
        }
        let mark = self.start + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some(mark)
    }
}

/// A line from an op's name on, taken apart.
pub(super) struct Line {
    /// The text between names, with a new chunk after each, and then the next token.
    skeleton: [Chunk; MOST_CHUNKS],
    chunks: usize,
    pub hash: u64,
    /// The name of a value is all up to a separator, which only a lookup shows to be a name.
    pub names: [Name; MOST_NAMES],
    pub name_count: usize,
    padded: [u8; REACH + SPAN],
}

/// A skeleton that is kept.
pub(super) struct Skeleton {
    /// These are padded with zeros.
    usual_chunks: [Chunk; USUAL_CHUNKS],
    later_chunks: Box<[Chunk]>,
}

impl Default for Line {
    fn default() -> Self {
        let (skeleton, names) = ([Chunk::ZERO; _], [Name::default(); _]);
        Self { skeleton, chunks: 0, hash: 0, names, name_count: 0, padded: [0; _] }
    }
}

/// The token that `chunk` starts with, if that can come after an op.
#[inline(always)]
fn token(chunk: Chunk) -> Option<Chunk> {
    match chunk.bytes()[0] {
        b'%' | b'}' | b'^' | b'"' => Some(chunk.prefix(1)),
        b'a'..=b'z' => Some(chunk.prefix(chunk.name_length())),
        _ => None,
    }
}

impl Line {
    /// Takes apart the op that `parser` is at, up to the line's end or its ` loc(`, and moves on to
    /// the next token. The op's name starts after `skipped` bytes, of which only the first is a sigil.
    #[inline(always)]
    pub fn read(&mut self, parser: &mut Parser<'_>, skipped: usize) -> Option<()> {
        let (text, start) = (parser.text, parser.offset);
        let view = View::new(&text[start..], &mut self.padded);
        let (mut marks, mut offset) = (Marks::at(view, 1), skipped);
        let (mut chunks, mut names, mut digest) = (0, 0, Chunk::ZERO);
        self.skeleton[..USUAL_CHUNKS].fill(Chunk::ZERO);
        let mut add = |chunk: Chunk| {
            *self.skeleton.get_mut(chunks)? = chunk;
            (chunks, digest) = (chunks + 1, digest.stirred(chunk));
            Some(())
        };
        let next = loop {
            let mark = marks.next(view)?;
            // A mark within a name makes this wrap, and the skeleton overflow.
            while mark.wrapping_sub(offset) >= Chunk::LEN {
                add(view.chunk(offset))?;
                offset += Chunk::LEN;
            }
            add(view.chunk(offset).prefix(mark - offset + 1))?;
            let after = view.chunk(mark + 1);
            let length = match view.bytes(mark) {
                b"%" => after.until_separator(),
                b"\n" => {
                    parser.start_line(start + mark + 1);
                    break mark + 1 + after.any_of(b" ").trailing_ones() as usize;
                }
                b"(" if mark > 4 && view.bytes(mark - 4) == b" loc" => break mark - b"loc".len(),
                b"(" => {
                    offset = mark + 1;
                    continue;
                }
                _ => after.name_length(),
            };
            let name = Name::in_chunk(after, start + mark, length);
            let name = name.or_else(|| Name::long(parser, start + mark))?;
            *self.names.get_mut(names)? = name;
            (names, offset) = (names + 1, mark + 1 + name.length as usize);
        };
        parser.offset = start + next;
        add(token(view.chunk(next)).or_else(|| {
            parser.skip_trivia();
            token(Chunk::at(text, parser.offset)?)
        })?)?;
        (self.chunks, self.name_count, self.hash) = (chunks, names, digest.hash());
        Some(())
    }

    pub fn names(&self) -> &[Name] {
        &self.names[..self.name_count]
    }

    /// A copy of the skeleton.
    pub fn skeleton(&self) -> Skeleton {
        Skeleton { usual_chunks: self.usual_chunks(), later_chunks: self.later_chunks().into() }
    }

    /// Whether that is the line's skeleton.
    #[inline(always)]
    pub fn has(&self, skeleton: &Skeleton) -> bool {
        Chunk::are_equal(&skeleton.usual_chunks, &self.usual_chunks())
            && skeleton.later_chunks.len() == self.later_chunks().len()
            && Chunk::are_equal(&skeleton.later_chunks, self.later_chunks())
    }

    #[inline(always)]
    fn usual_chunks(&self) -> [Chunk; USUAL_CHUNKS] {
        std::array::from_fn(|at| self.skeleton[at])
    }

    #[inline(always)]
    fn later_chunks(&self) -> &[Chunk] {
        self.skeleton.get(USUAL_CHUNKS..self.chunks).unwrap_or_default()
    }
}
