//! Imports between the engine's modules point one way.

use std::fs;
use std::path::{Path, PathBuf};

/// A module can import from its own layer and from those before it.
const LAYERS: &[&[&str]] = &[
    &["admission", "depth", "scoped_table", "suggestion"],
    &["number"],
    &["affine"],
    &["context", "types", "attributes", "diagnostic"],
    &["ir", "ops"],
    &["builtin"],
    &["text"],
    &["bytecode"],
    &["interfaces"],
    &["analysis"],
    &["verify"],
    &["rewrite"],
    &["convert"],
    &["pass"],
];

/// Imports of a later layer. A context holds its registry without looking inside, and declarations
/// name the parser and the printer in the types of their hooks.
const EXCEPTIONS: &[(&str, &str)] = &[
    ("context/mod.rs", "ops"),
    ("types/def.rs", "text"),
    ("attributes/def.rs", "text"),
    ("ops/def.rs", "text"),
    ("ops/format/mod.rs", "text"),
    ("ops/general_form.rs", "text"),
    ("ops/dynamic/op.rs", "text"),
    ("ops/dynamic/parametric.rs", "text"),
];

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

fn files_in(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_in(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

fn first_word(text: &str) -> &str {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or_default()
}

#[test]
fn no_module_imports_from_a_later_layer() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut upward = Vec::new();
    for path in files_in(&root) {
        let file = path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        if file == "lib.rs" || file.ends_with("tests.rs") {
            continue;
        }
        let own = layer_of(first_word(&file)).unwrap_or_else(|| panic!("{file} has no layer"));
        let text = fs::read_to_string(&path).unwrap();
        let code = text.lines().take_while(|line| *line != "mod tests {");
        let code = code.filter(|line| !line.trim_start().starts_with("//"));
        for module in code.flat_map(|line| line.split(" crate::").skip(1)).map(first_word) {
            if layer_of(module) > Some(own) && !EXCEPTIONS.contains(&(&file, module)) {
                upward.push(format!("{file} imports {module}"));
            }
        }
    }
    assert_eq!(upward, [""; 0]);
}
