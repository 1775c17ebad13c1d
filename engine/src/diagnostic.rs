//! Diagnostics as plain values. The engine returns them and never prints them.

use std::fmt;

use crate::attributes::{Location, LocationKind};
use crate::context::Context;

/// The result of anything that bad input can make fail.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// How serious a diagnostic is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Severity {
    /// The job failed.
    Error,
    /// The job went on, but the result may be unwanted.
    Warning,
    /// Information about what was done.
    Remark,
    /// More about another diagnostic.
    Note,
}

/// Where a diagnostic points. Unlike a [`Location`], it needs no context.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Place {
    /// A position in a file.
    File {
        /// The file's name.
        file: String,
        /// The line, counted from 1.
        line: u32,
        /// The byte in the line, counted from 1.
        column: u32,
    },
    /// The text of a location that names no file.
    Other(String),
    /// Nowhere.
    Unknown,
}

/// Where a range of source ends, in the file where it starts.
///
/// A token ends at the column after its last byte. A location's range ends where it says.
///
/// ```
/// use tessir_engine::{Context, Module, Place, RangeEnd};
///
/// let error = Module::parse(&Context::new(), b"  1234", &Default::default()).err().unwrap();
/// let first = &error.diagnostics()[0];
/// assert!(matches!(first.place, Place::File { line: 1, column: 3, .. }));
/// assert_eq!(first.end, Some(RangeEnd { line: 1, column: 7 }));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct RangeEnd {
    /// The line, counted from 1.
    pub line: u32,
    /// The byte in the line, counted from 1.
    pub column: u32,
}

/// One message about the input, with its notes.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Diagnostic {
    /// How serious it is.
    pub severity: Severity,
    /// Where it points.
    pub place: Place,
    /// The end of the range that starts at `place`, if it is about a range.
    pub end: Option<RangeEnd>,
    /// What it says.
    pub message: String,
    /// The call sites that lead to `place`, innermost first.
    pub callers: Vec<Place>,
    /// Related messages.
    pub notes: Vec<Diagnostic>,
}

/// A failure: one or more diagnostics, in the order of the input.
///
/// ```
/// use tessir_engine::{Context, Module, Place, Severity};
///
/// let error = Module::parse(&Context::new(), b"\n  42", &Default::default()).err().unwrap();
/// let first = &error.diagnostics()[0];
/// assert_eq!(first.severity, Severity::Error);
/// assert!(matches!(first.place, Place::File { line: 2, column: 3, .. }));
/// ```
#[derive(Clone, PartialEq, Eq)]
#[expect(clippy::box_collection, reason = "one word keeps every `Result` in registers")]
pub struct Error(Box<Vec<Diagnostic>>);

impl Place {
    /// The first position in a file that `location` mentions.
    pub fn of(cx: &Context, location: Location) -> Place {
        Self::with_end(cx, location).0
    }

    /// The same, with the end of the range that starts there.
    fn with_end(cx: &Context, location: Location) -> (Place, Option<RangeEnd>) {
        let in_file = search(cx, location, |kind| {
            let (file, line, column, end) = match kind {
                LocationKind::File { file, line, column } => (file, line, column, None),
                LocationKind::Range { file, line, column, end_line, end_column } => {
                    (file, line, column, Some(RangeEnd { line: end_line, column: end_column }))
                }
                _ => return None,
            };
            Some((Place::File { file: file.as_text(cx)?.into_owned(), line, column }, end))
        });
        in_file.unwrap_or_else(|| match location {
            Location::UNKNOWN => (Place::Unknown, None),
            _ => (Place::Other(location.to_attr(cx).display(cx).to_string()), None),
        })
    }
}

/// The first answer of `find` for `root` or a location inside it, leaving out callers.
fn search<T>(cx: &Context, root: Location, find: impl Fn(LocationKind) -> Option<T>) -> Option<T> {
    let (mut pending, mut seen) = (vec![root], hashbrown::HashSet::new());
    while let Some(location) = pending.pop() {
        match location.kind(cx) {
            _ if !seen.insert(location) => {}
            kind if let Some(found) = find(kind) => return Some(found),
            LocationKind::Name { child, .. } | LocationKind::CallSite { callee: child, .. } => {
                pending.push(child)
            }
            LocationKind::Fused { parts, .. } => pending.extend(parts.iter().rev()),
            _ => {}
        }
    }
    None
}

impl Diagnostic {
    /// The longest chain of callers that is kept.
    const MAX_CALLERS: usize = 10;

    /// A diagnostic without notes.
    pub fn new(
        cx: &Context,
        severity: Severity,
        location: Location,
        message: impl fmt::Display,
    ) -> Self {
        Self::with_text(cx, severity, location, &message)
    }

    /// A diagnostic without a range or notes. It needs no context.
    pub fn at(severity: Severity, place: Place, message: String) -> Self {
        Self { severity, place, end: None, message, callers: Vec::new(), notes: Vec::new() }
    }

    fn with_text(
        cx: &Context,
        severity: Severity,
        location: Location,
        message: &dyn fmt::Display,
    ) -> Self {
        let caller_of = |&location: &Location| {
            search(cx, location, |kind| match kind {
                LocationKind::CallSite { caller, .. } => Some(caller),
                _ => None,
            })
        };
        let callers = std::iter::successors(caller_of(&location), caller_of);
        let (place, end) = Place::with_end(cx, location);
        Self {
            severity,
            place,
            end,
            message: message.to_string(),
            callers: callers.take(Self::MAX_CALLERS).map(|caller| Place::of(cx, caller)).collect(),
            notes: Vec::new(),
        }
    }
}

impl Error {
    /// One error at `location`.
    #[cold]
    pub fn new(cx: &Context, location: Location, message: impl fmt::Display) -> Self {
        Diagnostic::new(cx, Severity::Error, location, message).into()
    }

    /// One error that is about no place in the input.
    #[cold]
    pub fn unlocated(message: impl fmt::Display) -> Self {
        Diagnostic::at(Severity::Error, Place::Unknown, message.to_string()).into()
    }

    /// Adds a note to the last diagnostic.
    #[cold]
    pub fn note(mut self, cx: &Context, location: Location, message: impl fmt::Display) -> Self {
        let note = Diagnostic::new(cx, Severity::Note, location, message);
        self.last_mut().notes.push(note);
        self
    }

    /// This error's diagnostics, followed by those of `other`.
    #[cold]
    pub fn and(mut self, other: Error) -> Self {
        self.0.extend(*other.0);
        self
    }

    /// Succeeds if all of `results` do, and otherwise fails with all their diagnostics.
    pub fn collect(results: impl IntoIterator<Item = Result>) -> Result {
        results.into_iter().filter_map(Result::err).reduce(Error::and).map_or(Ok(()), Err)
    }

    /// The error after `edit` has had each diagnostic.
    pub(crate) fn edited(mut self, edit: impl FnMut(&mut Diagnostic)) -> Self {
        self.0.iter_mut().for_each(edit);
        self
    }

    /// The error, in which whatever points nowhere points to `place`.
    #[cold]
    pub fn or_at(mut self, place: &Place) -> Self {
        for diagnostic in self.0.iter_mut() {
            let notes = diagnostic.notes.iter_mut().map(|note| &mut note.place);
            for own in notes.chain([&mut diagnostic.place]).filter(|it| **it == Place::Unknown) {
                own.clone_from(place);
            }
        }
        self
    }

    /// The diagnostics. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }

    pub(crate) fn prefixed(self, prefix: &str) -> Self {
        self.edited(|diagnostic| diagnostic.message.insert_str(0, prefix))
    }

    pub(crate) fn last_mut(&mut self) -> &mut Diagnostic {
        self.0.last_mut().expect("an error has a diagnostic")
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(Box::new(vec![diagnostic]))
    }
}

/// Lets `?` pass on the complaint of a constructor such as [`Type::vector`](crate::Type::vector).
impl From<String> for Error {
    fn from(message: String) -> Self {
        Self::unlocated(message)
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Remark => "remark",
            Self::Note => "note",
        })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File { file, line, column } => write!(f, "{file}:{line}:{column}"),
            Self::Other(text) => f.write_str(text),
            Self::Unknown => f.write_str("<unknown>:0"),
        }
    }
}

/// `file:line:column: error: message`, then a line for each note.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}: {}", self.place, self.severity, self.message)?;
        self.callers.iter().try_for_each(|caller| write!(f, "\n{caller}: note: called from"))?;
        self.notes.iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.0.iter().map(Diagnostic::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

/// The same as `Display`, since this is what `unwrap` and a `main` that fails show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostic {}

impl std::error::Error for Error {}
