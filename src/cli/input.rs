//! Reading the input. It stays bytes: MLIR's strings need not be UTF-8.

use std::fs;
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
        let (name, bytes, can_be_read_again) = match path.to_str() {
            Some("-") => ("<stdin>".into(), console.read_stdin()?, false),
            name => {
                (path.to_string_lossy(), read_file(path, cx)?, name.is_some() && path.is_file())
            }
        };
        Ok(Self { name: name.into_owned(), text: decode(bytes)?, can_be_read_again })
    }
}

/// Reads a large file in parts. Filling fresh memory takes longer than some phases of a job.
fn read_file(path: &Path, cx: &Context) -> io::Result<Vec<u8>> {
    let size = usize::try_from(fs::metadata(path)?.len()).map_err(io::Error::other)?;
    if !(2 * PART_BYTES..=MAX_TEXT_BYTES).contains(&size) {
        return fs::read(path);
    }
    let mut bytes = vec![0; size];
    let parts = (0..).step_by(PART_BYTES).zip(bytes.chunks_mut(PART_BYTES)).collect();
    let read = cx.par_map(parts, |(offset, part)| {
        let mut file = fs::File::open(path)?;
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(part)
    });
    read.into_iter().collect::<io::Result<()>>().map(|()| bytes)
}

/// The text of the file that a location names. Only a regular file is read: a pipe could block.
pub(super) fn read_again(name: &str) -> Option<Text> {
    Path::new(name).is_file().then(|| fs::read(name).and_then(decode).ok())?
}

/// Turns text that starts with a byte-order mark into UTF-8 without one.
fn decode(bytes: Vec<u8>) -> io::Result<Text> {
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
