//! A small buffer that short pieces of text are put together in.
//!
//! Each piece is copied in a fixed size, and the next overwrites what was too much. Unlike a vector,
//! this needs no check and no length in memory.

/// The most that is put between two [flushes](Pad::flush_if_full).
pub(super) const ROOM: usize = 2048;
const MOST_COPIED: usize = 32;

pub(super) type Buffer = [u8; 2 * ROOM + MOST_COPIED];

pub(super) struct Pad<'a> {
    buffer: &'a mut Buffer,
    /// How much has been put.
    pub length: usize,
}

impl<'a> Pad<'a> {
    #[inline(always)]
    pub fn new(buffer: &'a mut Buffer) -> Self {
        Self { buffer, length: 0 }
    }

    /// Adds the first `length` bytes of `chunk`.
    #[inline(always)]
    pub fn put<const N: usize>(&mut self, (chunk, length): (&[u8; N], usize)) {
        const { assert!(N <= MOST_COPIED) };
        debug_assert!(self.length + length < 2 * ROOM, "the pad is flushed in time");
        self.buffer[self.length % (2 * ROOM)..][..N].copy_from_slice(chunk);
        self.length += length;
    }

    pub fn put_slice(&mut self, text: &[u8]) {
        self.buffer[self.length..][..text.len()].copy_from_slice(text);
        self.length += text.len();
    }

    #[inline(always)]
    pub fn flush_if_full(&mut self, out: &mut Vec<u8>) {
        if self.length >= ROOM {
            self.flush(out);
        }
    }

    #[inline(always)]
    pub fn flush(&mut self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.buffer[..std::mem::take(&mut self.length)]);
    }
}
