//! Valid modules, and edits of them that each break one rule.
//!
//! Each piece of a file is a valid module. Comments of the form `OLD => NEW: MESSAGE` say that
//! replacing `OLD` with `NEW` gives a module that is refused with a message that contains `MESSAGE`.
//! ` && ` joins several replacements, and `STRICTER` starts an edit that `spirv-val` accepts.

use crate::tools::files;

/// A module, and what its error says unless it is valid.
pub struct Case {
    pub name: String,
    pub text: String,
    pub message: Option<String>,
    pub is_stricter: bool,
}

impl Case {
    /// Whether `spirv-val` is to refuse it.
    pub fn is_refused_by_peer(&self) -> bool {
        self.message.is_some() && !self.is_stricter
    }
}

/// The cases of the files in `folder`, whose comments start with `comment`.
pub fn cases(folder: &str, comment: &str) -> Vec<Case> {
    let mut cases = Vec::new();
    for (file, text) in files(folder) {
        for (number, piece) in text.split(&format!("{comment} -----\n")).enumerate() {
            let (edits, code): (Vec<_>, Vec<_>) =
                piece.lines().partition(|line| line.starts_with(comment) && line.contains(" =>"));
            let text = code.join("\n");
            let edits = edits.iter().map(|line| line[comment.len()..].trim());
            cases.extend(edits.map(|edit| edited(&file, &text, edit)));
            let name = format!("{file}: piece {number}");
            cases.push(Case { name, text, message: None, is_stricter: false });
        }
    }
    cases
}

fn edited(file: &str, valid: &str, edit: &str) -> Case {
    let stricter = edit.strip_prefix("STRICTER ");
    let (replacements, message) = stricter.unwrap_or(edit).rsplit_once(": ").expect("a message");
    let mut text = valid.to_owned();
    for replacement in replacements.split(" && ") {
        let (old, new) = replacement.split_once(" =>").expect("an arrow");
        assert!(text.contains(old), "{file}: the module lacks `{old}`");
        text = text.replace(old, new.trim());
    }
    let name = format!("{file}: {replacements}");
    Case { name, text, message: Some(message.into()), is_stricter: stricter.is_some() }
}

/// Fails with all the `cases` that do not pass `check`.
pub fn check_each(cases: &[Case], check: impl Fn(&Case) -> Result<(), String>) {
    let fail = |case| check(case).err().map(|why| format!("{}\n    {why}", case.name));
    let failures: Vec<_> = cases.iter().filter_map(fail).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
