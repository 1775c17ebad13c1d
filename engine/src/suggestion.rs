//! Guessing what a mistyped name was meant to be.

/// The most mistakes that a name is taken to have.
const MAX_EDITS: usize = 2;

/// What to add to a message about the unknown `name`: a question if one of `known` is close to it,
/// and otherwise nothing.
#[cold]
pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    // In a short name, two edits make another word.
    let last_part = name.rsplit('.').next().unwrap_or(name);
    let allowed = last_part.len().div_ceil(4).clamp(1, MAX_EDITS);
    let candidates = known.into_iter().filter(|known| known.len().abs_diff(name.len()) <= allowed);
    let closest = candidates.map(|known| (edits(name, known), known)).min();
    match closest {
        Some((edits, known)) if edits <= allowed => format!("; did you mean '{known}'?"),
        _ => String::new(),
    }
}

/// How many letters must be added, removed, replaced or swapped. Their case does not count.
fn edits(from: &str, to: &str) -> usize {
    strsim::osa_distance(&from.to_ascii_lowercase(), &to.to_ascii_lowercase())
}
