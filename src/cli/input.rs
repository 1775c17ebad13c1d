//! Reading the input. It stays bytes: MLIR's strings need not be UTF-8.

use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use positioned_io::ReadAt;

use super::console::Console;
use crate::Context;
use crate::text::MAX_TEXT_BYTES;

/// From this size on, a file may be worth streaming.
pub(super) const LARGE_BYTES: usize = 256 << 10;
const PART_BYTES: usize = 2 << 20;

/// The contents of a file, shared by its pieces and freed with the last of them.
pub(super) type Text = Arc<Vec<u8>>;

/// A file that has been opened.
pub(super) struct Input {
    /// What locations call it.
    pub name: String,
    pub contents: Contents,
    /// Whether [`read_again`] finds the text, so that diagnostics need not keep it in memory.
    pub can_be_read_again: bool,
}

/// Some bytes of an input.
pub(super) enum Contents {
    Read(Text, Range<usize>),
    /// All of a file, which a stream needs only a piece of at a time.
    Unread(LargeFile),
}

/// A regular file that threads read pieces of.
pub(super) struct LargeFile {
    file: File,
    size: usize,
}

impl Input {
    /// Opens the file at `path`, or standard input for `-`, and reads it unless it is large.
    pub fn open(path: &Path, console: &Console) -> io::Result<Self> {
        if path == "-" {
            let contents = Contents::whole(decode(read_stream(console.stdin())?)?);
            return Ok(Self { name: "<stdin>".into(), contents, can_be_read_again: false });
        }
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        // The files of `/proc` claim to be empty.
        let size = if metadata.is_file() { within_limit(metadata.len())? } else { 0 };
        let can_be_read_again = size > 0 && path.to_str().is_some();
        let contents = match size {
            0 => Contents::whole(decode(read_stream(file)?)?),
            LARGE_BYTES.. if can_be_read_again => Contents::Unread(LargeFile { file, size }),
            _ => {
                let mut bytes = vec![0; size];
                file.read_exact(&mut bytes)?;
                Contents::whole(decode(bytes)?)
            }
        };
        Ok(Self { name: path.to_string_lossy().into_owned(), contents, can_be_read_again })
    }

    /// The text, if it has been read.
    pub fn text(&self) -> Option<&Text> {
        if let Contents::Read(text, _) = &self.contents { Some(text) } else { None }
    }
}

impl Contents {
    fn whole(text: Text) -> Self {
        let all = 0..text.len();
        Self::Read(text, all)
    }

    /// The bytes, which are read now if they have not been.
    pub fn bytes(&mut self, cx: &Context) -> io::Result<&[u8]> {
        if let Self::Unread(file) = self {
            *self = Self::whole(decode(file.read_all(cx)?)?);
        }
        let Self::Read(text, range) = self else { unreachable!("the file has been read") };
        Ok(&text[range.clone()])
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Read(_, range) => range.len(),
            Self::Unread(file) => file.size,
        }
    }

    /// Fills `buffer` with the bytes from `offset` on.
    pub fn read_at(&self, offset: usize, buffer: &mut [u8]) -> io::Result<()> {
        match self {
            Self::Read(text, range) => (&text[range.clone()]).read_exact_at(offset as u64, buffer),
            Self::Unread(LargeFile { file, .. }) => file.read_exact_at(offset as u64, buffer),
        }
    }
}

impl LargeFile {
    /// Filling fresh memory takes longer than some phases of a job, so threads share it.
    fn read_all(&self, cx: &Context) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.size];
        let parts = (0..).step_by(PART_BYTES).zip(bytes.chunks_mut(PART_BYTES)).collect();
        let read = cx.par_map(parts, |(offset, part)| self.file.read_exact_at(offset, part));
        read.into_iter().collect::<io::Result<()>>().map(|()| bytes)
    }
}

/// `size`, unless an input cannot have that many bytes.
fn within_limit(size: u64) -> io::Result<usize> {
    let size = usize::try_from(size).ok().filter(|&size| size <= MAX_TEXT_BYTES);
    size.ok_or_else(|| io::Error::other("it is larger than the limit of 4 GiB"))
}

/// Reads to the end of a stream, which need not have one.
fn read_stream(stream: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let size = stream.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    within_limit(size as u64).map(|_| bytes)
}

/// The text of the file that a location names. Only a regular file is read: a pipe could block.
pub(super) fn read_again(name: &str) -> Option<Text> {
    let metadata = fs::metadata(name).ok().filter(fs::Metadata::is_file)?;
    within_limit(metadata.len()).and_then(|_| fs::read(name)).and_then(decode).ok()
}

/// Turns text that starts with a byte-order mark into UTF-8 without one.
fn decode(bytes: Vec<u8>) -> io::Result<Text> {
    // The decoder would pass other text through too, at the price of a copy.
    if !matches!(bytes[..], [0xEF, 0xBB, 0xBF, ..] | [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
        return Ok(Arc::new(bytes));
    }
    let mut text = Vec::with_capacity(bytes.len());
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.utf8_passthru(true).strip_bom(true).build(&bytes[..]).read_to_end(&mut text)?;
    Ok(Arc::new(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn byte_order_marks_are_decoded_and_other_bytes_survive() {
        let decoded = |bytes: &[u8]| decode(bytes.to_vec()).unwrap().to_vec();
        assert_eq!(decoded(b"a\xFF"), b"a\xFF");
        assert_eq!(decoded(b"\xEF\xBB\xBFa\xFF"), b"a\xFF");
        assert_eq!(decoded(b"\xFF\xFEa\0\xE9\0"), "aé".as_bytes());
        assert_eq!(decoded(b"\xFE\xFF\0a\0\xE9"), "aé".as_bytes());
    }
}
