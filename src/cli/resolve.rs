//! Finding out which file a path leads to, or would lead to once it is made.
//!
//! This is `realpath -m` with a memory. Each name is looked up once, and none below a folder that
//! does not exist, so a batch that fills a new folder makes no system call per file.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::{env, fs};

/// Beyond this many links in a path, the system takes them for a loop.
const MAX_LINKS: usize = 40;

/// Where a path leads.
pub(super) struct Resolved {
    /// The path without symbolic links, `.` and `..`.
    pub path: PathBuf,
    pub node: Node,
}

/// What has a name.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Node {
    Missing,
    File(FileId),
    /// A regular file by the name of an open descriptor, such as `/dev/fd/1`.
    Descriptor(FileId),
    Link(PathBuf),
    /// A folder, a device or a pipe.
    Other,
}

/// What all the names of a file share.
#[cfg(unix)]
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct FileId {
    device: u64,
    inode: u64,
}

/// What all the names of a file share, but for hard links.
#[cfg(not(unix))]
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct FileId(PathBuf);

/// Resolves paths, on the assumption that no file changes meanwhile.
pub(super) struct Resolver {
    here: PathBuf,
    seen: HashMap<OsString, Node>,
}

/// How far the resolution of a path has come.
struct Walk {
    at: Resolved,
    /// How many of the last components do not exist.
    missing: usize,
    links: usize,
}

impl Resolver {
    pub fn new() -> Self {
        // Nothing relative exists if the working folder is gone.
        Self { here: env::current_dir().unwrap_or_default(), seen: HashMap::new() }
    }

    /// Where `path` leads, if the folders that it lacks are made.
    pub fn resolve(&mut self, path: &Path) -> Resolved {
        let at = Resolved { path: self.here.clone(), node: Node::Other };
        let mut walk = Walk { at, missing: 0, links: 0 };
        self.follow(path, &mut walk);
        walk.at
    }

    fn follow(&mut self, path: &Path, walk: &mut Walk) {
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::Prefix(_) | Component::RootDir => walk.at.path.push(component),
                Component::ParentDir => {
                    walk.at.path.pop();
                    walk.missing = walk.missing.saturating_sub(1);
                    walk.at.node = if walk.missing > 0 { Node::Missing } else { Node::Other };
                }
                Component::Normal(name) => {
                    walk.at.path.push(name);
                    match if walk.missing > 0 { Node::Missing } else { self.node(&walk.at.path) } {
                        Node::Link(target) if walk.links < MAX_LINKS => {
                            walk.links += 1;
                            walk.at.path.pop();
                            self.follow(&target, walk);
                        }
                        node => {
                            walk.missing += usize::from(node == Node::Missing);
                            walk.at.node = node;
                        }
                    }
                }
            }
        }
    }

    /// What is at `path`, whose folder is resolved.
    fn node(&mut self, path: &Path) -> Node {
        if let Some(node) = self.seen.get(path.as_os_str()) {
            return node.clone();
        }
        // The folders above the working one may be closed to us.
        let node = match path.strip_prefix(&self.here) {
            Ok(below) if below == "" => Node::Other,
            _ if let Some(node) = descriptor(path) => node,
            below => look_up(below.unwrap_or(path)),
        };
        self.seen.insert(path.into(), node.clone());
        node
    }
}

fn look_up(path: &Path) -> Node {
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_file() => Node::File(FileId::of(path, &metadata)),
        Ok(metadata) if metadata.is_symlink() => {
            fs::read_link(path).map_or(Node::Other, Node::Link)
        }
        Ok(_) => Node::Other,
        Err(_) => Node::Missing,
    }
}

/// What is open, if `path` names a descriptor of anything but a folder. Such a link says where the
/// file was, or something like `pipe:[7]`, and only the system can follow it.
fn descriptor(path: &Path) -> Option<Node> {
    let folder = path.parent()?;
    if !folder.ends_with("fd") || !(folder == "/dev/fd" || folder.starts_with("/proc")) {
        return None;
    }
    let metadata = fs::metadata(path).ok().filter(|metadata| !metadata.is_dir())?;
    let is_file = metadata.is_file();
    Some(if is_file { Node::Descriptor(FileId::of(path, &metadata)) } else { Node::Other })
}

impl FileId {
    #[cfg(unix)]
    fn of(_: &Path, metadata: &fs::Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;

        Self { device: metadata.dev(), inode: metadata.ino() }
    }

    #[cfg(not(unix))]
    fn of(path: &Path, _: &fs::Metadata) -> Self {
        Self(path.canonicalize().unwrap_or_else(|_| path.into()))
    }
}
