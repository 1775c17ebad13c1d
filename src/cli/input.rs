//! Reading the input. It stays bytes: MLIR's strings need not be UTF-8.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::console::Console;
use crate::Context;
use crate::text::MAX_TEXT_BYTES;

const PART_BYTES: usize = 1 << 20;

/// The contents of a file, shared by its pieces and freed with the last of them.
pub(super) type Text = Arc<Vec<u8>>;

/// A file that has been read.
pub(super) struct Input {
    /// What locations call it.
    pub name: String,
    pub text: Text,
    /// Whether [`read_again`] finds the text, so that diagnostics need not keep it in memory.
    pub can_be_read_again: bool,
}

impl Input {
    /// Reads the file at `path`, or standard input for `-`.
    pub fn read(path: &Path, console: &Console, cx: &Context) -> io::Result<Self> {
        if path == "-" {
            let text = decode(read_stream(console.stdin())?)?;
            return Ok(Self { name: "<stdin>".into(), text, can_be_read_again: false });
        }
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        // The files of `/proc` claim to be empty.
        let has_size = metadata.is_file() && metadata.len() > 0;
        let bytes =
            if has_size { read_file(file, metadata.len(), path, cx) } else { read_stream(file) };
        Ok(Self {
            name: path.to_string_lossy().into_owned(),
            text: decode(bytes?)?,
            can_be_read_again: has_size && path.to_str().is_some(),
        })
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

/// Reads a small file in one call, and a large one in parts. Filling fresh memory takes longer than
/// some phases of a job.
fn read_file(file: File, size: u64, path: &Path, cx: &Context) -> io::Result<Vec<u8>> {
    let size = within_limit(size)?;
    if size < 2 * PART_BYTES {
        let mut bytes = Vec::with_capacity(size);
        return file.take(size as u64).read_to_end(&mut bytes).map(|_| bytes);
    }
    let mut bytes = vec![0; size];
    let parts = (0..).step_by(PART_BYTES).zip(bytes.chunks_mut(PART_BYTES)).collect();
    let read = cx.par_map(parts, |(offset, part)| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(part)
    });
    read.into_iter().collect::<io::Result<()>>().map(|()| bytes)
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
