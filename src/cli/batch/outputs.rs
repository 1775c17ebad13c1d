//! Choosing where each result of a batch goes.

use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use super::inputs::{Inputs, State};
use crate::cli::claims::{Claims, Role};
use crate::cli::draft::folder_of;
use crate::cli::format::Format;
use crate::cli::job::{Entry, Job, cannot};
use crate::cli::resolve::Resolver;

/// One input of a batch, and its output.
pub(super) struct Item {
    pub entry: Entry,
    pub state: State,
    /// Whether the output is meant to replace the input.
    is_in_place: bool,
}

/// Gives each file its output. It is an error if the files could disturb each other.
pub(super) fn assign(inputs: Inputs, job: &Job) -> Result<Vec<Item>, String> {
    let Inputs { files, lists, roots } = inputs;
    let item =
        |(input, state)| Item { entry: Entry { input, output: None }, state, is_in_place: false };
    let mut items: Vec<Item> = files.into_iter().map(item).collect();
    if let (Some(folder), Some(output)) = (&job.flags.files.output_dir, job.writes) {
        mirror(&mut items, &roots, folder, output.extension)?;
    }
    check_overlap(&items, &lists, job)?;
    if let Some(folder) = &job.flags.files.output_dir {
        fs::create_dir_all(folder).map_err(|error| cannot("create folder", folder, error))?;
    }
    Ok(items)
}

/// Puts each output in `folder`, at its input's path from the deepest folder that holds all the
/// `roots`, with this `extension`.
fn mirror(
    items: &mut [Item],
    roots: &[PathBuf],
    folder: &Path,
    extension: &str,
) -> Result<(), String> {
    if items.iter().any(|item| item.entry.input == Path::new("-")) {
        return Err("error: --output-dir needs inputs that have names, not standard input".into());
    }
    let here = env::current_dir().map_err(|error| cannot("find folder", Path::new("."), error))?;
    let base = roots.iter().map(|root| absolute(&here, root)).reduce(common_ancestor);
    let base = base.unwrap_or_default();
    // To name the inputs' own folder is deliberate. A link that leads back to them is an accident.
    let mut resolver = Resolver::new();
    let is_own_folder = absolute(&here, folder) == base
        || resolver.resolve(folder).path == resolver.resolve(&base).path;

    for item in items.iter_mut().filter(|item| !matches!(item.state, State::Unreadable(_))) {
        let source = absolute(&here, &item.entry.input);
        let Ok(name) = source.strip_prefix(&base) else {
            return Err(format!("error: '{}' shares no folder with the others", source.display()));
        };
        let output = folder.join(renamed(name, extension));
        // With `..` after a link, an input is not where its path suggests.
        let mut leads_to = |path| resolver.resolve(path).path;
        let input = &item.entry.input;
        item.is_in_place = is_own_folder
            && output.file_name() == input.file_name()
            && leads_to(folder_of(&output)) == leads_to(folder_of(input));
        item.entry.output = Some(output);
    }
    Ok(())
}

/// Refuses a batch that would write a file twice, or write one that it reads.
fn check_overlap(items: &[Item], lists: &[PathBuf], job: &Job) -> Result<(), String> {
    let report = job.flags.files.report.as_deref();
    if report.is_none() && job.flags.files.output_dir.is_none() {
        return Ok(());
    }
    let mut claims = Claims::new(report, job.console)?;
    for &Item { entry: Entry { ref input, ref output }, is_in_place, .. } in items {
        if let Some(path) = output {
            claims.write(Role::Output { path, input, is_in_place })?;
        }
    }
    for list in lists {
        claims.read(Role::List(list))?;
    }
    // An input that is replaced in place has been claimed as an output.
    for Item { entry, state, .. } in items.iter().filter(|item| !item.is_in_place) {
        if claims.replaces_any() || matches!(state, State::Doubtful) {
            claims.read(Role::Input(&entry.input))?;
        }
    }
    Ok(())
}

/// `name` with `extension`, in place of that of any format.
fn renamed(name: &Path, extension: &str) -> PathBuf {
    match Format::named(name) {
        Some(_) => name.with_extension(extension),
        None => name.with_added_extension(extension),
    }
}

/// `path` as seen from `here`, without `.` and `..`. Symbolic links are left as they are.
fn absolute(here: &Path, path: &Path) -> PathBuf {
    let mut absolute = PathBuf::with_capacity(here.as_os_str().len() + 1 + path.as_os_str().len());
    absolute.push(here);
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = absolute.pop(),
            _ => absolute.push(component),
        }
    }
    absolute
}

fn common_ancestor(mut first: PathBuf, second: PathBuf) -> PathBuf {
    while !second.starts_with(&first) && first.pop() {}
    first
}
