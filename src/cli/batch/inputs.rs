//! Finding the files that a batch's arguments stand for.

use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::Context;
use crate::cli::draft::folder_of;
use crate::cli::format::Format;
use crate::cli::input::Input;
use crate::cli::job::{Job, cannot};

/// The files of a batch.
#[derive(Default)]
pub(super) struct Inputs {
    /// In the order of the arguments, and by name within a folder.
    pub files: Vec<(PathBuf, State)>,
    /// The files that `@LIST` arguments name.
    pub lists: Vec<PathBuf>,
    /// Each folder that was named, and the folder of each file that was.
    pub roots: Vec<PathBuf>,
}

/// What is known of an input before it is opened.
pub(super) enum State {
    Present,
    /// It may not exist, and then fails in its turn.
    Doubtful,
    /// It is a folder that cannot be listed, with the message that it fails with in its turn.
    Unreadable(String),
}

/// The file that `argument` names, if it is `@FILE`.
pub(in crate::cli) fn list_path(argument: &Path) -> Option<PathBuf> {
    argument.as_os_str().as_encoded_bytes().strip_prefix(b"@").map(path_of)
}

/// Expands the lists and the folders among the inputs of `job`.
pub(super) fn gather<W>(job: &Job<W>, cx: &Context) -> Result<Inputs, String> {
    let mut inputs = Inputs::default();
    for argument in &job.flags.files.inputs {
        let Some(list) = list_path(argument) else {
            inputs.add(argument.clone(), job);
            continue;
        };
        let failed = |error| cannot("open list file", &list, error);
        let mut contents = Input::open(&list, job.console).map_err(failed)?.contents;
        let text = contents.bytes(cx).map_err(failed)?;
        for line in text.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii) {
            if !line.is_empty() {
                inputs.add(path_of(line), job);
            }
        }
        inputs.lists.push(list);
    }
    Ok(inputs)
}

impl Inputs {
    fn add<W>(&mut self, path: PathBuf, job: &Job<W>) {
        let metadata = path.metadata();
        let is_folder = metadata.as_ref().is_ok_and(Metadata::is_dir);
        let root = if is_folder { &path } else { folder_of(&path) };
        if self.roots.last().is_none_or(|last| last != root) {
            self.roots.push(root.into());
        }
        if is_folder {
            return self.add_folder(&path, job);
        }
        self.files.push((path, if metadata.is_ok() { State::Present } else { State::Doubtful }));
    }

    fn add_folder<W>(&mut self, folder: &Path, job: &Job<W>) {
        // The results of an earlier run are no inputs.
        let results = job.flags.files.output_dir.as_ref().and_then(|path| path.canonicalize().ok());
        let holds_results = |entry: &DirEntry| {
            let is_it =
                |results: &PathBuf| entry.path().canonicalize().is_ok_and(|it| it == *results);
            entry.file_type().is_dir() && results.as_ref().is_some_and(is_it)
        };
        let is_hidden = |entry: &DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_wanted = |entry: &DirEntry| {
            let format = Format::named(entry.path());
            (entry.file_type().is_file() || entry.path_is_symlink())
                && format.is_some_and(job.reads)
        };

        // The paths within one folder differ only in their names, and are quicker to compare.
        let walk =
            WalkDir::new(folder).sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
        let walk = walk.min_depth(1).into_iter();
        for entry in walk.filter_entry(|entry| !is_hidden(entry) && !holds_results(entry)) {
            match entry {
                Ok(entry) if is_wanted(&entry) => {
                    let state =
                        if entry.path_is_symlink() { State::Doubtful } else { State::Present };
                    self.files.push((entry.into_path(), state));
                }
                Ok(_) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    let error = error.into_io_error().unwrap_or(io::ErrorKind::Other.into());
                    let message = cannot("read folder", &path, error);
                    self.files.push((path, State::Unreadable(message)));
                }
            }
        }
    }
}

#[cfg(unix)]
fn path_of(bytes: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
fn path_of(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}
