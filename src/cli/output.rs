//! Writing the output, so that a file holds either all of it or what it held before.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::console::Console;
use super::draft::Draft;

pub(super) const BLOCK_BYTES: usize = 256 << 10;

/// Where the output goes. Dropping it without [`commit`](Self::commit) leaves a file as it was.
pub(super) struct Output {
    pub writer: Blocks,
    pub is_terminal: bool,
    /// The file that `writer` fills, unless it writes straight to its target.
    draft: Option<Draft>,
}

/// Passes on whole blocks only, which a file system takes twice as fast as pieces of any size.
pub(super) struct Blocks(BufWriter<Box<dyn Write + Send>>);

impl Write for Blocks {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let room = BLOCK_BYTES - self.0.buffer().len() % BLOCK_BYTES;
        self.0.write(&bytes[..bytes.len().min(room)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Output {
    /// Prepares to write to `path`, or to standard output for `-`.
    pub fn open(path: &Path, console: &Console) -> io::Result<Self> {
        if path == "-" {
            return Ok(Self::direct(console.stdout.clone(), console.stdout.is_terminal()));
        }
        let is_link = match fs::symlink_metadata(path) {
            Ok(metadata) => metadata.is_symlink(),
            Err(error) if error.kind() == ErrorKind::NotFound => return Self::drafted(path, None),
            Err(error) => return Err(error),
        };
        // Opening does no harm to the file, and shows whether we may write to it.
        let original = match OpenOptions::new().write(true).open(path) {
            Ok(file) => match file.metadata()? {
                metadata if metadata.is_file() => Some(metadata),
                _device_or_pipe => {
                    let is_terminal = file.is_terminal();
                    return Ok(Self::direct(file, is_terminal));
                }
            },
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        match follow_links(path, is_link) {
            Some(target) => Self::drafted(&target, original),
            None => Ok(Self::direct(OpenOptions::new().append(true).open(path)?, false)),
        }
    }

    /// An output that keeps nothing.
    pub fn discarded() -> Self {
        Self::direct(io::sink(), false)
    }

    fn direct(writer: impl Write + Send + 'static, is_terminal: bool) -> Self {
        let writer = Blocks(BufWriter::with_capacity(BLOCK_BYTES, Box::new(writer)));
        Self { writer, is_terminal, draft: None }
    }

    fn drafted(target: &Path, original: Option<Metadata>) -> io::Result<Self> {
        let draft = match &original {
            Some(original) => Draft::replacing(target, original.clone())?,
            None => Draft::new(target)?,
        };
        let file = draft.file.clone();
        Ok(Self { draft: Some(draft), ..Self::direct(file, false) })
    }

    /// The file that is being written, if nobody can have seen what is in it.
    pub fn draft(&self) -> Option<Arc<File>> {
        self.draft.as_ref().map(|draft| draft.file.clone())
    }

    /// Puts what was written in its place.
    pub fn commit(self) -> io::Result<()> {
        let Self { mut writer, draft, .. } = self;
        writer.flush()?;
        drop(writer);
        draft.map_or(Ok(()), Draft::publish)
    }
}

/// The end of the chain of symbolic links that starts at `path`, which need not exist.
///
/// There is none for a name of an open descriptor, such as `/dev/stdout`: whoever opened that
/// would not see a file put in its place.
fn follow_links(path: &Path, is_link: bool) -> Option<PathBuf> {
    let mut path = path.to_owned();
    while !path.starts_with("/dev/fd") && !path.starts_with("/proc") {
        let Some(Ok(link)) = is_link.then(|| fs::read_link(&path)) else { return Some(path) };
        path.pop();
        path.push(link);
    }
    None
}
