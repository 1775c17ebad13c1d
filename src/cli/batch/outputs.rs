//! Choosing where each result of a batch goes.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use super::inputs::Inputs;
use crate::cli::format::Format;
use crate::cli::job::{Entry, Job, cannot};

/// Gives each file its output: its path from the deepest folder that holds all the inputs, in the
/// output folder, with the extension of the output's format.
///
/// It is an error if the files could disturb each other.
pub(super) fn assign(inputs: Inputs, job: &Job) -> Result<Vec<Entry>, String> {
    let Inputs { files, roots } = inputs;
    let Some(folder) = &job.flags.output_dir else {
        return Ok(files.into_iter().map(|input| Entry { input, output: None }).collect());
    };
    if files.iter().any(|file| file == "-") {
        return Err("error: --output-dir needs inputs that have names, not standard input".into());
    }
    let here = env::current_dir().map_err(|error| cannot("find folder", Path::new("."), error))?;
    let base = roots.iter().map(|root| absolute(&here, root)).reduce(common_ancestor);
    let base = base.unwrap_or_default();

    let sources: Vec<PathBuf> = files.iter().map(|file| absolute(&here, file)).collect();
    let mirror = |source: &PathBuf| match source.strip_prefix(&base) {
        Ok(name) => Ok(renamed(name, job.writes)),
        Err(_) => Err(format!("error: '{}' shares no folder with the others", source.display())),
    };
    let names = sources.iter().map(mirror).collect::<Result<Vec<_>, _>>()?;
    check_overlap(&files, sources, &absolute(&here, folder), &names)?;

    fs::create_dir_all(folder).map_err(|error| cannot("create folder", folder, error))?;
    let entry = |(input, name)| Entry { input, output: Some(folder.join(name)) };
    Ok(files.into_iter().zip(names).map(entry).collect())
}

/// Refuses an output that is another file's too, or that is another file's input.
fn check_overlap(
    files: &[PathBuf],
    sources: Vec<PathBuf>,
    folder: &Path,
    names: &[PathBuf],
) -> Result<(), String> {
    let sources: HashMap<OsString, usize> = sources.into_iter().map(Into::into).zip(0..).collect();
    let mut writers = HashMap::with_capacity(names.len());
    let show = |position: usize| files[position].display();
    for (position, name) in names.iter().enumerate() {
        if let Some(earlier) = writers.insert(name.as_os_str(), position) {
            let (earlier, later, name) = (show(earlier), show(position), name.display());
            return Err(format!(
                "error: '{earlier}' and '{later}' would share the output '{name}'"
            ));
        }
    }
    for (position, name) in names.iter().enumerate() {
        if let Some(&reader) = sources.get(folder.join(name).as_os_str())
            && reader != position
        {
            let (writer, reader) = (show(position), show(reader));
            return Err(format!(
                "error: the output of '{writer}' would replace the input '{reader}'"
            ));
        }
    }
    Ok(())
}

/// `name` with the extension of `format`, in place of that of any format.
fn renamed(name: &Path, format: Format) -> PathBuf {
    match Format::named(name) {
        Some(_) => name.with_extension(format.extension()),
        None => name.with_added_extension(format.extension()),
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
