//! Writing the output, so that a file holds either all of it or what it held before.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::console::Console;

/// Where the output goes. Dropping it without [`commit`](Self::commit) leaves a file as it was.
pub(super) struct Output {
    pub writer: BufWriter<Box<dyn Write + Send>>,
    /// The temporary file that `writer` fills, and the path that it is to have.
    rename: Option<(TempPath, PathBuf)>,
}

impl Output {
    /// Prepares to write to `path`, or to standard output for `-`.
    pub fn open(path: &Path, console: &Console) -> io::Result<Self> {
        if path == "-" {
            return Ok(Self::direct(console.stdout.clone()));
        }
        // Opening does no harm to the file, and shows whether we may write to it.
        let permissions = match OpenOptions::new().write(true).open(path) {
            Ok(file) => match file.metadata()? {
                metadata if metadata.is_file() => Some(metadata.permissions()),
                _device_or_pipe => return Ok(Self::direct(file)),
            },
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let Some(target) = follow_links(path) else {
            return Ok(Self::direct(OpenOptions::new().append(true).open(path)?));
        };

        // A rename is atomic only within a file system, so the file starts beside its target.
        let folder = target.parent().ok_or(ErrorKind::NotFound)?;
        let create = |path: &Path| File::create_new(path);
        let (file, temporary) =
            tempfile::Builder::new().prefix(".tessir").make_in(folder, create)?.into_parts();
        if let Some(permissions) = permissions {
            file.set_permissions(permissions)?;
        }
        Ok(Self { rename: Some((temporary, target)), ..Self::direct(file) })
    }

    fn direct(writer: impl Write + Send + 'static) -> Self {
        Self { writer: BufWriter::new(Box::new(writer)), rename: None }
    }

    /// Puts what was written in its place.
    pub fn commit(self) -> io::Result<()> {
        let Self { mut writer, rename } = self;
        writer.flush()?;
        drop(writer);
        rename.map_or(Ok(()), |(temporary, target)| Ok(temporary.persist(target)?))
    }
}

/// The end of the chain of symbolic links that starts at `path`, which need not exist.
///
/// There is none for a name of an open descriptor, such as `/dev/stdout`: whoever opened that
/// would not see a file put in its place.
fn follow_links(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    while !path.starts_with("/dev/fd") && !path.starts_with("/proc") {
        let Ok(link) = fs::read_link(&path) else { return Some(path) };
        path.pop();
        path.push(link);
    }
    None
}
