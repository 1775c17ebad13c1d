//! A file that appears under its name in one step, once it is complete.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::{NamedTempFile, TempPath};

/// A file that is being written. Dropping it removes it.
pub(super) struct Draft {
    pub file: Arc<File>,
    /// Its name for now. Where the system allows, it has none, so that even a kill leaves nothing.
    name: Option<TempPath>,
    target: PathBuf,
}

impl Draft {
    /// Starts a file that is to be `target`.
    pub fn new(target: &Path) -> io::Result<Self> {
        let (file, name) = match unnamed::create(folder_of(target)) {
            Some(file) => (file, None),
            None => {
                let (file, name) = beside(target, |path| File::create_new(path))?.into_parts();
                (file, Some(name))
            }
        };
        Ok(Self { file: Arc::new(file), name, target: target.into() })
    }

    /// Gives the file its name, in place of any file that has it.
    pub fn publish(self) -> io::Result<()> {
        let Self { file, name, target } = self;
        let name = match name {
            Some(name) => name,
            None => match unnamed::link(&file, &target) {
                // Only a rename can replace a file.
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    beside(&target, |path| unnamed::link(&file, path))?.into_temp_path()
                }
                linked => return linked,
            },
        };
        drop(file);
        Ok(name.persist(target)?)
    }
}

/// The folder that holds `path`.
pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|&parent| parent != "").unwrap_or(Path::new("."))
}

/// Makes a file with an unused name. It is beside `target`, as a rename is atomic only within a
/// file system.
fn beside<F>(target: &Path, make: impl Fn(&Path) -> io::Result<F>) -> io::Result<NamedTempFile<F>> {
    tempfile::Builder::new().prefix(".tessir").make_in(folder_of(target), make)
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;
    use std::sync::LazyLock;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::*;

    /// The only paths that lead to a file without a name.
    const DESCRIPTORS: &str = "/proc/self/fd";

    pub fn create(folder: &Path) -> Option<File> {
        static CAN_LINK: LazyLock<bool> = LazyLock::new(|| Path::new(DESCRIPTORS).is_dir());
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let create = || rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666));
        CAN_LINK.then(create)?.ok().map(File::from)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        let source = format!("{DESCRIPTORS}/{}", file.as_raw_fd());
        Ok(rustix::fs::linkat(CWD, source, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::*;

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }
}
