//! Refusing a run that would write over a file that it needs, or write one file twice.
//!
//! Paths are compared by where they lead, so no link or `..` hides that two of them meet.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fmt;
use std::path::Path;

use super::console::Console;
use super::draft::Draft;
use super::resolve::{FileId, Node, Resolved, Resolver};

/// What a run has a file for.
#[derive(Clone, Copy)]
pub(super) enum Role<'a> {
    Input(&'a Path),
    List(&'a Path),
    Report(&'a Path),
    /// The file for a result of a program.
    Result(&'a Path),
    Output {
        path: &'a Path,
        input: &'a Path,
        /// Whether it is meant to replace `input`.
        is_in_place: bool,
    },
}

/// The files that a run is going to write.
pub(super) struct Claims<'a> {
    resolver: Resolver,
    /// Whether `-` is a standard stream of the process, which a file can be behind.
    has_streams: bool,
    /// What is created or replaced, by resolved path.
    names: HashMap<OsString, Role<'a>>,
    /// Those of them that exist.
    replaced: HashMap<FileId, Role<'a>>,
    /// What is written through an open descriptor. That harms no other writer.
    appended: HashMap<FileId, Role<'a>>,
}

impl<'a> Claims<'a> {
    /// The claims of a run that has claimed only its `report`.
    pub fn new(report: Option<&'a Path>, console: &Console) -> Result<Self, String> {
        let mut claims = Self {
            resolver: Resolver::new(),
            has_streams: console.is_process(),
            names: HashMap::new(),
            replaced: HashMap::new(),
            appended: HashMap::new(),
        };
        if let Some(path) = report {
            claims.write(Role::Report(path))?;
        }
        Ok(claims)
    }

    /// Claims the file of `writer`, unless it has been claimed.
    pub fn write(&mut self, writer: Role<'a>) -> Result<(), String> {
        let Some(Resolved { path, node }) = self.resolve(writer.path(), "/dev/fd/1") else {
            return Ok(());
        };
        let rival = match node {
            Node::Missing => self.names.insert(path.into(), writer),
            Node::File(id) => {
                let appender = self.appended.get(&id).copied();
                let twin = self.replaced.insert(id, writer);
                let twin = twin.filter(|twin| !(twin.gets_own_file() && writer.gets_own_file()));
                self.names.insert(path.into(), writer).or(twin).or(appender)
            }
            Node::Descriptor(id) => {
                self.appended.insert(id.clone(), writer);
                self.replaced.get(&id).copied()
            }
            Node::Link(_) | Node::Other => None,
        };
        match (rival, writer) {
            (None, _) => Ok(()),
            (Some(Role::Output { input: first, .. }), Role::Output { input, path, .. }) => {
                let (first, second, path) = (first.display(), input.display(), path.display());
                Err(format!("error: '{first}' and '{second}' would share the output '{path}'"))
            }
            (Some(rival), _) => Err(format!("error: {rival} would replace {writer}")),
        }
    }

    /// Checks that nothing claimed so far is the file of `reader`.
    pub fn read(&mut self, reader: Role) -> Result<(), String> {
        let Some(Resolved { path, node }) = self.resolve(reader.path(), "/dev/fd/0") else {
            return Ok(());
        };
        let writer = match node {
            Node::Missing => self.names.get(path.as_os_str()),
            Node::File(id) | Node::Descriptor(id) => self.replaced.get(&id),
            Node::Link(_) | Node::Other => None,
        };
        match writer {
            Some(writer) => Err(format!("error: {writer} would replace {reader}")),
            None => Ok(()),
        }
    }

    /// Whether any file that exists is claimed. If none is, only a missing file can be in the way.
    pub fn replaces_any(&self) -> bool {
        !self.replaced.is_empty()
    }

    /// Where `path` leads, with `stream` for `-`.
    fn resolve(&mut self, path: &Path, stream: &str) -> Option<Resolved> {
        match path == "-" {
            false => Some(self.resolver.resolve(path)),
            true if self.has_streams => Some(self.resolver.resolve(Path::new(stream))),
            true => None,
        }
    }
}

impl Role<'_> {
    fn path(&self) -> &Path {
        let (Self::Input(path)
        | Self::List(path)
        | Self::Report(path)
        | Self::Result(path)
        | Self::Output { path, .. }) = self;
        path
    }

    /// Whether this is an input that a new file will replace, which parts it from its hard links.
    fn gets_own_file(&self) -> bool {
        matches!(self, Self::Output { is_in_place: true, .. })
            && self.path().canonicalize().is_ok_and(|path| Draft::new(&path).is_ok())
    }
}

impl fmt::Display for Role<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(path) => write!(f, "the input '{}'", path.display()),
            Self::List(path) => write!(f, "the list '{}'", path.display()),
            Self::Report(path) => write!(f, "the report '{}'", path.display()),
            Self::Result(path) => write!(f, "the result '{}'", path.display()),
            Self::Output { input, .. } => write!(f, "the output of '{}'", input.display()),
        }
    }
}
