//! The `expected-*` comments that `--verify-diagnostics` holds diagnostics against.
//!
//! ```text
//! // expected-error {{part of a message about this line}}
//! // expected-note@+2 {{about the line after next}}
//! // expected-warning-re@below {{text with {{a regular|an irregular}} expression}}
//! ```
//!
//! `@above` and `@below` mean the nearest line that has no such comment, and `@unknown` means a
//! diagnostic that points at no file.

use std::collections::HashSet;
use std::sync::LazyLock;

use memchr::memmem;
use regex_lite::Regex;

use super::flags::Strictness;
use super::source::Sources;
use crate::{Diagnostic, Place, RangeEnd, Severity};

static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"expected-(?<severity>error|warning|remark|note)(?<regex>-re)? *",
        r"(?:@(?<line>[+-][0-9]+|above|below|unknown))? *\{\{(?<text>.*)\}\}$",
    );
    Regex::new(pattern).expect("the pattern is valid")
});

/// Matches diagnostics with the comments that expect them.
pub(super) struct Checker {
    strictness: Strictness,
    expectations: Vec<Expectation>,
    /// The files whose comments are in `expectations`.
    files: HashSet<String>,
}

/// A way in which the diagnostics and the comments disagree.
pub(super) struct Mismatch {
    pub place: Place,
    /// The end of the range of a diagnostic that no comment expects.
    pub end: Option<RangeEnd>,
    /// How many bytes to underline.
    pub width: usize,
    pub message: String,
}

/// One comment.
struct Expectation {
    severity: Severity,
    /// Where the comment is, or nowhere for `@unknown`.
    place: Place,
    /// The line that the diagnostic must point at. An offset can take it outside the file.
    line: i64,
    /// What is between the outer braces.
    text: String,
    regex: Option<Regex>,
    met: bool,
}

impl Checker {
    /// A checker that expects nothing yet.
    pub fn new(strictness: Strictness) -> Self {
        Self { strictness, expectations: Vec::new(), files: HashSet::new() }
    }

    /// Takes in the comments of a file, and returns what is wrong with any of them.
    pub fn scan(&mut self, file: &str, text: &[u8]) -> Vec<Mismatch> {
        self.files.insert(file.to_owned());
        let mut malformed = Vec::new();
        let mut last_plain_line = 1;
        let mut waiting_for_plain_line = Vec::<usize>::new();
        let keyword = memmem::Finder::new("expected-");
        for (number, line) in (1u32..).zip(text.split(|&byte| byte == b'\n')) {
            let line = keyword.find(line).map(|_| String::from_utf8_lossy(line.trim_ascii_end()));
            let Some(comment) = line.as_deref().and_then(|line| COMMENT.captures(line)) else {
                last_plain_line = number;
                for index in waiting_for_plain_line.drain(..) {
                    self.expectations[index].line = number.into();
                }
                continue;
            };

            let column = comment.get(0).map_or(0, |whole| whole.start()) as u32 + 1;
            let mut place = Place::File { file: file.to_owned(), line: number, column };
            let text = comment["text"].to_owned();
            let regex = match comment.name("regex").map(|_| compile(&text)).transpose() {
                Ok(regex) => regex,
                Err(message) => {
                    malformed.push(Mismatch { place, end: None, width: text.len(), message });
                    continue;
                }
            };
            let mut line = i64::from(number);
            match comment.name("line").map(|designator| designator.as_str()) {
                None => {}
                Some("above") => line = last_plain_line.into(),
                Some("below") => waiting_for_plain_line.push(self.expectations.len()),
                Some("unknown") => place = Place::Unknown,
                Some(offset) => line = line.saturating_add(offset.parse().unwrap_or(i64::MAX)),
            }
            let severity = match &comment["severity"] {
                "error" => Severity::Error,
                "warning" => Severity::Warning,
                "remark" => Severity::Remark,
                _ => Severity::Note,
            };
            self.expectations.push(Expectation { severity, place, line, text, regex, met: false });
        }
        malformed
    }

    /// Looks for the comments that expect `diagnostic` and each of its notes.
    pub fn check(&mut self, diagnostic: &Diagnostic, sources: &mut Sources) -> Vec<Mismatch> {
        let mut mismatches = Vec::new();
        // Tests that were written for MLIR do not expect the notes that say why a conversion failed.
        let has_causes = diagnostic.message.starts_with("failed to legalize");
        for diagnostic in [diagnostic].into_iter().chain(&diagnostic.notes) {
            // A location can point into a file other than the input, with comments of its own.
            if let Place::File { file, .. } = &diagnostic.place
                && !self.files.contains(file)
                && let Some(source) = sources.get(file)
            {
                mismatches.extend(self.scan(file, source.text()));
            }
            let is_cause = has_causes && diagnostic.severity == Severity::Note;
            let mismatch = self.meet(diagnostic).err().filter(|_| !is_cause);
            mismatches.extend(mismatch.filter(|_| self.strictness == Strictness::All));
        }
        mismatches
    }

    /// Marks the first comment that expects `diagnostic`. One comment can serve many diagnostics.
    fn meet(&mut self, diagnostic: &Diagnostic) -> Result<(), Mismatch> {
        let Diagnostic { severity, place, end, message, .. } = diagnostic;
        let (mut place, mut end) = (place, *end);
        let mut message = format!("unexpected {severity}: {message}");
        for expected in self.expectations.iter_mut().filter(|expected| expected.fits(diagnostic)) {
            if expected.severity == *severity {
                expected.met = true;
                return Ok(());
            }
            let wanted = expected.severity;
            message = format!("'{severity}' diagnostic emitted when expecting a '{wanted}'");
            (place, end) = (&expected.place, None);
        }
        Err(Mismatch { place: place.clone(), end, width: 1, message })
    }

    /// The comments that no diagnostic has met, with those that have no place last.
    pub fn unmet(mut self) -> impl Iterator<Item = Mismatch> {
        self.expectations.sort_by_key(|expected| expected.place == Place::Unknown);
        self.expectations.into_iter().filter(|expected| !expected.met).map(|expected| {
            let Expectation { severity, place, text, .. } = expected;
            let message = format!("expected {severity} \"{text}\" was not produced");
            Mismatch { place, end: None, width: text.len(), message }
        })
    }
}

impl Expectation {
    /// Whether `diagnostic` has the expected place and message, whatever its severity.
    fn fits(&self, diagnostic: &Diagnostic) -> bool {
        let is_in_place = match (&self.place, &diagnostic.place) {
            (Place::File { file: own, .. }, Place::File { file, line, .. }) => {
                self.line == i64::from(*line) && own == file
            }
            (Place::File { .. }, _) | (_, Place::File { .. }) => false,
            _ => true,
        };
        is_in_place
            && match &self.regex {
                Some(regex) => regex.is_match(&diagnostic.message),
                None => diagnostic.message.contains(&self.text),
            }
    }
}

/// Compiles literal text that has regular expressions between `{{` and `}}`.
fn compile(mut text: &str) -> Result<Regex, String> {
    // A message can have several lines, and in LLVM a dot matches the breaks between them.
    let mut pattern = String::from("(?s)");
    while let Some((literal, rest)) = text.split_once("{{") {
        let (regex, rest) = rest.split_once("}}").ok_or("found start of regex with no end '}}'")?;
        pattern += &format!("{}({regex})", regex_lite::escape(literal));
        text = rest;
    }
    pattern += &regex_lite::escape(text);
    Regex::new(&pattern).map_err(|error| format!("invalid regex: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Vec<i64> {
        let mut checker = Checker::new(Strictness::All);
        assert!(checker.scan("file", text.as_bytes()).is_empty());
        checker.expectations.iter().map(|expected| expected.line).collect()
    }

    #[test]
    fn above_and_below_skip_other_comments() {
        let text = "op
            // expected-error@below {{a}}
            // expected-note @above {{b}}
            // expected-remark@+2 {{c}}\r
            op
            op // expected-warning {{d}}
            // expected-error@-7 {{e}}";
        assert_eq!(lines(text), [5, 1, 6, 6, 0]);
    }

    #[test]
    fn a_comment_ends_its_line() {
        assert_eq!(lines("// expected-error {{a}} and more"), [0_i64; 0]);
    }

    #[test]
    fn only_text_in_braces_is_a_regular_expression() {
        let regex = compile("op #{{[0-9]+|none}} (a.b)").unwrap();
        assert!(regex.is_match("the op #12 (a.b)") && regex.is_match("op #none (a.b)"));
        assert!(!regex.is_match("op #12 (axb)") && !regex.is_match("op #12"));
        assert!(compile("a {{b").is_err() && compile("a {{(}}").is_err());
    }
}
