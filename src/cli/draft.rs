//! A file that appears under its name in one step, once it is complete.
//!
//! Where a file may be written but its name may not be given to another, as in a folder that is
//! not writable, the complete draft is copied over it instead.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::{NamedTempFile, TempPath};

/// A file that is being written. Dropping it removes it.
pub(super) struct Draft {
    pub file: Arc<File>,
    home: Home,
    target: PathBuf,
    /// The file that it is to replace.
    original: Option<Metadata>,
}

/// Where a draft is for now.
enum Home {
    /// In the target's folder without a name, so that even a kill leaves nothing.
    Unnamed,
    /// In the target's folder.
    Named(TempPath),
    /// Among the system's temporary files.
    Elsewhere,
}

impl Draft {
    /// Starts a new file that is to be `target`.
    pub fn new(target: &Path) -> io::Result<Self> {
        let (file, home) = match unnamed::create(folder_of(target)) {
            Some(file) => (file, Home::Unnamed),
            None => {
                let (file, name) = beside(target, |path| File::create_new(path))?.into_parts();
                (file, Home::Named(name))
            }
        };
        Ok(Self { file: Arc::new(file), home, target: target.into(), original: None })
    }

    /// Starts a file that is to replace `original`, the writable file at `target`.
    pub fn replacing(target: &Path, original: Metadata) -> io::Result<Self> {
        let (file, home) = match Self::new(target) {
            Ok(Self { file, home, .. }) => (file, home),
            Err(error) if is_forbidden(&error) => (tempfile::tempfile()?.into(), Home::Elsewhere),
            Err(error) => return Err(error),
        };
        if let Home::Named(_) = home {
            access::make_private(&file)?;
        }
        Ok(Self { file, home, target: target.into(), original: Some(original) })
    }

    /// Puts the file in its place.
    pub fn publish(self) -> io::Result<()> {
        let Self { file, home, target, original } = self;
        let name = match home {
            Home::Unnamed => None,
            Home::Named(name) => Some(name),
            Home::Elsewhere => return overwrite(&target, &file),
        };
        let Some(original) = original else {
            return match name {
                Some(_) => rename(&file, name, &target),
                None => unnamed::link(&file, &target).or_else(|error| match error.kind() {
                    ErrorKind::AlreadyExists => rename(&file, None, &target),
                    _ => Err(error),
                }),
            };
        };
        match access::copy(&original, &file).and_then(|()| rename(&file, name, &target)) {
            // The target is a mount point, or another user's in a sticky folder.
            Err(error) if is_forbidden(&error) => overwrite(&target, &file),
            renamed => renamed,
        }
    }
}

/// Gives `file` the name `target`, in place of any file that has it.
fn rename(file: &File, name: Option<TempPath>, target: &Path) -> io::Result<()> {
    let name = match name {
        Some(name) => name,
        None => beside(target, |path| unnamed::link(file, path))?.into_temp_path(),
    };
    Ok(name.persist(target)?)
}

/// Whether `error` says that a folder's entries are not ours to change.
fn is_forbidden(error: &io::Error) -> bool {
    use ErrorKind::{PermissionDenied, ReadOnlyFilesystem, ResourceBusy};

    matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | ResourceBusy)
}

/// Copies `draft` over the file at `target`. What needs new space goes first, so that a full disk
/// finds the old contents whole.
fn overwrite(target: &Path, mut draft: &File) -> io::Result<()> {
    let mut target = &File::options().write(true).open(target)?;
    let (old_size, new_size) = (target.metadata()?.len(), draft.metadata()?.len());
    let mut copy = |start, end: u64| {
        draft.seek(SeekFrom::Start(start))?;
        target.seek(SeekFrom::Start(start))?;
        io::copy(&mut draft.take(end - start), &mut target)
    };
    let shared = old_size.min(new_size);
    if let Err(error) = copy(shared, new_size) {
        return target.set_len(old_size).and(Err(error));
    }
    copy(0, shared)?;
    target.set_len(new_size)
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

#[cfg(unix)]
mod access {
    use std::fs::Permissions;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    use super::*;

    /// The set-user-ID and set-group-ID bits.
    const SET_ID: u32 = 0o6000;

    pub fn make_private(file: &File) -> io::Result<()> {
        file.set_permissions(Permissions::from_mode(0o600))
    }

    /// Gives `file` the owner, group and mode of `original`, as far as we may. As with `cp -p`, the
    /// set-ID bits stay only if both the owner and the group do.
    ///
    /// This comes last, since writing to a file clears its set-ID bits, as changing its owner does.
    pub fn copy(original: &Metadata, file: &File) -> io::Result<()> {
        let (own, mut mode) = (file.metadata()?, original.mode());
        if own.gid() != original.gid() && fchown(file, None, Some(original.gid())).is_err() {
            mode &= !SET_ID;
        }
        if own.uid() != original.uid() && fchown(file, Some(original.uid()), None).is_err() {
            mode &= !SET_ID;
        }
        if own.mode() == mode { Ok(()) } else { file.set_permissions(Permissions::from_mode(mode)) }
    }
}

#[cfg(not(unix))]
mod access {
    use super::*;

    pub fn make_private(_: &File) -> io::Result<()> {
        Ok(())
    }

    pub fn copy(original: &Metadata, file: &File) -> io::Result<()> {
        file.set_permissions(original.permissions())
    }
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
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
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
