//! Writing no more than can be read.

use std::io::{self, Write};

use super::MAX_TEXT_BYTES;

/// A writer that fails rather than pass [`MAX_TEXT_BYTES`].
pub struct Capped<W> {
    out: W,
    room: usize,
}

impl<W: Write> Capped<W> {
    /// Counts what is written to `out` from here on.
    pub fn new(out: W) -> Self {
        Self { out, room: MAX_TEXT_BYTES }
    }
}

impl<W: Write> Write for Capped<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() > self.room {
            let message = "it is larger than the limit of 4 GiB, so it could not be read back";
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        self.out.write(bytes).inspect(|written| self.room -= written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[test]
fn the_last_byte_that_fits_is_the_last_that_is_taken() {
    let (mut out, chunk) = (Capped::new(io::sink()), vec![0; 1 << 20]);
    (0..4095).for_each(|_| out.write_all(&chunk).unwrap());
    out.write_all(&chunk[2..]).unwrap();
    assert_eq!(out.write_all(b" ").unwrap_err().kind(), io::ErrorKind::FileTooLarge);
}
