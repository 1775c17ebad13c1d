//! Bytes under construction.

use std::borrow::Cow;
use std::io;

use crate::bytecode::format::{IS_ALIGNED, PADDING, Section};

/// Anything shorter is copied when it is appended.
const PART_BYTES: usize = 16 << 10;

/// A chain of parts, so that joining large buffers copies nothing.
#[derive(Default)]
pub struct Buffer<'a> {
    parts: Vec<Cow<'a, [u8]>>,
    /// The length of all the parts.
    before_tail: usize,
    tail: Vec<u8>,
}

/// A place in a buffer, which holds until another is appended to it.
#[derive(Clone, Copy)]
pub struct Mark(usize);

impl<'a> Buffer<'a> {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { tail: Vec::with_capacity(bytes), ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.before_tail + self.tail.len()
    }

    pub fn byte(&mut self, byte: u8) {
        self.tail.push(byte);
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.tail.extend_from_slice(bytes);
    }

    /// Adds a number. The zeros at the low end of its first byte count its other bytes.
    pub fn number(&mut self, number: u64) {
        match number {
            ..0x80 => self.byte((number << 1 | 1) as u8),
            0x80..0x4000 => self.bytes(&((number << 2 | 2) as u16).to_le_bytes()),
            0x4000..0x20_0000 => self.bytes(&(number << 3 | 4).to_le_bytes()[..3]),
            _ => self.long_number(number),
        }
    }

    #[inline(never)]
    fn long_number(&mut self, number: u64) {
        let length = (number.ilog2() / 7 + 1).min(9);
        let bits = u128::from(number) << length.min(8) | u128::from(length < 9) << (length - 1);
        self.bytes(&bits.to_le_bytes()[..length as usize]);
    }

    pub fn count(&mut self, count: usize) {
        self.number(count as u64);
    }

    /// Adds a number whose lowest bit is a flag.
    pub fn flagged(&mut self, number: usize, flag: bool) {
        self.count(number << 1 | usize::from(flag));
    }

    /// Adds a byte that is filled in later.
    pub fn reserve(&mut self) -> Mark {
        self.byte(0);
        Mark(self.tail.len() - 1)
    }

    pub fn fill(&mut self, mark: Mark, byte: u8) {
        self.tail[mark.0] = byte;
    }

    /// Puts the length of all that follows `mark` in its place.
    pub fn fill_with_length(&mut self, mark: Mark) {
        let end = self.tail.len();
        self.count(end - mark.0 - 1);
        match self.tail.len() - end {
            1 => _ = self.tail.swap_remove(mark.0),
            size => {
                self.tail[mark.0 + 1..].rotate_right(size);
                self.tail.remove(mark.0);
            }
        }
    }

    /// Takes out what the buffer holds, in no more memory than that needs, and keeps the room.
    pub fn take_copy(&mut self) -> Self {
        let (parts, before_tail) =
            (std::mem::take(&mut self.parts), std::mem::take(&mut self.before_tail));
        let tail = self.tail.clone();
        self.tail.clear();
        Self { parts, before_tail, tail }
    }

    pub fn append(&mut self, other: Buffer<'a>) {
        other.parts.into_iter().chain([other.tail.into()]).for_each(|part| self.part(part));
    }

    pub fn part(&mut self, part: Cow<'a, [u8]>) {
        if part.len() < PART_BYTES {
            return self.bytes(&part);
        }
        self.before_tail = self.len() + part.len();
        self.parts.extend([std::mem::take(&mut self.tail).into(), part]);
    }

    /// Pads the buffer to a multiple of `alignment`.
    pub fn align(&mut self, alignment: u32) {
        const RUN: &[u8] = &[PADDING; PART_BYTES];
        let length = self.len().wrapping_neg() % alignment as usize;
        (0..length / RUN.len()).for_each(|_| self.part(RUN.into()));
        self.bytes(&RUN[..length % RUN.len()]);
    }

    pub fn section(&mut self, section: Section, contents: Buffer<'a>) {
        self.aligned_section(section, 1, contents);
    }

    /// Adds a section that starts at a multiple of `alignment` in this buffer.
    pub fn aligned_section(&mut self, section: Section, alignment: u32, contents: Buffer<'a>) {
        self.byte(section as u8 | if alignment > 1 { IS_ALIGNED } else { 0 });
        self.count(contents.len());
        if alignment > 1 {
            self.number(alignment.into());
            self.align(alignment);
        }
        self.append(contents);
    }

    pub fn write_to(&self, out: &mut dyn io::Write) -> io::Result<()> {
        self.parts.iter().try_for_each(|part| out.write_all(part))?;
        out.write_all(&self.tail)
    }
}

/// Entries of a table, whose sizes are kept apart from their bytes.
#[derive(Default)]
pub struct Rows {
    pub sizes: Buffer<'static>,
    pub data: Buffer<'static>,
}

impl Rows {
    pub fn append(&mut self, other: Rows) {
        self.sizes.append(other.sizes);
        self.data.append(other.data);
    }
}
