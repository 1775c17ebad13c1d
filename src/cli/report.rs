//! Showing diagnostics on standard error in MLIR's form, or checking them instead.

use super::console::Stream;
use super::expected::{Checker, Mismatch};
use super::flags::JobFlags;
use super::input::Input;
use super::source::Sources;
use crate::{Diagnostic, Place, Severity};

/// Takes the diagnostics of one input, and decides whether the job on it has failed.
pub(super) struct Reporter {
    stderr: Stream,
    sources: Sources,
    /// What takes the diagnostics under `--verify-diagnostics`.
    checker: Option<Checker>,
    shows_notes: bool,
    has_shown_error: bool,
    /// What has been shown, if `--report` wants it.
    shown: Option<Vec<Diagnostic>>,
}

impl Reporter {
    /// A reporter for diagnostics about `input`.
    pub fn new(input: &Input, flags: &JobFlags, stderr: Stream) -> Self {
        let mut checker = flags.verify_diagnostics.map(Checker::new);
        let scanned = checker.as_mut().zip(input.text());
        let malformed = scanned.map(|(checker, text)| checker.scan(&input.name, text));
        let mut reporter = Self {
            stderr,
            sources: Sources::new(input),
            checker,
            shows_notes: !flags.mlir_disable_diagnostic_notes,
            has_shown_error: false,
            shown: flags.files.report.is_some().then(Vec::new),
        };
        reporter.show_mismatches(malformed.into_iter().flatten());
        reporter
    }

    /// Shows or checks each of `diagnostics`.
    pub fn report(&mut self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            match &mut self.checker {
                Some(checker) => {
                    let mismatches = checker.check(diagnostic, &mut self.sources);
                    self.show_mismatches(mismatches);
                }
                None => self.show_diagnostic(diagnostic),
            }
        }
    }

    /// Shows a warning of the tool's own, which no comment has to expect.
    pub fn warn(&mut self, place: &Place, message: &str) {
        self.show_diagnostic(&Diagnostic::at(Severity::Warning, place.clone(), message.into()));
    }

    /// Where text about this input goes.
    pub fn stream(&self) -> &Stream {
        &self.stderr
    }

    /// The diagnostics that were shown, if they were kept.
    pub fn into_shown(self) -> Vec<Diagnostic> {
        self.shown.unwrap_or_default()
    }

    /// Whether all is well so far: there was no error or, if they are checked, no surprise.
    pub fn is_clean(&self) -> bool {
        !self.has_shown_error
    }

    /// Reports what was expected and never came, and tells whether all went well.
    pub fn finish(&mut self) -> bool {
        let unmet = self.checker.take().into_iter().flat_map(Checker::unmet);
        self.show_mismatches(unmet);
        self.is_clean()
    }

    fn show_diagnostic(&mut self, diagnostic: &Diagnostic) {
        let Diagnostic { severity, place, message, callers, notes, .. } = diagnostic;
        self.show(*severity, place, message, Some(1));
        self.shown.iter_mut().for_each(|shown| shown.push(diagnostic.clone()));
        if !self.shows_notes {
            return;
        }
        for caller in callers.iter().filter(|&caller| *caller != Place::Unknown) {
            self.show(Severity::Note, caller, "called from", Some(1));
        }
        // A line is not quoted twice in a row.
        let mut quoted = callers.last().unwrap_or(place);
        for note in notes {
            let mark = (note.place != *quoted).then_some(1);
            self.show(note.severity, &note.place, &note.message, mark);
            quoted = &note.place;
        }
    }

    fn show_mismatches(&mut self, mismatches: impl IntoIterator<Item = Mismatch>) {
        for Mismatch { place, end, width, message } in mismatches {
            self.show(Severity::Error, &place, &message, Some(width));
            if let Some(shown) = &mut self.shown {
                shown.push(Diagnostic { end, ..Diagnostic::at(Severity::Error, place, message) });
            }
        }
    }

    /// Shows one message. Given the width of a `mark`, it also quotes the source line.
    fn show(&mut self, severity: Severity, place: &Place, message: &str, mark: Option<usize>) {
        self.has_shown_error |= severity == Severity::Error;
        let mut text = Vec::from(match place {
            Place::Other(location) => {
                format!("{}: {severity}: {location}: {message}\n", Place::Unknown)
            }
            _ => format!("{place}: {severity}: {message}\n"),
        });
        if let (Place::File { file, line, column }, Some(width)) = (place, mark)
            && let Some(source) = self.sources.get(file)
        {
            text.extend(source.quote(*line, *column, width).unwrap_or_default());
        }
        self.stderr.say(text);
    }
}
